//! The backends that come with android-ctl: adb, and root and Shizuku through a relay.

pub(crate) mod adb;
mod connector;
pub(crate) mod relay;
mod termux;

pub use self::connector::Connector;
pub(crate) use self::termux::Termux;
