//! Saved hooks. Operations change a file, and an app's keeper makes its processes match.

mod add;
mod arming;
mod keep;
mod keeper;
mod manage;
mod records;
mod saved;
mod spelling;
mod status;
mod worker;

pub use self::{
    add::{HookLua, HookMethod},
    keep::HookKeep,
    manage::{HookClear, HookList, HookSwitch},
    records::HookRecords,
    status::{Hook, HookState},
};
pub use crate::trace::MethodCall;
