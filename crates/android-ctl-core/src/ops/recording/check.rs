//! An assertion that tells the screen after an action from the one before it.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    engine::{Envelope, observe::RecordedCall},
    screen::{Diff, Element, Landmarks, Role, Screen, Target},
    types::{Outcome, Point, Verification},
};

/// See the fields of the same names in [`Step`](crate::observe::Step).
#[derive(Default)]
pub(super) struct Check {
    pub(super) arguments: Option<Map<String, Value>>,
    pub(super) flipped: Option<(String, bool)>,
}

/// An action between two screens that were both read.
struct Action<'a> {
    before: &'a Screen,
    after: &'a Screen,
    /// On `before`.
    touched: Option<&'a Element>,
    /// A selector for that, which the session keeps anyway.
    target: Option<&'a str>,
    is_tracing: bool,
}

impl Check {
    /// `selectors` are what replaces the call's refs and points.
    pub(super) fn of(call: &RecordedCall, envelope: &Envelope, selectors: Option<&Map<String, Value>>) -> Self {
        // The shell route never puts a new text down to an action, such as a form's error. A test should still assert it.
        let may_be_its_own = |outcome: &Outcome<Value>| {
            outcome.verification == Verification::IncidentalChange && outcome.evidence.route.as_deref() == Some("shell")
        };
        let outcome =
            envelope.result().ok().filter(|outcome| call.has_acted && (outcome.verified || may_be_its_own(outcome)));
        let (Some(outcome), Some(after), false) = (outcome, &call.after, call.is_on_a_pin_pad) else {
            return Self::default();
        };
        let Some(before) = &call.before else {
            let landmarks = Landmarks { screen: after, other: None, may_quote_anything: call.is_tracing, touched: &[] };
            return Self::asserting(landmarks.among(after.elements()).map(|target| json!({"target": target})));
        };
        let reference = outcome.data["element"]["ref"].as_str();
        let by_ref = before.elements().iter().find(|it| reference.is_some() && it.reference.as_deref() == reference);
        let touched = by_ref.or_else(|| before.nameable_at(Point::deserialize(&outcome.data["point"]).ok()?));
        let target = selectors.and_then(|selectors| selectors.get("target")).or(call.arguments.get("target"));
        let is_a_selector = |text: &&str| matches!(Target::parse(text), Ok(Target::Element(it)) if !it.has_a_ref());
        let target = target.and_then(Value::as_str).filter(is_a_selector);
        let action = Action { before, after, touched, target, is_tracing: call.is_tracing };
        if !outcome.verified {
            return Self::asserting(action.new_element().map(|target| json!({"target": target})));
        }
        action.check_of_a_switch().unwrap_or_else(|| Self::asserting(action.assertion()))
    }

    fn asserting(arguments: Option<Value>) -> Self {
        Self { arguments: arguments.and_then(|arguments| serde_json::from_value(arguments).ok()), flipped: None }
    }
}

impl Action<'_> {
    fn check_of_a_switch(&self) -> Option<Check> {
        let old = self.touched?;
        let new = self.after.counterpart(self.before, old)?;
        let (was_on, is_on) = old.checked.zip(new.checked).filter(|(was_on, is_on)| was_on != is_on)?;
        let selectors: Vec<_> =
            self.target.map(str::to_owned).into_iter().chain(self.after.stable_selector(new.node)).collect();
        // A label such as "OFF" changes with the state.
        let mut finding_it =
            selectors.into_iter().filter(|selector| self.after.heads(selector) == [new.node]).peekable();
        let first = finding_it.peek()?.clone();
        let lasting = finding_it.find(|selector| self.before.heads(selector) == [old.node]);
        let mut arguments = json!({"target": lasting.as_ref().unwrap_or(&first), "state": "checked"});
        if !is_on {
            arguments["negated"] = true.into();
        }
        let flipped = lasting.filter(|_| new.role != Role::Radio).map(|selector| (selector, was_on));
        Some(Check { flipped, ..Check::asserting(Some(arguments)) })
    }

    /// A selector for an element with an id that was not there before. A rotating banner has none.
    fn new_element(&self) -> Option<String> {
        let landmarks =
            Landmarks { screen: self.after, other: Some(self.before), may_quote_anything: false, touched: &[] };
        let is_new = |element: &&Element| self.before.elements().iter().all(|old| old.id != element.id);
        landmarks.among(self.after.elements().iter().filter(|element| element.id.is_some()).filter(is_new))
    }

    /// That something has appeared, or else that something has gone.
    fn assertion(&self) -> Option<Value> {
        let Self { before, after, is_tracing: may_quote_anything, .. } = *self;
        let touched = self.touched.map_or(&[][..], |element| &element.labels);
        let diff = Diff::among(before, after, |_| true);
        let (new, old) = if diff.navigated {
            (after.elements().iter().collect(), before.elements().iter().collect())
        } else {
            ([diff.added, diff.changed].concat(), diff.removed)
        };
        let landmarks = Landmarks { screen: after, other: Some(before), may_quote_anything, touched };
        if let Some(target) = landmarks.among(new.iter().copied()).or_else(|| landmarks.toast(new)) {
            return Some(json!({"target": target}));
        }
        // An assertion of absence fails on such a screen.
        if after.is_undescribed() {
            return None;
        }
        let own = self.target.filter(|target| after.heads(target).is_empty()).map(str::to_owned);
        let gone = own.or_else(|| Landmarks { screen: before, other: Some(after), ..landmarks }.among(old))?;
        Some(json!({"target": gone, "negated": true}))
    }
}
