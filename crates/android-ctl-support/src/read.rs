//! Reading files that users write, up to a limit.

use std::{fs::File, io::Read, path::Path};

use crate::FileError;

/// Bytes that are not text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotUtf8 {
    /// The first line with such bytes, counted from 1.
    pub line: usize,
}

/// The content of a regular file of at most `limit` bytes. A pipe is refused, since opening one can wait for ever.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    if !path.metadata().map_err(FileError::io("read", path))?.is_file() {
        return Err(FileError::NotAFile(path.to_owned()));
    }
    read_file_or_pipe(path, limit)
}

/// As [`read_bytes`], for a path that may be a pipe, such as `/dev/stdin` on a command line.
pub fn read_file_or_pipe(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = FileError::io("read", path);
    let mut bytes = Vec::new();
    File::open(path).map_err(&unreadable)?.take(limit + 1).read_to_end(&mut bytes).map_err(&unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge(path.to_owned(), limit));
    }
    Ok(bytes)
}

/// [`read_bytes`], then [`decode`].
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    decode(&read_bytes(path, limit)?).map_err(|cause| FileError::NotText(path.to_owned(), cause))
}

/// UTF-8, or what a byte order mark says, without that mark.
pub fn decode(bytes: &[u8]) -> Result<String, NotUtf8> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(NotUtf8 { line: sound.matches('\n').count() + 1 });
    }
    Ok(text.into_owned())
}

/// As [`decode`], with damage replaced. It is for other tools' files, of which only the ASCII parts matter.
pub fn decode_lossy(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_dropped_and_every_refusal_names_its_cause() {
        let folder = tempfile::tempdir().unwrap();
        let read = |bytes: &[u8]| {
            let path = folder.path().join("file");
            std::fs::write(&path, bytes).unwrap();
            read_text(&path, 1024).map_err(|error| error.to_string())
        };
        assert_eq!(read(b"\xef\xbb\xbfcaf\xc3\xa9").unwrap(), "café");
        assert_eq!(read(b"\xff\xfea\0").unwrap(), "a");
        assert!(read(b"one\ncaf\xe9").unwrap_err().contains("is not UTF-8 at line 2"));
        assert!(read(&[b'a'; 1025]).unwrap_err().contains("is over the limit of 1 KiB"));
        assert!(matches!(read_text(folder.path(), 1024), Err(FileError::NotAFile(_))));
        assert!(read_text(&folder.path().join("none"), 1024).unwrap_err().is_not_found());
    }
}
