//! Deciding what an action achieved. When in doubt, it is not verified.

use std::sync::atomic::Ordering;

use super::{Changes, Effect, Notice, NoticeKind, Reached, Sight, Ui};
use crate::{
    Code, Element, Error, Outcome, Point, Result, Role, Screen, Verification,
    android::windows::WindowState,
    screen::{Diff, Selector},
    wait::Wait,
};

/// What the caller says should appear, if anything.
pub(crate) struct Expectation(Option<Selector>);

impl Expectation {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) fn parse(selector: Option<&str>) -> Result<Self> {
        selector.map(Selector::parse).transpose().map(Self)
    }

    /// `None` when that cannot be told.
    fn holds(&self, sight: &Sight) -> Result<Option<bool>> {
        let Some((selector, screen)) = self.0.as_ref().zip(sight.screen.as_ref().ok()) else { return Ok(None) };
        Ok(Some(!screen.visible(selector)?.is_empty()))
    }
}

/// An action that has been sent.
pub(crate) struct Done {
    pub(crate) before: Sight,
    pub(crate) action: String,
    pub(crate) element: Option<Element>,
    pub(crate) point: Option<Point>,
}

impl Done {
    pub(crate) fn on(before: Sight, action: String) -> Self {
        Self { before, action, element: None, point: None }
    }

    pub(crate) fn at(reached: Reached, action: String) -> Self {
        Self { point: Some(reached.point()), before: reached.sight, action, element: reached.element }
    }

    pub(crate) fn diff<'a>(&'a self, after: &'a Sight) -> Option<Diff<'a>> {
        self.diff_among(after, |_| true)
    }

    pub(crate) fn diff_among<'a>(&'a self, after: &'a Sight, count: impl Fn(&Element) -> bool) -> Option<Diff<'a>> {
        // Each route describes a screen in its own way, which would pass for a change.
        if self.before.route != after.route {
            return None;
        }
        Some(Diff::among(self.before.screen.as_ref().ok()?, after.screen.as_ref().ok()?, count))
    }

    /// The crashes of the apps involved, and any crash dialog that has come up.
    fn failures(&self, after: &Sight) -> Vec<Notice> {
        let involved =
            [self.before.package(), after.package(), self.before.windows.focused_app.as_ref().map(|app| &*app.package)];
        let logged = after
            .crashes
            .iter()
            .flatten()
            .filter(|crash| self.before.crashes.as_ref().is_some_and(|earlier| !earlier.contains(crash)));
        let mut failures: Vec<_> = logged
            .filter(|crash| involved.iter().flatten().any(|app| crash.is_of(app)))
            .map(Notice::of_crash)
            .collect();
        if failures.is_empty() {
            let earlier = self.before.notices();
            failures
                .extend(after.notices().into_iter().filter(|notice| notice.is_failure() && !earlier.contains(notice)));
        }
        failures
    }

    /// On a screen that was changing anyway, nothing else can be put down to the action.
    fn has_changed_its_target(&self, diff: &Diff) -> bool {
        let is_target = |other: &&Element| self.element.as_ref().is_some_and(|own| own.reference == other.reference);
        diff.removed.iter().chain(&diff.changed).any(is_target)
    }

    /// Android queues toasts, so one that follows another may belong to an earlier action.
    fn has_raised_a_toast(&self, diff: &Diff) -> bool {
        let had_toast = self.before.windows.visible.iter().any(|window| window.is_toast())
            || self.before.screen.iter().flat_map(Screen::elements).any(|element| element.role == Role::Toast);
        let app = self.element.as_ref().map(|target| &*target.package).or(self.before.package());
        !had_toast && diff.added.iter().any(|element| element.role == Role::Toast && Some(&*element.package) == app)
    }

    /// A slider may be following a song, so it must have come at least half of the way to the finger.
    pub(crate) fn has_moved_its_slider(&self, after: &Sight, finger: Point) -> bool {
        let Some(slider) = &self.element else { return false };
        let position = |sight: &Sight| {
            let screen = sight.screen.as_ref().ok()?;
            let same = screen.elements().iter().find(|element| element.reference == slider.reference)?;
            screen.nodes[same.node].position
        };
        let (Some(old), Some(new)) = (position(&self.before), position(after)) else { return false };
        let area = slider.bounds;
        let aim = if area.width() >= area.height() {
            (finger.x - area.left) as f32 / area.width() as f32
        } else {
            (finger.y - area.top) as f32 / area.height() as f32
        };
        // It may count from either end.
        let aims = [aim, 1.0 - aim].map(|aim| aim.clamp(0.0, 1.0));
        new != old && aims.iter().any(|aim| (new - aim).abs() <= (old - aim).abs() / 2.0)
    }

