//! The one shape in which every adapter reports a call.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::Report;
use crate::{Error, Evidence, Outcome, Risk, Verification, ui::Image};

const SCHEMA: u32 = 1;

/// An outcome or an error, of any operation. It serialises to the JSON envelope.
#[derive(Debug, Clone)]
pub struct Envelope {
    result: Result<Outcome<Value>, Error>,
    text: String,
    image: Option<Image>,
}

impl Envelope {
    /// The outcome, with its data as JSON, or the error.
    pub fn result(&self) -> Result<&Outcome<Value>, &Error> {
        self.result.as_ref()
    }

    /// The same facts in compact lines, for a person or a model.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The picture, when the operation returned one.
    pub fn image(&self) -> Option<&Image> {
        self.image.as_ref()
    }
}

fn with_hint(text: String, hint: Option<&str>) -> String {
    hint.into_iter().fold(text, |text, hint| format!("{text}\nhint: {hint}"))
}

impl<T: Report> From<Outcome<T>> for Envelope {
    fn from(outcome: Outcome<T>) -> Self {
        let Outcome { verified, verification, risk, data, evidence, hint } = outcome;
        let text = match verification {
            Verification::Observed => data.text(),
            Verification::DryRun => format!("dry run: {}", data.text()),
            _ if verified => format!("verified ({verification}): {}", data.text()),
            _ => format!("NOT verified ({verification}): {}", data.text()),
        };
        let (text, image) = (with_hint(text, hint.as_deref()), data.image().cloned());
        let data = serde_json::to_value(data).unwrap_or_default();
        Self { result: Ok(Outcome { verified, verification, risk, data, evidence, hint }), text, image }
    }
}

impl From<Error> for Envelope {
    fn from(error: Error) -> Self {
        let view = error.0.view.as_ref().map(|view| format!("\n{view}")).unwrap_or_default();
        let text = with_hint(format!("error ({}): {error}{view}", error.code()), error.hint());
        Self { result: Err(error), text, image: None }
    }
}

#[derive(Serialize)]
struct Wire<'a> {
    schema: u32,
    ok: bool,
    verified: bool,
    verification: Option<Verification>,
    risk: Option<Risk>,
    data: Option<&'a Value>,
    evidence: &'a Evidence,
    hint: Option<&'a str>,
    problem: Option<Map<String, Value>>,
}

impl Serialize for Envelope {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let outcome = self.result.as_ref().ok();
        let (risk, evidence, hint) = match &self.result {
            Ok(outcome) => (Some(outcome.risk), &outcome.evidence, outcome.hint.as_deref()),
            Err(error) => (error.0.risk, &error.0.evidence, error.hint()),
        };
        let problem = self.result.as_ref().err().map(|error| {
            let head = [("code".to_owned(), json!(error.code())), ("message".to_owned(), json!(error.message()))];
            head.into_iter().chain(error.details().clone()).collect()
        });
        let wire = Wire {
            schema: SCHEMA,
            ok: outcome.is_some(),
            verified: outcome.is_some_and(|outcome| outcome.verified),
            verification: outcome.map(|outcome| outcome.verification),
            risk,
            data: outcome.map(|outcome| &outcome.data),
            evidence,
            hint,
            problem,
        };
        wire.serialize(serializer)
    }
}
