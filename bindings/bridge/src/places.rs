//! Points as a program writes them, which the catalog takes as text.

use serde_json::{Map, Value};

fn point(value: &Value) -> Option<String> {
    match value.as_array()?.as_slice() {
        [Value::Number(x), Value::Number(y)] => Some(format!("{x},{y}")),
        _ => None,
    }
}

/// Rewrites pairs of numbers, lists of those, and a value that is a number. The catalog refuses whatever is left over.
pub(crate) fn write_as_text(operation: &str, arguments: &mut Map<String, Value>) {
    for (name, value) in arguments {
        match (name.as_str(), &mut *value) {
            ("target" | "to", _) => *value = point(value).map_or_else(|| value.take(), Value::from),
            ("value", Value::Number(number)) if operation == "set_value" => *value = number.to_string().into(),
            ("fingers", Value::Array(fingers)) => {
                for finger in fingers {
                    let points = finger.as_array().and_then(|path| path.iter().map(point).collect::<Option<Vec<_>>>());
                    *finger = points.map_or_else(|| finger.take(), |points| points.join(" ").into());
                }
            }
            _ => {}
        }
    }
}
