//! The route through Android's stock commands.

use std::{net::SocketAddr, time::Duration};

use async_trait::async_trait;

use super::{Input, PictureRequest, ReadOptions, Reading, Route, needs_helper};
use crate::{
    android::{
        crashes::{self, Crash},
        display, input,
        screencap::{self, Capture},
        uiautomator,
        windows::{self, WindowState},
    },
    backend::{Command, Identity},
    engine::{Context, Permit},
    ops::{lookup, ui::slot},
    screen::Tree,
    types::{Code, Error, ImageFormat, Result},
};

/// Android takes two taps as one gesture when they are 40 to 300 ms apart.
const DOUBLE_TAP_GAP: Duration = Duration::from_millis(120);
/// `input swipe` lifts the finger at full speed. At this one a list glides on by about 50 px.
const SLIDE_PIXELS_PER_SECOND: f64 = 800.0;

pub(super) struct ShellRoute;

impl ShellRoute {
    async fn dump(&self, cx: &Context, options: ReadOptions) -> Result<Reading> {
        let reading = |tree, windows| Reading {
            route: self.name(),
            tree,
            windows,
            natural_size: None,
            crashes: None,
            clock_ms: None,
            is_unsettled: false,
            is_brief: false,
            changes_by_itself: false,
            changed_right_after_input: false,
            digest: None,
        };
        // The dump takes seconds, so it goes first and the rest is fresh.
        let [dump, print, remove] = uiautomator::commands()?;
        let mut commands = [[dump, print, remove.clone()], windows::commands()].concat();
        if options.is_for_action {
            commands.push(crashes::command(options.crashes_since.unwrap_or(0)));
        }
        let mut outputs = match cx.query_all(&commands).await {
            // A short timeout ends the dump before it gives up on a moving screen. Keys and points must still work.
            Err(stopped) if matches!(stopped.code(), Code::Timeout | Code::CommandFailed) => {
                let (_, windows) = tokio::try_join!(cx.query([remove]), self.windows(cx, 0))?;
                return Ok(reading(Err(stopped), windows));
            }
            outputs => outputs?.into_iter(),
        };
        let [dump, file, _, listed, displays, policy, log] =
            std::array::from_fn(|_| outputs.next().unwrap_or_default());
        let windows = windows::parse(&listed.text(), &displays.text(), &policy.text());
        let natural_size = match windows.display {
            Some(_) => None,
            None => windows::natural_size(&cx.query([display::size(None)]).await?[0].text()),
        };
        let unreadable = |error: Error| Error::new(Code::UnreadableScreen, error.message()).with_hint("try again");
        let tree =
            uiautomator::xml(&dump, file).and_then(|xml| Tree::parse(&xml).map(Tree::without_bars).map_err(unreadable));
        Ok(Reading {
            natural_size,
            crashes: options.is_for_action.then(|| crashes::parse(&log.text())),
            ..reading(tree, windows)
        })
    }
}

fn only_default(display: u32) -> Result<()> {
    if display == 0 { Ok(()) } else { Err(needs_helper("another display")) }
}

/// A raw frame is 10 MB, which a cable carries in less time than a phone takes to make a PNG, and Wi-Fi does not.
fn is_fast_link(identity: &Identity) -> bool {
    let is_remote = identity.device.parse::<SocketAddr>().is_ok_and(|address| !address.ip().is_loopback());
    !is_remote && !identity.device.contains("._adb") && identity.server.is_none()
}

