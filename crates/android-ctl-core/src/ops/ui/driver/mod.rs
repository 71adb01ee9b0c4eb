//! The steps that every operation on the screen shares. An action such as a tap takes them in this order:
//!
//! 1. [`Ui::acting`] takes the device's turn, so that no other call acts meanwhile.
//! 2. `target` reads the screen until the target is present, enabled and uncovered, and picks the point to touch.
//! 3. `receiver` works out which app would get the input, and so how risky it is.
//! 4. `sending` has the gate authorize the input, and sends it once.
//! 5. `verify` reads the screen again, checks that the app is alive, and reports the effect. `verdict` decides whether
//!    the action caused what changed.
//!
//! This file reads the screen. Each read gives a [`ScreenState`], and `haste` decides how long it may wait.

mod driven_app;
mod effect;
mod failure;
mod haste;
mod notice;
mod popups;
mod receiver;
mod scope;
mod screen_state;
mod sending;
mod target;
mod verdict;
mod verify;

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering},
    },
    time::Duration,
};

use android_ctl_support::{Wait, locked};

pub(crate) use self::{
    driven_app::{UsedApps, forget as forget_driven_app},
    notice::with_notices,
    receiver::InputReceiver,
    scope::another_app_in_front,
    screen_state::{ScreenState, USE_LABEL, mention},
    target::ResolvedTarget,
    verify::{Expectation, SentAction},
};
pub use self::{
    effect::{Changes, Effect},
    notice::{Notice, NoticeKind},
};
use super::route::{Awaited, Input, ReadOptions, Reading, Router};
use crate::{
    android::windows::WindowState,
    backend::Command,
    engine::Context,
    screen::{LastInput, Ledger, Screen, Secret},
    types::{Code, Reason, Result},
};

const LEDGER_FILE: &str = "refs.json";
const PAUSE_BETWEEN_READS: Duration = Duration::from_millis(100);
const MAX_READS_BETWEEN_WINDOWS: usize = 3;

/// One operation's use of the screen.
pub(crate) struct Ui<'a> {
    pub(crate) cx: &'a Context,
    pub(super) router: Router<'a>,
    pub(super) read_options: ReadOptions,
    /// Text that is being typed, and must not come back in a result.
    pub(super) secret: Option<Secret>,
    /// [`ReadOptions::awaited`] for reads before input, and for those after it. `haste` sets both.
    assumed: Mutex<Awaited>,
    awaited: Mutex<Awaited>,
    /// A screen that came back with the last input or wait. The next read uses it, and saves a round trip.
    prefetched: Mutex<Option<Reading>>,
    /// The device's time at the last read before any input, or 0 if that read took in the whole crash log.
    clock_ms: AtomicU64,
    /// What was sent since the last read.
    last_input: Mutex<LastInput>,
    popups_tried: AtomicUsize,
    /// Whether a toast was showing whose text could not be read.
    has_missed_a_toast: AtomicBool,
}

