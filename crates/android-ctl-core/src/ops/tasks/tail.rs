//! The end of a text that may never stop growing.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tail {
    pub(super) text: String,
    /// How many bytes came before `text`.
    pub(super) dropped: u64,
}

impl Tail {
    /// Cuts only at twice the limit, so that adding costs the same however little is added.
    pub(super) fn push(&mut self, more: &str, limit: usize) {
        self.text += more;
        if self.text.len() > 2 * limit {
            self.cut(limit);
        }
    }

    pub(super) fn cut(&mut self, limit: usize) {
        let start = self.text.ceil_char_boundary(self.text.len().saturating_sub(limit));
        self.text.drain(..start);
        self.dropped += start as u64;
    }

    pub(super) fn end(&self) -> u64 {
        self.dropped.saturating_add(self.text.len() as u64)
    }
}
