//! The one error type, with its stable codes.

use std::{fmt, io, path::Path};

use android_ctl_support::{
    FileError,
    text::{InvalidRegex, quoted},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Change, Evidence, Plan, Risk};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong. Codes are stable; messages are not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The `adb` program is missing, or its server cannot be reached.
    AdbUnavailable,
    /// No device is attached, or the chosen one is absent or not ready.
    NoDevice,
    /// Several devices are attached and none was chosen.
    AmbiguousDevice,
    /// The link broke during the call. The next call reconnects.
    Disconnected,
    /// No such element, app, file, process or task.
    NotFound,
    /// Several elements, or several apps of a project, match.
    Ambiguous,
    /// The element that a ref named is gone, or cannot be told from a twin.
    StaleRef,
    /// Something is drawn over the target.
    Covered,
    /// The target does not accept input.
    Disabled,
    /// The target is outside the visible area.
    OffScreen,
    /// The device is locked or its screen is off.
    Locked,
    /// The window in front forbids screenshots.
    SecureWindow,
    /// The device refuses injected input.
    InputBlocked,
    /// Another program holds the device or its UiAutomation connection, or too many tasks are running.
    Busy,
    /// Android gave no usable screen or picture.
    UnreadableScreen,
    /// The input was sent, but what was expected did not appear.
    ExpectationFailed,
    /// The text was typed, but the field holds something else.
    TextMismatch,
    /// The app crashed, stopped responding or ended.
    AppFailed,
    /// Android accepted a change, but the state that was read back is not the one asked for.
    NotApplied,
    /// Android refused to install the app. The detail `failure` has its code.
    InstallFailed,
    /// A test failed, or the run did not reach its end.
    TestsFailed,
    /// The operation failed on at least one device of a fleet.
    SomeFailed,
    /// Android does not let this backend's user do that.
    NotPermitted,
    /// A wait or a device command ran out of time.
    Timeout,
    /// The caller stopped the call.
    Cancelled,
    /// The policy or a person refused.
    Denied,
    /// A person has to approve, and has not.
    ApprovalRequired,
    /// This backend, route or Android version cannot do that.
    Unsupported,
    /// An argument, setting or file is malformed or too large.
    InvalidInput,
    /// A device command failed, or answered in a way that is not understood.
    CommandFailed,
    /// A file on this computer could not be read or written.
    Io,
    /// A language model could not be reached, refused, or gave no usable answer.
    ModelFailed,
    /// A method that was called in an app threw an exception. The detail `exception` has its class.
    Threw,
    /// A script has a mistake, raised an error or went over a limit.
    ScriptFailed,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&android_ctl_support::text::wire_name(self))
    }
}

/// What the library itself acts on, where the code does not say enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Helper(HelperFailure),
    /// The lock screen, or one of Android's dialogs. Waiting does not remove it.
    Obstacle,
    Keyboard,
    /// An app outside the caller's scope is in front.
    Withheld,
    /// The read fell between two windows, so the next one is likely to work.
    BetweenWindows,
    /// The screen is there, and does not stop moving.
    NeverIdle,
    /// The adb server answered, and its list does not single out the device.
    NotListed,
    /// The warm process ended or stopped. The session does without it from then on.
    WarmProcessLost,
}

/// How the helper let a call down, as opposed to Android having refused something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HelperFailure {
    /// It was not tried, because it has failed for good, or cannot work on this backend.
    Skipped,
    /// It cannot work on this build of Android.
    Incompatible,
    /// It ended, hung or made no sense.
    Failed,
    /// The warm process that kept it ended or stopped, which is no fault of the helper.
    Lost,
}

/// What is known about the change during which a failure came.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Delivery {
    #[default]
    MayHaveBeenSent,
    /// The failure came before the command, which is therefore safe to send again.
    NotSent,
    /// The message says what became of it.
    Described,
}

/// Why the gate ends an operation that has not failed. It travels in the [`Error`] that the operation passes on with
/// `?`, and the call that started the operation takes it out again.
#[derive(Debug, Clone)]
pub(crate) enum Stop {
    /// The call is a dry run, and this is what it would have done.
    DryRun(Plan),
    /// A person is to be asked about this change. After a yes, the operation runs again from its start.
    NeedsApproval(Change),
}

/// A failure: a [`Code`] to branch on, a message that names the cause, and often the next step.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(pub(crate) Box<ErrorData>);

#[derive(Debug, Clone)]
pub(crate) struct ErrorData {
    code: Code,
    message: String,
    hint: Option<String>,
    details: Map<String, Value>,
    reason: Option<Reason>,
    pub(crate) stop: Option<Stop>,
    cause: Option<Code>,
    /// The process that crashed or hung.
    pub(crate) failed_process: Option<String>,
    pub(crate) delivery: Delivery,
    /// Whether the call, or a step of it, sent anything. The gate sets it.
    pub(crate) has_sent: bool,
    /// The details again, as lines for a reader.
    pub(crate) view: Option<String>,
    /// The outline of the screen on which it failed.
    pub(crate) screen: Option<String>,
    /// Whether the view only repeats the call's updates.
    pub(crate) is_streamed: bool,
    /// Whether the audit log has this refusal.
    pub(crate) is_logged: bool,
    pub(crate) risk: Option<Risk>,
    pub(crate) evidence: Evidence,
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        let mut error = match &stop {
            Stop::DryRun(_) => Self::new(Code::Cancelled, "a dry run stops here"),
            Stop::NeedsApproval(change) => Self::approval_required(change),
        };
        error.0.stop = Some(stop);
        error
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        let is_bad_input = matches!(error, FileError::NotAFile(_) | FileError::TooLarge(..) | FileError::NotText(..));
        Self::new(if is_bad_input { Code::InvalidInput } else { Code::Io }, error.to_string())
    }
}

