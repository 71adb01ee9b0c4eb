//! The way to the helper. As with commands, a step that changes anything needs a permit.

use std::time::Duration;

use android_ctl_support::locked;
use tokio::sync::watch;

use super::{Context, GuardedBackend, Permit};
use crate::{
    backend::Command,
    engine::helper::{HelperRequest, Reply},
    types::{Decision, Error, HelperFailure, Result, Risk, RouteChoice},
};

impl Context {
    fn helper_request<'a>(&'a self, guarded: &'a GuardedBackend) -> HelperRequest<'a> {
        HelperRequest {
            backend: &*guarded.backend,
            store: self.store(),
            command_limit: self.command_limit(),
            insists: self.route_choice() == RouteChoice::Helper,
            leaves_nothing: self.is_dry_run() || self.policy().decide(Risk::Interact) == Decision::Refuse,
        }
    }

    /// Carries out steps that change nothing, in one round trip.
    pub(crate) async fn ask_helper(&self, steps: &[Command]) -> Result<Reply> {
        let guarded = self.device.guarded();
        let request = self.helper_request(&guarded);
        let reply = match guarded.helper.ask(&request, steps).await {
            Err(lost) if HelperFailure::of(&lost) == Some(HelperFailure::Lost) => {
                guarded.helper.ask(&request, steps).await
            }
            reply => reply,
        }?;
        if self.is_dry_run() {
            locked(&self.progress).queries.extend(steps.iter().map(Command::to_string));
        }
        Ok(reply)
    }

    /// The same for steps that wait. `None` unless the helper is running, and no other call is using it.
    pub(crate) async fn ask_idle_helper(&self, steps: &[Command]) -> Result<Option<Reply>> {
        let guarded = self.device.guarded();
        guarded.helper.ask_if_idle(&self.helper_request(&guarded), steps).await
    }

    /// The pictures that the helper takes while other calls keep it busy. Nothing in them is hidden, so a caller with an
    /// app scope gets none.
    pub(crate) fn live_frames(
        &self,
        display: u32,
        longest_side: u32,
        pause: Duration,
    ) -> Option<watch::Receiver<Vec<u8>>> {
        let sees_everything = self.policy().apps().is_none();
        sees_everything.then(|| self.device.guarded().helper.live_view.subscribe(display, longest_side, pause))
    }

    pub(crate) fn remember_helper_failure(&self, failure: &Error) {
        if !self.is_dry_run() {
            self.device.guarded().helper.remember(self.store(), failure);
        }
    }

    pub(crate) fn forgive_helper(&self) {
        if !self.is_dry_run() {
            self.device.guarded().helper.forgive(self.store());
        }
    }
}

impl Permit<'_> {
    /// Has the helper carry out the next `count` commands and then `queries`, in one round trip.
    pub(crate) async fn run_in_helper(&mut self, count: usize, queries: &[Command]) -> Result<Reply> {
        let mut steps = (0..count).map(|_| self.take_next()).collect::<Result<Vec<_>>>()?;
        steps.extend_from_slice(queries);
        let guarded = self.cx.device.guarded();
        self.send(guarded.helper.ask(&self.cx.helper_request(&guarded), &steps)).await
    }
}
