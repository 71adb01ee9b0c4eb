//! `input`.

use std::time::Duration;

use super::keys::Key;
use crate::{
    backend::{Command, Output},
    types::{Code, Error, Point, Result},
};

const LONGEST_TEXT: usize = 10_000;
/// Android drops key events that have grown stale, and all those of one command are stamped at its start.
const KEYS_PER_COMMAND: usize = 200;
const TIME_PER_KEY: Duration = Duration::from_millis(30);
/// The first API level with `input keycombination` that also sets the modifier state.
pub(crate) const COMBINATIONS_SINCE: u32 = 33;

/// Before this, `--longpress` only sets a flag and lets go at once, which a view takes for a click.
pub(crate) const REAL_HOLD_SINCE: u32 = 33;

fn input(verb: &str) -> Command {
    Command::new("input").arg(verb)
}

pub(crate) fn tap(at: Point) -> Command {
    input("tap").args([at.x, at.y].map(|n| n.to_string()))
}

/// With both ends at one point, this is a long press.
pub(crate) fn swipe(from: Point, to: Point, duration: Duration) -> Command {
    stroke("swipe", from, to, duration)
}

/// From API 33 `duration` includes the long press that starts the drag.
pub(crate) fn drag(from: Point, to: Point, duration: Duration) -> Command {
    stroke("draganddrop", from, to, duration)
}

fn stroke(verb: &str, from: Point, to: Point, duration: Duration) -> Command {
    let ends = [from.x, from.y, to.x, to.y].map(|n| n.to_string());
    input(verb).args(ends).arg(duration.as_millis().to_string()).lasting(duration)
}

pub(crate) fn keys(keys: &[Key]) -> Vec<Command> {
    let command =
        |keys: &[Key]| input("keyevent").args(keys.iter().map(Key::argument)).lasting(typing_time(keys.len()));
    keys.chunks(KEYS_PER_COMMAND).map(command).collect()
}

pub(crate) fn long_key(key: Key) -> Command {
    input("keyevent").arg("--longpress").arg(key.argument())
}

pub(crate) fn combination(keys: &[Key]) -> Command {
    input("keycombination").args(keys.iter().map(Key::argument))
}

fn typing_time(keys: usize) -> Duration {
    TIME_PER_KEY * keys as u32
}

pub(crate) fn check_length(text: &str) -> Result<()> {
    if text.chars().count() > LONGEST_TEXT {
        Err(Error::invalid(format!("the text is over the limit of {LONGEST_TEXT} characters")))
    } else {
        Ok(())
    }
}

/// Refuses text that `input text` would mangle. The message never repeats it, as it may be a password.
pub(crate) fn check_text(text: &str) -> Result<()> {
    check_length(text)?;
    let Some((position, c)) = text.chars().enumerate().find(|(_, c)| !matches!(c, ' '..='~')) else { return Ok(()) };
    let (what, hint) = match c {
        '\n' | '\r' | '\t' => {
            ("a line break or tab, which would act as a key", "type each part, and press_key between")
        }
        _ => (
            "not printable ASCII, and `input text` carries nothing else",
            "use ASCII text; in a field, the helper route can type any",
        ),
    };
    Err(Error::new(Code::Unsupported, format!("nothing was typed: character {} is {what}", position + 1))
        .with_hint(hint))
}

/// The commands that type `text`, which has passed [`check_text`].
pub(crate) fn text(text: &str, secret: bool) -> Vec<Command> {
    let command = |part: &[u8]| {
        let command = input("text").lasting(typing_time(part.len()));
        if secret { command.secret_arg(part) } else { command.arg(part) }
    };
    // `input` turns "%s" into a space and has no escape for it, so the two characters travel apart.
    let parts = text.as_bytes().chunk_by(|a, b| [*a, *b] != *b"%s");
    parts.flat_map(|part| part.chunks(KEYS_PER_COMMAND)).map(command).collect()
}

pub(crate) fn blocked() -> Error {
    Error::new(Code::InputBlocked, "the device refuses injected input (INJECT_EVENTS permission)")
        .with_hint(VENDOR_SWITCHES)
}

pub(super) const VENDOR_SWITCHES: &str = "in Developer options turn on \"USB debugging (Security settings)\" (Xiaomi) \
    or \"Disable permission monitoring\" (Oppo, Realme), then reboot";

/// `input` is silent when it works. Up to API 30 it also exits with 0 when it does not.
pub(crate) fn check(output: &Output) -> Result<()> {
    let printed = output.both_streams();
    if printed.contains("INJECT_EVENTS") {
        return Err(blocked());
    }
    let complaints = ["Exception", "Error:", "Unknown command", "Usage:", "No shell command implementation"];
    if output.exit_code != 0 || complaints.iter().any(|complaint| printed.contains(complaint)) {
        return Err(super::failure("input", output));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_complaint_is_a_failure_whatever_the_exit_code() {
        assert!(check(&Output::new("", "WARNING: linker: unused DT entry", 0)).is_ok());
        let error = check(&Output::new("", "Error: Invalid arguments for command: tap\nUsage: input", 0)).unwrap_err();
        assert_eq!(error.message(), "`input` failed with exit code 0: \"Error: Invalid arguments for command: tap\"");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn what_input_types_is_the_text(wanted in "[%s a'-]{0,500}") {
            let typed = text(&wanted, false).into_iter().map(|c| String::from_utf8_lossy(&c.words()[2]).replace("%s", " "));
            prop_assert_eq!(typed.collect::<String>(), wanted);
        }
    }
}
