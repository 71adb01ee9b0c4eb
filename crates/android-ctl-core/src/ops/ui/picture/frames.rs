//! Following the screen as a stream of pictures.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::time::{MissedTickBehavior, interval};

use super::options::RenderOptions;
use crate::{
    engine::{Context, News, Operation, operation},
    ops::ui::driver::Ui,
    types::{Category, Error, Frame, Image, ImageFormat, Info, Outcome, Report, Result, Risk, record},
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
        let mut ticks = interval(Duration::from_secs(1) / rate);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut count = FrameCount { taken: 0, changed: 0 };
        let mut last: Option<Image> = None;
        let mut ending = std::pin::pin!(cx.time_is_up(self.duration_ms, false));
        ticks.tick().await;
        loop {
            // This stays outside the `select!`, since dropping a capture half-way would end the helper.
            let captured = ui.capture(options.clone()).await?;
            count.taken += 1;
            if last.as_ref().is_none_or(|last| last.bytes() != captured.image.bytes()) {
                count.changed += 1;
                let image = last.insert(captured.image).clone();
                let display = captured.mapping.display;
                let base64 = BASE64_STANDARD.encode(image.bytes());
                cx.tell_and_wait(News::Frame(Frame { number: count.changed, display, image, base64 })).await;
            }
            tokio::select! {
                biased;
                () = &mut ending => return Ok(Outcome::observed(count)),
                _ = ticks.tick() => {}
            }
        }
    }
}
