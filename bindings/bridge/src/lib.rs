//! What the Python and Node packages share, so that each has only a few lines of Rust.
//!
//! A package sends a [`Connection`] a request as JSON, and reads the [`Job`]'s messages until one is `done`. Nothing here
//! calls into an interpreter: a question for the program's approver is a message too.

mod connection;
mod job;
mod message;
mod options;
mod process;
mod query;
mod request;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use android_ctl_cli::run_as as run_cli;

pub use self::{
    connection::Connection,
    job::Job,
    message::{Message, Spelling},
    process::shut_down,
    query::refine,
};

/// No lock here guards data that a panic could leave half changed.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parse<T: serde::de::DeserializeOwned>(json: &str, what: &str) -> android_ctl_core::Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        // The position is in JSON that the caller never saw.
        let cause = cause.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        android_ctl_core::Error::new(android_ctl_core::Code::InvalidInput, format!("bad {what}: {cause}"))
    })
}
