//! State that several android-ctl processes share through files.

use std::path::{Path, PathBuf};

use android_ctl_core::{Code, Error, Result, create_private_folder};
use android_ctl_support::{FileLock, JsonFile};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

/// Reads a [`JsonFile`]. If that fails, the error says how to recover.
pub(crate) fn load<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>> {
    let loaded = JsonFile::new(folder.join(name)).load();
    loaded.map_err(|error| Error::from(error).with_hint("it has been left as it is; move it away to start afresh"))
}

/// The path of a lock file. This creates the folder, which [`FileLock`] would not make private.
pub(crate) fn lock_path(folder: &Path, name: &str) -> Result<PathBuf> {
    create_private_folder(folder).map_err(|cause| Error::io("write in", folder, &cause))?;
    Ok(folder.join(name))
}

/// Waits for the lock that is held while any file of the folder is edited.
pub(crate) async fn lock_for_editing(folder: &Path) -> Result<FileLock> {
    Ok(FileLock::acquire(&lock_path(folder, "edit.lock")?).await?)
}

/// Loads, changes and saves a file under the folder's lock. Nothing is saved if `change` fails.
pub(crate) async fn edit<T: Default + Serialize + DeserializeOwned, R>(
    folder: &Path,
    name: &str,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let _lock = lock_for_editing(folder).await?;
    let mut content = load(folder, name)?.unwrap_or_default();
    let result = change(&mut content)?;
    JsonFile::new(folder.join(name)).save(&content)?;
    Ok(result)
}

/// An [`Error`] in a form that can be stored for another process to read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    code: Code,
    pub(crate) message: String,
    hint: Option<String>,
    view: Option<String>,
    details: Map<String, Value>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let [hint, view] = [error.hint(), error.view()].map(|text| text.map(str::to_owned));
        Self { code: error.code(), message: error.message().to_owned(), hint, view, details: error.details().clone() }
    }
}

impl From<Failure> for Error {
    fn from(Failure { code, message, hint, view, details }: Failure) -> Self {
        let mut error = Self::new(code, message).with_view(view.unwrap_or_default());
        if let Some(hint) = hint {
            error = error.with_hint(hint);
        }
        for (name, value) in &details {
            error = error.with_detail(name, value);
        }
        error
    }
}
