//! Operations that read the screen.

mod elements;
mod snapshot;

pub use self::{
    elements::{Find, Found, ReadElement, WaitFor},
    snapshot::{ReadScreen, Snapshot},
};
