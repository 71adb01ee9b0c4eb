//! A flow's calls of the catalog, and how long they wait.

use std::time::Duration;

use android_ctl_core::{Code, Error, Rect, Result, Size, Verification, catalog::Envelope};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Runner;

/// Maestro's.
const PATIENCE: Duration = Duration::from_secs(17);
const PATIENCE_IF_OPTIONAL: Duration = Duration::from_secs(7);

/// What `optional` takes. A crash, a refusal, a lost device and a mistake in the flow are not among them.
pub(super) const MISSES: [Code; 17] = [
    Code::NotFound,
    Code::Ambiguous,
    Code::StaleRef,
    Code::Covered,
    Code::Disabled,
    Code::OffScreen,
    Code::Locked,
    Code::SecureWindow,
    Code::UnreadableScreen,
    Code::ExpectationFailed,
    Code::TextMismatch,
    Code::NotApplied,
    Code::NotPermitted,
    Code::InstallFailed,
    Code::TestsFailed,
    Code::Timeout,
    Code::CommandFailed,
];

/// What `retry` takes.
pub(in crate::flow) fn is_a_test_failure(code: Code) -> bool {
    code == Code::AppFailed || MISSES.contains(&code)
}

/// A part of a result, by its JSON pointer.
pub(super) fn part<T: DeserializeOwned>(envelope: &Envelope, pointer: &str) -> Result<T> {
    let found =
        envelope.result().map_err(Error::clone)?.data.pointer(pointer).and_then(|value| T::deserialize(value).ok());
    found.ok_or_else(|| Error::new(Code::CommandFailed, format!("the device did not tell its {}", &pointer[1..])))
}

impl Runner<'_> {
    pub(super) fn patience(&self) -> Duration {
        let whole = self.options.timeout.unwrap_or(PATIENCE);
        if self.step.is_optional { whole.min(PATIENCE_IF_OPTIONAL) } else { whole }
    }

    pub(super) async fn call(&mut self, name: &str, arguments: Value) -> Result<Envelope> {
        self.call_within(name, arguments, self.options.timeout).await
    }

    /// For an operation that waits for an element.
    pub(super) async fn call_patiently(&mut self, name: &str, arguments: Value) -> Result<Envelope> {
        self.call_within(name, arguments, Some(self.patience())).await
    }

    pub(super) async fn call_within(
        &mut self,
        name: &str,
        arguments: Value,
        timeout: Option<Duration>,
    ) -> Result<Envelope> {
        let (catalog, mut options) = (&self.suite.catalog, self.options.clone());
        options.timeout = timeout;
        let envelope = catalog.call(self.session, name, arguments, options).await;
        self.step.is_failure_recorded = envelope.result().is_err();
        if catalog.entry(name).is_ok_and(|entry| !entry.info.only_reads) {
            self.last_input = Instant::now();
        }
        if envelope.result().is_err_and(|error| error.code() == Code::AppFailed) {
            self.apps.clear();
        }
        let outcome = envelope.result().map_err(Error::clone)?;
        self.result.risk = self.result.risk.max(outcome.risk);
        match outcome.verification {
            // Some password fields report no length, and a flow that signs in is not in doubt for that.
            Verification::TextMasked => {}
            verification if !outcome.verified => self.doubt(verification, verification.to_string()),
            _ => {}
        }
        Ok(envelope)
    }

    /// For a call whose failure with one of these codes does not end the step. It is given back.
    pub(super) async fn attempt(
        &mut self,
        name: &str,
        arguments: Value,
        codes: &'static [Code],
    ) -> Result<Option<Error>> {
        let usual = self.recorder.as_ref().map(|recorder| recorder.allow(codes));
        let ending = self.call(name, arguments).await;
        self.recorder.iter().zip(usual).for_each(|(recorder, usual)| _ = recorder.allow(usual));
        match ending {
            Err(error) if codes.contains(&error.code()) => Ok(Some(error)),
            ending => ending.map(|_| None),
        }
    }

    pub(super) fn doubt(&mut self, verification: Verification, why: String) {
        self.step.doubt.get_or_insert((verification, why));
    }

    /// As in Maestro, the time since the last input counts towards the usual wait.
    pub(super) async fn expect(&mut self, conditions: Vec<(String, bool)>, timeout_ms: Option<u32>) -> Result<()> {
        for (selector, is_visible) in conditions {
            let usual =
                self.patience().saturating_sub(self.last_input.elapsed()).as_millis().next_multiple_of(100) as u64;
            let timeout_ms = timeout_ms.map_or(usual, u64::from);
            let negated = (!is_visible).then_some(true);
            self.call("expect_element", json!({"target": selector, "negated": negated, "timeout_ms": timeout_ms}))
                .await?;
        }
        Ok(())
    }

    pub(super) async fn screen_area(&mut self) -> Result<Rect> {
        let displays: Vec<Value> = part(&self.call("displays", json!({})).await?, "/items")?;
        let size = displays
            .iter()
            .find(|display| display["in_use"] == true)
            .and_then(|display| serde_json::from_value(display["size"].clone()).ok());
        let Size { width, height } = size.ok_or_else(|| Error::new(Code::NotFound, "the display is not there"))?;
        Ok(Rect { left: 0, top: 0, right: width, bottom: height })
    }

    /// That of an element, or with none of the screen.
    pub(super) async fn area_of(&mut self, selector: Option<&str>) -> Result<Rect> {
        match selector {
            Some(selector) => part(&self.call_patiently("read_element", json!({"target": selector})).await?, "/bounds"),
            None => self.screen_area().await,
        }
    }
}
