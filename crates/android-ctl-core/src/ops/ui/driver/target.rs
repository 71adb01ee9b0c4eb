//! From what the caller named to a point that can be touched.

use std::time::Duration;

use android_ctl_support::Wait;

use super::{InputReceiver, ScreenState, Ui, mention};
use crate::{
    android::keys::Key,
    ops::ui::{picture::Mapping, route::Input},
    screen::{Element, Match, RefStatus, Role, Selector, Target},
    types::{Code, Error, Point, Reason, Rect, Result},
};

/// How long a missing target may be merely late, such as a suggestion, before the keyboard is blamed.
const KEYBOARD_GRACE: Duration = Duration::from_secs(1);
const ONLY_BACK: &str = "only Back was sent, to hide the keyboard";

/// A target that is ready for input.
pub(crate) struct ResolvedTarget {
    pub(crate) state: ScreenState,
    pub(crate) element: Option<Element>,
    /// The part of the element that a finger can reach. For a point, that one pixel.
    pub(crate) area: Rect,
}

impl ResolvedTarget {
    pub(crate) fn point(&self) -> Point {
        self.area.center()
    }

    pub(crate) fn receiver(&self) -> InputReceiver {
        self.state.touch_receiver(self.point())
    }

    /// The point so far from the top left corner of the view that `selector` has matched.
    pub(crate) fn point_within(&self, selector: &Selector, offset: Point) -> Result<Point> {
        let (screen, found) = (self.state.screen()?, self.state.locate_enabled(selector)?);
        let bounds = screen.nodes[screen.view_of(found)].bounds;
        let at = Point { x: bounds.left.saturating_add(offset.x), y: bounds.top.saturating_add(offset.y) };
        if !bounds.contains(at) {
            let size = format!("{}x{}", bounds.width(), bounds.height());
            return Err(Error::new(Code::OffScreen, format!("{offset} is outside {}, which is {size}", self.name())));
        }
        self.state.check_reaches(found, at).map(|()| at)
    }

    pub(crate) fn name(&self) -> String {
        self.element.as_ref().map_or_else(|| self.point().to_string(), mention)
    }
}

/// Whether an error may go away by itself, as a screen loads or an animation ends.
fn is_transient(error: &Error) -> bool {
    matches!(error.code(), Code::NotFound | Code::Covered | Code::Disabled | Code::OffScreen)
        && !error.is(Reason::Obstacle)
}

fn may_be_behind_a_popup(error: &Error) -> bool {
    matches!(error.code(), Code::NotFound | Code::Covered | Code::StaleRef)
}

