//! Long-lived shells on the device, so that a command costs one round trip and no new connection.
//!
//! A request is one line of script. Its reply is the command's stdout, then `MARK code stderr MARK`, all on the
//! shell's stdout. The mark is random and is known only to the shell, so no output can imitate it.

use std::sync::Mutex;

use android_ctl_support::{locked, random_token};
use memchr::memmem;

use super::{
    Command, Output, Process, ProcessEvent,
    process::{LARGEST_OUTPUT, too_much_output},
    warm::Loan,
};
use crate::types::{Code, Error, Result};

/// The script that a backend starts, as the leader of a process group.
///
/// - The first `cat` ends when the link does, however that happens, and the whole group is then killed. adbd's
///   own hang-up reaches only the outermost shells, and must not end the one that does the killing.
/// - `: |` leaves an empty pipe on descriptor 3 for commands to have as stdin, and the last `cat` makes stdout a pipe:
///   SELinux lets `cmd` hand only pipes to the system server.
pub(crate) const LAUNCHER: &str = "{ trap '' HUP; cat; kill -KILL -- -$$; } | { : | { sh 3<&0 0<&4 4<&- 2>/dev/null; kill -KILL -- -$$; }; } 4<&0 | cat";

/// The same shell for a channel that has pipes already, and ends the group by itself.
pub(crate) const WATCHED: &str = "{ : | sh 3<&0 0<&4 4<&- 2>/dev/null; } 4<&0";

/// Defines `_exec`, which replaces the shell with a program. mksh's own `exec` would prefer a builtin of that name,
/// and builtins such as `test` evaluate their arguments.
pub(crate) const EXEC: &str = r#"_exec() { _p=$1; shift; IFS=:; for _d in $PATH; do [[ $_p != */* && -x $_d/$_p ]] && _p=$_d/$_p; done; [[ $_p = */* ]] || _p=/system/bin/$_p; exec "$_p" "$@"; }; "#;

/// The script for a program on a channel of its own, run as the leader of a process group.
///
/// adbd's hang-up reaches only the outermost shell. So a watcher waits for the input to end, and kills the group. Each
/// `cat` lasts until every process that could print has gone, which keeps the watcher alive for as long.
pub(crate) fn own_channel(command: &Command) -> Result<Vec<u8>> {
    let (before, after) = if command.takes_input() {
        ("", "")
    } else {
        (
            "exec 3<&0; { read _x <&3; kill -KILL -- -$$; } >/dev/null 2>&1 & _w=$!; exec 3<&-; set -o pipefail; : | { ",
            " 2>&1 >&4 4>&- | cat >&2; } 4>&1 | cat; _c=$?; kill -KILL $_w; exit $_c",
        )
    };
    let mark = command.mark.as_deref().unwrap_or_default();
    Ok([format!(": {mark}; {EXEC}{before}_exec ").into_bytes(), command.shell_line()?, after.into()].concat())
}

pub(super) const MOST_IDLE_SHELLS: usize = 4;

/// One shell. It is dropped, which ends whatever it runs, unless a request completes.
pub(crate) struct ResidentShell {
    process: Process,
    replies: Replies,
    /// Script that has yet to be sent. The set-up travels with the first request.
    unsent: Vec<u8>,
    /// Set if the shell belongs to the warm process.
    pub(crate) loan: Option<Loan>,
}

impl ResidentShell {
    /// Takes over a process that runs [`LAUNCHER`] or [`WATCHED`].
    pub(crate) fn new(process: Process) -> Result<Self> {
        let mark = random_token(12)?;
        let setup = format!(
            "{EXEC}exec 5>&1; _run() {{ e=$(_exec \"$@\" 2>&1 >&5 <&3 3<&- 5>&-); print -rn -- \"{mark}$? ${{e}}{mark}\"; }}\n"
        );
        Ok(Self { process, replies: Replies::new(mark), unsent: setup.into_bytes(), loan: None })
    }

    /// Goes on with a shell that an earlier borrower set up.
    pub(crate) fn resume(loan: Loan, mark: String) -> Self {
        Self { process: loan.process(), replies: Replies::new(mark), unsent: Vec::new(), loan: Some(loan) }
    }

    pub(crate) fn mark(&self) -> &str {
        &self.replies.mark
    }

