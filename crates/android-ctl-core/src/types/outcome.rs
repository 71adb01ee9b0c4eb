//! What a successful operation returns.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Risk;

/// How an effect was observed, or why it was not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verification {
    /// Verified: the operation only reads, and this is what it saw.
    Observed,
    /// Verified: the expected element was absent before the action and present after it.
    ExpectationMet,
    /// Verified: the target, the page or its controls changed in a way that belongs to the action.
    UiChanged,
    /// Verified: the state that was asked for was read afterwards.
    StateReadBack,
    /// Verified: the field holds the text.
    TextReadBack,
    /// Verified: the field holds the text, with separators or capitals that the app added.
    TextReformatted,
    /// Verified: the field hides its text, and now holds as many characters as it should.
    LengthReadBack,
    /// Not verified: nothing on the screen changed.
    UiUnchanged,
    /// Not verified: only things that change by themselves did, such as a clock.
    IncidentalChange,
    /// Not verified: the expected element was there before the action.
    ExpectationAlreadyHeld,
    /// Not verified: the field hides its text, and its length is unknown or has not changed.
    TextMasked,
    /// Not verified: the state could not be read afterwards.
    StateUnreadable,
    /// Not verified: another app than the intended one is in front.
    OtherAppInFront,
    /// Not verified: it was carried out, and Android has no state that would show its effect.
    Unobservable,
    /// Not verified: it is a task, and has not ended.
    StillRunning,
    /// Not verified: it is saved, and takes effect when the app gets that far.
    Waiting,
    /// Not verified: this was a dry run.
    DryRun,
}

impl Verification {
    /// Whether the effect was observed.
    pub fn is_verified(self) -> bool {
        use Verification::*;
        matches!(
            self,
            Observed | ExpectationMet | UiChanged | StateReadBack | TextReadBack | TextReformatted | LengthReadBack
        )
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&android_ctl_support::text::wire_name(self))
    }
}

/// Where a result came from, and what it cost.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// The backend's name, such as `adb` or `virtual`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backend: Option<String>,
    /// How the screen was read and input was sent: `helper` or `shell`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    /// Why the shell route was used in place of the helper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback: Option<String>,
    /// Whether that happened in this call, and so is worth a line of text.
    #[serde(skip)]
    pub(crate) is_fallback_new: bool,
    /// The display, unless it is the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display: Option<u32>,
    /// The device's serial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// Where the package came from, when the caller gave none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package_from: Option<String>,
    /// The taps that pop-up handlers made, each with its verification.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub popups: Vec<String>,
    /// How often the screen was read.
    pub screen_reads: u32,
    /// How long the call took.
    pub elapsed_ms: u64,
}

/// The result of an accepted request. Acceptance is not success: look at [`verified`](Self::verified).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome<T> {
    /// Whether the effect was observed afterwards. When in doubt, it is false.
    pub verified: bool,
    /// How the effect was observed, or why it was not.
    pub verification: Verification,
    /// The risk at which the gate judged the call.
    pub risk: Risk,
    /// What the operation found or did.
    pub data: T,
    /// Where the result came from.
    pub evidence: Evidence,
    /// The next step to take, when there is one.
    pub hint: Option<String>,
}

impl<T> Outcome<T> {
    /// An outcome as an operation returns it. The device fills in the risk and the evidence.
    pub fn new(verification: Verification, data: T) -> Self {
        let verified = verification.is_verified();
        Self { verified, verification, risk: Risk::Read, data, evidence: Evidence::default(), hint: None }
    }

    /// The outcome of an operation that only reads.
    pub fn observed(data: T) -> Self {
        Self::new(Verification::Observed, data)
    }

    /// The same verdict and evidence, with other data.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        let Self { verified, verification, risk, data, evidence, hint } = self;
        Outcome { verified, verification, risk, data: convert(data), evidence, hint }
    }

    /// Adds the next step to take.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}
