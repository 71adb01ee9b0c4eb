//! Keeping a device from a process whose lease on it has lapsed, since another computer may have the phone by then.

use std::time::{Duration, SystemTime};

use tokio::{
    sync::{Notify, watch},
    time::Instant,
};

use super::Context;
use crate::{
    engine::Device,
    types::{Code, Error, Result},
};

/// How long the phone keeps a lease whose holder is silent.
pub(crate) const LEASE_EXPIRY: Duration = Duration::from_secs(20);
/// Less than that, so that a command has time to arrive.
const TRUSTED: Duration = Duration::from_secs(12);
/// A command that is under way is given up after this much silence, so that it cannot arrive at the next holder.
const LONGEST_SILENCE: Duration = Duration::from_secs(17);

/// By two clocks, since the steady one stands still while a computer sleeps.
#[derive(Clone, Copy)]
pub(crate) struct Moment(Instant, SystemTime);

impl Moment {
    pub(crate) fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    fn elapsed(self) -> Duration {
        self.0.elapsed().max(self.1.elapsed().unwrap_or_default())
    }
}

/// One attempt to confirm the lease.
#[derive(Clone)]
pub(crate) struct Renewal {
    pub(crate) began: Moment,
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
        let next = renewals.wait_for(|last| last.as_ref().is_none_or(|renewal| renewal.began.0 >= asked));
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
            tokio::time::sleep_until(began.0 + LONGEST_SILENCE).await;
        }
        std::future::pending().await
    }

    /// Ends only once another holder has had the phone.
    pub(in crate::engine) async fn lease_lost(&self) -> Error {
        let fence = self.device.extension::<Fence>();
        let mut renewals = fence.last.subscribe();
        loop {
            match renewals.borrow_and_update().as_ref().map(|last| &last.result) {
                Some(Err(lost)) if lost.code() == Code::Busy => return lost.clone(),
                _ => {}
            }
            _ = renewals.changed().await;
        }
    }

    pub(crate) async fn check_lease(&self) -> Result<()> {
        self.device.check_lease(self.command_limit()).await
    }
}

impl Device {
    pub(super) async fn check_lease(&self, limit: Duration) -> Result<()> {
        let fence = self.extension::<Fence>();
        let is_trusted = |last: &Renewal| last.result.is_ok() && last.began.elapsed() < TRUSTED;
        if fence.last.borrow().as_ref().is_none_or(is_trusted) {
            return Ok(());
        }
        fence.confirm(limit).await.map(drop)
    }
}
