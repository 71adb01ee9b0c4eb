//! The route through the helper.

use std::time::Duration;

use async_trait::async_trait;

use super::{Awaited, Input, PictureRequest, ReadOptions, Reading, Route};
use crate::{
    android::{
        crashes::{self, Crash},
        screencap::Capture,
        windows::{self, WindowState},
    },
    backend::Command,
    engine::{
        Context, Permit,
        helper::{
            Reply,
            steps::{self, StabilityCheck},
        },
    },
    ops::ui::slot,
    types::{Code, Error, HelperFailure, ImageFormat, Result},
};

const SLIDE: Duration = Duration::from_millis(250);
/// Over two frames, in which whatever is on its way moves again.
const NOT_MOVING: Duration = Duration::from_millis(40);
/// React Native lets a switch or a field change, and takes that back some frames later if the app does not agree.
const NOT_TAKEN_BACK: Duration = Duration::from_millis(90);
/// A request that waits also keeps the helper's slot, so it is not left unattended for long.
const LONGEST_WATCH: Duration = Duration::from_secs(10);

pub(super) struct HelperRoute;

fn on_display(display: u32, steps: impl IntoIterator<Item = Command>) -> Vec<Command> {
    let mut all = Vec::new();
    if display != 0 {
        all.push(steps::display(display));
    }
    all.extend(steps);
    all
}

/// How long the screen must be still once it has changed, if less than usual will do.
fn brief_stillness(options: ReadOptions) -> Option<Duration> {
    match options.awaited {
        Awaited::AnyChange => None,
        Awaited::State => Some(NOT_TAKEN_BACK),
        Awaited::Element | Awaited::Movement => Some(NOT_MOVING),
    }
}

fn read_step(options: ReadOptions) -> Command {
    if options.is_for_action && options.crashes_since.is_none() {
        let check = match options.awaited {
            Awaited::AnyChange => StabilityCheck::Full,
            Awaited::State | Awaited::Element => StabilityCheck::Usual,
            Awaited::Movement => StabilityCheck::Brief,
        };
        steps::read_before_input(options.all_windows, check)
    } else {
        steps::read(options.all_windows, brief_stillness(options))
    }
}

/// The steps of one read. The windows come after `screen`, which waits for it to settle, so that they are fresh.
fn read_steps(options: ReadOptions, screen: Command) -> Vec<Command> {
    let mut all = on_display(options.display, [screen, steps::windows()]);
    if options.is_for_action {
        all.push(options.crashes_since.map_or_else(steps::clock, steps::crashes));
    }
    all
}

fn windows_of(reply: &Reply, display: u32) -> Result<WindowState> {
    let [listed, displays, policy] = reply.window_dumps.as_slice() else {
        return Err(HelperFailure::Failed.error("left the windows out of its reply"));
    };
    let state = windows::parse_display(display, listed, displays, policy);
    if display != 0 && state.display.is_none() {
        return Err(crate::ops::ui::displays::missing(display));
    }
    Ok(state)
}

async fn reading(cx: &Context, mut reply: Reply, options: ReadOptions) -> Result<Reading> {
    let windows = windows_of(&reply, options.display)?;
    let toast_area = windows.visible.iter().find(|window| window.is_toast()).and_then(|window| window.frame);
    let tree = match reply.take_tree(toast_area, |package| cx.policy().reaches(package)) {
        Err(failure) if HelperFailure::of(&failure).is_some() => return Err(failure),
        Err(busy) if busy.code() == Code::Busy => Err(slot::name_holder(cx, busy).await),
        tree => tree,
    };
    Ok(Reading {
        route: HelperRoute.name(),
        tree,
        windows,
        natural_size: None,
        crashes: reply.crash_log.as_deref().map(crashes::parse).or(reply.clock_ms.map(|_| Vec::new())),
        clock_ms: reply.clock_ms,
        is_unsettled: reply.unsettled,
        is_brief: reply.brief,
        changes_by_itself: reply.restless,
        changed_right_after_input: reply.prompt,
        digest: Some(reply.digest),
    })
}

