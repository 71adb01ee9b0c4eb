//! Cutting the helper's output into replies.

use memchr::memmem;
use prost::Message;

use super::Reply;
use crate::types::{HelperFailure, Result};

const LARGEST_FRAME: usize = 64 << 20;
/// Some vendors' libraries print as the virtual machine starts.
pub(super) const LARGEST_NOISE: usize = 64 << 10;

pub(crate) struct Frames {
    /// A random word that the helper prints before its first frame. It also identifies the helper in a list of
    /// processes.
    pub(super) marker: String,
    pub(super) has_seen_marker: bool,
    pub(crate) received: Vec<u8>,
}

impl Frames {
    pub(crate) fn new(marker: String) -> Self {
        Self { marker, has_seen_marker: false, received: Vec::new() }
    }

    /// For a helper that has answered before.
    pub(super) fn resume(marker: String) -> Self {
        Self { has_seen_marker: true, ..Self::new(marker) }
    }

    /// The next reply, if all of it has come.
    pub(crate) fn pop(&mut self) -> Result<Option<Reply>> {
        let garbled = || HelperFailure::Failed.error("printed something that is not a reply");
        if !self.has_seen_marker {
            let Some(start) = memmem::find(&self.received, self.marker.as_bytes()) else {
                return if self.received.len() > LARGEST_NOISE { Err(garbled()) } else { Ok(None) };
            };
            self.received.drain(..start + self.marker.len());
            self.has_seen_marker = true;
        }
        let Some((length, rest)) = self.received.split_first_chunk() else { return Ok(None) };
        let length = u32::from_be_bytes(*length) as usize;
        if length > LARGEST_FRAME {
            return Err(garbled());
        }
        let Some(frame) = rest.get(..length) else { return Ok(None) };
        let reply = Reply::decode(frame).map_err(|_| garbled())?;
        self.received.drain(..4 + length);
        Ok(Some(reply))
    }
}
