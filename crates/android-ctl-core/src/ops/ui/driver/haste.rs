//! Waiting only for what an action's verdict depends on.
//!
//! An action that any change may verify is slow at both ends: the screen must be known to be still before it, and is
//! given time to finish after it. One that is [`Awaited`] more narrowly needs neither.

use android_ctl_support::locked;

use super::{Expectation, ScreenState, SentAction, Ui};
use crate::{ops::ui::route::Awaited, types::Result};

impl Ui<'_> {
    /// Says what will probably decide the verdict, so that reads before input wait only as long as that needs.
    pub(crate) fn assume(&self, awaited: Awaited) {
        *locked(&self.assumed) = awaited;
    }

    /// Says what will show the effect of the input that follows.
    pub(crate) fn await_only(&self, awaited: Awaited) {
        *locked(&self.awaited) = awaited;
    }

    /// Reads before an action with `read`, on the assumption that `likely` will decide it. `judge` gives the screen
    /// and what does decide. If words that change by themselves could pass for that, the screen is watched for longer.
    pub(crate) async fn prepare<T, F: Future<Output = Result<T>>>(
        &self,
        likely: Awaited,
        read: impl Fn() -> F,
        judge: impl Fn(&T) -> Result<(&ScreenState, Awaited)>,
    ) -> Result<T> {
        self.assume(likely);
        let mut found = read().await?;
        let (before, awaited) = judge(&found)?;
        // To a scroll, rows that replace others are a page that has turned.
        let could_mislead = before.changes_by_itself && matches!(awaited, Awaited::AnyChange | Awaited::Movement);
        if could_mislead && likely != Awaited::AnyChange {
            self.assume(Awaited::AnyChange);
            found = read().await?;
        }
        self.await_only(judge(&found)?.1);
        Ok(found)
    }

    /// Reads the screen before an action that has no target.
    pub(crate) async fn read_before(&self, expected: &Expectation) -> Result<ScreenState> {
        let likely = if expected.is_some() { Awaited::Element } else { Awaited::AnyChange };
        self.prepare(likely, || self.read_screen(), |before| Ok((before, expected.awaited_after(before)?))).await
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
