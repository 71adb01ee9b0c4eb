//! Dismissing the pop-ups that a program has named, when one gets in a call's way.

use std::sync::atomic::Ordering;

use android_ctl_support::locked;

use super::{ScreenState, Ui};
use crate::{
    engine::Device,
    ops::ui::Tap,
    screen::{Query, Selector, Target},
    types::{Code, Result},
};

/// A pop-up that comes back each time would otherwise keep a call from ever ending.
const MAX_IN_ONE_CALL: usize = 5;

#[derive(Default)]
struct PopupHandlers(std::sync::Mutex<Vec<PopupHandler>>);

#[derive(Clone)]
struct PopupHandler {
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
        locked(&self.extension::<PopupHandlers>().0).push(PopupHandler { when: when?, tap: tap? });
        Ok(())
    }

    pub(crate) fn popup_handler_count(&self) -> usize {
        locked(&self.extension::<PopupHandlers>().0).len()
    }

    pub(crate) fn keep_first_popup_handlers(&self, count: usize) {
        locked(&self.extension::<PopupHandlers>().0).truncate(count);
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
        for PopupHandler { when, tap } in handlers {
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
