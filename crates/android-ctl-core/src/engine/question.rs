//! An approval request that is passed to the caller as a value, in place of a call to an [`Approver`].

use async_trait::async_trait;
use tokio::sync::{mpsc, oneshot, watch};

use crate::policy::{Answer, ApprovalRequest, Approver};

/// An approval request that a call is waiting on. Dropping it answers [`Answer::Unreachable`].
#[derive(Debug)]
pub struct Question {
    request: Box<ApprovalRequest>,
    answer: oneshot::Sender<Answer>,
    /// Nothing is sent on this channel. It closes when the call stops waiting.
    waiting: watch::Receiver<()>,
}

impl Question {
    /// What the person is asked to approve.
    pub fn request(&self) -> &ApprovalRequest {
        &self.request
    }

    /// Gives the call its answer. This has no effect if the question was withdrawn.
    pub fn answer(self, answer: Answer) {
        _ = self.answer.send(answer);
    }

    /// Whether the call has stopped waiting: it timed out, was cancelled or got an answer.
    pub fn is_withdrawn(&self) -> bool {
        self.waiting.has_changed().is_err()
    }

    /// Ends when the question [is withdrawn](Self::is_withdrawn). The future may outlive the question.
    pub fn withdrawn(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut waiting = self.waiting.clone();
        async move { _ = waiting.changed().await }
    }
}

/// An approver that sends each request down a channel.
pub(super) struct ChannelApprover(pub(super) mpsc::UnboundedSender<Question>);

#[async_trait]
impl Approver for ChannelApprover {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let (answer, answered) = oneshot::channel();
        let (_withdraw_on_drop, waiting) = watch::channel(());
        _ = self.0.send(Question { request: Box::new(request.clone()), answer, waiting });
        answered.await.unwrap_or(Answer::Unreachable)
    }
}
