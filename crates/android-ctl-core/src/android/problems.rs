//! Reading one crash or error from its lines.

use std::fmt;

use android_ctl_support::text::{excerpt, printable, quoted, word};

use crate::types::{choice, record};

const MOST_FRAMES: usize = 32;
const FRAMES_SHOWN: usize = 5;

choice! {
    /// What went wrong.
    ProblemKind {
        /// An uncaught Java or Kotlin exception.
        JavaCrash,
        /// A fatal signal.
        NativeCrash,
        /// An app stopped responding.
        Anr,
        /// An error in React Native's JavaScript.
        ReactNative,
        /// An error in Flutter's Dart.
        Flutter,
        /// An exception that an app caught and logged.
        Logged,
    }
}

record! {
    /// A crash, an ANR or an error.
    Problem {
        /// Which.
        kind: ProblemKind,
        /// When it last happened, in the device's time.
        time: String,
        /// How often it happened.
        count: u32,
        /// The process's name.
        process: Option<String>,
        /// Its id.
        pid: Option<u32>,
        /// The thread's name, or its id.
        thread: Option<String>,
        /// What was thrown, then what caused that, down to the root.
        causes: Vec<Cause>,
    }

    /// One link in a chain of causes.
    #[derive(Default)]
    Cause {
        /// The exception's class, or the signal.
        name: Option<String>,
        /// Its message, or the reason.
        message: String,
        /// The top of its stack.
        frames: Vec<String>,
    }
}

/// With `{:#}` it has each whole message and every frame.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} in {}",
            printable(&self.time),
            self.kind,
            self.process.as_deref().map_or("an unknown process".into(), word)
        )?;
        if self.count > 1 {
            write!(f, ", {} times", self.count)?;
        }
        for (at, Cause { name, message, frames }) in self.causes.iter().enumerate() {
            let mut parts = Vec::new();
            if let Some(name) = name {
                parts.push(word(name).into_owned());
            }
            if !message.is_empty() {
                parts.push(if f.alternate() { quoted(message) } else { excerpt(message) });
            }
            write!(f, "\n  {}{}", if at > 0 { "caused by " } else { "" }, parts.join(" "))?;
            for frame in frames.iter().take(if f.alternate() { MOST_FRAMES } else { FRAMES_SHOWN }) {
                write!(f, "\n    at {}", printable(frame))?;
            }
        }
        Ok(())
    }
}

/// The class and message of a line such as `java.io.IOException: closed`.
pub(crate) fn thrown(line: &str) -> Option<(&str, &str)> {
    let (name, message) = line.split_once(':').unwrap_or((line, ""));
    let is_class =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    is_class.then(|| (name, message.trim()))
}

impl Cause {
    fn of(line: &str) -> Self {
        let (name, message) = thrown(line).map_or((None, line), |(name, message)| (Some(name.to_owned()), message));
        Self { name, message: message.to_owned(), frames: Vec::new() }
    }

    fn with_frames<'a>(self, frames: impl Iterator<Item = &'a str>) -> Self {
        let collapse_spaces = |frame: &str| frame.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { frames: frames.take(MOST_FRAMES).map(collapse_spaces).collect(), ..self }
    }
}

fn field<'a>(lines: &'a [String], key: &str) -> Option<&'a str> {
    lines.iter().find_map(|line| line.strip_prefix(key)).map(str::trim)
}

/// `#00 pc …` in a tombstone, and `#0 main …` in Dart. Later threads' stacks start again from 0.
fn numbered_frames(lines: &[String]) -> impl Iterator<Item = &str> {
    let frames = lines.iter().filter_map(|line| line.trim_start().strip_prefix('#')?.split_once(' '));
    let numbered = frames.filter_map(|(number, frame)| Some((number.parse::<usize>().ok()?, frame)));
    numbered.enumerate().take_while(|(at, (number, _))| at == number).map(|(_, (_, frame))| frame)
}

