//! The evidence by which an element, and the page that it is on, are recognised later.

use std::{
    collections::{HashMap, HashSet},
    hash::Hasher,
};

use serde::{Deserialize, Serialize};

use crate::screen::{Element, Node, Role, Screen, live_text::without_quantities};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// Its role, id and first label.
    pub(super) own: u64,
    /// The text that says which one it is: "Invoice 3", for the "Delete" in that row.
    pub(super) context: u64,
    /// All of its texts, and all of those around it.
    texts: u64,
    /// As `own`, without the label's numbers.
    pub(super) kind: u64,
    /// For a button, the caption just before it on its row.
    pub(super) caption: u64,
    /// Using it changes its texts, so that other texts need not mean another element.
    pub(super) is_stateful: bool,
    pub(super) corner: (i32, i32),
    pub(super) in_list: bool,
    /// It has twins, or is in a row, whose twins may be out of sight.
    pub(super) needs_context: bool,
    /// Not even its context tells it from a twin.
    pub(super) identical: bool,
}

impl Fingerprint {
    pub(super) fn whole(&self) -> (u64, u64, u64) {
        (self.own, self.context, self.texts)
    }

    /// Where it is. The row of a list must also be the same one, but other text may be a clock.
    pub(super) fn placed(&self) -> (Option<u64>, i32) {
        (self.in_list.then_some(self.own), self.corner.1)
    }
}

/// FNV, because the standard hasher may change between releases, and these are stored.
pub(super) fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write_u8(0);
    }
    hasher.finish()
}

/// The screen's texts in order, arranged so that any subtree's can be summed up at once.
struct Texts {
    hashes: Vec<u64>,
    running_sums: Vec<u64>,
    /// For each node, and for the end, how many texts come before it.
    counts: Vec<usize>,
}

impl Texts {
    fn of(nodes: &[Node]) -> Self {
        let mut texts = Self { hashes: Vec::new(), running_sums: vec![0], counts: vec![0] };
        let mut sum = 0u64;
        for node in nodes {
            if node.is_visible() && node.labels().next().is_some() {
                let text = hash(node.labels());
                sum = sum.wrapping_add(text);
                texts.hashes.push(text);
                texts.running_sums.push(sum);
            }
            texts.counts.push(texts.hashes.len());
        }
        texts
    }

    fn inside(&self, nodes: &[Node], node: usize) -> (usize, usize) {
        (self.counts[node], self.counts[nodes[node].end])
    }

    fn sum(&self, (start, end): (usize, usize)) -> u64 {
        self.running_sums[end].wrapping_sub(self.running_sums[start])
    }

    fn at(&self, position: Option<usize>) -> u64 {
        position.and_then(|at| self.hashes.get(at)).copied().unwrap_or(0)
    }
}

