//! Whether a class that an app has not loaded is in its APKs, so that a misspelt hook does not wait for ever.

use android_ctl_core::{Code, Error, Result, debugger::Debuggee};
use android_ctl_support::text::{excerpt, printable};

use crate::{java::names::MethodName, source::Build};

const MOST_SUGGESTED: usize = 5;

/// Whether the class is in the app's APKs, or they cannot be read. Fails if it is absent and a similar one is there.
/// An absent class with no similar one may be Android's own, or one that the app downloads.
pub(super) async fn check(app: &Debuggee, wanted: MethodName) -> Result<bool> {
    let Ok(apks) = app.apks().await else { return Ok(true) };
    android_ctl_core::blocking(move || {
        let mut names = Vec::new();
        let read = Build::of(apks).and_then(|build| {
            build.each_dex(|_, dex| {
                Ok(dex.classes().try_for_each(|class| dex.type_name(class?.index).map(|name| names.push(name))))
            })
        });
        if read.is_err() || names.contains(&wanted.class) {
            return Ok(true);
        }
        let meant: Vec<_> = likely(&wanted.class, &names)
            .map(|class| printable(&format!("{class}.{}", wanted.member())).into_owned())
            .collect();
        let error = Error::new(Code::NotFound, format!("the app has no class {}", excerpt(&wanted.class)));
        if meant.is_empty() { Ok(false) } else { Err(error.with_hint(format!("did you mean {}?", meant.join(" or ")))) }
    })
    .await
}

/// The classes that may have been meant: `written` can have a dot for a `$`, end in a field such as `INSTANCE`, or name
/// the wrong package.
fn likely<'a>(written: &'a str, classes: &'a [String]) -> impl Iterator<Item = &'a String> {
    let own_name = |class: &str| {
        class.split('.').skip_while(|part| !part.starts_with(char::is_uppercase)).collect::<Vec<_>>().join("$")
    };
    let is_androids = ["android.", "java."].iter().any(|start| written.starts_with(start));
    let outer = written.rsplit_once('.').map(|(outer, _)| outer);
    let guesses = [written].into_iter().chain(outer).map(own_name).filter(|guess| !guess.is_empty() && !is_androids);
    let named = |guess: String| -> Vec<_> {
        let has_name = |class: &&String| class.rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case(&guess));
        classes.iter().filter(has_name).collect()
    };
    let found = guesses.map(named).find(|found| !found.is_empty()).unwrap_or_default();
    found.into_iter().take(MOST_SUGGESTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_slips_have_their_class_suggested() {
        let classes = ["a.shop.Cart", "a.shop.Cart$Line", "b.Toast"].map(String::from);
        for (written, meant) in [
            ("a.shop.debug.Cart", Some("a.shop.Cart")),
            ("Cart", Some("a.shop.Cart")),
            ("a.shop.Cart.INSTANCE", Some("a.shop.Cart")),
            ("a.shop.Cart.Line", Some("a.shop.Cart$Line")),
            ("android.widget.Toast", None),
            ("a.shop.Fetched", None),
        ] {
            assert_eq!(
                likely(written, &classes).map(String::as_str).collect::<Vec<_>>(),
                Vec::from_iter(meant),
                "{written}"
            );
        }
    }
}
