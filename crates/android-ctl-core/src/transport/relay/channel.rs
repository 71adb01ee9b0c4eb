//! One shell behind a launcher: the handshake, and then running one program with separate output streams.

use std::time::Duration;

use async_trait::async_trait;

use super::frames::{self, Demultiplexer, END_OF_INPUT, Part};
use crate::{
    backend::{Command, Privilege, Process, ProcessEvent, ProcessInput, ProcessOutput, resident::EXEC},
    types::{Code, Error, Result},
};

const LONGEST_ERROR_OUTPUT: usize = 8 * 1024;

/// Passes input on, and kills the process group at a hang-up or when the link ends.
///
/// The end of input and the hang-up are words of their own, because the end of the stream cannot stand for them:
/// Shizuku's server leaks each shell's input to every later one, which then keeps it open.
///
/// mksh keeps hidden copies of its output, so only becoming a new shell closes it. `+U` has it count bytes.
const LISTEN: &str = concat!(
    r#"_listen() { trap '' HUP; set +U; print $BASHPID; while read -r _n && [[ $_n != exit ]]; do [[ $_n = 0 ]] && "#,
    r#"exec /system/bin/sh -c 'while read -r n && [[ $n != exit ]]; do :; done; kill -KILL -- -$0' $$ >/dev/null; "#,
    r#"IFS= read -rN "$_n" _t && print -n -- "$_t"; done; kill -KILL -- -$$; }; "#,
);

/// Turns standard error into notes, each short enough that a pipe keeps it in one piece among the output.
const REPORT: &str =
    r#"_report() { while IFS= read -rn 2048 _t || [[ -n $_t ]]; do print -rn -- "${_m}e$_t$_m"; done; }; "#;

/// Why a launcher gave no shell.
pub(crate) enum StartFailure {
    /// It is still running, and has not answered.
    TimedOut,
    /// It exited, and printed this.
    Exited(String),
}

/// A shell that has answered, and has been sent nothing of a caller's.
pub(crate) struct Channel {
    shell: Process,
    demultiplexer: Demultiplexer,
    pub(super) uid: u32,
}

impl Channel {
    /// Takes over a launcher that is to lead to `sh`. The inner error is the launcher's own.
    pub(super) async fn handshake(
        mut shell: Process,
        mark: &str,
        timeout: Duration,
    ) -> Result<Result<Self, StartFailure>> {
        let mut demultiplexer = Demultiplexer::new()?;
        // - rish never reads a shell's errors, and a shell that fills that stream stops.
        // - `su` passes on Termux's folder and its umask, which would close new files to everyone else.
        // - Only the leader of a process group can kill all that it started.
        // - The mark of notes is sent after the last `exec`, so that no process list shows it.
        let setup_script = format!(
            "exec 2>/dev/null; cd /; umask 022; export TMPDIR=/data/local/tmp; _s=; kill -0 -- -$$ || _s=setsid; \
             exec $_s /system/bin/sh -s {mark}\n_m='{}'; print -rn -- \"${{_m}}u$(id -u)$_m\"\n",
            demultiplexer.mark
        );
        // If the write fails, the launcher has exited, and its output will say why.
        _ = shell.input.write(setup_script.as_bytes()).await;
        let mut printed = Vec::new();
        let answering = async {
            loop {
                let text = match demultiplexer.pop()? {
                    Some(Part::Note(note)) => return number(&note, b'u').map(Some),
                    Some(Part::Output(text)) => text,
                    None => match shell.output.next().await? {
                        ProcessEvent::Stdout(bytes) => {
                            demultiplexer.push(&bytes);
                            continue;
                        }
                        ProcessEvent::Stderr(text) => text,
                        ProcessEvent::Exit(_) => return Ok(None),
                    },
                };
                printed.extend(text.iter().take(LONGEST_ERROR_OUTPUT - printed.len()));
            }
        };
        Ok(match tokio::time::timeout(timeout, answering).await.ok().transpose()? {
            Some(Some(uid)) => Ok(Self { shell, demultiplexer, uid }),
            Some(None) => Err(StartFailure::Exited(String::from_utf8_lossy(&printed).into_owned())),
            None => Err(StartFailure::TimedOut),
        })
    }

    pub(super) fn privilege(&self) -> Privilege {
        if self.uid == 0 { Privilege::Root } else { Privilege::Shell }
    }

    /// Runs a program with pipes on all three descriptors. The last `cat` lasts until all that could print has gone.
    pub(super) async fn start(mut self, command: &Command) -> Result<Process> {
        let before = format!("{EXEC}{LISTEN}{REPORT}_listen | {{ read -r _w; set -o pipefail; {{ _exec ");
        let after = " 2>&1 >&4 4>&- | _report; } 4>&1 | cat; print -rn -- \"${_m}x$?$_m\"; kill -KILL $_w; }; exit\n";
        let input = if command.takes_input() { b"" } else { END_OF_INPUT };
        self.shell.input.write(&[before.as_bytes(), &command.shell_line()?, after.as_bytes(), input].concat()).await?;
        Ok(Process::new(
            Input(self.shell.input),
            Events { shell: self.shell.output, demultiplexer: self.demultiplexer },
        ))
    }
}

fn number<N: std::str::FromStr>(note: &[u8], kind: u8) -> Result<N> {
    let digits = note.strip_prefix(&[kind]).and_then(|digits| str::from_utf8(digits).ok());
    digits.and_then(|digits| digits.parse().ok()).ok_or_else(frames::protocol_error)
}

pub(super) fn shell_lost() -> Error {
    Error::new(Code::Disconnected, "the shell on the device was lost").with_hint("the next call starts a new one")
}

struct Input(Box<dyn ProcessInput>);

#[async_trait]
impl ProcessInput for Input {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for frame in frames::of_input(bytes) {
            self.0.write(&frame).await?;
        }
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        self.0.write(END_OF_INPUT).await
    }
}

struct Events {
    shell: Box<dyn ProcessOutput>,
    demultiplexer: Demultiplexer,
}

#[async_trait]
impl ProcessOutput for Events {
    async fn next(&mut self) -> Result<ProcessEvent> {
        loop {
            match self.demultiplexer.pop()? {
                Some(Part::Output(bytes)) => return Ok(ProcessEvent::Stdout(bytes)),
                Some(Part::Note(note)) => {
                    return match note.strip_prefix(b"e") {
                        Some(text) => Ok(ProcessEvent::Stderr(text.to_vec())),
                        None => number(&note, b'x').map(ProcessEvent::Exit),
                    };
                }
                None => match self.shell.next().await? {
                    ProcessEvent::Stdout(bytes) => self.demultiplexer.push(&bytes),
                    ProcessEvent::Stderr(_) => {}
                    // rish always exits with 0, and Magisk does after a signal.
                    ProcessEvent::Exit(_) => return Err(shell_lost()),
                },
            }
        }
    }
}
