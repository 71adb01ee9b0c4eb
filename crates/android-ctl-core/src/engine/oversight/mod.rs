//! A person's means of watching and stopping what is done: the audit log, halting, answering and handing off.

pub(crate) mod audit_log;
pub(crate) mod desk;
pub(crate) mod halt;
pub(crate) mod hand_off;

pub use self::{
    audit_log::{AuditEntry, Verdict},
    desk::Desk,
    hand_off::{HandOff, HandOffStatus},
};
