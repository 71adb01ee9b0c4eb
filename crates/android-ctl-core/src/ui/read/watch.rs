//! Reading the screen until what a selector matches is as wanted.

use std::time::Duration;

use super::Found;
use crate::{
    Code, Context, Error, Result,
    android::uiautomator,
    screen::{Fate, Match, Selector},
    ui::engine::{Sight, Ui},
    wait::Wait,
};

/// What a look showed: `Ok` if it is what was wanted, and otherwise why not.
pub(super) type Finding = Result<(), Error>;

/// A wait that ran out.
pub(super) struct Miss {
    pub(super) limit: Duration,
    /// What the last look showed.
    pub(super) why: Error,
}

pub(super) async fn watch(
    cx: &Context,
    selector: &Selector,
    timeout_ms: Option<u32>,
    judge: impl Fn(&Sight, &[Match]) -> Result<Finding>,
) -> Result<Result<Found, Miss>> {
    let mut wait = Wait::up_to(timeout_ms.map_or(cx.patience(), |ms| Duration::from_millis(ms.into())));
    let ui = Ui::reading(cx);
    loop {
        let sight = ui.look().await?;
        let why = match sight.screen().and_then(|screen| screen.visible(selector)) {
            Ok(matches) => {
                let finding = judge(&sight, &matches)?;
                // A pop-up hides what is behind it, so it goes before anything is called absent.
                if (matches.is_empty() || finding.is_err()) && ui.dismiss_popup(&sight).await? {
                    wait.restart();
                    continue;
                }
                match finding {
                    Ok(()) => {
                        match matches.is_empty().then(|| doubt_absence(&sight, selector)).transpose()?.flatten() {
                            Some(obstacle) => obstacle,
                            None => return Found::of(&sight, &matches).map(Ok),
                        }
                    }
                    Err(why) => why,
                }
            }
            Err(error) if uiautomator::is_never_idle(&error) || uiautomator::is_between_windows(&error) => error,
            Err(error) if error.code() == Code::Locked || sight.is_withheld() => error,
            Err(error) => return Err(error),
        };
        if cx.is_dry_run() {
            return Ok(Ok(Found { elements: Vec::new(), notices: Vec::new() }));
        }
        if !ui.await_change(&sight, &mut wait).await {
            return Ok(Err(Miss { limit: wait.limit, why }));
        }
    }
}

/// Behind a crash dialog or the lock screen, an element is only out of sight. What could never have matched, such
/// as a ref that was never given, is an error.
fn doubt_absence(sight: &Sight, selector: &Selector) -> Result<Option<Error>> {
    if selector.looks_mistyped() {
        return Err(Error::invalid(format!("{selector} is absent as a label, but looks like a mistyped selector"))
            .with_hint("use terms such as text=, id= and xpath=; or for a label, put it in double quotes"));
    }
    let (screen, obstacle) = (sight.screen()?, sight.obstacle());
    if obstacle.is_none() && selector.reference().is_some_and(|name| screen.fate_of(name) != Fate::Gone) {
        sight.locate(selector)?;
    }
    Ok(obstacle)
}

/// Whether something matches, or with `gone` whether nothing does.
pub(super) fn presence(sight: &Sight, selector: &Selector, matches: &[Match], gone: bool) -> Result<Finding> {
    Ok(match (matches.first(), gone) {
        (Some(_), false) | (None, true) => Ok(()),
        (None, false) => sight.locate(selector).map(drop),
        (Some(found), true) => Err(Error::new(Code::NotFound, format!("it is {}", sight.screen()?.describe(*found)))),
    })
}
