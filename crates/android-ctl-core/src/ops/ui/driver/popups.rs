//! Dismissing the pop-ups that a program has named, when one gets in a call's way.

use std::sync::atomic::Ordering;

use android_ctl_support::locked;

use super::{ScreenState, Ui};
use crate::{
    engine::{Device, gate::TestId},
    ops::ui::Tap,
    screen::{Query, Selector, Target},
    types::{Code, Result},
};

/// A pop-up that comes back each time would otherwise keep a call from ever ending.
const MAX_IN_ONE_CALL: usize = 5;

#[derive(Default)]
struct PopupHandlers(std::sync::Mutex<Vec<PopupHandler>>);

/// The tests that are under way, in the order in which they began.
#[derive(Default)]
struct Owners(std::sync::Mutex<Vec<TestId>>);

#[derive(Clone)]
struct PopupHandler {
    owner: Option<TestId>,
    when: Selector,
    tap: Selector,
}

impl Device {
    /// From now on, when a call misses what it is looking for and `when` is on the screen, taps `tap` and looks again.
    ///
    /// The tap passes the gate as any other does, and is listed in the call's [`Evidence::popups`](crate::Evidence).
    /// Nothing runs between calls.
    pub fn add_popup_handler(&self, when: impl Into<Query>, tap: impl Into<Query>) -> Result<()> {
        let [when, tap] = [when.into(), tap.into()].map(|query| Selector::parse(&query.to_string()));
        let owner = locked(&self.extension::<Owners>().0).last().copied();
        locked(&self.extension::<PopupHandlers>().0).push(PopupHandler { owner, when: when?, tap: tap? });
        Ok(())
    }

    pub(crate) fn open_popup_handlers(&self, test: TestId) {
        locked(&self.extension::<Owners>().0).push(test);
    }

    pub(crate) fn close_popup_handlers(&self, test: TestId) {
        locked(&self.extension::<Owners>().0).retain(|&each| each != test);
        locked(&self.extension::<PopupHandlers>().0).retain(|handler| handler.owner != Some(test));
    }

    /// Removes every pop-up handler.
    pub fn clear_popup_handlers(&self) {
        locked(&self.extension::<PopupHandlers>().0).clear();
    }
}

impl Ui<'_> {
    /// Runs the first handler that applies, and says whether the screen should be read again.
    pub(crate) async fn dismiss_popup(&self, state: &ScreenState) -> Result<bool> {
        if self.cx.is_dry_run() || self.cx.is_inner() || self.popups_tried.load(Ordering::Relaxed) >= MAX_IN_ONE_CALL {
            return Ok(false);
        }
        let in_a_handler = |error: crate::types::Error| error.noting("that was for a pop-up handler");
        let Some(target) = self.popup_button(state).map_err(in_a_handler)? else { return Ok(false) };
        self.popups_tried.fetch_add(1, Ordering::Relaxed);
        let tapped = match self.cx.inner_call(Tap::new(target)).await {
            // The pop-up closed by itself.
            Err(error) if matches!(error.code(), Code::StaleRef | Code::NotFound) => return Ok(true),
            tapped => tapped.map_err(in_a_handler)?,
        };
        if !tapped.verified {
            // Input is never repeated in the hope that it works the next time.
            self.popups_tried.store(MAX_IN_ONE_CALL, Ordering::Relaxed);
        }
        self.cx.note(|evidence| {
            evidence.screen_reads += tapped.evidence.screen_reads;
            evidence.popups.push(format!("{} ({})", tapped.data.action, tapped.verification));
        });
        Ok(true)
    }

    fn popup_button(&self, state: &ScreenState) -> Result<Option<String>> {
        let Ok(screen) = &state.screen else { return Ok(None) };
        let handlers = locked(&self.cx.device.extension::<PopupHandlers>().0).clone();
        for PopupHandler { when, tap, .. } in handlers {
            if screen.visible(&when)?.is_empty() {
                continue;
            }
            match self.touchable_area(state, &Target::Element(tap.clone())) {
                Ok((found, _)) => {
                    let reference = found.and_then(|found| screen.describe(found).reference);
                    return Ok(Some(reference.unwrap_or_else(|| tap.source().to_owned())));
                }
                Err(several) if several.code() == Code::Ambiguous => return Err(several),
                Err(_) => {}
            }
        }
        Ok(None)
    }
}
