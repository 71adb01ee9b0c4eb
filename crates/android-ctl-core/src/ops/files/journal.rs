//! Noting a transfer's drafts, so that the next transfer can remove them if this process is killed.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
};

use android_ctl_support::{FileLock, random_token};
use serde::{Deserialize, Serialize};

use crate::{
    android::{ps, toybox::Shell},
    backend::Privilege,
    engine::{Context, Permit},
    host_files::DRAFT_PREFIX,
    types::Result,
};

#[derive(Serialize, Deserialize)]
pub(super) enum Draft {
    OnHost(PathBuf),
    OnDevice { shell: Shell, as_root: bool, folders: Vec<String> },
}

/// Its file is locked while the transfer runs. Without a state folder there is none.
pub(super) struct Journal {
    pub(super) token: String,
    file: Option<(PathBuf, FileLock)>,
}

fn folder(cx: &Context) -> Option<PathBuf> {
    Some(cx.store().folder()?.join("transfers"))
}

pub(super) fn is_root(cx: &Context) -> bool {
    cx.device.identity().privilege == Privilege::Root
}

impl Journal {
    /// If the journal cannot be written, the transfer goes ahead without one: a full disk must not stop a push.
    pub(super) fn begin(cx: &Context) -> Result<Self> {
        let token = random_token(6)?;
        let open = |folder: PathBuf| {
            let path = folder.join(&token);
            let lock = FileLock::try_acquire(&path).ok()??;
            Some((path, lock))
        };
        Ok(Self { file: folder(cx).and_then(open), token })
    }

    pub(super) fn add(&self, draft: &Draft) {
        if let (Some((_, file)), Ok(line)) = (&self.file, serde_json::to_string(draft)) {
            _ = file.file().write_all(format!("{line}\n").as_bytes());
        }
    }

    /// For a transfer that has left no draft.
    pub(super) fn end(self) {
        if let Some((path, file)) = self.file {
            drop(file);
            _ = fs::remove_file(path);
        }
    }
}

/// Removes the drafts of transfers that have died. Those on the device need a permit, and the same rights.
pub(super) async fn remove_abandoned(cx: &Context, permit: Option<&Permit<'_>>) {
    let Some(Ok(entries)) = folder(cx).map(fs::read_dir) else { return };
    let entries: Vec<_> = entries.flatten().collect();
    for entry in entries {
        let Ok(Some(file)) = FileLock::try_acquire(&entry.path()) else {
            continue;
        };
        let token = entry.file_name().to_string_lossy().into_owned();
        let mut is_clear = true;
        let drafts: Vec<Draft> = BufReader::new(file.file())
            .lines()
            .map_while(Result::ok)
            .flat_map(|line| serde_json::from_str(&line))
            .collect();
        for draft in drafts {
            is_clear &= match (draft, permit) {
                (Draft::OnHost(path), _) => {
                    let is_ours = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX));
                    !is_ours || fs::remove_file(&path).is_ok() || !path.exists()
                }
                (Draft::OnDevice { shell, as_root, folders }, Some(permit)) if as_root == is_root(cx) => {
                    let staging_folders: Vec<_> =
                        folders.iter().map(|folder| super::upload::staging_folder(folder, &token)).collect();
                    !is_finishing(cx, &token).await
                        && permit.unless_done(shell.remove_all(&staging_folders)).remove().await
                }
                _ => false,
            };
        }
        drop(file);
        if is_clear {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// The device moves the drafts into place by itself, and may still be at it.
async fn is_finishing(cx: &Context, token: &str) -> bool {
    // In brackets, the pattern does not match the search's own command line.
    let found = cx.query([ps::search(&format!("[.]android-ctl-{token}"))]).await;
    found.ok().and_then(|[output]| ps::found(&output)).is_some_and(|pids| !pids.is_empty())
}
