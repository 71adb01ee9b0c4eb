//! The updates that a call sends while it runs, and asking it to finish early.

use std::time::Duration;

use android_ctl_support::text::{for_terminal, printable};
use futures_util::future::{BoxFuture, MaybeDone, maybe_done};
use serde::Serialize;
use tokio::sync::{mpsc, watch};

use super::Context;
use crate::{
    android::{event::Event, instrument::TestResult, log_entry::LogEntry, problems::Problem},
    types::{Frame, render::size},
};

/// A reader that falls this far behind holds the call up, so nothing is lost and memory stays flat.
const BACKLOG: usize = 256;
/// How long a following call lasts when it has no duration and no caller who could end it.
const UNWATCHED_DURATION: Duration = Duration::from_secs(10);

/// Something that a running call has to say.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Update {
    /// The device that it is about.
    pub device: String,
    /// What it says.
    #[serde(flatten)]
    pub news: News,
}

/// The content of an [`Update`].
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum News {
    /// How far long work has come.
    #[non_exhaustive]
    Progress {
        /// The work, such as `push`.
        what: &'static str,
        /// How much is done.
        done: u64,
        /// How much there is.
        total: u64,
        /// What is counted: `bytes`, `tests`, `seconds` or `steps`.
        unit: &'static str,
    },
    /// A command printed something.
    #[non_exhaustive]
    Output {
        /// As it came, so not always whole lines.
        text: String,
        /// The same, exactly. It is not part of the JSON.
        #[serde(skip)]
        bytes: Vec<u8>,
        /// Whether it went to standard error.
        stderr: bool,
    },
    /// A line of the log.
    Log(LogEntry),
    /// Something happened to the device.
    Event(Event),
    /// A test has ended.
    Test(TestResult),
    /// The screen has changed.
    Frame(Frame),
    /// An app has crashed, hung or logged an error of its framework.
    Problem(Problem),
    /// The state of long-running work.
    #[non_exhaustive]
    Status {
        /// In a line.
        text: String,
        /// Whether something has gone wrong.
        trouble: bool,
    },
}

impl News {
    /// The same as text that is safe to print: a line with its newline, or a command's output as it came.
    pub fn text(&self) -> String {
        match self {
            Self::Progress { what, done, total, unit: "bytes" } => {
                format!("{what}: {} of {}\n", size(*done), size(*total))
            }
            Self::Progress { what, done, total, unit } => format!("{what}: {done} of {total} {unit}\n"),
            Self::Output { text, .. } => for_terminal(text),
            Self::Log(entry) => format!("{entry}\n"),
            Self::Event(event) => format!("{event}\n"),
            Self::Problem(problem) => format!("{problem}\n"),
            Self::Status { text, trouble } => format!("{}: {text}\n", if *trouble { "warning" } else { "note" }),
            Self::Frame(frame) => {
                format!("frame {}: {}, {}\n", frame.number, frame.image.size, size(frame.image.bytes().len() as u64))
            }
            Self::Test(test) => {
                format!("{} {}\n", android_ctl_support::text::wire_name(&test.status), printable(&test.full_name()))
            }
        }
    }
}

/// The call's end of the channels to its [`Running`].
#[derive(Debug, Clone)]
pub(crate) struct Watcher {
    updates: mpsc::Sender<Update>,
    finish: watch::Receiver<bool>,
    can_finish: watch::Sender<bool>,
    wants_all_updates: bool,
}

impl Watcher {
    pub(crate) fn only_for_progress(self) -> Self {
        Self { wants_all_updates: false, ..self }
    }

    /// Waits for room in the queue. The update is lost if the caller has stopped listening.
    pub(super) async fn send(&self, update: Update) {
        _ = self.updates.send(update).await;
    }
}

/// A call that is under way. It advances only while it is awaited, and dropping it cancels it.
#[must_use]
pub struct Running<'a, T> {
    call: MaybeDone<BoxFuture<'a, T>>,
    updates: mpsc::Receiver<Update>,
    /// Received by [`begun`](Self::begun).
    first: Option<Update>,
    finish: watch::Sender<bool>,
    can_finish: watch::Receiver<bool>,
}

