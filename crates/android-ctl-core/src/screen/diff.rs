//! What changed between two reads whose refs come from one ledger.

use std::collections::HashMap;

use super::{Element, Role, Screen, live_text::steady_part};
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
    /// Whether anything changed besides numbers, progress bars, toasts and other apps' windows, which change by themselves.
    pub(crate) significant: bool,
    /// The element that has gained the focus.
    pub(crate) focused: Option<&'a Element>,
    /// How many elements are on both screens.
    pub(crate) kept: usize,
}

impl<'a> Diff<'a> {
    /// Of the elements that `count` only.
    pub(crate) fn among(before: &'a Screen, after: &'a Screen, count: impl Fn(&Element) -> bool) -> Self {
        let mut earlier: HashMap<_, _> = before
            .elements
            .iter()
            .filter(|element| count(element))
            .map(|element| (&element.reference, element))
            .collect();
        let (mut added, mut changed, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        let (mut state_changed, mut focused, mut kept) = (false, None, 0);
        for element in after.elements.iter().filter(|element| count(element)) {
            let Some(old) = earlier.remove(&element.reference) else {
                added.push(element);
                continue;
            };
            kept += 1;
            focused = focused.or((element.focused && !old.focused).then_some(element));
            if (&old.labels, &old.value, states(old), old.focused)
                != (&element.labels, &element.value, states(element), element.focused)
            {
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
        Self { added, removed, changed, moves, navigated, significant, focused, kept }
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

type States = (Role, bool, Option<bool>, bool);

fn states(element: &Element) -> States {
    (element.role, element.enabled, element.checked, element.selected)
}

fn is_steady(screen: &Screen, element: &Element) -> bool {
    let is_foreign =
        screen.package() != element.package && (element.package == SYSTEM_UI || screen.nodes[element.node].root != 0);
    ![Role::Progress, Role::Toast].contains(&element.role) && !is_foreign
}

/// An element without its numbers. A field's are kept, as only typing changes them; a slider may be following a song.
fn gist(element: &Element) -> (Vec<String>, States) {
    let value = element.value.iter().filter(|_| element.role == Role::Field).cloned();
    (element.labels.iter().map(|label| steady_part(label)).chain(value).collect(), states(element))
}

fn gists(screen: &Screen, elements: &[&Element]) -> HashMap<(Vec<String>, States), usize> {
    let mut counts = HashMap::new();
    for element in elements.iter().filter(|element| is_steady(screen, element)) {
        *counts.entry(gist(element)).or_default() += 1;
    }
    counts
}
