//! One request under way.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Answer, Code, Error, Result, catalog::Question};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    Message, Spelling,
    connection::Shared,
    locked,
    message::Payload,
    process::{Process, Work},
    request::Request,
};

/// A reader that falls this far behind holds the call up, so nothing is lost and memory stays flat.
const BACKLOG: usize = 256;

/// A request's messages. Dropping it cancels the request.
pub struct Job(Arc<JobState>);

struct JobState {
    process: &'static Process,
    spelling: Spelling,
    cancelled: CancellationToken,
    outbox: Arc<Outbox>,
    inbox: tokio::sync::Mutex<Inbox>,
}

struct Inbox {
    messages: mpsc::Receiver<Payload>,
    /// Whoever waits for a message does the work, which saves a blocking caller two changes of thread.
    work: Option<Work>,
}

pub(crate) struct Outbox {
    messages: mpsc::Sender<Payload>,
    /// Asks a stream to end with what it has.
    pub(crate) finish: CancellationToken,
    question: Mutex<Option<Question>>,
}

impl Outbox {
    /// Returns whether anybody is still listening.
    pub(crate) async fn send(&self, payload: Payload) -> bool {
        self.messages.send(payload).await.is_ok()
    }

    /// Sends the question to the program, and keeps it until [`Job::answer`].
    pub(crate) async fn ask(&self, question: Question) {
        let request = question.request().clone();
        *locked(&self.question) = Some(question);
        if !self.send(Payload::Question { text: request.to_string(), request }).await {
            // Dropping it tells the call that nobody can be reached.
            *locked(&self.question) = None;
        }
    }
}

impl Job {
    pub(crate) fn new(process: &'static Process, shared: Arc<Shared>, request: Result<Request>) -> Self {
        let (sender, messages) = mpsc::channel(BACKLOG);
        let outbox =
            Arc::new(Outbox { messages: sender, finish: CancellationToken::new(), question: Mutex::default() });
        let spelling = shared.spelling;
        let is_stream = matches!(&request, Ok(Request::Call(call)) if call.stream);
        let (cancelled, running) = match request {
            Ok(Request::Close | Request::CanKeep) | Err(_) => (CancellationToken::new(), None),
            Ok(_) => (shared.closed.child_token(), Some(shared.jobs.token())),
        };
        let replies = outbox.clone();
        let work = Box::pin(async move {
            let payload = async { request?.handle(&shared, &replies).await }.await;
            let payload = payload.map_err(|error| shared.reworded(&error));
            drop((running, shared));
            replies.send(payload.unwrap_or_else(|error| Payload::done(error.into()))).await;
        });
        let work: Option<Work> = if is_stream {
            // A stream keeps receiving from the device while the program does something else.
            process.runtime.spawn(cancelled.clone().run_until_cancelled_owned(work));
            None
        } else {
            Some(work)
        };
        Self(Arc::new(JobState { process, spelling, cancelled, outbox, inbox: Inbox { messages, work }.into() }))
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
        let state = self.0.clone();
        self.0.process.begin(async move { deliver(state.next().await) });
    }

    fn refusal_after_fork(&self) -> Option<Message> {
        self.0.process.check_current().err().map(|error| self.0.spelling.write(Payload::done(error.into())))
    }

    /// Answers the question of this id, if it is still open. A word that the packages do not offer declines.
    pub fn answer(&self, id: &str, word: &str) {
        let answer = serde_json::from_value(word.into()).ok().filter(|answer| *answer != Answer::Defer);
        if let Some(question) = locked(&self.0.outbox.question).take_if(|open| open.request().id == id) {
            question.answer(answer.unwrap_or(Answer::Decline));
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
            let state = self.0.clone();
            self.0.process.runtime.spawn(async move { state.end(&mut *state.inbox.lock().await) });
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl JobState {
    async fn next(&self) -> Message {
        let inbox = &mut *self.inbox.lock().await;
        let payload = loop {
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
                    break Payload::done(Error::new(Code::Cancelled, message).into());
                }
                Some(payload) = inbox.messages.recv() => break payload,
                () = work => inbox.work = None,
            }
        };
        if payload.is_last() {
            self.end(inbox);
        }
        self.spelling.write(payload)
    }

    fn end(&self, inbox: &mut Inbox) {
        self.cancelled.cancel();
        inbox.work = None;
        inbox.messages.close();
        locked(&self.outbox.question).take();
    }
}
