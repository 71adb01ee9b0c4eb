//! The steps that every operation on the screen shares: look, reach the target, send input, judge the effect.

mod effect;
mod judge;
mod notice;
mod popups;
mod receiver;
mod scope;
mod sight;
mod target;

use std::{sync::atomic::AtomicUsize, time::Duration};

pub use self::{
    effect::{Changes, Effect},
    notice::{Notice, NoticeKind},
};
pub(crate) use self::{
    judge::{Done, Expectation},
    notice::followed_by,
    popups::PopupHandler,
    receiver::Receiver,
    scope::in_front as another_app_in_front,
    sight::{Sight, mention},
    target::{Reached, Target},
};
use super::route::{self, Input, Route};
use crate::{
    Change, Context, Permit, Result,
    android::uiautomator,
    screen::{Ledger, Secret},
};

const LEDGER_FILE: &str = "refs.json";
const PAUSE_BETWEEN_READS: Duration = Duration::from_millis(100);
const MOST_READS_BETWEEN_WINDOWS: usize = 3;

/// One operation's use of the screen.
pub(crate) struct Ui<'a> {
    pub(crate) cx: &'a Context,
    pub(super) route: &'static dyn Route,
    /// Text that is being typed, and must not come back in a result.
    pub(super) secret: Option<Secret>,
    watches_crashes: bool,
    popups_tried: AtomicUsize,
}

impl<'a> Ui<'a> {
    /// For an operation that only looks, and lets others act between its reads.
    pub(crate) fn reading(cx: &'a Context) -> Self {
        Self { cx, route: route::choose(cx), secret: None, watches_crashes: false, popups_tried: AtomicUsize::new(0) }
    }

    /// For an operation that needs the screen to itself, from its first read to its last.
    pub(crate) async fn acting(cx: &'a Context) -> Result<Self> {
        cx.hold_turn().await?;
        Ok(Self { watches_crashes: true, ..Self::reading(cx) })
    }

    pub(crate) async fn look(&self) -> Result<Sight> {
        for _ in 1..MOST_READS_BETWEEN_WINDOWS {
            let sight = self.look_once().await?;
            if !sight.screen.as_ref().is_err_and(uiautomator::is_between_windows) || sight.windows.awake == Some(false)
            {
                return Ok(sight);
            }
            tokio::time::sleep(PAUSE_BETWEEN_READS).await;
        }
        self.look_once().await
    }

    async fn look_once(&self) -> Result<Sight> {
        self.cx.note(|evidence| evidence.screen_reads += 1);
        // Two dumps at once would kill each other, so even reading takes a turn.
        self.cx
            .in_turn(async {
                let mut sight = Sight::of(self.route.read(self.cx, self.watches_crashes).await?, self.secret.as_ref());
                sight.keep_to(self.cx.policy());
                if let Ok(screen) = &mut sight.screen {
                    let stored: Ledger = self.cx.store().load(LEDGER_FILE)?.unwrap_or_default();
                    let mut ledger = stored.clone();
                    ledger.assign(screen, sight.windows.focus.as_ref().map(|window| window.id.as_str()));
                    if ledger != stored {
                        self.cx.store().save(LEDGER_FILE, &ledger)?;
                    }
                }
                Ok(sight)
            })
            .await
    }

    /// Puts `inputs` to the gate.
    pub(super) async fn permit(&self, action: &str, receiver: &Receiver, inputs: &[Input]) -> Result<Permit<'a>> {
        let only_leaves = matches!(inputs, [Input::Keys(keys)] if keys.iter().all(|key| key.leaves()));
        if self.cx.policy().apps().is_some() && !only_leaves {
            if receiver.is_withheld {
                let refusal = self.cx.policy().out_of_scope("the input would go to another app or a system bar");
                return Err(refusal.with_hint("if another app is in front, return with launch_app, or press `back`"));
            }
            if inputs.iter().any(Input::reaches_other_apps) {
                return Err(self.cx.policy().out_of_scope("that key acts on the whole device"));
            }
        }
        let mut commands = Vec::new();
        for input in inputs {
            commands.extend(self.route.commands(self.cx, input).await?);
        }
        self.cx.authorize(Change::new(receiver.risk, action, commands).in_package(receiver.package.as_deref()))
    }

    /// Sends the next command of a permit, and says whether there was one.
    pub(super) async fn send_next(&self, permit: &mut Permit<'_>) -> Result<bool> {
        let output = permit.run_next().await?;
        output.iter().try_for_each(|output| self.route.check_sent(output))?;
        Ok(output.is_some())
    }

    pub(super) async fn send(&self, action: &str, receiver: &Receiver, inputs: &[Input]) -> Result<()> {
        let mut permit = self.permit(action, receiver, inputs).await?;
        while self.send_next(&mut permit).await? {}
        Ok(())
    }
}