    pub(crate) async fn run_all(&mut self, commands: &[Command]) -> Result<Vec<Output>> {
        let mut script = std::mem::take(&mut self.unsent);
        for command in commands {
            script.extend([b"_run ", command.shell_line()?.as_slice(), b"\n"].concat());
        }
        self.process.input.write(&script).await?;
        let mut outputs = Vec::with_capacity(commands.len());
        while outputs.len() < commands.len() {
            match self.process.output.next().await? {
                ProcessEvent::Stdout(bytes) => self.replies.push(&bytes)?,
                ProcessEvent::Stderr(_) => continue,
                ProcessEvent::Exit(code) => {
                    return Err(Error::new(
                        Code::Disconnected,
                        format!("the shell on the device ended with code {code}"),
                    ));
                }
            }
            outputs.extend(std::iter::from_fn(|| self.replies.pop()));
            if outputs.len() < commands.len() {
                // The adb server holds the rest of a reply until the first part is acknowledged, and TCP delays a
                // bare acknowledgement by 40 ms. An empty line carries it at once.
                self.process.input.write(b"\n").await?;
            }
        }
        Ok(outputs)
    }

    /// An idle shell prints nothing, so any event means that it or its link has ended.
    async fn is_alive(&mut self) -> bool {
        tokio::select! {
            biased;
            _ = self.process.output.next() => false,
            () = tokio::task::yield_now() => true,
        }
    }
}

/// The shells that are not in use.
#[derive(Default)]
pub(crate) struct ShellPool(Mutex<Vec<ResidentShell>>);

impl ShellPool {
    pub(crate) async fn take(&self) -> Option<ResidentShell> {
        loop {
            let mut shell = locked(&self.0).pop()?;
            if shell.is_alive().await {
                return Some(shell);
            }
        }
    }

    /// A borrowed shell returns to the warm process.
    pub(crate) async fn give_back(&self, shell: ResidentShell) {
        if let Some(loan) = shell.loan {
            return loan.give_back().await;
        }
        let mut idle = locked(&self.0);
        if idle.len() < MOST_IDLE_SHELLS {
            idle.push(shell);
        }
    }

    /// Runs the commands in `shell`, and returns it to the pool unless that failed.
    pub(crate) async fn run_all(&self, mut shell: ResidentShell, commands: &[Command]) -> Result<Vec<Output>> {
        let outputs = shell.run_all(commands).await;
        match &outputs {
            Ok(_) => self.give_back(shell).await,
            Err(error) if error.code() == Code::Disconnected => locked(&self.0).clear(),
            Err(_) => {}
        }
        outputs
    }
}

/// Cuts a shell's output into replies.
struct Replies {
    mark: String,
    buffer: Vec<u8>,
    /// No mark starts before this offset, so a large output is searched once.
    searched: usize,
}

impl Replies {
    fn new(mark: String) -> Self {
        Self { mark, buffer: Vec::new(), searched: 0 }
    }

    fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() > LARGEST_OUTPUT { Err(too_much_output()) } else { Ok(()) }
    }

    fn pop(&mut self) -> Option<Output> {
        let mark = self.mark.as_bytes();
        let Some(offset) = memmem::find(&self.buffer[self.searched..], mark) else {
            self.searched = self.buffer.len().saturating_sub(mark.len());
            return None;
        };
        self.searched += offset;
        let start = self.searched + mark.len();
        let end = start + memmem::find(&self.buffer[start..], mark)?;
        let trailer = String::from_utf8_lossy(&self.buffer[start..end]).into_owned();
        let (code, stderr) = trailer.split_once(' ').unwrap_or_default();
        let rest = self.buffer.split_off(end + mark.len());
        let mut stdout = std::mem::replace(&mut self.buffer, rest);
        stdout.truncate(std::mem::take(&mut self.searched));
        Some(Output::new(stdout, stderr, code.parse().unwrap_or(-1)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MARK: &str = "0123456789abcdef01234567";

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn replies_survive_any_packet_size(
            sent in prop::collection::vec((any::<Vec<u8>>(), "\\PC*", 0..256), 1..4),
            packet_size in 1..80usize,
        ) {
            let sent: Vec<_> = sent.into_iter().map(|(out, err, code)| Output::new(out, err, code)).collect();
            let wire = sent.iter().flat_map(|reply| {
                [reply.stdout.clone(), format!("{MARK}{} {}{MARK}", reply.exit_code, reply.stderr).into_bytes()].concat()
            });
            let (mut replies, mut received) = (Replies::new(MARK.into()), Vec::new());
            for packet in wire.collect::<Vec<_>>().chunks(packet_size) {
                replies.push(packet).unwrap();
                received.extend(std::iter::from_fn(|| replies.pop()));
            }
            prop_assert_eq!(received, sent);
            prop_assert!(replies.buffer.is_empty());
        }
    }
}
