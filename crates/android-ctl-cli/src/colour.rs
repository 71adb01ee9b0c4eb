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
    text.split('\n').map(highlight_line).collect::<Vec<_>>().join("\n")
}

fn highlight_line(line: &str) -> String {
    for (word, style) in OPENINGS {
        if let Some(rest) = line.strip_prefix(word)
            && rest.starts_with([' ', ':'])
        {
            return paint(style, word) + rest;
        }
    }
    let is_table_header = line.contains("  ") && line.chars().all(|c| c.is_ascii_uppercase() || " _".contains(c));
    if line.starts_with("== ") || is_table_header { paint(BOLD, line) } else { line.to_owned() }
}