pub(super) fn of_elements(screen: &Screen) -> Vec<Fingerprint> {
    let nodes = &screen.nodes;
    let texts = Texts::of(nodes);
    // A scroll view holds one long page, and not rows.
    let has_rows = |node: &Node| node.holds_rows() || node.scrollable && !node.class.ends_with("ScrollView");
    let mut in_row = vec![false; nodes.len()];
    let mut in_list = vec![false; nodes.len()];
    for (at, parent) in nodes.iter().enumerate().filter_map(|(at, node)| Some((at, node.parent?))) {
        in_row[at] = in_row[parent] || has_rows(&nodes[parent]);
        in_list[at] = in_list[parent] || in_row[at] || nodes[parent].scrollable;
    }
    let surrounding = |element: &Element| {
        let own = texts.inside(nodes, element.node);
        let mut outer = screen.self_and_ancestors(element.node).skip(1).take_while(|at| !has_rows(&nodes[*at]));
        outer.find(|at| texts.inside(nodes, *at) != own)
    };
    let placed: Vec<_> = screen.elements.iter().map(|element| (own_hash(element), surrounding(element))).collect();
    let twins = count(placed.iter().map(|(own, _)| *own));
    let twins_side_by_side = count(placed.iter().copied());

    let print = |(at, &(own, around)): (usize, &(u64, Option<usize>))| {
        let element = &screen.elements[at];
        let is_caption = |other: &&Element| {
            element.role == Role::Button && other.role == Role::Text && other.bounds.is_level_with(element.bounds)
        };
        let (start, end) = texts.inside(nodes, element.node);
        let span = around.map(|at| texts.inside(nodes, at));
        let is_whole_row = around.is_none() && element.labels.len() > 1;
        let (context, others) = if twins_side_by_side[&(own, around)] > 1 && !is_whole_row {
            // With no row around each, a caption could be on either side.
            (texts.at(start.checked_sub(1)).rotate_left(1) ^ texts.at(Some(end)), 0)
        } else {
            (texts.at(span.map(|(first, _)| if first < start { first } else { end })), span.map_or(0, |s| texts.sum(s)))
        };
        Fingerprint {
            own,
            context,
            texts: hash(element.labels.iter().map(String::as_str)).wrapping_add(others),
            kind: kind_hash(element),
            caption: screen.elements[..at].last().filter(is_caption).map_or(0, kind_hash),
            is_stateful: !matches!(element.role, Role::Button | Role::Text | Role::Image),
            corner: (element.bounds.left, element.bounds.top),
            in_list: in_list[element.node],
            needs_context: twins[&own] > 1 || in_row[element.node] && element.role != Role::List,
            identical: false,
        }
    };
    let mut prints: Vec<_> = placed.iter().enumerate().map(print).collect();
    let wholes = count(prints.iter().map(Fingerprint::whole));
    for print in &mut prints {
        print.identical = wholes[&print.whole()] > 1;
    }
    prints
}

fn own_hash(element: &Element) -> u64 {
    // A field's label floats away or changes as it is filled in, so its id is the better name.
    let label = element.labels.first().filter(|_| element.role != Role::Field || element.id.is_none());
    hash([element.role.name(), element.id.as_deref().unwrap_or_default(), label.map_or("", String::as_str)])
}

fn kind_hash(element: &Element) -> u64 {
    let label = element.labels.first().map(|label| without_quantities(label)).unwrap_or_default();
    hash([element.role.name(), element.id.as_deref().unwrap_or_default(), &label])
}

fn count<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, usize> {
    let mut counts = HashMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

/// What stays on a page while its lists scroll and its numbers tick.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Landmarks {
    window: u64,
    title: Option<u64>,
    /// The texts of a dialog, all of which say what its buttons will do.
    question: Vec<u64>,
    fixed: Vec<u64>,
}

impl Landmarks {
    pub(super) fn of(screen: &Screen, prints: &[Fingerprint], window: Option<&str>) -> Self {
        let is_dialog = screen.window().top > 0;
        // Without its window's id, only the number tells "Delete photo 1?" from "Delete photo 2?".
        let mark = |print: &Fingerprint| if is_dialog && window.is_none() { print.own } else { print.kind };
        let elements = screen.elements.iter().zip(prints);
        let fixed = elements.filter(|(element, print)| !print.in_list && screen.nodes[element.node].root == 0);
        let texts = fixed.clone().filter(|(element, _)| element.role == Role::Text).map(|(_, print)| mark(print));
        Self {
            window: hash([screen.package(), window.unwrap_or_default()]),
            title: texts.clone().next(),
            question: if is_dialog { texts.collect() } else { Vec::new() },
            fixed: fixed.map(|(_, print)| mark(print)).collect(),
        }
    }

    pub(super) fn is_in_window_of(&self, other: &Self) -> bool {
        self.window == other.window
    }

    /// Whether `now` is this page again. One that was left in between has to show more than its title.
    pub(super) fn is_same_page(&self, now: &Self, was_last_seen: bool) -> bool {
        let present: HashSet<_> = now.fixed.iter().collect();
        let keeps_title = self.title.map(|title| present.contains(&title));
        let keeps_most = self.fixed.iter().filter(|mark| present.contains(mark)).count() * 2 > self.fixed.len()
            || self.fixed.is_empty();
        self.is_in_window_of(now)
            && self.question.iter().all(|text| present.contains(text))
            && match keeps_title {
                Some(true) => was_last_seen || keeps_most,
                Some(false) => was_last_seen && keeps_most,
                None => keeps_most,
            }
    }
}
