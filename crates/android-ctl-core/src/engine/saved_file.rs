//! Saving a result as a file on this computer.

use std::path::{Path, PathBuf};

use android_ctl_support::{hex, text::quoted};
use sha2::{Digest, Sha256};

use super::Context;
use crate::{
    host_files::{self, Destination},
    types::{Report, Result, record, render::size},
};

record! {
    /// A file that was saved on this computer.
    SavedFile {
        /// Where.
        path: String,
        /// Its size.
        bytes: u64,
        /// Its SHA-256.
        sha256: String,
        /// The serial of the device that it is from.
        device: String,
    }
}

impl SavedFile {
    pub(crate) fn write(cx: &Context, destination: Destination, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(cx, &destination.write(bytes)?, bytes.len() as u64, hex(&Sha256::digest(bytes))))
    }

    pub(crate) fn new(cx: &Context, path: &Path, bytes: u64, sha256: String) -> Self {
        Self { path: path.to_string_lossy().into_owned(), bytes, sha256, device: cx.device.identity().device }
    }
}

impl Context {
    /// The path with its links resolved, if the caller may read it. An agent reads only in its project.
    pub fn readable_path(&self, requested: &Path) -> Result<PathBuf> {
        host_files::readable(self.policy(), requested)
    }

    /// The absolute path, if the caller may write there. An agent writes only in its output folder.
    pub fn writable_path(&self, requested: &Path) -> Result<PathBuf> {
        host_files::writable(self.policy(), requested)
    }

    /// Where [`save`](Self::save) would write, or why it would not. It creates nothing.
    pub fn check_can_save(&self, out: &Path, replace: bool) -> Result<PathBuf> {
        Destination::check(self.policy(), out, replace).map(|destination| destination.path)
    }

    /// Writes a file on this computer, if the caller may write there. A dry run writes nothing.
    pub fn save(&self, out: &Path, replace: bool, bytes: &[u8]) -> Result<SavedFile> {
        let destination = Destination::check(self.policy(), out, replace)?;
        match self.is_dry_run() {
            true => Ok(SavedFile::new(self, &destination.path, 0, String::new())),
            false => SavedFile::write(self, destination, bytes),
        }
    }
}

impl Report for SavedFile {
    fn text(&self) -> String {
        format!("saved as {}, {}, sha256 {}", quoted(&self.path), size(self.bytes), self.sha256)
    }
}