#[async_trait]
impl Route for HelperRoute {
    fn name(&self) -> &'static str {
        "helper"
    }

    async fn read(&self, cx: &Context, options: ReadOptions) -> Result<Reading> {
        let reply = cx.ask_helper(&read_steps(options, read_step(options))).await?;
        reading(cx, reply, options).await
    }

    async fn read_change(
        &self,
        cx: &Context,
        options: ReadOptions,
        digest: i64,
        timeout: Duration,
    ) -> Result<Option<Reading>> {
        let steps = read_steps(options, steps::watch(digest, timeout.min(LONGEST_WATCH), brief_stillness(options)));
        match cx.ask_idle_helper(&steps).await?.filter(Reply::has_screen) {
            Some(reply) => reading(cx, reply, options).await.map(Some),
            None => Ok(None),
        }
    }

    async fn windows(&self, cx: &Context, display: u32) -> Result<WindowState> {
        windows_of(&cx.ask_helper(&[steps::windows()]).await?, display)
    }

    async fn crashes(&self, cx: &Context, since_ms: u64) -> Result<Vec<Crash>> {
        Ok(crashes::parse(&cx.ask_helper(&[steps::crashes(since_ms)]).await?.crash_log.unwrap_or_default()))
    }

    /// The log is slow to read.
    async fn earlier_crashes(&self, cx: &Context) -> Result<(u64, Vec<Crash>)> {
        let now = cx.ask_helper(&[steps::clock()]).await?.clock_ms;
        Ok((now.ok_or_else(|| HelperFailure::Failed.error("left the time out of its reply"))?, Vec::new()))
    }

    async fn picture(
        &self,
        cx: &Context,
        display: u32,
        request: Option<PictureRequest>,
    ) -> Result<(WindowState, Result<Capture>)> {
        let PictureRequest { format, longest_side } =
            request.unwrap_or(PictureRequest { format: ImageFormat::Png, longest_side: u32::MAX });
        let steps = on_display(display, [steps::picture(format, longest_side), steps::windows()]);
        let reply = match cx.ask_helper(&steps).await {
            Err(refusal) if HelperFailure::of(&refusal).is_none() && !refusal.is_link_failure() => {
                return Ok((self.windows(cx, display).await?, Err(refusal)));
            }
            reply => reply?,
        };
        let windows = windows_of(&reply, display)?;
        // Without the display's size, nothing says by how much the picture was scaled.
        let size = windows
            .display
            .ok_or_else(|| Error::new(Code::UnreadableScreen, "Android does not say how large the display is"));
        let frame = size.map(|_| Capture::Encoded { bytes: reply.picture, may_be_scaled: true });
        Ok((windows, frame))
    }

    /// The helper can type any text, so this only makes sure that it starts.
    async fn check_text(&self, cx: &Context, _: &str) -> Result<()> {
        cx.ask_helper(&[]).await.map(drop)
    }

    async fn commands(&self, _: &Context, display: u32, input: &Input) -> Result<Vec<Command>> {
        let step = match input {
            Input::Tap(at) => steps::touch("tap", *at),
            Input::SecretTap(at) => steps::touch("tap", *at).hiding_last(2),
            Input::DoubleTap(at) => steps::touch("double-tap", *at),
            Input::Stroke(from, to, duration) => steps::stroke("swipe", *duration, &[*from, *to]),
            Input::Slide(from, to) => steps::stroke("slide", SLIDE, &[*from, *to]),
            Input::Drag(from, to, duration) => steps::stroke("drag", *duration, &[*from, *to]),
            Input::Pinch(ends, duration) => steps::stroke("slide", *duration, ends),
            Input::Paths { fingers, hold, duration, secret } => steps::paths(fingers, *hold, *duration)
                .hiding_last(if *secret { fingers.concat().len() * 2 } else { 0 }),
            Input::Keys(keys) => steps::keys("keys", keys),
            Input::LongKey(key) => steps::keys("hold-key", &[*key]),
            Input::Combination(keys) => steps::keys("combination", keys),
            Input::Text { text, secret } => steps::text("type", text, *secret),
            Input::Replacement { text, secret, deleting } => steps::fill(text, *secret, deleting.as_deref().ok()),
        };
        Ok(on_display(display, [step]))
    }

    async fn send(
        &self,
        cx: &Context,
        permit: &mut Permit<'_>,
        inputs: &[(Input, usize)],
        then: ReadOptions,
    ) -> Result<Option<Reading>> {
        let count = inputs.iter().map(|(_, count)| count).sum();
        let reply = permit.run_in_helper(count, &read_steps(then, read_step(then))).await?;
        reading(cx, reply, then).await.map(Some)
    }
}
