//! Keeping text that is being typed out of the screens that are read afterwards.

use std::collections::HashSet;

use super::{Element, Node, Screen, tree::masked};

pub(crate) struct Secret {
    text: String,
    /// What the screen showed anyway. Masking part of "admin@example.com" would give the password "admin" away.
    known: HashSet<String>,
}

impl Secret {
    /// `text`, which is about to be typed into `field` of `screen`.
    pub(crate) fn new(text: &str, screen: Option<&Screen>, field: Option<&Element>) -> Self {
        let nodes = screen.into_iter().flat_map(|screen| screen.nodes.iter().enumerate());
        let others = nodes.filter(|(at, _)| field.is_none_or(|field| field.node != *at));
        let known = others.flat_map(|(_, node)| [node.text.clone(), node.description.clone()]).collect();
        Self { text: text.to_owned(), known }
    }

    pub(crate) fn hidden_in(&self, text: &str) -> String {
        text.replace(&self.text, &masked(&self.text))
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
