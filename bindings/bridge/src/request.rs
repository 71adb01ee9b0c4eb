//! What a package can ask for, and doing it.

use std::sync::Arc;

use android_ctl_core::{
    Result,
    catalog::{CallOptions, Envelope},
    default_state_folder,
};
use android_ctl_flow::Recorder;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    connection::Shared,
    job::Outbox,
    locked,
    message::Said,
    options::{Search, duration},
};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Call(Call),
    Connect,
    Lease(Search),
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
    pub(crate) async fn carry_out(self, shared: &Shared, outbox: &Arc<Outbox>) -> Result<Said> {
        let value = match self {
            Self::Call(call) => return call.run(shared, outbox).await.map(Said::done),
            Self::Connect => shared.session()?.device().await?.identity().device.into(),
            Self::Lease(search) => {
                shared.lease(search).await?;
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
                    Recorder::new(default_state_folder()?, &name).project(shared.wishes()?.config()?.project());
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
        Ok(Said::Value { value })
    }
}

impl Call {
    async fn run(self, shared: &Shared, outbox: &Arc<Outbox>) -> Result<Envelope> {
        let (session, catalog) = (shared.session()?, &shared.process.catalog);
        let mut options = CallOptions::default();
        (options.dry_run, options.timeout, options.reason) = (self.dry_run, duration(self.timeout_ms)?, self.reason);
        options.standing = shared.standing.clone();
        options.observer = locked(&shared.recorder).clone().map(|recorder| Arc::new(recorder) as _);
        if shared.wishes()?.has_approver {
            options.approver = Some(outbox.clone());
        }
        let (name, mut arguments) = (shared.spelling.read_name(self.name), shared.spelling.read(self.arguments));
        // The packages offer one `timeout`, which also stands for an operation's own.
        if let Some(ms) = self.timeout_ms
            && catalog.entry(&name)?.parameters.iter().any(|parameter| parameter.name == "timeout_ms")
        {
            arguments.entry("timeout_ms").or_insert(ms.into());
        }
        let call = |options| catalog.call(&session, &name, arguments.into(), options);
        if !self.stream {
            return Ok(call(options).await);
        }
        let mut running = options.stream(call);
        running.begun().await;
        // A call that fails at once does so where it is made, and not at the first item.
        if !running.has_ended() {
            outbox.send(Said::Begun).await;
        }
        let mut is_finishing = false;
        loop {
            tokio::select! {
                update = running.next() => match update {
                    Some(update) => _ = outbox.send(Said::Update { text: update.news.text(), update }).await,
                    None => break,
                },
                () = outbox.finish.cancelled(), if !is_finishing => {
                    is_finishing = true;
                    running.finish();
                }
            }
        }
        Ok(running.outcome().await)
    }
}
