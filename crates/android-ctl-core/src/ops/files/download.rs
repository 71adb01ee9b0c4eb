//! Copying files from the device. Each gets its final name only when it has arrived whole.

use std::path::{Path, PathBuf};

use android_ctl_support::{platform, text::quoted};
use tempfile::TempPath;

use super::{
    DevicePath, FileInfo, FileKind, MOST_FILES, Transfer, incoming,
    journal::{self, Journal},
    read_back::{self, Expected},
};
use crate::{
    engine::{Context, Operation, SavedFile, operation},
    host_files::{self, Destination},
    types::{Category, Error, Info, Outcome, Result, Risk, Verification},
};

const NOTICE: &str = "android-ctl-pull-incomplete.txt";

async fn begin(cx: &Context) -> Result<Journal> {
    journal::remove_abandoned(cx, None).await;
    Journal::begin(cx)
}

/// Saves a file that an operation had the device make, if it passes `check`.
pub(crate) async fn fetch(
    cx: &Context,
    path: &str,
    to: Destination,
    check: fn(&Path) -> Result<()>,
) -> Result<SavedFile> {
    let device_path = DevicePath::at(path);
    let files = [(device_path.require(cx).await?, to)];
    let journal = begin(cx).await?;
    let draft = incoming::receive(cx, &device_path.shell, &files, true, &journal).await?.pop();
    let draft = draft.ok_or_else(|| device_path.missing())?;
    let [(_, to)] = files;
    check(&draft.file)?;
    // The journal ends first, so that a draft that cannot be renamed is kept for the caller.
    journal.end();
    Ok(SavedFile::new(cx, &to.put(draft.file)?, draft.bytes, draft.sha256.unwrap_or_default()))
}

operation! {
    /// Copy a file or folder from the device to this computer (download it).
    ///
    /// No file appears until all have arrived whole, so a failed transfer changes none. It is verified by size. Links
    /// inside a folder are left out.
    ///
    /// Keywords: adb pull, download, fetch file, retrieve, copy off, get file, grab file, copy laptop, copy computer,
    /// copy host, save locally, extract.
    Pull as pull {
        /// On the device.
        path: String,
    }
    optional {
        /// On this computer. If that is a folder, or ends in a slash, the copy goes into it. Default: this folder.
        out: PathBuf,
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
        /// Compare by SHA-256 too, which takes longer.
        checksum: bool,
        /// Replace existing files.
        force: bool,
    }
}

fn below(folder: &Path, names: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for name in names.split('/') {
        if !platform::is_plain_file_name(name) {
            return Err(Error::invalid(format!("{} cannot be a file's name on this computer", quoted(name)))
                .with_hint("name the copy with `out`"));
        }
        path = path.join(name);
    }
    Ok(path)
}

impl Pull {
    fn root(&self, cx: &Context, device_path: &DevicePath) -> Result<PathBuf> {
        let given = self.out.as_deref().unwrap_or(Path::new("./"));
        let out = host_files::writable(cx.policy(), given)?;
        let name = device_path.shell.package().filter(|_| device_path.path == ".").unwrap_or(device_path.name());
        if out.is_dir() || given.to_string_lossy().ends_with(std::path::is_separator) {
            below(&out, name)
        } else {
            Ok(out)
        }
    }
}

/// The file, or the folder followed by all that is in it.
async fn list_entries(cx: &Context, device_path: &DevicePath) -> Result<Vec<FileInfo>> {
    let mut entries = vec![device_path.require(cx).await?];
    match entries[0].kind {
        FileKind::File => return Ok(entries),
        FileKind::Folder => {}
        _ => return Err(Error::invalid(format!("{} is neither a file nor a folder", quoted(&device_path.path)))),
    }
    let (found, unreadable) = device_path.below(cx, None).await?;
    if let Some(error) = unreadable {
        return Err(error.with_hint("pull the parts that can be"));
    }
    if found.len() > MOST_FILES {
        return Err(Error::invalid(format!("it holds more than the limit of {MOST_FILES} files")));
    }
    entries.extend(found);
    Ok(entries)
}

