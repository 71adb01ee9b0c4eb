//! What a session's files hold. Their version is [`FORMAT_VERSION`](android_ctl_support::FORMAT_VERSION).
//!
//! A later release may add fields and kinds of event, which this one ignores.

use std::{fmt, ops::Not, path::PathBuf};

use android_ctl_core::{Code, Point, Rect, Size, for_terminal, logs::Level};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::SessionEventKind;

/// The content of `session.json`, beside its version.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) name: String,
    /// In UTC, to the millisecond.
    pub(crate) started: String,
    pub(crate) project: Option<PathBuf>,
    pub(crate) traced: bool,
    #[serde(default)]
    pub(crate) by_agent: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Event {
    /// From 1. It comes first in a line, so that a line can be skipped without being parsed.
    pub(crate) number: u64,
    /// Since the session's start.
    pub(crate) at_ms: u64,
    #[serde(flatten)]
    pub(crate) data: EventData,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum EventData {
    Step(Box<SavedStep>),
    Log {
        text: String,
        level: Level,
    },
    Output {
        text: String,
    },
    Note {
        text: String,
    },
    Problem {
        text: String,
    },
    End {
        failure: Option<String>,
        /// Whether a person stopped the work.
        #[serde(default, skip_serializing_if = "Not::not")]
        stopped: bool,
    },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedStep {
    pub(crate) operation: String,
    /// The line of a flow that it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<String>,
    pub(crate) arguments: Map<String, Value>,
    /// The parameter that was a secret, and which of the session's secrets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) secret: Option<(String, usize)>,
    pub(crate) device: Option<String>,
    pub(crate) app: Option<String>,
    /// The device's home app.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) launcher: Option<String>,
    /// The app that it brought to the front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opened_app: Option<String>,
    pub(crate) elapsed_ms: u64,
    /// Its verification, or its error's code.
    pub(crate) verdict: String,
    pub(crate) verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
    /// Whether a flow allowed for that error.
    pub(crate) is_allowed: bool,
    /// Whether it did something to the device, even if it then failed.
    pub(crate) had_effect: bool,
    pub(crate) is_password: bool,
    pub(crate) selectors: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) check: Option<Map<String, Value>>,
    /// A selector for the switch that it flipped, and whether that was on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) flipped: Option<(String, bool)>,
    /// A selector for the focused field, which got its text or its keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<String>,
    /// The id of the field that it typed into or touched, if no other field has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) field_id: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) was_field_empty: bool,
    /// For a key: how many characters it took off the end of the focused field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) erased: Option<usize>,
    /// After an action: the ids of the first fields that were empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) empty_fields: Vec<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) has_hidden_keyboard: bool,
    /// Whether it failed because the app had died after the last action.
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) found_app_dead: bool,
    /// Of the screen as it left it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) screen_digest: Option<u16>,
    /// Whether the screen had changed by itself since the call before.
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) follows_a_change: bool,
    /// Whether what the last action's `check` names had gone by itself, as a splash screen does.
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) is_last_check_gone: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trace: Option<StepTrace>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StepTrace {
    /// All that the caller was told.
    pub(crate) result: String,
    pub(crate) point: Option<Point>,
    pub(crate) bounds: Option<Rect>,
    pub(crate) before: SavedView,
    pub(crate) after: SavedView,
    pub(crate) logs: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedView {
    pub(crate) outline: Option<String>,
    /// A file in `pictures`.
    pub(crate) picture: Option<String>,
    pub(crate) display: Option<Size>,
}

impl EventData {
    pub(crate) fn kind(&self) -> SessionEventKind {
        match self {
            Self::Step(_) => SessionEventKind::Step,
            Self::Log { .. } => SessionEventKind::Log,
            Self::Output { .. } => SessionEventKind::Output,
            Self::Note { .. } | Self::End { .. } => SessionEventKind::Note,
            Self::Problem { .. } => SessionEventKind::Problem,
        }
    }

    /// These are so many that they have their own files. Otherwise they would push the steps out.
    pub(crate) fn is_log_or_output(&self) -> bool {
        matches!(self, Self::Log { .. } | Self::Output { .. })
    }
}

impl SavedStep {
    /// Whether its keys were sent, and the field made something else of them.
    pub(crate) fn is_mistyped(&self) -> bool {
        self.verdict == Code::TextMismatch.to_string()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.error.is_some() && !self.is_allowed
    }

    /// With selectors in place of refs and points.
    pub(crate) fn replayable_arguments(&self) -> Map<String, Value> {
        let mut arguments = self.arguments.clone();
        arguments.extend(self.selectors.clone().unwrap_or_default());
        arguments.retain(|name, _| self.selectors.is_none() || !["x", "y"].contains(&name.as_str()));
        arguments
    }

    /// Such as `fill target="id=pin" text=(secret)`.
    pub(crate) fn call(&self) -> String {
        let arguments = self.replayable_arguments().into_iter().map(|(name, value)| match value.as_str() {
            Some(text) => format!(" {name}={}", crate::string_literal(text)),
            None => format!(" {name}={value}"),
        });
        let secret = self.secret.iter().map(|(name, _)| format!(" {name}=(secret)"));
        for_terminal(&format!("{}{}", self.operation, arguments.chain(secret).collect::<String>()))
    }

    pub(crate) fn outcome(&self) -> String {
        match &self.error {
            Some(message) if self.is_allowed => format!("allowed to fail ({}): {message}", self.verdict),
            Some(message) => format!("error ({}): {message}", self.verdict),
            None if self.verified => format!("verified ({})", self.verdict),
            None => format!("NOT verified ({})", self.verdict),
        }
    }
}

impl fmt::Display for EventData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Step(step) => {
                let call =
                    step.label.as_ref().map_or_else(|| step.call(), |label| format!("{label} {}", step.operation));
                &format!("{call} -> {}", step.outcome())
            }
            Self::Log { text, .. } | Self::Output { text } | Self::Note { text } | Self::Problem { text } => text,
            Self::End { stopped: true, .. } => "it was stopped",
            Self::End { failure: Some(failure), .. } => {
                &format!("it ended with a failure: {}", failure.lines().next().unwrap_or_default())
            }
            Self::End { failure: None, .. } => "it ended",
        };
        // Further lines are indented, so that none can pose as an event.
        f.write_str(&for_terminal(text.trim_end()).replace('\n', "\n    "))
    }
}
