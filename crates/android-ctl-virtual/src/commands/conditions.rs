//! The battery, Doze, the shade, the fingerprint sensor and calls.

use android_ctl_core::backend::Output;

use super::{printed, unknown_verb};
use crate::{conditions::Conditions, phone::Phone};

pub(super) fn battery(phone: &mut Phone, words: &[&str]) -> String {
    let simulated = &mut phone.conditions.battery;
    match *words {
        [] => return battery_dump(phone),
        ["reset"] => *simulated = None,
        ["unplug"] => simulated.get_or_insert_default().is_unplugged = true,
        ["set", "status", status] => simulated.get_or_insert_default().status = status.parse().ok(),
        ["set", "level", level] => simulated.get_or_insert_default().level = level.parse().ok(),
        _ => return format!("Unknown command: {}\n", words.join(" ")),
    }
    String::new()
}

fn battery_dump(phone: &Phone) -> String {
    let (present, level) = if phone.model.television { (false, 0) } else { (true, 83) };
    let stopped = phone.conditions.battery.as_ref().map_or("", |_| "  (UPDATES STOPPED -- use 'reset' to restart)\n");
    let set = phone.conditions.battery.clone().unwrap_or_default();
    format!(
        "Current Battery Service state:\n{stopped}  AC powered: {}\n  USB powered: {}\n  Wireless powered: false\n  \
         Max charging current: 500000\n  Max charging voltage: 5000000\n  Charge counter: 3735000\n  status: {}\n  \
         health: 2\n  present: {present}\n  level: {}\n  scale: 100\n  voltage: 4172\n  temperature: 284\n  \
         technology: Li-ion\n",
        !present && !set.is_unplugged,
        present && !set.is_unplugged,
        set.status.unwrap_or(2),
        set.level.unwrap_or(level),
    )
}

/// A TV has no sensor for motion, and so no deep Doze.
pub(super) fn doze(phone: &mut Phone, words: &[&str]) -> String {
    let (is_enabled, knows_motion) = (!phone.model.television, phone.api() >= 29);
    let is_left_alone = phone.asleep && phone.conditions.battery.as_ref().is_some_and(|battery| battery.is_unplugged);
    let Conditions { is_dozing, dozes_on, .. } = &mut phone.conditions;
    *dozes_on &= is_left_alone;
    match *words {
        ["enabled", "deep"] => format!("{}\n", u8::from(is_enabled)),
        ["get", "force"] => format!("{is_dozing}\n"),
        ["get", "deep"] => if *is_dozing || *dozes_on { "IDLE\n" } else { "ACTIVE\n" }.to_owned(),
        ["force-idle"] if !is_enabled => "Unable to go deep idle; not enabled\n".to_owned(),
        ["force-idle"] => {
            *is_dozing = true;
            "Now forced in to deep idle mode\n".to_owned()
        }
        ["unforce"] => {
            *dozes_on |= std::mem::take(is_dozing) && is_left_alone;
            format!("Light state: ACTIVE, deep state: {}\n", if *dozes_on { "IDLE" } else { "ACTIVE" })
        }
        ["motion"] if knows_motion => {
            *dozes_on = false;
            String::new()
        }
        _ => format!("Unknown command: {}\n", words.join(" ")),
    }
}

pub(super) fn status_bar(phone: &mut Phone, words: &[&str]) -> Output {
    let [verb @ ("expand-notifications" | "collapse")] = *words else { return unknown_verb(words) };
    phone.conditions.is_shade_open = verb != "collapse" && !phone.model.television;
    printed("")
}

pub(super) fn fingerprint(phone: &Phone) -> String {
    let heading = if phone.api() >= 31 { "Dumping for sensorId: 0, provider: FingerprintProvider\n" } else { "" };
    format!(
        "{heading}{{\"service\":\"Fingerprint Manager\",\"prints\":[{{\"id\":0,\"count\":1,\"accept\":{},\"reject\":{},\
         \"acquire\":0,\"lockout\":0,\"acceptCrypto\":0,\"rejectCrypto\":0}}]}}\n",
        phone.conditions.accepted_fingers, phone.conditions.rejected_fingers
    )
}

pub(super) fn telephony(phone: &Phone) -> String {
    let caller = phone.conditions.caller.as_deref();
    format!(
        "last known state:\n  Phone Id=0\n    mCallState={}\n    mRingingCallState=0\n    mCallIncomingNumber={}\n  \
         Phone Id=1\n    mCallState=0\n",
        u8::from(caller.is_some()),
        caller.unwrap_or_default()
    )
}
