//! Sharing out devices among the processes of a test run.
//!
//! A lease is a lock on a file in the state folder, so the system ends it with its process, however that ends.

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use android_ctl_support::{FileLock, Wait, folder_name_for, text::word};
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};

use super::{SessionBuilder, fleet::ALL};
use crate::{
    android::properties,
    engine::{Context, Device, Options, Session, turn::Queue},
    types::{Category, Code, DeviceEntry, Error, HOW_TO_ATTACH, Info, Result, Risk},
};

const DEFAULT_WAIT: Duration = Duration::from_secs(600);
/// How often a waiter looks for devices that have been attached meanwhile.
const RELIST_INTERVAL: Duration = Duration::from_secs(2);
/// Even a caller who will not wait queues this long, because those ahead of it may merely be connecting.
const MIN_QUEUE_WAIT: Duration = Duration::from_secs(3);
const RELEASE_POLL: Duration = Duration::from_millis(20);
/// In a device's state folder. The holder of the lease locks it.
const LEASE_FILE: &str = "lease";
/// In a device's state folder. A waiter locks it, which tells the holder to give the device up.
const WANTED_FILE: &str = "wanted";
const INFO: Info = Info::new("lease", Category::Devices, Risk::Read);

/// How many leases this process has.
static LEASES_IN_PROCESS: AtomicUsize = AtomicUsize::new(0);

/// Devices that the processes of one user on this computer share out among themselves.
///
/// A lease keeps out other leases. It does not keep out other computers, or a program that simply connects.
#[derive(Clone)]
pub struct Pool {
    options: Options,
    devices: Vec<String>,
    servers: Vec<String>,
    wait: Duration,
}

/// One device, which no other lease has until this is dropped or its process ends.
pub struct Lease {
    session: Session,
    device: Device,
    folder: PathBuf,
    _lock: FileLock,
}

impl Drop for Lease {
    fn drop(&mut self) {
        LEASES_IN_PROCESS.fetch_sub(1, Ordering::Relaxed);
    }
}

enum SearchResult {
    Free(Lease),
    /// The state folder and the serial of each device that others hold.
    Taken(Vec<(PathBuf, String)>),
}

impl Pool {
    /// The configured device or group or, if there is none, every device that is ready.
    pub fn new(options: Options) -> Self {
        Self { options, devices: Vec::new(), servers: Vec::new(), wait: DEFAULT_WAIT }
    }

