//! The last thousand events, numbered, and how far each source has been read.
//!
//! Nothing runs in the background: the device's event log keeps what happens between two calls.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::{
    android::{
        event::Event,
        events::{self, EventKind},
        logcat::Line,
    },
    types::DeviceEntry,
};

pub(super) const HISTORY_FILE: &str = "events.json";
const CAPACITY: usize = 1000;

/// The time of the last line that was read, and how many lines had that time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Mark {
    epoch_ms: u64,
    lines: usize,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct EventHistory {
    pub(super) last_id: u32,
    pub(super) events: VecDeque<Event>,
    marks: BTreeMap<String, Mark>,
    /// For each source of devices, the ready ones with the numbers of their links.
    present: BTreeMap<String, BTreeMap<String, Option<u64>>>,
}

impl EventHistory {
    fn add(&mut self, device: &str, time: String, (kind, package, detail): (EventKind, Option<&str>, Option<&str>)) {
        self.last_id = self.last_id.saturating_add(1);
        let [package, detail] = [package, detail].map(|text| text.map(|text| text.chars().take(200).collect()));
        self.events.push_back(Event { id: self.last_id, time, device: device.to_owned(), kind, package, detail });
        if self.events.len() > CAPACITY {
            self.events.pop_front();
        }
    }

    /// A link with a new number was lost and remade since the last look.
    pub(super) fn note_devices(&mut self, source: &str, listed: &[DeviceEntry]) {
        let now: BTreeMap<_, _> = listed
            .iter()
            .filter(|entry| entry.is_ready())
            .map(|entry| (entry.serial.clone(), entry.transport_id))
            .collect();
        let Some(before) = self.present.insert(source.to_owned(), now.clone()) else { return };
        for (kind, these, others) in [(EventKind::Detached, &before, &now), (EventKind::Attached, &now, &before)] {
            for (serial, _) in these.iter().filter(|(serial, link)| others.get(*serial) != Some(link)) {
                self.add(serial, android_ctl_support::clock::now(), (kind, None, None));
            }
        }
    }

    pub(super) fn read_up_to(&self, device: &str) -> Option<u64> {
        self.marks.get(device).map(|mark| mark.epoch_ms)
    }

    /// Takes in the event log from [`read_up_to`](Self::read_up_to). Returns false if the log must be read again from
    /// its start, because the last line that was read is gone.
    pub(super) fn note_log(&mut self, device: &str, log: &str) -> bool {
        let lines: Vec<_> =
            log.lines().filter_map(Line::parse).filter_map(|line| Some((events::epoch_ms(&line)?, line))).collect();
        let mut first_new = 0;
        if let Some(mark) = self.marks.get(device) {
            let at_marked_time = lines.iter().enumerate().filter(|(_, (time, _))| *time == mark.epoch_ms);
            let Some((last_read, _)) = at_marked_time.take(mark.lines).last() else {
                self.marks.remove(device);
                self.add(device, android_ctl_support::clock::now(), (EventKind::Gap, None, None));
                return false;
            };
            first_new = last_read + 1;
        }
        for (time, line) in &lines[first_new..] {
            if let Some(event) = events::parse(line) {
                self.add(device, android_ctl_support::clock::utc(time / 1000), event);
            }
        }
        if let Some(&(epoch_ms, _)) = lines.last() {
            self.marks.insert(
                device.to_owned(),
                Mark { epoch_ms, lines: lines.iter().filter(|(time, _)| *time == epoch_ms).count() },
            );
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toggles(times: impl IntoIterator<Item = u32>) -> String {
        times.into_iter().map(|ms| format!("  1767260460.{ms:03}  600  700 I screen_toggled: 1\n")).collect()
    }

    #[test]
    fn each_line_counts_once_and_a_lost_mark_is_a_gap() {
        let mut journal = EventHistory::default();
        assert!(journal.note_log("a", &toggles([1, 2, 2])) && journal.note_log("a", &toggles([1, 2, 2, 2, 3])));
        assert_eq!((journal.last_id, journal.read_up_to("a")), (5, Some(1_767_260_460_003)));
        assert!(!journal.note_log("a", &toggles([7])));
        assert_eq!((journal.events[5].kind, journal.read_up_to("a")), (EventKind::Gap, None));

        journal.note_log("a", &toggles(0..999));
        assert_eq!((journal.events.len(), journal.events[0].id), (CAPACITY, 6));
    }
}
