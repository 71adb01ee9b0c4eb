//! React Native's and Expo's developer menu and error boxes.

use android_ctl_support::text::{barred, excerpt};

use crate::{
    android::keys::Key,
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ScreenState, SentAction, Ui},
        route::Input,
    },
    screen::{ShownError, Target},
    types::{Category, Code, Error, Info, Outcome, Report, Result, Risk, Verification, record},
};

operation! {
    /// Open the developer menu of the React Native or Expo app in front, as shaking the phone does.
    ///
    /// Keywords: shake, developer menu, debug menu, fast refresh.
    DevMenu as dev_menu {}
}

impl Operation for DevMenu {
    type Output = Effect;
    const INFO: Info = Info::new("dev_menu", Category::Input, Risk::Interact).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let ui = Ui::acting(cx).await?;
        let before = ui.read_screen().await?;
        before.check_awake()?;
        // The key would close it again.
        if before.screen()?.has_dev_menu() {
            let unsent = SentAction::on(before.clone(), "sent nothing, since the developer menu is open".to_owned());
            return Ok(Outcome { hint: None, ..unsent.outcome(&before, Verification::StateReadBack) });
        }
        let sent = SentAction::on(before, "open the developer menu".to_owned());
        ui.send(&sent.action, &sent.before.key_receiver(), &[Input::Keys(vec![Key::MENU])]).await?;
        let absent = || {
            Error::new(Code::NotApplied, "Menu was pressed, and no developer menu opened")
                .with_hint("it needs a debug build of a React Native app in front, with no text field in use")
        };
        ui.observe(&sent, &Expectation::NONE).await?;
        let (after, ()) =
            ui.read_until(|state| state.screen()?.has_dev_menu().then_some(()).ok_or_else(absent)).await?;
        Ok(sent.outcome(&after, Verification::StateReadBack))
    }
}

operation! {
    /// Read the error that a React Native or Expo app shows in its red box or LogBox, and dismiss it if asked.
    ///
    /// It gives as much of the stack as is on the screen; problems has all of it.
    ///
    /// Keywords: redbox, red box, red screen, LogBox, yellow box, error overlay, RN error, dismiss error, dismiss
    /// overlay.
    ErrorBox as error_box {}
    optional {
        /// Close it. If several are waiting, the next one may then show.
        dismiss: bool,
    }
}

record! {
    /// React Native's error box.
    AppError {
        /// Its message, or `None` if none is showing.
        message: Option<String>,
        /// Such as `Render Error`.
        title: Option<String>,
        /// The lines of source and stack below the message.
        details: Vec<String>,
        /// Whether it was dismissed.
        dismissed: bool,
        /// How many the app still has to show.
        showing: u32,
    }
}

impl AppError {
    fn of(shown: Option<ShownError>) -> Self {
        let showing = shown.as_ref().map_or(0, |shown| shown.count);
        let (message, title, details) = shown.map(|it| (Some(it.message), it.title, it.details)).unwrap_or_default();
        Self { message, title, details, dismissed: false, showing }
    }
}

impl Report for AppError {
    fn text(&self) -> String {
        let Some(message) = &self.message else { return "no error box is showing".to_owned() };
        let lines: Vec<_> = self.title.iter().chain([message]).chain(&self.details).map(String::as_str).collect();
        let done = if self.dismissed { "dismissed this error; " } else { "" };
        format!("{done}errors showing: {}\n{}", self.showing, barred(&lines.join("\n")))
    }
}

fn shown(state: &ScreenState) -> Result<Option<ShownError>> {
    Ok(state.screen()?.shown_error())
}

impl Operation for ErrorBox {
    type Output = AppError;
    const INFO: Info = Info::new("error_box", Category::Input, Risk::Read).may_change().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<AppError>> {
        let ui = if self.dismiss == Some(true) { Ui::acting(cx).await? } else { Ui::reading(cx) };
        let state = ui.read_screen().await?;
        state.check_awake()?;
        let error = match shown(&state)? {
            Some(error) if self.dismiss == Some(true) => error,
            other => return Ok(Outcome::observed(AppError::of(other))),
        };
        let lasting =
            || Error::new(Code::Unsupported, "this error cannot be dismissed").with_hint("mend it, and use reload_app");
        let button = ui.resolve_now(state, &Target::Point(error.dismiss_at.ok_or_else(lasting)?))?;
        let action = format!("dismiss the error {}", excerpt(&error.message));
        ui.send(&action, &button.receiver(), &[Input::Tap(button.point())]).await?;
        let after = ui.observe(&SentAction::at(button, action), &Expectation::NONE).await?;
        let (verification, showing) = match shown(&after) {
            Err(_) => (Verification::StateUnreadable, error.count),
            Ok(Some(now)) if now == error => (Verification::UiUnchanged, now.count),
            Ok(now) => (Verification::StateReadBack, now.map_or(0, |now| now.count)),
        };
        Ok(Outcome::new(
            verification,
            AppError { dismissed: verification.is_verified(), showing, ..AppError::of(Some(error)) },
        ))
    }
}
