//! What a package can ask for, and doing it.

use std::sync::Arc;

use android_ctl_core::{
    Result,
    catalog::{CallEvent, CallOptions, Envelope, Subscription, Updates},
    default_state_folder,
};
use android_ctl_flow::Recorder;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    connection::Shared,
    job::Outbox,
    locked,
    message::Payload,
    options::{LeaseOptions, duration},
};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Call(Call),
    Connect,
    Lease(LeaseOptions),
    CanKeep,
    AddPopupHandler { when: String, tap: String },
    ClearPopupHandlers,
    StartSession { name: String, trace: bool },
    EndSession { failure: Option<String>, discard: bool },
    Mask(String),
    Close,
}

#[derive(Deserialize)]
pub(crate) struct Call {
    name: String,
    arguments: Map<String, Value>,
    timeout_ms: Option<f64>,
    reason: Option<String>,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    pub(crate) stream: bool,
}

impl Request {
    pub(crate) async fn handle(self, shared: &Shared, outbox: &Outbox) -> Result<Payload> {
        let value = match self {
            Self::Call(call) => return call.run(shared, outbox).await.map(Payload::done),
            Self::Connect => shared.session()?.device().await?.identity().device.into(),
            Self::Lease(lease_options) => {
                shared.lease(lease_options).await?;
                shared.session()?.device().await?.identity().device.into()
            }
            Self::CanKeep => shared.can_keep().await.into(),
            Self::AddPopupHandler { when, tap } => {
                shared.session()?.device().await?.add_popup_handler(when, tap)?;
                Value::Null
            }
            Self::ClearPopupHandlers => {
                shared.session()?.device().await?.clear_popup_handlers();
                Value::Null
            }
            Self::StartSession { name, trace } => {
                let recorder =
                    Recorder::new(default_state_folder()?, &name).project(shared.options()?.config()?.project());
                locked(&shared.recorder).replace(if trace { recorder.tracing() } else { recorder });
                Value::Null
            }
            Self::EndSession { failure, discard } => match locked(&shared.recorder).take() {
                Some(recorder) if discard => recorder.discard().map(|()| Value::Null)?,
                Some(recorder) => recorder.finish(failure.as_deref())?.map(|ended| ended.id).into(),
                None => Value::Null,
            },
            Self::Mask(text) => shared.session()?.masked(&text).into(),
            Self::Close => {
                shared.close().await;
                Value::Null
            }
        };
        Ok(Payload::Value { value })
    }
}

impl Call {
    async fn run(self, shared: &Shared, outbox: &Outbox) -> Result<Envelope> {
        let session = shared.session()?;
        let catalog = &shared.process.catalog;
        let mut options = CallOptions::default();
        options.dry_run = self.dry_run;
        options.timeout = duration(self.timeout_ms)?;
        options.reason = self.reason;
        options.standing = shared.standing.clone();
        options.observer = locked(&shared.recorder).clone().map(|recorder| Arc::new(recorder) as _);
        let subscription = Subscription {
            updates: if self.stream { Updates::All } else { Updates::None },
            questions: shared.options()?.has_approver,
        };
        let name = shared.spelling.read_name(self.name);
        let mut arguments = shared.spelling.read(self.arguments);
        // The packages offer one `timeout`, which also stands for an operation's own.
        if let Some(ms) = self.timeout_ms
            && catalog.entry(&name)?.parameters.iter().any(|parameter| parameter.name == "timeout_ms")
        {
            arguments.entry("timeout_ms").or_insert(ms.into());
        }
        let mut stream =
            options.start(subscription, |options| catalog.call(&session, &name, arguments.into(), options));
        stream.finish_on(outbox.finish.cancelled());
        while let Some(event) = stream.next().await {
            match event {
                // A call that fails at once never begins, so it fails where it is made and not at the first item.
                CallEvent::Begun => _ = outbox.send(Payload::Begun).await,
                CallEvent::Update(update) => {
                    _ = outbox.send(Payload::Update { text: update.news.text(), update }).await
                }
                CallEvent::Question(question) => outbox.ask(question).await,
                _ => {}
            }
        }
        Ok(stream.outcome().await)
    }
}
