//! Telling each command of an open session the secrets that the others have typed.
//!
//! Even a digest on disk would give a PIN away, so a process of its own, the keeper, has them in memory.

use std::{
    io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use android_ctl_core::{Error, Result};
use android_ctl_support::{
    Wait,
    local_socket::{self, Listener, Stream},
    poll_until,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    time::timeout,
};

use super::open::is_open;

/// In the session's folder. A keeper that was killed leaves it behind, which tells that its secrets are lost.
const SOCKET: &str = "secrets";
const PATIENCE: Duration = Duration::from_secs(10);
const END_POLL: Duration = Duration::from_millis(500);

/// Has [`keep_secrets`] run for this folder, in a process that outlives the caller's.
pub(super) type StartKeeper = Box<dyn Fn(&Path) -> io::Result<()> + Send>;

/// Keeps the secrets of the [open session](super::OpenSession) in `folder`, until that ends.
pub async fn keep_secrets(folder: &Path) -> Result<()> {
    let socket = folder.join(SOCKET);
    let listener = Listener::bind(&socket).map_err(|cause| Error::io("listen on", &socket, &cause))?;
    let mut secrets = Vec::new();
    loop {
        tokio::select! {
            Ok(command) = listener.accept() => drop(timeout(PATIENCE, answer(command, &mut secrets)).await),
            () = poll_until(END_POLL, || (!is_open(folder)).then_some(())) => return Ok(()),
        }
    }
}

async fn answer(command: Stream, secrets: &mut Vec<String>) -> io::Result<()> {
    let mut command = BufReader::new(command);
    let told = receive(&mut command).await?;
    secrets.extend(told.into_iter().filter(|secret| !secrets.contains(secret)).collect::<Vec<_>>());
    send(&mut command, secrets).await
}

async fn send(link: &mut BufReader<Stream>, secrets: &[String]) -> io::Result<()> {
    link.write_all(format!("{}\n", serde_json::to_string(secrets)?).as_bytes()).await
}

async fn receive(link: &mut BufReader<Stream>) -> io::Result<Vec<String>> {
    let mut line = String::new();
    link.read_line(&mut line).await?;
    Ok(serde_json::from_str(&line)?)
}

/// A command's way to the keeper, which the first secret starts.
pub(super) struct SharedSecrets {
    folder: PathBuf,
    start_keeper: StartKeeper,
}

impl SharedSecrets {
    pub(super) fn new(folder: &Path, start_keeper: StartKeeper) -> Self {
        Self { folder: folder.to_owned(), start_keeper }
    }

    /// Adds `typed`, and gives every secret in the order in which they were first typed.
    pub(super) fn exchange(&self, typed: Option<&str>) -> io::Result<Vec<String>> {
        let socket = self.folder.join(SOCKET);
        match typed {
            _ if socket.exists() => {}
            Some(_) => (self.start_keeper)(&self.folder)?,
            None => return Ok(Vec::new()),
        }
        let asking = async {
            Wait::up_to(PATIENCE).pausing(Duration::from_millis(5)).until(|| socket.exists().then_some(())).await;
            let mut keeper = BufReader::new(local_socket::connect(&socket).await?);
            send(&mut keeper, typed.map(str::to_owned).as_slice()).await?;
            timeout(PATIENCE, receive(&mut keeper)).await?
        };
        // An observer is called within the caller's runtime, which cannot be blocked on.
        let ask = || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(asking);
        thread::scope(|scope| scope.spawn(ask).join()).map_err(|_| io::ErrorKind::Other)?
    }
}
