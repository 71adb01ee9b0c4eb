//! The secret that HTTP clients must present.

use std::{
    fmt, fs,
    io::{self, Write},
    path::Path,
};

use android_ctl_core::{Code, Error, Result, quoted};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::unguessable;

const FILE: &str = "token.json";
const FORMAT_VERSION: u32 = 1;
const SHORTEST: usize = 16;

/// A bearer token. Its `Debug` hides it.
#[derive(Clone)]
pub struct Token(String);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    token: String,
}

impl Token {
    /// A token that the user chose: at least 16 characters of visible ASCII.
    pub fn new(secret: impl Into<String>) -> Result<Self> {
        let secret = secret.into();
        if secret.len() < SHORTEST || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message = format!("a token must have at least {SHORTEST} characters, all ASCII and none a space");
            return Err(Error::new(Code::InvalidInput, message));
        }
        Ok(Self(secret))
    }

    /// A new one, which is stored nowhere.
    pub fn random() -> Result<Self> {
        unguessable().map(Self)
    }

    /// The token in this folder's `token.json`, which is made, private to the user, when it is first needed.
    pub fn kept_in(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            let stored = Stored { version: FORMAT_VERSION, token: unguessable()? };
            create(folder, &stored).map_err(|cause| Error::io("write", &path, &cause))?;
        }
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        let token = match serde_json::from_slice(&bytes) {
            _ if is_open_to_others(&path) => Err("is open to other users"),
            Ok(Stored { version: FORMAT_VERSION, token }) => Self::new(token).map_err(|_| "is damaged"),
            Ok(_) => Err("was written by another version of android-ctl"),
            Err(_) => Err("is damaged"),
        };
        token.map_err(|why| {
            Error::new(Code::Io, format!("{} {why}", quoted(&path.to_string_lossy())))
                .with_hint("delete it, and give your clients the new token")
        })
    }

    /// The secret itself, for a person who has asked to see it.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Whether `presented` is this token. It takes the same time wherever the two differ.
    pub fn is(&self, presented: &str) -> bool {
        self.0.as_bytes().ct_eq(presented.as_bytes()).into()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

/// A temporary file is private from the start. Of two processes that race, both end up with the first one's token.
fn create(folder: &Path, stored: &Stored) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(stored)?)?;
    match file.persist_noclobber(folder.join(FILE)) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

/// On Windows, the user's own folder is closed to others.
fn is_open_to_others(_path: &Path) -> bool {
    cfg_select! {
        unix => fs::metadata(_path).is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0),
        _ => false,
    }
}
