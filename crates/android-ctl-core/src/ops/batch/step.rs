//! Reading the steps of a batch.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::types::{Error, Result};

/// An operation's name and arguments, not yet checked.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub(super) name: String,
    #[serde(default)]
    pub(super) arguments: Value,
}

impl Step {
    /// Reads `tap {"target": "OK"}`, a bare name, or `{"name": "tap", "arguments": {"target": "OK"}}`.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (name, json) = text.split_at(text.find('{').unwrap_or(text.len()));
        let step = match name.trim() {
            "" => serde_json::from_str(json).ok().and_then(Self::with_object),
            name if json.is_empty() => Some(Self { name: name.to_owned(), arguments: Map::new().into() }),
            name => serde_json::from_str(json).ok().map(|arguments| Self { name: name.to_owned(), arguments }),
        };
        // The text is not repeated, as it may hold a password.
        step.filter(|step| !step.name.contains(char::is_whitespace)).ok_or_else(|| {
            Error::invalid("it is not a name and a JSON object").with_hint(r#"write a step as: tap {"target": "OK"}"#)
        })
    }

    /// As in `call_tool`, the arguments may be JSON text.
    fn with_object(self) -> Option<Self> {
        let arguments = match self.arguments {
            Value::String(text) => serde_json::from_str(&text).ok()?,
            Value::Null => Map::new().into(),
            other => other,
        };
        Some(Self { arguments, ..self })
    }
}

/// Changes the arguments of each step. What is malformed is left for the batch to refuse.
pub(crate) fn rewrite_steps(steps: &mut Value, rewrite: &impl Fn(&str, Value) -> Value) {
    let text = match steps {
        Value::Array(steps) => return steps.iter_mut().for_each(|step| rewrite_steps(step, rewrite)),
        Value::String(text) => text.clone(),
        ref other => other.to_string(),
    };
    if let Ok(Step { name, arguments }) = Step::parse(&text)
        && arguments.is_object()
    {
        *steps = format!("{name} {}", rewrite(&name, arguments)).into();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_spelling_is_the_same_step_and_no_error_repeats_its_text() {
        let spellings = [
            r#" tap{"x": 1} "#,
            r#"{"name": "tap", "arguments": {"x": 1}}"#,
            r#"{"name": "tap", "arguments": "{\"x\": 1}"}"#,
        ];
        for text in spellings {
            assert_eq!(Step::parse(text).unwrap(), Step { name: "tap".into(), arguments: json!({"x": 1}) });
        }
        assert_eq!(Step::parse("screen").unwrap().arguments, json!({}));
        for text in ["", "type_text hunter2", r#"fill {"text": "hunter2""#, r#"{"name": "fill", "text": "hunter2"}"#] {
            assert_eq!(Step::parse(text).unwrap_err().message(), "it is not a name and a JSON object");
        }
    }
}
