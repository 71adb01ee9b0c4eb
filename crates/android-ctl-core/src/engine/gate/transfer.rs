//! Moving bytes to and from the device, with progress, and a deadline that only a stall runs down.

use std::{
    io::{self, Read, Write},
    pin::Pin,
    sync::atomic::{AtomicU64, Ordering},
    task::{self, Poll},
    time::Duration,
};

use android_ctl_support::hex;
use sha2::{Digest, Sha256};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    time::Instant,
};

use super::{Context, Permit};
use crate::{
    backend::{Command, Output, Tunnel},
    engine::News,
    types::{Code, Error, Result},
};

const TICK: Duration = Duration::from_millis(100);
const CHUNK: usize = 64 * 1024;

/// The progress of a transfer of one or more files.
pub(crate) struct TransferProgress {
    what: &'static str,
    total: u64,
    done: AtomicU64,
}

impl TransferProgress {
    pub(crate) fn new(what: &'static str, total: u64) -> Self {
        Self { what, total, done: AtomicU64::new(0) }
    }

    /// For a file of our own, which is no part of the caller's progress.
    pub(crate) fn unseen() -> Self {
        Self::new("", 0)
    }

    pub(crate) fn meter<T>(&self, file: T, with_digest: bool) -> Meter<'_, T> {
        Meter { file, progress: self, bytes: 0, digest: with_digest.then(Sha256::new) }
    }

    async fn follow<T>(&self, cx: &Context, moving: impl Future<Output = Result<T>>) -> Result<T> {
        let news = |done| News::Progress { what: self.what, done, total: self.total, unit: "bytes" };
        let (mut moving, mut seen, mut moved_at) = (std::pin::pin!(moving), 0, Instant::now());
        loop {
            let result = tokio::time::timeout(TICK, &mut moving).await;
            let done = self.done.load(Ordering::Relaxed);
            if done > seen {
                if !self.what.is_empty() {
                    cx.tell(news(done)).await;
                }
                (seen, moved_at) = (done, Instant::now());
            }
            match result {
                Ok(result) => return result,
                Err(_) if moved_at.elapsed() < cx.command_limit() => {}
                Err(_) => {
                    let message = format!("the {} stood still for {:.0?}", self.what, cx.command_limit());
                    return Err(Error::new(Code::Timeout, message).with_hint("check the cable or the network"));
                }
            }
        }
    }
}

/// A local file that counts what passes. It blocks for each chunk, which costs less than a trip to another thread.
pub(crate) struct Meter<'a, T> {
    pub(crate) file: T,
    pub(crate) bytes: u64,
    progress: &'a TransferProgress,
    digest: Option<Sha256>,
}

impl<T> Meter<'_, T> {
    fn count(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.progress.done.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if let Some(digest) = &mut self.digest {
            digest.update(bytes);
        }
    }

    pub(crate) fn sha256(&self) -> Option<String> {
        self.digest.clone().map(|digest| hex(&digest.finalize()))
    }
}

impl<T: Read + Unpin> AsyncRead for Meter<'_, T> {
    fn poll_read(mut self: Pin<&mut Self>, _: &mut task::Context<'_>, into: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let space = into.initialize_unfilled();
        let length = self.file.read(space)?;
        self.count(&space[..length]);
        into.advance(length);
        Poll::Ready(Ok(()))
    }
}

impl<T: Write + Unpin> AsyncWrite for Meter<'_, T> {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut task::Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.file.write_all(bytes)?;
        self.count(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(self.file.flush())
    }

    fn poll_shutdown(self: Pin<&mut Self>, waker: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(waker)
    }
}

impl Context {
    pub(crate) async fn pull<T: Write + Send + Unpin>(&self, path: &str, sink: &mut Meter<'_, T>) -> Result<()> {
        log::debug!("pull {}", android_ctl_support::text::quoted(path));
        sink.progress.follow(self, self.device.guarded().backend.pull(path, sink)).await.map(drop)
    }

    /// Copies what a command prints, and returns how it ended.
    pub(crate) async fn drain<T: Write + Send>(&self, command: Command, sink: &mut Meter<'_, T>) -> Result<Output> {
        let (mut stream, progress) = (self.watch(command).await?, sink.progress);
        let copying = async {
            while let Some(bytes) = stream.bytes().await? {
                sink.file.write_all(&bytes).map_err(|cause| Error::transfer("write", &cause))?;
                sink.count(&bytes);
            }
            Ok(stream.ending())
        };
        progress.follow(self, copying).await
    }

    pub(crate) async fn tunnels(&self) -> Result<Vec<Tunnel>> {
        let listing = [Command::new("adb").args(["forward", "--list"])];

        super::within(self.command_limit(), &listing, self.device.guarded().backend.tunnels()).await
    }
}

impl Permit<'_> {
    /// Carries out the next command: one that reads `source` as its input, or else an `adb push` to its last word.
    pub(crate) async fn send_next<T: Read + Send + Unpin>(
        &mut self,
        source: &mut Meter<'_, T>,
        mode: u32,
    ) -> Result<Output> {
        let (command, progress) = (self.take_next()?, source.progress);
        if !command.takes_input() {
            log::debug!("{command}");
            let path = command.words().last().map(|path| String::from_utf8_lossy(path)).unwrap_or_default();
            let guarded = self.cx.device.guarded();
            let pushing = guarded.backend.push(source, &path, mode);
            return self.send(progress.follow(self.cx, pushing)).await.map(|_| Output::default());
        }
        let mut stream = self.send(self.cx.spawn(command)).await?;
        let feeding = async {
            let mut chunk = vec![0; CHUNK];
            loop {
                let length = source.file.read(&mut chunk).map_err(|cause| Error::transfer("read", &cause))?;
                source.count(&chunk[..length]);
                let input = &mut stream.process.input;
                let sent = if length == 0 { input.close().await } else { input.write(&chunk[..length]).await };
                // A program that stops reading has its reason waiting in its output, and so has a lost link.
                if length == 0 || sent.is_err() {
                    return Ok(());
                }
            }
        };
        progress.follow(self.cx, feeding).await?;
        stream.finish().await
    }
}
