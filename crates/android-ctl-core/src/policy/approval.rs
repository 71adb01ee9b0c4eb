//! Questions for a person, and their single-use answers.

use std::{fmt, sync::Mutex, time::Duration};

use async_trait::async_trait;
use serde::Serialize;
use tokio::time::Instant;

use crate::{
    Code, Error, Result, Risk,
    device::Change,
    locked, random_token,
    text::{quoted, word},
};

/// A question that nobody answers, or an answer that nobody uses, lapses after this long.
const LIFETIME: Duration = Duration::from_secs(120);

/// A change that waits for a person. Its `Display` is the prompt to show them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ApprovalRequest {
    /// Names this request to [`Device::answer_approval`](crate::Device::answer_approval).
    pub id: String,
    /// The device's serial.
    pub device: String,
    /// The operation's name.
    pub operation: String,
    /// What would be done, in words.
    pub action: String,
    /// The app that it would be done to.
    pub package: Option<String>,
    /// Why it needs approval.
    pub risk: Risk,
    /// The exact commands, with secrets hidden.
    pub commands: Vec<String>,
    /// The caller's own reason. It is unchecked text.
    pub reason: Option<String>,
}

impl fmt::Display for ApprovalRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let package = self.package.as_deref().map(|package| format!(" in {}", word(package))).unwrap_or_default();
        write!(f, "{}{package} on {} (risk: {})", self.action, word(&self.device), self.risk)?;
        self.commands.iter().try_for_each(|command| write!(f, "\n  $ {command}"))?;
        self.reason.iter().try_for_each(|reason| write!(f, "\n  the caller's reason: {}", quoted(reason)))
    }
}

/// What a person said.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Do it, once.
    Approve,
    /// Do not.
    Decline,
    /// No answer yet: the call fails with [`Code::ApprovalRequired`] and the request stays pending. After
    /// [`Device::answer_approval`](crate::Device::answer_approval), the same call goes through once.
    Defer,
}

/// A way to reach a person. Without one, whatever needs approval is refused.
#[async_trait]
pub trait Approver: Send + Sync + 'static {
    /// Puts the request to a person. Nothing has been changed on the device yet.
    async fn ask(&self, request: &ApprovalRequest) -> Answer;
}

struct Entry {
    request: ApprovalRequest,
    change: Change,
    expires: Instant,
    approved: bool,
}

/// One device's open questions and unused approvals.
#[derive(Default)]
pub(crate) struct Approvals(Mutex<Vec<Entry>>);

impl Approvals {
    fn with_current<T>(&self, use_entries: impl FnOnce(&mut Vec<Entry>) -> T) -> T {
        let mut entries = locked(&self.0);
        entries.retain(|entry| entry.expires > Instant::now());
        use_entries(&mut entries)
    }

    pub(crate) fn open(
        &self,
        device: String,
        operation: &str,
        change: &Change,
        reason: Option<String>,
    ) -> Result<ApprovalRequest> {
        let request = ApprovalRequest {
            id: random_token(8)?,
            device,
            operation: operation.to_owned(),
            action: change.action.clone(),
            package: change.package.clone(),
            risk: change.risk,
            commands: change.shown_commands(),
            reason,
        };
        let expires = Instant::now() + LIFETIME;
        let entry = Entry { request: request.clone(), change: change.clone(), expires, approved: false };
        self.with_current(|entries| entries.push(entry));
        Ok(request)
    }

    /// Waits for the approver. A call that is dropped meanwhile takes its question with it.
    pub(crate) async fn put(&self, request: &ApprovalRequest, approver: &dyn Approver) -> Result<Answer> {
        struct Withdrawal<'a>(&'a Approvals, Option<&'a str>);
        impl Drop for Withdrawal<'_> {
            fn drop(&mut self) {
                self.0.with_current(|entries| entries.retain(|entry| Some(entry.request.id.as_str()) != self.1));
            }
        }
        let mut withdrawal = Withdrawal(self, Some(&request.id));
        let answer = tokio::time::timeout(LIFETIME, approver.ask(request)).await.map_err(|_| lapsed())?;
        if answer != Answer::Defer {
            self.answer(&request.id, answer == Answer::Approve)?;
        }
        withdrawal.1 = None;
        Ok(answer)
    }

    pub(crate) fn answer(&self, id: &str, approve: bool) -> Result<()> {
        self.with_current(|entries| {
            let at = entries.iter().position(|entry| entry.request.id == id && !entry.approved).ok_or_else(lapsed)?;
            if approve {
                entries[at].approved = true;
            } else {
                entries.remove(at);
            }
            Ok(())
        })
    }

    /// Uses up the approval for exactly this change, if there is one.
    pub(crate) fn redeem(&self, change: &Change) -> bool {
        self.with_current(|entries| {
            let found = entries.iter().position(|entry| entry.approved && entry.change == *change);
            found.map(|at| entries.remove(at)).is_some()
        })
    }

    pub(crate) fn pending(&self) -> Vec<ApprovalRequest> {
        self.with_current(|entries| entries.iter().filter(|e| !e.approved).map(|e| e.request.clone()).collect())
    }
}

fn lapsed() -> Error {
    Error::new(Code::ApprovalRequired, "the request for approval has expired or was already answered")
        .with_hint("make the call again")
}
