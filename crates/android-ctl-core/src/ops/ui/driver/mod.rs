//! The steps that every operation on the screen shares: look, reach the target, send input, judge the effect.

mod driven;
mod effect;
mod failure;
mod judge;
mod notice;
mod popups;
mod receiver;
mod scope;
mod screen_state;
mod sending;
mod target;
mod verdict;

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering},
    },
    time::Duration,
};

use android_ctl_support::{Wait, locked};

pub(crate) use self::{
    driven::forget as forget_driven_app,
    judge::{Done, Expectation},
    notice::followed_by,
    receiver::Receiver,
    scope::in_front as another_app_in_front,
    screen_state::{ScreenState, USE_LABEL, mention},
    target::Reached,
};
pub use self::{
    effect::{Changes, Effect},
    notice::{Notice, NoticeKind},
};
use super::route::{Input, ReadOptions, Reading, Router};
use crate::{
    android::windows::WindowState,
    backend::Command,
    engine::Context,
    screen::{LastInput, Ledger, Secret},
    types::{Code, Error, Reason, Result},
};

const LEDGER_FILE: &str = "refs.json";
const PAUSE_BETWEEN_READS: Duration = Duration::from_millis(100);
const MOST_READS_BETWEEN_WINDOWS: usize = 3;

/// One operation's use of the screen.
pub(crate) struct Ui<'a> {
    pub(crate) cx: &'a Context,
    pub(super) router: Router<'a>,
    pub(super) sweep: ReadOptions,
    /// Text that is being typed, and must not come back in a result.
    pub(super) secret: Option<Secret>,
    /// What came back with the last input or wait, and serves as the next look.
    unseen: Mutex<Option<Reading>>,
    /// The time on the device at the last look before any input, or 0 if that look read the whole log.
    clock_ms: AtomicU64,
    /// What was sent since the last look.
    last_input: Mutex<LastInput>,
    popups_tried: AtomicUsize,
    /// Whether a toast was showing whose text could not be read.
    has_missed_a_toast: AtomicBool,
}

impl<'a> Ui<'a> {
    /// For an operation that only looks, and lets others act between its reads.
    pub(crate) fn reading(cx: &'a Context) -> Self {
        let sweep = ReadOptions { display: cx.device.display(), ..ReadOptions::default() };
        cx.note(|evidence| evidence.display = Some(sweep.display).filter(|id| *id != 0));
        Self {
            cx,
            router: Router::new(cx),
            sweep,
            secret: None,
            unseen: Mutex::default(),
            clock_ms: AtomicU64::new(0),
            last_input: Mutex::default(),
            popups_tried: AtomicUsize::new(0),
            has_missed_a_toast: AtomicBool::new(false),
        }
    }

    /// For an operation that needs the screen to itself, from its first read to its last.
    pub(crate) async fn acting(cx: &'a Context) -> Result<Self> {
        cx.hold_turn().await?;
        let mut ui = Self::reading(cx);
        ui.sweep.is_for_action = true;
        Ok(ui)
    }

    fn sweep_after_input(&self) -> ReadOptions {
        ReadOptions { crashes_since: Some(self.clock_ms.load(Ordering::Relaxed)), ..self.sweep }
    }

    fn next_sweep(&self) -> ReadOptions {
        if self.cx.has_sent() { self.sweep_after_input() } else { self.sweep }
    }

    pub(crate) async fn look(&self) -> Result<ScreenState> {
        let mut reads = 0;
        loop {
            let sight = self.look_once().await?;
            reads += 1;
            let is_unreadable =
                |error: &&Error| error.code() == Code::UnreadableScreen && sight.windows.awake != Some(false);
            match sight.screen.as_ref().err().filter(is_unreadable) {
                Some(why) if why.is(Reason::BetweenWindows) && reads < MOST_READS_BETWEEN_WINDOWS => {
                    tokio::time::sleep(PAUSE_BETWEEN_READS).await;
                }
                // `uiautomator` reads less, so it may manage. An app that is slow does not count against the helper.
                Some(why) if self.sweep.display == 0 && !self.sweep.scenery && self.router.leave_helper(why) => {}
                _ => return Ok(sight),
            }
        }
    }

    async fn look_once(&self) -> Result<ScreenState> {
        self.cx.note(|evidence| evidence.screen_reads += 1);
        let unseen = locked(&self.unseen).take();
        // There is one UiAutomation slot, so even reading takes a turn.
        self.cx
            .in_turn(async {
                let reading = match unseen {
                    Some(reading) => reading,
                    None => self.router.attempt(|route| route.read(self.cx, self.next_sweep())).await?,
                };
                if reading.tree.is_ok() {
                    self.router.served();
                }
                if let Some(now) = reading.clock_ms {
                    self.clock_ms.store(now, Ordering::Relaxed);
                }
                let mut sight = ScreenState::of(reading, self.secret.as_ref());
                sight.keep_to(self.cx.policy());
                if let Ok(screen) = &mut sight.screen {
                    let stored: Ledger = self.cx.store().load(LEDGER_FILE)?.unwrap_or_default();
                    let mut ledger = stored.clone();
                    let window = sight.windows.focus.as_ref().map(|window| window.id.as_str());
                    ledger.assign(screen, window, std::mem::take(&mut locked(&self.last_input)));
                    if ledger != stored {
                        self.cx.store().save(LEDGER_FILE, &ledger)?;
                    }
                    self.cx.note_screen(screen);
                }
                Ok(sight)
            })
            .await
    }

    /// The time that the helper took to fail was not spent on what the caller is waiting for.
    pub(super) fn discount_failure(&self, wait: &mut Wait) {
        if self.router.has_just_left() {
            wait.restart();
        }
    }

    /// Waits until another look is worth taking, or says that there is no time for one.
    pub(crate) async fn await_change(&self, seen: &ScreenState, wait: &mut Wait) -> bool {
        self.discount_failure(wait);
        if let Some(digest) = seen.digest.filter(|_| !wait.is_over() && !self.sweep.scenery) {
            let change =
                self.router.attempt(|route| route.read_change(self.cx, self.next_sweep(), digest, wait.left())).await;
            // Whatever went wrong will show in the next look. A screen that cannot be read is not worth a quick one.
            if let Some(reading) = change.ok().flatten().filter(|reading| reading.tree.is_ok()) {
                *locked(&self.unseen) = Some(reading);
            } else {
                wait.again().await;
            }
            return true;
        }
        wait.again().await
    }

    /// As they are now, or were just after the last input.
    pub(super) async fn windows(&self) -> Result<WindowState> {
        let unseen = locked(&self.unseen).as_ref().map(|reading| reading.windows.clone());
        match unseen {
            Some(windows) => Ok(windows),
            None => self.router.attempt(|route| route.windows(self.cx, self.sweep.display)).await,
        }
    }

    pub(super) async fn commands(&self, input: &Input) -> Result<Vec<Command>> {
        self.router.attempt(|route| route.commands(self.cx, self.sweep.display, input)).await
    }
}