#[async_trait]
impl Route for ShellRoute {
    fn name(&self) -> &'static str {
        "shell"
    }

    async fn read(&self, cx: &Context, options: ReadOptions) -> Result<Reading> {
        only_default(options.display)?;
        if options.all_windows {
            return Err(needs_helper("reading all windows"));
        }
        let is_busy = |reading: &Reading| reading.tree.as_ref().is_err_and(|error| error.code() == Code::Busy);
        let mut reading = self.dump(cx, options).await?;
        if is_busy(&reading) && slot::reclaim(cx).await? {
            reading = self.dump(cx, options).await?;
        }
        if let Err(busy) = &reading.tree
            && is_busy(&reading)
        {
            reading.tree = Err(slot::name_holder(cx, busy.clone()).await);
        }
        Ok(reading)
    }

    async fn windows(&self, cx: &Context, display: u32) -> Result<WindowState> {
        only_default(display)?;
        let [listed, displays, policy] = cx.query(windows::commands()).await?;
        Ok(windows::parse(&listed.text(), &displays.text(), &policy.text()))
    }

    async fn crashes(&self, cx: &Context, since_ms: u64) -> Result<Vec<Crash>> {
        let [log] = cx.query([crashes::command(since_ms)]).await?;
        Ok(crashes::parse(&log.text()))
    }

    async fn picture(
        &self,
        cx: &Context,
        display: u32,
        request: Option<PictureRequest>,
    ) -> Result<(WindowState, Result<Capture>)> {
        only_default(display)?;
        let wants_png =
            request.is_some_and(|request| request.format == ImageFormat::Png && request.longest_side == u32::MAX);
        let is_raw = !wants_png && is_fast_link(&cx.device.identity());
        let [listed, displays, policy] = windows::commands();
        let [mut capture, listed, displays, policy] =
            cx.query([screencap::command(is_raw, None), listed, displays, policy]).await?;
        let windows = windows::parse(&listed.text(), &displays.text(), &policy.text());
        let mut panel = None;
        if screencap::is_in_doubt(&capture, windows.display) {
            panel = screencap::default_panel(&cx.query([screencap::panels()]).await?[0].text());
            if panel.is_some() {
                [capture] = cx.query([screencap::command(is_raw, panel)]).await?;
            }
        }
        let frame = match screencap::frame(capture) {
            // Such as the 10-bit pixels of an HDR display.
            Err(_) if is_raw => screencap::frame(cx.query([screencap::command(false, panel)]).await.map(|[png]| png)?),
            frame => frame,
        };
        Ok((windows, frame))
    }

    async fn check_text(&self, _: &Context, text: &str) -> Result<()> {
        input::check_text(text)
    }

    async fn commands(&self, cx: &Context, display: u32, given: &Input) -> Result<Vec<Command>> {
        only_default(display)?;
        let typing = |text, secret| input::check_text(text).map(|()| input::text(text, secret));
        Ok(match given {
            Input::Tap(at) => vec![input::tap(*at)],
            Input::SecretTap(at) => vec![input::tap(*at).hiding_last(2)],
            Input::DoubleTap(at) => vec![input::tap(*at); 2],
            Input::Stroke(from, to, duration) => vec![input::swipe(*from, *to, *duration)],
            Input::Slide(from, to) => {
                vec![input::swipe(*from, *to, Duration::from_secs_f64(from.distance(*to) / SLIDE_PIXELS_PER_SECOND))]
            }
            Input::Drag(from, to, duration) => vec![input::drag(*from, *to, *duration)],
            Input::Pinch(..) => return Err(needs_helper("a pinch")),
            Input::Paths { .. } => return Err(needs_helper("a gesture")),
            Input::Keys(keys) => input::keys(keys),
            Input::LongKey(key) => {
                if key.clicks() {
                    let otherwise = "long-press a point instead";
                    lookup::require_api_level(cx, input::REAL_HOLD_SINCE, "holding that key", otherwise).await?;
                }
                vec![input::long_key(*key)]
            }
            Input::Text { text, secret } => typing(text, *secret)?,
            Input::Replacement { text, secret, deleting } => {
                [input::keys(&deleting.clone()?), typing(text, *secret)?].concat()
            }
            Input::Combination(keys) => {
                let otherwise = "press one key at a time";
                lookup::require_api_level(cx, input::COMBINATIONS_SINCE, "a key combination", otherwise).await?;
                vec![input::combination(keys)]
            }
        })
    }

    async fn send(
        &self,
        _: &Context,
        permit: &mut Permit<'_>,
        inputs: &[(Input, usize)],
        _: ReadOptions,
    ) -> Result<Option<Reading>> {
        for (given, count) in inputs {
            if matches!(given, Input::DoubleTap(_)) {
                // One after the other they would be too far apart: up to API 30 each starts a VM.
                permit.run_pair(DOUBLE_TAP_GAP).await?.iter().try_for_each(input::check)?;
                continue;
            }
            for _ in 0..*count {
                if let Some(output) = permit.run_next().await? {
                    input::check(&output)?;
                }
            }
        }
        Ok(None)
    }
}
