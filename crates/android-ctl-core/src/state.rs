//! What outlives a process: small, versioned JSON files in the user's state folder.

use std::{
    collections::HashMap,
    fs,
    hash::Hasher,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Code, Error, Result, locked, text::quoted};

const FORMAT_VERSION: u32 = 1;

/// The folder for this user's state: `ANDROID_CTL_HOME`, or `android-ctl` in the platform's data folder.
pub fn default_state_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("ANDROID_CTL_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_local_dir()?.join("android-ctl")))
        .ok_or_else(|| Error::new(Code::Io, "this user has no home folder").with_hint("set ANDROID_CTL_HOME"))
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

/// Serials hold characters that Windows forbids.
pub(crate) fn file_name_for(device: &str) -> String {
    device.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

/// With a hash, which keeps the simplified names apart.
#[doc(hidden)]
pub fn folder_name_for(name: &str) -> String {
    let mut hash = fnv::FnvHasher::default();
    hash.write(name.as_bytes());
    format!("{}-{:016x}", file_name_for(name), hash.finish())
}

/// One device's state. Use it only while holding that device's turn.
#[doc(hidden)]
pub enum Store {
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

    pub fn load<T: DeserializeOwned>(&self, name: &'static str) -> Result<Option<T>> {
        let path = self.folder().unwrap_or(Path::new("")).join(name);
        let bytes = match self {
            Self::Memory(files) => locked(files).get(name).cloned(),
            Self::Folder(_) => match fs::read(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                read => Some(read.map_err(|cause| Error::io("read", &path, &cause))?),
            },
        };
        let Some(bytes) = bytes else { return Ok(None) };
        let version = || serde_json::from_slice::<Versioned<serde::de::IgnoredAny>>(&bytes).map(|file| file.version);
        let why = match serde_json::from_slice::<Versioned<T>>(&bytes) {
            Ok(Versioned { version: FORMAT_VERSION, content }) => return Ok(Some(content)),
            _ if version().is_ok_and(|version| version > FORMAT_VERSION) => "was written by a newer android-ctl",
            _ => "is damaged",
        };
        Err(Error::new(Code::Io, format!("{} {why}", quoted(&path.to_string_lossy())))
            .with_hint("delete it; refs and cursors from before then mean nothing"))
    }

    pub fn save(&self, name: &'static str, content: &impl Serialize) -> Result<()> {
        let write = || -> io::Result<()> {
            let bytes = serde_json::to_vec(&Versioned { version: FORMAT_VERSION, content })?;
            match self {
                Self::Memory(files) => _ = locked(files).insert(name, bytes),
                Self::Folder(folder) => {
                    fs::create_dir_all(folder)?;
                    let mut file = tempfile::NamedTempFile::new_in(folder)?;
                    file.write_all(&bytes)?;
                    file.persist(folder.join(name))?;
                }
            }
            Ok(())
        };
        write().map_err(|cause| Error::io("write", &self.folder().unwrap_or(Path::new("")).join(name), &cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_or_damaged_file_is_reported_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (store, file) = (Store::Folder(folder.path().into()), folder.path().join("n.json"));
        assert_eq!(store.load::<u32>("n.json").unwrap(), None);
        store.save("n.json", &7).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), r#"{"version":1,"content":7}"#);
        assert_eq!(store.load("n.json").unwrap(), Some(7));

        for (text, cause) in [(r#"{"version":2,"content":{}}"#, "newer"), ("{", "damaged")] {
            fs::write(&file, text).unwrap();
            assert!(store.load::<u32>("n.json").unwrap_err().message().contains(cause));
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
    }
}
