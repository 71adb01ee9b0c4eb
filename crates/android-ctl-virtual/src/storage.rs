//! Where a phone's state is kept: in memory, or in a file that processes share.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use android_ctl_core::{Code, Error, Result, quoted};
use android_ctl_support::{FileError, FileLock, JsonFile, locked};
use serde::{Deserialize, Serialize};

use crate::{Model, phone::Phone};

/// The fields of the phone's file, beside its version.
#[derive(Serialize, Deserialize)]
struct PhoneFile<T> {
    phone: T,
}

/// Makes a file real or, given no content, removes what is at that path.
pub(crate) type Export = fn(&str, Option<&[u8]>);

pub(crate) enum Storage {
    Memory(Box<Mutex<Phone>>),
    File(PathBuf, Option<Export>),
}

impl Storage {
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Phone) -> T) -> Result<T> {
        let (path, export) = match self {
            Self::Memory(phone) => return Ok(change(&mut locked(phone))),
            Self::File(path, export) => (path, export),
        };
        // The lock has a file of its own, because saving replaces the other.
        let _lock = FileLock::acquire_blocking(&path.with_added_extension("lock"))?;
        let mut phone = load(path)?;
        phone.disk.outbox = export.map(|_| Vec::new());
        let result = change(&mut phone);
        if let (Some(export), Some(outbox)) = (export, phone.disk.outbox.take()) {
            for (path, content) in outbox {
                export(&path, content.as_deref());
            }
        }
        JsonFile::flat(path).save(&PhoneFile { phone: &phone })?;
        Ok(result)
    }

    /// Needs no lock on a file, because saving replaces it whole.
    pub(crate) fn read<T>(&self, look: impl FnOnce(&Phone) -> T) -> Result<T> {
        match self {
            Self::Memory(_) => self.update(|phone| look(phone)),
            Self::File(path, _) => Ok(look(&load(path)?)),
        }
    }
}

fn load(path: &Path) -> Result<Phone> {
    match JsonFile::flat(path).load() {
        Ok(Some(PhoneFile { phone })) => Ok(phone),
        Ok(None) => Ok(Phone::new(Model::default())),
        Err(FileError::Damaged(_) | FileError::Newer(_)) => {
            let message = format!("{} is damaged, or from a newer android-ctl", quoted(&path.to_string_lossy()));
            Err(Error::new(Code::Io, message).with_hint("delete it to start with a new virtual phone"))
        }
        Err(error) => Err(error.into()),
    }
}
