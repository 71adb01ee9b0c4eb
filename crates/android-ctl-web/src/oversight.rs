//! What only a person may do: seeing and answering questions, and handing a device off.

use std::time::Duration;

use android_ctl_core::{
    Answer, Code, Error, Result,
    oversight::{Desk, HandOff},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    link::{Page, Responder, success},
    locked,
};

const POLL_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum HandOffRequest {
    Status,
    Start { word: String, root: bool },
    Extend,
    End,
}

fn state_of(desk: &Desk) -> Value {
    // The request's own text marks characters that could make a command look like another.
    let questions =
        desk.questions().into_iter().map(|request| json!({"text": request.to_string(), "request": request}));
    json!({"questions": questions.collect::<Vec<_>>(), "halted": desk.is_halted()})
}

impl Page {
    /// Sends the open questions, the halt and new audit entries whenever one of them changes.
    pub(crate) async fn watch(&self, responder: &Responder) -> Result<Value> {
        let desk = Desk::open(&self.shared.state_folder).await?;
        let mut last_sent = Value::Null;
        *locked(&self.desk) = Some(desk);
        while !responder.stop.is_cancelled()
            && let Some((state, news)) = { locked(&self.desk).as_mut().map(|desk| (state_of(desk), desk.news())) }
        {
            if state != last_sent || !news.is_empty() {
                responder.send_updates(&[json!({"state": state, "audit": news})]).await;
                last_sent = state;
            }
            responder.stop.run_until_cancelled(tokio::time::sleep(POLL_INTERVAL)).await;
        }
        *locked(&self.desk) = None;
        Ok(success(()))
    }

    pub(crate) fn answer(&self, question: &str, answer: Answer) -> Result<Value> {
        let unseen = || Error::new(Code::Denied, "only a page that shows the questions can answer one");
        locked(&self.desk).as_ref().ok_or_else(unseen)?.answer(question, answer).map(success)
    }

    /// Gives the hand-off's status after the request.
    pub(crate) async fn hand_off(&self, request: HandOffRequest, device: Option<&str>) -> Result<Value> {
        let hand_off = HandOff::of(self.shared.session(device)?.device().await?)?;
        match request {
            HandOffRequest::Status => hand_off.status().await.map(success),
            HandOffRequest::Start { word, root } if word.trim() == "HANDOFF" => hand_off.start(root).await.map(success),
            HandOffRequest::Start { .. } => {
                Err(Error::new(Code::Denied, "that was not HANDOFF, so nothing has changed"))
            }
            HandOffRequest::Extend => hand_off.extend().await.map(success),
            HandOffRequest::End => hand_off.end().map(success),
        }
    }
}
