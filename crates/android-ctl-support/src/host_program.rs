//! Running a program on this computer.

use std::{
    ffi::OsStr,
    io,
    path::Path,
    process::{Command, Output, Stdio},
    time::Duration,
};

use tokio::process::Child;

use crate::{platform, redact::SECRET_PREFIX};

/// A program to start. It has no input and never shares our output, which may be carrying MCP.
#[must_use]
pub struct HostProgram {
    command: Command,
    stdout: Option<Stdio>,
    stderr: Option<Stdio>,
}

impl HostProgram {
    /// With no arguments, in this process's folder and environment.
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(program);
        command.stdin(Stdio::null());
        Self { command, stdout: None, stderr: None }
    }

    /// Adds arguments. No shell reads them.
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Unsets an environment variable.
    pub fn env_remove(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    /// Unsets each variable of this process whose name, in capitals, is not wanted.
    pub fn keeping_variables(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        for (name, _) in std::env::vars_os().filter(|(name, _)| !is_wanted(&name.to_string_lossy().to_uppercase())) {
            self.command.env_remove(name);
        }
        self
    }

    /// Unsets the user's secrets, which would otherwise stay readable for as long as it runs.
    pub fn without_secrets(self) -> Self {
        self.keeping_variables(|name| !name.starts_with(SECRET_PREFIX))
    }

    /// Sets the folder that it runs in.
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// Sets where its input comes from.
    pub fn stdin(mut self, source: impl Into<Stdio>) -> Self {
        self.command.stdin(source);
        self
    }

    /// Sets where its output goes.
    pub fn stdout(self, sink: impl Into<Stdio>) -> Self {
        Self { stdout: Some(sink.into()), ..self }
    }

    /// Sets where its errors go.
    pub fn stderr(self, sink: impl Into<Stdio>) -> Self {
        Self { stderr: Some(sink.into()), ..self }
    }

    /// Puts it in a process group of its own, so that a Ctrl-C in this terminal does not reach it.
    pub fn in_own_group(mut self) -> Self {
        platform::detach(&mut self.command);
        self
    }

    /// For a program that outlives this process, and so must not hold open what our caller is waiting for.
    #[cfg_attr(not(unix), expect(unused_mut, reason = "on Windows every program is started so"))]
    pub fn inheriting_nothing(mut self) -> Self {
        #[cfg(unix)]
        platform::withhold_descriptors(&mut self.command);
        self
    }

    fn into_command(mut self, default_output: fn() -> Stdio) -> Command {
        // Even a program that we wait for may leave another behind, as adb does its server.
        #[cfg(windows)]
        platform::withhold_standard_handles();
        self.command.stdout(self.stdout.unwrap_or_else(default_output));
        self.command.stderr(self.stderr.unwrap_or_else(default_output));
        self.command
    }

    /// Runs it to its end, and collects its output. Dropping the future kills it.
    pub async fn run(self) -> io::Result<Output> {
        let mut command = tokio::process::Command::from(self.into_command(Stdio::piped));
        let child = command.kill_on_drop(true).spawn()?;
        child.wait_with_output().await
    }

    /// As [`run`](Self::run). After `limit` it is killed, and the error is of the kind [`io::ErrorKind::TimedOut`].
    pub async fn run_within(self, limit: Duration) -> io::Result<Output> {
        tokio::time::timeout(limit, self.run()).await?
    }

    /// Starts it with its output piped, as the leader of a new [`ProcessGroup`](platform::ProcessGroup).
    ///
    /// Dropping the child leaves the program running, and the runtime reaps it when it exits.
    pub fn spawn_in_own_group(self) -> io::Result<Child> {
        tokio::process::Command::from(self.in_own_group().into_command(Stdio::piped)).spawn()
    }

    /// Starts it to outlive this process, with its output discarded. It needs no runtime.
    pub fn detach(self) -> io::Result<std::process::Child> {
        self.in_own_group().inheriting_nothing().into_command(Stdio::null).spawn()
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn output_is_collected_and_a_late_program_times_out() {
        let shell = |script| HostProgram::new("sh").args(["-c", script]);
        let output = shell("cat; echo $WORD; exit 3").env("WORD", "a b").run().await.unwrap();
        assert_eq!((output.stdout.as_slice(), output.status.code()), (&b"a b\n"[..], Some(3)));
        let late = shell("exec sleep 60").run_within(Duration::from_millis(20)).await;
        assert_eq!(late.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
