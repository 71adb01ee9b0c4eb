//! Questions for a person, and their single-use answers.

use std::{fmt, sync::Mutex, time::Duration};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::Grant;
use crate::{
    Code, Error, Result, Risk,
    device::{Change, described},
    locked,
    oversight::Verdict,
    random_token,
    text::{quoted, unmistakable, word},
};

/// An approval that nobody uses lapses after this long.
const LIFETIME: Duration = Duration::from_secs(120);

/// A change that waits for a person. Its `Display` is the prompt to show them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// Whether an answer can stand for later calls. Where it cannot, such an answer approves once.
    pub can_stand: bool,
}

impl fmt::Display for ApprovalRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let action = described(&self.action, self.package.as_deref());
        let first = format!("{action} on {} (risk: {})", word(&self.device), self.risk);
        let commands = self.commands.iter().map(|command| format!("  $ {command}"));
        let reason = self.reason.iter().map(|reason| format!("  the caller's reason: {}", quoted(reason)));
        let lines: Vec<_> = [first].into_iter().chain(commands).chain(reason).map(|line| unmistakable(&line)).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// What a person said.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Answer {
    /// Do it, once.
    Approve,
    /// Do it, and ask this connection no more about this operation and package on this device, up to this risk. For
    /// typed calls, the connection is the [`Device`](crate::Device).
    ApproveForConnection,
    /// The same for every connection and device: it is added to the user's `android-ctl.toml`.
    ApproveAlways,
    /// Do not.
    Decline,
    /// A client said no, with no sign that a person saw the question. One who is at a
    /// [`Desk`](crate::oversight::Desk) is still asked.
    DeclineUnseen,
    /// The question could not be shown. It stays open only if a person is at a [`Desk`](crate::oversight::Desk).
    Unreachable,
    /// No answer yet: the call fails with [`Code::ApprovalRequired`] and the request stays pending. After
    /// [`Device::answer_approval`](crate::Device::answer_approval), the same call goes through once.
    Defer,
}

/// A way to reach a person. Without one, or a [`Desk`](crate::oversight::Desk), whatever needs approval is refused.
#[async_trait]
pub trait Approver: Send + Sync + 'static {
    /// Puts the request to a person. Nothing has been changed on the device yet. The future is dropped if the
    /// time runs out, the call is cancelled or the question is answered elsewhere.
    async fn ask(&self, request: &ApprovalRequest) -> Answer;
}

impl fmt::Debug for dyn Approver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Approver")
    }
}

struct Entry {
    request: ApprovalRequest,
    change: Change,
    grant: Option<Grant>,
    expires: Instant,
    /// Who approved it, once somebody has.
    approval: Option<Verdict>,
}

/// One device's open questions and unused approvals.
#[derive(Default)]
pub(crate) struct Approvals(Mutex<Vec<Entry>>);

/// Takes a request back when dropped, answered or not.
pub(crate) struct Withdrawal<'a>(&'a Approvals, Option<String>);

impl Withdrawal<'_> {
    pub(crate) fn keep(mut self) {
        self.1 = None;
    }
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.0.with_current(|entries| entries.retain(|entry| Some(&entry.request.id) != self.1.as_ref()));
    }
}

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
        grant: Option<Grant>,
        reason: Option<String>,
        lifetime: Duration,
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
            can_stand: grant.is_some(),
        };
        let expires = Instant::now() + lifetime;
        let entry = Entry { request: request.clone(), change: change.clone(), grant, expires, approval: None };
        self.with_current(|entries| entries.push(entry));
        Ok(request)
    }

    pub(crate) fn withdraw_on_drop(&self, id: &str) -> Withdrawal<'_> {
        Withdrawal(self, Some(id.to_owned()))
    }

    /// Returns what would stand if the person let it.
    pub(crate) fn approve(&self, id: &str, by: Verdict) -> Result<Option<Grant>> {
        self.with_current(|entries| {
            let at = unanswered(entries, id)?;
            (entries[at].approval, entries[at].expires) = (Some(by), Instant::now() + LIFETIME);
            Ok(entries[at].grant.clone())
        })
    }

    pub(crate) fn decline(&self, id: &str) -> Result<ApprovalRequest> {
        self.with_current(|entries| unanswered(entries, id).map(|at| entries.remove(at).request))
    }

    /// Uses up the approval for exactly this change, if there is one, and says who gave it.
    pub(crate) fn redeem(&self, change: &Change) -> Option<Verdict> {
        self.with_current(|entries| {
            let found = entries.iter().position(|entry| entry.approval.is_some() && entry.change == *change)?;
            entries.remove(found).approval
        })
    }

    pub(crate) fn pending(&self) -> Vec<ApprovalRequest> {
        self.with_current(|entries| {
            entries.iter().filter(|entry| entry.approval.is_none()).map(|entry| entry.request.clone()).collect()
        })
    }
}

fn unanswered(entries: &[Entry], id: &str) -> Result<usize> {
    entries.iter().position(|entry| entry.request.id == id && entry.approval.is_none()).ok_or_else(lapsed)
}

fn lapsed() -> Error {
    Error::new(Code::ApprovalRequired, "the request for approval has expired or was already answered")
        .with_hint("make the call again")
}
