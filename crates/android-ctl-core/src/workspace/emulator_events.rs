//! What an emulator can make happen to Android: a finger on the sensor, a text message and a call.

use android_ctl_support::{Wait, text::excerpt};

use super::emulators::{chosen_emulator, run_in_console};
use crate::{
    android::{content, fingerprint, telephony},
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Category, Error, Info, Outcome, Result, Risk, Scope, Verification},
};

const LONGEST_MESSAGE: usize = 1000;
/// Reserved for fiction.
const SOME_NUMBER: &str = "+12025550123";

const fn info(name: &'static str) -> Info {
    Info::new(name, Category::Devices, Risk::Modify).scope(Scope::Session).positional(1)
}

/// The emulator's serial, and a context for reading it.
async fn emulator(cx: &Context) -> Result<(String, Context)> {
    Ok((chosen_emulator(cx).await?, cx.on(cx.session()?.device().await?)))
}

fn number(given: Option<&str>) -> Result<String> {
    let number = given.unwrap_or(SOME_NUMBER).replace([' ', '-', '(', ')'], "");
    let digits = number.strip_prefix('+').unwrap_or(&number);
    if !(1..=15).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::invalid(format!("{} is not a phone number of up to 15 digits", excerpt(&number))));
    }
    Ok(number)
}

operation! {
    /// Touch an emulator's fingerprint sensor.
    ///
    /// It is verified when Android has accepted or rejected the finger, and the result says which. Enrol the finger
    /// first, by calling this while Settings asks for it.
    ///
    /// Keywords: biometric, biometric prompt, finger touch, touch id, face id, authenticate.
    Fingerprint as Session::fingerprint {}
    optional {
        /// Which finger. One that is not enrolled is rejected. Default: 1.
        finger: u32,
    }
}

impl Operation for Fingerprint {
    type Output = Changed;
    const INFO: Info = info("fingerprint");

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let finger = self.finger.unwrap_or(1);
        let (serial, device) = emulator(cx).await?;
        let attempts =
            async || device.query([fingerprint::command()]).await.map(|[dump]| fingerprint::parse(&dump.text()));
        let before = attempts().await?;
        let action = format!("touch the sensor with finger {finger}");
        run_in_console(cx, &serial, Risk::Modify, &action, &format!("finger touch {finger}")).await?;
        let wait = Wait::up_to(cx.patience());
        let verdict = loop {
            match before.zip(attempts().await?) {
                Some((before, now)) if now.accepted > before.accepted => break "accepted",
                Some((before, now)) if now.rejected > before.rejected => break "rejected",
                Some(_) if wait.again().await => {}
                _ => {
                    return Ok(Outcome::new(Verification::StateUnreadable, Changed::new(action, None, None))
                        .with_hint(
                            "Android counted no attempt, as when nothing asks for a finger, or one is being enrolled",
                        ));
                }
            }
        };
        Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, None, Some(verdict))))
    }
}

operation! {
    /// Have an emulator receive a text message (SMS).
    ///
    /// It is verified when the inbox has one more.
    ///
    /// Keywords: SMS, text message, OTP, one-time code, verification code, receive message, send sms, 2FA.
    IncomingSms as Session::incoming_sms {
        /// Up to 1,000 characters, without emoji.
        text: String,
    }
    optional {
        /// The sender's number.
        sender: String,
    }
}

/// A line break would end the console's command, and begin another.
fn for_the_console(text: &str) -> Result<String> {
    let text = text.replace("\r\n", "\n");
    let is_sendable = |c: char| (c == '\n' || !c.is_control()) && c.len_utf16() == 1;
    if text.trim().is_empty() || text.chars().count() > LONGEST_MESSAGE || !text.chars().all(is_sendable) {
        return Err(Error::invalid(format!(
            "`text` has from 1 to {LONGEST_MESSAGE} characters, and no emoji or control character"
        )));
    }
    Ok(text.replace('\\', r"\\").replace('\n', r"\n"))
}

impl Operation for IncomingSms {
    type Output = Changed;
    const INFO: Info = info("incoming_sms");

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (sender, text) = (number(self.sender.as_deref())?, for_the_console(&self.text)?);
        let (serial, device) = emulator(cx).await?;
        let inbox = Probe::new(content::received_messages(), |rows| {
            content::count_rows(rows).map(|count| format!("{count} in the inbox"))
        });
        let before = inbox.read(&device).await?;
        let action = format!("receive a text message from {sender}");
        run_in_console(cx, &serial, Risk::Modify, &action, &format!("sms send {sender} {text}")).await?;
        let Some(earlier) = before.clone() else {
            return Ok(Outcome::new(Verification::StateUnreadable, Changed::new(action, None, None))
                .with_hint("the emulator took it, but its inbox cannot be read"));
        };
        device.confirm(Changed { action, before, now: None }, &inbox, |now| now != earlier).await
    }
}

operation! {
    /// Have an emulator ring with a phone call, or have the caller hang up.
    ///
    /// Keywords: phone call, gsm, ring, telephony, interrupt call, simulate call, hang up.
    IncomingCall as Session::incoming_call {}
    optional {
        /// The caller's number.
        caller: String,
        /// End that caller's call.
        hang_up: bool,
    }
}

impl Operation for IncomingCall {
    type Output = Changed;
    const INFO: Info = info("incoming_call");

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let caller = number(self.caller.as_deref())?;
        let (serial, device) = emulator(cx).await?;
        let (action, verb, wanted) = match self.hang_up {
            Some(true) => (format!("end the call from {caller}"), "cancel", "idle"),
            _ => (format!("receive a call from {caller}"), "call", "ringing"),
        };
        let state = Probe::new(telephony::command(), telephony::call_state);
        let before = state.read(&device).await?;
        run_in_console(cx, &serial, Risk::Modify, &action, &format!("gsm {verb} {caller}")).await?;
        device.confirm(Changed { action, before, now: None }, &state, |now| now == wanted).await
    }
}
