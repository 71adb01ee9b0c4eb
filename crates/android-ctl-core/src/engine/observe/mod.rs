//! Telling an [`Observer`] of each call, so that it can be kept, shown and replayed.

pub(crate) mod recorded_call;

use std::{fmt, time::SystemTime};

use async_trait::async_trait;
use serde_json::{Map, Value};

pub(crate) use self::recorded_call::{ALWAYS_SECRET, Observation, RecordedCall};
use super::{Device, Envelope, Update};
use crate::{
    android::{log_entry::LogEntry, problems::Problem},
    screen::Screen,
    types::{Image, Info, Size},
};

/// Is told of each call once it has ended; not of dry runs, or of calls that were cancelled.
///
/// Its methods are called in the course of a call, so they must be quick.
pub trait Observer: fmt::Debug + Send + Sync + 'static {
    /// Whether steps are to come with pictures, outlines and log lines, which cost device commands.
    fn is_tracing(&self) -> bool;

    /// A secret is about to be typed, and may come back in a log or on a screen.
    fn hide(&self, secret: &str);

    /// `text` without the secrets that it knows of, for sending elsewhere.
    fn masked(&self, text: &str) -> String;

    /// A call has ended.
    fn step(&self, step: Step);

    /// A dev session has something to say. What is masked in it here stays so for the caller.
    fn update(&self, update: &mut Update);
}

/// One call, and what it led to.
#[non_exhaustive]
pub struct Step {
    /// The operation.
    pub info: Info,
    /// When it was called.
    pub started: SystemTime,
    /// Its arguments, without any that is or may be a secret.
    pub arguments: Map<String, Value>,
    /// The parameter that was a secret, and its value.
    pub secret: Option<(&'static str, String)>,
    /// How it ended.
    pub envelope: Envelope,
    /// The app that was in front, if the screen was read.
    pub app: Option<String>,
    /// If the screen was read: the home app, as the device names it.
    pub launcher: Option<String>,
    /// What to put in place of the arguments that were refs or points, to reach the same elements another time. `None`
    /// if some ref could not be replaced.
    pub selectors: Option<Map<String, Value>>,
    /// Arguments for `expect_element` that failed before the action, and hold after it. Unless tracing, they quote only a
    /// title, a toast, or the label of a control or of a menu's entry.
    pub check: Option<Map<String, Value>>,
    /// If the action flipped a switch: a selector that finds it in both states, and whether it was on.
    pub flipped: Option<(String, bool)>,
    /// If text went to the focused field: a selector for that field.
    pub field: Option<String>,
    /// Whether it sent a change, besides hiding the keyboard.
    pub has_acted: bool,
    /// Whether it hid the keyboard to reach its target.
    pub has_hidden_keyboard: bool,
    /// The line of a flow that it is for.
    pub label: Option<String>,
    /// Whether a flow allows for its error, as for an optional step's.
    pub is_allowed: bool,
    /// The screen that was acted on.
    pub before: View,
    /// The screen afterwards.
    pub after: View,
    /// When tracing: the last lines that the app has logged since the step before.
    pub logs: Vec<LogEntry>,
    /// If the app crashed or hung: what the log says of that.
    pub problem: Option<Problem>,
}

/// The screen at one moment, as far as it was seen and may be shown.
#[derive(Default)]
#[non_exhaustive]
pub struct View {
    /// What it showed. An observer that is not tracing must not store this.
    pub screen: Option<Screen>,
    /// When tracing: its outline.
    pub outline: Option<String>,
    /// When tracing: a picture, and the size of the display that it shows.
    pub picture: Option<(Image, Size)>,
}

/// The part of recording a call that needs to know operations, or to read the device.
#[async_trait]
pub(crate) trait StepRecorder: Send + Sync {
    fn begin(&self, info: Info, arguments: Value, is_tracing: bool) -> RecordedCall;

    /// A small screenshot, and the size of the display.
    async fn picture(&self, device: &Device) -> Option<(Image, Size)>;

    async fn finish(&self, call: RecordedCall, device: &Device, envelope: Envelope) -> Step;
}