    /// The verdict that the screens alone support.
    pub(crate) fn verdict(&self, after: &Sight) -> Verification {
        let (before, now) = (&self.before.windows, &after.windows);
        let keyboard_changed = before.keyboard.is_some()
            && now.keyboard.is_some()
            && before.keyboard_is_shown() != now.keyboard_is_shown();
        let window_changed = before.focus.as_ref().zip(now.focus.as_ref()).is_some_and(|(old, new)| old.id != new.id);
        // While an activity starts, no window has the focus.
        let activity_changed =
            before.focused_app.as_ref().zip(now.focused_app.as_ref()).is_some_and(|(old, new)| old != new);
        let has_preview = |state: &WindowState| state.visible.iter().any(|window| window.is_clipboard_preview());
        let has_copied = has_preview(now) && !has_preview(before) && !self.before.is_restless;
        match self.diff(after) {
            _ if keyboard_changed || window_changed || has_copied || activity_changed && now.focus.is_none() => {
                Verification::UiChanged
            }
            None => Verification::StateUnreadable,
            Some(_) if self.point.is_some_and(|finger| self.has_moved_its_slider(after, finger)) => {
                Verification::UiChanged
            }
            Some(diff) if self.before.is_restless && !diff.navigated && !self.has_changed_its_target(&diff) => {
                Verification::IncidentalChange
            }
            // A touch can focus a switch without switching it. For a field, and for a key, the focus is the effect.
            Some(diff)
                if diff.significant
                    || self.has_raised_a_toast(&diff)
                    || diff.focused.is_some_and(|now| self.point.is_none() || now.role == Role::Field) =>
            {
                Verification::UiChanged
            }
            Some(diff) if diff.len() + diff.moves.len() > 0 => Verification::IncidentalChange,
            Some(_) => Verification::UiUnchanged,
        }
    }

    /// The outcome, with `verification` unless the app failed.
    pub(crate) fn conclude(self, after: &Sight, verification: Verification) -> Outcome<Effect> {
        let mut notices = self.failures(after);
        let verification = if notices.is_empty() { verification } else { Verification::AppFailed };
        // The keyboard and the like are news only once.
        let earlier = self.before.notices();
        let is_news = |notice: &Notice| {
            notice.as_obstacle().is_some() || notice.kind == NoticeKind::Unsettled || !earlier.contains(notice)
        };
        let others = after
            .notices()
            .into_iter()
            .filter(|n| is_news(n) && !(n.is_failure() && verification == Verification::AppFailed));
        notices.extend(others);
        let changes = after.screen.as_ref().ok().map(|screen| Changes::of(self.diff(after).as_ref(), screen));
        let unreadable = after
            .screen
            .as_ref()
            .err()
            .or(self.before.screen.as_ref().err())
            .map(|why| format!("it was sent, but {why}"));
        let effect = Effect { action: self.action, element: self.element, point: self.point, changes, notices };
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
            Verification::StateUnreadable => unreadable.or_else(|| {
                (self.before.route != after.route)
                    .then(|| "the route changed, so the two screens cannot be compared".into())
            }),
            _ => None,
        };
        Outcome { hint, ..Outcome::new(verification, effect) }
    }

    /// An error that still says what the action did.
    pub(crate) fn fail(self, after: &Sight, error: Error) -> Error {
        let effect = self.conclude(after, Verification::UiUnchanged).data;
        error.with_view(effect.consequences().trim_start()).with_detail("effect", effect)
    }
}

impl Ui<'_> {
    /// Looks at what followed an action, waiting if something is expected.
    pub(crate) async fn observe(&self, done: &Done, expected: &Expectation) -> Result<Sight> {
        let mut wait = Wait::up_to(self.cx.patience());
        loop {
            let after = self.look().await?;
            let is_awaited =
                expected.0.is_some() && expected.holds(&after)? != Some(true) && done.failures(&after).is_empty();
            if is_awaited && after.notices().iter().any(|notice| notice.kind == NoticeKind::Toast) {
                self.has_missed_a_toast.store(true, Ordering::Relaxed);
            }
            if is_awaited && self.dismiss_popup(&after).await? {
                wait.restart();
            } else if !is_awaited || !self.await_change(&after, &mut wait).await {
                return Ok(after);
            }
        }
    }

    pub(crate) async fn judge(&self, done: Done, expected: &Expectation) -> Result<Outcome<Effect>> {
        let after = self.observe(&done, expected).await?;
        let verdict = done.verdict(&after);
        self.weigh(done, &after, expected, verdict)
    }

    /// An expectation, when there is one, overrules `verdict`.
    pub(crate) fn weigh(
        &self,
        done: Done,
        after: &Sight,
        expected: &Expectation,
        verdict: Verification,
    ) -> Result<Outcome<Effect>> {
        let Some(selector) = &expected.0 else { return Ok(done.conclude(after, verdict)) };
        let verification = match (expected.holds(&done.before)?, expected.holds(after)?) {
            (Some(false), Some(true)) => Verification::ExpectationMet,
            (Some(true), Some(true)) => Verification::ExpectationAlreadyHeld,
            // The screen before is unknown, which matters unless the action is verified in another way.
            (None, Some(true)) if verdict.is_verified() => verdict,
            (None, Some(true)) => Verification::StateUnreadable,
            _ => {
                let why = match (done.failures(after).first(), &after.screen) {
                    (Some(failure), _) => format!("did not appear: {}", failure.message),
                    (None, Err(unreadable)) => format!("could not be seen: {unreadable}"),
                    (None, Ok(_)) if self.has_missed_a_toast.load(Ordering::Relaxed) => {
                        "was not seen; a toast showed, whose text cannot be read on this route".to_owned()
                    }
                    (None, Ok(_)) => format!("did not appear within {:.1?}", self.cx.patience()),
                };
                let error = Error::new(Code::ExpectationFailed, format!("after {}, {selector} {why}", done.action))
                    .with_hint("the action was carried out once; look at the screen before you repeat it");
                return Err(done.fail(after, error));
            }
        };
        Ok(done.conclude(after, verification))
    }
}
