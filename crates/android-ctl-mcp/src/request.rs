//! From a tool call to a catalog call, and from its envelope to a tool result.

use android_ctl_core::{
    Error, Result,
    catalog::{CallOptions, Catalog, Envelope},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject};
use serde_json::Value;

use crate::tools::{CALL, DEVICE, REASON};

/// About 15,000 tokens, whatever `limit` a model asks for.
const LONGEST_TEXT: usize = 60_000;
/// A longer one could push the command out of the person's sight.
const LONGEST_REASON: usize = 500;

/// What a client asked for, whether directly or through `call_tool`.
#[derive(Clone, PartialEq)]
pub(crate) struct Request {
    pub(crate) name: String,
    pub(crate) arguments: JsonObject,
    dry_run: bool,
    reason: Option<String>,
}

impl Request {
    pub(crate) fn read(catalog: &Catalog, tool: &str, arguments: JsonObject) -> Result<Self> {
        let mut request = match tool {
            CALL => Self::from_call_tool(arguments)?,
            _ => Self { name: tool.to_owned(), arguments, dry_run: false, reason: None },
        };
        let parameters = catalog.entry(&request.name).map_or(&[][..], |entry| &entry.parameters);
        if !parameters.iter().any(|parameter| parameter.name == REASON) {
            request.reason = read_reason(request.arguments.remove(REASON))?;
        }
        Ok(request)
    }

    /// The call inside a `call_tool`. Its arguments may be an object, or one as text.
    fn from_call_tool(mut given: JsonObject) -> Result<Self> {
        given.retain(|_, value| !value.is_null());
        let Some(Value::String(name)) = given.remove("name") else {
            return Err(Error::invalid("call_tool needs `name`"));
        };
        let arguments = match given.remove("arguments") {
            Some(Value::String(text)) if !text.trim().is_empty() => serde_json::from_str(&text).ok(),
            Some(Value::String(_)) | None => Some(JsonObject::new()),
            Some(other) => serde_json::from_value(other).ok(),
        };
        let dry_run = match given.remove("dry_run") {
            None => false,
            Some(flag) => flag
                .as_bool()
                .or_else(|| flag.as_str()?.parse().ok())
                .ok_or_else(|| Error::invalid("`dry_run` must be true or false"))?,
        };
        if given.keys().any(|key| ![DEVICE, REASON].contains(&key.as_str())) {
            return Err(Error::invalid("call_tool takes only `name`, `arguments`, `dry_run` and `reason`")
                .with_hint("put the tool's own parameters in `arguments`"));
        }
        let mut arguments = arguments.ok_or_else(|| Error::invalid("`arguments` must be a JSON object"))?;
        arguments.extend(given);
        Ok(Self { name, arguments, dry_run, reason: None })
    }

    pub(crate) fn options(&self) -> CallOptions {
        let mut options = CallOptions::default();
        options.dry_run = self.dry_run;
        options.reason = self.reason.clone();
        options
    }
}

fn read_reason(value: Option<Value>) -> Result<Option<String>> {
    match value {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(reason)) if reason.chars().count() <= LONGEST_REASON => {
            Ok(Some(reason).filter(|reason| !reason.trim().is_empty()))
        }
        Some(_) => Err(Error::invalid(format!("`reason` must be a string of at most {LONGEST_REASON} characters"))),
    }
}

pub(crate) fn result_of(envelope: &Envelope) -> CallToolResult {
    let image = envelope
        .image()
        .map(|image| ContentBlock::image(BASE64_STANDARD.encode(image.bytes()), image.format.media_type()));
    let text = match envelope.text().split_at(envelope.text().floor_char_boundary(LONGEST_TEXT)) {
        (whole, "") => whole.to_owned(),
        (start, rest) => format!("{start}\nnote: {} more bytes were cut; ask for less", rest.len()),
    };
    let content = [ContentBlock::text(text)].into_iter().chain(image).collect();
    if envelope.result().is_ok() { CallToolResult::success(content) } else { CallToolResult::error(content) }
}
