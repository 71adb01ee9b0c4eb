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
    engine::{Context, Permit, TransferProgress},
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
    mode: u32,
    source: Data,
    /// The digest that a person is shown.
    pinned: Option<String>,
}

impl FileSource {
    fn new(name: String, size: u64, source: Data) -> Self {
        Self { name, size, mode: 0o644, source, pinned: None }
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

    /// If a person will be asked, hashes the contents and returns a remark with the digest. Sending then fails if a
    /// file no longer has the digest that was approved.
    pub(crate) async fn pin(cx: &Context, risk: Risk, contents: Vec<&mut Self>) -> Result<Option<String>> {
        if !cx.would_ask(risk) {
            return Ok(None);
        }
        let mut digests = Vec::new();
        let mut chunk = vec![0; 1 << 20];
        for content in contents {
            let mut reader = content.reader().map_err(|cause| content.unreadable(&cause))?;
            let mut digest = Sha256::new();
            while let length @ 1.. = reader.read(&mut chunk).map_err(|cause| content.unreadable(&cause))? {
                digest.update(&chunk[..length]);
                tokio::task::yield_now().await;
            }
            drop(reader);
            let digest = hex(&digest.finalize());
            content.pinned = Some(digest.clone());
            digests.push(digest);
        }
        Ok(Some(match digests.as_slice() {
            [only] => format!("# sha256 {only}"),
            all => format!("# sha256 of the {} files' digests: {}", all.len(), hex(&Sha256::digest(all.concat()))),
        }))
    }

    /// Sends it with the permit's next command. Returns that command's output, and the digest if one was wanted.
    pub(crate) async fn send(
        &self,
        permit: &mut Permit<'_>,
        progress: &TransferProgress,
        with_digest: bool,
    ) -> Result<(Output, Option<String>)> {
        let mut meter = progress
            .meter(self.reader().map_err(|cause| self.unreadable(&cause))?, with_digest || self.pinned.is_some());
        let output = permit.send_next(&mut meter, self.mode).await?;
        let has_changed = meter.bytes != self.size || self.pinned.is_some() && self.pinned != meter.sha256();
        if output.exit_code == 0 && has_changed {
            return Err(Error::new(Code::Io, format!("{} changed while it was being sent", quoted(&self.name))));
        }
        Ok((output, meter.sha256()))
    }
}
