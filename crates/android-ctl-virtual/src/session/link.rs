//! One connection to the phone, which is no use once the cable has come out or the phone has rebooted.

use std::{sync::Arc, time::Duration};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::poll_until;

use crate::{Fault, phone::Phone, storage::Storage};

/// How often a waiting program looks at the phone, which another process may have changed.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) fn unplugged_error() -> Error {
    Error::new(Code::NoDevice, "the virtual phone is unplugged")
}

fn link_lost_error() -> Error {
    Error::new(Code::Disconnected, "the link to the virtual phone was lost")
}

#[derive(Clone)]
pub(crate) struct Link {
    storage: Arc<Storage>,
    number: u32,
}

impl Link {
    pub(crate) fn open(storage: &Arc<Storage>) -> Result<Self> {
        let number = storage.read(|phone| (!phone.has(&Fault::Unplugged)).then_some(phone.link))?;
        Ok(Self { storage: storage.clone(), number: number.ok_or_else(unplugged_error)? })
    }

    pub(super) fn read<T>(&self, look: impl FnOnce(&Phone) -> T) -> Result<T> {
        self.storage.read(|phone| if phone.link == self.number { Ok(look(phone)) } else { Err(link_lost_error()) })?
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Phone) -> T) -> Result<T> {
        self.storage
            .update(|phone| if phone.link == self.number { Ok(change(phone)) } else { Err(link_lost_error()) })?
    }

    /// Pulls the cable if a test has asked for that.
    pub(super) fn unplug_on(&self, fault: &Fault) -> Result<()> {
        if !self.read(|phone| phone.has(fault))? {
            return Ok(());
        }
        self.change(|phone| phone.inject(Fault::Unplugged))?;
        Err(link_lost_error())
    }

    /// Waits until `condition` is true of the phone, or the link is lost.
    pub(super) async fn wait_until(&self, condition: impl Fn(&Phone) -> bool) -> Result<()> {
        poll_until(POLL_INTERVAL, || self.read(&condition).map(|is_true| is_true.then_some(())).transpose()).await
    }

    pub(super) async fn lost(&self) -> Error {
        // The link has just been used, and a look at a phone in a file is costly.
        tokio::time::sleep(POLL_INTERVAL).await;
        poll_until(POLL_INTERVAL, || self.read(|_| ()).err()).await
    }
}
