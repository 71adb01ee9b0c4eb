//! Keeping text that is being typed out of the screens that are read afterwards.

use std::collections::HashSet;

use android_ctl_support::text::{is_capital_of, is_separator};
use heck::ToSnakeCase;

use super::{
    Element, Node, Role, Screen,
    tree::{MASK, short_id},
};

/// Hides a letter that the app has put in capitals, so that the text can still be compared with what was typed.
pub(crate) const CAPITAL_MASK: char = '◦';

pub(crate) struct Secret {
    text: String,
    /// What the screen showed anyway. Masking part of "admin@example.com" would give the password "admin" away.
    known: HashSet<String>,
}

impl Element {
    /// Whether it is a field for a secret. Its name counts too, since "Show password" turns a password field into an
    /// ordinary one.
    pub(crate) fn is_for_a_secret(&self) -> bool {
        const NAMES: [&str; 7] = ["password", "passwd", "pwd", "passphrase", "passcode", "pin", "cvv"];
        let mut names = self.labels.iter().map(String::as_str).chain(self.id.as_deref().map(short_id));
        self.password || names.any(|name| name.to_snake_case().split('_').any(|word| NAMES.contains(&word)))
    }
}

impl Screen {
    /// Whether it has an app's own number pad for a PIN. A dialler, a calculator and a till have more keys than digits.
    pub(crate) fn has_pin_pad(&self) -> bool {
        let digits: HashSet<_> = self.elements.iter().filter_map(Element::digit).collect();
        let is_a_sign = |element: &Element| {
            element.role == Role::Button
                && element.labels.iter().any(|label| label.parse().is_ok_and(|c| "+=×÷*#.,".contains::<char>(c)))
        };
        digits.len() >= 9
            && (self.elements.iter().any(Element::is_for_a_secret)
                || digits.len() == 10 && !self.elements.iter().any(is_a_sign))
    }
}

impl Secret {
    /// `text`, which is about to be typed into `field` of `screen`.
    pub(crate) fn new(text: &str, screen: Option<&Screen>, field: Option<&Element>) -> Self {
        let nodes = screen.into_iter().flat_map(|screen| screen.nodes.iter().enumerate());
        let others = nodes.filter(|(at, _)| field.is_none_or(|field| field.node != *at));
        let known = others.flat_map(|(_, node)| [node.text.clone(), node.description.clone()]).collect();
        Self { text: text.to_owned(), known }
    }

    /// `text` with the secret masked, also where an app has put separators or capitals into it.
    pub(crate) fn hidden_in(&self, text: &str) -> String {
        let mut hidden = String::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let (shown, length) = self.masked_start(rest).unwrap_or_else(|| (first.into(), first.len_utf8()));
            hidden += &shown;
            rest = &rest[length..];
        }
        hidden
    }

    /// If `text` starts with the secret: that part masked, and its length in bytes.
    fn masked_start(&self, text: &str) -> Option<(String, usize)> {
        let mut wanted = self.text.chars().peekable();
        let mut masked = String::new();
        for (at, c) in text.char_indices() {
            masked.push(match wanted.next_if(|typed| *typed == c || is_capital_of(c, *typed)) {
                Some(typed) if typed == c => MASK,
                Some(_) => CAPITAL_MASK,
                None if at > 0 && is_separator(c) => c,
                None => return None,
            });
            if wanted.peek().is_none() {
                return Some((masked, at + c.len_utf8()));
            }
        }
        None
    }

    pub(super) fn hide_in(&self, node: &mut Node) {
        // A short secret would be found in every other label.
        if (node.is_field() || self.text.len() >= 4) && node.hint.as_ref() != Some(&node.text) {
            let takes_it = node.focused && node.is_field();
            for text in [&mut node.text, &mut node.description] {
                if takes_it || !self.known.contains(text) {
                    *text = self.hidden_in(text);
                }
            }
        }
    }
}
