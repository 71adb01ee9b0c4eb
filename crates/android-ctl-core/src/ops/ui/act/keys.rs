//! Pressing keys.

use crate::{
    android::keys::Key,
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, SentAction, Ui},
        route::Input,
    },
    types::{Category, Code, Error, Info, Outcome, Result, Risk, Verification},
};

const MAX_KEYS_TOGETHER: usize = 4;
const MAX_PRESSES: usize = 1000;

operation! {
    /// Press a key.
    ///
    /// Android's names work too, and its codes from 10 up. A digit is keycode_4. Combinations such as ctrl+a need Android 13.
    ///
    /// Keywords: keyevent, keycode, back, home, go back, navigate back, go home, home screen, back button, home button,
    /// press back, press enter, hit enter, press home, hardware button, volume, recents, app switcher, escape,
    /// backspace, dpad, send key, power button.
    PressKey as press_key {
        /// back, home, enter, tab, backspace, up, ok, wakeup, ctrl+a, ...
        key: String,
    }
    optional {
        /// What should appear as a result.
        expect: String,
        /// Hold it.
        long: bool,
        /// Default 1.
        times: u32,
    }
}

impl Operation for PressKey {
    type Output = Effect;
    const INFO: Info = Info::new("press_key", Category::Input, Risk::Interact).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let keys = Key::parse_all(&self.key, MAX_KEYS_TOGETHER)?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let times = self.times.unwrap_or(1) as usize;
        let (verb, mut input) = verb_and_input(&keys, times, self.long == Some(true))?;
        let ui = Ui::acting(cx).await?;
        let before = ui.read_before(&expected).await?;
        before.check_focus(cx)?;
        let mut receiver = before.key_receiver();
        receiver.risk = keys.iter().map(|key| key.risk(receiver.risk)).max().unwrap_or(receiver.risk);
        let mut action = format!("{verb} {}", keys.iter().map(|key| key.name()).collect::<Vec<_>>().join("+"));
        if times > 1 {
            action += &format!(" {times} times");
        }
        let is_a_password = before.screen().is_ok_and(|screen| {
            screen.has_pin_pad() || screen.focused_field().is_some_and(|field| field.is_for_a_secret())
        });
        if is_a_password
            && matches!(input, Input::Keys(_))
            && let Some(character) = keys.first().and_then(|key| key.character())
        {
            cx.note_key_of_a_password();
            action = "press a key of a password".to_owned();
            input = Input::Text { text: character.repeat(times), secret: true };
        }
        ui.send(&action, &receiver, &[input]).await?;

        let sent = SentAction::on(before, action);
        let after = ui.observe(&sent, &expected).await?;
        let switched = sent.before.windows.awake.zip(after.windows.awake).is_some_and(|(was, is)| was != is);
        let verdict = if switched && keys.iter().any(|key| key.is_power()) {
            Verification::StateReadBack
        } else {
            sent.verdict(&after)
        };
        ui.check_expectation(&sent, &after, &expected, verdict).await
    }
}

fn verb_and_input(keys: &[Key], times: usize, is_long: bool) -> Result<(&'static str, Input)> {
    if !(1..=MAX_PRESSES).contains(&times) {
        return Err(Error::invalid(format!("`times` must be from 1 to {MAX_PRESSES}")));
    }
    match keys {
        [key] if !is_long => Ok(("press", Input::Keys(vec![*key; times]))),
        _ if times > 1 => Err(Error::invalid("only a single key that is not held can be repeated")),
        [key] => Ok(("hold", Input::LongKey(*key))),
        _ if is_long => Err(Error::invalid("only a single key can be held")),
        _ => Ok(("press", Input::Combination(keys.to_vec()))),
    }
}

operation! {
    /// Hide the keyboard, if it is showing.
    ///
    /// It presses Back only when Android says that the keyboard is up, so it does not leave the screen.
    ///
    /// Keywords: dismiss keyboard, close keyboard, IME, soft keyboard.
    HideKeyboard as hide_keyboard {}
}

impl Operation for HideKeyboard {
    type Output = Effect;
    const INFO: Info = Info::new("hide_keyboard", Category::Input, Risk::Interact).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let ui = Ui::acting(cx).await?;
        let before = ui.read_screen().await?;
        if !before.windows.keyboard_is_shown() {
            let (verification, action) = match before.windows.keyboard {
                Some(_) => (Verification::StateReadBack, "sent nothing, since the keyboard is not showing"),
                None => (
                    Verification::StateUnreadable,
                    "sent nothing, since Android does not say whether the keyboard is showing",
                ),
            };
            return Ok(Outcome {
                hint: None,
                ..SentAction::on(before.clone(), action.to_owned()).outcome(&before, verification)
            });
        }
        let sent = SentAction::on(before, "hide the keyboard".to_owned());
        let mut receiver = sent.before.key_receiver();
        receiver.risk = Key::BACK.risk(receiver.risk);
        ui.dismiss_keyboard(&sent.before, &sent.action, &receiver).await?;
        let after = ui.observe(&sent, &Expectation::NONE).await?;
        match &after.windows.keyboard {
            Some(area) if area.is_empty() => Ok(sent.outcome(&after, Verification::StateReadBack)),
            Some(_) => Err(sent.fail(
                &after,
                Error::new(Code::ExpectationFailed, "Back was pressed, and the keyboard is still showing"),
            )),
            None => Ok(sent.outcome(&after, Verification::StateUnreadable)),
        }
    }
}
