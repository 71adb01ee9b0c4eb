//! Waiting only for what an action's verdict depends on.
//!
//! An action that any change may verify is slow at both ends: the screen must be known to be still before it, and is
//! given time to finish after it. One that is [`Awaited`] more narrowly needs neither.

use std::sync::atomic::Ordering;

use android_ctl_support::locked;

use super::{Expectation, ScreenState, SentAction, Ui};
use crate::{ops::ui::route::Awaited, types::Result};

impl Ui<'_> {
    /// Reads before input no longer wait to find out whether the screen's words change by themselves.
    pub(crate) fn unwary(self) -> Self {
        self.is_wary.store(false, Ordering::Relaxed);
        self
    }

    /// Says what will show the effect of the input that follows.
    pub(crate) fn await_only(&self, awaited: Awaited) {
        *locked(&self.awaited) = awaited;
    }

    /// Whether `before` must be read again, because it was read unwarily and the verdict turns out to depend on it.
    pub(crate) fn must_read_again(&self, before: &ScreenState, awaited: Awaited) -> bool {
        let could_mislead = match awaited {
            Awaited::AnyChange => before.changes_by_itself || before.is_brief,
            // The last action may not have finished, and may yet bring the element.
            Awaited::Element => before.is_brief,
            // Rows that replace others pass for a page that has turned.
            Awaited::Movement => before.changes_by_itself,
            Awaited::State => false,
        };
        could_mislead && !self.is_wary.swap(true, Ordering::Relaxed)
    }

    /// Reads the screen before an action that has no target.
    pub(crate) async fn read_before(&self, expected: &Expectation) -> Result<ScreenState> {
        self.is_wary.store(!expected.is_some(), Ordering::Relaxed);
        let mut before = self.read_screen().await?;
        if self.must_read_again(&before, expected.awaited_after(&before)?) {
            before = self.read_screen().await?;
        }
        self.await_only(expected.awaited_after(&before)?);
        Ok(before)
    }

    /// Reads the screen after an action. A brief read stands only if it `shows_effect`.
    pub(crate) async fn observe_until(
        &self,
        sent: &SentAction,
        expected: &Expectation,
        shows_effect: impl Fn(&ScreenState) -> bool,
    ) -> Result<ScreenState> {
        let after = self.observe(sent, expected).await?;
        if !after.is_brief || shows_effect(&after) {
            return Ok(after);
        }
        let awaited = std::mem::take(&mut *locked(&self.awaited));
        let later = self.observe(sent, expected).await;
        self.await_only(awaited);
        let mut later = later?;
        later.changed_right_after_input = after.changed_right_after_input;
        Ok(later)
    }
}
