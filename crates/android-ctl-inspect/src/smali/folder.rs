//! A new folder of smali files, which appears whole or not at all.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use android_ctl_core::{Error, Result};
use android_ctl_support::text::shown;
use tempfile::TempDir;

const LONGEST_NAME: usize = 200;

pub(super) struct Folder {
    path: PathBuf,
    draft: TempDir,
    made: HashSet<PathBuf>,
    /// In lower case, since obfuscators make names that only the case tells apart, and some disks do not.
    taken: HashSet<String>,
}

impl Folder {
    pub(super) fn check(path: &Path) -> Result<()> {
        let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        if !is_empty && path.symlink_metadata().is_ok() {
            return Err(Error::invalid(format!("{} already exists", shown(path))).with_hint("name a new folder"));
        }
        Ok(())
    }

    pub(super) fn new(path: PathBuf) -> Result<Self> {
        let parent = path.parent().unwrap_or(&path);
        let draft = fs::create_dir_all(parent)
            .and_then(|()| tempfile::Builder::new().prefix(".android-ctl-").tempdir_in(parent));
        let draft = draft.map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(Self { path, draft, made: HashSet::new(), taken: HashSet::new() })
    }

    pub(super) fn add(&mut self, dex: &str, class: &str, text: &str) -> Result<()> {
        let names = [dex.trim_end_matches(".dex")].into_iter().chain(class.split('.'));
        let stem = names.map(safe_file_name).collect::<Vec<_>>().join("/");
        let mut candidates =
            (1..).map(|number| if number == 1 { format!("{stem}.smali") } else { format!("{stem}.{number}.smali") });
        let name = candidates.find(|name| self.taken.insert(name.to_lowercase())).unwrap_or_default();
        let file = self.draft.path().join(&name);
        let folder = file.parent().filter(|folder| self.made.insert(folder.to_path_buf()));
        let written = folder.map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, text));
        written.map_err(|cause| Error::io("write", &self.path.join(name), &cause))
    }

    pub(super) fn finish(self) -> Result<PathBuf> {
        let rename = || -> io::Result<()> {
            if self.path.is_dir() {
                fs::remove_dir(&self.path)?;
            }
            fs::rename(self.draft.path(), &self.path)
        };
        rename().map_err(|cause| Error::io("write", &self.path, &cause))?;
        Ok(self.path)
    }
}

/// One name of a file or folder, on any system.
fn safe_file_name(name: &str) -> String {
    let start = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let mut name = start.replace(|c: char| !c.is_alphanumeric() && !"$-".contains(c), "_");
    let lower = name.to_lowercase();
    let is_a_device = ["con", "prn", "aux", "nul"].contains(&&*lower)
        || lower.len() == 4 && ["com", "lpt"].contains(&lower.trim_end_matches(|c: char| c.is_ascii_digit()));
    if is_a_device || name.is_empty() {
        name.push('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_class_leaves_the_folder_or_replaces_another() {
        let parent = tempfile::tempdir().unwrap();
        let mut folder = Folder::new(parent.path().join("out")).unwrap();
        for class in ["a.b", "a.B", "...x", "C:\\y", "com.aux", "com1"] {
            folder.add("../classes.dex", class, class).unwrap();
        }
        let out = folder.finish().unwrap().join("___classes");
        let read = |name| fs::read_to_string(out.join(name)).unwrap();
        let names = ["a/b.smali", "a/B.2.smali", "_/_/_/x.smali", "C__y.smali", "com/aux_.smali", "com1_.smali"];
        assert_eq!(names.map(read), ["a.b", "a.B", "...x", "C:\\y", "com.aux", "com1"]);
        assert_eq!(fs::read_dir(&parent).unwrap().count(), 1);
    }
}
