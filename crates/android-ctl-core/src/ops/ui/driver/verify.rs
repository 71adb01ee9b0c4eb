//! Reading the screen after an action, and verifying the action against what the caller expected.

use std::sync::atomic::Ordering;

use android_ctl_support::Wait;

use super::{Changes, Effect, Notice, NoticeKind, ResolvedTarget, ScreenState, Ui, failure::app_failed};
use crate::{
    ops::ui::route::Awaited,
    screen::{Diff, Element, Selector},
    types::{Code, Delivery, Error, Outcome, Point, Result, Verification},
};

/// What the caller says should appear, if anything.
pub(crate) struct Expectation(Option<Selector>);

impl Expectation {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) fn parse(selector: Option<&str>) -> Result<Self> {
        selector.map(Selector::parse).transpose().map(Self)
    }

    pub(crate) fn is_some(&self) -> bool {
        self.0.is_some()
    }

    /// An element that is there `before` an action proves nothing about it.
    pub(crate) fn awaited_after(&self, before: &ScreenState) -> Result<Awaited> {
        Ok(if self.is_some() && self.holds(before)? != Some(true) { Awaited::Element } else { Awaited::AnyChange })
    }

    /// Whether the expected element is on the screen. `None` if nothing is expected, or the screen cannot be read.
    fn holds(&self, state: &ScreenState) -> Result<Option<bool>> {
        let Some((selector, screen)) = self.0.as_ref().zip(state.screen.as_ref().ok()) else { return Ok(None) };
        Ok(Some(!screen.visible(selector)?.is_empty()))
    }
}

/// An action that has been sent.
pub(crate) struct SentAction {
    pub(crate) before: ScreenState,
    pub(crate) action: String,
    pub(crate) element: Option<Element>,
    pub(crate) point: Option<Point>,
    /// Whether it is a tap, which should change a switch's or a field's state. A long press or a swipe need not.
    pub(crate) is_tap: bool,
    /// Whether the result must not say what was touched, nor where.
    pub(crate) is_secret: bool,
    pub(crate) opens_an_app: bool,
    /// The app that it opened, if Android said. An app that crashes at once never comes to the front.
    pub(crate) opened: Option<String>,
}

impl SentAction {
    pub(crate) fn on(before: ScreenState, action: String) -> Self {
        Self {
            before,
            action,
            element: None,
            point: None,
            is_tap: false,
            is_secret: false,
            opens_an_app: false,
            opened: None,
        }
    }

    pub(crate) fn at(resolved: ResolvedTarget, action: String) -> Self {
        Self { point: Some(resolved.point()), element: resolved.element, ..Self::on(resolved.state, action) }
    }

    pub(crate) fn diff<'a>(&'a self, after: &'a ScreenState) -> Option<Diff<'a>> {
        self.diff_among(after, |_| true)
    }

    pub(crate) fn diff_among<'a>(
        &'a self,
        after: &'a ScreenState,
        include: impl Fn(&Element) -> bool,
    ) -> Option<Diff<'a>> {
        // Each route describes a screen in its own way, which would pass for a change.
        if self.before.route != after.route {
            return None;
        }
        Some(Diff::among(self.before.screen.as_ref().ok()?, after.screen.as_ref().ok()?, include))
    }

    /// What an element of the screen before has become.
    pub(crate) fn counterpart<'a>(&self, element: &Element, after: &'a ScreenState) -> Option<&'a Element> {
        after.screen.as_ref().ok()?.counterpart(self.before.screen.as_ref().ok()?, element)
    }

    fn effect(&self, after: &ScreenState) -> Effect {
        // A notice such as the keyboard is reported only when it first appears. An obstacle is reported each time.
        let earlier = self.before.notices();
        let is_reported = |notice: &Notice| {
            notice.as_obstacle().is_some() || notice.kind == NoticeKind::Unsettled || !earlier.contains(notice)
        };
        Effect {
            action: self.action.clone(),
            element: self.element.clone().filter(|_| !self.is_secret),
            point: self.point.filter(|_| !self.is_secret),
            changes: after.screen.as_ref().ok().map(|screen| Changes::of(self.diff(after).as_ref(), screen)),
            notices: after.notices().into_iter().filter(is_reported).collect(),
        }
    }

    /// The result of the call.
    pub(crate) fn outcome(&self, after: &ScreenState, verification: Verification) -> Outcome<Effect> {
        Outcome { hint: self.hint(after, verification), ..Outcome::new(verification, self.effect(after)) }
    }

    fn hint(&self, after: &ScreenState, verification: Verification) -> Option<String> {
        let hint = match verification {
            Verification::UiUnchanged => "it was sent, and may have had an effect that the screen does not show",
            Verification::IncidentalChange => "that may have changed by itself; `expect` can say what should follow",
            Verification::ExpectationAlreadyHeld => "expect something that is not on the screen beforehand",
            Verification::StateUnreadable => return self.why_unreadable(after),
            _ => return None,
        };
        Some(hint.to_owned())
    }

    fn why_unreadable(&self, after: &ScreenState) -> Option<String> {
        if let Some(error) = after.screen.as_ref().err().or(self.before.screen.as_ref().err()) {
            Some(format!("it was sent, but {error}"))
        } else if self.before.route != after.route {
            Some("the route changed, so the two screens cannot be compared".to_owned())
        } else if self.is_tap {
            Some("a window came up over it, so its state cannot be read".to_owned())
        } else {
            None
        }
    }

    /// Adds to `error` what the action did.
    pub(crate) fn fail(&self, after: &ScreenState, error: Error) -> Error {
        let effect = self.effect(after);
        error
            .with_view(effect.consequences().trim_start())
            .with_detail("effect", effect)
            .with_delivery(Delivery::Described)
    }
}

