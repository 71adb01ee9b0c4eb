//! Which files a run may replace: only those that an earlier run wrote.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use android_ctl_core::{Error, Result};
use android_ctl_support::text::shown;

/// All that is in a folder of this name is ours.
pub(super) const OWN_FOLDER: &str = "android-ctl-output";
/// In any other folder, this has a line for each file of ours, with its size.
const LIST: &str = ".android-ctl-outputs";

fn is_in_own_folder(path: &Path) -> bool {
    let real = path.parent().and_then(|folder| folder.canonicalize().ok());
    real.is_some_and(|folder| folder.iter().any(|name| name == OWN_FOLDER))
}

fn line_for(path: &Path) -> Option<String> {
    let metadata = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(format!("{} {}", metadata.len(), shown(path.file_name()?.as_ref())))
}

fn list_beside(path: &Path) -> PathBuf {
    path.with_file_name(LIST)
}

pub(super) fn check_is_free(path: &Path) -> Result<()> {
    let is_listed =
        |line: String| fs::read_to_string(list_beside(path)).is_ok_and(|list| list.lines().any(|other| other == line));
    if path.symlink_metadata().is_err() || is_in_own_folder(path) || line_for(path).is_some_and(is_listed) {
        return Ok(());
    }
    Err(Error::invalid(format!("{} exists, and no earlier run wrote it", shown(path)))
        .with_hint("delete it, or choose another name or `--output`"))
}

pub(super) fn note_written(path: &Path) -> Result<()> {
    let Some(line) = line_for(path).filter(|_| !is_in_own_folder(path) && !list_beside(path).is_symlink()) else {
        return Ok(());
    };
    let list = list_beside(path);
    let file = File::options().create(true).append(true).open(&list);
    file.and_then(|mut file| writeln!(file, "{line}")).map_err(|cause| Error::io("write", &list, &cause))
}
