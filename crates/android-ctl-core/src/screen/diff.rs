//! What changed between two reads whose refs come from one ledger.

use std::{collections::HashMap, hash::Hash};

use super::{Element, Role, SYSTEM_UI, Screen, live_text::without_quantities};
use crate::types::Point;

/// Fewer texts than this that go at once may be one banner.
const TEXTS_OF_A_PAGE: usize = 3;

pub(crate) struct Diff<'a> {
    pub(crate) added: Vec<&'a Element>,
    pub(crate) removed: Vec<&'a Element>,
    /// As they are now.
    pub(crate) changed: Vec<&'a Element>,
    /// How far each element that moved went.
    pub(crate) moves: Vec<Point>,
    /// Whether it shows another page or record, so that every ref is new.
    pub(crate) navigated: bool,
    /// The element that has gained the focus.
    pub(crate) focused: Option<&'a Element>,
    /// How many elements are on both screens.
    pub(crate) kept: usize,
    /// The elements before and after, without those that change by themselves: progress bars, toasts and other apps'
    /// windows.
    steady: [Vec<&'a Element>; 2],
    has_switched_a_control: bool,
}

impl<'a> Diff<'a> {
    /// Compares only the elements for which `include` holds.
    pub(crate) fn among(before: &'a Screen, after: &'a Screen, include: impl Fn(&Element) -> bool) -> Self {
        let navigated = before.page != after.page;
        let [old, new] =
            [before, after].map(|screen| screen.elements.iter().filter(|e| include(e)).collect::<Vec<_>>());
        let earlier = if navigated {
            pair(&old, &new, |element| (element.role, &element.id, &element.labels))
        } else {
            pair(&old, &new, |element| &element.reference)
        };
        let mut added = Vec::new();
        let mut changed = Vec::new();
        let mut moves = Vec::new();
        let mut has_switched_a_control = false;
        let mut focused = None;
        let mut is_kept = vec![false; old.len()];
        for (element, at) in new.iter().copied().zip(earlier) {
            let Some(at) = at else {
                added.push(element);
                continue;
            };
            let was = old[at];
            is_kept[at] = true;
            if focused.is_none() && element.focused && !was.focused {
                focused = Some(element);
            }
            if (&was.labels, &was.value, states(was), was.focused)
                != (&element.labels, &element.value, states(element), element.focused)
            {
                changed.push(element);
                has_switched_a_control |= is_steady(after, element) && control(was) != control(element);
            }
            let shift = Point {
                x: shift((was.bounds.left, was.bounds.right), (element.bounds.left, element.bounds.right)),
                y: shift((was.bounds.top, was.bounds.bottom), (element.bounds.top, element.bounds.bottom)),
            };
            if shift != (Point { x: 0, y: 0 }) {
                moves.push(shift);
            }
        }
        let removed = old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(was, _)| *was).collect();
        let kept = new.len() - added.len();
        let steady = [(before, old), (after, new)]
            .map(|(screen, all)| all.into_iter().filter(|element| is_steady(screen, element)).collect());
        Self { added, removed, changed, moves, navigated, focused, kept, steady, has_switched_a_control }
    }

    pub(crate) fn len(&self) -> usize {
        self.added.len() + self.removed.len() + self.changed.len()
    }

    fn tally<K: Hash + Eq>(&self, key: impl Fn(&'a Element) -> Option<K>) -> [HashMap<K, usize>; 2] {
        self.steady.each_ref().map(|elements| {
            let mut counts = HashMap::new();
            for key in elements.iter().filter_map(|element| key(element)) {
                *counts.entry(key).or_default() += 1;
            }
            counts
        })
    }

    /// Whether a control has come, gone or changed its state. One that only has other words may be a banner.
    pub(crate) fn controls_differ(&self) -> bool {
        let [old, new] = self.tally(control);
        self.has_switched_a_control || old != new
    }

    /// Whether anything differs besides numbers.
    pub(crate) fn words_differ(&self) -> bool {
        let [old, new] = self.tally(|element| Some(without_numbers(element)));
        old != new
    }

    /// Whether most of the texts have gone.
    pub(crate) fn is_another_page(&self) -> bool {
        let [old, new] = self.tally(|element| element.labels.first().map(|label| without_quantities(label)));
        let gone = old.keys().filter(|text| !new.contains_key(*text)).count();
        gone >= TEXTS_OF_A_PAGE && gone * 2 > old.len()
    }

    /// Whether an element of the earlier screen has gone, or has other words or another state.
    pub(crate) fn has_changed(&self, element: &Element) -> bool {
        let own = without_numbers(element);
        let [old, new] =
            self.steady.each_ref().map(|all| all.iter().filter(|other| without_numbers(other) == own).count());
        new < old
    }
}

/// For each of `new`, the position in `old` of the only element with its key.
fn pair<'a, K: Hash + Eq>(
    old: &[&'a Element],
    new: &[&'a Element],
    key: impl Fn(&'a Element) -> K,
) -> Vec<Option<usize>> {
    let [in_old, in_new] = [old, new].map(|all| super::refs::unique_positions(all.iter().map(|element| key(element))));
    let position = |element: &&'a Element| in_new.get(&key(element))?.and(*in_old.get(&key(element))?);
    new.iter().map(position).collect()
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

/// A field's value. A slider's is left out, since a seek bar moves by itself.
fn typed(element: &Element) -> Option<&String> {
    element.value.as_ref().filter(|_| element.role == Role::Field)
}

/// A control without its words.
fn control(element: &Element) -> Option<(&Option<String>, Option<&String>, States)> {
    element.role.is_control().then(|| (&element.id, typed(element), states(element)))
}

/// An element without its numbers.
fn without_numbers(element: &Element) -> (Vec<String>, Option<&String>, States) {
    (element.labels.iter().map(|label| without_quantities(label)).collect(), typed(element), states(element))
}
