//! The screen as text.

use std::{fmt::Write, ops::Range};

use android_ctl_support::text::word;

use super::{Element, Match, Role, Screen};

/// Deeper levels are not indented further, which keeps the outline's size in proportion to the screen's.
const MAX_INDENT: usize = 12;

impl Screen {
    /// A header, then one line for each element. Text from the screen is always quoted.
    pub fn outline(&self) -> String {
        self.outline_of(&self.elements.iter().collect::<Vec<_>>(), false)
    }

    /// The elements inside `within`, itself included, without inert text if `controls_only`.
    pub(crate) fn part(&self, within: Option<Match>, controls_only: bool) -> Vec<&Element> {
        let nodes = within.map_or(0..self.nodes.len(), |found| found.head..self.nodes[found.head].end);
        let wanted = |element: &&Element| {
            nodes.contains(&element.node)
                && (!controls_only || element.role.is_control() || matches!(element.role, Role::List | Role::Web))
        };
        self.elements.iter().filter(wanted).collect()
    }

    pub(crate) fn outline_of(&self, shown: &[&Element], with_positions: bool) -> String {
        let mut text = format!("{} {}", word(self.package()), self.size);
        let mut window = 0;
        // The nodes of each shown element around the current one.
        let mut open: Vec<Range<usize>> = Vec::new();
        for element in shown {
            let node = &self.nodes[element.node];
            if node.root != window {
                window = node.root;
                _ = write!(text, "\nwindow {}", word(&self.nodes[window].package));
            }
            while open.pop_if(|outer| !outer.contains(&element.node)).is_some() {}
            text.push('\n');
            text.extend(std::iter::repeat_n(' ', open.len().min(MAX_INDENT)));
            text.push_str(element.reference.as_deref().unwrap_or_default());
            element.write_facts(&mut text);
            if with_positions {
                _ = write!(text, " {}", element.bounds);
            }
            open.push(element.node..node.end);
        }
        text
    }
}
