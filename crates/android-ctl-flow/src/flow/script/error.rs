//! Saying what a script threw, and where.

use std::sync::LazyLock;

use android_ctl_core::{Error, for_terminal};
use regex::Regex;
use rquickjs::{Coerced, Ctx, Value};

use super::{ScriptFile, limits::MEMORY, lines};

/// The name of all code that is not in a user's script file.
pub(super) const NO_FILE: &str = "<input>";
const LONGEST_MESSAGE: usize = 20_000;

/// A line of a stack, such as `at login (scripts/users.js:12:5)`.
static FRAME: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*at (?:\S+ \()?(?<file>.+?):(?<line>\d+)(?::\d+)?\)?$").ok());

/// What a script threw.
#[derive(Default, PartialEq)]
pub(super) struct Thrown {
    text: String,
    /// The innermost file and line that the user wrote.
    place: Option<(String, usize)>,
}

impl Thrown {
    pub(super) fn of(ctx: &Ctx<'_>, error: rquickjs::Error) -> Self {
        if error.is_exception() {
            Self::of_value(ctx, &ctx.catch())
        } else {
            Self { text: error.to_string(), place: None }
        }
    }

    pub(super) fn of_value(ctx: &Ctx<'_>, value: &Value<'_>) -> Self {
        let stack = value.as_exception().and_then(|exception| exception.stack()).unwrap_or_default();
        let frame = FRAME.iter().flat_map(|frame| frame.captures_iter(&stack)).find(|frame| &frame["file"] != NO_FILE);
        let place = frame.and_then(|frame| Some((frame["file"].to_owned(), frame["line"].parse().ok()?)));
        let text = value.get::<Coerced<String>>().map(|text| text.0).unwrap_or_default();
        // Its `toString` may have thrown too.
        ctx.catch();
        Self { text, place }
    }

    /// QuickJS throws `null` when it has no room for the error itself.
    fn is_out_of_memory(&self) -> bool {
        ["null", "InternalError: out of memory"].contains(&self.text.as_str())
    }

    fn place(&self, running: Option<&ScriptFile>, earlier: &[ScriptFile]) -> Option<String> {
        let Some((name, line)) = &self.place else {
            let ScriptFile { name, source } = running?;
            let line =
                if self.is_out_of_memory() { lines::of_only_loop(source) } else { lines::of_throw(source, &self.text) };
            return Some(line.map_or(name.clone(), |line| format!("{name}:{line}")));
        };
        let file = running.into_iter().chain(earlier).find(|file| file.name == *name);
        let looping = file.filter(|_| self.text == "InternalError: interrupted");
        Some(format!("{name}:{}", looping.map_or(*line, |file| lines::of_loop(&file.source, *line))))
    }

    /// `stop` is why the script was ended from outside, if it was. The `earlier` files may have left functions behind.
    pub(super) fn into_error(self, stop: Option<Error>, running: Option<&ScriptFile>, earlier: &[ScriptFile]) -> Error {
        let place = self.place(running, earlier).map(|place| format!(" (at {place})")).unwrap_or_default();
        let error = match stop {
            Some(stop) => stop,
            None if self.is_out_of_memory() => {
                Error::invalid(format!("the script was stopped at the limit of {} MiB of memory", MEMORY >> 20))
            }
            None if (1..LONGEST_MESSAGE).contains(&self.text.len()) => Error::invalid(self.text),
            None => Error::invalid("the script threw an error"),
        };
        let placed = Error::new(error.code(), format!("{}{place}", for_terminal(error.message())));
        match error.hint() {
            Some(hint) => placed.with_hint(hint),
            None => placed,
        }
    }
}
