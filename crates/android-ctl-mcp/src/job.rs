//! A call on a task of its own, so that it can outlive the request that started it while a person is asked.

use std::collections::HashMap;

use android_ctl_core::{
    Code, Error, News, Update,
    catalog::{CallEvent, CallOptions, Envelope, Question, Subscription, Updates},
};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use crate::{Server, request::Request};

/// Progress beyond this is dropped, so a client that does not read cannot hold up a device.
const BACKLOG: usize = 64;

/// A call that is under way. Dropping it cancels the call.
pub(crate) struct Job {
    pub(crate) request: Request,
    progress: mpsc::Receiver<Progress>,
    questions: mpsc::UnboundedReceiver<Question>,
    task: AbortOnDropHandle<Envelope>,
}

pub(crate) enum JobEvent {
    Progress(Progress),
    Question(Question),
    Ended(Box<Envelope>),
}

pub(crate) struct Progress {
    pub(crate) done: u64,
    pub(crate) total: u64,
    pub(crate) message: String,
}

impl Job {
    pub(crate) fn start(server: &Server, options: CallOptions, request: Request, can_ask: bool) -> Self {
        let (progress_sender, progress) = mpsc::channel(BACKLOG);
        let (question_sender, questions) = mpsc::unbounded_channel();
        let Request { name, arguments, .. } = request.clone();
        let subscription = Subscription { updates: Updates::Progress, questions: can_ask && server.allows_elicitation };
        let shared = server.shared.clone();
        let task = tokio::spawn(async move {
            let mut stream = options.start(subscription, |options| shared.call(&name, arguments, options));
            let mut combined = CombinedProgress::default();
            while let Some(event) = stream.next().await {
                match event {
                    CallEvent::Update(update) => {
                        if let Some(progress) = combined.add(update) {
                            _ = progress_sender.try_send(progress);
                        }
                    }
                    CallEvent::Question(question) => _ = question_sender.send(question),
                    _ => {}
                }
            }
            stream.outcome().await
        });
        Self { request, progress, questions, task: AbortOnDropHandle::new(task) }
    }

    /// Must not be called again after [`JobEvent::Ended`].
    pub(crate) async fn next(&mut self) -> JobEvent {
        loop {
            tokio::select! {
                biased;
                Some(progress) = self.progress.recv() => return JobEvent::Progress(progress),
                Some(question) = self.questions.recv() => {
                    // It may have been withdrawn while the job was parked.
                    if !question.is_withdrawn() {
                        return JobEvent::Question(question);
                    }
                }
                ended = &mut self.task => return JobEvent::Ended(Box::new(ended.unwrap_or_else(|_| crashed()))),
            }
        }
    }
}

fn crashed() -> Envelope {
    Error::new(Code::Cancelled, "android-ctl failed during the call, so its effect is unknown").into()
}

/// MCP wants one figure that only rises, and a call may report for several devices and stages.
#[derive(Default)]
struct CombinedProgress {
    /// `done` and `total`, by device and stage.
    parts: HashMap<(String, &'static str), (u64, u64)>,
    reported: Option<u64>,
}

impl CombinedProgress {
    fn add(&mut self, update: Update) -> Option<Progress> {
        let News::Progress { what, done, total, .. } = update.news else { return None };
        self.parts.insert((update.device, what), (done, total.max(done)));
        let done = self.parts.values().map(|(done, _)| *done).fold(0, u64::saturating_add);
        let total = self.parts.values().map(|(_, total)| *total).fold(0, u64::saturating_add);
        if self.reported.is_some_and(|reported| reported >= done) {
            return None;
        }
        self.reported = Some(done);
        Some(Progress { done, total, message: update.news.text().trim_end().to_owned() })
    }
}
