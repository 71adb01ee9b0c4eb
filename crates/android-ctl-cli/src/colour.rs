//! Colour for the parts of a result that the eye looks for. The stream drops it where there is no terminal.

use clap::builder::styling::{AnsiColor, Style};

pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const BOLD: Style = Style::new().bold();

const OPENINGS: [(&str, Style); 12] = [
    ("verified", GREEN),
    ("passed", GREEN),
    ("ok", GREEN),
    ("NOT verified", YELLOW),
    ("note:", YELLOW),
    ("warning", YELLOW),
    ("error", RED),
    ("failed", RED),
    ("crashed", RED),
    ("FAIL", RED),
    ("hint:", BOLD),
    ("dry run:", BOLD),
];

pub(crate) fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn highlight(text: &str) -> String {
    let line = |line: &str| {
        let is_heading = line.starts_with("== ")
            || line.contains("  ") && line.chars().all(|c| c.is_ascii_uppercase() || " _".contains(c));
        let opening = OPENINGS.iter().find_map(|(word, style)| {
            Some((word, style, line.strip_prefix(word).filter(|rest| rest.starts_with([' ', ':']))?))
        });
        match opening {
            Some((word, style, rest)) => paint(*style, word) + rest,
            None if is_heading => paint(BOLD, line),
            None => line.to_owned(),
        }
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
