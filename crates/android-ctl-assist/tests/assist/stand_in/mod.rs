//! A server that speaks Anthropic's Messages and OpenAI's Responses and Chat Completions, and refuses what their references forbid.

mod anthropic;
mod completions;
mod responses;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
    routing::post,
};
use serde_json::{Value, json};
use tokio::sync::Notify;

pub(crate) const KEY: &str = "sk-canary-5519";

#[derive(Clone)]
pub(crate) enum Reply {
    Text(String),
    Calls(Vec<(&'static str, Value)>),
    Refusal,
    CutOff,
    /// With a header, and an error's message.
    Status(u16, (&'static str, &'static str), String),
    Error(u16, Value),
    Body(&'static str),
    /// The connection ends without an answer.
    Dropped,
    Never,
    /// Only once it is notified.
    Later(Arc<Notify>, Box<Reply>),
}

impl Reply {
    pub(crate) fn json(answer: Value) -> Self {
        Self::Text(answer.to_string())
    }

    pub(crate) fn call(name: &'static str, arguments: Value) -> Self {
        Self::Calls(vec![(name, arguments)])
    }
}

#[derive(Default)]
struct Script {
    replies: VecDeque<Reply>,
    requests: Vec<Value>,
}

#[derive(Clone)]
pub(crate) struct StandIn {
    pub(crate) url: String,
    script: Arc<Mutex<Script>>,
}

impl StandIn {
    pub(crate) async fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        let script = Arc::new(Mutex::new(Script { replies: replies.into_iter().collect(), ..Script::default() }));
        let routes = Router::new().route("/v1/{*format}", post(answer));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, routes.with_state(script.clone())).into_future());
        Self { url, script }
    }

    pub(crate) fn add(&self, reply: Reply) {
        self.script.lock().unwrap().replies.push_back(reply);
    }

    pub(crate) fn requests(&self) -> Vec<Value> {
        self.script.lock().unwrap().requests.clone()
    }

    pub(crate) async fn asked(&self, times: usize) {
        let given_up = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while self.requests().len() < times {
            assert!(std::time::Instant::now() < given_up);
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    }
}

/// A string stands for arguments as a careless model would write them.
fn written(arguments: &Value) -> String {
    arguments.as_str().map_or(arguments.to_string(), str::to_owned)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
fn has_only(object: &Value, keys: &str) {
    assert!(object.as_object().unwrap().keys().all(|key| keys.split(' ').any(|known| known == key)), "{object}");
}

#[track_caller]
fn is_strict(schema: &Value) {
    let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    assert_eq!((&schema["required"], &schema["additionalProperties"]), (&json!(names), &json!(false)));
}

async fn answer(State(script): State<Arc<Mutex<Script>>>, address: Uri, headers: HeaderMap, body: String) -> Response {
    let request: Value = serde_json::from_str(&body).unwrap();
    let (check, write): (fn(&_, &_), fn(&_, _) -> _) = match address.path() {
        "/v1/messages" => (anthropic::check, anthropic::write),
        "/v1/responses" => (responses::check, responses::write),
        "/v1/chat/completions" => (completions::check, completions::write),
        other => panic!("{other}"),
    };
    assert!(
        headers["content-type"] == "application/json"
            && ["a-model", "a-max"].contains(&request["model"].as_str().unwrap())
            && request["stream"] != true
    );
    check(&headers, &request);
    let (mut reply, number) = {
        let mut script = script.lock().unwrap();
        script.requests.push(request);
        (script.replies.pop_front(), script.requests.len())
    };
    if let Some(Reply::Later(cue, then)) = reply {
        cue.notified().await;
        reply = Some(*then);
    }
    let json = [("content-type", "application/json")];
    match reply.unwrap() {
        Reply::Never => std::future::pending().await,
        Reply::Dropped => std::panic::resume_unwind(Box::new(())),
        Reply::Error(status, body) => (StatusCode::from_u16(status).unwrap(), json, body.to_string()).into_response(),
        Reply::Body(body) => (json, body).into_response(),
        Reply::Status(status, header, message) => {
            let body = json!({"type": "error", "error": {"type": "an_error", "message": message}});
            (StatusCode::from_u16(status).unwrap(), json, [header], body.to_string()).into_response()
        }
        reply => (json, write(&reply, number).to_string()).into_response(),
    }
}
