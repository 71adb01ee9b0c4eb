//! The form that a person fills in.

use std::time::{Duration, Instant};

use android_ctl_core::{Answer, ApprovalRequest};
use rmcp::{
    ErrorData,
    model::{ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction},
};
use serde_json::json;

const FIELD: &str = "allow";
/// A faster refusal is taken to come from the client itself, and not from a person.
const READING_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Form {
    prompt: String,
    choices: Vec<(&'static str, Answer)>,
    created: Instant,
}

impl Form {
    /// A stateless request has no connection, so an approval cannot be remembered for one.
    pub(crate) fn new(request: &ApprovalRequest, has_connection: bool) -> Self {
        let mut choices = vec![("no", Answer::Decline), ("once", Answer::Approve)];
        if request.can_stand {
            if has_connection {
                choices.push(("for this connection", Answer::ApproveForConnection));
            }
            choices.push(("always", Answer::ApproveAlways));
        }
        Self { prompt: request.to_string(), choices, created: Instant::now() }
    }

    pub(super) fn request(&self) -> Result<ElicitRequest, ErrorData> {
        let labels: Vec<_> = self.choices.iter().map(|(label, _)| label).collect();
        let mut field = json!({"type": "string", "title": "Allow this?", "enum": labels});
        if self.choices.iter().any(|(_, answer)| *answer == Answer::ApproveAlways) {
            field["description"] = "A lasting answer covers every call of this operation on this app or, if no app is named, with any arguments.".into();
        }
        // With no default, a client that submits forms unseen approves nothing.
        let schema = json!({"type": "object", "properties": {FIELD: field}, "required": [FIELD]});
        let requested_schema =
            serde_json::from_value(schema).map_err(|cause| ErrorData::internal_error(cause.to_string(), None))?;
        let message = self.prompt.clone();
        Ok(ElicitRequest::new(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema }))
    }

    /// Only a choice that was offered approves. A client with nobody at it cancels or declines by itself.
    pub(super) fn read(&self, reply: Option<ElicitResult>) -> Answer {
        let Some(reply) = reply.filter(|reply| reply.action != ElicitationAction::Cancel) else {
            return Answer::Unreachable;
        };
        let is_declined = reply.action == ElicitationAction::Decline;
        let content = reply.content.filter(|_| reply.action == ElicitationAction::Accept);
        let chosen = content.and_then(|content| self.choices.iter().find(|(label, _)| content[FIELD] == *label));
        match chosen.map(|(_, answer)| *answer).or(is_declined.then_some(Answer::Decline)) {
            Some(Answer::Decline) if self.created.elapsed() < READING_TIME => Answer::DeclineUnseen,
            answer => answer.unwrap_or(Answer::DeclineUnseen),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_decline_that_took_time_to_read_is_a_persons() {
        for reply in [json!({"action": "decline"}), json!({"action": "accept", "content": {FIELD: "no"}})] {
            let answer = |created| {
                let form = Form { prompt: String::new(), choices: vec![("no", Answer::Decline)], created };
                form.read(serde_json::from_value(reply.clone()).ok())
            };
            assert_eq!(answer(Instant::now() + READING_TIME * 60), Answer::DeclineUnseen);
            assert_eq!(answer(Instant::now() - READING_TIME), Answer::Decline);
        }
    }
}
