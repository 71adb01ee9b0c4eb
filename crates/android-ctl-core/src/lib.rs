//! See, act and verify on an Android device.
//!
//! A [`Device`] has a method for each operation. Awaiting one gives an [`Outcome`], which says whether the effect was
//! observed, or an [`Error`] with a stable [`Code`].
//!
//! ```no_run
//! # use android_ctl_core::{Device, expect};
//! # async fn sign_in() -> android_ctl_core::Result<()> {
//! let device = Device::connect().await?;
//! device.launch_app("com.example.shop").await?;
//! device.find("id=email").fill("a@example.com").await?;
//! let outcome = device.find("Sign in").tap().expect("Welcome").await?;
//! assert!(outcome.verified);
//! expect(&device.find("role=switch text=Offers")).to_be_checked().await?;
//! # Ok(())
//! # }
//! ```
//!
//! Every call passes one gate, which applies the device's [`Policy`]. Below it, a [`backend::DeviceBackend`] runs
//! programs; above it, the [`catalog`] offers each operation by name to adapters.

pub mod adb;
mod android;
mod apk;
pub mod apps;
pub mod backend;
pub mod catalog;
pub mod config;
pub mod dev;
mod device;
pub mod diagnostics;
mod error;
pub mod files;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod geometry;
mod helper;
pub mod host;
#[doc(hidden)]
pub mod internal;
pub mod logs;
pub mod observe;
mod outcome;
pub mod oversight;
mod platform;
mod policy;
mod project;
pub mod redact;
mod relay;
mod screen;
mod state;
pub mod system;
pub mod tasks;
pub mod termux;
#[cfg(test)]
mod testing;
mod text;
pub mod ui;
mod wait;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::{
    device::{Call, Change, Changed, Context, Device, News, Options, Permit, Plan, Running, Update},
    error::{Code, Error, Result},
    geometry::{Point, Rect, Size},
    host::{Check, Connector, DeviceEntry, Fleet, Lease, Pool, Session},
    outcome::{Evidence, Outcome, Verification},
    platform::create_private_folder,
    policy::{Answer, ApprovalRequest, Approver, Decision, Policy, Risk, Safety, Standing},
    screen::{Element, Role, Screen},
    state::default_state_folder,
    text::{closest, for_terminal, quoted},
    ui::{Locator, expect},
};

/// No lock here guards data that a panic could leave half changed.
#[doc(hidden)]
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[doc(hidden)]
pub fn random_token(bytes: usize) -> Result<String> {
    let mut token = vec![0; bytes];
    getrandom::fill(&mut token).map_err(|cause| Error::new(Code::Io, format!("no random numbers: {cause}")))?;
    Ok(device::hex(&token))
}

/// Does work that would hold up other calls on a thread of its own.
#[doc(hidden)]
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let ended = tokio::task::spawn_blocking(work).await;
    ended.map_err(|cause| Error::new(Code::Cancelled, format!("work on another thread did not finish: {cause}")))?
}
