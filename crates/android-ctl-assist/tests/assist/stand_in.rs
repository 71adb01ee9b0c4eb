//! A server that speaks Anthropic's Messages API and OpenAI's Chat Completions, and refuses what their references forbid.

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
    Body(&'static str),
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
        let routes = Router::new().route("/v1/messages", post(answer)).route("/v1/chat/completions", post(answer));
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

fn check_for_anthropic(headers: &HeaderMap, request: &Value) {
    assert_eq!([&headers["x-api-key"], &headers["anthropic-version"]], [KEY, "2023-06-01"]);
    has_only(request, "model messages max_tokens stream system tools output_config");
    assert!(request["max_tokens"].is_u64());
    items(&request["tools"]).iter().for_each(|tool| {
        has_only(tool, "name description input_schema");
        assert_eq!(tool["input_schema"]["type"], "object");
    });
    if let Some(format) = request.pointer("/output_config/format") {
        assert!(format["type"] == "json_schema" && !format.to_string().contains(r#""maximum":"#), "{format}");
        is_strict(&format["schema"]);
    }
    let mut unanswered = Vec::new();
    for (message, role) in items(&request["messages"]).iter().zip(["user", "assistant"].iter().cycle()) {
        let of = |kind, key| {
            Vec::from_iter(
                items(&message["content"]).iter().filter(|block| block["type"] == kind).map(|block| &block[key]),
            )
        };
        assert_eq!((&message["role"], of("tool_result", "tool_use_id")), (&json!(role), unanswered));
        assert!(
            of("image", "source")
                .iter()
                .all(|source| source["type"] == "base64" && source["media_type"] == "image/jpeg")
        );
        assert!(of("tool_use", "input").iter().all(|input| input.is_object()));
        unanswered = of("tool_use", "id");
    }
    assert!(unanswered.is_empty());
}

fn check_for_openai(headers: &HeaderMap, request: &Value) {
    assert!([format!("Bearer {KEY}"), "Bearer none".to_owned()].iter().any(|key| headers["authorization"] == key));
    has_only(request, "model messages max_tokens max_completion_tokens stream tools response_format");
    items(&request["tools"]).iter().for_each(|tool| {
        has_only(&tool["function"], "name description parameters strict");
        assert!(tool["type"] == "function" && tool["function"]["parameters"]["type"] == "object");
    });
    if let Some(format) = request.get("response_format") {
        assert!(
            format["type"] == "json_schema"
                && format["json_schema"]["name"].is_string()
                && format["json_schema"]["strict"] == true
        );
        is_strict(&format["json_schema"]["schema"]);
    }
    let mut unanswered = VecDeque::new();
    for message in items(&request["messages"]) {
        assert_eq!(message.get("tool_call_id"), unanswered.pop_front());
        assert_eq!(message["role"] == "tool", message.get("tool_call_id").is_some());
        assert!(items(&message["tool_calls"]).iter().all(|call| call["function"]["arguments"].is_string()));
        unanswered.extend(items(&message["tool_calls"]).iter().map(|call| &call["id"]));
        for part in items(&message["content"]).iter().filter(|part| part["type"] != "text") {
            assert!(
                part["type"] == "image_url"
                    && part["image_url"]["url"].as_str().unwrap().starts_with("data:image/jpeg;base64,")
            );
        }
    }
    assert!(unanswered.is_empty());
}

fn as_anthropic(reply: &Reply, number: usize) -> Value {
    let (content, why) = match reply {
        Reply::Text(text) => (json!([{"type": "text", "text": text}]), "end_turn"),
        Reply::Calls(calls) => {
            let blocks = calls.iter().zip(0..).map(|((name, input), at)| json!({"type": "tool_use", "id": format!("t{number}_{at}"), "name": name, "input": input}));
            (blocks.collect(), "tool_use")
        }
        Reply::CutOff => (json!([{"type": "text", "text": r#"{"number": 5, "confidence": 1}"#}]), "max_tokens"),
        _ => (json!([]), "refusal"),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    json!({"id": "m", "type": "message", "role": "assistant", "model": "a-model", "content": content, "stop_reason": why, "usage": usage})
}

fn as_openai(reply: &Reply, number: usize) -> Value {
    let (mut message, why) = match reply {
        Reply::Text(text) => (json!({"content": text, "refusal": null}), "stop"),
        Reply::Calls(calls) => {
            let calls = calls.iter().zip(0..).map(|((name, input), at)| {
                json!({"id": format!("t{number}_{at}"), "type": "function", "function": {"name": name, "arguments": input.to_string()}})
            });
            (json!({"content": null, "tool_calls": calls.collect::<Value>()}), "tool_calls")
        }
        Reply::CutOff => (json!({"content": r#"{"number": 5, "confidence": 1}"#}), "length"),
        _ => (json!({"content": null, "refusal": "I cannot help with that."}), "stop"),
    };
    message["role"] = "assistant".into();
    json!({"id": "c", "object": "chat.completion", "model": "a-model", "choices": [{"index": 0, "message": message, "finish_reason": why}]})
}

async fn answer(State(script): State<Arc<Mutex<Script>>>, address: Uri, headers: HeaderMap, body: String) -> Response {
    let (request, is_anthropic): (Value, _) =
        (serde_json::from_str(&body).unwrap(), address.path().ends_with("messages"));
    assert!(
        headers["content-type"] == "application/json" && request["model"] == "a-model" && request["stream"] != true
    );
    if is_anthropic {
        check_for_anthropic(&headers, &request)
    } else {
        check_for_openai(&headers, &request)
    }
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
        Reply::Body(body) => (json, body).into_response(),
        Reply::Status(status, header, message) => {
            let body = json!({"type": "error", "error": {"type": "an_error", "message": message}});
            (StatusCode::from_u16(status).unwrap(), json, [header], body.to_string()).into_response()
        }
        reply => {
            (json, if is_anthropic { as_anthropic(&reply, number) } else { as_openai(&reply, number) }.to_string())
                .into_response()
        }
    }
}
