//! One line of the outline.

use std::fmt::{self, Write};

use android_ctl_support::text::{push_quoted, word};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Node, Role,
    tree::{MASK, short_id},
};
use crate::types::Rect;

/// Something that a person could read or operate, with the texts that belong to it. `Display` gives its outline line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Element {
    /// Names it as a target, such as `e3`. A layout has none, nor has what only `all_windows` shows.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// What it is.
    pub role: Role,
    /// Its value if it has one, or else its first label. Where a selector matched one view of a row, that view's.
    pub text: String,
    /// Its text, description and hint, then those of the views merged into it.
    pub labels: Vec<String>,
    /// What a field or a slider holds. A password is masked.
    pub value: Option<String>,
    /// Older Android reports an empty field's hint as its text, so `value` may be either.
    pub value_may_be_hint: bool,
    /// A slider's least and greatest value, such as `0..15`. Only the helper route has it.
    pub range: Option<String>,
    /// Its full resource id.
    pub id: Option<String>,
    /// The class that Android reports.
    pub class: String,
    /// The app that shows it.
    pub package: String,
    /// Its visible area, in screen pixels.
    pub bounds: Rect,
    /// How many elements contain it.
    pub depth: usize,
    /// Whether it accepts input.
    pub enabled: bool,
    /// Whether it is on, if it can be.
    pub checked: Option<bool>,
    /// Whether keys go to it.
    pub focused: bool,
    /// Whether it is the chosen one, as a tab is.
    pub selected: bool,
    /// Whether it is a password field.
    pub password: bool,
    /// Whether it lies under a sheet, a scrim or another page, and so cannot be touched.
    pub covered: bool,
    /// Whether it is known to be a list that scrolls sideways, as a pager does.
    pub horizontal: bool,
    /// Whether a list's first row is cut off by its top edge. A list can have more without this.
    pub more_above: bool,
    /// Whether a list's last row is cut off by its bottom edge.
    pub more_below: bool,
    /// Whether it is known to be empty, as opposed to not saying what it holds.
    #[serde(skip)]
    pub(crate) shows_hint: bool,
    #[serde(skip)]
    pub(crate) node: usize,
    /// The element that contains it.
    #[serde(skip)]
    pub(super) parent: Option<usize>,
}

impl Element {
    pub(super) fn new(index: usize, node: &Node, role: Role) -> Self {
        let value = matches!(role, Role::Field | Role::Slider).then(|| node.value().to_owned());
        Self {
            reference: None,
            role,
            text: value.as_deref().or(node.labels().next()).unwrap_or_default().to_owned(),
            labels: node.labels().map(str::to_owned).collect(),
            value_may_be_hint: role == Role::Field && node.hint.is_none() && !node.text.is_empty(),
            value,
            range: node.range.map(|[least, most]| format!("{least}..{most}")),
            id: (!node.id.is_empty()).then(|| node.id.as_ref().into()),
            class: node.class.as_ref().into(),
            package: node.package.as_ref().into(),
            bounds: node.bounds,
            depth: 0,
            enabled: !node.disabled,
            checked: node.checkable.then_some(node.checked),
            focused: node.focused,
            selected: node.selected,
            password: node.password,
            covered: false,
            horizontal: role == Role::List && node.scrolls_sideways(),
            more_above: false,
            more_below: false,
            shows_hint: node.value() != node.text,
            node: index,
            parent: None,
        }
    }

    /// Takes in a view that is shown on the same line.
    pub(super) fn merge(&mut self, node: &Node) {
        for label in node.labels() {
            if !self.labels.iter().any(|known| known == label) {
                self.labels.push(label.to_owned());
            }
        }
        if self.value.is_none()
            && self.text.is_empty()
            && let Some(first) = self.labels.first()
        {
            self.text.clone_from(first);
        }
        self.focused |= node.focused;
        // A text view is "selected" only to make it scroll as a marquee.
        self.selected |= node.selected && node.text.is_empty();
    }

    /// What it types, if it is a key of an app's own number pad, such as "2", "2 ABC" or "Digit 2".
    pub(crate) fn digit(&self) -> Option<char> {
        const FILLERS: [&str; 6] = ["digit", "number", "key", "keypad", "button", "pin"];
        let words = self.labels.iter().flat_map(|label| label.split([' ', ',', '\n'])).filter(|word| !word.is_empty());
        let mut words = words.filter(|word| !FILLERS.iter().any(|filler| word.eq_ignore_ascii_case(filler)));
        let digit = words.next()?.parse().ok().filter(|digit: &char| digit.is_numeric())?;
        let is_key = matches!(self.role, Role::Button | Role::Text | Role::Image)
            && words.map(|word| word.chars().count()).sum::<usize>() <= "7seven".len();
        is_key.then_some(digit)
    }

    /// The role and the first label, which is enough for a message and stays the same as its state changes.
    pub(crate) fn name(&self) -> String {
        let mut name = format!("{} ", self.role);
        match (self.labels.first(), &self.id) {
            (Some(label), _) => name += &android_ctl_support::text::excerpt(label),
            (None, Some(id)) => _ = write!(name, "#{}", word(short_id(id))),
            (None, None) => _ = write!(name, "at {}", self.bounds.center()),
        }
        name
    }

    /// Everything on its line but the ref, each part after a space.
    pub(super) fn write_facts(&self, line: &mut String) {
        if self.role != Role::Text {
            line.extend([" ", self.role.name()]);
        }
        for label in &self.labels {
            line.push(' ');
            push_quoted(line, label);
        }
        if let Some(value) = self.value.as_ref().filter(|value| !value.is_empty()) {
            line.push_str(if self.value_may_be_hint && !value.starts_with(MASK) {
                " hint-or-value="
            } else {
                " value="
            });
            push_quoted(line, value);
        }
        if let Some(range) = &self.range {
            line.extend([" range=", range]);
        }
        // With no label, it needs another name.
        if self.labels.is_empty() && (self.role.is_control() || self.role == Role::Group) {
            match &self.id {
                Some(id) => line.extend([" #", &word(short_id(id))]),
                None if self.value_may_be_hint => {}
                None => _ = write!(line, " at {}", self.bounds.center()),
            }
        }
        let states = [
            (self.checked == Some(true), " on"),
            (self.checked == Some(false), " off"),
            (self.password, " password"),
            (self.selected, " selected"),
            (self.focused, " focused"),
            (!self.enabled, " disabled"),
            (self.covered, " covered"),
            (self.horizontal, " horizontal"),
            (self.more_above, " more-above"),
            (self.more_below, " more-below"),
        ];
        line.extend(states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state));
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = self.reference.clone().unwrap_or_default();
        self.write_facts(&mut line);
        f.write_str(line.trim_start())
    }
}