impl<'a> Ui<'a> {
    /// For an operation that only reads, and lets other calls act between its reads.
    pub(crate) fn reading(cx: &'a Context) -> Self {
        let read_options = ReadOptions { display: cx.device.display(), ..ReadOptions::default() };
        cx.note(|evidence| evidence.display = Some(read_options.display).filter(|id| *id != 0));
        Self {
            cx,
            router: Router::new(cx),
            read_options,
            secret: None,
            assumed: Mutex::default(),
            awaited: Mutex::default(),
            prefetched: Mutex::default(),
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
        ui.read_options.is_for_action = true;
        Ok(ui)
    }

    fn options_after_input(&self) -> ReadOptions {
        let crashes_since = Some(self.clock_ms.load(Ordering::Relaxed));
        ReadOptions { crashes_since, awaited: *locked(&self.awaited), ..self.read_options }
    }

    fn next_read_options(&self) -> ReadOptions {
        if self.cx.has_sent() {
            self.options_after_input()
        } else {
            ReadOptions { awaited: *locked(&self.assumed), ..self.read_options }
        }
    }

    /// Stands in for the screen before an action on `package` whose verdict does not depend on that screen.
    pub(crate) async fn skip_screen(&self, package: &str) -> Result<ScreenState> {
        let (since_ms, crashes) = self.router.with_fallback(|route| route.earlier_crashes(self.cx)).await?;
        self.clock_ms.store(since_ms, Ordering::Relaxed);
        Ok(ScreenState::not_read(package, crashes))
    }

    /// Reads the screen. A screen that cannot be read is not an error here: the state then holds the reason.
    pub(crate) async fn read_screen(&self) -> Result<ScreenState> {
        let mut reads = 0;
        loop {
            let state = self.read_once().await?;
            reads += 1;
            let Err(error) = &state.screen else { return Ok(state) };
            if error.code() != Code::UnreadableScreen || state.windows.awake == Some(false) {
                return Ok(state);
            }
            if error.is(Reason::BetweenWindows) && reads < MAX_READS_BETWEEN_WINDOWS {
                tokio::time::sleep(PAUSE_BETWEEN_READS).await;
                continue;
            }
            // `uiautomator` reads less, so it may succeed. A slow app does not count as a failure of the helper.
            let shell_can_read = self.read_options.display == 0 && !self.read_options.all_windows;
            if !(shell_can_read && self.router.fall_back_to_shell(error)) {
                return Ok(state);
            }
        }
    }

    async fn read_once(&self) -> Result<ScreenState> {
        self.cx.note(|evidence| evidence.screen_reads += 1);
        let prefetched = locked(&self.prefetched).take();
        // There is one UiAutomation slot, so even reading takes a turn.
        self.cx.in_turn(self.read_in_turn(prefetched)).await
    }

    async fn read_in_turn(&self, prefetched: Option<Reading>) -> Result<ScreenState> {
        let reading = match prefetched {
            Some(reading) => reading,
            None => self.router.with_fallback(|route| route.read(self.cx, self.next_read_options())).await?,
        };
        if reading.tree.is_ok() {
            self.router.note_success();
        }
        if let Some(now) = reading.clock_ms {
            self.clock_ms.store(now, Ordering::Relaxed);
        }
        let mut state = ScreenState::of(reading, self.secret.as_ref());
        state.restrict_to(self.cx.policy());
        if let Ok(screen) = &mut state.screen {
            self.assign_refs(screen, &state.windows)?;
            self.cx.note_screen(screen);
        }
        Ok(state)
    }

    /// Gives each element the ref that it had in earlier reads, or a new one, and stores them for later calls.
    fn assign_refs(&self, screen: &mut Screen, windows: &WindowState) -> Result<()> {
        let stored: Ledger = self.cx.store().load(LEDGER_FILE)?.unwrap_or_default();
        let mut ledger = stored.clone();
        let window_id = windows.focus.as_ref().map(|window| window.id.as_str());
        let last_input = std::mem::take(&mut *locked(&self.last_input));
        ledger.assign(screen, window_id, last_input);
        if ledger != stored {
            self.cx.store().save(LEDGER_FILE, &ledger)?;
        }
        Ok(())
    }

    /// Restarts `wait` if the helper has just failed, so that its failure does not use up the caller's timeout.
    pub(super) fn restart_after_fallback(&self, wait: &mut Wait) {
        if self.router.take_new_fallback() {
            wait.restart();
        }
    }

    /// Waits until the screen may differ from `seen`. Returns false if there is no time for another read.
    pub(crate) async fn await_change(&self, seen: &ScreenState, wait: &mut Wait) -> bool {
        self.restart_after_fallback(wait);
        let can_watch = !wait.is_over() && !self.read_options.all_windows;
        let Some(digest) = seen.digest.filter(|_| can_watch) else { return wait.again().await };
        let change = self
            .router
            .with_fallback(|route| route.read_change(self.cx, self.next_read_options(), digest, wait.left()))
            .await;
        match change {
            Ok(Some(reading)) if reading.tree.is_ok() => *locked(&self.prefetched) = Some(reading),
            // The next read will report whatever went wrong. Pause first, so that this does not spin.
            _ => _ = wait.again().await,
        }
        true
    }

    /// The windows as they are now, or as they were just after the last input.
    pub(super) async fn windows(&self) -> Result<WindowState> {
        let prefetched = locked(&self.prefetched).as_ref().map(|reading| reading.windows.clone());
        match prefetched {
            Some(windows) => Ok(windows),
            None => self.router.with_fallback(|route| route.windows(self.cx, self.read_options.display)).await,
        }
    }

    /// The commands that would send `input`. It fails if the current route cannot send it.
    pub(super) async fn commands(&self, input: &Input) -> Result<Vec<Command>> {
        self.router.with_fallback(|route| route.commands(self.cx, self.read_options.display, input)).await
    }
}
