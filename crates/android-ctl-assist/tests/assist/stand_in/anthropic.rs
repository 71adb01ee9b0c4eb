//! Anthropic's Messages API.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{KEY, Reply, has_only, is_strict, items};

pub(super) fn check(headers: &HeaderMap, request: &Value) {
    assert_eq!([&headers["x-api-key"], &headers["anthropic-version"]], [KEY, "2023-06-01"]);
    has_only(request, "model messages max_tokens stream system tools output_config");
    assert!(request["max_tokens"].is_u64());
    items(&request["tools"]).iter().for_each(|tool| {
        has_only(tool, "name description input_schema strict");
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

pub(super) fn write(reply: &Reply, number: usize) -> Value {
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
