//! Moving bytes to and from the device, with progress, and a deadline that only a stall runs down.

use std::{
    io::{self, Read, Write},
    pin::Pin,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering},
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
    backend::{Command, FileToPull, FileToPush, Output, Tunnel},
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
    /// The files that have arrived. They count as progress too, since they may be empty, or sent long before.
    files_done: AtomicUsize,
    /// The bytes of files of our own, which the caller is not told of.
    unseen: AtomicU64,
}

/// Why a transfer of several files stopped.
pub(crate) struct TransferFailure {
    /// How many files had arrived. If the device refused one, this is its index.
    pub(crate) done: usize,
    pub(crate) error: Error,
}

impl TransferProgress {
    pub(crate) fn new(what: &'static str, total: u64) -> Self {
        Self { what, total, done: AtomicU64::new(0), files_done: AtomicUsize::new(0), unseen: AtomicU64::new(0) }
    }

    pub(crate) fn meter<T>(&self, file: T, with_digest: bool) -> Meter<'_, T> {
        Meter { file, progress: self, bytes: 0, is_unseen: false, digest: with_digest.then(Sha256::new) }
    }

    fn count_file(&self) {
        self.files_done.fetch_add(1, Ordering::Relaxed);
    }

    /// Changes whenever anything has moved.
    fn activity(&self) -> (u64, u64, usize) {
        let order = Ordering::Relaxed;
        (self.done.load(order), self.unseen.load(order), self.files_done.load(order))
    }

    fn failure(&self, error: Error) -> TransferFailure {
        TransferFailure { done: self.files_done.load(Ordering::Relaxed), error }
    }

    async fn follow<T>(&self, cx: &Context, moving: impl Future<Output = Result<T>>) -> Result<T> {
        let news = |done| News::Progress { what: self.what, done, total: self.total, unit: "bytes" };
        let mut moving = std::pin::pin!(moving);
        let mut told = self.done.load(Ordering::Relaxed);
        let mut last_activity = self.activity();
        let mut moved_at = Instant::now();
        loop {
            let result = tokio::time::timeout(TICK, &mut moving).await;
            let done = self.done.load(Ordering::Relaxed);
            if done > told {
                cx.tell(news(done)).await;
                told = done;
            }
            if self.activity() != last_activity {
                last_activity = self.activity();
                moved_at = Instant::now();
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
    /// Whether it is a file of our own, which is no part of the caller's progress.
    pub(crate) is_unseen: bool,
    progress: &'a TransferProgress,
    digest: Option<Sha256>,
}

impl<T> Meter<'_, T> {
    fn count(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        let total = if self.is_unseen { &self.progress.unseen } else { &self.progress.done };
        total.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if let Some(digest) = &mut self.digest {
            digest.update(bytes);
        }
    }

    pub(crate) fn sha256(&self) -> Option<String> {
        self.digest.clone().map(|digest| hex(&digest.finalize()))
    }
}

impl<T: Write> Meter<'_, T> {
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.count(bytes);
        Ok(())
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
        Poll::Ready(Meter::write(&mut self, bytes).map(|()| bytes.len()))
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

    /// The sinks must count their bytes in `progress`.
    pub(crate) async fn pull_all(
        &self,
        files: &mut [FileToPull<'_>],
        progress: &TransferProgress,
    ) -> Result<(), TransferFailure> {
        for file in files.iter() {
            log::debug!("pull {}", android_ctl_support::text::quoted(file.path));
        }
        if files.is_empty() {
            return Ok(());
        }
        let backend = self.device.guarded().backend;
        let mut on_done = || progress.count_file();
        progress.follow(self, backend.pull_all(files, &mut on_done)).await.map_err(|error| progress.failure(error))
    }

    /// Copies what a command prints, and returns how it ended.
    pub(crate) async fn drain<T: Write + Send>(&self, command: Command, sink: &mut Meter<'_, T>) -> Result<Output> {
        let (mut stream, progress) = (self.watch(command).await?, sink.progress);
        let copying = async {
            while let Some(bytes) = stream.bytes().await? {
                sink.write(&bytes).map_err(|cause| Error::transfer("write", &cause))?;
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
    /// Carries out one `adb push` for each source, with its mode. They are the next commands, and each has the file's
    /// path as its last word.
    pub(crate) async fn push_all<T: Read + Send + Unpin>(
        &mut self,
        sources: &mut [(Meter<'_, T>, u32)],
        progress: &TransferProgress,
    ) -> Result<(), TransferFailure> {
        if sources.is_empty() {
            return Ok(());
        }
        let mut paths = Vec::with_capacity(sources.len());
        for _ in 0..sources.len() {
            let command = self.take_next().map_err(|error| progress.failure(error))?;
            log::debug!("{command}");
            paths.push(
                command.words().last().map(|path| String::from_utf8_lossy(path).into_owned()).unwrap_or_default(),
            );
        }
        let mut files: Vec<_> = sources
            .iter_mut()
            .zip(&paths)
            .map(|((source, mode), path)| FileToPush { source, path, mode: *mode })
            .collect();
        let backend = self.cx.device.guarded().backend;
        let mut on_done = || progress.count_file();
        let pushing = progress.follow(self.cx, backend.push_all(&mut files, &mut on_done));
        self.send(pushing).await.map_err(|error| progress.failure(error))
    }

    /// Carries out the next command, which reads `source` as its input.
    pub(crate) async fn feed_next<T: Read + Send + Unpin>(&mut self, source: &mut Meter<'_, T>) -> Result<Output> {
        let (command, progress) = (self.take_next()?, source.progress);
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
