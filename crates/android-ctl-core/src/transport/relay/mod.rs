//! The root and Shizuku backends: a shell with more rights, reached through a program that relays to it.
//!
//! Neither `su` nor `rish` reliably passes on more than stdin and stdout. So every command travels on the shell's
//! input, and its output, errors and exit code all come back on the shell's output.

mod backend;
mod channel;
mod files;
mod frames;
mod local;
mod rish;
mod su;

use std::time::Duration;

use async_trait::async_trait;

pub(crate) use self::{backend::RelayBackend, local::is_on_a_phone, rish::Rish, su::Su};
use crate::types::{Code, Error, Result};

/// The device's name when android-ctl runs on it.
pub(crate) const THIS_PHONE: &str = "local";

/// A program, such as `su` or `rish`, that starts a shell with more rights.
#[async_trait]
pub(crate) trait ShellLauncher: Send + Sync + 'static {
    /// Starts a shell that carries `mark` among its arguments, and waits up to `timeout` for it to answer.
    async fn open(&self, mark: &str, timeout: Duration) -> Result<channel::Channel>;
}

/// Why a backend cannot be used. `reason` is a word for programs.
fn unavailable(code: Code, reason: &str, message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(code, message).with_hint(hint).with_detail("reason", reason)
}
