//! A program whose output is read as it comes, in constant memory.

use std::{slice, time::Duration};

use android_ctl_support::locked;

use super::{Context, within};
use crate::{
    backend::{Command, Output, Process, ProcessEvent},
    types::{Code, Error, Result},
};

/// Longer lines are handed over in pieces.
const LONGEST_LINE: usize = 1 << 20;
const LARGEST_STDERR: usize = 64 * 1024;

/// Dropping it ends the program.
pub(crate) struct Stream {
    pub(super) process: Process,
    name: String,
    /// How long it may print nothing; `None` for as long as it likes.
    longest_silence: Option<Duration>,
    unfinished_line: Vec<u8>,
    stderr: Vec<u8>,
    exit_code: Option<i32>,
}

impl Context {
    /// Starts a command that changes nothing.
    pub(crate) async fn watch(&self, command: Command) -> Result<Stream> {
        if self.is_dry_run() {
            locked(&self.progress).queries.push(command.to_string());
        }
        self.spawn(command).await
    }

    /// Runs a command that changes nothing, on a channel of its own.
    pub(crate) async fn query_apart(&self, command: Command) -> Result<Output> {
        let running = async { self.watch(command.clone()).await?.process.finish().await };
        within(self.command_limit(), slice::from_ref(&command), running).await
    }

    /// For a conversation that changes nothing. The caller keeps the time.
    pub(crate) async fn open_socket(&self, address: &str) -> Result<Process> {
        log::debug!("connect to {address}");
        self.device.guarded().backend.open_socket(address).await
    }

    pub(super) async fn spawn(&self, mut command: Command) -> Result<Stream> {
        log::debug!("start {}", command.for_log());
        command.mark = self.invocation.caller.process_tag.clone();
        let guarded = self.device.guarded();
        let starting = guarded.backend.spawn(&command);
        Ok(Stream {
            process: within(self.command_limit(), slice::from_ref(&command), starting).await?,
            name: command.name(),
            longest_silence: Some(self.command_limit().saturating_add(command.duration)),
            unfinished_line: Vec::new(),
            stderr: Vec::new(),
            exit_code: None,
        })
    }
}

impl Stream {
    /// For a program that may have nothing to say, and whose caller keeps the time.
    pub(crate) fn however_quiet(self) -> Self {
        Self { longest_silence: None, ..self }
    }

    pub(crate) async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.process.input.write(bytes).await
    }

    pub(crate) async fn event(&mut self) -> Result<ProcessEvent> {
        let Some(limit) = self.longest_silence else { return self.process.output.next().await };
        tokio::time::timeout(limit, self.process.output.next()).await.unwrap_or_else(|_| {
            Err(Error::new(Code::Timeout, format!("`{}` said nothing for {limit:.0?}", self.name))
                .with_hint("it was stopped; try again, or allow more time"))
        })
    }

    /// The next bytes of standard output, or `None` once the program has ended.
    pub(crate) async fn bytes(&mut self) -> Result<Option<Vec<u8>>> {
        while self.exit_code.is_none() {
            match self.event().await? {
                ProcessEvent::Stdout(bytes) => return Ok(Some(bytes)),
                ProcessEvent::Stderr(bytes) => {
                    self.stderr.extend(bytes.iter().take(LARGEST_STDERR - self.stderr.len()))
                }
                ProcessEvent::Exit(code) => self.exit_code = Some(code),
            }
        }
        Ok(None)
    }

    /// The next whole lines of standard output. Dropping the future loses nothing.
    pub(crate) async fn lines(&mut self) -> Result<Option<String>> {
        let whole = loop {
            let Some(bytes) = self.bytes().await? else { break self.unfinished_line.len() };
            let start = self.unfinished_line.len();
            self.unfinished_line.extend_from_slice(&bytes);
            match memchr::memrchr(b'\n', &bytes) {
                Some(last) => break start + last + 1,
                None if self.unfinished_line.len() > LONGEST_LINE => break self.unfinished_line.len(),
                None => {}
            }
        };
        let lines = (whole > 0).then(|| String::from_utf8_lossy(&self.unfinished_line[..whole]).into_owned());
        self.unfinished_line.drain(..whole);
        Ok(lines)
    }

    /// Standard error and the exit code, once the program has ended.
    pub(crate) fn ending(&self) -> Output {
        Output::new("", String::from_utf8_lossy(&self.stderr), self.exit_code.unwrap_or(-1))
    }

    /// Waits for the end of a program that prints little.
    pub(crate) async fn finish(mut self) -> Result<Output> {
        let mut stdout = Vec::new();
        while let Some(bytes) = self.bytes().await? {
            stdout.extend(bytes.iter().take(LONGEST_LINE - stdout.len()));
        }
        Ok(Output { stdout, ..self.ending() })
    }
}
