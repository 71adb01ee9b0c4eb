//! The page's calls of the catalog, and recording them.

use std::{sync::Arc, time::Duration};

use android_ctl_core::{
    Code, Error, News, Result, Update,
    catalog::{CallEvent, CallOptions, Envelope, Subscription, Updates},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    link::{Page, Responder, result_of, stopped, success},
    locked,
};

const MAX_BATCH: usize = 500;

#[derive(Deserialize)]
pub(crate) struct CallRequest {
    name: String,
    #[serde(default)]
    arguments: Value,
    #[serde(default)]
    dry_run: bool,
    timeout_ms: Option<u32>,
    expected_focus: Option<String>,
}

/// An update, with its text.
fn update_json(update: &Update) -> Value {
    let mut json = json!(update);
    json["line"] = update.news.text().into();
    json
}

/// A call's result, with the last line to show below its updates.
fn call_result(envelope: &Envelope) -> Value {
    let mut result = result_of(envelope);
    result["closing"] = envelope.closing().into();
    result
}

impl Page {
    pub(crate) async fn call(&self, request: CallRequest, responder: &Responder) -> Result<Value> {
        let CallRequest { ref name, arguments, dry_run, timeout_ms, expected_focus } = request;
        let catalog = &self.shared.catalog;
        let session = self.shared.session(responder.device.as_deref())?;
        let mut options = CallOptions::default();
        options.dry_run = dry_run;
        options.expected_focus = expected_focus;
        options.timeout = timeout_ms.map(|ms| Duration::from_millis(ms.into()));
        if !catalog.entry(name)?.info.only_reads && !dry_run {
            options.observer = locked(&self.recorder).clone().map(|recorder| Arc::new(recorder) as _);
        }
        let subscription = Subscription { updates: Updates::All, questions: false };
        let mut stream = options.start(subscription, |options| catalog.call(&session, name, arguments, options));
        stream.finish_on(responder.stop.cancelled());
        while let Some(event) = stream.next().await {
            match event {
                CallEvent::Update(first) => {
                    // Looking for a second frame would start a capture, and leave the helper waiting for the page.
                    let limit = if matches!(first.news, News::Frame(_)) { 0 } else { MAX_BATCH };
                    let waiting = std::iter::from_fn(|| stream.try_next_update()).take(limit);
                    let batch: Vec<_> =
                        std::iter::once(first).chain(waiting).map(|update| update_json(&update)).collect();
                    responder.send_updates(&batch).await;
                }
                CallEvent::FinishRequested { can_finish: true } => break,
                CallEvent::FinishRequested { can_finish: false } => return Err(stopped()),
                _ => {}
            }
        }
        Ok(call_result(&stream.outcome().await))
    }

    /// Starts or ends a recording. Ending one gives its session's id.
    pub(crate) fn record(&self, on: bool, device: Option<&str>) -> Result<Value> {
        if !self.shared.session(device)?.policy().offers(self.shared.catalog.entry("export_session")?.info) {
            return Err(Error::new(
                Code::Denied,
                "a recording could not be exported under this app scope or these rules",
            ));
        }
        let next = if on { Some(self.shared.host.recorder("dashboard")?) } else { None };
        let previous = std::mem::replace(&mut *locked(&self.recorder), next);
        let ended = match previous {
            Some(recorder) => recorder.finish(None)?,
            None => None,
        };
        Ok(success(ended.map(|ended| ended.id)))
    }
}
