//! The frames that the helper sends while it is busy with a request, for a call that follows the screen.

use std::{sync::Mutex, time::Duration};

use android_ctl_support::locked;
use tokio::{sync::watch, time::Instant};

use super::steps;
use crate::backend::Command;

/// A viewer that has taken no frame for this long is hidden or stalled.
const ATTENTION: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct LiveView {
    /// The step that the last viewer asked for, and when.
    wanted: Mutex<Option<(Command, Instant)>>,
    latest: watch::Sender<Vec<u8>>,
}

impl LiveView {
    /// Asks for JPEG frames during the next requests. The receiver holds only the latest, from now on.
    pub(crate) fn subscribe(&self, display: u32, longest_side: u32, pause: Duration) -> watch::Receiver<Vec<u8>> {
        *locked(&self.wanted) = Some((steps::frames(display, longest_side, pause), Instant::now()));
        self.latest.subscribe()
    }

    /// The step to put before these, if they take time and somebody is looking.
    pub(super) fn step_before(&self, steps: &[Command]) -> Option<Command> {
        let (step, since) = locked(&self.wanted).clone()?;
        (since.elapsed() < ATTENTION && steps.iter().any(|step| !step.duration.is_zero())).then_some(step)
    }

    pub(super) fn sender(&self) -> watch::Sender<Vec<u8>> {
        self.latest.clone()
    }
}
