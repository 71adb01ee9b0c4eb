//! A caller's own command.

use std::time::Duration;

use android_ctl_support::text::barred;

use super::tail::Tail;
use crate::{
    backend::{Command, Privilege, ProcessEvent},
    engine::{Context, News, Operation, operation},
    policy::shell,
    types::{Audience, Category, Change, Code, Error, Info, Outcome, Report, Result, Risk, Verification, record},
};

const DEFAULT_LIMIT: Duration = Duration::from_secs(60);
const KEPT: usize = 1 << 20;
const KEPT_FOR_AGENTS: usize = 16 * 1024;

operation! {
    /// Run a command in the device's shell.
    ///
    /// Everyday commands that only read, and pipelines of them, are a read. Whatever is unknown or computed is
    /// destructive, and a change is never verified: prefer an operation that does the job.
    ///
    /// Unless `check` is false, an exit code other than 0 is an error. Its input is empty. After 60 s or the timeout it is ended, with its
    /// process group; as a task it has no limit. The result keeps the last 1 MiB of each stream, or 16 KiB for an
    /// agent, as text.
    ///
    /// Keywords: adb shell, shell command, execute, exec, arbitrary command, raw command, terminal, dumpsys, bash.
    Shell as shell {
        /// As for `sh -c`.
        command: String,
    }
    optional {
        /// Whether it must exit with 0. Default true.
        check: bool,
    }
}

record! {
    /// What a command printed.
    ShellOutput {
        /// Standard output.
        stdout: String,
        /// Standard error.
        stderr: String,
        /// Its exit code, if it ended by itself.
        exit_code: Option<i32>,
        /// How much came before what is kept.
        dropped_bytes: u64,
    }
}

impl ShellOutput {
    fn ending(&self) -> String {
        format!("the command exited with {}", self.exit_code.unwrap_or_default())
    }

    fn printed(&self) -> String {
        let dropped = (self.dropped_bytes > 0).then(|| format!("{} earlier bytes were dropped", self.dropped_bytes));
        let stderr = (!self.stderr.is_empty()).then(|| format!("stderr:\n{}", barred(&self.stderr)));
        let parts = dropped.into_iter().chain([barred(&self.stdout)]).chain(stderr);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl Report for ShellOutput {
    fn text(&self) -> String {
        format!("{}\n{}", self.ending(), self.printed()).trim_end().to_owned()
    }

    fn closing(&self) -> Option<String> {
        Some(self.ending())
    }
}

impl Operation for Shell {
    type Output = ShellOutput;
    const INFO: Info = Info::new("shell", Category::Tasks, Risk::Read)
        .may_change()
        .positional(1)
        .open_ended()
        .only_for(Audience::ShellUsers);

    async fn run(self, cx: &Context) -> Result<Outcome<ShellOutput>> {
        if self.command.trim().is_empty() || self.command.starts_with(['-', '+']) {
            return Err(Error::invalid("a command cannot be empty, or start with - or +"));
        }
        let (risk, script) = shell::classify(&self.command);
        let verification = if risk == Risk::Read { Verification::Observed } else { Verification::Unobservable };
        let risk = if cx.device.identity().privilege == Privilege::Root { Risk::Root } else { risk };
        let change = Change::new(risk, "run a shell command", vec![Command::new("sh").args(["-c", &script])]);
        // A command can do what any operation does, so it must not be an agent's way round a rule.
        let is_guarded = cx.policy().is_agent() && cx.policy().holds_back_any(cx.catalog().infos(), risk);
        let mut stream = cx
            .authorize(change.decided(is_guarded.then_some(crate::types::Decision::Ask)))?
            .spawn_next()
            .await?
            .however_quiet();
        let kept = if cx.policy().is_agent() { KEPT_FOR_AGENTS } else { KEPT };
        let mut streams = [(); 2].map(|()| (encoding_rs::UTF_8.new_decoder_without_bom_handling(), Tail::default()));
        let reading = async {
            loop {
                let (bytes, stderr) = match stream.event().await? {
                    ProcessEvent::Stdout(bytes) => (bytes, false),
                    ProcessEvent::Stderr(bytes) => (bytes, true),
                    ProcessEvent::Exit(code) => return Ok(code),
                };
                let (decoder, tail) = &mut streams[usize::from(stderr)];
                let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                _ = decoder.decode_to_string(&bytes, &mut text, false);
                tail.push(&text, kept);
                cx.tell(News::Output { text, bytes, stderr }).await;
            }
        };
        let limit = cx.explicit_timeout().unwrap_or(if cx.invocation.caller.process_tag.is_some() {
            Duration::MAX
        } else {
            DEFAULT_LIMIT
        });
        let ending = tokio::time::timeout(limit, reading)
            .await
            .unwrap_or_else(|_| Err(Error::new(Code::Timeout, format!("the command was stopped after {limit:.0?}"))));
        let [stdout, stderr] = streams.map(|(_, mut tail)| {
            tail.cut(kept);
            tail
        });
        let dropped_bytes = stdout.dropped + stderr.dropped;
        let output = ShellOutput {
            stdout: stdout.text,
            stderr: stderr.text,
            exit_code: ending.as_ref().ok().copied(),
            dropped_bytes,
        };
        let error = match ending {
            Ok(code) if code == 0 || self.check == Some(false) => return Ok(Outcome::new(verification, output)),
            Ok(_) => Error::new(Code::CommandFailed, output.ending()),
            Err(error) => error,
        };
        Err(error.with_streamed_view(output.printed()).with_detail("output", output))
    }
}
