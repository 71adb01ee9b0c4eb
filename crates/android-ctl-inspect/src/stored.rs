//! Small versioned files that several processes share.

use std::path::Path;

use android_ctl_core::{Code, Error, Result, create_private_folder};
use android_ctl_support::{FileLock, JsonFile};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

pub(crate) fn load<T: DeserializeOwned>(folder: &Path, name: &'static str) -> Result<Option<T>> {
    let loaded = JsonFile::new(folder.join(name)).load();
    loaded.map_err(|error| Error::from(error).with_hint("it has been left as it is; move it away to start afresh"))
}

pub(crate) fn save(folder: &Path, name: &'static str, content: &impl Serialize) -> Result<()> {
    Ok(JsonFile::new(folder.join(name)).save(&content)?)
}

fn lock_path(folder: &Path, name: &str) -> Result<std::path::PathBuf> {
    create_private_folder(folder).map_err(|cause| Error::io("write in", folder, &cause))?;
    Ok(folder.join(name))
}

pub(crate) async fn lock(folder: &Path, name: &str) -> Result<FileLock> {
    Ok(FileLock::acquire(&lock_path(folder, name)?).await?)
}

pub(crate) fn try_lock(folder: &Path, name: &str) -> Result<Option<FileLock>> {
    Ok(FileLock::try_acquire(&lock_path(folder, name)?)?)
}

pub(crate) fn is_locked(folder: &Path, name: &str) -> bool {
    FileLock::is_held(&folder.join(name))
}

/// Held by whoever changes a file of the folder.
pub(crate) async fn desk(folder: &Path) -> Result<FileLock> {
    lock(folder, "edit.lock").await
}

pub(crate) async fn edit<T: Default + Serialize + DeserializeOwned, R>(
    folder: &Path,
    name: &'static str,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let _desk = desk(folder).await?;
    let mut content = load(folder, name)?.unwrap_or_default();
    let result = change(&mut content)?;
    save(folder, name, &content).map(|()| result)
}

/// An error on its way to another process.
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
        let error =
            hint.into_iter().fold(Self::new(code, message), Self::with_hint).with_view(view.unwrap_or_default());
        details.iter().fold(error, |error, (name, value)| error.with_detail(name, value))
    }
}