    /// Takes only these serials, profiles and groups. `all` is every device that is ready.
    #[must_use]
    pub fn devices(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { devices: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Looks on these adb servers, each `HOST:PORT`, in place of the configured one.
    #[must_use]
    pub fn servers(self, addresses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { servers: addresses.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets how long to wait while others hold every device. The default is ten minutes.
    #[must_use]
    pub fn wait(self, wait: Duration) -> Self {
        Self { wait, ..self }
    }

    /// Takes a free device. Waiters are served in order of arrival; with no device that answers, it fails at once.
    pub async fn lease(&self) -> Result<Lease> {
        let options = self.options.clone().configured()?.with_default_state()?;
        let names = self.names(&options);
        let queue_name = folder_name_for(&format!("{} {}", names.join(","), self.servers.join(",")));
        let queue = Queue::new(options.state_folder.as_ref().map(|state| state.join("leases").join(queue_name)));
        let wait = Wait::up_to(self.wait);
        let _turn = queue.wait(self.wait.max(MIN_QUEUE_WAIT)).await.map_err(|error| {
            if error.code() == Code::Busy { busy(self.wait, "others are waiting for the same devices") } else { error }
        })?;
        loop {
            match self.search(&options, &names).await? {
                SearchResult::Free(lease) => return Ok(lease),
                SearchResult::Taken(taken) if wait.is_over() => {
                    let serials: Vec<_> = taken.iter().map(|(_, serial)| word(serial)).collect();
                    return Err(busy(self.wait, &format!("others hold {}", serials.join(", "))));
                }
                SearchResult::Taken(taken) => wait_for_release(&taken, RELIST_INTERVAL.min(self.wait)).await?,
            }
        }
    }

    fn names(&self, options: &Options) -> Vec<String> {
        let configured = [options.config.device().unwrap_or(ALL).to_owned()];
        let given = if self.devices.is_empty() { &configured[..] } else { &self.devices };
        given.iter().flat_map(|name| options.config.members(name).unwrap_or(vec![name.trim().to_owned()])).collect()
    }

    /// Connects to every candidate at once, so that one which hangs holds nobody up.
    async fn search(&self, options: &Options, names: &[String]) -> Result<SearchResult> {
        let builders = self.builder_per_server(options)?;
        let mut listings = Vec::new();
        for builder in &builders {
            listings.extend(names.iter().map(|name| builder.members(name, DeviceEntry::is_ready)));
        }
        let mut first_failure = None;
        let mut connecting = FuturesUnordered::new();
        for listing in join_all(listings).await {
            match listing {
                Ok(members) => connecting.extend(members.into_iter().map(|(_, session)| connect(session))),
                Err(error) => _ = first_failure.get_or_insert(error),
            }
        }
        let mut taken = Vec::new();
        while let Some(connected) = connecting.next().await {
            let (session, device) = match connected {
                Ok(connected) => connected,
                Err(error) => {
                    first_failure.get_or_insert(error);
                    continue;
                }
            };
            let folder = device.state_folder().unwrap_or(Path::new("")).to_owned();
            if let Some(lease) = Lease::try_take(&session, &device, &folder)? {
                return Ok(SearchResult::Free(lease));
            }
            taken.push((folder, device.identity().device));
        }
        if taken.is_empty() {
            let no_device = || Error::new(Code::NoDevice, "no device is ready").with_hint(HOW_TO_ATTACH);
            return Err(first_failure.unwrap_or_else(no_device));
        }
        Ok(SearchResult::Taken(taken))
    }

    fn builder_per_server(&self, options: &Options) -> Result<Vec<SessionBuilder>> {
        if self.servers.is_empty() {
            return Ok(vec![SessionBuilder::new(options.clone())]);
        }
        self.servers.iter().map(|address| options.clone().on_server(address).map(SessionBuilder::new)).collect()
    }
}

fn busy(waited: Duration, why: &str) -> Error {
    let message = format!("no device came free within {} s: {why}", waited.as_secs_f32());
    Error::new(Code::Busy, message).with_hint(match LEASES_IN_PROCESS.load(Ordering::Relaxed) {
        0 => "attach more devices, or allow more time",
        _ => "this process has a lease itself; close it when its tests are done",
    })
}

async fn connect(session: Session) -> Result<(Session, Device)> {
    let device = session.bind().await?.clone();
    Ok((session, device))
}

/// Tells the holders that somebody is waiting, until one of them releases its device.
async fn wait_for_release(taken: &[(PathBuf, String)], limit: Duration) -> Result<()> {
    let marks = taken.iter().map(|(folder, _)| FileLock::try_acquire(&folder.join(WANTED_FILE)));
    let _marks = marks.collect::<Result<Vec<_>, _>>()?;
    let is_one_free = || taken.iter().any(|(folder, _)| !FileLock::is_held(&folder.join(LEASE_FILE)));
    Wait::up_to(limit).pausing(RELEASE_POLL).until(|| is_one_free().then_some(())).await;
    Ok(())
}

impl Lease {
    /// Takes the device of `session`, and waits up to `limit` while another lease has it.
    ///
    /// It gives `None` if the session has no state folder, which is where leases are kept.
    pub async fn of(session: &Session, limit: Duration) -> Result<Option<Self>> {
        let device = session.device().await?;
        let Some(folder) = device.state_folder() else { return Ok(None) };
        let serial = device.identity().device;
        let wait = Wait::up_to(limit);
        loop {
            match Self::try_take(session, device, folder)? {
                Some(lease) => return Ok(Some(lease)),
                None if wait.is_over() => return Err(busy(limit, &format!("another lease has {}", word(&serial)))),
                None => wait_for_release(&[(folder.to_owned(), serial.clone())], wait.left()).await?,
            }
        }
    }

    fn try_take(session: &Session, device: &Device, folder: &Path) -> Result<Option<Self>> {
        let Some(lock) = FileLock::try_acquire(&folder.join(LEASE_FILE))? else { return Ok(None) };
        LEASES_IN_PROCESS.fetch_add(1, Ordering::Relaxed);
        Ok(Some(Self { session: session.clone(), device: device.clone(), folder: folder.to_owned(), _lock: lock }))
    }

    /// The device. A clone of it still works when the lease has ended, and then holds nothing.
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
        !FileLock::is_held(&self.folder.join(WANTED_FILE)) && cx.query([properties::get("ro.serialno")]).await.is_ok()
    }
}
