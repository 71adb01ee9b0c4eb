//! From what the caller named to a point that can be touched.

use std::time::Duration;

use android_ctl_support::Wait;

use super::{Receiver, ScreenState, Ui, mention};
use crate::{
    android::keys::Key,
    ops::ui::{picture::Mapping, route::Input},
    screen::{Element, Fate, Match, Role, Selector, Target},
    types::{Code, Error, Point, Reason, Rect, Result},
};

/// How long a missing target may be merely late, such as a suggestion, before the keyboard is blamed.
const KEYBOARD_GRACE: Duration = Duration::from_secs(1);
const ONLY_BACK: &str = "only Back was sent, to hide the keyboard";

/// A target that is ready for input.
pub(crate) struct Reached {
    pub(crate) sight: ScreenState,
    pub(crate) element: Option<Element>,
    /// For a point, that one pixel.
    pub(crate) area: Rect,
}

impl Reached {
    pub(crate) fn point(&self) -> Point {
        self.area.center()
    }

    pub(crate) fn receiver(&self) -> Receiver {
        self.sight.touch_receiver(self.point())
    }

    pub(crate) fn name(&self) -> String {
        self.element.as_ref().map_or_else(|| self.point().to_string(), mention)
    }
}

/// Whether an error may go away by itself, as a screen loads or an animation ends.
fn may_pass(error: &Error) -> bool {
    matches!(error.code(), Code::NotFound | Code::Covered | Code::Disabled | Code::OffScreen)
        && !error.is(Reason::Obstacle)
}

fn may_be_behind_a_popup(error: &Error) -> bool {
    matches!(error.code(), Code::NotFound | Code::Covered | Code::StaleRef)
}

