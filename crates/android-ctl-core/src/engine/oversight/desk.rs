//! Questions that any of the user's processes can see, and that a person at another terminal can answer.
//!
//! Each question and each listener is a folder whose owner holds a lock in it, so a process that dies leaves nothing
//! that counts.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_support::{
    FileLock, JsonFile, clock, create_private_folder, poll_until, redact::Redactor, text::wire_name,
};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{AuditEntry, audit_log, halt};
use crate::{
    policy::{Answer, ApprovalRequest, Approver},
    types::{Code, Error, Result},
};

const POLL: Duration = Duration::from_millis(50);
const QUESTIONS: &str = "approvals/questions";
const LISTENERS: &str = "approvals/listeners";
const CONTENT: &str = "content.json";
/// If two people answer at once, the more careful one counts.
const ANSWERS: [Answer; 4] = [Answer::Decline, Answer::Approve, Answer::ApproveForConnection, Answer::ApproveAlways];

#[derive(Serialize, Deserialize)]
struct Question {
    request: ApprovalRequest,
    /// The same for each link to one phone.
    hardware: String,
    /// For the audit log, if its process dies. It is masked already, since only that process knows its secrets.
    if_abandoned: Option<AuditEntry>,
}

/// Removed when dropped.
pub(crate) struct Posting {
    _lock: FileLock,
    folder: TempDir,
}

impl Posting {
    async fn post(board: &Path, content: &impl Serialize) -> Result<Self> {
        let folder = create_private_folder(board).and_then(|()| TempDir::new_in(board));
        let folder = folder.map_err(|cause| Error::io("keep state in", board, &cause))?;
        let lock = FileLock::acquire(&folder.path().join("lock")).await?;
        JsonFile::new(folder.path().join(CONTENT)).save(&content)?;
        Ok(Self { _lock: lock, folder })
    }

    pub(crate) async fn of_question(
        state_folder: &Path,
        request: &ApprovalRequest,
        hardware: String,
        if_abandoned: AuditEntry,
    ) -> Result<Self> {
        let question = Question { request: request.clone(), hardware, if_abandoned: Some(if_abandoned) };
        Self::post(&state_folder.join(QUESTIONS), &question).await
    }

    pub(crate) async fn answer(&self) -> Answer {
        poll_until(POLL, || answer_in(self.folder.path())).await
    }
}

fn answer_in(question: &Path) -> Option<Answer> {
    ANSWERS.into_iter().find(|answer| question.join(wire_name(answer)).exists())
}

/// The content is written once the lock is held, so a folder that has it and no holder is a dead process's.
fn live(state_folder: &Path, board: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let state_folder = state_folder.to_owned();
    let folders = fs::read_dir(state_folder.join(board)).into_iter().flatten().flatten().map(|entry| entry.path());
    folders.filter(|folder| folder.join(CONTENT).exists()).filter(move |folder| {
        let owner = FileLock::watch(&folder.join("lock"));
        if let Ok(None) = owner {
            clear_away(&state_folder, folder);
        }
        owner.is_ok_and(|owner| owner.is_some())
    })
}

/// Whichever process removes a question's content logs its end.
fn clear_away(state_folder: &Path, posting: &Path) {
    let question: Option<Question> = JsonFile::new(posting.join(CONTENT)).load().ok().flatten();
    if let Some(entry) = question.and_then(|question| question.if_abandoned)
        && fs::remove_file(posting.join(CONTENT)).is_ok()
    {
        _ = audit_log::append(state_folder, &AuditEntry { time: clock::now(), ..entry }, &Redactor::default());
    }
    _ = fs::remove_dir_all(posting);
}

impl Drop for Posting {
    /// Before the lock goes, so that nobody takes this for a dead process's.
    fn drop(&mut self) {
        _ = fs::remove_file(self.folder.path().join(CONTENT));
    }
}

fn questions(state_folder: &Path) -> impl Iterator<Item = (PathBuf, Question)> + use<> {
    let unanswered = live(state_folder, QUESTIONS).filter(|folder| answer_in(folder).is_none());
    unanswered.filter_map(|folder| Some((folder.clone(), JsonFile::new(folder.join(CONTENT)).load().ok()??)))
}

pub(crate) fn has_listener(state_folder: &Path) -> bool {
    live(state_folder, LISTENERS).next().is_some()
}

pub(crate) fn question_about(state_folder: &Path, hardware: &str) -> Option<ApprovalRequest> {
    questions(state_folder).map(|(_, question)| question).find(|q| q.hardware == hardware).map(|q| q.request)
}

/// A person's place for answering other processes. While it exists, a caller that has no approver of its own waits for
/// it, and is not refused.
pub struct Desk {
    state_folder: PathBuf,
    _presence: Posting,
    audit_offset: u64,
}

impl Desk {
    /// Makes itself known to every process that uses this state folder.
    pub async fn open(state_folder: impl Into<PathBuf>) -> Result<Self> {
        let state_folder = state_folder.into();
        Ok(Self { _presence: Posting::post(&state_folder.join(LISTENERS), &()).await?, state_folder, audit_offset: 0 })
    }

    /// The questions that are open, in any process.
    pub fn questions(&self) -> Vec<ApprovalRequest> {
        let mut open: Vec<_> = questions(&self.state_folder).map(|(_, question)| question.request).collect();
        open.sort_by(|a, b| a.id.cmp(&b.id));
        open
    }

    /// Passes on a person's answer to one of them.
    pub fn answer(&self, id: &str, answer: Answer) -> Result<()> {
        if !ANSWERS.contains(&answer) {
            return Err(Error::invalid("that is no answer"));
        }
        let (folder, _) = questions(&self.state_folder)
            .find(|(_, question)| question.request.id == id)
            .ok_or_else(|| Error::new(Code::NotFound, "that question is no longer open"))?;
        File::create(folder.join(wire_name(&answer))).map(drop).map_err(|cause| Error::io("write in", &folder, &cause))
    }

    /// Whether a person has halted all changes.
    pub fn is_halted(&self) -> bool {
        halt::is_halted(&self.state_folder)
    }

    /// What has been added to the audit log since the last call; at first, its end. A flood is cut to its end too.
    pub fn news(&mut self) -> Vec<AuditEntry> {
        audit_log::read_on(&self.state_folder, &mut self.audit_offset).unwrap_or_default()
    }

    /// Waits for a question and puts it to `approver`. Gives the answer that was passed on, or `None` if the question
    /// lapsed, or was withdrawn or answered elsewhere first.
    pub async fn answer_next(&self, approver: &dyn Approver) -> Option<Answer> {
        let (folder, question) = poll_until(POLL, || questions(&self.state_folder).next()).await;
        let is_open = || questions(&self.state_folder).any(|(other, _)| other == folder);
        let closed = || poll_until(POLL, || (!is_open()).then_some(None));
        let answer = tokio::select! {
            answer = approver.ask(&question.request) => Some(answer),
            nothing = closed() => nothing,
        }?;
        if !ANSWERS.contains(&answer) {
            return closed().await;
        }
        self.answer(&question.request.id, answer).ok().map(|()| answer)
    }
}
