//! The bytes of a request and of a reply. The replies' messages are defined in `device-helper/wire.proto`.

use android_ctl_support::text::printable;

use super::schema::{Refusal, Reply, refusal_kind};
use crate::{
    android::{input, uiautomator},
    backend::Command,
    types::{Code, Error, HelperFailure, Result},
};

/// A byte that the helper ignores. Sending it makes TCP acknowledge at once.
pub(super) const FILLER: &[u8] = &[0];
const REQUEST: u8 = 1;
const LONGEST_REASON: usize = 300;

/// A count of steps; for each a count of words; for each its length and its bytes.
pub(super) fn request(steps: &[Command]) -> Vec<u8> {
    let count = |count: usize| (count as u32).to_be_bytes();
    let mut bytes = [&[REQUEST][..], &count(steps.len())].concat();
    for step in steps {
        // The first word is `helper`, which is for people.
        let words = &step.words()[1..];
        bytes.extend(count(words.len()));
        for word in words {
            bytes.extend(count(word.len()));
            bytes.extend(word);
        }
    }
    bytes
}

impl Reply {
    pub(super) fn into_result(self) -> Result<Self> {
        match &self.failure {
            Some(refusal) => Err(refusal.error()),
            None => Ok(self),
        }
    }

    pub(crate) fn has_screen(&self) -> bool {
        self.scene.is_some() || self.unreadable.is_some()
    }
}

impl Refusal {
    pub(super) fn error(&self) -> Error {
        let message: String = printable(&self.message).chars().take(LONGEST_REASON).collect();
        match self.kind {
            refusal_kind::INCOMPATIBLE => {
                HelperFailure::Incompatible.error(format!("does not fit this Android: {message}"))
            }
            refusal_kind::UNSUPPORTED => Error::new(Code::Unsupported, message),
            refusal_kind::BUSY => uiautomator::busy(),
            refusal_kind::BLOCKED => input::blocked(),
            refusal_kind::UNREADABLE => Error::new(Code::UnreadableScreen, message)
                .with_hint("screenshots, keys and taps on a point still work"),
            _ => HelperFailure::Failed.error(format!("failed: {message}")),
        }
    }
}
