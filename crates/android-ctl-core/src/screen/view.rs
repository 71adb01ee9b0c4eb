//! Views as Android describes them, before they are grouped into the lines of an outline.

use std::fmt::Write;

use super::{Match, Screen, tree::children};
use crate::types::{Point, Rect, Report, record};

record! {
    /// One view's own attributes, named as in a dump's XML.
    View {
        /// The class that Android reports.
        class: String,
        /// Its full id, or nothing.
        resource_id: String,
        /// The app that shows it.
        package: String,
        /// As it stands. A password is masked.
        text: String,
        /// Its description.
        content_desc: String,
        /// A field's hint.
        hint: String,
        /// Its visible area, in screen pixels.
        bounds: Rect,
        /// The middle of that.
        center: Point,
        /// Of that area.
        width: i32,
        /// Of that area.
        height: i32,
        /// How many views it holds directly, of those that are on the screen.
        child_count: usize,
        /// Whether it can be on or off.
        checkable: bool,
        /// Whether it is on.
        checked: bool,
        /// Whether it takes taps itself.
        clickable: bool,
        /// Whether it takes long presses itself.
        long_clickable: bool,
        /// Whether it accepts input.
        enabled: bool,
        /// Whether it can have the focus.
        focusable: bool,
        /// Whether it has it.
        focused: bool,
        /// Whether it scrolls.
        scrollable: bool,
        /// Whether it is selected.
        selected: bool,
        /// Whether it is a password field.
        password: bool,
    }
}

impl Report for View {}

impl Screen {
    /// The view that an id, a class or a path has named; or else a row's switch; or else the one that has the text.
    pub(crate) fn view_of(&self, found: Match) -> usize {
        let mut line = (found.head..self.nodes[found.head].end).filter(|at| self.head(*at) == found.head);
        found
            .view
            .or_else(|| line.find(|at| self.nodes[*at].checkable && found.node == found.head))
            .unwrap_or(found.node)
    }

    pub(crate) fn view(&self, found: Match) -> View {
        let at = self.view_of(found);
        let node = &self.nodes[at];
        View {
            class: node.class.as_ref().into(),
            resource_id: node.id.as_ref().into(),
            package: node.package.as_ref().into(),
            text: node.text.clone(),
            content_desc: node.description.clone(),
            hint: node.hint.clone().unwrap_or_default(),
            bounds: node.bounds,
            center: node.bounds.center(),
            width: node.bounds.width(),
            height: node.bounds.height(),
            child_count: children(&self.nodes, at).filter(|child| self.nodes[*child].is_visible()).count(),
            checkable: node.checkable,
            checked: node.checked,
            clickable: node.clickable,
            long_clickable: node.long_clickable,
            enabled: !node.disabled,
            focusable: node.focusable,
            focused: node.focused,
            scrollable: node.scrollable,
            selected: node.selected,
            password: node.password,
        }
    }

    /// The document that `xpath=` searches, or one part of it, in the form of `uiautomator dump`.
    pub(crate) fn xml(&self, within: Option<Match>) -> String {
        let part = within.map_or(0..self.nodes.len(), |found| found.scope()..self.nodes[found.scope()].end);
        let mut xml = String::from("<hierarchy>\n");
        let mut indices = vec![0usize; self.nodes.len() + 1];
        // Where each of the nodes that are still open ends.
        let mut open: Vec<usize> = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            let next_index = &mut indices[node.parent.unwrap_or(self.nodes.len())];
            let index = std::mem::replace(next_index, *next_index + 1);
            if !part.contains(&at) {
                continue;
            }
            _ = write!(xml, "{}<node index=\"{index}\"", " ".repeat(open.len() + 1));
            node.attributes(|name, value| {
                // A dump that has no hints must not be read back as one whose fields have none.
                if name != "hint" || node.hint.is_some() {
                    _ = write!(xml, " {name}=\"{}\"", escaped(value));
                }
            });
            if node.end > at + 1 {
                xml += ">\n";
                open.push(node.end);
                continue;
            }
            xml += "/>\n";
            while open.pop_if(|end| *end == at + 1).is_some() {
                _ = writeln!(xml, "{}</node>", " ".repeat(open.len() + 1));
            }
        }
        xml + "</hierarchy>"
    }
}

/// XML 1.0 cannot hold most control characters at all, and none of them may reach a terminal.
fn escaped(text: &str) -> String {
    let one = |c: char| match c {
        '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}".to_owned(),
        _ if c.is_control() => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    quick_xml::escape::escape(text).chars().map(one).collect()
}
