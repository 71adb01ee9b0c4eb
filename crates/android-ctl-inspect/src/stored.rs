//! Small versioned files that several processes share.

use std::{fs::File, path::Path};

use android_ctl_core::{
    Code, Error, Result, create_private_folder,
    internal::{Store, file_lock},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

pub(crate) fn load<T: DeserializeOwned>(folder: &Path, name: &'static str) -> Result<Option<T>> {
    Store::Folder(folder.to_owned())
        .load(name)
        .map_err(|error| error.with_hint("it has been left as it is; move it away to start afresh"))
}

pub(crate) fn save(folder: &Path, name: &'static str, content: &impl Serialize) -> Result<()> {
    Store::Folder(folder.to_owned()).save(name, content)
}

/// A file to take a lock on. The system lets go of it when a process dies.
pub(crate) fn lock_file(folder: &Path, name: &str) -> Result<File> {
    create_private_folder(folder)
        .and_then(|()| file_lock::open(&folder.join(name)))
        .map_err(|cause| Error::io("write in", folder, &cause))
}

pub(crate) async fn lock(folder: &Path, name: &str) -> Result<File> {
    let file = lock_file(folder, name)?;
    file_lock::acquire(&file).await.map(|()| file).map_err(|cause| Error::io("lock a file in", folder, &cause))
}

pub(crate) fn is_locked(folder: &Path, name: &str) -> bool {
    File::open(folder.join(name)).and_then(|file| file_lock::is_held(&file)).unwrap_or(false)
}

/// Held by whoever changes a file of the folder.
pub(crate) async fn desk(folder: &Path) -> Result<File> {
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