impl Ui<'_> {
    /// Waits until the target is present, enabled and uncovered. A keyboard that covers it is hidden.
    pub(crate) async fn resolve_target(&self, target: &Target, verb: &str) -> Result<ResolvedTarget> {
        let Target::Element(selector) = target else { return self.resolve_now(self.read_screen().await?, target) };
        let purpose = format!("{verb} {selector}");
        let (state, ()) =
            self.wait_for_target(selector, &purpose, |state| self.is_ready_or_under_keyboard(state, target)).await?;
        self.resolve_uncovered(state, target, &purpose).await
    }

    /// Reads the screen until `check` succeeds, the time is up, or it fails in a way that waiting will not mend.
    pub(crate) async fn read_until<T>(&self, check: impl Fn(&ScreenState) -> Result<T>) -> Result<(ScreenState, T)> {
        self.poll_screen(None, check).await
    }

    /// As [`Self::read_until`], for an element that is about to get input. An app that makes room for the keyboard can
    /// leave the element out of its tree, so the keyboard is hidden once if the element stays missing.
    ///
    /// `purpose` describes the whole action, since a person who approves hiding the keyboard approves the rest too.
    pub(crate) async fn wait_for_target<T>(
        &self,
        selector: &Selector,
        purpose: &str,
        check: impl Fn(&ScreenState) -> Result<T>,
    ) -> Result<(ScreenState, T)> {
        self.poll_screen(Some((selector, purpose)), check).await
    }

    async fn poll_screen<T>(
        &self,
        target: Option<(&Selector, &str)>,
        check: impl Fn(&ScreenState) -> Result<T>,
    ) -> Result<(ScreenState, T)> {
        let mut wait = Wait::up_to(self.cx.patience());
        let mut keyboard_grace = Wait::up_to(self.cx.patience().min(KEYBOARD_GRACE));
        let mut has_pressed_back = false;
        loop {
            let state = self.read_screen().await?;
            let error = match check(&state) {
                Ok(found) => return Ok((state, found)),
                Err(error) => error,
            };
            if may_be_behind_a_popup(&error) && self.dismiss_popup(&state).await? {
                wait.restart();
                continue;
            }
            if let Some((selector, purpose)) = target
                && !has_pressed_back
                && state.keyboard_may_explain(selector, &error)
            {
                let may_still_appear = is_transient(&error) && self.await_change(&state, &mut keyboard_grace).await;
                if !may_still_appear {
                    self.press_back(&state, &format!("hide the keyboard ({error}), then {purpose}")).await?;
                    has_pressed_back = true;
                }
                continue;
            }
            if is_transient(&error) && self.await_change(&state, &mut wait).await {
                continue;
            }
            let error = if has_pressed_back { error.with_effect(ONLY_BACK) } else { error };
            return Err(self.explain_by_app_death(&state, error).await);
        }
    }

    /// Succeeds if the target can be touched now, or could be once the keyboard is hidden.
    pub(crate) fn is_ready_or_under_keyboard(&self, state: &ScreenState, target: &Target) -> Result<()> {
        match self.touchable_area(state, target) {
            Err(error) if !error.is(Reason::Keyboard) => Err(error),
            _ => Ok(()),
        }
    }

    /// Resolves a target that is ready or under the keyboard, hiding the keyboard if need be. `purpose` is as for
    /// [`Self::wait_for_target`].
    pub(crate) async fn resolve_uncovered(
        &self,
        state: ScreenState,
        target: &Target,
        purpose: &str,
    ) -> Result<ResolvedTarget> {
        let state = match self.touchable_area(&state, target) {
            Ok(_) => state,
            Err(covered) => {
                self.press_back(&state, &format!("hide the keyboard ({covered}), then {purpose}")).await?;
                let uncovered = self.read_until(|state| self.touchable_area(state, target)).await;
                let (state, _) = uncovered.map_err(|error| error.with_effect(ONLY_BACK))?;
                state
            }
        };
        if self.cx.screen_reads() > 1 {
            self.cx.renew_picture().await;
        }
        self.resolve_now(state, target)
    }

    async fn press_back(&self, state: &ScreenState, action: &str) -> Result<()> {
        // The gate rates this as input to the app, so that nothing is sent for an action that it will refuse.
        self.dismiss_keyboard(state, action, &state.key_receiver()).await?;
        self.cx.note_keyboard_hidden();
        Ok(())
    }

    /// Presses Back, and once more if that only closed a field's suggestions or its toolbar.
    pub(crate) async fn dismiss_keyboard(
        &self,
        state: &ScreenState,
        action: &str,
        receiver: &InputReceiver,
    ) -> Result<()> {
        let back = [Input::Keys(vec![Key::BACK])];
        self.send(action, receiver, &back).await?;
        if state.has_popup() {
            let next = self.read_screen().await?;
            if next.windows.keyboard_is_shown() && next.screen.is_ok() && !next.has_popup() {
                self.send(action, receiver, &back).await?;
            }
        }
        Ok(())
    }

    /// Resolves the target on this screen, without waiting.
    pub(crate) fn resolve_now(&self, state: ScreenState, target: &Target) -> Result<ResolvedTarget> {
        let (found, area) = self.touchable_area(&state, target)?;
        let element = found.zip(state.screen.as_ref().ok()).map(|(found, screen)| screen.describe(found));
        Ok(ResolvedTarget { state, element, area })
    }

    /// The element that the target matches, unless it is a point, and the area that a finger can reach.
    pub(crate) fn touchable_area(&self, state: &ScreenState, target: &Target) -> Result<(Option<Match>, Rect)> {
        state.check_awake()?;
        let at = match target {
            Target::Element(selector) => {
                let found = state.locate_enabled(selector)?;
                return Ok((Some(found), state.free_area(found)?));
            }
            Target::Point(at) => *at,
            Target::ImagePoint(x, y) => {
                let picture = Mapping::recall(self.cx)?;
                let at = picture.to_screen(*x, *y, state.display)?;
                picture.check_still_shown(state, at)?;
                at
            }
        };
        state.check_point(at)?;
        Ok((None, Rect::pixel(at)))
    }
}

impl ScreenState {
    pub(super) fn has_popup(&self) -> bool {
        self.screen.as_ref().is_ok_and(|screen| {
            let mut others = screen.elements().iter().filter(|element| screen.nodes[element.node].root != 0);
            others.any(|element| element.package == screen.package() && element.role != Role::Toast)
        })
    }

    /// Whether the keyboard may be why `selector` matches nothing. It is not blamed while the app shows a popup, such
    /// as a list of suggestions, in which the target may yet appear.
    fn keyboard_may_explain(&self, selector: &Selector, error: &Error) -> bool {
        let fate = selector.reference().zip(self.screen.as_ref().ok()).map(|(name, screen)| screen.ref_status(name));
        matches!(error.code(), Code::NotFound | Code::StaleRef | Code::OffScreen)
            && fate.is_none_or(|fate| fate == RefStatus::Gone)
            && self.windows.keyboard_is_shown()
            && self.obstacle().is_none()
            && !self.has_popup()
    }

    pub(crate) fn locate_enabled(&self, selector: &Selector) -> Result<Match> {
        let found = self.locate_control(selector, |role| {
            if selector.prefers(Role::Field) { role == Role::Field } else { role.is_toggle() }
        })?;
        let element = self.screen()?.describe(found);
        if element.role == Role::Toast {
            Err(Error::new(Code::Disabled, format!("{} takes no input", mention(&element))))
        } else if element.enabled {
            Ok(found)
        } else {
            Err(Error::new(Code::Disabled, format!("{} is disabled", mention(&element))))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_plain_numbers_are_a_point() {
        let point = |text| if let Target::Point(at) = Target::parse(text).unwrap() { Some((at.x, at.y)) } else { None };
        assert_eq!(point(" 300, 784.5"), Some((300, 785)));
        assert_eq!(point("0,0"), Some((0, 0)));
        assert_eq!(["1,000", "inf,nan", "1e3,2", "1,2,3", "\"1,2\""].map(point), [None; 5]);
        assert!(["0.5,0.5", "540,0.9", "image:.5,.5"].iter().all(|text| Target::parse(text).is_err()));
    }
}
