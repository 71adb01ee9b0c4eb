//! The dev command, which runs on this computer.

use std::{
    path::Path,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use android_ctl_support::{HostProgram, platform::ProcessGroup, text::excerpt};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    process::Child,
    sync::mpsc,
    task::JoinSet,
    time::timeout,
};

use super::flutter;
use crate::{
    engine::{Context, News},
    types::{Code, Error, Result},
};

const LONGEST_LINE: u64 = 64 * 1024;
const BACKLOG: usize = 64;
const EXIT_TIMEOUT: Duration = Duration::from_secs(3);
/// For the last output, which a daemon that the command left behind can keep open for ever.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(200);

/// Dropping it kills the command, with all that it has started.
pub(super) struct DevCommand {
    child: Child,
    group: ProcessGroup,
    lines: mpsc::Receiver<News>,
    _readers: JoinSet<()>,
}

impl DevCommand {
    /// With `reload_socket` it is Flutter, which takes the requests that come there as keys.
    pub(super) fn start(words: &[String], folder: &Path, reload_socket: Option<&Path>) -> Result<Self> {
        let (name, arguments) = words.split_first().ok_or_else(|| Error::invalid("the dev command is empty"))?;
        // On Windows, `npm` is `npm.cmd`.
        let program = which::which_in(name, std::env::var_os("PATH"), folder).map_err(|_| {
            Error::new(Code::NotFound, format!("there is no program {}", excerpt(name)))
                .with_hint("give the program and each of its arguments separately; no shell reads them")
        })?;
        let command = HostProgram::new(&program).args(arguments).current_dir(folder);
        let listen = |path| flutter::listen(path).map_err(|cause| Error::io("listen at", path, &cause));
        let listener = reload_socket.map(listen).transpose()?;
        let command = if listener.is_some() { command.stdin(Stdio::piped()) } else { command };
        let mut child = command.spawn_in_own_group().map_err(|cause| Error::io("run", &program, &cause))?;
        let (sender, lines) = mpsc::channel(BACKLOG);
        let mut readers = JoinSet::new();
        let (copies, printed) = mpsc::unbounded_channel();
        if let Some((listener, keys)) = listener.zip(child.stdin.take()) {
            readers.spawn(flutter::serve(listener, keys, printed));
        }
        if let Some(stdout) = child.stdout.take() {
            readers.spawn(forward_lines(stdout, false, sender.clone(), copies.clone()));
        }
        if let Some(stderr) = child.stderr.take() {
            readers.spawn(forward_lines(stderr, true, sender, copies));
        }
        Ok(Self { group: ProcessGroup::of(&child), child, lines, _readers: readers })
    }

    /// Reports what it prints, until it has exited.
    pub(super) async fn follow(&mut self, cx: &Context) -> Result<ExitStatus> {
        let status = loop {
            tokio::select! {
                Some(line) = self.lines.recv() => cx.tell_and_keep(line).await,
                status = self.child.wait() => break status,
            }
        };
        self.group.orphan();
        for _ in 0..BACKLOG * 64 {
            let Ok(Some(line)) = timeout(DRAIN_TIMEOUT, self.lines.recv()).await else { break };
            cx.tell_and_keep(line).await;
        }
        status.map_err(|cause| Error::new(Code::Io, format!("cannot wait for the dev command: {cause}")))
    }

    pub(super) async fn end(mut self, cx: &Context) {
        self.group.ask_to_end();
        _ = timeout(EXIT_TIMEOUT, self.follow(cx)).await;
    }
}

impl Drop for DevCommand {
    fn drop(&mut self) {
        self.group.kill();
    }
}

/// In whole lines, so that a secret in one can be found.
async fn forward_lines(
    stream: impl AsyncRead + Unpin,
    stderr: bool,
    lines: mpsc::Sender<News>,
    copies: mpsc::UnboundedSender<String>,
) {
    let mut reader = BufReader::new(stream);
    loop {
        let mut bytes = Vec::new();
        let Ok(1..) = (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut bytes).await else { return };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        _ = copies.send(text.clone());
        if lines.send(News::Output { text, bytes, stderr }).await.is_err() {
            return;
        }
    }
}
