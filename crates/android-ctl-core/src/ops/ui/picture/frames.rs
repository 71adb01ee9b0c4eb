//! Following the screen as a stream of pictures.

use std::{convert::Infallible, future::pending, time::Duration};

use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::{
    sync::watch,
    time::{MissedTickBehavior, interval},
};

use super::{options::RenderOptions, render};
use crate::{
    android::screencap::Capture,
    engine::{Context, News, Operation, operation},
    ops::ui::driver::Ui,
    types::{Category, Error, Frame, Image, ImageFormat, Info, Outcome, Report, Result, Risk, Size, blocking, record},
};

const HIGHEST_RATE: u32 = 60;

operation! {
    /// Follow the screen as a stream of JPEG frames.
    ///
    /// A frame is taken when the last has been read, and sent only if it differs, so a slow reader misses frames and
    /// never lags. On the command line (with `--format ndjson`) and as a stream it runs until it is told to end.
    ///
    /// Keywords: stream screen, video stream, live frames.
    FollowScreen as follow_screen {}
    optional {
        /// Longest side, in pixels. Default: 1024.
        max_size: u32,
        /// The most frames in a second. Default: 10.
        rate: u32,
        /// For how long.
        duration_ms: u32,
    }
}

record! {
    /// How a stream of frames went.
    FrameCount {
        /// How many pictures were taken.
        taken: u64,
        /// How many of them differed from the one before.
        changed: u64,
    }
}

impl Report for FrameCount {
    fn text(&self) -> String {
        format!("{} frames taken, of which {} were new", self.taken, self.changed)
    }
}

impl Operation for FollowScreen {
    type Output = FrameCount;
    const INFO: Info = Info::new("follow_screen", Category::Screen, Risk::Read).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<FrameCount>> {
        let rate = self.rate.unwrap_or(10);
        if !(1..=HIGHEST_RATE).contains(&rate) {
            return Err(Error::invalid(format!("`rate` must be from 1 to {HIGHEST_RATE}")));
        }
        let options = RenderOptions::new(ImageFormat::Jpeg, self.max_size.unwrap_or(1024))?;
        if !cx.is_watched() && !cx.is_dry_run() {
            return Err(Error::invalid("frames go only to a stream").with_hint("use screenshot for one picture"));
        }
        let ui = Ui::reading(cx);
        let pause = Duration::from_secs(1) / rate;
        let mut ticks = interval(pause);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut viewer = Viewer { cx, count: FrameCount { taken: 0, changed: 0 }, last: None };
        let mut ending = std::pin::pin!(cx.time_is_up(self.duration_ms, false));
        ticks.tick().await;
        loop {
            let live = cx.live_frames(ui.read_options.display, options.longest_side, pause);
            // Nothing here ends before the capture, since dropping that half-way would end the helper.
            let captured = tokio::select! {
                biased;
                captured = ui.capture(options.clone()) => captured?,
                never = viewer.show_meanwhile(live, &options) => match never {},
            };
            viewer.show(captured.image, captured.mapping.display).await;
            tokio::select! {
                biased;
                () = &mut ending => return Ok(Outcome::observed(viewer.count)),
                _ = ticks.tick() => {}
            }
        }
    }
}

struct Viewer<'a> {
    cx: &'a Context,
    count: FrameCount,
    /// With the size of the display.
    last: Option<(Image, Size)>,
}

impl Viewer<'_> {
    async fn show(&mut self, image: Image, display: Size) {
        self.count.taken += 1;
        if self.last.as_ref().is_none_or(|(last, _)| last.bytes() != image.bytes()) {
            let number = self.count.changed + 1;
            let base64 = BASE64_STANDARD.encode(image.bytes());
            self.cx.tell(News::Frame(Frame { number, display, image: image.clone(), base64 })).await;
            // Only now, since this can be dropped while the reader is slow.
            self.count.changed = number;
            self.last = Some((image, display));
        }
        self.cx.until_taken().await;
    }

    /// Shows the helper's own frames while a capture waits for it. One of a display that has turned is left out.
    async fn show_meanwhile(&mut self, live: Option<watch::Receiver<Vec<u8>>>, options: &RenderOptions) -> Infallible {
        if let Some((mut live, display)) = live.zip(self.last.as_ref().map(|(_, display)| *display)) {
            while live.changed().await.is_ok() {
                let frame = Capture::Encoded { bytes: live.borrow_and_update().clone(), may_be_scaled: true };
                let options = RenderOptions { display: Some(display), ..options.clone() };
                if let Ok((image, _)) = blocking(move || render::render(render::decode(frame)?, &options)).await {
                    self.show(image, display).await;
                }
            }
        }
        pending().await
    }
}
