//! The content of a file to send to the device, and the digest that ties an approval to that content.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::PathBuf,
};

use android_ctl_support::{hex, text::quoted};
use sha2::{Digest, Sha256};

use crate::{
    backend::Output,
    engine::{Context, Meter, Permit, TransferProgress},
    types::{Code, Error, Result, Risk},
};

enum Data {
    /// Opened when it is needed: a folder can hold more files than a process may have open.
    Path(PathBuf),
    File(File),
    Bytes(Vec<u8>),
}

pub(crate) struct FileSource {
    pub(super) name: String,
    pub(super) size: u64,
    pub(super) mode: u32,
    /// Whether it is a file of our own, which is no part of the caller's progress.
    pub(super) is_unseen: bool,
    source: Data,
    /// The digest that a person is shown.
    pinned: Option<String>,
}

impl FileSource {
    fn new(name: String, size: u64, source: Data) -> Self {
        Self { name, size, mode: 0o644, is_unseen: false, source, pinned: None }
    }

    pub(crate) fn open(name: String, file: File, size: u64) -> Self {
        Self::new(name, size, Data::File(file))
    }

    pub(super) fn at(path: PathBuf, metadata: &std::fs::Metadata) -> Self {
        Self {
            mode: android_ctl_support::platform::mode_of(metadata),
            ..Self::new(path.to_string_lossy().into_owned(), metadata.len(), Data::Path(path))
        }
    }

    pub(super) fn of(bytes: Vec<u8>) -> Self {
        Self::new("-".to_owned(), bytes.len() as u64, Data::Bytes(bytes))
    }

    fn reader(&self) -> io::Result<Box<dyn Read + Send + Unpin + '_>> {
        Ok(match &self.source {
            Data::Path(path) => Box::new(File::open(path)?),
            Data::File(file) => {
                let mut file: &File = file;
                file.rewind()?;
                Box::new(file)
            }
            Data::Bytes(bytes) => Box::new(bytes.as_slice()),
        })
    }

    fn unreadable(&self, cause: &io::Error) -> Error {
        Error::io("read", self.name.as_ref(), cause)
    }

    pub(super) async fn sha256(&self) -> Result<String> {
        let mut reader = self.reader().map_err(|cause| self.unreadable(&cause))?;
        let (mut digest, mut chunk) = (Sha256::new(), vec![0; 1 << 16]);
        while let length @ 1.. = reader.read(&mut chunk).map_err(|cause| self.unreadable(&cause))? {
            digest.update(&chunk[..length]);
            tokio::task::yield_now().await;
        }
        Ok(hex(&digest.finalize()))
    }

    /// If a person will be asked, hashes the contents and returns a remark with the digest. Sending then fails if a
    /// file no longer has the digest that was approved.
    pub(crate) async fn pin(cx: &Context, risk: Risk, contents: Vec<&mut Self>) -> Result<Option<String>> {
        if !cx.would_ask(risk) {
            return Ok(None);
        }
        let mut digests = Vec::new();
        for content in contents {
            let digest = content.sha256().await?;
            content.pinned = Some(digest.clone());
            digests.push(digest);
        }
        Ok(Some(match digests.as_slice() {
            [only] => format!("# sha256 {only}"),
            all => format!("# sha256 of the {} files' digests: {}", all.len(), hex(&Sha256::digest(all.concat()))),
        }))
    }

    /// Its content, counted in `progress`.
    pub(super) fn meter<'a>(&'a self, progress: &'a TransferProgress, with_digest: bool) -> Meter<'a, Outgoing<'a>> {
        let outgoing = Outgoing { source: self, reader: None, is_at_end: false, failure: None };
        let mut meter = progress.meter(outgoing, with_digest || self.pinned.is_some());
        meter.is_unseen = self.is_unseen;
        meter
    }

    /// Fails unless what passed through `meter` is what was listed and approved. Returns its digest, if it has one.
    pub(super) fn check_unchanged(&self, meter: &Meter<'_, Outgoing<'_>>) -> Result<Option<String>> {
        let digest = meter.sha256();
        if meter.bytes != self.size || self.pinned.is_some() && self.pinned != digest {
            return Err(Error::new(Code::Io, format!("{} changed while it was being sent", quoted(&self.name))));
        }
        Ok(digest)
    }

    /// Sends it as the input of the permit's next command. Returns that command's output, and the digest if one was
    /// wanted.
    pub(crate) async fn send(
        &self,
        permit: &mut Permit<'_>,
        progress: &TransferProgress,
        with_digest: bool,
    ) -> Result<(Output, Option<String>)> {
        let mut meter = self.meter(progress, with_digest);
        let output = permit.feed_next(&mut meter).await.map_err(|error| meter.file.failure.take().unwrap_or(error))?;
        let digest = if output.exit_code == 0 { self.check_unchanged(&meter)? } else { None };
        Ok((output, digest))
    }
}

/// Reads a source, which is open only from the first read to the last.
pub(super) struct Outgoing<'a> {
    source: &'a FileSource,
    reader: Option<Box<dyn Read + Send + Unpin + 'a>>,
    is_at_end: bool,
    /// Why it could not be read. A backend's own error would not name the file.
    pub(super) failure: Option<Error>,
}

impl Outgoing<'_> {
    fn open_and_read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut reader = match self.reader.take() {
            Some(reader) => reader,
            None => self.source.reader()?,
        };
        let length = reader.read(into)?;
        self.is_at_end = length == 0;
        self.reader = (!self.is_at_end).then_some(reader);
        Ok(length)
    }
}

impl Read for Outgoing<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.is_at_end || into.is_empty() {
            return Ok(0);
        }
        self.open_and_read(into).inspect_err(|cause| self.failure = Some(self.source.unreadable(cause)))
    }
}
