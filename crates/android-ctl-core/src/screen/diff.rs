//! What changed between two reads whose refs come from one ledger.

use std::collections::HashMap;

use super::{Element, Role, Screen};
use crate::{Point, policy::input_risk::SYSTEM_UI};

pub(crate) struct Diff<'a> {
    pub(crate) added: Vec<&'a Element>,
    pub(crate) removed: Vec<&'a Element>,
    /// As they are now.
    pub(crate) changed: Vec<&'a Element>,
    /// How far each element that moved went.
    pub(crate) moves: Vec<Point>,
    /// Whether it is another page altogether.
    pub(crate) navigated: bool,
    /// Whether anything changed besides numbers, progress bars and the status bar, which change by themselves.
    pub(crate) significant: bool,
}

impl<'a> Diff<'a> {
    pub(crate) fn between(before: &'a Screen, after: &'a Screen) -> Self {
        let mut earlier: HashMap<_, _> = before.elements.iter().map(|element| (&element.reference, element)).collect();
        let (mut added, mut changed, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        let mut state_changed = false;
        for element in &after.elements {
            let Some(old) = earlier.remove(&element.reference) else {
                added.push(element);
                continue;
            };
            if (&old.labels, &old.value, states(old)) != (&element.labels, &element.value, states(element)) {
                changed.push(element);
                state_changed |= is_steady(after, element) && gist(old) != gist(element);
            }
            let shift = Point {
                x: shift((old.bounds.left, old.bounds.right), (element.bounds.left, element.bounds.right)),
                y: shift((old.bounds.top, old.bounds.bottom), (element.bounds.top, element.bounds.bottom)),
            };
            moves.extend((shift != Point { x: 0, y: 0 }).then_some(shift));
        }
        let removed: Vec<_> = before.elements.iter().filter(|old| earlier.contains_key(&old.reference)).collect();
        let navigated = before.page != after.page;
        let significant = state_changed || gists(before, &removed) != gists(after, &added);
        Self { added, removed, changed, moves, navigated, significant }
    }

    pub(crate) fn len(&self) -> usize {
        self.added.len() + self.removed.len() + self.changed.len()
    }
}

/// An element that only grew or was clipped has not moved.
fn shift(old: (i32, i32), new: (i32, i32)) -> i32 {
    let (start, end) = (new.0 - old.0, new.1 - old.1);
    if start.signum() != end.signum() { 0 } else { std::cmp::max_by_key(start, end, |distance| distance.abs()) }
}

type States = (Role, bool, Option<bool>, bool, bool);

fn states(element: &Element) -> States {
    (element.role, element.enabled, element.checked, element.focused, element.selected)
}

fn is_steady(screen: &Screen, element: &Element) -> bool {
    element.role != Role::Progress && (element.package != SYSTEM_UI || screen.package() == element.package)
}

/// An element without its numbers. A field's are kept, as only typing changes them; a slider may be following a song.
fn gist(element: &Element) -> (Vec<String>, States) {
    let value = element.value.iter().filter(|_| element.role == Role::Field).cloned();
    (element.labels.iter().map(|label| without_numbers(label)).chain(value).collect(), states(element))
}

fn gists(screen: &Screen, elements: &[&Element]) -> HashMap<(Vec<String>, States), usize> {
    let mut counts = HashMap::new();
    for element in elements.iter().filter(|element| is_steady(screen, element)) {
        *counts.entry(gist(element)).or_default() += 1;
    }
    counts
}

/// `text` with each number, such as `9:59` or `1,024.5`, replaced by one `0`.
pub(super) fn without_numbers(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        if !(plain.ends_with('0') && (c.is_numeric() || ".,:".contains(c))) {
            plain.push(if c.is_numeric() { '0' } else { c });
        }
    }
    plain
}
