//! A test as source code.

use android_ctl_core::{
    catalog::{Kind, Parameter},
    quoted,
};
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use serde_json::Value;

use super::script::{Argument, Demand, Line, Script};
use crate::{SECRET_PREFIX, string_literal};

/// The Rust type of each parameter that has choices, by its first choice.
const ENUMS: [(&str, &str, &str); 8] = [
    ("direction", "up", "ui::Direction"),
    ("state", "visible", "ui::ElementState"),
    ("answer", "allow", "ui::PermissionAnswer"),
    ("mode", "allow", "apps::AppOpMode"),
    ("mode", "on", "system::DarkMode"),
    ("rotation", "portrait", "system::Rotation"),
    ("namespace", "system", "system::Namespace"),
    ("key", "play", "system::MediaKey"),
];

fn comments(script: &Script, sign: &str) -> String {
    let lines: String = script.notes.iter().map(|note| format!("{sign} {note}\n")).collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}

fn body(script: &Script, indent: &str, write: impl Fn(&Line) -> String) -> String {
    script.lines.iter().map(|line| format!("{indent}{}\n", write(line))).collect()
}

fn identifier(name: &str) -> String {
    let words = name.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_snake_case();
    format!("test_{}", words.trim_start_matches("test_"))
}

/// The same in Python and JavaScript, but for `true` and `false`.
fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => string_literal(text),
        Value::Array(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// The arguments that the packages take by position, with `None` for a gap, and those that they take by name.
fn split(line: &Line, write: impl Fn(Argument) -> String) -> (Vec<Option<String>>, Vec<(String, String)>) {
    let mut positional = Vec::new();
    let mut named = Vec::new();
    for (at, (parameter, argument)) in line.arguments().enumerate() {
        let written = argument.map(&write);
        if parameter.required || at < line.entry.info.positional {
            positional.push(written);
        } else if let Some(written) = written {
            named.push((parameter.name.clone(), written));
        }
    }
    while positional.pop_if(|last| last.is_none()).is_some() {}
    (positional, named)
}

/// The name of an assertion's method, and whether to negate it.
fn assertion(state: &str, holds: bool) -> (String, bool) {
    if (state, holds) == ("visible", false) {
        ("to_be_hidden".to_owned(), false)
    } else {
        (format!("to_be_{state}"), !holds)
    }
}

pub(super) fn python(script: &Script) -> String {
    let statement = |line: &Line| {
        if let Some((target, state, holds)) = line.as_assertion() {
            let (method, negates) = assertion(state, holds);
            return format!(
                "expect(device.find({})){}.{method}()",
                literal(target),
                if negates { ".not_" } else { "" }
            );
        }
        let (positional, named) = split(line, |argument| match argument {
            Argument::Secret(name) => format!("os.environ[\"{SECRET_PREFIX}{name}\"]"),
            Argument::Value(Value::Bool(flag)) => flag.to_string().to_upper_camel_case(),
            Argument::Value(value) => literal(value),
        });
        let named = named.into_iter().map(|(name, value)| match value.parse::<f64>() {
            Ok(ms) if name == "timeout_ms" => format!("timeout={}", ms / 1000.0),
            _ => format!("{name}={value}"),
        });
        let arguments: Vec<_> =
            positional.into_iter().map(|value| value.unwrap_or("None".into())).chain(named).collect();
        let call = format!("device.{}({})", line.entry.info.name, arguments.join(", "));
        match line.demand {
            Demand::Succeeds => call,
            Demand::ChangesScreen => format!(r#"assert {call}.verification != "ui-unchanged""#),
            Demand::MayFail => format!("with suppress(AndroidCtlError):\n        {call}"),
        }
    };
    let may_fail = script.has_a_line_that(Demand::MayFail);
    let os = if script.lines.iter().any(Line::has_secret) { "import os\n" } else { "" };
    let suppress = if may_fail { "from contextlib import suppress\n" } else { "" };
    let gap = if os.is_empty() && !may_fail { "" } else { "\n" };
    let error = if may_fail { "AndroidCtlError, " } else { "" };
    let expect = if has_assertions(script) { ", expect" } else { "" };
    let name = identifier(&script.name);
    let body = body(script, "    ", statement);
    format!(
        "{}{os}{suppress}{gap}from android_ctl import {error}Device{expect}\n\n\ndef {name}(device: Device) -> None:\n{body}",
        comments(script, "#")
    )
}

fn has_assertions(script: &Script) -> bool {
    script.lines.iter().any(|line| line.as_assertion().is_some())
}

pub(super) fn node(script: &Script) -> String {
    let statement = |line: &Line| {
        if let Some((target, state, holds)) = line.as_assertion() {
            let (method, negates) = assertion(state, holds);
            let not = if negates { ".not" } else { "" };
            return format!("await expect(device.find({})){not}.{}();", literal(target), method.to_lower_camel_case());
        }
        let (positional, named) = split(line, |argument| match argument {
            Argument::Secret(name) => format!("process.env.{SECRET_PREFIX}{name}"),
            Argument::Value(value) => literal(value),
        });
        let named = named
            .iter()
            .map(|(name, value)| format!("{}: {value}", name.replace("timeout_ms", "timeout").to_lower_camel_case()));
        let named: Vec<_> = named.collect();
        let options = (!named.is_empty()).then(|| format!("{{ {} }}", named.join(", ")));
        let arguments: Vec<_> =
            positional.into_iter().map(|value| value.unwrap_or("undefined".into())).chain(options).collect();
        let call = format!("await device.{}({})", line.entry.info.name.to_lower_camel_case(), arguments.join(", "));
        match line.demand {
            Demand::Succeeds => format!("{call};"),
            Demand::ChangesScreen => format!(r#"assert.notEqual(({call}).verification, "ui-unchanged");"#),
            Demand::MayFail => format!("{call}.catch(() => {{}});"),
        }
    };
    format!(
        "{}{}import {{ test }} from \"node:test\";\n\nimport {{ connect{} }} from \"android-ctl\";\n\ntest({}, async (t) => {{\n  \
         const device = await connect();\n  t.after(() => device.close());\n{}}});\n",
        comments(script, "//"),
        if script.has_a_line_that(Demand::ChangesScreen) { "import assert from \"node:assert/strict\";\n" } else { "" },
        if has_assertions(script) { ", expect" } else { "" },
        quoted(&script.name),
        body(script, "  ", statement),
    )
}

fn rust_string(text: &str) -> String {
    let is_raw = string_literal(text).starts_with('\'') && !text.contains("\"#");
    if is_raw { format!("r#\"{text}\"#") } else { format!("{text:?}") }
}

fn rust_value(parameter: &Parameter, value: &Value) -> String {
    let first = parameter.choices.first().map(String::as_str);
    let path = ENUMS.iter().find(|(name, choice, _)| *name == parameter.name && first == Some(choice));
    match (value, path) {
        (Value::String(choice), Some((.., path))) => {
            format!("android_ctl_core::{path}::{}", choice.to_upper_camel_case())
        }
        (Value::String(text), None) => rust_string(text),
        (Value::Array(items), _) => {
            format!("[{}]", items.iter().map(|item| rust_value(parameter, item)).collect::<Vec<_>>().join(", "))
        }
        (Value::Number(number), _) if parameter.kind == Kind::Number => {
            format!("{:?}", number.as_f64().unwrap_or_default())
        }
        (other, _) => other.to_string(),
    }
}

pub(super) fn rust(script: &Script) -> String {
    let statement = |line: &Line| {
        if let Some((target, state, holds)) = line.as_assertion() {
            let (method, negates) = assertion(state, holds);
            let target = target.as_str().unwrap_or_default();
            return format!(
                "expect(&device.find({})){}.{method}().await?;",
                rust_string(target),
                if negates { ".not()" } else { "" }
            );
        }
        let info = line.entry.info;
        let mut required = Vec::new();
        let mut setters = String::new();
        for (at, (parameter, argument)) in line.arguments().enumerate() {
            let written = match argument {
                Some(Argument::Secret(name)) => format!("std::env::var(\"{SECRET_PREFIX}{name}\")?"),
                Some(Argument::Value(value)) => rust_value(parameter, value),
                None => continue,
            };
            // The catalog lets an app and a tap's target be left out, but their Rust methods require them.
            if parameter.required || at == 0 && (info.for_app || info.name == "tap") {
                required.push(written);
            } else {
                setters += &format!(".{}({written})", parameter.name);
            }
        }
        let call = format!("device.{}({}){setters}.await", info.name, required.join(", "));
        match line.demand {
            Demand::Succeeds => format!("{call}?;"),
            Demand::ChangesScreen => {
                format!("assert_ne!({call}?.verification, android_ctl_core::Verification::UiUnchanged);")
            }
            Demand::MayFail => format!("_ = {call};"),
        }
    };
    format!(
        "{}use android_ctl_core::{};\n\n#[tokio::test]\nasync fn {}() -> Result<(), Box<dyn std::error::Error>> {{\n    \
         let device = Device::connect().await?;\n{}    Ok(())\n}}\n",
        comments(script, "//"),
        if has_assertions(script) { "{Device, expect}" } else { "Device" },
        identifier(&script.name),
        body(script, "    ", statement),
    )
}
