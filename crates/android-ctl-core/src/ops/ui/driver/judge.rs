//! Looking at what followed an action, and reporting it against what the caller expected.

use std::sync::atomic::Ordering;

use android_ctl_support::Wait;

use super::{Changes, Effect, Notice, NoticeKind, Reached, ScreenState, Ui, failure::app_failed};
use crate::{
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

    /// `None` when that cannot be told.
    fn holds(&self, sight: &ScreenState) -> Result<Option<bool>> {
        let Some((selector, screen)) = self.0.as_ref().zip(sight.screen.as_ref().ok()) else { return Ok(None) };
        Ok(Some(!screen.visible(selector)?.is_empty()))
    }
}

/// An action that has been sent.
pub(crate) struct Done {
    pub(crate) before: ScreenState,
    pub(crate) action: String,
    pub(crate) element: Option<Element>,
    pub(crate) point: Option<Point>,
    /// Whether it is what operates a control, as a long press or a stroke is not.
    pub(crate) is_tap: bool,
    /// Whether the result must not say what was touched, nor where.
    pub(crate) is_secret: bool,
    pub(crate) opens_an_app: bool,
    /// Which one, if Android said. An app that crashes at once never comes to the front.
    pub(crate) opened: Option<String>,
}

impl Done {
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

    pub(crate) fn at(reached: Reached, action: String) -> Self {
        Self { point: Some(reached.point()), element: reached.element, ..Self::on(reached.sight, action) }
    }

    pub(crate) fn diff<'a>(&'a self, after: &'a ScreenState) -> Option<Diff<'a>> {
        self.diff_among(after, |_| true)
    }

    pub(crate) fn diff_among<'a>(
        &'a self,
        after: &'a ScreenState,
        count: impl Fn(&Element) -> bool,
    ) -> Option<Diff<'a>> {
        // Each route describes a screen in its own way, which would pass for a change.
        if self.before.route != after.route {
            return None;
        }
        Some(Diff::among(self.before.screen.as_ref().ok()?, after.screen.as_ref().ok()?, count))
    }

    /// What an element of the screen before has become.
    pub(crate) fn counterpart<'a>(&self, element: &Element, after: &'a ScreenState) -> Option<&'a Element> {
        after.screen.as_ref().ok()?.counterpart(self.before.screen.as_ref().ok()?, element)
    }

    fn effect(&self, after: &ScreenState) -> Effect {
        // The keyboard and the like are news only once.
        let earlier = self.before.notices();
        let is_news = |notice: &Notice| {
            notice.as_obstacle().is_some() || notice.kind == NoticeKind::Unsettled || !earlier.contains(notice)
        };
        Effect {
            action: self.action.clone(),
            element: self.element.clone().filter(|_| !self.is_secret),
            point: self.point.filter(|_| !self.is_secret),
            changes: after.screen.as_ref().ok().map(|screen| Changes::of(self.diff(after).as_ref(), screen)),
            notices: after.notices().into_iter().filter(is_news).collect(),
        }
    }

    pub(crate) fn conclude(&self, after: &ScreenState, verification: Verification) -> Outcome<Effect> {
        let unreadable = after
            .screen
            .as_ref()
            .err()
            .or(self.before.screen.as_ref().err())
            .map(|why| format!("it was sent, but {why}"));
        let hint = match verification {
            Verification::UiUnchanged => {
                Some("it was sent, and may have had an effect that the screen does not show".into())
            }
            Verification::IncidentalChange => {
                Some("that may have changed by itself; `expect` can say what should follow".into())
            }
            Verification::ExpectationAlreadyHeld => {
                Some("expect something that is not on the screen beforehand".into())
            }
            Verification::StateUnreadable if self.before.route != after.route && unreadable.is_none() => {
                Some("the route changed, so the two screens cannot be compared".into())
            }
            Verification::StateUnreadable => unreadable
                .or_else(|| self.is_tap.then(|| "a window came up over it, so its state cannot be read".into())),
            _ => None,
        };
        Outcome { hint, ..Outcome::new(verification, self.effect(after)) }
    }

    /// An error that still says what the action did.
    pub(crate) fn fail(&self, after: &ScreenState, error: Error) -> Error {
        let effect = self.effect(after);
        error
            .with_view(effect.consequences().trim_start())
            .with_detail("effect", effect)
            .with_delivery(Delivery::Described)
    }
}

impl Ui<'_> {
    /// Looks at what followed an action, waiting if something is expected. It fails if the app has.
    pub(crate) async fn observe(&self, done: &Done, expected: &Expectation) -> Result<ScreenState> {
        let mut wait = Wait::up_to(self.cx.patience());
        loop {
            let after = self.look().await?;
            if let Some(failure) = self.failure_during(done, &after).await {
                // The crash matters more than a failure to store it.
                _ = self.remember_app(done, &after, Some(&failure));
                let message = format!("after {}, {}", done.action, failure.message);
                return Err(done.fail(&after, app_failed(message, &failure)));
            }
            let is_awaited = expected.0.is_some() && expected.holds(&after)? != Some(true);
            if is_awaited && after.notices().iter().any(|notice| notice.kind == NoticeKind::Toast) {
                self.has_missed_a_toast.store(true, Ordering::Relaxed);
            }
            if is_awaited && self.dismiss_popup(&after).await? {
                wait.restart();
            } else if !is_awaited || !self.await_change(&after, &mut wait).await {
                self.remember_app(done, &after, None)?;
                return Ok(after);
            }
        }
    }

    pub(crate) async fn judge(&self, done: Done, expected: &Expectation) -> Result<Outcome<Effect>> {
        let after = self.observe(&done, expected).await?;
        let verdict = done.verdict(&after);
        self.weigh(&done, &after, expected, verdict).await
    }

    /// An expectation, when there is one, overrules `verdict`.
    pub(crate) async fn weigh(
        &self,
        done: &Done,
        after: &ScreenState,
        expected: &Expectation,
        verdict: Verification,
    ) -> Result<Outcome<Effect>> {
        let Some(selector) = &expected.0 else { return Ok(done.conclude(after, verdict)) };
        let why = match (expected.holds(&done.before)?, expected.holds(after)?, &after.screen) {
            (Some(false), Some(true), _) => return Ok(done.conclude(after, Verification::ExpectationMet)),
            (Some(true), Some(true), _) if verdict.is_verified() => {
                return Ok(done.conclude(after, Verification::ExpectationAlreadyHeld));
            }
            (Some(true), Some(true), _) => "was there beforehand, and no effect of the action was seen".to_owned(),
            // The screen before is unknown, which matters unless the action is verified in another way.
            (None, Some(true), _) if verdict.is_verified() => return Ok(done.conclude(after, verdict)),
            (None, Some(true), _) => return Ok(done.conclude(after, Verification::StateUnreadable)),
            _ if let Some(obstacle) = after.obstacle() => format!("did not appear: {obstacle}"),
            (_, _, Err(unreadable)) => format!("could not be seen: {unreadable}"),
            _ if self.has_missed_a_toast.load(Ordering::Relaxed) => {
                "was not seen; a toast showed, whose text cannot be read on this route".to_owned()
            }
            _ => format!("did not appear within {:.1?}", self.cx.patience()),
        };
        let error = Error::new(Code::ExpectationFailed, format!("after {}, {selector} {why}", done.action))
            .with_hint("the action was carried out once; look at the screen before you repeat it");
        Err(self.naming_death(after, done.fail(after, error)).await)
    }
}
