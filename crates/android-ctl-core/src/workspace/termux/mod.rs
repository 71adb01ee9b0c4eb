//! Running on the phone, in Termux: staying awake, and asking its user.

mod dialog;
mod limits;
mod wake_lock;

pub(crate) use self::limits::checks;
pub use self::{dialog::Dialog, wake_lock::WakeLock};
