//! Access to a debuggable app, for a crate that speaks JDWP: its processes, their sockets, its APKs and its files.

mod apks;
mod debuggee;
mod tracker;

pub use self::{
    apks::installed_apks,
    debuggee::{DebuggableApp, Debuggee},
    tracker::Tracker,
};
