//! How the screen is read and input is sent. Everything above this is the same on every route.

mod helper;
mod input;
mod router;
mod shell;

use std::time::Duration;

use async_trait::async_trait;

pub(crate) use self::{
    input::Input,
    router::{Router, needs_helper, require_helper},
};
pub use crate::types::RouteChoice;
use crate::{
    android::{crashes::Crash, screencap::Capture, windows::WindowState},
    backend::Command,
    engine::{Context, Permit},
    screen::Tree,
    types::{ImageFormat, Result, Size},
};

/// What will show that input has had its effect.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Awaited {
    #[default]
    AnyChange,
    /// The target's own state: a switch's position, or a field's text.
    State,
    /// An element that is not there yet.
    Element,
    /// A list's movement.
    Movement,
}

/// What a read of the screen includes.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions {
    pub(crate) display: u32,
    /// Whether the read is part of an action. It then also checks for crashes.
    pub(crate) is_for_action: bool,
    /// It decides how long a read waits, before input and after it.
    pub(crate) awaited: Awaited,
    /// Once input has been sent, the time on the device's clock from which crashes are wanted. Before that, a route
    /// may give that time in place of the log, which is slow to read.
    pub(crate) crashes_since: Option<u64>,
    /// Whether to include the system bars, the keyboard and what lies under the window in front.
    pub(crate) all_windows: bool,
}

/// What a route saw at one moment. The windows are known even when their content is not.
pub(crate) struct Reading {
    pub(crate) route: &'static str,
    pub(crate) tree: Result<Tree>,
    pub(crate) windows: WindowState,
    /// The display's size when it is not rotated.
    pub(crate) natural_size: Option<Size>,
    pub(crate) crashes: Option<Vec<Crash>>,
    /// The time on the device, if `crashes` leaves out all that came before.
    pub(crate) clock_ms: Option<u64>,
    pub(crate) is_unsettled: bool,
    /// Whether the screen had been still for less than the usual time.
    pub(crate) is_brief: bool,
    /// Whether the screen may change with no input, not counting numbers such as a clock.
    pub(crate) changes_by_itself: bool,
    /// Whether its words changed just after input. Only the helper watches closely enough to say.
    pub(crate) changed_right_after_input: bool,
    /// A hash of the tree, on a route that can wait for it to change.
    pub(crate) digest: Option<i64>,
}

/// The picture that is wanted, if the device can make it. Otherwise any will do.
#[derive(Clone, Copy)]
pub(crate) struct PictureRequest {
    pub(crate) format: ImageFormat,
    pub(crate) longest_side: u32,
}

#[async_trait]
pub(crate) trait Route: Send + Sync {
    fn name(&self) -> &'static str;

    /// Waits for the screen to be still, and reads it.
    async fn read(&self, cx: &Context, options: ReadOptions) -> Result<Reading>;

    /// Reads once the screen differs from `digest`, or after `timeout`. `None` if it could not wait.
    async fn read_change(
        &self,
        _: &Context,
        _: ReadOptions,
        _digest: i64,
        _timeout: Duration,
    ) -> Result<Option<Reading>> {
        Ok(None)
    }

    /// Much quicker than [`read`](Self::read).
    async fn windows(&self, cx: &Context, display: u32) -> Result<WindowState>;

    /// The crashes since a time on the device's clock. With 0, all that the log still has.
    async fn crashes(&self, cx: &Context, since_ms: u64) -> Result<Vec<Crash>>;

    /// What tells a later crash from an earlier one: a time on the device's clock, and the crashes since then.
    async fn earlier_crashes(&self, cx: &Context) -> Result<(u64, Vec<Crash>)> {
        Ok((0, self.crashes(cx, 0).await?))
    }

    /// Takes a picture. The windows come too, since they may tell why there is none. With no request, the picture is
    /// lossless and not scaled.
    async fn picture(
        &self,
        cx: &Context,
        display: u32,
        request: Option<PictureRequest>,
    ) -> Result<(WindowState, Result<Capture>)>;

    /// Refuses text that this route cannot type.
    async fn check_text(&self, cx: &Context, text: &str) -> Result<()>;

    /// The commands that send `input`, for the gate to judge.
    async fn commands(&self, cx: &Context, display: u32, input: &Input) -> Result<Vec<Command>>;

    /// Sends the inputs, each with the number of the permit's commands that it takes. It may read the screen in the
    /// same round trip.
    async fn send(
        &self,
        cx: &Context,
        permit: &mut Permit<'_>,
        inputs: &[(Input, usize)],
        then: ReadOptions,
    ) -> Result<Option<Reading>>;
}
