//! Putting back the settings that agents have changed in the mode `develop`, when the last of their connections ends.
//!
//! The earlier values are in the device's state folder, and each connection locks a file beside them. So after a kill
//! any process can tell that they are due.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use android_ctl_support::{FileLock, JsonFile, locked, random_token};

use super::{Context, Device, Session, Standing, catalog::CallOptions, gate::Undo};
use crate::types::{Code, Result, Safety};

const JOURNAL: &str = "put-back.json";
const JOURNAL_LOCK: &str = "put-back.lock";
const CONNECTIONS: &str = "connections";
/// Failures that a later attempt may not meet.
const PUT_OFF_BY: [Code; 4] = [Code::Denied, Code::ApprovalRequired, Code::Busy, Code::Timeout];

#[derive(Default)]
struct State {
    /// This process's connections that have changed a setting: by their client, or `None` for the session itself.
    connections: Mutex<HashMap<Option<u64>, Option<FileLock>>>,
    journal: tokio::sync::Mutex<()>,
    has_looked: AtomicBool,
}

/// Whether any device has settings that a connection in the mode `develop` has yet to put back.
pub fn has_settings_to_put_back(state_folder: &Path) -> bool {
    let is_filled = |folder: PathBuf| {
        JsonFile::<Vec<Undo>>::new(folder.join(JOURNAL)).load().is_ok_and(|all| all.is_some_and(|all| !all.is_empty()))
    };
    fs::read_dir(state_folder.join("devices")).into_iter().flatten().flatten().any(|entry| is_filled(entry.path()))
}

impl Context {
    /// Whether a setting that this call changes would be put back in the mode `develop`. A single command has no
    /// connection to outlast, and a rule may forbid the call that would do it.
    pub(crate) fn could_put_back(&self, undo: &Undo) -> bool {
        let policy = self.policy();
        let is_allowed = |info| policy.offers(info) && !policy.raises(info);
        policy.is_agent() && self.catalog().entry(&undo.operation).is_ok_and(|entry| is_allowed(entry.info))
    }

    pub(super) fn is_putting_back(&self) -> bool {
        self.invocation.caller.standing.as_ref().is_some_and(|standing| standing.is_putting_back)
    }

    /// Call it once the gate has allowed the change, and before that is sent.
    pub(crate) async fn put_back_later(&self, undo: &Undo) -> Result<()> {
        if self.policy().mode() != Safety::Develop || self.is_putting_back() || !self.could_put_back(undo) {
            return Ok(());
        }
        let (device, state) = (&self.device, self.device.extension::<State>());
        let _journal = (state.journal.lock().await, device.lock_journal().await?);
        let client = self.invocation.caller.standing.as_ref().and_then(|standing| standing.client.as_ref());
        let id = client.map(|client| client.id);
        if !locked(&state.connections).contains_key(&id) {
            let lock = match device.state_folder() {
                Some(folder) => Some(FileLock::acquire(&folder.join(CONNECTIONS).join(random_token(8)?)).await?),
                None => None,
            };
            locked(&state.connections).insert(id, lock);
            client.inspect(|client| client.has_changed(device));
        }
        let mut all = device.journal()?;
        if all.iter().all(|earlier| earlier.setting != undo.setting) {
            all.push(undo.clone());
            self.store().save(JOURNAL, &all)?;
        }
        Ok(())
    }
}

impl Device {
    fn journal(&self) -> Result<Vec<Undo>> {
        Ok(self.shared.store.load(JOURNAL)?.unwrap_or_default())
    }

    async fn lock_journal(&self) -> Result<Option<FileLock>> {
        let Some(folder) = self.state_folder() else { return Ok(None) };
        Ok(Some(FileLock::acquire(&folder.join(JOURNAL_LOCK)).await?))
    }

    /// Also removes the files of those that have ended.
    fn has_connections(&self) -> bool {
        let files = self.state_folder().and_then(|folder| fs::read_dir(folder.join(CONNECTIONS)).ok());
        let (open, ended): (Vec<_>, Vec<_>) =
            files.into_iter().flatten().flatten().map(|file| file.path()).partition(|path| FileLock::is_held(path));
        for path in ended {
            _ = fs::remove_file(path);
        }
        !open.is_empty() || !locked(&self.extension::<State>().connections).is_empty()
    }

    /// Before this device's first call, for what a killed process has left.
    pub(super) async fn put_back_once(&self) {
        let is_developing = self.options().policy.mode() == Safety::Develop;
        if is_developing && !self.extension::<State>().has_looked.swap(true, Ordering::Relaxed) {
            self.put_back().await;
        }
    }

    pub(super) fn end_connection_of(&self, client: u64) {
        locked(&self.extension::<State>().connections).remove(&Some(client));
        let device = self.clone();
        self.shared.cleanups.start(async move { device.put_back().await });
    }

    pub(super) async fn end_connections(&self) {
        locked(&self.extension::<State>().connections).clear();
        if self.options().policy.mode() == Safety::Develop {
            self.put_back().await;
        }
    }

    async fn put_back(&self) {
        if let Err(error) = self.try_to_put_back().await {
            log::warn!("settings were not put back: {error}");
        }
    }

    async fn try_to_put_back(&self) -> Result<()> {
        let state = self.extension::<State>();
        state.has_looked.store(true, Ordering::Relaxed);
        if self.journal()?.is_empty() {
            return Ok(());
        }
        let _journal = (state.journal.lock().await, self.lock_journal().await?);
        if self.has_connections() {
            return Ok(());
        }
        let (session, catalog) = (Session::of(self), (self.options().builtins.catalog)());
        let mut options = CallOptions::default();
        options.standing = Standing::putting_back();
        let mut all = self.journal()?;
        // Each entry stays until it is done, so that a halt or a lost link only puts it off.
        for at in (0..all.len()).rev() {
            let Undo { operation, arguments, .. } = all[at].clone();
            match catalog.call(&session, &operation, arguments, options.clone()).await.result() {
                Err(error) if error.is_link_failure() || error.is_lost_device() => return Err(error.clone()),
                Err(error) if PUT_OFF_BY.contains(&error.code()) => continue,
                Err(error) => log::warn!("{operation} put nothing back: {error}"),
                Ok(_) => {}
            }
            all.remove(at);
            self.shared.store.save(JOURNAL, &all)?;
        }
        Ok(())
    }
}