impl From<InvalidRegex> for Error {
    fn from(error: InvalidRegex) -> Self {
        Self::invalid(error.to_string())
    }
}

impl Error {
    /// An error whose message names the cause.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorData {
            code,
            message: message.into(),
            hint: None,
            details: Map::new(),
            reason: None,
            stop: None,
            cause: None,
            failed_process: None,
            delivery: Delivery::default(),
            has_sent: false,
            view: None,
            screen: None,
            is_streamed: false,
            is_logged: false,
            risk: None,
            evidence: Evidence::default(),
        }))
    }

    /// A failure to `verb` a file on this computer.
    pub fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(Code::Io, format!("cannot {verb} {}: {cause}", quoted(&path.to_string_lossy())))
    }

    #[allow(dead_code, reason = "it is used only when a feature is off")]
    pub(crate) fn needs_feature(what: &str, feature: &str) -> Self {
        Self::new(Code::Unsupported, format!("{what} needs the feature `{feature}` of android-ctl-core"))
            .with_hint("build with that feature, or with the default ones")
    }

    pub(crate) fn approval_required(change: &Change) -> Self {
        let message = format!("a person must approve this: {change} (risk: {})", change.risk);
        Self::new(Code::ApprovalRequired, message).with_detail("commands", change.shown_commands())
    }

    pub(crate) fn link_lost(message: impl Into<String>) -> Self {
        Self::new(Code::Disconnected, message).with_hint("check the cable or the network; the next call reconnects")
    }

    pub(crate) fn transfer(verb: &str, cause: &io::Error) -> Self {
        Self::new(Code::Io, format!("cannot {verb} the local side of a transfer: {cause}"))
    }

    /// An error of [`Code::InvalidInput`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidInput, message)
    }

    /// Adds the next step to take.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Removes that, for a reader to whom it does not apply.
    #[must_use]
    pub fn without_hint(mut self) -> Self {
        self.0.hint = None;
        self
    }

    /// Adds a fact that programs can read.
    #[must_use]
    pub fn with_detail(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.details.insert(name.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// Adds lines for a reader, which the text of the envelope shows below the message.
    #[must_use]
    pub fn with_view(mut self, view: impl Into<String>) -> Self {
        self.0.view = Some(view.into()).filter(|view| !view.is_empty());
        self
    }

    pub(crate) fn with_streamed_view(mut self, view: impl Into<String>) -> Self {
        self.0.is_streamed = true;
        self.with_view(view)
    }

    /// Whether the device could not be reached, as opposed to having answered badly.
    pub(crate) fn is_link_failure(&self) -> bool {
        matches!(self.code(), Code::Disconnected | Code::NoDevice | Code::AdbUnavailable | Code::Timeout)
    }

    /// Whether it is not there at all, as opposed to being slow.
    pub(crate) fn is_lost_device(&self) -> bool {
        self.is_link_failure() && self.code() != Code::Timeout
    }

    pub(crate) fn caused_by(mut self, cause: Code) -> Self {
        self.0.cause = Some(cause);
        self.with_detail("cause", cause)
    }

    pub(crate) fn because(mut self, reason: Reason) -> Self {
        self.0.reason = Some(reason);
        self
    }

    pub(crate) fn reason(&self) -> Option<Reason> {
        self.0.reason
    }

    pub(crate) fn is(&self, reason: Reason) -> bool {
        self.0.reason == Some(reason)
    }

    pub(crate) fn with_delivery(mut self, delivery: Delivery) -> Self {
        self.0.delivery = delivery;
        self
    }

    /// Extends the message with what became of the call's change, such as that nothing was replaced. Without this, a
    /// failure that follows a change says that the change may have been made.
    #[must_use]
    pub fn with_effect(self, effect: &str) -> Self {
        self.noting(effect).with_delivery(Delivery::Described)
    }

    /// Extends the message with a circumstance.
    #[must_use]
    pub fn noting(mut self, circumstance: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {circumstance}", self.0.message);
        self
    }

    /// The kind of failure.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// For an assertion that failed, the kind of failure that its last look at the screen had, such as [`Code::Covered`].
    pub fn cause(&self) -> Option<Code> {
        self.0.cause
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The next step to take, when there is one.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The lines that were added with [`with_view`](Self::with_view).
    pub fn view(&self) -> Option<&str> {
        self.0.view.as_deref()
    }

    /// If an element was not found, or was not as expected: the outline of the screen that was seen last.
    pub fn screen(&self) -> Option<&str> {
        self.0.screen.as_deref()
    }

    /// Where the failure came from, and what the call had cost.
    pub fn evidence(&self) -> &Evidence {
        &self.0.evidence
    }

    /// Facts about the failure, such as `candidates` for [`Code::Ambiguous`].
    pub fn details(&self) -> &Map<String, Value> {
        &self.0.details
    }
}
