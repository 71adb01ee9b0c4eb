//! Describing parameters, and checking the JSON that callers send for them.

use android_ctl_support::text::{closest, excerpt};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Entry;
use crate::types::{Error, Result};

/// Names that mean the same in one operation or another, or in other tools.
const NEIGHBOURS: [&[&str]; 13] = [
    &["target", "selector", "element", "locator", "label", "text"],
    &["text", "value"],
    &["package", "app_id", "package_name", "bundle_id"],
    &["on", "mode", "enabled", "state"],
    &["search", "grep", "query", "filter"],
    &["limit", "lines"],
    &["out", "output"],
    &["until", "to"],
    &["source", "path", "paths", "apk"],
    &["url", "uri", "link"],
    &["rotation", "orientation"],
    &["locale", "language"],
    &["seconds", "time_limit"],
];

/// The JSON type of a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A string.
    Text,
    /// A whole number from 0 to 2³² − 1.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Flag,
    /// A list of strings.
    List,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Text, Self::Integer, Self::Number, Self::Flag, Self::List];

    /// Its name in JSON Schema.
    pub fn json_type(self) -> &'static str {
        match self {
            Self::Text => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Flag => "boolean",
            Self::List => "array",
        }
    }
}

/// One parameter of an operation.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, in `snake_case`.
    pub name: String,
    /// Other names that stand for it, since the operation has no use of its own for them.
    pub other_names: Vec<&'static str>,
    /// Its type.
    pub kind: Kind,
    /// What it means.
    pub description: String,
    /// Whether it must be given.
    pub required: bool,
    /// The only values that it takes; empty when any will do.
    pub choices: Vec<String>,
    /// Whether it is text that holds JSON, for which a caller can give the value itself.
    pub is_json: bool,
}

pub(super) fn schema<P: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<P>().to_value()
}

/// The help and the parameters in an operation's [`schema`].
pub(super) fn describe(schema: &Value) -> (String, Vec<Parameter>) {
    let parameters = schema["properties"].as_object().into_iter().flatten().map(|(name, property)| {
        let types = strings_under(property, "type");
        Parameter {
            name: name.clone(),
            other_names: Vec::new(),
            kind: Kind::ALL.into_iter().find(|kind| types.iter().any(|t| t == kind.json_type())).unwrap_or(Kind::Text),
            description: unwrapped(&property["description"]),
            required: schema["required"].as_array().is_some_and(|names| names.iter().any(|other| other == name)),
            choices: [strings_under(property, "enum"), strings_under(property, "const")].concat(),
            is_json: strings_under(property, "contentMediaType") == ["application/json"],
        }
    });
    let mut parameters: Vec<_> = parameters.collect();
    add_other_names(&mut parameters);
    (unwrapped(&schema["description"]), parameters)
}

/// A name is lent only where one parameter alone could be meant by it.
fn add_other_names(parameters: &mut [Parameter]) {
    let mut taken: Vec<_> = parameters.iter().map(|parameter| parameter.name.clone()).collect();
    for names in NEIGHBOURS {
        // `text` is what is typed, so it stands for a target only where nothing is.
        let is_meant = |parameter: &&mut Parameter| {
            names.contains(&&*parameter.name) && (parameter.name != "text" || names[0] == "text")
        };
        if let [only] = &mut parameters.iter_mut().filter(is_meant).collect::<Vec<_>>()[..] {
            let free: Vec<_> = names.iter().copied().filter(|name| !taken.iter().any(|other| other == name)).collect();
            taken.extend(free.iter().map(|name| (*name).to_owned()));
            only.other_names.extend(free);
        }
    }
}

/// The strings under `key`, in a schema and in its alternatives.
fn strings_under(schema: &Value, key: &str) -> Vec<String> {
    let own = schema[key].as_array().map_or(std::slice::from_ref(&schema[key]), Vec::as_slice);
    let alternatives = ["anyOf", "oneOf"].into_iter().filter_map(|list| schema[list].as_array()).flatten();
    let own = own.iter().filter_map(Value::as_str).map(str::to_owned);
    own.chain(alternatives.flat_map(|alternative| strings_under(alternative, key))).collect()
}

/// A doc comment with each paragraph on one line.
fn unwrapped(description: &Value) -> String {
    let paragraphs = description.as_str().unwrap_or_default().split("\n\n");
    paragraphs
        .map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("\n\n")
}

