//! Looking through a project's folders and reading its files, within limits.

use std::{
    fs,
    path::{Path, PathBuf},
};

use android_ctl_support::{decode_lossy, read_bytes, text::shown};

use super::SET_PACKAGE;
use crate::types::{Error, Result};

/// Enough for `packages/plugin/example/android/app`.
pub(super) const DEEPEST: usize = 5;
const MOST_FOLDERS: usize = 50_000;
const LARGEST_FILE: u64 = 2 << 20;
/// Other people's code, build output, and what is inside a module.
const SKIPPED: [&str; 9] = ["node_modules", "Pods", "vendor", "build", "buildSrc", "bin", "obj", "target", "src"];

pub(super) fn refusal(path: &Path, why: &str) -> Error {
    Error::invalid(format!("{} {why}", shown(path))).with_hint(SET_PACKAGE)
}

pub(super) fn first_in<'a>(folder: &Path, names: impl IntoIterator<Item = &'a str>) -> Option<PathBuf> {
    names.into_iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// `root` and the folders below it, the shallowest first. Links are not followed.
pub(super) fn folders(root: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(root).map_err(|cause| Error::io("read", root, &cause))?;
    let mut found = vec![root.to_owned()];
    let mut level = 0..1;
    for _ in 0..DEEPEST {
        for index in level.clone() {
            let mut children: Vec<_> = subfolders(&found[index]).take(MOST_FOLDERS).collect();
            children.sort();
            found.extend(children);
            if found.len() > MOST_FOLDERS {
                return Err(refusal(root, &format!("has more than the limit of {MOST_FOLDERS} folders to search")));
            }
        }
        level = level.end..found.len();
    }
    Ok(found)
}

/// None for a folder that cannot be read, since the user cannot build in it either.
fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_searched = |name: &str| !name.starts_with('.') && !SKIPPED.contains(&name);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter(move |entry| is_searched(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
}

/// Damaged text is tolerated, because these are other tools' files and only their ASCII parts matter.
pub(super) fn read(path: &Path) -> Result<String> {
    let bytes = read_bytes(path, LARGEST_FILE).map_err(|error| Error::from(error).with_hint(SET_PACKAGE))?;
    Ok(decode_lossy(&bytes))
}
