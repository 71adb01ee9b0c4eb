//! `screencap`.

use crate::{
    Code, Error, Result,
    backend::{Command, Output},
};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub(crate) fn command() -> Command {
    Command::new("screencap").arg("-p")
}

/// The PNG, without the warning that a device with several displays prints before it.
pub(crate) fn png(mut output: Output) -> Result<Vec<u8>> {
    match memchr::memmem::find(&output.stdout, PNG_SIGNATURE) {
        Some(start) => Ok(output.stdout.split_off(start)),
        None if output.stdout.is_empty() && output.stderr.trim().is_empty() => {
            Err(Error::new(Code::UnreadableScreen, "`screencap` gave no picture and no reason")
                .with_hint("Android does that while protected content is showing; the outline may still work"))
        }
        None => Err(super::failure("screencap", &output)),
    }
}
