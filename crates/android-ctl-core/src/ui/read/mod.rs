//! Operations that read the screen.

mod elements;
mod expect;
mod snapshot;
mod watch;

pub use self::{
    elements::{FindAll, Found, ReadElement, WaitFor},
    expect::{ElementState, ExpectElement},
    snapshot::{ReadScreen, Snapshot},
};
