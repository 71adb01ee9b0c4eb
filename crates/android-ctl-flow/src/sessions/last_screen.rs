//! Noticing that the screen has changed by itself between two calls, as it does in a slow app.

use android_ctl_core::{Role, Screen, observe::Step};
use sha2::{Digest, Sha256};

use super::SavedStep;

/// What is known of the screen as the last call left it.
#[derive(Default)]
pub(super) struct LastScreen {
    digest: Option<u16>,
    /// The selector that the last action's check expects to be visible.
    check: Option<String>,
}

/// Sixteen bits are enough to tell two screens apart, and too few to give a text away. Clocks and toasts do not count.
fn digest(screen: &Screen) -> u16 {
    let mut hash = Sha256::new();
    for element in screen.elements().iter().filter(|element| ![Role::Toast, Role::Progress].contains(&element.role)) {
        let words = element.labels.concat().replace(char::is_numeric, "");
        hash.update(format!("{} {words} {:?} {}\n", element.role, element.checked, element.enabled));
    }
    let hash = hash.finalize();
    u16::from_le_bytes([hash[0], hash[1]])
}

/// Whether the selector of a check names a toast.
pub(crate) fn is_for_a_toast(selector: &str) -> bool {
    selector.ends_with("role=toast")
}

impl LastScreen {
    /// Says in `saved` how the first screen of `step` differs.
    pub(super) fn compare(&self, step: &Step, saved: &mut SavedStep) {
        saved.screen_digest = step.after.screen.as_ref().map(digest);
        let first = if step.has_acted { &step.before } else { &step.after };
        let Some(first) = &first.screen else { return };
        saved.follows_a_change = self.digest.is_some_and(|last| last != digest(first));
        saved.is_last_check_gone = self.check.as_ref().is_some_and(|it| first.find(it).is_ok_and(|all| all.is_empty()));
    }

    pub(super) fn advance(&mut self, step: &SavedStep) {
        if step.had_effect || step.screen_digest.is_some() {
            self.digest = step.screen_digest;
        }
        if step.had_effect || step.is_last_check_gone {
            let plain = step.check.as_ref().filter(|check| check.len() == 1);
            let target = plain.and_then(|check| check.get("target")?.as_str());
            // A toast is expected to go.
            self.check = target.filter(|target| !is_for_a_toast(target)).map(str::to_owned);
        }
    }
}
