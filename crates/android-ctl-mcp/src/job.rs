//! A call on a task of its own, so that it can outlive the request that started it while a person is asked.

use std::{collections::HashMap, sync::Arc};

use android_ctl_core::{
    Answer, ApprovalRequest, Approver, Code, Error, News, Update,
    catalog::{CallOptions, Envelope},
};
use async_trait::async_trait;
use tokio::sync::{mpsc, oneshot};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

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

pub(crate) enum Event {
    Progress(Progress),
    Question(Question),
    Ended(Box<Envelope>),
}

pub(crate) struct Progress {
    pub(crate) done: u64,
    pub(crate) total: u64,
    pub(crate) message: String,
}

/// What the call needs a person to answer.
pub(crate) struct Question {
    pub(crate) request: Box<ApprovalRequest>,
    /// Fires once no answer is awaited: time ran out, or a person answered elsewhere.
    pub(crate) withdrawn: CancellationToken,
    answer: oneshot::Sender<Answer>,
}

impl Question {
    /// An answer to a question that was withdrawn goes nowhere.
    pub(crate) fn answer(self, answer: Answer) {
        _ = self.answer.send(answer);
    }
}

struct Relay(mpsc::UnboundedSender<Question>);

#[async_trait]
impl Approver for Relay {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let ((answer, answered), withdrawn) = (oneshot::channel(), CancellationToken::new());
        let _withdrawal = withdrawn.clone().drop_guard();
        _ = self.0.send(Question { request: Box::new(request.clone()), withdrawn, answer });
        answered.await.unwrap_or(Answer::Unreachable)
    }
}

impl Job {
    pub(crate) fn start(server: &Server, mut options: CallOptions, request: Request, can_ask: bool) -> Self {
        let ((report, progress), (relay, questions)) = (mpsc::channel(BACKLOG), mpsc::unbounded_channel());
        let Request { name, arguments, .. } = request.clone();
        if can_ask && server.elicits {
            options.approver = Some(Arc::new(Relay(relay)));
        }
        let shared = server.shared.clone();
        let task = tokio::spawn(async move {
            let mut running = options.stream_progress(|options| shared.call(&name, arguments, options));
            let mut tally = Tally::default();
            while let Some(update) = running.next().await {
                tally.add(update).into_iter().for_each(|progress| _ = report.try_send(progress));
            }
            running.outcome().await
        });
        Self { request, progress, questions, task: AbortOnDropHandle::new(task) }
    }

    /// Must not be called again after [`Event::Ended`].
    pub(crate) async fn next(&mut self) -> Event {
        loop {
            return tokio::select! {
                biased;
                Some(progress) = self.progress.recv() => Event::Progress(progress),
                Some(question) = self.questions.recv() => match question.withdrawn.is_cancelled() {
                    true => continue,
                    false => Event::Question(question),
                },
                ended = &mut self.task => Event::Ended(Box::new(ended.unwrap_or_else(|_| {
                    Error::new(Code::Cancelled, "android-ctl failed during the call, so its effect is unknown").into()
                }))),
            };
        }
    }
}

/// MCP wants one figure that only rises, and a call may report for several devices and stages.
#[derive(Default)]
struct Tally {
    parts: HashMap<(String, &'static str), (u64, u64)>,
    reported: Option<u64>,
}

impl Tally {
    fn add(&mut self, update: Update) -> Option<Progress> {
        let News::Progress { what, done, total, .. } = update.news else { return None };
        self.parts.insert((update.device, what), (done, total.max(done)));
        let sum =
            |(done, total): (u64, u64), part: &(u64, u64)| (done.saturating_add(part.0), total.saturating_add(part.1));
        let (done, total) = self.parts.values().fold((0, 0), sum);
        (self.reported < Some(done)).then(|| {
            self.reported = Some(done);
            Progress { done, total, message: update.news.text().trim_end().to_owned() }
        })
    }
}
