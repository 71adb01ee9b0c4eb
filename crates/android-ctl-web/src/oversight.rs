//! What only a person may do: seeing and answering questions, withdrawing approvals, and handing a device off.

use std::time::Duration;

use android_ctl_core::{
    Answer, Code, Error, Result, Risk, Verification,
    oversight::{AuditEntry, Desk, Grant, HandOff},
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

/// An entry that has a result also gets `ok` and `verified`, as an envelope has them.
fn audit_json(entry: &AuditEntry) -> Value {
    let mut json = json!(entry);
    if entry.result.is_some() {
        let verification = Verification::deserialize(&json["result"]).ok();
        json["ok"] = verification.is_some().into();
        json["verified"] = verification.is_some_and(Verification::is_verified).into();
    }
    json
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
                let audit: Vec<_> = news.iter().map(audit_json).collect();
                responder.send_updates(&[json!({"state": state, "audit": audit})]).await;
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

    /// Gives an agent's mode, and what becomes of the person's own input and destructive commands.
    pub(crate) fn safety(&self, device: Option<&str>) -> Result<Value> {
        let agent = self.shared.host.agent_session(device)?.policy().mode();
        let person = self.shared.session(device)?;
        let [input, destructive] = [Risk::Interact, Risk::Destructive].map(|risk| person.policy().decide(risk));
        Ok(success(json!({"agent": agent, "input": input, "destructive": destructive})))
    }

    /// Gives the standing approvals that are left.
    pub(crate) fn approvals(&self, withdraw: Option<&Grant>, device: Option<&str>) -> Result<Value> {
        let session = self.shared.session(device)?;
        if let Some(grant) = withdraw {
            session.withdraw_approval(grant)?;
        }
        session.standing_approvals().map(success)
    }

    /// Gives the device's serial, and the hand-off's status after the request.
    pub(crate) async fn hand_off(&self, request: HandOffRequest, device: Option<&str>) -> Result<Value> {
        let session = self.shared.session(device)?;
        let device = session.device().await?;
        let hand_off = HandOff::of(device)?;
        let status = match request {
            HandOffRequest::Status => hand_off.status().await?,
            HandOffRequest::Start { word, root } if word.trim() == "HANDOFF" => Some(hand_off.start(root).await?),
            HandOffRequest::Start { .. } => {
                return Err(Error::new(Code::Denied, "that was not HANDOFF, so nothing has changed"));
            }
            HandOffRequest::Extend => Some(hand_off.extend().await?),
            HandOffRequest::End => hand_off.end().map(|()| None)?,
        };
        Ok(success(json!({"device": device.identity().device, "status": status})))
    }
}
