//! Sharing out devices among test runs.
//!
//! A lease is a lock on a file in the state folder, which settles it among one user's processes, and for a phone behind
//! adb also a lock on the phone. The system ends the first with its process, and the phone the second with its link.

mod holder;
mod on_phone;
mod pool;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use android_ctl_support::{FileLock, Wait, locked, text::word};

pub use self::pool::{Pool, PoolMember};
use self::{holder::Holder, on_phone::PhoneLock};
use crate::{
    android::properties,
    engine::{Context, Device, Session},
    types::{Category, Code, Error, Info, Result, Risk},
};

/// The longest that a waiter sleeps on a phone, and so how soon it sees devices that have been attached meanwhile.
const ROUND: Duration = Duration::from_secs(2);
/// A phone hears a moment late that its last holder has let go.
const SHORTEST_ROUND: Duration = Duration::from_secs(1);
const RELEASE_POLL: Duration = Duration::from_millis(20);
/// In a device's state folder. The holder of the lease locks it.
const LEASE_FILE: &str = "lease";
/// Beside that, since Windows lets nobody read a locked file.
const HOLDER_FILE: &str = "lease.holder";
/// In a device's state folder. A waiter locks it, which tells the holder to give the device up.
const WANTED_FILE: &str = "wanted";
const INFO: Info = Info::new("lease", Category::Devices, Risk::Read);

/// The state folder of each device that this process has leased, and the lease's [owner](Pool::owner).
static HELD: Mutex<Vec<(PathBuf, Option<String>)>> = Mutex::new(Vec::new());

/// One device, which no other lease has until this is dropped, its process ends or its link is lost.
pub struct Lease {
    session: Session,
    device: Device,
    folder: PathBuf,
    phone_lock: Option<PhoneLock>,
    _lock: FileLock,
}

impl Drop for Lease {
    fn drop(&mut self) {
        locked(&HELD).retain(|(folder, _)| *folder != self.folder);
    }
}

/// A device that could be leased.
struct Candidate {
    session: Session,
    device: Device,
    folder: PathBuf,
}

impl Candidate {
    fn new(session: &Session, device: &Device) -> Self {
        Self {
            session: session.clone(),
            device: device.clone(),
            folder: device.state_folder().unwrap_or(Path::new("")).into(),
        }
    }

    /// The inner error is the holder that still has it after `patience`.
    async fn take(&self, holder: &Holder, owner: Option<&str>, patience: Duration) -> Result<Result<Lease, Holder>> {
        let wait = Wait::up_to(patience).pausing(RELEASE_POLL);
        let mut _mark = None;
        let lock = loop {
            if let Some(lock) = FileLock::try_acquire(&self.folder.join(LEASE_FILE))? {
                break lock;
            } else if _mark.is_none() && !wait.is_over() {
                _mark = FileLock::try_acquire(&self.folder.join(WANTED_FILE))?;
            }
            if !wait.again().await {
                return Ok(Err(Holder::parse(&fs::read_to_string(self.folder.join(HOLDER_FILE)).unwrap_or_default())));
            }
        };
        _ = fs::write(self.folder.join(HOLDER_FILE), holder.line());
        let mut phone_lock = None;
        // Nothing but adb lets another computer reach a device.
        if self.session.adb_server().is_ok() {
            let left = wait.left().max(patience.min(SHORTEST_ROUND));
            match PhoneLock::take(&self.device, holder, left).await? {
                Ok(taken) => phone_lock = Some(taken),
                Err(other) => return Ok(Err(other)),
            }
        }
        locked(&HELD).push((self.folder.clone(), owner.map(str::to_owned)));
        let (session, device, folder) = (self.session.clone(), self.device.clone(), self.folder.clone());
        Ok(Ok(Lease { session, device, folder, phone_lock, _lock: lock }))
    }

    fn held_by(&self, holder: &Holder) -> String {
        format!("{} is held by {holder}", word(&self.device.identity().device))
    }
}

fn busy(waited: Duration, why: &str) -> Error {
    let message = format!("no device came free within {} s: {why}", waited.as_secs_f32());
    Error::new(Code::Busy, message).with_hint(match locked(&HELD).len() {
        0 => "attach more devices, or allow more time",
        _ => "this process has a lease itself; close it when its tests are done",
    })
}

impl Lease {
    /// Takes the device of `session`, and waits up to `limit` while another lease has it.
    ///
    /// It gives `None` if the session has no state folder, which is where leases are kept.
    pub async fn of(session: &Session, limit: Duration) -> Result<Option<Self>> {
        let device = session.device().await?;
        if device.state_folder().is_none() {
            return Ok(None);
        }
        let (candidate, holder, wait) = (Candidate::new(session, device), Holder::this_process(1)?, Wait::up_to(limit));
        loop {
            match candidate.take(&holder, None, wait.left().clamp(SHORTEST_ROUND, ROUND)).await? {
                Ok(lease) => return Ok(Some(lease)),
                Err(other) if wait.is_over() => return Err(busy(limit, &candidate.held_by(&other))),
                Err(_) => {}
            }
        }
    }

    /// The device. A clone of it still works when the lease has been dropped, and then holds nothing.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The session that is bound to it.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether the device still answers, and nobody is waiting for it. A runner asks this between tests, and if not
    /// drops the lease and takes another: so a dead device is left behind, and more workers than devices take turns.
    pub async fn can_keep(&self) -> bool {
        let cx = Context::standalone(self.device.clone(), INFO);
        match &self.phone_lock {
            _ if FileLock::is_held(&self.folder.join(WANTED_FILE)) => false,
            Some(lock) => lock.is_undisputed(cx.command_limit()).await,
            None => cx.query([properties::get("ro.serialno")]).await.is_ok(),
        }
    }
}