impl Ui<'_> {
    /// Looks until `conclude` succeeds, or fails in a way that waiting will not mend.
    pub(crate) async fn look_until<T>(&self, conclude: impl Fn(&ScreenState) -> Result<T>) -> Result<(ScreenState, T)> {
        self.keep_looking(None, conclude).await
    }

    /// The same for what is about to get input. An app that makes room for the keyboard can leave the target out of
    /// its tree, so the keyboard is hidden once if the target stays missing. `purpose` is as for [`Self::uncover`].
    pub(crate) async fn look_for_target<T>(
        &self,
        selector: &Selector,
        purpose: &str,
        conclude: impl Fn(&ScreenState) -> Result<T>,
    ) -> Result<(ScreenState, T)> {
        self.keep_looking(Some((selector, purpose)), conclude).await
    }

    async fn keep_looking<T>(
        &self,
        mut target: Option<(&Selector, &str)>,
        conclude: impl Fn(&ScreenState) -> Result<T>,
    ) -> Result<(ScreenState, T)> {
        let mut wait = Wait::up_to(self.cx.patience());
        let mut grace = Wait::up_to(self.cx.patience().min(KEYBOARD_GRACE));
        let had_target = target.is_some();
        loop {
            let sight = self.look().await?;
            match conclude(&sight) {
                Ok(found) => return Ok((sight, found)),
                Err(error) if may_be_behind_a_popup(&error) && self.dismiss_popup(&sight).await? => wait.restart(),
                Err(error)
                    if let Some((selector, action)) = target
                        && sight.keyboard_may_explain(selector, &error) =>
                {
                    if !(may_pass(&error) && self.await_change(&sight, &mut grace).await) {
                        self.press_back(&sight, &format!("hide the keyboard ({error}), then {action}")).await?;
                        target = None;
                    }
                }
                Err(error) if may_pass(&error) && self.await_change(&sight, &mut wait).await => {}
                Err(error) => {
                    let error = if had_target && target.is_none() { error.with_effect(ONLY_BACK) } else { error };
                    return Err(self.naming_death(&sight, error).await);
                }
            }
        }
    }

    /// Waits until the target is present, enabled and uncovered. A keyboard that covers it is hidden.
    pub(crate) async fn reach(&self, target: &Target, verb: &str) -> Result<Reached> {
        let Target::Element(selector) = target else { return self.aim(self.look().await?, target) };
        let purpose = format!("{verb} {selector}");
        let (sight, ()) =
            self.look_for_target(selector, &purpose, |sight| self.is_ready_or_under_keyboard(sight, target)).await?;
        self.uncover(sight, target, &purpose).await
    }

    pub(crate) fn is_ready_or_under_keyboard(&self, sight: &ScreenState, target: &Target) -> Result<()> {
        match self.spot(sight, target) {
            Err(error) if !error.is(Reason::Keyboard) => Err(error),
            _ => Ok(()),
        }
    }

    /// `purpose` is the whole action, since a person who approves this first step approves that.
    pub(crate) async fn uncover(&self, sight: ScreenState, target: &Target, purpose: &str) -> Result<Reached> {
        let sight = match self.spot(&sight, target) {
            Ok(_) => sight,
            Err(covered) => {
                self.press_back(&sight, &format!("hide the keyboard ({covered}), then {purpose}")).await?;
                self.look_until(|sight| self.spot(sight, target)).await.map_err(|error| error.with_effect(ONLY_BACK))?.0
            }
        };
        if self.cx.screen_reads() > 1 {
            self.cx.renew_picture().await;
        }
        self.aim(sight, target)
    }

    async fn press_back(&self, sight: &ScreenState, action: &str) -> Result<()> {
        // Judged as input to the app, so that nothing is sent for an action that will be refused.
        self.lower_keyboard(sight, action, &sight.key_receiver()).await
    }

    /// Presses Back, and once more if that only closed a field's suggestions or its toolbar.
    pub(crate) async fn lower_keyboard(&self, sight: &ScreenState, action: &str, receiver: &Receiver) -> Result<()> {
        let back = [Input::Keys(vec![Key::BACK])];
        self.send(action, receiver, &back).await?;
        if sight.has_popup() {
            let next = self.look().await?;
            if next.windows.keyboard_is_shown() && next.screen.is_ok() && !next.has_popup() {
                self.send(action, receiver, &back).await?;
            }
        }
        Ok(())
    }

    pub(crate) fn aim(&self, sight: ScreenState, target: &Target) -> Result<Reached> {
        let (found, area) = self.spot(&sight, target)?;
        let element = found.zip(sight.screen.as_ref().ok()).map(|(found, screen)| screen.describe(found));
        Ok(Reached { sight, element, area })
    }

    pub(crate) fn spot(&self, sight: &ScreenState, target: &Target) -> Result<(Option<Match>, Rect)> {
        sight.check_awake()?;
        let at = match target {
            Target::Element(selector) => {
                let found = sight.locate_enabled(selector)?;
                return Ok((Some(found), sight.free_area(found)?));
            }
            Target::Point(at) => *at,
            Target::ImagePoint(x, y) => {
                let picture = Mapping::recall(self.cx)?;
                let at = picture.to_screen(*x, *y, sight.display)?;
                picture.check_still_shown(sight, at).map(|()| at)?
            }
        };
        sight.check_point(at)?;
        Ok((None, Rect { left: at.x, top: at.y, right: at.x + 1, bottom: at.y + 1 }))
    }
}

impl ScreenState {
    pub(super) fn has_popup(&self) -> bool {
        self.screen.as_ref().is_ok_and(|screen| {
            let mut others = screen.elements().iter().filter(|element| screen.nodes[element.node].root != 0);
            others.any(|element| element.package == screen.package() && element.role != Role::Toast)
        })
    }

    /// Not while the app shows a popup, such as a list of suggestions, in which the target may yet appear.
    fn keyboard_may_explain(&self, selector: &Selector, error: &Error) -> bool {
        let fate = selector.reference().zip(self.screen.as_ref().ok()).map(|(name, screen)| screen.fate_of(name));
        matches!(error.code(), Code::NotFound | Code::StaleRef | Code::OffScreen)
            && fate.is_none_or(|fate| fate == Fate::Gone)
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
