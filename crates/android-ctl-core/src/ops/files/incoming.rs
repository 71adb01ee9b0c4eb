//! Receiving files from the device under hidden names.

use std::{
    io,
    pin::Pin,
    task::{self, Poll},
};

use android_ctl_support::text::quoted;
use tempfile::{NamedTempFile, TempPath};
use tokio::io::AsyncWrite;

use super::journal::{Draft, Journal};
use crate::{
    android::toybox::{self, FileInfo, Shell},
    backend::FileToPull,
    engine::{Context, Meter, TransferFailure, TransferProgress},
    host_files::Destination,
    types::{Code, Error, Result},
};

/// A file that has arrived under a hidden name.
pub(super) struct Downloaded {
    pub(super) file: TempPath,
    pub(super) bytes: u64,
    pub(super) sha256: Option<String>,
}

/// A draft that is open only while its content arrives: a folder can hold more files than a process may have open.
struct Incoming<'a> {
    to: &'a Destination,
    progress: &'a TransferProgress,
    journal: &'a Journal,
    with_digest: bool,
    open: Option<Meter<'a, NamedTempFile>>,
    closed: Option<Downloaded>,
    /// Why it could not be written. A backend's own error would not name the file.
    failure: Option<Error>,
}

impl<'a> Incoming<'a> {
    fn take_open(&mut self) -> Result<Meter<'a, NamedTempFile>> {
        if let Some(meter) = self.open.take() {
            return Ok(meter);
        }
        let draft = self.to.draft()?;
        self.journal.add(&Draft::OnHost(draft.path().into()));
        Ok(self.progress.meter(draft, self.with_digest))
    }

    fn open(&mut self) -> Result<&mut Meter<'a, NamedTempFile>> {
        let meter = self.take_open()?;
        Ok(self.open.insert(meter))
    }

    fn take_closed(&mut self) -> Result<Downloaded> {
        if let Some(downloaded) = self.closed.take() {
            return Ok(downloaded);
        }
        let meter = self.take_open()?;
        Ok(Downloaded { bytes: meter.bytes, sha256: meter.sha256(), file: meter.file.into_temp_path() })
    }

    fn close(&mut self) -> Result<()> {
        self.closed = Some(self.take_closed()?);
        Ok(())
    }

    fn keeping_failure<T>(&mut self, result: Result<T>) -> io::Result<T> {
        result.map_err(|error| io::Error::other(self.failure.insert(error).message().to_owned()))
    }
}

impl AsyncWrite for Incoming<'_> {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut task::Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let path = &self.to.path;
        let written =
            self.open().and_then(|meter| meter.write(bytes).map_err(|cause| Error::io("write", path, &cause)));
        Poll::Ready(self.keeping_failure(written).map(|()| bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, _: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        let closed = self.close();
        Poll::Ready(self.keeping_failure(closed))
    }
}

/// Copies each file to a draft beside its destination, and checks that none is short.
pub(super) async fn receive(
    cx: &Context,
    shell: &Shell,
    files: &[(FileInfo, Destination)],
    with_digest: bool,
    journal: &Journal,
) -> Result<Vec<Downloaded>> {
    let progress = &TransferProgress::new("pull", files.iter().filter_map(|(file, _)| file.bytes).sum());
    let mut drafts: Vec<_> = files
        .iter()
        .map(|(_, to)| Incoming { to, progress, journal, with_digest, open: None, closed: None, failure: None })
        .collect();
    if shell.package().is_some() {
        for ((file, _), draft) in files.iter().zip(&mut drafts) {
            toybox::check(&file.path, &cx.drain(shell.read(&file.path, 0), draft.open()?).await?)?;
            draft.close()?;
        }
    } else {
        let mut requests: Vec<_> =
            files.iter().zip(&mut drafts).map(|((file, _), sink)| FileToPull { path: &file.path, sink }).collect();
        if let Err(TransferFailure { done, error }) = cx.pull_all(&mut requests, progress).await {
            let local = drafts.iter_mut().find_map(|draft| draft.failure.take());
            return Err(local.unwrap_or_else(|| explain(error, files.get(done).map(|(file, _)| file))));
        }
    }
    files.iter().zip(&mut drafts).map(|((file, _), draft)| check_length(file, draft.take_closed()?)).collect()
}

fn explain(error: Error, file: Option<&FileInfo>) -> Error {
    match file.filter(|_| error.code() == Code::CommandFailed) {
        Some(file) if file.path.contains(char::REPLACEMENT_CHARACTER) => {
            Error::new(Code::Unsupported, format!("the name of {} is not UTF-8", quoted(&file.path)))
        }
        Some(file) => toybox::complaint(&file.path, error.message()),
        None => error,
    }
}

fn check_length(file: &FileInfo, draft: Downloaded) -> Result<Downloaded> {
    let expected = file.bytes.unwrap_or(0);
    // A log may grow meanwhile, and the kernel's files report no true size.
    if draft.bytes < expected && !file.path.starts_with("/sys/") {
        return Err(Error::new(
            Code::NotApplied,
            format!("only {} of the {expected} bytes of {} arrived", draft.bytes, quoted(&file.path)),
        ));
    }
    Ok(draft)
}
