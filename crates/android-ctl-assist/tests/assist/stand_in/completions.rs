//! OpenAI's Chat Completions.

use std::collections::VecDeque;

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{KEY, Reply, has_only, is_strict, items, written};

/// As Gemini signs a call.
fn signature(id: &Value) -> Value {
    json!({"google": {"thought_signature": id}})
}

pub(super) fn check(headers: &HeaderMap, request: &Value) {
    assert!([format!("Bearer {KEY}"), "Bearer none".to_owned()].iter().any(|key| headers["authorization"] == key));
    has_only(request, "model messages max_tokens max_completion_tokens stream tools response_format");
    items(&request["tools"]).iter().for_each(|tool| {
        has_only(&tool["function"], "name description parameters strict");
        assert!(tool["type"] == "function" && tool["function"]["parameters"]["type"] == "object");
    });
    if request["response_format"]["type"] == "json_object" {
        assert!(request["messages"].to_string().contains("JSON"));
    } else if let Some(format) = request.get("response_format") {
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
        for call in items(&message["tool_calls"]) {
            assert!(
                serde_json::from_str::<Value>(call["function"]["arguments"].as_str().unwrap()).unwrap().is_object()
            );
            assert_eq!(call["extra_content"], signature(&call["id"]));
        }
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

pub(super) fn write(reply: &Reply, number: usize) -> Value {
    let (mut message, why) = match reply {
        Reply::Text(text) => (json!({"content": text, "refusal": null}), "stop"),
        Reply::Calls(calls) => {
            let calls = calls.iter().zip(0..).map(|((name, input), at)| {
                json!({"id": format!("t{number}_{at}"), "type": "function", "function": {"name": name, "arguments": written(input)}, "extra_content": signature(&json!(format!("t{number}_{at}")))})
            });
            (json!({"content": null, "tool_calls": calls.collect::<Value>()}), "tool_calls")
        }
        Reply::CutOff => (json!({"content": r#"{"number": 5, "confidence": 1}"#}), "length"),
        _ => (json!({"content": null, "refusal": "I cannot help with that."}), "stop"),
    };
    message["role"] = "assistant".into();
    json!({"id": "c", "object": "chat.completion", "model": "a-model", "choices": [{"index": 0, "message": message, "finish_reason": why}]})
}
