//! Small JSON files that carry the version of their format.

use std::{
    fs,
    io::{self, Write},
    marker::PhantomData,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

use crate::{FileError, platform};

/// The version of every stored format, including those that are lines of JSON.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Content<T> {
    content: T,
}

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    fields: T,
}

/// A file that holds one `T`. It is private to the user, and is replaced whole, so a reader needs no lock.
pub struct JsonFile<T> {
    path: PathBuf,
    is_flat: bool,
    content: PhantomData<fn() -> T>,
}

impl<T> JsonFile<T> {
    /// A file of the shape `{"version": 1, "content": T}`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_flat: false, content: PhantomData }
    }

    /// A file in which the fields of `T`, a struct, stand beside `version`.
    pub fn flat(path: impl Into<PathBuf>) -> Self {
        Self { is_flat: true, ..Self::new(path) }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Deletes it, if it is there.
    pub fn remove(&self) -> Result<(), FileError> {
        match fs::remove_file(&self.path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(FileError::io("delete", &self.path)(cause)),
            _ => Ok(()),
        }
    }
}

impl<T: DeserializeOwned> JsonFile<T> {
    /// `None` if there is no such file. One that is damaged, or of a newer format, is an error and is left as it is.
    pub fn load(&self) -> Result<Option<T>, FileError> {
        let Some(bytes) = read_current_version(&self.path)? else { return Ok(None) };
        let parsed = if self.is_flat {
            serde_json::from_slice(&bytes)
        } else {
            serde_json::from_slice(&bytes).map(|Content { content }| content)
        };
        parsed.map(Some).map_err(|_| FileError::Damaged(self.path.clone()))
    }
}

impl<T: Serialize> JsonFile<T> {
    /// Writes it, and its folder if that is missing.
    pub fn save(&self, content: &T) -> Result<(), FileError> {
        write(&self.path, self.encode(content), true)
    }

    /// Writes it unless it exists. Of two processes that race, both then load what the first one wrote.
    pub fn save_if_absent(&self, content: &T) -> Result<(), FileError> {
        write(&self.path, self.encode(content), false)
    }

    fn encode(&self, content: &T) -> serde_json::Result<Vec<u8>> {
        if self.is_flat {
            serde_json::to_vec(&Versioned { version: FORMAT_VERSION, fields: content })
        } else {
            serde_json::to_vec(&Versioned { version: FORMAT_VERSION, fields: Content { content } })
        }
    }
}

fn read_current_version(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(FileError::io("read", path))?,
    };
    match serde_json::from_slice(&bytes) {
        Ok(Header { version: FORMAT_VERSION }) => Ok(Some(bytes)),
        Ok(Header { version }) if version > FORMAT_VERSION => Err(FileError::Newer(path.to_owned())),
        _ => Err(FileError::Damaged(path.to_owned())),
    }
}

fn write(path: &Path, json: serde_json::Result<Vec<u8>>, replace: bool) -> Result<(), FileError> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let attempt = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // A temporary file is private from the start.
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(&json?)?;
        let draft = draft.into_temp_path();
        let placed = if replace { platform::replace_file(draft, path) } else { draft.persist_noclobber(path) };
        match placed {
            Err(failure) if replace || failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
            _ => Ok(()),
        }
    };
    attempt().map_err(FileError::io("write", path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_or_damaged_file_is_reported_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let file = JsonFile::<u32>::new(folder.path().join("n.json"));
        assert_eq!(file.load().unwrap(), None);
        file.save(&7).unwrap();
        assert_eq!(fs::read_to_string(file.path()).unwrap(), r#"{"version":1,"content":7}"#);
        assert_eq!(file.load().unwrap(), Some(7));

        for (text, cause) in [(r#"{"version":2,"content":{}}"#, "newer"), ("{", "damaged")] {
            fs::write(file.path(), text).unwrap();
            assert!(file.load().unwrap_err().to_string().contains(cause));
            assert_eq!(fs::read_to_string(file.path()).unwrap(), text);
        }
    }

    #[test]
    fn it_is_replaced_though_a_reader_has_it_open_for_a_moment() {
        let folder = tempfile::tempdir().unwrap();
        let file = JsonFile::<u32>::new(folder.path().join("n.json"));
        file.save(&1).unwrap();
        let reader = fs::File::open(file.path()).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::thread::sleep(std::time::Duration::from_millis(100));
                drop(reader);
            });
            file.save(&2).unwrap();
        });
        assert_eq!(file.load().unwrap(), Some(2));
    }

    #[test]
    fn a_flat_file_has_its_fields_beside_the_version_and_the_first_writer_can_win() {
        #[derive(Serialize, Deserialize)]
        struct Token {
            token: u32,
        }
        let folder = tempfile::tempdir().unwrap();
        let file = JsonFile::flat(folder.path().join("new/token.json"));
        file.save_if_absent(&Token { token: 1 }).unwrap();
        file.save_if_absent(&Token { token: 2 }).unwrap();
        assert_eq!(fs::read_to_string(file.path()).unwrap(), r#"{"version":1,"token":1}"#);
        assert_eq!(file.load().unwrap().unwrap().token, 1);
    }
}
