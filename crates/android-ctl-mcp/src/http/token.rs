//! The secret that HTTP clients must present.

use std::{fmt, path::Path};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::{FileError, JsonFile, text::shown};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::random_id;

const FILE: &str = "token.json";
const SHORTEST: usize = 16;

/// A bearer token. Its `Debug` hides it.
#[derive(Clone)]
pub struct Token(String);

#[derive(Serialize, Deserialize)]
struct StoredToken {
    token: String,
}

impl Token {
    /// A token that the user chose: at least 16 characters of visible ASCII.
    pub fn new(secret: impl Into<String>) -> Result<Self> {
        let secret = secret.into();
        if secret.len() < SHORTEST || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message = format!("a token must have at least {SHORTEST} characters, all ASCII and none a space");
            return Err(Error::invalid(message));
        }
        Ok(Self(secret))
    }

    /// A new one, which is stored nowhere.
    pub fn random() -> Result<Self> {
        random_id().map(Self)
    }

    /// The token in this folder's `token.json`, which is made, private to the user, when it is first needed.
    pub fn kept_in(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let file = JsonFile::flat(&path);
        if !path.exists() {
            file.save_if_absent(&StoredToken { token: random_id()? })?;
        }
        let unusable = |error: Error| error.with_hint("delete it, and give your clients the new token");
        let damaged = || unusable(FileError::Damaged(path.clone()).into());
        match file.load() {
            Err(unreadable @ FileError::Io(..)) => Err(unreadable.into()),
            _ if is_open_to_others(&path) => {
                Err(unusable(Error::new(Code::Io, format!("{} is open to other users", shown(&path)))))
            }
            Err(error) => Err(unusable(error.into())),
            Ok(Some(stored)) => Self::new(stored.token).map_err(|_| damaged()),
            Ok(None) => Err(Error::io("read", &path, &std::io::ErrorKind::NotFound.into())),
        }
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

/// On Windows, the user's own folder is closed to others.
fn is_open_to_others(_path: &Path) -> bool {
    cfg_select! {
        unix => std::fs::metadata(_path).is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0),
        _ => false,
    }
}
