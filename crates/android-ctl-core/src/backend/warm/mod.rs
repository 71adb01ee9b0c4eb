//! The warm process, which keeps a device's shells and its helper running between the runs of a short-lived program.
//!
//! It knows nothing of what they say. A client borrows one channel for one request, talks through it as if it were its
//! own, and gives it back with a note for the next borrower. A channel that is not given back is hung up on, so a
//! client that dies leaves neither work on the device nor a reply for another.

mod launcher;
mod loan;
mod message;
mod server;
mod shelf;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    launcher::{WarmLauncher, WarmProcess},
    loan::Loan,
    message::Sharing,
    server::{ChannelOpener, serve},
};