impl<'a, T> Running<'a, T> {
    pub(crate) fn new<F: Future<Output = T> + Send + 'a>(call: impl FnOnce(Watcher) -> F) -> Self {
        let (update_sender, updates) = mpsc::channel(BACKLOG);
        let (finish, finish_receiver) = watch::channel(false);
        let (can_finish_sender, can_finish) = watch::channel(false);
        let call = call(Watcher {
            updates: update_sender,
            finish: finish_receiver,
            can_finish: can_finish_sender,
            wants_all_updates: true,
        });
        Self { call: maybe_done(Box::pin(call)), updates, first: None, finish, can_finish }
    }

    /// Waits until a call that follows or records has begun to, so that it misses nothing that is done next. It also
    /// returns when there is an update, or the call has ended.
    pub async fn begun(&mut self) {
        if self.first.is_none() {
            tokio::select! {
                biased;
                Ok(_) = self.can_finish.wait_for(|is_following| *is_following) => {}
                Some(update) = self.updates.recv() => self.first = Some(update),
                () = &mut self.call => {}
            }
        }
    }

    /// Whether the call has ended, and has no update left to give.
    pub fn has_ended(&self) -> bool {
        !matches!(self.call, MaybeDone::Future(_)) && self.first.is_none() && self.updates.is_empty()
    }

    /// The next update, or `None` once the call has ended. Dropping this future loses nothing.
    pub async fn next(&mut self) -> Option<Update> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        tokio::select! {
            biased;
            Some(update) = self.updates.recv() => Some(update),
            () = &mut self.call => self.updates.try_recv().ok(),
        }
    }

    /// Asks a call that follows or records to end now with what it has. Returns whether this call is one.
    pub fn finish(&self) -> bool {
        self.finish.send_replace(true);
        *self.can_finish.borrow()
    }

    /// Waits for the end, discarding updates.
    pub async fn outcome(mut self) -> T {
        self.updates.close();
        loop {
            (&mut self.call).await;
            if let Some(outcome) = std::pin::Pin::new(&mut self.call).take_output() {
                return outcome;
            }
        }
    }
}

impl Context {
    /// Passes news to the caller, if they are listening.
    pub(crate) async fn tell(&self, news: News) {
        if let Some(watcher) = &self.invocation.options.watcher
            && (watcher.wants_all_updates || matches!(news, News::Progress { .. }))
        {
            watcher.send(Update { device: self.device.identity().device, news }).await;
        }
    }

    /// The same, and to the observer.
    pub(crate) async fn tell_and_keep(&self, mut news: News) {
        if let Some(call) = &self.observation {
            let mut update = Update { device: self.device.identity().device, news };
            call.observer.update(&mut update);
            news = update.news;
        }
        self.tell(news).await;
    }

    /// Waits until the caller has taken all that it was told, for news that would be stale in a queue.
    pub(crate) async fn until_taken(&self) {
        if let Some(watcher) = &self.invocation.options.watcher {
            _ = watcher.updates.reserve_many(BACKLOG).await;
        }
    }

    /// Whether the caller sees updates, and so can also end the call.
    pub(crate) fn is_watched(&self) -> bool {
        self.invocation.options.watcher.as_ref().is_some_and(|watcher| watcher.wants_all_updates)
    }

    /// Ends when the caller asks the call to finish.
    pub async fn finish_is_wanted(&self) {
        if let Some(mut watcher) = self.invocation.options.watcher.clone() {
            watcher.can_finish.send_replace(true);
            _ = watcher.finish.wait_for(|wanted| *wanted).await;
        } else {
            std::future::pending().await
        }
    }

    /// Ends when a call that follows should stop: after its duration, or when the caller asks it to finish.
    pub(crate) async fn time_is_up(&self, duration_ms: Option<u32>, is_expecting: bool) {
        if self.is_dry_run() {
            return;
        }
        let duration = duration_ms.map(|ms| Duration::from_millis(ms.into()));
        let timeout = self.explicit_timeout().filter(|_| is_expecting);
        let default = (!self.is_watched()).then_some(UNWATCHED_DURATION);
        match duration.or(timeout).or(default) {
            Some(limit) => _ = tokio::time::timeout(limit, self.finish_is_wanted()).await,
            None => self.finish_is_wanted().await,
        }
    }
}
