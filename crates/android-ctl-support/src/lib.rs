//! The plumbing that android-ctl's crates share. Nothing here knows about devices.
//!
//! | Need | Use |
//! |---|---|
//! | Keep other processes out, or learn whether one is still alive | [`FileLock`] |
//! | Store something between runs | [`JsonFile`] |
//! | Look again until something comes true | [`poll_until`], or [`Wait`] for a limited time |
//! | Run a program on this computer | [`HostProgram`] |
//! | Talk to another process of this user | [`local_socket`] |
//! | Make a web request | `http`, with the feature of that name |
//! | Read a file that a user wrote | [`read_text`] |
//! | Show text from a device or a user | [`text`] |
//! | Keep secrets out of what is stored | [`redact`] |
//! | Report test results | [`junit`] |

pub mod clock;
mod error;
mod file_lock;
mod host_program;
#[cfg(feature = "http")]
pub mod http;
mod json_file;
pub mod junit;
pub mod local_socket;
mod names;
pub mod platform;
mod read;
pub mod redact;
pub mod text;
mod wait;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::{
    error::FileError,
    file_lock::{FileLock, LockWatcher},
    host_program::HostProgram,
    json_file::{FORMAT_VERSION, JsonFile},
    names::{file_name_for, folder_name_for, hex, random_token},
    platform::create_private_folder,
    read::{NotUtf8, decode, decode_lossy, read_bytes, read_file_or_pipe, read_text},
    wait::{Wait, poll_until},
};

/// Locks a mutex even if it is poisoned. No mutex of ours guards data that a panic could leave half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(26), failure_persistence: None, ..Config::default() }
}
