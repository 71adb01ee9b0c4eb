//! Finding a device's warm process, and starting it if there is none.

use std::{
    ffi::OsString,
    fs,
    hash::{Hash, Hasher},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use android_ctl_support::{
    FileLock, HostProgram, create_private_folder,
    local_socket::{self, Stream},
};
use fnv::FnvHasher;
use tokio::time::{sleep, timeout};

use super::{Loan, Sharing, loan::SILENCE_LIMIT};

/// Includes the wait for another client that is starting it.
const START_LIMIT: Duration = Duration::from_secs(2);
const START_PAUSE: Duration = Duration::from_millis(1);
/// How the names begin that a system, Python or Node needs to start the program. Any other variable may be a secret.
const NEEDED_VARIABLES: &str = "PATH HOME USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT WINDIR WINE TEMP TMP LANG LC_ \
    LD_ DYLD_ PREFIX TERMUX PYTHON NODE_PATH NODE_OPTIONS";

/// How one session finds and starts warm processes.
#[derive(Debug)]
pub(crate) struct WarmLauncher {
    folder: PathBuf,
    program: PathBuf,
    arguments: Vec<OsString>,
    /// A hash of what a warm process must share with its clients.
    build: u64,
    /// Set once a warm process has failed. The session then does without.
    is_abandoned: AtomicBool,
}

impl WarmLauncher {
    pub(crate) fn new(state_folder: &Path, program: PathBuf, arguments: Vec<OsString>) -> io::Result<Arc<Self>> {
        let file = fs::metadata(&program)?;
        // Containers can share a state folder, and each have another adb server at the same address.
        let network = fs::read_link("/proc/self/ns/net").ok();
        let build = hash((env!("CARGO_PKG_VERSION"), &program, &arguments, file.len(), file.modified().ok(), network));
        let folder = std::path::absolute(state_folder)?.join("warm");
        let program = std::path::absolute(program)?;
        Ok(Arc::new(Self { folder, program, arguments, build, is_abandoned: AtomicBool::new(false) }))
    }

    /// `device` is the arguments that tell the process how to reach its device.
    pub(crate) fn process_for(self: &Arc<Self>, device: Vec<String>) -> WarmProcess {
        let socket = self.folder.join(format!("{:016x}", hash((self.build, &device))));
        WarmProcess { launcher: self.clone(), socket, device, scope: String::new(), may_start: true }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The way to one device's warm process, which need not be running.
#[derive(Clone)]
pub struct WarmProcess {
    launcher: Arc<WarmLauncher>,
    socket: PathBuf,
    device: Vec<String>,
    scope: String,
    may_start: bool,
}

impl WarmProcess {
    pub(crate) fn only_if_running(self) -> Self {
        Self { may_start: false, ..self }
    }

    /// Borrows only channels that were started under the same `scope`.
    pub(crate) fn scoped(self, scope: String) -> Self {
        Self { scope, ..self }
    }

    /// After `None`, the caller does without.
    pub(crate) async fn borrow(&self, name: &str, sharing: Sharing) -> Option<Loan> {
        if self.launcher.is_abandoned.load(Ordering::Relaxed) {
            return None;
        }
        let connected = match self.connect().await {
            Ok(None) if self.may_start && sharing != Sharing::IfIdle => self.start().await.map(Some),
            connected => connected,
        };
        let stream = connected.inspect_err(|cause| self.abandon(&format!("cannot be reached: {cause}"))).ok()??;
        Loan::request(self.clone(), stream, &format!("{name} {}", self.scope), sharing).await
    }

    pub(super) fn abandon(&self, why: &str) {
        if !self.launcher.is_abandoned.swap(true, Ordering::Relaxed) {
            log::debug!("going on without the warm process, which {why}");
        }
    }

    /// Lets the next run start a new process. One that was only stopped ends when it finds its socket gone.
    pub(super) fn make_way_for_another(&self) {
        _ = fs::remove_file(&self.socket);
    }

    /// `None` if nobody is listening.
    async fn connect(&self) -> io::Result<Option<Stream>> {
        let connected = timeout(SILENCE_LIMIT, local_socket::connect(&self.socket)).await;
        match connected.inspect_err(|_| self.make_way_for_another())? {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused) => Ok(None),
            connected => connected.map(Some),
        }
    }

    async fn start(&self) -> io::Result<Stream> {
        let starting = async {
            create_private_folder(&self.launcher.folder)?;
            let _lock = FileLock::acquire(&self.launcher.folder.join("lock")).await.map_err(io::Error::other)?;
            if let Some(stream) = self.connect().await? {
                return Ok(stream);
            }
            // One that was killed has left its socket.
            self.make_way_for_another();
            let mut process = self.program().spawn_in_own_group()?;
            while process.try_wait()?.is_none() {
                sleep(START_PAUSE).await;
                if let Some(stream) = self.connect().await? {
                    return Ok(stream);
                }
            }
            Err(io::Error::other("it ended at once"))
        };
        timeout(START_LIMIT, starting).await?
    }

    fn program(&self) -> HostProgram {
        log::debug!("starting a process to keep the device warm");
        // It must not keep a folder from being deleted or unmounted.
        let root = self.socket.ancestors().last().unwrap_or(&self.socket);
        HostProgram::new(&self.launcher.program)
            .args(&self.launcher.arguments)
            .args([&self.socket])
            .args(&self.device)
            .current_dir(root)
            .inheriting_nothing()
            .keeping_variables(|name| NEEDED_VARIABLES.split_whitespace().any(|start| name.starts_with(start)))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
    }
}
