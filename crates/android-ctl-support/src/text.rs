//! Showing text from a device or a user so that it stays text.
//!
//! | Where it goes | Use |
//! |---|---|
//! | Into a sentence | [`quoted`]; [`word`] for a name; [`excerpt`] if it may be long; [`shown`] for a path |
//! | On a line of its own | [`printable`] |
//! | To a terminal, as many lines | [`for_terminal`]; [`barred`] if our own lines stand around it |
//! | Into a question that a person approves | [`unmistakable`] |

use std::{borrow::Cow, fmt::Write, path::Path, sync::LazyLock};

use regex::{Captures, Regex, RegexBuilder};
use serde::Serialize;

/// Whether a character could move the cursor, start a line or reorder the text around it.
fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Appends [`quoted`] text.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    let plain = text.bytes().take_while(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(byte)).count();
    out.push_str(&text[..plain]);
    for c in text[plain..].chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            c if is_disruptive(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
            c => out.push(c),
        }
    }
    out.push('"');
}

/// `text` as a JSON string on one line, with control and direction characters made visible.
pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    push_quoted(&mut out, text);
    out
}

/// `text` on one line, with no quotes added, for text that is meant to be copied as it stands.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_disruptive) { quoted(text).into() } else { text.into() }
}

/// Lines as they stand, but for the characters that would drive a terminal.
pub fn for_terminal(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            c if is_disruptive(c) && c != '\n' && c != '\t' => _ = write!(out, "\\u{:04x}", u32::from(c)),
            c => out.push(c),
        }
    }
    out
}

/// For a line that a person approves: characters that take no space are made visible too.
pub fn unmistakable(line: &str) -> String {
    static HIDDEN: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]").ok());
    let escape = |found: &Captures| found[0].encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>();
    HIDDEN.as_ref().map_or_else(|| line.escape_default().collect(), |hidden| hidden.replace_all(line, escape).into())
}

/// Many lines from the device, each behind a bar so that none can pose as one of ours.
pub fn barred(text: &str) -> String {
    for_terminal(text).lines().map(|line| format!("| {line}")).collect::<Vec<_>>().join("\n")
}

/// A path on this computer, for a message.
pub fn shown(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

/// A name such as a package, id or serial: bare when it is one plain word, and otherwise quoted.
pub fn word(text: &str) -> Cow<'_, str> {
    let plain = !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-:/$".contains(&b));
    if plain { text.into() } else { quoted(text).into() }
}

/// The start of `text`, quoted, for a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    let text = text.trim();
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => quoted(&format!("{}…", &text[..cut])),
        None => quoted(text),
    }
}

/// What apps add to a phone or card number. Not points or commas, which may change a number's value.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || "-()/".contains(c)
}

/// Whether one character is the capital of another.
pub fn is_capital_of(capital: char, letter: char) -> bool {
    capital != letter && letter.to_uppercase().eq([capital])
}

/// Whether `text` contains what was searched for, in any letter case.
pub fn has_words(text: &str, search: &Option<String>) -> bool {
    search.as_ref().is_none_or(|search| text.to_lowercase().contains(&search.trim().to_lowercase()))
}

/// The name that a unit enum variant has in JSON.
pub fn wire_name(variant: &impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

/// The candidate that `given` is most likely a misspelling of.
pub fn closest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given: String = given.chars().take(100).flat_map(char::to_lowercase).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&given, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// What is wrong with a caller's regular expression, in one line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidRegex(String);

/// Compiles a caller's regular expression, with a limit on its size.
pub fn regex(source: &str, ignores_case: bool) -> Result<Regex, InvalidRegex> {
    RegexBuilder::new(source).case_insensitive(ignores_case).size_limit(1 << 22).build().map_err(|cause| {
        // A drawing of the fault comes before it.
        let cause = cause.to_string();
        let fault = printable(cause.lines().next_back().unwrap_or_default().trim_start_matches("error: "));
        InvalidRegex(format!("{} is not a regular expression: {fault}", excerpt(source)))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn escapes_and_direction_overrides_become_visible() {
        assert_eq!(quoted("a\"\n\u{1b}[2J\u{202e}é"), r#""a\"\n\u001b[2J\u202eé""#);
        assert_eq!(unmistakable("r\u{200b}m\u{200f}\r é\u{e0041}"), r"r\u200bm\u200f\u000d é\udb40\udc41");
        assert_eq!(word("com.example/.Main"), "com.example/.Main");
        assert_eq!(word("x\ne9 button"), r#""x\ne9 button""#);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn quoted_text_is_one_line_of_json(text in any::<Vec<char>>().prop_map(String::from_iter)) {
            let shown = quoted(&text);
            prop_assert!(!shown.chars().any(is_disruptive));
            prop_assert_eq!(serde_json::from_str::<String>(&shown).unwrap(), text);
        }
    }
}
