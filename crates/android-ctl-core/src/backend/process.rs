//! A running program with byte streams.

use async_trait::async_trait;

use super::Output;
use crate::types::{Code, Error, Result};

/// The most output that is held in memory for one command. A picture of a large display is about 20 MiB.
pub(crate) const LARGEST_OUTPUT: usize = 64 << 20;

pub(crate) fn too_much_output() -> Error {
    Error::new(Code::CommandFailed, "a device command printed more than the limit of 64 MiB")
}

/// Something that a running program did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProcessEvent {
    /// It wrote to standard output.
    Stdout(Vec<u8>),
    /// It wrote to standard error.
    Stderr(Vec<u8>),
    /// It ended, with this exit code. Nothing follows.
    Exit(i32),
}

/// The standard input of a [`Process`].
#[async_trait]
pub trait ProcessInput: Send {
    /// Sends bytes to the program.
    async fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Gives the program end of file.
    async fn close(&mut self) -> Result<()>;
}

/// The output and the end of a [`Process`].
#[async_trait]
pub trait ProcessOutput: Send {
    /// Waits for the next event. Dropping the future loses nothing.
    async fn next(&mut self) -> Result<ProcessEvent>;
}

/// A program running on the device. Dropping both halves hangs up on it.
#[non_exhaustive]
pub struct Process {
    /// Its standard input.
    pub input: Box<dyn ProcessInput>,
    /// Its output and exit code.
    pub output: Box<dyn ProcessOutput>,
}

impl Process {
    /// Joins the two halves of a backend's channel.
    pub fn new(input: impl ProcessInput + 'static, output: impl ProcessOutput + 'static) -> Self {
        Self { input: Box::new(input), output: Box::new(output) }
    }

    /// Waits for the program to end, and returns up to 64 MiB that it printed.
    pub async fn finish(mut self) -> Result<Output> {
        let mut stdout = Vec::new();
        let mut stderr = Vec::new();
        while stdout.len() + stderr.len() <= LARGEST_OUTPUT {
            match self.output.next().await? {
                ProcessEvent::Stdout(bytes) => stdout.extend(bytes),
                ProcessEvent::Stderr(bytes) => stderr.extend(bytes),
                ProcessEvent::Exit(code) => return Ok(Output::new(stdout, String::from_utf8_lossy(&stderr), code)),
            }
        }
        Err(too_much_output())
    }
}
