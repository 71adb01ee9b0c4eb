//! Deciding whether a goal was reached, from the screen and not from what the model says.

use android_ctl_core::{
    Code, Error, Outcome, Result, Risk, Verification,
    catalog::{Envelope, Report},
    quoted,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::conversation::Conversation;

/// Two elements are the same if they agree in every field of one of these lists. The second list recognises an element
/// whose label has been updated.
const IDENTIFYING_FIELDS: [&[&str]; 2] =
    [&["package", "role", "id", "labels", "value", "checked", "selected"], &["ref", "value", "checked", "selected"]];

/// How things stood before the model's first call.
pub(super) enum Start {
    Unreadable,
    /// Whether the user's expectation held.
    Expected(bool),
    Screen(Vec<Value>),
}

/// How the model ended its work.
pub(super) enum Claim {
    Finished { is_reached: bool, evidence: Option<String>, summary: String },
    Silent,
    OutOfSteps,
}

impl Claim {
    pub(super) fn of(arguments: &Value) -> Self {
        let text =
            |name: &str| arguments[name].as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
        Self::Finished {
            is_reached: arguments["reached"] == true,
            evidence: text("evidence"),
            summary: text("summary").unwrap_or_default(),
        }
    }
}

pub(super) struct Verdict {
    verification: Verification,
    verdict: String,
    summary: String,
}

/// How the work on a goal ended.
#[derive(Serialize, JsonSchema)]
struct Conclusion {
    /// What was observed.
    verdict: String,
    /// The model's own words, which nothing has checked.
    summary: String,
    /// How many calls it asked for.
    steps: u32,
    /// The id of the saved session.
    session: Option<String>,
}

fn as_a_remark(summary: &str) -> String {
    if summary.is_empty() { String::new() } else { format!("\nmodel: {}", quoted(summary)) }
}

impl Report for Conclusion {
    fn text(&self) -> String {
        format!("{}{}", self.verdict, as_a_remark(&self.summary))
    }
}

/// A field as text. Digits are dropped from labels, since a clock or a counter changes by itself.
fn comparable(element: &Value, field: &str) -> String {
    element[field].to_string().replace(|c: char| field == "labels" && c.is_numeric(), "")
}

/// A layout has no ref and no line in the outline, so it never counts as new.
fn is_new(element: &Value, before: &[Value]) -> bool {
    let is_same = |earlier: &Value| {
        IDENTIFYING_FIELDS
            .iter()
            .any(|fields| fields.iter().all(|field| comparable(earlier, field) == comparable(element, field)))
    };
    element["ref"].is_string() && !before.iter().any(is_same)
}

fn elements(envelope: &Envelope) -> &[Value] {
    envelope.result().ok().and_then(|outcome| outcome.data["elements"].as_array()).map_or(&[], Vec::as_slice)
}

impl Conversation<'_> {
    pub(super) async fn start(&mut self, screen: &Envelope) -> Result<Start> {
        let Some(selector) = &self.goal.expect else {
            return Ok(screen.result().map_or(Start::Unreadable, |_| Start::Screen(elements(screen).to_vec())));
        };
        let found = self.call("find_all", json!({"selector": selector})).await?;
        Ok(found.result().map_or(Start::Unreadable, |_| Start::Expected(!elements(&found).is_empty())))
    }

    pub(super) async fn judge(&mut self, claim: Claim, start: &Start) -> Result<Verdict> {
        let (is_reached, named, summary, why_not) = match claim {
            Claim::Finished { is_reached, evidence, summary } => {
                (is_reached, evidence.filter(|_| is_reached), self.remark(&summary), "the model gave up".to_owned())
            }
            Claim::Silent => (false, None, String::new(), "the model stopped without a verdict".to_owned()),
            Claim::OutOfSteps => (false, None, String::new(), format!("its {} steps are used up", self.steps)),
        };
        let missed = |why: &str| {
            let error = Error::new(Code::ExpectationFailed, format!("the goal was not observed: {why}"));
            error.with_view(as_a_remark(&summary).trim_start()).with_detail("summary", &summary)
        };
        let whose = if self.goal.expect.is_some() { "as expected" } else { "which the model takes to show the goal" };
        let Some(evidence) = self.goal.expect.clone().or(named) else {
            let verdict =
                "the model says that the goal is reached, and names nothing on the screen that shows it".to_owned();
            let result = Verdict { verification: Verification::Unobservable, verdict, summary: summary.clone() };
            return if is_reached { Ok(result) } else { Err(missed(&why_not)) };
        };
        let seen = self.call("expect_element", json!({"target": evidence})).await?;
        if let Err(absent) = seen.result() {
            let claimed = if is_reached { "the model says that it is reached" } else { &why_not };
            return Err(missed(&format!("{claimed}; {}", self.remark(absent.message()))));
        }
        let has_appeared = match start {
            Start::Unreadable => None,
            Start::Expected(held) => Some(!held),
            Start::Screen(before) => Some(elements(&seen).iter().any(|element| is_new(element, before))),
        };
        let shown = self.remark(seen.text().lines().next().unwrap_or_default());
        let (verification, verdict) = match has_appeared {
            Some(true) if self.risk > Risk::Read => {
                (Verification::ExpectationMet, format!("the screen now has {shown}, {whose}"))
            }
            _ if !is_reached => return Err(missed(&why_not)),
            Some(true) => {
                (Verification::IncidentalChange, format!("the screen now has {shown}, but the model did nothing"))
            }
            Some(false) => {
                (Verification::ExpectationAlreadyHeld, format!("the screen has {shown}, but that is not new"))
            }
            None => {
                (Verification::StateUnreadable, format!("the screen has {shown}, but could not be read at the start"))
            }
        };
        Ok(Verdict { verification, verdict, summary })
    }
}

pub(super) fn envelope(ending: Result<Verdict>, steps: u32, risk: Risk, session: Option<String>) -> Envelope {
    match ending {
        Ok(Verdict { verification, verdict, summary }) => {
            let hint = session.as_ref().map(|id| format!("`android-ctl sessions export {id}` makes a test of it"));
            let mut outcome = Outcome::new(verification, Conclusion { verdict, summary, steps, session });
            outcome.risk = risk;
            outcome.hint = hint;
            outcome.into()
        }
        Err(error) => error.with_detail("steps", steps).with_detail("session", session).into(),
    }
}
