//! `ps`.

use super::{package_dump::App, users};
use crate::{
    backend::{Command, Output},
    types::record,
};

record! {
    /// A running process.
    Process {
        /// Its id.
        pid: u32,
        /// Its parent's.
        parent: Option<u32>,
        /// The user that it runs as.
        user: String,
        /// Its resident memory.
        resident_bytes: Option<u64>,
        /// For an app, its package, perhaps with a colon and a word.
        name: String,
    }
}

pub(crate) fn belongs_to(process: &str, package: &str) -> bool {
    process.split(':').next() == Some(package)
}

pub(crate) fn command() -> Command {
    Command::new("ps").arg("-A")
}

pub(crate) fn parse(table: &str) -> Option<Vec<Process>> {
    let mut lines = table.lines();
    let header: Vec<_> = lines.next()?.split_whitespace().collect();
    let [user, pid, parent, resident] =
        ["USER", "PID", "PPID", "RSS"].map(|name| header.iter().position(|column| *column == name));
    let user = user?;
    let pid = pid?;
    let resident = resident?;
    let process = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        // A name can hold spaces and the columns before it can be blank, but it follows the one letter of the state.
        let state =
            words.iter().skip(resident).position(|word| word.len() == 1 && word.contains(char::is_alphabetic))?
                + resident;
        Some(Process {
            pid: words.get(pid)?.parse().ok()?,
            parent: parent.and_then(|at| words.get(at)?.parse().ok()),
            user: (*words.get(user)?).to_owned(),
            resident_bytes: words[resident].parse().ok().and_then(|kib: u64| kib.checked_mul(1024)),
            name: if header.last() == Some(&"NAME") {
                words[state + 1..].join(" ")
            } else {
                (*words.last()?).to_owned()
            },
        })
    };
    let processes: Vec<_> = lines.filter_map(process).collect();
    (!processes.is_empty()).then_some(processes)
}

/// The pids of an app's processes. A manifest can give them any name, and they are then known by their user.
pub(crate) fn pids_of(app: &App, all: &[Process]) -> Vec<u32> {
    let named: Vec<_> =
        all.iter().filter(|process| belongs_to(&process.name, &app.package)).map(|process| process.pid).collect();
    match app.own_uid() {
        Some(uid) if named.is_empty() => {
            all.iter().filter(|process| users::uid_of(&process.user) == Some(uid)).map(|process| process.pid).collect()
        }
        _ => named,
    }
}

/// For the processes that have `text` among their arguments.
pub(crate) fn search(text: &str) -> Command {
    Command::new("pgrep").args(["-f", text])
}

pub(crate) fn search_children(parents: &[u32]) -> Command {
    Command::new("pgrep").arg("-P").arg(parents.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
}

/// The pids that a search found.
pub(crate) fn found(output: &Output) -> Option<Vec<u32>> {
    // `pgrep` exits with 1 when nothing matches.
    if ![0, 1].contains(&output.exit_code) {
        return None;
    }
    output.text().split_whitespace().map(|pid| pid.parse().ok()).collect()
}

/// Exits with 0 while the process exists.
pub(crate) fn probe(pid: u32) -> Command {
    Command::new("stat").args(["-c", "%n", &format!("/proc/{pid}")])
}
