//! Writing a result to a file on this computer, where the caller is allowed to.

use std::{
    fs,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use super::Policy;
use crate::{Code, Error, Result, text::quoted};

/// A place that the policy lets the caller write.
pub(crate) struct Destination {
    path: PathBuf,
    replace: bool,
}

impl Destination {
    /// Creates nothing, so a dry run can use it.
    pub(crate) fn check(policy: &Policy, requested: &Path, replace: bool) -> Result<Self> {
        let path = match policy.agent_output() {
            Some(_) if replace => return Err(Error::new(Code::Denied, "an agent cannot replace a file")),
            Some(folder) => inside(folder, requested)?,
            None => std::path::absolute(requested).map_err(|cause| Error::io("write", requested, &cause))?,
        };
        if !replace && path.symlink_metadata().is_ok() {
            let hint = if policy.is_agent() { "choose another name" } else { "choose another name, or set `force`" };
            return Err(Error::invalid(format!("{} already exists", quoted(&path.to_string_lossy()))).with_hint(hint));
        }
        Ok(Self { path, replace })
    }

    /// The file appears whole or not at all.
    pub(crate) fn write(self, bytes: &[u8]) -> Result<PathBuf> {
        let write = || -> io::Result<()> {
            let folder = self.path.parent().ok_or(io::ErrorKind::IsADirectory)?;
            fs::create_dir_all(folder)?;
            // Opened as any new file is: a temporary file's usual mode would hide the result from other users.
            let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            file.write_all(bytes)?;
            if self.replace { file.persist(&self.path) } else { file.persist_noclobber(&self.path) }?;
            Ok(())
        };
        write().map_err(|cause| Error::io("write", &self.path, &cause))?;
        Ok(self.path)
    }
}

/// `requested` as a path below `folder`, with no way out through `..` or a link.
fn inside(folder: &Path, requested: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(folder).map_err(|cause| Error::io("write in", folder, &cause))?;
    let hint = format!("give a plain file name; it is saved in {}", quoted(&path.to_string_lossy()));
    let refuse = |why: &str| {
        Error::new(Code::Denied, format!("{} {why}", quoted(&requested.to_string_lossy()))).with_hint(&hint)
    };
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
