//! Printing a result, and the exit code that goes with it.

use std::{
    ffi::OsString,
    io::{self, Write},
};

use android_ctl_core::{Code, Error, catalog::Envelope};

use crate::{colour::highlight, grammar::Rejection};

const FAILED: u8 = 1;
const USAGE: u8 = 2;
const REFUSED: u8 = 3;
const NO_DEVICE: u8 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Text,
    Json,
    /// A line of JSON for each update, and then the envelope.
    Lines,
}

impl Format {
    pub(crate) fn named(name: &str) -> Self {
        match name.to_lowercase().as_str() {
            "json" => Self::Json,
            "ndjson" => Self::Lines,
            _ => Self::Text,
        }
    }
}

pub(crate) fn exit_code(envelope: &Envelope) -> u8 {
    let Err(error) = envelope.result() else { return 0 };
    match error.code() {
        Code::InvalidInput => USAGE,
        Code::Denied | Code::ApprovalRequired => REFUSED,
        Code::NoDevice | Code::AmbiguousDevice | Code::AdbUnavailable => NO_DEVICE,
        _ => FAILED,
    }
}

pub(crate) fn report(envelope: &Envelope, format: Format) -> u8 {
    let print_code = if format != Format::Text {
        print(&serde_json::to_string(envelope).unwrap_or_default())
    } else if envelope.result().is_ok() {
        say(envelope.text())
    } else {
        aside(envelope.text());
        0
    };
    exit_code(envelope).max(print_code)
}

/// Prints to stdout, in colour on a terminal.
pub(crate) fn say(text: &str) -> u8 {
    write_line(anstream::stdout().lock(), &highlight(text))
}

pub(crate) fn print(text: &str) -> u8 {
    write_line(io::stdout().lock(), text)
}

/// Returns an exit code. A reader that has seen enough, such as `head`, is no failure.
fn write_line(mut stream: impl Write, text: &str) -> u8 {
    match writeln!(stream, "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            aside(&format!("error (io): cannot write the result: {cause}"));
            FAILED
        }
        _ => 0,
    }
}

/// Prints to stderr, in colour on a terminal.
pub(crate) fn aside(text: &str) {
    _ = writeln!(anstream::stderr().lock(), "{}", highlight(text));
}

/// Prints help, the version or a usage error. A program that asked for JSON gets the error as JSON.
pub(crate) fn usage(rejection: Rejection, arguments: &[OsString]) -> u8 {
    let words: Vec<_> =
        arguments.iter().take_while(|argument| *argument != "--").map(|argument| argument.to_string_lossy()).collect();
    let line = format!("{} ", words.join(" ").replace('=', " "));
    let wants_json = [" --json ", " --format json ", " --format ndjson "].iter().any(|flag| line.contains(flag));
    let error = match rejection {
        Rejection::Usage(error) => error,
        Rejection::NoSuchCommand(error) => {
            return report(&error.into(), if wants_json { Format::Json } else { Format::Text });
        }
    };
    if wants_json && error.use_stderr() {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        return report(&Error::invalid(cause).with_hint("see --help").into(), Format::Json);
    }
    _ = error.print();
    if error.use_stderr() { USAGE } else { 0 }
}