impl Operation for Pull {
    type Output = Transfer;
    const INFO: Info = Info::new("pull", Category::Files, Risk::Read).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Transfer>> {
        let device_path = DevicePath::to_read(cx, &self.path, self.package.as_deref()).await?;
        let root = self.root(cx, &device_path)?;
        let checksum = self.checksum == Some(true);
        let entries = list_entries(cx, &device_path).await?;
        let mut folders = Vec::new();
        let mut files = Vec::new();
        let mut skipped = 0;
        for entry in entries {
            let names = entry.path.strip_prefix(&device_path.path).unwrap_or(&entry.path).trim_start_matches('/');
            let path = if names.is_empty() { root.clone() } else { below(&root, names)? };
            match entry.kind {
                FileKind::File => {
                    files.push((entry, Destination::check(cx.policy(), &path, self.force == Some(true))?))
                }
                FileKind::Folder => folders.push(host_files::writable(cx.policy(), &path)?),
                _ => skipped += 1,
            }
        }
        let mut transfer =
            Transfer { path: root.to_string_lossy().into_owned(), files: files.len(), bytes: 0, sha256: None, skipped };
        if cx.is_dry_run() {
            return Ok(Outcome::observed(transfer));
        }

        let journal = begin(cx).await?;
        let unsaved = |error: Error| error.with_effect("nothing was saved");
        let drafts = incoming::receive(cx, &device_path.shell, &files, checksum, &journal).await.map_err(unsaved)?;
        transfer.bytes = drafts.iter().map(|draft| draft.bytes).sum();
        if checksum {
            let mut expected: Vec<_> = files
                .iter()
                .zip(&drafts)
                .map(|((file, _), draft)| Expected {
                    path: file.path.clone(),
                    bytes: draft.bytes,
                    sha256: draft.sha256.clone(),
                })
                .collect();
            read_back::check_digests(cx, &device_path.shell, &expected).await.map_err(unsaved)?;
            transfer.sha256 = expected.pop().filter(|_| folders.is_empty()).and_then(|file| file.sha256);
        }
        for folder in &folders {
            std::fs::create_dir_all(folder).map_err(|cause| Error::io("write", folder, &cause))?;
        }
        let placed = put_all(&root, files.into_iter().zip(drafts).map(|((_, to), draft)| (to, draft.file)).collect());
        journal.end();
        placed.map(|()| Outcome::new(Verification::StateReadBack, transfer))
    }
}

/// Several files cannot be renamed in one step, so the folder holds a notice until the last one is in place.
fn put_all(root: &Path, files: Vec<(Destination, TempPath)>) -> Result<()> {
    let notice = (files.len() > 1).then(|| root.join(NOTICE));
    if let Some(notice) = notice.as_ref().filter(|notice| notice.symlink_metadata().is_err()) {
        host_files::write_file(notice, false, b"A pull stopped half way, so some files here are old or missing.\n")?;
    }
    for (saved, (destination, draft)) in files.into_iter().enumerate() {
        destination.put(draft).map_err(|error| error.with_effect(&format!("{saved} of the files were saved")))?;
    }
    if let Some(notice) = &notice {
        std::fs::remove_file(notice).map_err(|cause| Error::io("remove", notice, &cause))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_is_half_new_says_so_until_it_is_whole() {
        let root = tempfile::tempdir().unwrap();
        let drafts = || {
            let to = ["a", "b"].map(|name| {
                Destination::check(&crate::policy::Policy::default(), &root.path().join(name), true).unwrap()
            });
            Vec::from(to.map(|to| (to.draft().unwrap().into_temp_path(), to)).map(|(draft, to)| (to, draft)))
        };
        let broken = drafts();
        std::fs::remove_file(&broken[1].1).unwrap();
        assert!(put_all(root.path(), broken).is_err() && root.path().join(NOTICE).exists());
        assert!(put_all(root.path(), drafts()).is_ok() && !root.path().join(NOTICE).exists());
    }
}
