//! The bytes of a request and of a reply. The helper's side is in its `wire` package.

use android_ctl_support::text::printable;
use prost::Message;

use crate::{
    android::{input, uiautomator},
    backend::Command,
    types::{Code, Error, Lapse, Result},
};

/// The helper skips it.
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
        words.iter().for_each(|word| bytes.extend(count(word.len()).iter().chain(word)));
    }
    bytes
}

/// Each step fills in its own fields.
#[derive(Message)]
pub(crate) struct Reply {
    #[prost(message, optional, tag = 1)]
    failure: Option<Refusal>,
    /// Such a frame is no reply: it comes just before the first change is made, and then each second that keys take.
    #[prost(bool, tag = 2)]
    pub(super) begun: bool,
    #[prost(message, optional, tag = 3)]
    pub(super) scene: Option<Scene>,
    #[prost(message, optional, tag = 4)]
    pub(super) unreadable: Option<Refusal>,
    #[prost(bool, tag = 5)]
    pub(crate) unsettled: bool,
    #[prost(int64, tag = 6)]
    pub(crate) digest: i64,
    #[prost(string, repeated, tag = 7)]
    pub(crate) window_dumps: Vec<String>,
    #[prost(string, optional, tag = 8)]
    pub(crate) crash_log: Option<String>,
    #[prost(bytes, tag = 9)]
    pub(crate) picture: Vec<u8>,
    #[prost(string, repeated, tag = 10)]
    pub(crate) texts: Vec<String>,
    #[prost(bool, tag = 11)]
    pub(crate) restless: bool,
    /// What the helper remembers of the screen, in its own words.
    #[prost(string, optional, tag = 12)]
    pub(super) impression: Option<String>,
    #[prost(uint64, optional, tag = 13)]
    pub(crate) clock_ms: Option<u64>,
    /// Whether the screen's words changed just after the input.
    #[prost(bool, tag = 14)]
    pub(crate) prompt: bool,
}

impl Reply {
    pub(super) fn unless_failed(self) -> Result<Self> {
        self.failure.as_ref().map(Refusal::error).map_or(Ok(self), Err)
    }

    pub(crate) fn has_screen(&self) -> bool {
        self.scene.is_some() || self.unreadable.is_some()
    }
}

#[derive(Message)]
pub(super) struct Refusal {
    #[prost(uint32, tag = 1)]
    kind: u32,
    #[prost(string, tag = 2)]
    message: String,
}

impl Refusal {
    pub(super) fn error(&self) -> Error {
        let said: String = printable(&self.message).chars().take(LONGEST_REASON).collect();
        match self.kind {
            2 => Lapse::Incompatible.error(format!("does not fit this Android: {said}")),
            3 => Error::new(Code::Unsupported, said),
            4 => uiautomator::busy(),
            5 => input::blocked(),
            6 => Error::new(Code::UnreadableScreen, said).with_hint("screenshots, keys and taps on a point still work"),
            _ => Lapse::Failed.error(format!("failed: {said}")),
        }
    }
}

#[derive(Message)]
pub(super) struct Scene {
    /// From the top down.
    #[prost(message, repeated, tag = 1)]
    pub(super) windows: Vec<Window>,
    /// Nodes refer to these, counting from 1.
    #[prost(string, repeated, tag = 2)]
    pub(super) names: Vec<String>,
    #[prost(message, repeated, tag = 3)]
    pub(super) toasts: Vec<Toast>,
}

#[derive(Message)]
pub(super) struct Window {
    #[prost(uint32, tag = 1)]
    pub(super) part: u32,
    #[prost(uint32, tag = 2)]
    pub(super) layer: u32,
    /// In document order.
    #[prost(message, repeated, tag = 3)]
    pub(super) nodes: Vec<Node>,
}

#[derive(Message)]
pub(super) struct Toast {
    #[prost(string, tag = 1)]
    pub(super) package: String,
    #[prost(string, tag = 2)]
    pub(super) text: String,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(uint32, tag = 1)]
    pub(super) depth: u32,
    #[prost(uint32, tag = 2)]
    pub(super) class: u32,
    #[prost(uint32, tag = 3)]
    pub(super) package: u32,
    #[prost(uint32, tag = 4)]
    pub(super) id: u32,
    #[prost(string, tag = 5)]
    pub(super) text: String,
    #[prost(string, tag = 6)]
    pub(super) description: String,
    #[prost(string, tag = 7)]
    pub(super) hint: String,
    #[prost(uint32, tag = 8)]
    pub(super) states: u32,
    #[prost(uint32, tag = 9)]
    pub(super) drawing_order: u32,
    #[prost(int32, tag = 10)]
    pub(super) left: i32,
    #[prost(int32, tag = 11)]
    pub(super) top: i32,
    #[prost(int32, tag = 12)]
    pub(super) right: i32,
    #[prost(int32, tag = 13)]
    pub(super) bottom: i32,
    /// A slider's range and value, each as the bits of a float.
    #[prost(uint32, tag = 14)]
    pub(super) least: u32,
    #[prost(uint32, tag = 15)]
    pub(super) most: u32,
    #[prost(uint32, tag = 16)]
    pub(super) current: u32,
}
