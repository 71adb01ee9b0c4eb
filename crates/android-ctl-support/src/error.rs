//! What can go wrong with a file on this computer.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{NotUtf8, text::shown};

/// Why a file could not be used. Each message names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system refused what the verb says.
    #[error("cannot {verb} {path}: {cause}", verb = .1, path = shown(.0), cause = .2)]
    Io(PathBuf, &'static str, io::Error),
    /// It is not what android-ctl stores there.
    #[error("{} is damaged", shown(.0))]
    Damaged(PathBuf),
    /// Its format has a later version than this program knows.
    #[error("{} was written by a newer android-ctl", shown(.0))]
    Newer(PathBuf),
    /// It is a folder, a pipe or a device.
    #[error("{} is not a regular file", shown(.0))]
    NotAFile(PathBuf),
    /// It has more than so many bytes.
    #[error("{} is over the limit of {}", shown(.0), binary_size(*.1))]
    TooLarge(PathBuf, u64),
    /// Its bytes are not text.
    #[error("{path} is not UTF-8 at line {line}; save it in that encoding", path = shown(.0), line = .1.line)]
    NotText(PathBuf, NotUtf8),
}

impl FileError {
    /// For `map_err`.
    pub(crate) fn io(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io(path.to_owned(), verb, cause)
    }

    /// Whether there is no such file.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Io(_, _, cause) if cause.kind() == io::ErrorKind::NotFound)
    }
}

fn binary_size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
