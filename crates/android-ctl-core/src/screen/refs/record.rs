//! Detecting that a page now shows another record, such as the next contact: some text has been replaced in place.
//!
//! A rotating banner looks the same, and makes refs stale for nothing. That costs one more read, whereas missing a new
//! record could delete the wrong contact.

use std::{collections::HashMap, time::UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::fingerprint::hash;
use crate::{
    screen::{
        Element, Role, Screen,
        live_text::{identifying_part, time_in},
    },
    types::{Point, Rect},
};

const MAX_SLOTS: usize = 500;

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
pub(super) struct PageTexts(Vec<TextSlot>);

/// A place that shows a text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct TextSlot {
    /// Its role and id.
    kind: u64,
    content: u64,
    area: Rect,
    /// Whether its id names it wherever it has moved.
    is_named: bool,
    in_list: bool,
    /// Whether it is at the top of a list, where any row that is cut off begins.
    is_at_edge: bool,
    /// Whether it is a card, which a touch turns into the next one, and not a button.
    is_large: bool,
    /// The time in its text.
    clock: Option<Clock>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Clock {
    shows: u32,
    /// In seconds since 1970.
    read_at: u64,
}

impl Clock {
    /// Whether both can be one clock or timer, given the time between the reads. Two alarms' times differ by more.
    fn is_same_clock_as(self, other: Self) -> bool {
        const DIAL: u32 = 12 * 60;
        let step = self.shows.abs_diff(other.shows) % DIAL;
        u64::from(step.min(DIAL - step)) / 2 <= self.read_at.abs_diff(other.read_at).saturating_add(1)
    }
}

impl TextSlot {
    fn has_same_text_as(&self, other: &Self) -> bool {
        self.content == other.content
            && self.clock.zip(other.clock).is_none_or(|(own, other)| own.is_same_clock_as(other))
    }

    /// While a list may have scrolled, only the very same place counts, since other rows come near every place.
    fn is_in_place_of(&self, old: &Self, may_have_scrolled: bool) -> bool {
        let (now, was) = (self.area, old.area);
        let slack = if self.in_list && may_have_scrolled { 0 } else { now.height().min(was.height()) / 4 };
        let is_near = |one: i32, other: i32| (one - other).abs() <= slack;
        let is_aligned =
            is_near(now.left, was.left) || is_near(now.right, was.right) || is_near(now.center().x, was.center().x);
        let is_level = is_near(now.top, was.top) && (!self.is_at_edge || is_near(now.bottom, was.bottom));
        self.kind == old.kind && (self.is_named && old.is_named || is_aligned && is_level)
    }
}

impl Screen {
    /// Whether a text above the fields of `before` has given way to another.
    pub(crate) fn has_another_heading_than(&self, before: &Self) -> bool {
        let fields = before.elements.iter().filter(|element| element.role == Role::Field);
        let first = fields.map(|field| field.bounds.top).min().unwrap_or_default();
        PageTexts::of(before).replaced_in(&PageTexts::of(self)).any(|old| old.area.bottom <= first)
    }
}

fn content(element: &Element) -> Option<u64> {
    match element.role {
        Role::Progress | Role::Slider | Role::Toast => None,
        // Sixteen bits are enough to tell two values apart, and too few to give a typed one away.
        Role::Field => element.value.as_deref().filter(|text| !text.is_empty()).map(|text| hash([text]) % (1 << 16)),
        _ if element.labels.is_empty() => None,
        _ => {
            let parts: Vec<_> = element.labels.iter().map(|label| identifying_part(label)).collect();
            Some(hash(parts.iter().map(String::as_str)))
        }
    }
}

impl PageTexts {
    pub(super) fn of(screen: &Screen) -> Self {
        let own = || screen.elements.iter().filter(|element| screen.nodes[element.node].root == 0 && !element.covered);
        let mut ids = HashMap::new();
        for element in own() {
            *ids.entry(&element.id).or_insert(0) += 1;
        }
        let read_at = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let slot = |element: &Element| {
            let list = screen
                .self_and_ancestors(element.node)
                .skip(1)
                .map(|at| &screen.nodes[at])
                .find(|node| node.scrollable);
            Some(TextSlot {
                kind: hash([element.role.name(), element.id.as_deref().unwrap_or_default()]),
                content: content(element)?,
                area: element.bounds,
                is_named: element.id.is_some() && ids[&element.id] == 1 && !list.is_some_and(|list| list.holds_rows()),
                in_list: list.is_some(),
                is_at_edge: list.is_some_and(|list| element.bounds.top <= list.bounds.top),
                is_large: element.bounds.area() * 8 > screen.window().area(),
                clock: element.labels.iter().find_map(|label| time_in(label)).map(|shows| Clock { shows, read_at }),
            })
        };
        Self(own().filter_map(slot).take(MAX_SLOTS).collect())
    }

    /// Those of its slots whose text is nowhere in `other`.
    fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a TextSlot> {
        self.0.iter().filter(|slot| !other.0.iter().any(|other| other.has_same_text_as(slot)))
    }

    /// Those of its slots that hold a new text in `now`.
    fn replaced_in<'a>(&'a self, now: &'a Self) -> impl Iterator<Item = &'a TextSlot> {
        let has_stayed = |old: &TextSlot| {
            let mut alike = now.0.iter().filter(|new| new.content == old.content);
            alike.next().is_some_and(|new| new.is_in_place_of(old, false) && new.area.overlaps(old.area))
                && alike.next().is_none()
        };
        let may_have_scrolled = !self.0.iter().any(|old| old.in_list && has_stayed(old));
        let fresh: Vec<_> = now.missing_from(self).collect();
        self.missing_from(now).filter(move |old| fresh.iter().any(|new| new.is_in_place_of(old, may_have_scrolled)))
    }

    pub(super) fn is_replaced_by(&self, now: &Self, input: LastInput) -> bool {
        let is_explained = |slot: &TextSlot| match input {
            LastInput::Other => false,
            LastInput::Edit => true,
            LastInput::Touch(at) => slot.area.contains(at) && !slot.is_large,
        };
        !self.replaced_in(now).all(is_explained)
    }

    /// Keeps the texts whose places are empty now, since a page is often blank between two records.
    pub(super) fn following(mut self, earlier: &Self) -> Self {
        let is_vacant = |old: &&TextSlot| !old.in_list && !self.0.iter().any(|new| new.is_in_place_of(old, true));
        let kept: Vec<_> = earlier.missing_from(&self).filter(is_vacant).cloned().collect();
        self.0.extend(kept);
        self.0.truncate(MAX_SLOTS);
        self
    }
}
