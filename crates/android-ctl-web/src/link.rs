//! One page's WebSocket: its requests, their updates and their results.
//!
//! A request is `{id, method, ...}`. It is answered by any number of `{id, updates}` and then one `{id, result}`. The page
//! sends `next` for each `updates` that it has shown, and gets no more until then. So a page that stalls holds up only its
//! own requests, and nothing piles up for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Answer, Code, Error, Result, catalog::Envelope, oversight::Desk};
use android_ctl_flow::Recorder;
use axum::extract::ws::{Message, WebSocket};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use crate::{Shared, locked, models::ModelWish, oversight::HandOffWish};

const MOST_REQUESTS: usize = 64;
/// A page asks every few seconds, or once a minute while it is hidden. One that has gone must not pass for a person.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
struct Request {
    id: u64,
    device: Option<String>,
    #[serde(flatten)]
    method: Method,
}

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "snake_case")]
enum Method {
    Next,
    Stop,
    Call {
        name: String,
        #[serde(default)]
        arguments: Value,
        #[serde(default)]
        dry_run: bool,
    },
    Record {
        on: bool,
    },
    Trace {
        session: String,
    },
    Watch,
    Answer {
        question: String,
        answer: Answer,
    },
    HandOff(HandOffWish),
    Model(ModelWish),
    Chat {
        goal: String,
        steps: u32,
        expect: Option<String>,
    },
    SetUpAgent {
        client: String,
        writes: bool,
    },
}

/// What one page's requests share.
pub(crate) struct Page {
    pub(crate) shared: Arc<Shared>,
    /// Open while the page watches, so that a question waits only where somebody can see it.
    pub(crate) desk: Mutex<Option<Desk>>,
    pub(crate) recorder: Mutex<Option<Recorder>>,
    open: Mutex<HashMap<u64, Arc<Line>>>,
}

/// One request's way back to the page.
pub(crate) struct Line {
    id: u64,
    pub(crate) device: Option<String>,
    outbox: mpsc::Sender<String>,
    shown: Notify,
    pub(crate) stop: CancellationToken,
}

impl Line {
    /// Returns when the page has shown them, or wants no more.
    pub(crate) async fn tell(&self, updates: &[impl Serialize]) {
        let message = json!({"id": self.id, "updates": updates}).to_string();
        let delivery = async {
            _ = self.outbox.send(message).await;
            self.shown.notified().await;
        };
        self.stop.run_until_cancelled(delivery).await;
    }
}

/// An envelope, with its text.
pub(crate) fn result_of(envelope: &Envelope) -> Value {
    let mut result = json!(envelope);
    result["text"] = envelope.text().into();
    result
}

/// For what is no operation.
pub(crate) fn done(data: impl Serialize) -> Value {
    json!({"ok": true, "data": data, "text": ""})
}

pub(crate) async fn serve(shared: Arc<Shared>, socket: WebSocket) {
    let ((mut sink, mut messages), (outbox, mut outgoing)) = (socket.split(), mpsc::channel::<String>(16));
    let closed = shared.stopped.child_token();
    let (_closing, (desk, recorder, open)) = (closed.clone().drop_guard(), Default::default());
    let page = Arc::new(Page { shared, desk, recorder, open });
    let writing = async {
        while let Some(text) = outgoing.recv().await
            && sink.send(text.into()).await.is_ok()
        {}
    };
    let reading = async {
        while let Ok(Some(Ok(message))) = tokio::time::timeout(LONGEST_SILENCE, messages.next()).await {
            let Message::Text(text) = message else { continue };
            let refusal = match serde_json::from_str(&text) {
                Ok(request) => page.take(request, &outbox, &closed).err(),
                Err(_) => Some(Error::invalid("that is no request of this version: load the page again")),
            };
            if let Some(refusal) = refusal {
                let id = serde_json::from_str::<Value>(&text).unwrap_or_default()["id"].clone();
                _ = outbox.send(json!({"id": id, "result": result_of(&refusal.into())}).to_string()).await;
            }
        }
    };
    tokio::select! { () = writing => {}, () = reading => {}, () = closed.cancelled() => {} }
}

impl Page {
    fn take(
        self: &Arc<Self>,
        request: Request,
        outbox: &mpsc::Sender<String>,
        closed: &CancellationToken,
    ) -> Result<()> {
        let (Request { id, device, method }, mut open) = (request, locked(&self.open));
        match (method, open.get(&id)) {
            (Method::Next, line) => line.into_iter().for_each(|line| line.shown.notify_one()),
            (Method::Stop, line) => line.into_iter().for_each(|line| line.stop.cancel()),
            (_, Some(_)) => return Err(Error::invalid("that id is in use")),
            _ if open.len() >= MOST_REQUESTS => return Err(Error::new(Code::Busy, "too many requests are open")),
            (method, None) => {
                let line = Arc::new(Line {
                    id,
                    device,
                    outbox: outbox.clone(),
                    shown: Notify::new(),
                    stop: closed.child_token(),
                });
                open.insert(id, line.clone());
                let page = self.clone();
                self.shared.work.spawn(async move {
                    let result = page.carry_out(method, &line).await.unwrap_or_else(|error| result_of(&error.into()));
                    _ = line.outbox.send(json!({"id": id, "result": result}).to_string()).await;
                    locked(&page.open).remove(&id);
                });
            }
        }
        Ok(())
    }

    async fn carry_out(&self, method: Method, line: &Line) -> Result<Value> {
        let (host, device) = (&self.shared.host, line.device.as_deref());
        match method {
            Method::Next | Method::Stop => Ok(done(())),
            Method::Call { name, arguments, dry_run } => self.call(&name, arguments, dry_run, line).await,
            Method::Record { on } => self.record(on, device),
            Method::Trace { session } => self.trace(&session, line).await,
            Method::Watch => self.watch(line).await,
            Method::Answer { question, answer } => self.answer(&question, answer),
            Method::HandOff(wish) => {
                line.stop.run_until_cancelled(self.hand_off(wish, device)).await.unwrap_or(Err(stopped()))
            }
            Method::Model(wish) => line.stop.run_until_cancelled(self.model(wish)).await.unwrap_or(Err(stopped())),
            Method::Chat { goal, steps, expect } => self.chat(goal, steps, expect, line).await,
            Method::SetUpAgent { client, writes } => {
                host.set_up_agent(&client, device, writes).map(|entry| result_of(&entry))
            }
        }
    }
}

pub(crate) fn stopped() -> Error {
    Error::new(Code::Cancelled, "it was stopped; whatever had been sent has had its effect")
}
