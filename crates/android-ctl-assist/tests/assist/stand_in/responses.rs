//! OpenAI's Responses API.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{KEY, Reply, has_only, is_strict, items, written};

pub(super) fn check(headers: &HeaderMap, request: &Value) {
    assert!(headers["authorization"] == format!("Bearer {KEY}") && request["store"] == false);
    has_only(request, "model input instructions max_output_tokens store stream tools text");
    items(&request["tools"]).iter().for_each(|tool| {
        has_only(tool, "type name description parameters strict");
        // It is strict unless it says otherwise, and our schemas have optional parameters.
        assert!(tool["type"] == "function" && tool["parameters"]["type"] == "object" && tool["strict"] == false);
    });
    if let Some(format) = request.pointer("/text/format") {
        assert!(format["type"] == "json_schema" && format["name"].is_string() && format["strict"] == true);
        is_strict(&format["schema"]);
    }
    let input = items(&request["input"]);
    let of = |kind, key| Vec::from_iter(input.iter().filter(|item| item["type"] == kind).map(|item| &item[key]));
    assert_eq!(of("function_call", "call_id"), of("function_call_output", "call_id"));
    assert!(of("function_call", "arguments").iter().all(|arguments| arguments.is_string()));
    let parts = input.iter().filter(|item| item["role"] == "user").flat_map(|item| items(&item["content"]));
    for part in parts.filter(|part| part["type"] != "input_text") {
        assert!(
            part["type"] == "input_image" && part["image_url"].as_str().unwrap().starts_with("data:image/jpeg;base64,")
        );
    }
}

pub(super) fn write(reply: &Reply, number: usize) -> Value {
    let message = |part| json!([{"type": "message", "role": "assistant", "content": [part]}]);
    let (output, status) = match reply {
        Reply::Text(text) => (message(json!({"type": "output_text", "text": text})), "completed"),
        Reply::Calls(calls) => {
            let calls = calls.iter().zip(0..).map(|((name, input), at)| {
                json!({"type": "function_call", "call_id": format!("t{number}_{at}"), "name": name, "arguments": written(input)})
            });
            (calls.collect(), "completed")
        }
        Reply::CutOff => {
            (message(json!({"type": "output_text", "text": r#"{"number": 5, "confidence": 1}"#})), "incomplete")
        }
        _ => (message(json!({"type": "refusal", "refusal": "I cannot help with that."})), "completed"),
    };
    json!({"id": "r", "object": "response", "model": "a-max", "status": status, "output": output})
}
