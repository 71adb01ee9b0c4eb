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

use crate::{
    android::properties,
    engine::{Context, Device, Options, Session, turn::Queue},
    types::{Category, Code, Error, HOW_TO_ATTACH, Info, Result, Risk},
};

const DEFAULT_WAIT: Duration = Duration::from_secs(600);
/// How often a waiter looks for devices that have been attached meanwhile.
const RELISTING: Duration = Duration::from_secs(2);
/// Those ahead in the queue may only be connecting, which even a caller who will not wait must allow for.
const LEAST_QUEUEING: Duration = Duration::from_secs(3);
const INFO: Info = Info::new("lease", Category::Devices, Risk::Read);

/// How many leases this process has.
static HELD_HERE: AtomicUsize = AtomicUsize::new(0);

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
        HELD_HERE.fetch_sub(1, Ordering::Relaxed);
    }
}

enum Search {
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
        let line = folder_name_for(&format!("{} {}", names.join(","), self.servers.join(",")));
        let queue = Queue::new(options.state_folder.as_ref().map(|state| state.join("leases").join(line)));
        let wait = Wait::up_to(self.wait);
        let _turn = queue.wait(self.wait.max(LEAST_QUEUEING)).await.map_err(|error| {
            if error.code() == Code::Busy { self.busy("others are waiting for the same devices") } else { error }
        })?;
        loop {
            match self.search(&options, &names).await? {
                Search::Free(lease) => return Ok(lease),
                Search::Taken(taken) if wait.is_over() => {
                    let serials: Vec<_> = taken.iter().map(|(_, serial)| word(serial)).collect();
                    return Err(self.busy(&format!("others hold {}", serials.join(", "))));
                }
                Search::Taken(taken) => await_release(&taken, RELISTING.min(self.wait)).await?,
            }
        }
    }

    fn busy(&self, why: &str) -> Error {
        let message = format!("no device came free within {} s: {why}", self.wait.as_secs_f32());
        Error::new(Code::Busy, message).with_hint(match HELD_HERE.load(Ordering::Relaxed) {
            0 => "attach more devices, or allow more time",
            _ => "this process has a lease itself; close it when its tests are done",
        })
    }

    fn names(&self, options: &Options) -> Vec<String> {
        let configured = [options.config.device().unwrap_or("all").to_owned()];
        let given = if self.devices.is_empty() { &configured[..] } else { &self.devices };
        given.iter().flat_map(|name| options.config.members(name).unwrap_or(vec![name.trim().to_owned()])).collect()
    }

    /// Connects to every candidate at once, so that one which hangs holds nobody up.
    async fn search(&self, options: &Options, names: &[String]) -> Result<Search> {
        let servers = self.servers.iter().map(|address| options.clone().on_server(address));
        let mut servers = servers.collect::<Result<Vec<_>>>()?;
        servers.extend(self.servers.is_empty().then(|| options.clone()));
        let listed = servers.iter().flat_map(|options| names.iter().map(move |name| sessions(options, name)));
        let (mut failure, mut connecting) = (None, FuturesUnordered::new());
        for sessions in join_all(listed).await {
            let connect = |session: Session| async { session.bind().await.cloned().map(|device| (session, device)) };
            match sessions {
                Ok(sessions) => connecting.extend(sessions.into_iter().map(connect)),
                Err(error) => _ = failure.get_or_insert(error),
            }
        }
        let mut taken = Vec::new();
        while let Some(connected) = connecting.next().await {
            match connected {
                Ok((session, device)) => {
                    let folder = device.state_folder().unwrap_or(Path::new("")).to_owned();
                    match claim(&folder, "lease")? {
                        Some(lock) => {
                            HELD_HERE.fetch_add(1, Ordering::Relaxed);
                            return Ok(Search::Free(Lease { session, device, folder, _lock: lock }));
                        }
                        None => taken.push((folder, device.identity().device)),
                    }
                }
                Err(error) => _ = failure.get_or_insert(error),
            }
        }
        match taken.is_empty() {
            true => Err(failure.unwrap_or(Error::new(Code::NoDevice, "no device is ready").with_hint(HOW_TO_ATTACH))),
            false => Ok(Search::Taken(taken)),
        }
    }
}

async fn sessions(options: &Options, name: &str) -> Result<Vec<Session>> {
    let open = |name: &str| Session::open(Some(name), options.clone());
    if !name.eq_ignore_ascii_case("all") {
        return Ok(vec![open(name)?]);
    }
    let listed = Session::of_any_device(options.clone())?.connector().devices().await?;
    listed.iter().filter(|entry| entry.is_ready()).map(|entry| open(&entry.serial)).collect()
}

/// Tells the holders that somebody waits, until one lets go.
async fn await_release(taken: &[(PathBuf, String)], limit: Duration) -> Result<()> {
    let _marks = taken.iter().map(|(folder, _)| claim(folder, "wanted")).collect::<Result<Vec<_>>>()?;
    let wait = Wait::up_to(limit).pausing(Duration::from_millis(20));
    while taken.iter().all(|(folder, _)| is_claimed(folder, "lease")) && wait.again().await {}
    Ok(())
}

fn claim(folder: &Path, name: &str) -> Result<Option<FileLock>> {
    Ok(FileLock::try_acquire(&folder.join(name))?)
}

fn is_claimed(folder: &Path, name: &str) -> bool {
    FileLock::is_held(&folder.join(name))
}

impl Lease {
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
        !is_claimed(&self.folder, "wanted") && cx.query([properties::get("ro.serialno")]).await.is_ok()
    }
}
