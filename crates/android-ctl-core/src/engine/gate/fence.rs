//! Keeping a device from a process whose lease on it has lapsed, since another computer may have the phone by then.

use std::time::Duration;

use tokio::{
    sync::{Notify, watch},
    time::Instant,
};

use super::Context;
use crate::types::{Error, Result};

/// How long the phone keeps a lease whose holder is silent.
pub(crate) const LEASE_EXPIRY: Duration = Duration::from_secs(20);
/// Less than that, so that a command has time to arrive.
const TRUSTED: Duration = Duration::from_secs(12);
/// A command that is under way is given up after this much silence, so that it cannot arrive at the next holder.
const LONGEST_SILENCE: Duration = Duration::from_secs(17);

/// One attempt to confirm the lease.
#[derive(Clone)]
pub(crate) struct Renewal {
    pub(crate) began: Instant,
    /// Whether another computer is waiting for the phone.
    pub(crate) result: Result<bool>,
}

/// A device's lease, as its renewals have left it. With no lease it lets everything pass.
#[derive(Default)]
pub(crate) struct Fence {
    pub(crate) last: watch::Sender<Option<Renewal>>,
    /// Asks for a renewal now.
    pub(crate) renew: Notify,
}

fn silent() -> Error {
    Error::link_lost("the phone has stopped confirming this process's lease")
}

impl Fence {
    /// The result of a renewal that begins now or later.
    pub(crate) async fn confirm(&self, limit: Duration) -> Result<bool> {
        let (asked, mut renewals) = (Instant::now(), self.last.subscribe());
        self.renew.notify_one();
        let next = renewals.wait_for(|last| last.as_ref().is_none_or(|renewal| renewal.began >= asked));
        match tokio::time::timeout(limit, next).await {
            Ok(Ok(last)) => last.as_ref().map_or(Ok(false), |renewal| renewal.result.clone()),
            _ => Err(silent().with_effect("nothing more was sent")),
        }
    }
}

impl Context {
    /// Ends only if the device is leased, and that lease is about to expire.
    pub(super) async fn lease_lapsing(&self) -> Error {
        let fence = self.device.extension::<Fence>();
        loop {
            let Some(began) = fence.last.borrow().as_ref().map(|last| last.began) else { break };
            if began.elapsed() >= LONGEST_SILENCE {
                return silent();
            }
            tokio::time::sleep_until(began + LONGEST_SILENCE).await;
        }
        std::future::pending().await
    }

    pub(crate) async fn check_lease(&self) -> Result<()> {
        let fence = self.device.extension::<Fence>();
        let is_trusted = |last: &Renewal| last.result.is_ok() && last.began.elapsed() < TRUSTED;
        if fence.last.borrow().as_ref().is_none_or(is_trusted) {
            return Ok(());
        }
        fence.confirm(self.command_limit()).await.map(drop)
    }
}
