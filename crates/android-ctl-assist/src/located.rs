//! What the ways of finding something by its description share.

use android_ctl_core::{
    Change, Context, Element, Error, Outcome, Point, Result, Risk,
    catalog::Report,
    for_terminal, quoted,
    ui::{Effect, Naming},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Model;

const LONGEST_DESCRIPTION: usize = 1000;

/// What a description was taken to mean.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Located {
    /// A target for it that needs no model: a selector, or a point.
    pub selector: String,
    /// The element, if the app describes one there.
    pub element: Option<Element>,
    /// The point of the screen that the model chose in a picture.
    pub point: Option<Point>,
    /// How sure the model says that it is, from 0.7 to 1. `None` if no model was needed.
    pub confidence: Option<f64>,
    /// What followed, if it was tapped.
    pub effect: Option<Effect>,
}

impl Report for Located {
    fn text(&self) -> String {
        let what = self.effect.as_ref().map(Report::text).or(self.element.as_ref().map(Element::to_string));
        let by =
            self.confidence.map_or("by its label".to_owned(), |sure| format!("by a model, with confidence {sure}"));
        format!(
            "{}\nnote: chosen {by}; selector: {}",
            what.unwrap_or("a point".to_owned()),
            for_terminal(&self.selector)
        )
    }
}

impl Located {
    pub(crate) fn of(naming: Naming, confidence: Option<f64>) -> Self {
        Self { selector: naming.selector, element: naming.element, point: None, confidence, effect: None }
    }

    /// The tap is judged, verified and recorded as any other.
    pub(crate) async fn tap(self, cx: &Context, expect: Option<String>) -> Result<Outcome<Self>> {
        let target = self.element.as_ref().and_then(|element| element.reference.as_ref()).unwrap_or(&self.selector);
        let tapping = cx.step(|device| match expect {
            Some(expect) => device.tap(target).expect(expect),
            None => device.tap(target),
        });
        let tap = tapping.await?;
        let mut outcome = Outcome::new(tap.verification, Self { effect: Some(tap.data), ..self });
        outcome.risk = tap.risk;
        outcome.hint = tap.hint;
        Ok(outcome)
    }
}

/// Passes the whole call through the gate, so that what is refused or only planned sends nothing to a model.
pub(crate) fn admit(cx: &Context, description: &str, taps: bool) -> Result<()> {
    if description.trim().is_empty() || description.chars().count() > LONGEST_DESCRIPTION {
        return Err(Error::invalid(format!("`description` must have 1 to {LONGEST_DESCRIPTION} characters")));
    }
    let (risk, verb) = if taps { (Risk::Interact, "find and tap") } else { (Risk::Read, "find") };
    let model = Model::chosen(cx.state_folder()).ok().flatten();
    let sending = model.map(|model| format!(", which may show the screen to {model}")).unwrap_or_default();
    cx.authorize(Change::new(risk, format!("{verb} {}{sending}", quoted(description)), Vec::new())).map(drop)
}
