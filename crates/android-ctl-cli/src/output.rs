//! Printing a result, and the exit code that goes with it.

use std::{
    ffi::OsString,
    io::{self, Write},
};

use android_ctl_core::{Code, Error, catalog::Envelope};

const FAILED: u8 = 1;
const USAGE: u8 = 2;
const REFUSED: u8 = 3;
const NO_DEVICE: u8 = 4;

pub(crate) fn exit_code(envelope: &Envelope) -> u8 {
    envelope.result().err().map_or(0, |error| match error.code() {
        Code::InvalidInput => USAGE,
        Code::Denied | Code::ApprovalRequired => REFUSED,
        Code::NoDevice | Code::AmbiguousDevice | Code::AdbUnavailable => NO_DEVICE,
        _ => FAILED,
    })
}

pub(crate) fn report(envelope: &Envelope, json: bool) -> u8 {
    let printing = if json {
        print(&serde_json::to_string(envelope).unwrap_or_default())
    } else if envelope.result().is_ok() {
        print(envelope.text())
    } else {
        aside(envelope.text());
        0
    };
    exit_code(envelope).max(printing)
}

/// Returns an exit code. A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn print(text: &str) -> u8 {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            aside(&format!("error (io): cannot write the result: {cause}"));
            FAILED
        }
        _ => 0,
    }
}

/// To stderr.
pub(crate) fn aside(text: &str) {
    _ = writeln!(io::stderr().lock(), "{text}");
}

/// Prints help, the version or a usage error. A program that asked for JSON gets the error as JSON.
pub(crate) fn usage(error: &clap::Error, arguments: &[OsString]) -> u8 {
    let wants_json = arguments.iter().take_while(|argument| *argument != "--").any(|argument| argument == "--json");
    if wants_json && error.use_stderr() {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        return report(&Error::new(Code::InvalidInput, cause).with_hint("see --help").into(), true);
    }
    _ = error.print();
    if error.use_stderr() { USAGE } else { 0 }
}
