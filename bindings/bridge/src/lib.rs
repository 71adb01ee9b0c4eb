//! What the Python and Node packages share, so that each has only a few lines of Rust.
//!
//! A package sends a [`Connection`] a request as JSON, and reads the [`Job`]'s messages until one is `done`. Nothing here
//! calls into an interpreter: a question for the program's approver is a message too.

mod connection;
mod job;
mod message;
mod options;
mod places;
mod process;
mod query;
mod request;
mod testing;
mod wording;

pub use android_ctl_cli::run_as as run_cli;
use android_ctl_core::{Error, Result};
use android_ctl_support::locked;

pub use self::{
    connection::Connection,
    job::Job,
    message::{Message, Spelling},
    process::shut_down,
    query::refine,
};

fn parse<T: serde::de::DeserializeOwned>(json: &str, what: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        // The position is in JSON that the caller never saw.
        let cause = cause.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        Error::invalid(format!("bad {what}: {cause}"))
    })
}
