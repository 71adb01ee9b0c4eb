//! Reading builds, and attaching to an app.
#![allow(clippy::unwrap_used, clippy::panic, reason = "this is a test")]

mod beside_the_sdk_tools;
mod databases;
mod reading;
#[cfg(target_os = "linux")]
mod with_a_jvm;
