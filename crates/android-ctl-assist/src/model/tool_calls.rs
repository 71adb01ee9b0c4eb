//! What genai loses of tool calls in OpenAI's formats: Gemini's signatures, and a reply with one malformed call.

use genai::{
    ModelIden,
    chat::{ChatRequest, ChatResponse, ChatRole, ContentPart, MessageContent, ToolCall},
};
use serde_json::{Value, json};

/// The only key of arguments that could not be read. Servers refuse a history with anything but an object.
const MALFORMED: &str = "INVALID_JSON";

pub(crate) fn is_malformed(call: &ToolCall) -> bool {
    call.fn_arguments.get(MALFORMED).is_some()
}

/// Those of Chat Completions, or of Responses.
fn raw_calls(body: &Value) -> impl Iterator<Item = &Value> {
    let output = body["output"].as_array().into_iter().flatten().filter(|item| item["type"] == "function_call");
    body["choices"][0]["message"]["tool_calls"].as_array().into_iter().flatten().chain(output)
}

fn read(raw: &Value) -> Option<ToolCall> {
    let function = raw.get("function").unwrap_or(raw);
    let fn_arguments = match &function["arguments"] {
        Value::Null => json!({}),
        Value::String(text) if text.trim().is_empty() => json!({}),
        Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
        other => other.clone(),
    };
    Some(ToolCall {
        call_id: raw.get("call_id").unwrap_or(&raw["id"]).as_str()?.to_owned(),
        fn_name: function["name"].as_str()?.to_owned(),
        fn_arguments: if fn_arguments.is_object() { fn_arguments } else { json!({MALFORMED: true}) },
        thought_signatures: raw.get("extra_content").map(|extra| vec![extra.to_string()]),
    })
}

/// The calls of a reply that genai has refused, if it has any.
pub(super) fn salvage(model: &ModelIden, body: &Value) -> Option<ChatResponse> {
    let calls = raw_calls(body).map(read).collect::<Option<Vec<_>>>().filter(|calls| !calls.is_empty())?;
    Some(ChatResponse {
        content: MessageContent::from_tool_calls(calls),
        reasoning_content: body["choices"][0]["message"]["reasoning_content"].as_str().map(str::to_owned),
        model_iden: model.clone(),
        provider_model_iden: model.clone(),
        stop_reason: None,
        usage: Default::default(),
        captured_raw_body: None,
        response_id: None,
    })
}

/// Reads each call anew from the reply's own text.
pub(super) fn complete(reply: &mut ChatResponse) {
    let Some(body) = &reply.captured_raw_body else { return };
    let mut calls = raw_calls(body).map(read);
    for part in reply.content.iter_mut() {
        if let ContentPart::ToolCall(call) = part
            && let Some(Some(own)) = calls.next()
        {
            call.fn_arguments = own.fn_arguments;
            call.thought_signatures = own.thought_signatures.or(call.thought_signatures.take());
        }
    }
}

/// The messages for Chat Completions, if a call has a signature. Gemini refuses a history without them.
pub(super) fn signed_messages(request: &ChatRequest) -> Option<Value> {
    let mut calls = request.messages.iter().flat_map(|message| message.content.tool_calls());
    calls.find(|call| call.thought_signatures.is_some())?;
    let written = |call: &ToolCall| {
        let function = json!({"name": call.fn_name, "arguments": call.fn_arguments.to_string()});
        let mut raw = json!({"id": call.call_id, "type": "function", "function": function});
        if let Some(extra) = call.thought_signatures.iter().flatten().find_map(|it| serde_json::from_str(it).ok()) {
            raw["extra_content"] = extra;
        }
        raw
    };
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    for message in &request.messages {
        let (content, text) = (&message.content, message.content.texts().join("\n\n"));
        match message.role {
            ChatRole::Assistant => {
                let calls = Vec::from_iter(content.tool_calls().into_iter().map(written));
                messages.push(json!({"role": "assistant", "content": text, "tool_calls": calls}));
            }
            ChatRole::Tool => messages.extend(
                (content.tool_responses().into_iter())
                    .map(|result| json!({"role": "tool", "tool_call_id": result.call_id, "content": result.content})),
            ),
            _ => messages.push(json!({"role": "user", "content": text})),
        }
    }
    Some(json!({"messages": messages}))
}
