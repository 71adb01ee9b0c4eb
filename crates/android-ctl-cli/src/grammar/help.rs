//! The list of commands in the help.

use std::fmt::Write;

use clap::Command;

/// Those that most people need, in the order in which they need them.
const COMMON: [&str; 20] = [
    "devices",
    "doctor",
    "install",
    "launch-app",
    "open-url",
    "screen",
    "screenshot",
    "tap",
    "fill",
    "press-key",
    "scroll",
    "wait-for",
    "expect-element",
    "logs",
    "problems",
    "clear-data",
    "shell",
    "run",
    "agent",
    "search",
];

/// Each command comes with its heading.
pub(super) fn listing(commands: &[(String, &Command)], has_all: bool) -> String {
    let mut text = String::new();
    let common = COMMON.iter().filter_map(|name| commands.iter().find(|(_, command)| command.get_name() == *name));
    write_section(&mut text, "common commands", common);
    if !has_all {
        return text + "\n`android-ctl search WORDS` finds the others, and `android-ctl --help` lists them all.\n";
    }
    for section in commands.chunk_by(|a, b| a.0 == b.0) {
        write_section(&mut text, &section[0].0, section.iter());
    }
    text
}

fn write_section<'a>(text: &mut String, heading: &str, commands: impl Iterator<Item = &'a (String, &'a Command)>) {
    _ = write!(text, "\n{}{}:\n", heading[..1].to_uppercase(), &heading[1..]);
    for (_, command) in commands {
        if let Some(about) = command.get_about() {
            _ = writeln!(text, "  {:20} {about}", command.get_name());
        }
    }
}
