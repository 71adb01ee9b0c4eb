//! Giving each element a ref that follows it from read to read, and is never given to another.
//!
//! Android has no lasting identity for a view, so one is inferred. When the evidence is not conclusive the element
//! gets a new ref: a stale ref costs one more read, and a wrong one taps the wrong thing.

mod fingerprint;
mod record;

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

use serde::{Deserialize, Serialize};

pub(crate) use self::record::LastInput;
use self::{
    fingerprint::{Fingerprint, Landmarks},
    record::PageTexts,
};
use super::Screen;

const MAX_PAGES: usize = 8;
const MAX_SCROLLED_AWAY: usize = 500;
const MAX_UNCERTAIN: usize = 500;

/// The refs handed out for one device. It holds hashes, and no text from the screen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    last_ref: u64,
    last_page: u64,
    /// Refs that went stale while something very like their element stayed. The most recent first.
    uncertain: Vec<u64>,
    /// The most recent first.
    pages: Vec<Page>,
}

/// One place in an app. An "OK" on one page is not the "OK" on another, nor Alice's "Delete" Bob's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Page {
    number: u64,
    landmarks: Landmarks,
    #[serde(default)]
    record: PageTexts,
    shown: Vec<Entry>,
    scrolled_away: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    number: u64,
    print: Fingerprint,
}

/// What is known of a ref that is not on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RefStatus {
    NeverGiven,
    /// Its element may still be there, under another ref.
    Uncertain,
    Gone,
}

impl Screen {
    pub(crate) fn ref_status(&self, reference: &str) -> RefStatus {
        match reference.trim_start_matches('e').parse() {
            Ok(number) if self.uncertain_refs.contains(&number) => RefStatus::Uncertain,
            Ok(number) if (1..=self.last_ref).contains(&number) => RefStatus::Gone,
            _ => RefStatus::NeverGiven,
        }
    }
}

impl Ledger {
    /// Replaces the refs of `screen`, whose window has the id `window`, and remembers it.
    pub(crate) fn assign(&mut self, screen: &mut Screen, window: Option<&str>, input: LastInput) {
        let prints = fingerprint::of_elements(screen);
        let landmarks = Landmarks::of(screen, &prints, window);
        let last_seen = self.pages.iter().find(|page| page.landmarks.is_in_window_of(&landmarks));
        let last_seen: Vec<_> =
            last_seen.iter().flat_map(|page| &page.shown).map(|entry| (entry.number, entry.print.kind)).collect();
        let record = PageTexts::of(screen);
        let page = self.take_page(&landmarks, &record, input);

        let mut shown = Vec::with_capacity(prints.len());
        for ((number, print), element) in page.recognise(&prints).into_iter().zip(prints).zip(&mut screen.elements) {
            let number = number.unwrap_or_else(|| {
                self.last_ref = self.last_ref.wrapping_add(1);
                self.last_ref
            });
            element.reference = (!screen.nodes[element.node].is_in_extra_window).then(|| format!("e{number}"));
            shown.push(Entry { number, print });
        }

        let here: HashSet<_> = shown.iter().map(|entry| entry.number).collect();
        // A newcomer can have an old ref, if this page is one that was remembered.
        let were_here: HashSet<_> = last_seen.iter().map(|(number, _)| *number).collect();
        let newcomers: HashSet<_> =
            shown.iter().filter(|entry| !were_here.contains(&entry.number)).map(|entry| entry.print.kind).collect();
        let doubts = last_seen.into_iter().filter(|(_, kind)| newcomers.contains(kind)).map(|(number, _)| number);
        self.uncertain = doubts
            .chain(self.uncertain.iter().copied())
            .filter(|number| !here.contains(number))
            .take(MAX_UNCERTAIN)
            .collect();
        screen.page = page.number;
        screen.last_ref = self.last_ref;
        screen.uncertain_refs = self.uncertain.clone();

        let could_return =
            |entry: &Entry| entry.print.in_list && !entry.print.identical && !here.contains(&entry.number);
        let scrolled_away =
            page.shown.into_iter().chain(page.scrolled_away).filter(could_return).take(MAX_SCROLLED_AWAY);
        let record = record.following(&page.record);
        self.pages
            .insert(0, Page { number: page.number, landmarks, record, scrolled_away: scrolled_away.collect(), shown });
        self.pages.truncate(MAX_PAGES);
    }

