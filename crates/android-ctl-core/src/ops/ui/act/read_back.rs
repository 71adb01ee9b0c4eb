//! Whether a field holds what was typed into it.

use android_ctl_support::text::{excerpt, is_capital_of, is_separator};

use crate::{
    ops::ui::{
        Effect,
        driver::{ScreenState, SentAction, mention},
    },
    screen::{CAPITAL_MASK, Element, Role, Screen, Secret},
    types::{Code, Error, Outcome, Result, Verification},
};

const SHORTEST_FORMATTED: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Edit<'a> {
    pub(super) text: &'a str,
    /// Whether the old text was deleted first.
    pub(super) replaces: bool,
}

/// What `field` has become. A field without an id cannot be matched by ref or label if its label changes with the
/// focus, so the focused field counts if it is in the same position.
pub(super) fn same_field<'a>(sent: &SentAction, field: &Element, after: &'a ScreenState) -> Option<&'a Element> {
    sent.counterpart(field, after).or_else(|| {
        let before = sent.before.screen.as_ref().ok()?;
        let now = after.screen.as_ref().ok()?;
        let focused = now.focused_field()?;
        let fields = |screen: &Screen| {
            let fields = screen.elements().iter().filter(|element| element.role == Role::Field);
            fields.map(|element| element.node).collect::<Vec<_>>()
        };
        let place = |all: Vec<usize>, own: &Element| (all.iter().position(|node| *node == own.node), all.len());
        let is_in_its_place = focused.bounds.contains(field.bounds.center())
            || place(fields(before), field) == place(fields(now), focused);
        let is_alike = (&focused.id, focused.password, &focused.package) == (&field.id, field.password, &field.package);
        let was_another = before.counterpart(now, focused).is_some();
        (is_in_its_place && is_alike && !was_another).then_some(focused)
    })
}

pub(super) fn holds_the_text(
    sent: &SentAction,
    after: &ScreenState,
    field: &Element,
    edit: Edit,
    secret: Option<&Secret>,
) -> bool {
    let verdict = same_field(sent, field, after).and_then(|now| compare(edit, field, now, secret));
    verdict.is_some_and(Verification::is_verified)
}

pub(super) fn read_back(
    mut sent: SentAction,
    after: &ScreenState,
    field: &Element,
    edit: Edit,
    secret: Option<&Secret>,
) -> Result<Outcome<Effect>> {
    let Ok(screen) = &after.screen else { return Ok(sent.outcome(after, Verification::StateUnreadable)) };
    let Some(now) = same_field(&sent, field, after) else {
        let outcome = sent.outcome(after, Verification::StateUnreadable);
        return Ok(outcome.with_hint("the field went away while it was typed into"));
    };
    sent.element = Some(now.clone());
    let other_focused = screen.focused_field().filter(|_| !now.focused);
    let went_elsewhere = other_focused.is_some() && now.value == field.value;
    match compare(edit, field, now, secret).filter(|_| !went_elsewhere) {
        Some(Verification::StateUnreadable) => Ok(sent
            .outcome(after, Verification::StateUnreadable)
            .with_hint("this Android reports an empty field's hint as its text, so the two cannot be told apart")),
        Some(verification) => Ok(sent.outcome(after, verification)),
        None => {
            let mut error = mismatch(&sent, after, field, now, edit, secret.is_some());
            if let Some(other) = other_focused {
                error = error.noting(format!("the focus is in {}, which may have got the keys", mention(other)));
            }
            Err(error.with_hint("the app may limit, filter or complete what is typed"))
        }
    }
}

fn mismatch(
    sent: &SentAction,
    after: &ScreenState,
    field: &Element,
    now: &Element,
    edit: Edit,
    is_secret: bool,
) -> Error {
    if is_secret {
        // What is there may be most of the secret, so neither it nor the screen is shown.
        return Error::new(Code::TextMismatch, format!("{} does not hold what was typed", mention(field)));
    }
    let held = now.value.as_deref().unwrap_or_default();
    let message = format!("{} holds {}, after {} was typed", mention(field), excerpt(held), excerpt(edit.text));
    let error = Error::new(Code::TextMismatch, message).with_detail("typed", edit.text).with_detail("actual", held);
    sent.fail(after, error)
}

/// `None` when the field holds something else. A `secret` has been masked in `after`, where it is whole.
fn compare(edit: Edit, before: &Element, after: &Element, secret: Option<&Secret>) -> Option<Verification> {
    let [old, new] = [before, after].map(|field| field.value.as_deref().unwrap_or_default());
    let [old, text] = [old, edit.text].map(|text| secret.map_or(text.to_owned(), |secret| secret.hidden_in(text)));
    let (old, text) = (old.as_str(), text.as_str());
    let kept = if edit.replaces { "" } else { old };
    let holds = |plain: &dyn Fn(&str) -> String| {
        let (new, text) = (plain(new), plain(text));
        // What was there may have been a hint, or selected and so typed over.
        is_insertion(&plain(kept), &text, &new) || new == text && new != plain(old)
    };
    if after.password {
        // Some toolkits report no length at all, and an old dump shows the hint of an empty field.
        return match (text.is_empty(), new.contains('•')) {
            (true, false) if old.contains('•') => Some(Verification::TextReadBack),
            (_, false) if text.is_empty() || !(after.value_may_be_hint || after.shows_hint) => {
                Some(Verification::TextMasked)
            }
            _ if !holds(&str::to_owned) => None,
            _ if new == old => Some(Verification::TextMasked),
            _ => Some(Verification::LengthReadBack),
        };
    }
    if holds(&str::to_owned) {
        let could_be_hint = after.value_may_be_hint && new == old;
        return Some(if could_be_hint { Verification::StateUnreadable } else { Verification::TextReadBack });
    }
    if text.is_empty() {
        return after.value_may_be_hint.then_some(Verification::StateUnreadable);
    }
    let upper = |text: &str| text.replace(CAPITAL_MASK, "•").to_uppercase();
    let bare = |text: &str| upper(text).replace(is_separator, "");
    let mut shown = new.chars();
    let only_added =
        text.chars().all(|typed| shown.any(|c| c == typed || c == CAPITAL_MASK || is_capital_of(c, typed)));
    // "12" as "1/2", and "5000" as "-5000", are other values.
    let is_layout = |whole: &str| {
        bare(whole).chars().count() >= SHORTEST_FORMATTED && new.starts_with('-') == whole.starts_with('-')
    };
    // A few more keys are judged together with what the field held, since that is what the app formats.
    let whole = format!("{kept}{text}");
    let continues = !bare(text).is_empty() && is_layout(&whole) && bare(new) == bare(&whole);
    (only_added && (holds(&upper) || is_layout(text) && holds(&bare) || continues))
        .then_some(Verification::TextReformatted)
}

