//! Names for files, and tokens that cannot be guessed.

use std::{hash::Hasher, io};

/// The start of `name` as a file name that is legal everywhere. Serials hold characters that Windows forbids.
pub fn file_name_for(name: &str) -> String {
    name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

/// [`file_name_for`] with a hash, which keeps apart the names that it makes alike.
pub fn folder_name_for(name: &str) -> String {
    let mut hash = fnv::FnvHasher::default();
    hash.write(name.as_bytes());
    format!("{}-{:016x}", file_name_for(name), hash.finish())
}

/// Two lower-case digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// So many bytes from the system's generator, as [`hex`].
pub fn random_token(bytes: usize) -> Result<String, crate::FileError> {
    let mut token = vec![0; bytes];
    let unreadable = crate::FileError::io("read", "the system's random numbers".as_ref());
    getrandom::fill(&mut token).map_err(|cause| unreadable(io::Error::other(cause.to_string())))?;
    Ok(hex(&token))
}
