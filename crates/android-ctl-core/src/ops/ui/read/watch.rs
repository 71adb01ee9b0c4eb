//! Reading the screen until what a selector matches is as wanted.

use std::time::Duration;

use android_ctl_support::Wait;

use super::Found;
use crate::{
    engine::Context,
    ops::ui::driver::{ScreenState, USE_LABEL, Ui},
    screen::{Match, RefStatus, Selector},
    types::{Code, Error, Reason, Result},
};

/// What one read showed: `Ok` if it is what was wanted, and otherwise why not.
pub(super) type Finding = Result<(), Error>;

/// Reads the screen until `check` is satisfied. When the time is up, `on_timeout` makes the error from the time limit
/// and what the last read showed.
pub(super) async fn watch(
    cx: &Context,
    selector: &Selector,
    timeout_ms: Option<u32>,
    check: impl Fn(&ScreenState, &[Match]) -> Result<Finding>,
    on_timeout: impl FnOnce(Duration, Error) -> Error,
) -> Result<Found> {
    let mut wait = Wait::up_to(timeout_ms.map_or(cx.patience(), |ms| Duration::from_millis(ms.into())));
    let ui = Ui::reading(cx);
    loop {
        let state = ui.read_screen().await?;
        let why = match state.screen().and_then(|screen| screen.visible(selector)) {
            Ok(matches) => {
                let finding = check(&state, &matches)?;
                // A pop-up hides what is behind it, so it goes before anything is called absent.
                if (matches.is_empty() || finding.is_err()) && ui.dismiss_popup(&state).await? {
                    wait.restart();
                    continue;
                }
                let objection = match finding {
                    Ok(()) if matches.is_empty() => doubt_absence(&ui, &state, selector).await?,
                    finding => finding.err(),
                };
                let Some(why) = objection else { return Found::of(&state, &matches) };
                why
            }
            Err(error) if error.is(Reason::NeverIdle) || error.is(Reason::BetweenWindows) => error,
            Err(error) if error.code() == Code::Locked || state.is_withheld() => error,
            Err(error) => return Err(ui.explain_by_app_death(&state, error).await),
        };
        if cx.is_dry_run() {
            return Ok(Found { elements: Vec::new(), notices: Vec::new() });
        }
        if !ui.await_change(&state, &mut wait).await {
            return Err(ui.explain_by_app_death(&state, on_timeout(wait.limit, why)).await);
        }
    }
}

/// Why an element that is not on the screen may only be out of sight, as behind the lock screen. It is an error if the
/// app has died, or if the selector could never have matched.
async fn doubt_absence(ui: &Ui<'_>, state: &ScreenState, selector: &Selector) -> Result<Option<Error>> {
    if selector.looks_mistyped() {
        return Err(Error::invalid(format!("{selector} is absent as a label, but looks like a mistyped selector"))
            .with_hint("use terms such as text=, id= and xpath=; or for a label, put it in double quotes"));
    }
    if let Some(death) = ui.driven_app_death(state).await? {
        return Err(death.explains_absence_of(selector));
    }
    let screen = state.screen()?;
    if screen.has_it_as_a_description(selector) {
        return Ok(Some(
            Error::new(Code::Ambiguous, "something else than a text has those words").with_hint(USE_LABEL),
        ));
    }
    let undescribed = || Error::new(Code::UnreadableScreen, "the app has not described what it shows");
    let obstacle = state.obstacle().or_else(|| screen.is_undescribed().then(undescribed));
    if obstacle.is_none() && selector.reference().is_some_and(|name| screen.ref_status(name) != RefStatus::Gone) {
        state.locate(selector)?;
    }
    Ok(obstacle)
}

/// Gives `error` the hint of its cause, if that has one.
pub(super) fn with_hint_of(cause: &Error, error: Error) -> Error {
    match cause.hint() {
        Some(hint) => error.with_hint(hint),
        None => error,
    }
}

/// Whether something matches, or with `gone` whether nothing does.
pub(super) fn presence(state: &ScreenState, selector: &Selector, matches: &[Match], gone: bool) -> Result<Finding> {
    Ok(match (matches.first(), gone) {
        (Some(_), false) | (None, true) => Ok(()),
        (None, false) => state.locate(selector).map(drop),
        (Some(found), true) => Err(Error::new(Code::NotFound, format!("it is {}", state.screen()?.describe(*found)))),
    })
}
