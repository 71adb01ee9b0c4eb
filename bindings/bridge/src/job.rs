//! One request under way.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Answer, ApprovalRequest, Approver, Code, Error, Result};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::{
    Message, Spelling,
    connection::Shared,
    locked,
    message::Said,
    process::{Process, Work},
    request::Request,
};

/// A reader that falls this far behind holds the call up, so nothing is lost and memory stays flat.
const BACKLOG: usize = 256;

/// A request's messages. Dropping it cancels the request.
pub struct Job(Arc<Progress>);

struct Progress {
    process: &'static Process,
    spelling: Spelling,
    cancelled: CancellationToken,
    outbox: Arc<Outbox>,
    inbox: tokio::sync::Mutex<Inbox>,
}

struct Inbox {
    messages: mpsc::Receiver<Said>,
    /// Whoever waits for a message does the work, which saves a blocking caller two changes of thread.
    work: Option<Work>,
}

pub(crate) struct Outbox {
    messages: mpsc::Sender<Said>,
    /// Asks a stream to end with what it has.
    pub(crate) finish: CancellationToken,
    question: Mutex<Option<(String, oneshot::Sender<Answer>)>>,
}

impl Outbox {
    /// Returns whether anybody is still listening.
    pub(crate) async fn send(&self, said: Said) -> bool {
        self.messages.send(said).await.is_ok()
    }
}

#[async_trait::async_trait]
impl Approver for Outbox {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let (sender, answer) = oneshot::channel();
        *locked(&self.question) = Some((request.id.clone(), sender));
        match self.send(Said::Question { text: request.to_string(), request: request.clone() }).await {
            true => answer.await.unwrap_or(Answer::Unreachable),
            false => Answer::Unreachable,
        }
    }
}

impl Job {
    pub(crate) fn new(process: &'static Process, shared: Arc<Shared>, request: Result<Request>) -> Self {
        let (sender, messages) = mpsc::channel(BACKLOG);
        let outbox =
            Arc::new(Outbox { messages: sender, finish: CancellationToken::new(), question: Mutex::default() });
        let (spelling, streams) = (shared.spelling, matches!(&request, Ok(Request::Call(call)) if call.stream));
        let (cancelled, running) = match request {
            Ok(Request::Close | Request::CanKeep) | Err(_) => (CancellationToken::new(), None),
            Ok(_) => (shared.closed.child_token(), Some(shared.jobs.token())),
        };
        let replies = outbox.clone();
        let work = Box::pin(async move {
            let said = async { request?.carry_out(&shared, &replies).await }.await;
            drop((running, shared));
            replies.send(said.unwrap_or_else(|error| Said::done(error.into()))).await;
        });
        let work = match streams {
            // The device goes on talking while the program does something else.
            true => {
                process.runtime.spawn(cancelled.clone().run_until_cancelled_owned(work));
                None
            }
            false => Some(work as _),
        };
        Self(Arc::new(Progress { process, spelling, cancelled, outbox, inbox: Inbox { messages, work }.into() }))
    }

    /// The next message, or `None` if it takes longer than `limit`. Call it outside any async runtime.
    pub fn wait(&self, limit: Duration) -> Option<Message> {
        if let Some(refusal) = self.refusal_after_fork() {
            return Some(refusal);
        }
        self.0.process.runtime.block_on(async { tokio::time::timeout(limit, self.0.next()).await.ok() })
    }

    /// Delivers the next message on another thread.
    pub fn next_then(&self, deliver: impl FnOnce(Message) + Send + 'static) {
        if let Some(refusal) = self.refusal_after_fork() {
            return deliver(refusal);
        }
        let progress = self.0.clone();
        self.0.process.begin(async move { deliver(progress.next().await) });
    }

    fn refusal_after_fork(&self) -> Option<Message> {
        self.0.process.check_current().err().map(|error| self.0.spelling.write(Said::done(error.into())))
    }

    /// Answers the question of this id, if it is still open. What is no [`Answer`] that a package offers declines.
    pub fn answer(&self, id: &str, word: &str) {
        let answer = serde_json::from_value(word.into()).ok().filter(|answer| *answer != Answer::Defer);
        if let Some((_, asker)) = locked(&self.0.outbox.question).take_if(|(open, _)| open == id) {
            _ = asker.send(answer.unwrap_or(Answer::Decline));
        }
    }

    /// Asks a stream to end. Its remaining messages still come.
    pub fn finish(&self) {
        if self.0.process.is_current() {
            self.0.outbox.finish.cancel();
        }
    }

    /// Stops the request. Whoever waits for a message is told that it was cancelled.
    pub fn cancel(&self) {
        if !self.0.process.is_current() {
            // The work is the parent's, and dropping it here would end it there.
            return std::mem::forget(self.0.clone());
        }
        self.0.cancelled.cancel();
        if !self.0.inbox.try_lock().is_ok_and(|inbox| inbox.messages.is_closed()) {
            let progress = self.0.clone();
            self.0.process.runtime.spawn(async move { progress.end(&mut *progress.inbox.lock().await) });
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Progress {
    async fn next(&self) -> Message {
        let inbox = &mut *self.inbox.lock().await;
        let said = loop {
            let work = async {
                match &mut inbox.work {
                    Some(work) => work.await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                () = self.cancelled.cancelled() => {
                    let message = "cancelled; if anything had been sent, it has had its effect";
                    break Said::done(Error::new(Code::Cancelled, message).into());
                }
                Some(said) = inbox.messages.recv() => break said,
                () = work => inbox.work = None,
            }
        };
        if said.is_last() {
            self.end(inbox);
        }
        self.spelling.write(said)
    }

    fn end(&self, inbox: &mut Inbox) {
        self.cancelled.cancel();
        inbox.work = None;
        inbox.messages.close();
        locked(&self.outbox.question).take();
    }
}
