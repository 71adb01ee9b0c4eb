//! Waking, locking and unlocking.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use android_ctl_support::Wait;

use super::{on_or_off, operation_info};
use crate::{
    android::{self, input, keys::Key, power, settings, windows},
    backend::Command,
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Change, Code, Error, Info, Outcome, Result, Risk},
};

/// For the keyguard to go, or for its PIN pad to come up.
const KEYGUARD_TIME: Duration = Duration::from_secs(1);
const UNLOCKED: &str = "unlocked";
const LOCKED: &str = "locked";
const LOCKED_BEHIND_AN_APP: &str = "locked_behind_an_app";
const ASLEEP: &str = "asleep";
const ASLEEP_UNLOCKED: &str = "asleep_unlocked";

fn is_awake(state: &str) -> bool {
    ![ASLEEP, ASLEEP_UNLOCKED].contains(&state)
}

fn key(name: &str) -> Result<Vec<Command>> {
    Ok(input::keys(&[Key::parse(name)?]))
}

fn state() -> Probe {
    Probe::new(windows::policy(), |policy| {
        let state = windows::parse("", "", policy);
        Some(match (state.awake?, state.locked? || state.locked_behind) {
            (true, true) if state.locked_behind => LOCKED_BEHIND_AN_APP,
            (true, true) => LOCKED,
            (true, false) => UNLOCKED,
            (false, true) => ASLEEP,
            (false, false) => ASLEEP_UNLOCKED,
        })
    })
}

operation! {
    /// Turn the screen on.
    ///
    /// Keywords: wake up, screen on, turn display on.
    Wake as wake {}
}

impl Operation for Wake {
    type Output = Changed;
    const INFO: Info = operation_info("wake", Risk::Interact, 0).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        cx.hold_turn().await?;
        let change = Change::new(Risk::Interact, "wake the device", key("wakeup")?);
        cx.apply_until(change, &state(), is_awake).await
    }
}

operation! {
    /// Turn the screen off and lock the device.
    ///
    /// Keywords: screen off, sleep, lock screen.
    Lock as lock {}
}

impl Operation for Lock {
    type Output = Changed;
    const INFO: Info = operation_info("lock", Risk::Modify, 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        cx.hold_turn().await?;
        let change = Change::new(Risk::Modify, "lock the device", key("sleep")?);
        cx.apply(change, &state(), ASLEEP).await.map_err(|error| match error.code() {
            Code::NotApplied => error.with_hint("a device whose screen lock is set to None only sleeps"),
            _ => error,
        })
    }
}

operation! {
    /// Wake the device and get past its lock screen.
    ///
    /// A PIN is tried once, and only while the lock screen is showing. Wrong tries can lock or wipe a device, so with
    /// one the risk is modify. Patterns are not supported.
    ///
    /// Keywords: keyguard, PIN, passcode, dismiss lock screen, unlock screen.
    Unlock as unlock {}
    optional {
        /// The PIN or password.
        pin: String,
    }
}

impl Operation for Unlock {
    type Output = Changed;
    const INFO: Info = operation_info("unlock", Risk::Interact, 0).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let mut commands = [key("wakeup")?, vec![power::dismiss_keyguard()]].concat();
        if let Some(pin) = &self.pin {
            input::check_text(pin)?;
            commands.extend([input::text(pin, true), key("enter")?].concat());
        }
        cx.hold_turn().await?;
        let probe = state();
        let risk = if self.pin.is_some() { Risk::Modify } else { Risk::Interact };
        let changed = Changed { action: "unlock the device".to_owned(), before: probe.read(cx).await?, now: None };
        let mut permit = cx.authorize(Change::new(risk, &changed.action, commands))?;
        input::check(&permit.run_next().await?.unwrap_or_default())?;
        cx.confirm(changed.clone(), &probe, is_awake).await?;
        android::check("wm dismiss-keyguard", &permit.run_next().await?.unwrap_or_default())?;

        // A face or a trusted place can open it meanwhile, and the PIN would then be typed into an app.
        let wait = Wait::up_to(KEYGUARD_TIME);
        while probe.read(cx).await?.as_deref() == Some(LOCKED) {
            if !wait.again().await {
                while let Some(output) = permit.run_next().await? {
                    input::check(&output)?;
                }
                break;
            }
        }
        // The remedy depends on the last state that was read.
        let shows_lock_screen = AtomicBool::new(false);
        let is_unlocked = |now: &str| {
            shows_lock_screen.store(now == LOCKED, Ordering::Relaxed);
            now == UNLOCKED
        };
        cx.confirm(changed, &probe, is_unlocked).await.map_err(|error| match (error.code(), &self.pin) {
            (Code::NotApplied, _) if !shows_lock_screen.load(Ordering::Relaxed) => {
                error.with_hint("leave the call, alarm or camera that is over the lock screen")
            }
            (Code::NotApplied, Some(_)) => Error::new(Code::Locked, "the device is still locked after the PIN")
                .with_hint("do not guess: wrong tries can lock or wipe it"),
            (Code::NotApplied, None) => Error::new(Code::Locked, "the lock screen does not go by itself")
                .with_hint("give `pin`, or unlock it by hand"),
            _ => error,
        })
    }
}

operation! {
    /// Keep the screen on while the device is plugged in, or stop doing so.
    ///
    /// Keywords: keep awake, keep screen on, prevent sleep, never sleep, stayon, stop sleeping.
    StayAwake as stay_awake {
        /// On or off.
        on: bool,
    }
}

impl Operation for StayAwake {
    type Output = Changed;
    const INFO: Info = operation_info("stay_awake", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let command =
            settings::put("global", "stay_on_while_plugged_in", if self.on { power::ANY_SUPPLY } else { "0" });
        let probe = Probe::new(power::command(), |dump| power::parse(dump)?.stays_awake.map(on_or_off));
        let wanted = on_or_off(self.on);
        let change = Change::new(Risk::Modify, format!("turn stay-awake {wanted}"), vec![command]);
        cx.apply(change, &probe.undone_by("on"), wanted).await
    }
}
