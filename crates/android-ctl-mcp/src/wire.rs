//! Reading one JSON-RPC message. rmcp's own reader says nothing about bad JSON, which leaves a client waiting.

use rmcp::{
    ErrorData,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
};
use serde::Deserialize;
use serde_json::Value;

pub(crate) enum Received {
    Message(ClientJsonRpcMessage),
    /// With the error to send back.
    Invalid(ServerJsonRpcMessage),
    /// A blank line, or a notification that is not understood. Neither may be answered.
    Nothing,
}

/// No error repeats the text, which may hold a password.
pub(crate) fn read(bytes: &[u8]) -> Received {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    if bytes.is_empty() {
        return Received::Nothing;
    }
    if let Ok(message) = serde_json::from_slice(bytes) {
        return Received::Message(message);
    }
    let (error, id) = match serde_json::from_slice::<Value>(bytes) {
        Err(cause) => (ErrorData::parse_error(format!("that is not JSON: see column {}", cause.column()), None), None),
        Ok(json) if json["method"].is_string() && json.get("id").is_none() => return Received::Nothing,
        Ok(json) => {
            // The id of a response is one of ours, and would be mistaken for one of the client's.
            let id = json.get("method").and_then(|_| RequestId::deserialize(&json["id"]).ok());
            (ErrorData::invalid_request("that is not a JSON-RPC message of MCP", None), id)
        }
    };
    Received::Invalid(ServerJsonRpcMessage::error(error, id))
}