/// Whether `result` is `old` with `text` put in at one place.
fn is_insertion(old: &str, text: &str, result: &str) -> bool {
    let common = old.bytes().zip(result.bytes()).take_while(|(a, b)| a == b).count();
    let (old, text, result) = (old.as_bytes(), text.as_bytes(), result.as_bytes());
    result.len() == old.len() + text.len()
        && (0..=common).any(|at| result[at..].starts_with(text) && result[at + text.len()..] == old[at..])
}

#[cfg(test)]
mod tests {
    use super::{Verification::*, *};
    use crate::testing::screen;

    fn check(replaces: bool, text: &str, flags: &str, old: &str, new: &str) -> Option<Verification> {
        let field = |value: &str| screen(&format!("EditText 0,0,9,9 {flags} text={value}")).elements()[0].clone();
        compare(
            Edit { text, replaces },
            &field(old),
            &field(new),
            flags.contains("password").then(|| Secret::new(text, None, None)).as_ref(),
        )
    }

    #[test]
    fn added_separators_are_accepted_and_anything_lost_or_moved_is_not() {
        let fill = |text, shown| check(true, text, "hint=Phone", "Phone", shown);
        assert_eq!(fill("5550100", "5550100"), Some(TextReadBack));
        assert_eq!(fill("5550100", "(555)_01-00"), Some(TextReformatted));
        assert_eq!(fill("", "Phone"), Some(TextReadBack));
        for (text, shown) in [("buy milk", "Buy_milk"), ("élan", "ÉLAN"), ("gb29nwbk", "GB29_NWBK"), ("a", "A")] {
            assert_eq!(fill(text, shown), Some(TextReformatted), "{text} as {shown}");
        }
        for (text, shown) in [
            ("5550100", "555-01"),
            ("-5", "5"),
            ("5000", "-5000"),
            ("12", "1/2"),
            ("1000", "10.00"),
            ("a b", "ab"),
            ("Ann", "ann"),
            ("Phone", "Phone"),
            ("", "1"),
        ] {
            assert_eq!(fill(text, shown), None, "{text} as {shown}");
        }
    }

    #[test]
    fn typing_must_add_the_text_and_keep_the_rest() {
        let typed = |old, new| check(false, "ab", "hint=x", old, new);
        assert_eq!([typed("aé", "aabé"), typed("selected", "ab")], [Some(TextReadBack); 2]);
        assert_eq!([typed("ab", "ab"), typed("xyz", "xyab"), typed("a-b", "a-b")], [None; 3]);
    }

    #[test]
    fn a_key_may_make_the_app_format_all_that_the_field_holds() {
        let typed = |old, text, new| check(false, text, "hint=x", old, new);
        assert_eq!([typed("555", "1", "555-1"), typed("555-123", "45", "(555)_123-45")], [Some(TextReformatted); 2]);
        assert_eq!([typed("1", "2", "1/2"), typed("555", "1", "-5551"), typed("5551-", "-", "555-1")], [None; 3]);
        assert_eq!([typed("555-1", "1", "555-1"), typed("555", "1", "155-5")], [None; 2]);
    }

    #[test]
    fn what_could_be_a_hint_proves_nothing() {
        assert_eq!(check(true, "3000", "", "3000", "3000"), Some(StateUnreadable));
        assert_eq!(check(true, "", "", "8080", "Port"), Some(StateUnreadable));
        assert_eq!(check(true, "", "", "8080", ""), Some(TextReadBack));
        assert_eq!(check(false, "80", "", "Port", "80"), Some(TextReadBack));
    }

    #[test]
    fn a_password_is_verified_by_a_length_that_has_changed() {
        assert_eq!(check(true, "abc", "password hint=PIN", "PIN", "•••"), Some(LengthReadBack));
        assert_eq!(check(true, "abc", "password hint=PIN", "•••", "•••"), Some(TextMasked));
        assert_eq!(check(true, "abc", "password hint=PIN", "PIN", "••"), None);
        assert_eq!(check(true, "abc", "password hint=PIN", "PIN", "PIN"), None);
        assert_eq!(check(true, "abc", "password", "", ""), Some(TextMasked));
        assert_eq!(check(true, "abc", "password", "Code", "Code"), None);
        assert_eq!(check(true, "", "password", "•••", "Code"), Some(TextReadBack));
    }
}
