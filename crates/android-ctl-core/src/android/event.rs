//! Something that happened to a device, as callers get it.

use std::fmt;

use android_ctl_support::text::word;
use serde::Deserialize;

use crate::{android::events::EventKind, types::record};

record! {
    /// Something that happened to a device.
    #[derive(Deserialize)]
    Event {
        /// Its number, which as a cursor gives what came after it.
        id: u32,
        /// In UTC. For attaching and detaching, when it was noticed.
        time: String,
        /// The device's serial.
        device: String,
        /// What happened.
        kind: EventKind,
        /// The app or process concerned.
        package: Option<String>,
        /// The activity, the exception or the reason.
        detail: Option<String>,
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.time, self.kind)?;
        if self.is_about_presence() {
            write!(f, " {}", word(&self.device))?;
        }
        if let Some(package) = &self.package {
            write!(f, " {}", word(package))?;
        }
        if let Some(detail) = &self.detail {
            write!(f, " {}", word(detail))?;
        }
        Ok(())
    }
}

impl Event {
    pub(crate) fn is_about_presence(&self) -> bool {
        matches!(self.kind, EventKind::Attached | EventKind::Detached)
    }
}
