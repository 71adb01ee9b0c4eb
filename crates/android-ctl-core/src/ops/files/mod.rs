//! Files on the device: the operations behind [`Device`](crate::Device)'s methods, and their results.

mod app_files;
mod browse;
mod delete;
mod device_path;
mod download;
mod file_source;
mod incoming;
mod journal;
mod media;
mod preferences;
mod push;
mod read_back;
mod upload;

use android_ctl_support::text::quoted;

pub use self::{
    app_files::AppFiles,
    browse::{FileContent, ListFiles, ReadFile, Stat},
    delete::Delete,
    download::Pull,
    media::AddMedia,
    preferences::{Preference, Preferences},
    push::{Push, WriteFile},
};
pub(crate) use self::{device_path::DevicePath, download::fetch, file_source::FileSource, upload::Upload};
pub use crate::{
    android::toybox::{FileInfo, FileKind},
    engine::SavedFile,
    host_files::{readable, write_file},
};
use crate::{
    engine::Catalog,
    types::{Report, record, render::size},
};

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<ListFiles>().add::<Stat>().add::<ReadFile>().add::<WriteFile>();
    catalog.add::<Push>().add::<Pull>().add::<Delete>().add::<AddMedia>().add::<Preferences>();
}

record! {
    /// A file or folder that was copied.
    Transfer {
        /// Where it is now.
        path: String,
        /// How many files were copied.
        files: usize,
        /// Their size.
        bytes: u64,
        /// For one file, its SHA-256, if the two sides were compared by it.
        sha256: Option<String>,
        /// How many links and special files in a folder were left out.
        skipped: usize,
    }
}

impl Report for Transfer {
    fn text(&self) -> String {
        let files = if self.files == 1 { String::new() } else { format!(" in {} files", self.files) };
        let mut text = format!("wrote {}{files} to {}", size(self.bytes), quoted(&self.path));
        if let Some(digest) = &self.sha256 {
            text += &format!("\nsha256: {digest}");
        }
        if self.skipped > 0 {
            text += &format!("\nnote: links and special files left out: {}", self.skipped);
        }
        text
    }
}

/// A transfer keeps an entry for each in memory.
const MOST_FILES: usize = 100_000;
