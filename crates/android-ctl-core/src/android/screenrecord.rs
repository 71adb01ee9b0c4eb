//! `screenrecord`.

use std::{
    io::{self, Read, Seek, SeekFrom},
    time::Duration,
};

use crate::{backend::Command, types::Size};

pub(crate) const LONGEST_BEFORE_34: u32 = 180;

pub(crate) fn record(seconds: u32, size: Option<Size>, bit_rate: Option<u32>, path: &str) -> Command {
    let command = Command::new("screenrecord").option("--time-limit", Some(seconds)).option("--size", size);
    command.option("--bit-rate", bit_rate).arg(path).lasting(Duration::from_secs(seconds.into()))
}

/// Only SIGINT has it write the index that makes the file playable. The shells around it name the path too.
pub(crate) fn interrupt(path: &str) -> Command {
    Command::new("pkill").args(["-INT", "-f", &format!("^[^ ]*screenrecord .*{path}")])
}

/// Whether an MP4's boxes fill it exactly, and one of them is the index.
pub(crate) fn is_finished(mut file: impl Read + Seek) -> io::Result<bool> {
    let length = file.seek(SeekFrom::End(0))?;
    let mut at = 0u64;
    let mut has_index = false;
    while at < length {
        let mut header = Vec::new();
        file.seek(SeekFrom::Start(at))?;
        file.by_ref().take(16).read_to_end(&mut header)?;
        let size = match (header.first_chunk().copied().map(u32::from_be_bytes), header.last_chunk()) {
            (Some(1), Some(large)) => u64::from_be_bytes(*large),
            (size, _) => size.unwrap_or(0).into(),
        };
        if size < 8 {
            return Ok(false);
        }
        has_index |= header.get(4..8) == Some(b"moov");
        at = at.saturating_add(size);
    }
    Ok(has_index && at == length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_that_was_cut_anywhere_is_not_finished() {
        let whole = b"\0\0\0\x0cftypmp42\0\0\0\x01mdat\0\0\0\0\0\0\0\x12ab\0\0\0\x09moov!";
        for length in 0..=whole.len() {
            assert_eq!(is_finished(io::Cursor::new(&whole[..length])).unwrap(), length == whole.len(), "{length}");
        }
    }
}
