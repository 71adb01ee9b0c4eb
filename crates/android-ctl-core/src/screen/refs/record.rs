//! Telling that a page now shows another record: in some place, one text has given way to another.
//!
//! A banner that rotates looks the same. It costs a read, where a missed record would delete the wrong contact.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::fingerprint::hash;
use crate::{Element, Point, Rect, Role, Screen, screen::live_text::identifying_part};

const MOST_SLOTS: usize = 500;

/// What the caller did since the last read, as far as that explains a new text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LastInput {
    #[default]
    Other,
    /// It changes the record that is shown, as typing or a switch does, and does not leave it.
    Edit,
    /// What is touched may answer with other words, as Play does with Pause.
    Touch(Point),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record(Vec<Slot>);

/// A place that shows a text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Slot {
    /// Its role and id.
    kind: u64,
    content: u64,
    area: Rect,
    /// Whether its id names it wherever it has moved.
    is_named: bool,
    in_list: bool,
    /// Whether it is at the top of a list, where any row that is cut off begins.
    is_at_edge: bool,
}

impl Slot {
    fn is_in_place_of(&self, old: &Self) -> bool {
        let (now, was) = (self.area, old.area);
        let is_aligned = now.left == was.left || now.right == was.right || now.center().x == was.center().x;
        let is_level = now.top == was.top && (!self.is_at_edge || now.bottom == was.bottom);
        self.kind == old.kind && (self.is_named && old.is_named || is_aligned && is_level)
    }
}

fn content(element: &Element) -> Option<u64> {
    match element.role {
        Role::Progress | Role::Slider | Role::Toast => None,
        // So few bits tell two values apart, and cannot give a typed one away.
        Role::Field => element.value.as_deref().filter(|text| !text.is_empty()).map(|text| hash([text]) % (1 << 16)),
        _ if element.labels.is_empty() => None,
        _ => {
            let parts: Vec<_> = element.labels.iter().map(|label| identifying_part(label)).collect();
            Some(hash(parts.iter().map(String::as_str)))
        }
    }
}

impl Record {
    pub(super) fn of(screen: &Screen) -> Self {
        let own = || screen.elements.iter().filter(|element| screen.nodes[element.node].root == 0 && !element.covered);
        let mut ids = HashMap::new();
        own().for_each(|element| *ids.entry(&element.id).or_insert(0) += 1);
        let slot = |element: &Element| {
            let list = screen.lineage(element.node).skip(1).map(|at| &screen.nodes[at]).find(|node| node.scrollable);
            Some(Slot {
                kind: hash([element.role.name(), element.id.as_deref().unwrap_or_default()]),
                content: content(element)?,
                area: element.bounds,
                is_named: element.id.is_some() && ids[&element.id] == 1 && !list.is_some_and(|list| list.holds_rows()),
                in_list: list.is_some(),
                is_at_edge: list.is_some_and(|list| element.bounds.top <= list.bounds.top),
            })
        };
        Self(own().filter_map(slot).take(MOST_SLOTS).collect())
    }

    /// Those of its slots whose text is nowhere in `other`.
    fn missing_from<'a>(&'a self, other: &Self) -> impl Iterator<Item = &'a Slot> {
        let present: HashSet<_> = other.0.iter().map(|slot| slot.content).collect();
        self.0.iter().filter(move |slot| !present.contains(&slot.content))
    }

    pub(super) fn is_replaced_by(&self, now: &Self, input: LastInput) -> bool {
        let is_explained = |slot: &Slot| match input {
            LastInput::Other => false,
            LastInput::Edit => true,
            LastInput::Touch(at) => slot.area.contains(at),
        };
        let fresh: Vec<_> = now.missing_from(self).collect();
        self.missing_from(now).any(|old| !is_explained(old) && fresh.iter().any(|new| new.is_in_place_of(old)))
    }

    /// Keeps the texts whose places are empty now, since a page is often blank between two records.
    pub(super) fn following(mut self, earlier: &Self) -> Self {
        let is_vacant = |old: &&Slot| !old.in_list && !self.0.iter().any(|new| new.is_in_place_of(old));
        let kept: Vec<_> = earlier.missing_from(&self).filter(is_vacant).cloned().collect();
        self.0.extend(kept);
        self.0.truncate(MOST_SLOTS);
        self
    }
}