fn java_chain(lines: &[String]) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    let mut is_suppressed = false;
    for line in lines {
        match (line.strip_prefix("Caused by: "), causes.last_mut()) {
            (Some(cause), _) => causes.push(Cause::of(cause)),
            (None, None) => causes.push(Cause::of(line)),
            (None, Some(cause)) => match line.trim_start().strip_prefix("at ") {
                Some(frame) if !is_suppressed && cause.frames.len() < MOST_FRAMES => {
                    cause.frames.push(frame.to_owned())
                }
                None if cause.frames.is_empty() && !line.starts_with('\t') => cause.message.extend(["\n", line]),
                _ => {}
            },
        }
        is_suppressed = line.starts_with("\tSuppressed: ") || is_suppressed && !line.starts_with("Caused by: ");
    }
    causes
}

impl Problem {
    /// From the messages of its lines, of which there is at least one. `pid` is the process that logged them.
    pub(crate) fn read(kind: ProblemKind, time: String, pid: u32, lines: &[String]) -> Self {
        let mut problem =
            Self { kind, time, count: 1, process: None, pid: Some(pid), thread: None, causes: Vec::new() };
        let first = lines.first().map_or("", String::as_str);
        match kind {
            ProblemKind::JavaCrash => problem.read_java_crash(first, lines),
            ProblemKind::NativeCrash => problem.read_native_crash(first, lines),
            ProblemKind::Anr => problem.read_anr(first, lines),
            ProblemKind::Logged => problem.causes = java_chain(lines),
            ProblemKind::ReactNative => problem.causes = vec![react_native_cause(first, lines)],
            ProblemKind::Flutter => problem.causes = vec![flutter_cause(first, lines)],
        }
        problem
    }

    fn read_java_crash(&mut self, first: &str, lines: &[String]) {
        self.thread = first.split_once(": ").map(|(_, thread)| thread.to_owned());
        self.process = field(lines, "Process:").and_then(|line| line.split(", PID").next()).map(str::to_owned);
        let is_heading = |line: &&String| ["Process: ", "PID: "].iter().any(|key| line.starts_with(key));
        let headings = 1 + lines.iter().skip(1).take_while(is_heading).count();
        self.causes = java_chain(&lines[headings..]);
    }

    fn read_native_crash(&mut self, first: &str, lines: &[String]) {
        let value = |key: &str| first.split_once(key)?.1.split([',', '>']).next().map(str::trim);
        self.pid = value("pid: ").and_then(|pid| pid.parse().ok());
        self.thread = value(" name: ").or(value(" tid: ")).map(str::to_owned);
        self.process = first.split_once(">>> ").and_then(|(_, rest)| rest.split(" <<<").next()).map(str::to_owned);
        let (signal, details) =
            field(lines, "signal ").and_then(|line| line.split_once('(')?.1.split_once(')')).unzip();
        let message = field(lines, "Abort message:").or(details).unwrap_or_default().trim_matches([',', ' ', '\'']);
        let cause = Cause { name: signal.map(str::to_owned), message: message.to_owned(), frames: Vec::new() };
        self.causes = vec![cause.with_frames(numbered_frames(lines))];
    }

    fn read_anr(&mut self, first: &str, lines: &[String]) {
        self.process = first.split(' ').nth(2).map(str::to_owned);
        self.pid = field(lines, "PID:").and_then(|pid| pid.parse().ok());
        let reason = field(lines, "Reason:").unwrap_or_default();
        self.causes = vec![Cause { message: reason.to_owned(), ..Cause::default() }];
    }
}

fn react_native_cause(first: &str, lines: &[String]) -> Cause {
    // Hermes writes `at f (file)`, and JavaScriptCore `f@file`.
    let frames =
        lines.iter().skip(1).filter_map(|line| line.trim().strip_prefix("at ").or(line.contains('@').then_some(line)));
    Cause::of(first.trim_matches(['[', ']', '\''])).with_frames(frames)
}

fn flutter_cause(first: &str, lines: &[String]) -> Cause {
    let prose = lines.iter().skip(1).take_while(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let cause = match first.split_once("Unhandled Exception: ") {
        Some((_, error)) => Cause::of(error),
        None => Cause { message: prose.map(String::as_str).collect::<Vec<_>>().join(" "), ..Cause::default() },
    };
    cause.with_frames(numbered_frames(lines))
}