impl Ui<'_> {
    /// The last step of most actions: reads the screen, and reports whether the action had an effect.
    pub(crate) async fn verify(&self, sent: SentAction, expected: &Expectation) -> Result<Outcome<Effect>> {
        let is_expecting = expected.awaited_after(&sent.before)? == Awaited::Element;
        let after = self.observe_until(&sent, expected, |after| is_expecting || sent.has_operated_it(after)).await?;
        let verdict = sent.verdict(&after);
        self.check_expectation(&sent, &after, expected, verdict).await
    }

    /// Reads the screen after an action, and waits for what is expected. It fails if the app has crashed or hung.
    pub(crate) async fn observe(&self, sent: &SentAction, expected: &Expectation) -> Result<ScreenState> {
        let mut wait = Wait::up_to(self.cx.patience());
        loop {
            let after = self.read_screen().await?;
            if let Some(failure) = self.failure_during(sent, &after).await {
                // The crash matters more than a failure to store it.
                _ = self.remember_app(sent, &after, Some(&failure));
                let message = format!("after {}, {}", sent.action, failure.message);
                return Err(sent.fail(&after, app_failed(message, &failure)));
            }
            let is_missing = expected.is_some() && expected.holds(&after)? != Some(true);
            if is_missing && self.await_expected(&after, &mut wait).await? {
                continue;
            }
            self.remember_app(sent, &after, None)?;
            return Ok(after);
        }
    }

    /// Dismisses a pop-up, or else waits for a change. Returns false if there is no time for another read.
    async fn await_expected(&self, seen: &ScreenState, wait: &mut Wait) -> Result<bool> {
        if seen.notices().iter().any(|notice| notice.kind == NoticeKind::Toast) {
            self.has_missed_a_toast.store(true, Ordering::Relaxed);
        }
        if self.dismiss_popup(seen).await? {
            wait.restart();
            return Ok(true);
        }
        Ok(self.await_change(seen, wait).await)
    }

    /// The result of the call. If the caller expected something, that decides it, and otherwise `verdict` does.
    pub(crate) async fn check_expectation(
        &self,
        sent: &SentAction,
        after: &ScreenState,
        expected: &Expectation,
        verdict: Verification,
    ) -> Result<Outcome<Effect>> {
        let Some(selector) = &expected.0 else { return Ok(sent.outcome(after, verdict)) };
        let was_there = expected.holds(&sent.before)?;
        let is_there = expected.holds(after)? == Some(true);
        let why = if is_there {
            match was_there {
                Some(false) => return Ok(sent.outcome(after, Verification::ExpectationMet)),
                Some(true) if verdict.is_verified() => {
                    return Ok(sent.outcome(after, Verification::ExpectationAlreadyHeld));
                }
                Some(true) => "was there beforehand, and no effect of the action was seen".to_owned(),
                // The screen before is unknown, which matters unless the action is verified in another way.
                None if verdict.is_verified() => return Ok(sent.outcome(after, verdict)),
                None => return Ok(sent.outcome(after, Verification::StateUnreadable)),
            }
        } else {
            self.why_missing(after)
        };
        let error = Error::new(Code::ExpectationFailed, format!("after {}, {selector} {why}", sent.action))
            .with_hint("the action was carried out once; look at the screen before you repeat it");
        Err(self.explain_by_app_death(after, sent.fail(after, error)).await)
    }

    /// Why the expected element was not seen, as the end of a sentence.
    fn why_missing(&self, after: &ScreenState) -> String {
        if let Some(obstacle) = after.obstacle() {
            format!("did not appear: {obstacle}")
        } else if let Err(unreadable) = &after.screen {
            format!("could not be seen: {unreadable}")
        } else if self.has_missed_a_toast.load(Ordering::Relaxed) {
            "was not seen; a toast showed, whose text cannot be read on this route".to_owned()
        } else {
            format!("did not appear within {:.1?}", self.cx.patience())
        }
    }
}
