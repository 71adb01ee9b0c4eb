//! Finding the flow files in a folder.

use std::path::{Path, PathBuf};

use android_ctl_core::{Error, Result};
use android_ctl_support::{decode_lossy, text::shown};
use walkdir::{DirEntry, WalkDir};

use super::config::Config;
use crate::flow::load::read_file;

const MOST_ENTRIES: usize = 1_000_000;
const SKIPPED_FOLDERS: [&str; 2] = [".git", "node_modules"];

fn yaml_stem(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_string_lossy().to_lowercase();
    name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).map(str::to_owned)
}

/// To Maestro, only `config` in small letters is never a flow.
pub(super) fn is_named_config(file: &Path) -> bool {
    let is_exact = file.file_stem().is_some_and(|stem| stem == "config");
    yaml_stem(file).is_some_and(|stem| stem == "config") && (is_exact || !has_a_header(file))
}

pub(super) fn config_in(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    entries.filter(|file| is_named_config(file) && file.is_file()).min()
}

/// Whether a file that was passed over is a flow, and not another tool's YAML.
pub(super) fn has_a_header(file: &Path) -> bool {
    read_file(file).is_ok_and(|bytes| decode_lossy(&bytes).lines().any(|line| line.starts_with("appId:")))
}

/// The YAML files of a folder, in the order of their paths.
#[derive(Default)]
pub(super) struct Found {
    pub(super) taken: Vec<PathBuf>,
    /// Each with the reason.
    pub(super) passed_over: Vec<(PathBuf, &'static str)>,
}

impl Found {
    pub(super) fn add_folder(&mut self, folder: &Path, config: &Config) -> Result<()> {
        let is_searched =
            |entry: &DirEntry| entry.depth() == 0 || !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name);
        for (count, entry) in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched).enumerate()
        {
            if count > MOST_ENTRIES {
                return Err(Error::invalid(format!("{} has over {MOST_ENTRIES} files", shown(folder))));
            }
            let file = match entry {
                Ok(entry) => entry.into_path(),
                // No flow would be taken from there.
                Err(cause) if cause.depth() > 0 && !config.has_globs() => continue,
                Err(cause) => {
                    let path = cause.path().unwrap_or(folder).to_owned();
                    return Err(Error::io("read", &path, &cause.into()));
                }
            };
            if yaml_stem(&file).is_none() || !file.is_file() || is_named_config(&file) {
                continue;
            }
            if !config.takes(file.strip_prefix(folder).unwrap_or(&file)) {
                let reason =
                    if config.has_globs() { "not matched by `flows` of the workspace" } else { "in a subfolder" };
                self.passed_over.push((file, reason));
            } else if yaml_stem(&file).is_some_and(|stem| stem.starts_with('.')) {
                self.passed_over.push((file, "hidden"));
            } else if !read_file(&file).is_ok_and(|bytes| Config::is_one(&bytes)) {
                self.taken.push(file);
            }
        }
        Ok(())
    }
}