    /// Takes out the remembered page that the screen shows, or makes a new one.
    fn take_page(&mut self, landmarks: &Landmarks, record: &PageTexts, input: LastInput) -> Page {
        let known = self.pages.iter().enumerate().position(|(age, page)| {
            let was_last_seen = age == 0;
            let input = if was_last_seen { input } else { LastInput::Other };
            page.landmarks.is_same_page(landmarks, was_last_seen) && !page.record.is_replaced_by(record, input)
        });
        if let Some(at) = known {
            return self.pages.remove(at);
        }
        self.last_page = self.last_page.wrapping_add(1);
        Page {
            number: self.last_page,
            landmarks: landmarks.clone(),
            record: PageTexts::default(),
            shown: Vec::new(),
            scrolled_away: Vec::new(),
        }
    }
}

impl Page {
    /// The ref that each element had, from the strongest evidence to the weakest.
    fn recognise(&self, prints: &[Fingerprint]) -> Vec<Option<u64>> {
        if self.shown.iter().map(|entry| &entry.print).eq(prints) {
            return self.shown.iter().map(|entry| Some(entry.number)).collect();
        }
        let mut pairing = Pairing { prints, numbers: vec![None; prints.len()], taken: HashSet::new() };
        pairing.by(&self.shown, Fingerprint::whole, |_, _| true);
        pairing.by(&self.scrolled_away, Fingerprint::whole, |_, _| true);
        // A row whose other texts differ is another row, unless using it changes them and it has stayed put.
        let by_context =
            |old: &Fingerprint, new: &Fingerprint| !old.in_list || old.is_stateful && old.corner == new.corner;
        pairing.by(&self.shown, |p| (p.own, p.context, p.caption), by_context);
        pairing.by(&self.shown, |p| (p.own, p.caption), |old, new| !old.needs_context && !new.needs_context);
        // Identical twins have only their places, which prove something only while nothing else has moved.
        if self.shown.iter().map(|entry| entry.print.placed()).eq(prints.iter().map(Fingerprint::placed)) {
            pairing.by(&self.shown, |p| (p.whole(), p.corner), |_, _| true);
        }
        pairing.numbers
    }
}

struct Pairing<'a> {
    prints: &'a [Fingerprint],
    numbers: Vec<Option<u64>>,
    taken: HashSet<u64>,
}

impl Pairing<'_> {
    /// Pairs an old and a new element when each is the only one on its screen with that key.
    fn by<K: Hash + Eq>(
        &mut self,
        old: &[Entry],
        key: impl Fn(&Fingerprint) -> K,
        accept: impl Fn(&Fingerprint, &Fingerprint) -> bool,
    ) {
        let old_positions = unique_positions(old.iter().map(|entry| key(&entry.print)));
        for (key, at) in unique_positions(self.prints.iter().map(&key)) {
            let (Some(at), Some(Some(was))) = (at, old_positions.get(&key)) else { continue };
            let entry = &old[*was];
            if self.numbers[at].is_none() && accept(&entry.print, &self.prints[at]) && self.taken.insert(entry.number) {
                self.numbers[at] = Some(entry.number);
            }
        }
    }
}

/// Each key's position, or `None` if it occurs more than once.
pub(super) fn unique_positions<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, Option<usize>> {
    let mut positions = HashMap::new();
    for (at, key) in keys.enumerate() {
        positions.entry(key).and_modify(|position| *position = None).or_insert(Some(at));
    }
    positions
}

#[cfg(test)]
mod tests;
