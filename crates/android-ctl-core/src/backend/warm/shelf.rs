//! The channels of one name that nobody is using.

use std::sync::Mutex;

use android_ctl_support::locked;
use tokio::{
    sync::{Notify, oneshot, watch},
    task::JoinHandle,
};

use crate::backend::{Process, ProcessEvent, resident::MOST_IDLE_SHELLS};

/// A program on the device, with what its next borrower needs to know about it.
pub(super) struct Channel {
    pub(super) process: Process,
    pub(super) note: String,
    /// Counts it among the open channels.
    pub(super) _counted: watch::Receiver<()>,
}

#[derive(Default)]
pub(super) struct Shelf {
    idle: Mutex<Vec<IdleChannel>>,
    /// Held by the borrower of an exclusive channel.
    pub(super) turn: tokio::sync::Mutex<()>,
    /// Notified when a borrower has joined the queue for the turn.
    pub(super) wanted: Notify,
}

/// A task owns the channel, and drops it as soon as it ends.
struct IdleChannel {
    take: oneshot::Sender<()>,
    owner: JoinHandle<Option<Channel>>,
}

impl Shelf {
    pub(super) fn put(&self, mut channel: Channel) {
        let mut idle = locked(&self.idle);
        idle.retain(|other| !other.owner.is_finished());
        if idle.len() >= MOST_IDLE_SHELLS {
            return;
        }
        let (take, taken) = oneshot::channel();
        let owner = tokio::spawn(async move {
            tokio::select! {
                biased;
                () = ended(&mut channel.process) => None,
                _ = taken => Some(channel),
            }
        });
        idle.push(IdleChannel { take, owner });
    }

    /// The channel that was used last, of those that are still running.
    pub(super) async fn take(&self) -> Option<Channel> {
        loop {
            let IdleChannel { take, owner } = locked(&self.idle).pop()?;
            _ = take.send(());
            if let Ok(Some(channel)) = owner.await {
                return Some(channel);
            }
        }
    }
}

/// An idle program prints only noise on stderr. Other output would be taken for the next borrower's reply.
async fn ended(process: &mut Process) {
    while let Ok(ProcessEvent::Stderr(_)) = process.output.next().await {}
}
