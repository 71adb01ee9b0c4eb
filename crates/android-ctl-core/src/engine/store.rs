//! What is remembered about a device between calls: in the user's state folder, or in memory if there is none.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

use android_ctl_support::{FileError, JsonFile, folder_name_for, locked};
use serde::{Serialize, de::DeserializeOwned};

use crate::types::{Code, Error, Result};

/// The folder for this user's state: `ANDROID_CTL_HOME`, or `android-ctl` in the platform's data folder.
pub fn default_state_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("ANDROID_CTL_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_local_dir()?.join("android-ctl")))
        .ok_or_else(|| Error::new(Code::Io, "this user has no home folder").with_hint("set ANDROID_CTL_HOME"))
}

/// One device's state. Use it only while holding that device's turn.
pub(crate) enum Store {
    Folder(PathBuf),
    Memory(Mutex<HashMap<&'static str, Vec<u8>>>),
}

impl Store {
    pub(crate) fn new(state_folder: Option<&Path>, serial: &str) -> Self {
        let Some(root) = state_folder else { return Self::Memory(Mutex::default()) };
        Self::Folder(root.join("devices").join(folder_name_for(serial)))
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Memory(_) => None,
        }
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, name: &'static str) -> Result<Option<T>> {
        match self {
            Self::Memory(files) => Ok(locked(files).get(name).and_then(|json| serde_json::from_slice(json).ok())),
            Self::Folder(folder) => JsonFile::new(folder.join(name)).load().map_err(with_remedy),
        }
    }

    pub(crate) fn save(&self, name: &'static str, content: &impl Serialize) -> Result<()> {
        match self {
            Self::Memory(files) => _ = locked(files).insert(name, serde_json::to_vec(content).unwrap_or_default()),
            Self::Folder(folder) => JsonFile::new(folder.join(name)).save(&content)?,
        }
        Ok(())
    }
}

fn with_remedy(error: FileError) -> Error {
    match error {
        FileError::Io(..) => error.into(),
        _ => Error::from(error).with_hint("delete it; refs and cursors from before then mean nothing"),
    }
}
