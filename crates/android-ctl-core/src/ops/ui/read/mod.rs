//! Operations that read the screen.

mod elements;
mod expect;
mod naming;
mod snapshot;
mod views;
mod watch;

pub use self::{
    elements::{FindAll, Found, ReadElement, WaitFor},
    expect::{ElementState, ExpectElement},
    naming::{Naming, SelectorFor},
    snapshot::{ReadScreen, Snapshot},
    views::{Hierarchy, ReadHierarchy, ReadView},
};
