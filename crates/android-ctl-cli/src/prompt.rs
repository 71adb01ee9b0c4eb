//! Asking the person at the terminal.

use std::{
    io::{self, Write},
    time::Duration,
};

use android_ctl_core::{Answer, ApprovalRequest, Approver, quoted};
use async_trait::async_trait;
use tokio::{sync::Mutex, task::JoinHandle};

/// A line that is already waiting arrives well within this.
const TYPED_AHEAD: Duration = Duration::from_millis(100);

/// A read of stdin cannot be cancelled, so the next question reuses the read of one that was withdrawn.
struct Input(Option<JoinHandle<Option<String>>>);

/// A fleet's devices ask at once, and an answer must be to the question above it.
static INPUT: Mutex<Input> = Mutex::const_new(Input(None));

impl Input {
    async fn line(&mut self) -> Option<String> {
        let read = || tokio::task::spawn_blocking(|| io::stdin().lines().next()?.ok());
        let line = self.0.get_or_insert_with(read).await;
        self.0 = None;
        Some(line.ok()??.trim().to_owned())
    }
}

/// The next line, or `None` when the input has ended.
pub(crate) async fn line() -> Option<String> {
    INPUT.lock().await.line().await
}

/// The line that is typed after `question` is shown. What was typed before is no answer to it.
pub(crate) async fn reply_to(question: &str) -> Option<String> {
    let mut input = INPUT.lock().await;
    // Discard a half-typed line. It is still in the terminal's buffer, where no read can see it.
    #[cfg(unix)]
    let _ = rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush);
    while let Ok(early) = tokio::time::timeout(TYPED_AHEAD, input.line()).await {
        early?;
    }
    _ = write!(io::stderr(), "{question} ");
    input.line().await
}

pub(crate) struct TerminalApprover {
    /// Whether the caller will make more calls, for which an approval could be remembered.
    has_connection: bool,
}

impl TerminalApprover {
    pub(crate) const OWN: Self = Self { has_connection: false };
    pub(crate) const FOR_OTHERS: Self = Self { has_connection: true };
}

#[async_trait]
impl Approver for TerminalApprover {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let package = request.package.as_deref().map(|package| format!("in {}", quoted(package)));
        let package = package.unwrap_or_else(|| "with any arguments".to_owned());
        let what = format!("every {} {package}", request.operation.escape_default());
        let mut choices = vec![("yes", "once".to_owned(), Answer::Approve)];
        if request.can_stand {
            if self.has_connection {
                let meaning = format!("allow {what}, until this caller disconnects");
                choices.push(("connection", meaning, Answer::ApproveForConnection));
            }
            choices.push(("always", format!("allow {what}, for every caller from now on"), Answer::ApproveAlways));
        }
        let menu: String = choices.iter().map(|(word, meaning, _)| format!("\n  {word}: {meaning}")).collect();
        let reply =
            reply_to(&format!("{request}\nAnswer with a word or its first letter:{menu}\nAllow this? [no]")).await;
        let reply = reply.unwrap_or_default().to_lowercase();
        let chosen = choices.into_iter().find(|(word, ..)| reply == *word || reply == word[..1]);
        chosen.map_or(Answer::Decline, |(.., answer)| answer)
    }
}
