//! Files on this computer: which of them a caller may read, and writing new ones whole or not at all.

use std::{
    fs,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use android_ctl_support::{
    platform::{real_path, replace_file},
    text::shown,
};
use tempfile::{NamedTempFile, TempPath};

use crate::{
    policy::Policy,
    types::{Code, Error, Result},
};

pub(crate) const DRAFT_PREFIX: &str = ".android-ctl-";
const DEVICE_FOLDERS: [&str; 3] = ["/sdcard", "/storage/emulated", "/data/local/tmp"];

/// Writes a file whole or not at all. What is there is replaced only if `replace`: a file keeps its mode, and a link is
/// replaced and not followed.
pub fn write_file(path: &Path, replace: bool, bytes: &[u8]) -> Result<()> {
    Destination::check(&Policy::default(), path, replace)?.write(bytes).map(drop)
}

/// `requested` with its links resolved, if the policy lets its caller read it. An agent reads only in its project.
pub fn readable(policy: &Policy, requested: &Path) -> Result<PathBuf> {
    let resolve = |path: &Path| real_path(path).map_err(|cause| Error::io("read", requested, &cause));
    let Some(output) = &policy.agent_output else { return resolve(requested) };
    let hint = match &policy.agent_project {
        Some(project) => format!("an agent reads only files in {}", shown(project)),
        None => "ask the user to start the server with `--project`".to_owned(),
    };
    let refusal = || Error::new(Code::Denied, format!("{} is outside the project", shown(requested))).with_hint(&hint);
    let roots = policy.agent_project.iter().chain(Some(output).filter(|output| !output.is_symlink()));
    let roots: Vec<_> = roots.filter_map(|root| fs::canonicalize(root).ok()).collect();
    let wanted = roots.first().ok_or_else(refusal)?.join(requested);
    // Judged by the part that exists, so that the answer does not tell what exists elsewhere.
    let existing = wanted.ancestors().find_map(|path| fs::canonicalize(path).ok()).ok_or_else(refusal)?;
    if roots.iter().any(|root| existing.starts_with(root)) { resolve(&wanted) } else { Err(refusal()) }
}

/// Where `requested` is, if the caller may write there.
pub(crate) fn writable(policy: &Policy, requested: &Path) -> Result<PathBuf> {
    // Under Termux the computer has these too.
    if DEVICE_FOLDERS.iter().any(|folder| requested.starts_with(folder) && !Path::new(folder).exists()) {
        return Err(Error::invalid(format!("{} is a path of the device, and not of this computer", shown(requested)))
            .with_hint("the file is saved on this computer, so no pull is needed; give a name here"));
    }
    match &policy.agent_output {
        Some(folder) => inside(folder, requested),
        None => std::path::absolute(requested).map_err(|cause| Error::io("write", requested, &cause)),
    }
}

/// A file that the policy lets the caller write.
pub(crate) struct Destination {
    pub(crate) path: PathBuf,
    replace: bool,
    /// The name is ours, so another will do if a call takes it meanwhile.
    pub(crate) may_be_numbered: bool,
}

impl Destination {
    /// Creates nothing, so a dry run can use it.
    pub(crate) fn check(policy: &Policy, requested: &Path, replace: bool) -> Result<Self> {
        if replace && policy.is_agent() {
            return Err(Error::new(Code::Denied, "an agent cannot replace a file"));
        }
        let path = writable(policy, requested)?;
        if path.is_dir() {
            return Err(Error::invalid(format!("{} is a folder", shown(&path))).with_hint("name a file"));
        }
        if !replace && path.symlink_metadata().is_ok() {
            let hint = if policy.is_agent() { "choose another name" } else { "choose another name, or set `force`" };
            return Err(Error::invalid(format!("{} already exists", shown(&path))).with_hint(hint));
        }
        Ok(Self { path, replace, may_be_numbered: false })
    }

    /// A hidden file beside it, which is removed unless it is [`put`](Self::put) in place.
    pub(crate) fn draft(&self) -> Result<NamedTempFile> {
        let create = || -> io::Result<NamedTempFile> {
            let folder = self.path.parent().ok_or(io::ErrorKind::IsADirectory)?;
            fs::create_dir_all(folder)?;
            // Opened as any new file is: a temporary file's usual mode would hide the result from other users.
            let draft =
                tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| fs::File::create_new(path))?;
            // Before anything is in it: the old file may be private for a reason.
            if let Some(old) = self.path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            Ok(draft)
        };
        create().map_err(|cause| Error::io("write", &self.path, &cause))
    }

    pub(crate) fn put(mut self, draft: TempPath) -> Result<PathBuf> {
        let mut placed =
            if self.replace { replace_file(draft, &self.path) } else { draft.persist_noclobber(&self.path) };
        let (first, mut number) = (self.path.clone(), 1);
        while self.may_be_numbered
            && placed.as_ref().is_err_and(|failure| failure.error.kind() == io::ErrorKind::AlreadyExists)
        {
            number += 1;
            self.path = numbered(&first, number);
            placed = placed.or_else(|failure| failure.path.persist_noclobber(&self.path));
        }
        placed.map_err(|failure| {
            // Another call may have taken the name meanwhile, and a recording cannot be made again.
            let error = Error::io("write", &self.path, &failure.error);
            failure
                .path
                .keep()
                .into_iter()
                .fold(error, |error, kept| error.noting(format!("it is kept as {}", shown(&kept))))
        })?;
        Ok(self.path)
    }

    pub(crate) fn write(self, bytes: &[u8]) -> Result<PathBuf> {
        let mut draft = self.draft()?;
        draft.write_all(bytes).map_err(|cause| Error::io("write", &self.path, &cause))?;
        self.put(draft.into_temp_path())
    }
}

/// `a.mp4` as `a-2.mp4`.
pub(crate) fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// `requested` as a path below `folder`, with no way out through `..` or a link.
fn inside(folder: &Path, requested: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(folder).map_err(|cause| Error::io("write in", folder, &cause))?;
    let hint = format!("give a plain file name; it is saved in {}", shown(&path));
    let refuse = |why: &str| Error::new(Code::Denied, format!("{} {why}", shown(requested))).with_hint(&hint);
    // The folder itself counts: a project's checkout could have brought it along as a link.
    let mut linked = path.is_symlink();
    for component in requested.strip_prefix(&path).unwrap_or(requested).components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            _ => return Err(refuse("is outside the output folder")),
        }
        linked |= path.is_symlink();
    }
    if linked { Err(refuse("leads through a symbolic link")) } else { Ok(path) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_name_that_is_taken_meanwhile_gets_a_number() {
        let folder = tempfile::tempdir().unwrap();
        let destination = || Destination::check(&Policy::default(), &folder.path().join("a.b.mp4"), false).unwrap();
        let checked_at_once = [(); 3].map(|()| Destination { may_be_numbered: true, ..destination() });
        let written = checked_at_once.map(|each| each.write(b"a").unwrap());
        assert_eq!(written, ["a.b.mp4", "a.b-2.mp4", "a.b-3.mp4"].map(|name| folder.path().join(name)));
    }
}
