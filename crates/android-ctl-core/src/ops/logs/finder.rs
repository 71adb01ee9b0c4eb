//! Picking crashes and errors out of a log of any length, in which the lines of processes are interleaved.

use std::collections::VecDeque;

use super::filter::AppMatcher;
use crate::android::{
    logcat::{Level, Line},
    problems::{Problem, ProblemKind, thrown},
    ps,
};

const MOST_OPEN: usize = 16;
const MOST_LINES: usize = 600;

/// The lines of one problem so far.
struct Block {
    kind: ProblemKind,
    time: String,
    pid: u32,
    tag: String,
    is_from_app: bool,
    lines: Vec<String>,
    /// How many it had at the last look.
    seen: usize,
}

pub(super) struct ProblemFinder {
    pub(super) owner: Option<AppMatcher>,
    with_logged: bool,
    limit: usize,
    open: VecDeque<Block>,
    found: Vec<Problem>,
    total: usize,
}

fn is_part_of_a_trace(message: &str) -> bool {
    message.is_empty() || message.starts_with([' ', '\t', '#']) || message.starts_with("Caused by: ")
}

impl Block {
    fn is_continued_by(&self, line: &Line) -> bool {
        // These are written line by line, and nothing else of the same tag comes between.
        let has_tag_to_itself =
            matches!(self.kind, ProblemKind::JavaCrash | ProblemKind::NativeCrash | ProblemKind::Flutter);
        has_tag_to_itself || line.time == self.time || is_part_of_a_trace(line.message)
    }
}

/// The kinds whose first line cannot be mistaken.
fn heading(line: &Line) -> Option<ProblemKind> {
    let text = line.message;
    Some(match line.tag {
        "AndroidRuntime" if text.starts_with("FATAL EXCEPTION") || text.starts_with("*** FATAL EXCEPTION") => {
            ProblemKind::JavaCrash
        }
        "DEBUG" if text.starts_with("pid: ") && text.contains(">>> ") => ProblemKind::NativeCrash,
        "ActivityManager" if text.starts_with("ANR in ") => ProblemKind::Anr,
        "flutter" if text.contains("Unhandled Exception: ") || text.contains("EXCEPTION CAUGHT BY") => {
            ProblemKind::Flutter
        }
        _ => return None,
    })
}

impl ProblemFinder {
    pub(super) fn new(owner: Option<AppMatcher>, with_logged: bool, limit: usize) -> Self {
        Self { owner, with_logged, limit, open: VecDeque::new(), found: Vec::new(), total: 0 }
    }

    pub(super) fn take(&mut self, line: Line) {
        let is_from_app = self.owner.as_mut().is_some_and(|owner| owner.wrote(&line));
        let heading = heading(&line);
        if let Some(at) = self.open.iter().position(|block| block.pid == line.pid && block.tag == line.tag) {
            let block = &mut self.open[at];
            if heading.is_none() && block.is_continued_by(&line) {
                if block.lines.len() < MOST_LINES {
                    block.lines.push(line.message.to_owned());
                }
                return;
            }
            self.close(at);
        }
        if let Some(kind) = heading.or_else(|| self.non_fatal_kind(&line)) {
            let time = line.time.to_owned();
            let tag = line.tag.to_owned();
            let lines = vec![line.message.to_owned()];
            self.open.push_back(Block { kind, time, pid: line.pid, tag, is_from_app, lines, seen: 0 });
            if self.open.len() > MOST_OPEN {
                self.close(0);
            }
        }
    }

    fn non_fatal_kind(&self, line: &Line) -> Option<ProblemKind> {
        let is_exception = || {
            thrown(line.message)
                .is_some_and(|(name, _)| name.contains('.') && (name.contains("Exception") || name.ends_with("Error")))
        };
        match line.tag {
            "ReactNativeJS" if line.level >= Level::Error && !is_part_of_a_trace(line.message) => {
                Some(ProblemKind::ReactNative)
            }
            _ if self.with_logged && line.level >= Level::Warn && is_exception() => Some(ProblemKind::Logged),
            _ => None,
        }
    }

    fn close(&mut self, at: usize) {
        let Some(block) = self.open.remove(at) else { return };
        let mut problem = Problem::read(block.kind, block.time, block.pid, &block.lines);
        if let Some(owner) = &self.owner {
            // An ANR is logged by the system, under the app's name.
            if !block.is_from_app && !problem.process.as_ref().is_some_and(|name| ps::belongs_to(name, &owner.package))
            {
                return;
            }
            problem.process.get_or_insert_with(|| owner.package.clone());
        }
        let is_same = |other: &Problem| {
            (other.kind, &other.process, &other.causes) == (problem.kind, &problem.process, &problem.causes)
                && (other.process.is_some() || other.pid == problem.pid)
        };
        match self.found.iter().position(is_same).map(|at| self.found.remove(at)) {
            Some(earlier) => {
                problem = Problem {
                    count: earlier.count.saturating_add(1),
                    ..std::cmp::max_by(earlier, problem, |a, b| a.time.cmp(&b.time))
                }
            }
            None => self.total += 1,
        }
        let index = self.found.partition_point(|other| other.time > problem.time);
        self.found.insert(index, problem);
        self.found.truncate(self.limit);
    }

    /// For a log that is followed: the problems that have got no line since the last call, oldest first.
    pub(super) fn take_ended(&mut self) -> Vec<Problem> {
        while let Some(at) = self.open.iter().position(|block| block.seen == block.lines.len()) {
            self.close(at);
        }
        for block in &mut self.open {
            block.seen = block.lines.len();
        }
        self.found.drain(..).rev().collect()
    }

    /// The newest problems, newest first, and how many there were.
    pub(super) fn finish(mut self) -> (Vec<Problem>, usize) {
        while !self.open.is_empty() {
            self.close(0);
        }
        (self.found, self.total)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const CRASH: [&str; 4] = ["FATAL EXCEPTION: main", "Process: a.b, PID: 7", "a.Oops: no", "\tat a.B.c(B.java:1)"];

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_crash_is_found_among_any_lines_of_other_processes(
            noise in prop::collection::vec((0..5usize, 0..5usize, "(FATAL EXCEPTION|pid: >>> |ANR in |Unhandled Exception: |Caused by: |#0 |signal |\tat |a.Error)?\\PC{0,6}"), 0..15),
        ) {
            let mut finder = ProblemFinder::new(None, true, 100);
            let line = |pid, tag, message| Line { time: "1", user: None, pid, tid: pid, level: Level::Error, tag, message };
            for (step, own) in CRASH.into_iter().enumerate() {
                finder.take(line(7, "AndroidRuntime", own));
                for (_, tag, text) in noise.iter().filter(|(after, ..)| *after == step) {
                    finder.take(line(8, ["AndroidRuntime", "DEBUG", "ActivityManager", "flutter", "ReactNativeJS"][*tag], text));
                }
            }
            let shown: Vec<_> = finder.finish().0.iter().map(Problem::to_string).collect();
            prop_assert!(shown.contains(&"1 java_crash in a.b\n  a.Oops \"no\"\n    at a.B.c(B.java:1)".to_owned()));
        }
    }
}
