//! Any result as lines: `name: value` for a field, and a table for a list.

pub use android_ctl_support::text::wire_name;
use android_ctl_support::text::{quoted, word};
use serde::Serialize;
use serde_json::Value;

/// A longer cell is not padded to, so that one long value does not push a whole column away.
const WIDEST_COLUMN: usize = 48;

/// A line for each field that is known, and a table for each list.
pub fn lines(data: &(impl Serialize + ?Sized)) -> String {
    block(&serde_json::to_value(data).unwrap_or_default()).join("\n")
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(Value::is_object))
}

fn block(value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| match is_nested(value) {
                true => [format!("{name}:")]
                    .into_iter()
                    .chain(block(value).iter().map(|line| format!("  {line}")))
                    .collect(),
                false => vec![format!("{name}: {}", cell(name, value))],
            };
            fields.iter().filter(|(_, value)| !value.is_null()).flat_map(field).collect()
        }
        Value::Array(rows) if is_nested(value) => table(rows),
        Value::Array(items) if !items.is_empty() => items.iter().map(|item| cell("", item)).collect(),
        other => vec![cell("", other)],
    }
}

fn cell(name: &str, value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::String(text) if text == "-" => quoted(text),
        Value::String(text) => word(text).into_owned(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(|item| cell(name, item)).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => fields.iter().map(|(name, value)| cell(name, value)).collect::<Vec<_>>().join(" "),
        Value::Number(number) => number.as_u64().filter(|_| name.ends_with("bytes")).map_or(number.to_string(), size),
    }
}

fn table(rows: &[Value]) -> Vec<String> {
    let is_empty = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let names = rows.first().and_then(Value::as_object).into_iter().flat_map(|row| row.keys());
    let columns = names.filter(|name| !rows.iter().all(|row| is_empty(&row[name]))).map(|name| {
        let cells = rows.iter().map(|row| if is_empty(&row[name]) { "-".to_owned() } else { cell(name, &row[name]) });
        let cells: Vec<_> = [name.to_uppercase()].into_iter().chain(cells).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).filter(|width| *width <= WIDEST_COLUMN).max();
        (cells, width.unwrap_or(0))
    });
    let columns: Vec<_> = columns.collect();
    let line = |at: usize| columns.iter().map(|(cells, width)| format!("{:width$}  ", cells[at])).collect::<String>();
    (0..=rows.len()).map(|at| line(at).trim_end().to_owned()).collect()
}

/// A number of bytes, as people read it.
pub fn size(bytes: u64) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => format!("{:.1} {unit}", bytes as f64 / (1u64 << shift) as f64),
        None => format!("{bytes} B"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_become_lines_and_lists_become_tables() {
        let rows = json!([{"name": "a\nb", "bytes": 1536, "link": null}, {"name": "c", "bytes": null, "link": null}]);
        let data = json!({"on": true, "absent": null, "tags": [], "files": rows});
        assert_eq!(lines(&data), "on: yes\ntags: none\nfiles:\n  NAME    BYTES\n  \"a\\nb\"  1.5 KiB\n  c       -");
    }
}
