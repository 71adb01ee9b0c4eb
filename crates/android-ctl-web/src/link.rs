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

use android_ctl_core::{
    Answer, Code, Error, Result,
    catalog::Envelope,
    oversight::{Desk, Grant},
};
use android_ctl_flow::Recorder;
use axum::extract::ws::{Message, WebSocket};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use crate::{Shared, calls::CallRequest, locked, models::ModelRequest, oversight::HandOffRequest};

const MAX_REQUESTS: usize = 64;
/// A page asks every few seconds, or once a minute while it is hidden. One that has gone must not count as a watching person.
const IDLE_TIMEOUT: Duration = Duration::from_secs(300);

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
    Call(CallRequest),
    /// Lets go of the device, which its session would otherwise connect to again.
    Release,
    Record {
        on: bool,
    },
    Trace {
        session: String,
    },
    Task {
        task: String,
    },
    Watch,
    Safety,
    Approvals {
        withdraw: Option<Grant>,
    },
    Answer {
        question: String,
        answer: Answer,
    },
    HandOff(HandOffRequest),
    Model(ModelRequest),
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
    open: Mutex<HashMap<u64, Arc<Responder>>>,
}

/// One request's way back to the page.
pub(crate) struct Responder {
    id: u64,
    pub(crate) device: Option<String>,
    outbox: mpsc::Sender<String>,
    shown: Notify,
    pub(crate) stop: CancellationToken,
}

impl Responder {
    /// Returns when the page has shown the updates, or has stopped the request.
    pub(crate) async fn send_updates(&self, updates: &[impl Serialize]) {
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

/// The result of a request that is not an operation of the catalog.
pub(crate) fn success(data: impl Serialize) -> Value {
    json!({"ok": true, "data": data, "text": ""})
}

pub(crate) async fn serve(shared: Arc<Shared>, socket: WebSocket) {
    let (mut sink, mut messages) = socket.split();
    let (outbox, mut outgoing) = mpsc::channel::<String>(16);
    let closed = shared.stopped.child_token();
    let _closing = closed.clone().drop_guard();
    let page = Arc::new(Page { shared, desk: Mutex::default(), recorder: Mutex::default(), open: Mutex::default() });
    let writing = async {
        while let Some(text) = outgoing.recv().await
            && sink.send(text.into()).await.is_ok()
        {}
    };
    let reading = async {
        while let Ok(Some(Ok(message))) = tokio::time::timeout(IDLE_TIMEOUT, messages.next()).await {
            let Message::Text(text) = message else { continue };
            let refusal = match serde_json::from_str(&text) {
                Ok(request) => page.accept(request, &outbox, &closed).err(),
                Err(cause) => Some(Error::invalid(format!("the page's request cannot be read: {cause}"))),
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
    fn accept(
        self: &Arc<Self>,
        request: Request,
        outbox: &mpsc::Sender<String>,
        closed: &CancellationToken,
    ) -> Result<()> {
        let Request { id, device, method } = request;
        let mut open = locked(&self.open);
        match (method, open.get(&id)) {
            (Method::Next, Some(responder)) => responder.shown.notify_one(),
            (Method::Stop, Some(responder)) => responder.stop.cancel(),
            // The request has ended meanwhile.
            (Method::Next | Method::Stop, None) => {}
            (_, Some(_)) => return Err(Error::invalid("that id is in use")),
            _ if open.len() >= MAX_REQUESTS => return Err(Error::new(Code::Busy, "too many requests are open")),
            (method, None) => {
                let responder = Arc::new(Responder {
                    id,
                    device,
                    outbox: outbox.clone(),
                    shown: Notify::new(),
                    stop: closed.child_token(),
                });
                open.insert(id, responder.clone());
                let page = self.clone();
                self.shared.work.spawn(async move {
                    let result = page.handle(method, &responder).await.unwrap_or_else(|error| result_of(&error.into()));
                    _ = responder.outbox.send(json!({"id": id, "result": result}).to_string()).await;
                    locked(&page.open).remove(&id);
                });
            }
        }
        Ok(())
    }

    async fn handle(&self, method: Method, responder: &Responder) -> Result<Value> {
        let device = responder.device.as_deref();
        match method {
            Method::Next | Method::Stop => Ok(success(())),
            Method::Call(request) => self.call(request, responder).await,
            Method::Release => {
                self.shared.close_session(device).await;
                Ok(success(()))
            }
            Method::Record { on } => self.record(on, device),
            Method::Trace { session } => self.shared.trace(session, device).await,
            Method::Task { task } => self.shared.task(&task, device).await,
            Method::Watch => self.watch(responder).await,
            Method::Safety => self.safety(device),
            Method::Approvals { withdraw } => self.approvals(withdraw.as_ref(), device),
            Method::Answer { question, answer } => self.answer(&question, answer),
            Method::HandOff(request) => {
                responder.stop.run_until_cancelled(self.hand_off(request, device)).await.unwrap_or(Err(stopped()))
            }
            Method::Model(request) => {
                responder.stop.run_until_cancelled(self.model(request)).await.unwrap_or(Err(stopped()))
            }
            Method::Chat { goal, steps, expect } => self.chat(goal, steps, expect, responder).await,
            Method::SetUpAgent { client, writes } => {
                self.shared.host.set_up_agent(&client, device, writes).map(|entry| result_of(&entry))
            }
        }
    }
}

pub(crate) fn stopped() -> Error {
    Error::new(Code::Cancelled, "it was stopped; whatever had been sent has had its effect")
}