pub(crate) fn flat_schema(parameters: &[Parameter]) -> Map<String, Value> {
    let properties = parameters.iter().map(|parameter| {
        let mut property = json!({"type": parameter.kind.json_type(), "description": parameter.description});
        if !parameter.choices.is_empty() {
            property["enum"] = json!(parameter.choices);
        }
        if parameter.kind == Kind::List {
            property["items"] = json!({"type": "string"});
        }
        (parameter.name.clone(), property)
    });
    let mut schema = Map::from_iter([("type".into(), json!("object")), ("properties".into(), properties.collect())]);
    let required: Vec<_> = parameters.iter().filter(|p| p.required).map(|p| &p.name).collect();
    if !required.is_empty() {
        schema.insert("required".into(), json!(required));
    }
    schema
}

/// The arguments with each value in its parameter's type. No message repeats a value, which could be a password.
pub(crate) fn check(entry: &Entry, arguments: Value) -> Result<Map<String, Value>> {
    let operation = entry.info.name;
    let given = match arguments {
        Value::Null => Map::new(),
        Value::Object(given) => given,
        _ => return Err(Error::invalid(format!("the arguments of {operation} must be a JSON object"))),
    };
    let mut checked = Map::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let meant = entry.parameters.iter().find(|it| it.name == name || it.other_names.contains(&&*name));
        // A password in a batch's step is kept out of records by its parameter's name.
        let Some(parameter) = meant.filter(|it| it.name == name || it.name != "text") else {
            let names: Vec<_> = entry.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            let hint = match meant.map(|it| &*it.name).or_else(|| closest(&name, names.iter().copied())) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None if names.is_empty() => "it takes none".to_owned(),
                None => format!("it takes {}", names.join(", ")),
            };
            return Err(Error::invalid(format!("{operation} has no parameter {}", excerpt(&name))).with_hint(hint));
        };
        let wrong = || Error::invalid(format!("`{name}` must be {}", parameter.expectation()));
        let value = parameter.coerce(value).ok_or_else(wrong)?;
        if checked.insert(parameter.name.clone(), value).is_some() {
            return Err(Error::invalid(format!("`{}` is given twice, under two names", parameter.name)));
        }
    }
    match entry.parameters.iter().find(|parameter| parameter.required && !checked.contains_key(&parameter.name)) {
        Some(missing) => {
            Err(Error::invalid(format!("{operation} needs `{}`", missing.name)).with_hint(&missing.description))
        }
        None => Ok(checked),
    }
}

pub(crate) fn deserialize<P: DeserializeOwned>(arguments: Value) -> Result<P> {
    // From the map and not the value, which would also compile each operation for a list of arguments.
    let Value::Object(arguments) = arguments else { return Err(Error::invalid("the arguments must be a JSON object")) };
    P::deserialize(arguments).map_err(|cause| Error::invalid(format!("bad arguments: {cause}")))
}

impl Parameter {
    /// Models send numbers as strings and strings as numbers, and a command line has only strings.
    fn coerce(&self, value: Value) -> Option<Value> {
        let text = match value {
            Value::Array(steps) if self.kind == Kind::List && self.name == "steps" => {
                let as_text = |step: Value| if step.is_string() { step } else { step.to_string().into() };
                return Some(steps.into_iter().map(as_text).collect());
            }
            Value::Array(items) if self.kind == Kind::List => {
                return items.iter().all(Value::is_string).then_some(items.into());
            }
            Value::String(text) => text,
            _ if self.is_json => value.to_string(),
            Value::Object(_) if self.name == "arguments" && self.kind == Kind::Text => value.to_string(),
            // As text, 1.50 would come back as 1.5.
            Value::Number(number) if self.kind == Kind::Text && number.is_f64() => return None,
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => return None,
        };
        let number = || text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        match self.kind {
            Kind::Text if self.choices.is_empty() => Some(text.into()),
            Kind::Text => {
                let spelled = match text.trim() {
                    "true" => "on".to_owned(),
                    "false" => "off".to_owned(),
                    other => other.replace(['-', ' '], "_"),
                };
                self.choices.iter().find(|choice| choice.eq_ignore_ascii_case(&spelled)).map(|choice| json!(choice))
            }
            Kind::Integer => number().filter(|n| (0.0..=u32::MAX.into()).contains(n)).map(|n| json!(n.round() as u32)),
            Kind::Number => number().map(Value::from),
            Kind::Flag => match text.trim().to_lowercase().as_str() {
                "true" | "on" => Some(true.into()),
                "false" | "off" => Some(false.into()),
                _ => None,
            },
            Kind::List => Some(json!([text])),
        }
    }

    fn expectation(&self) -> String {
        match self.kind {
            Kind::Text if self.choices.is_empty() => "a string".to_owned(),
            Kind::Text => format!("one of {}", self.choices.join(", ")),
            Kind::Integer => "a whole number, 0 or more".to_owned(),
            Kind::Number => "a number".to_owned(),
            Kind::Flag => "true or false".to_owned(),
            Kind::List => "a list of strings".to_owned(),
        }
    }
}
