//! The catalog information and the parameters that several operations share.

use std::borrow::Cow;

use android_ctl_core::{
    Code, Context, Error, Result, Risk,
    catalog::{Category, Info, IntoArgument, Operation},
};
use android_ctl_support::text::excerpt;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    InvokeMethod, ReadField,
    java::{Argument, ValuePath},
};

pub(crate) const fn info(name: &'static str, risk: Risk) -> Info {
    Info::new(name, Category::Inspect, risk).keeps_to_apps()
}

/// For an operation on a file, or on the APKs of an installed app.
pub(crate) const fn reading(name: &'static str) -> Info {
    info(name, Risk::Read).with_or_without_a_device()
}

/// For an operation whose first parameter is the app that it attaches to. Only required parameters can be positional,
/// since a command line tells by their number whether the app was named.
pub(crate) const fn attaching(name: &'static str) -> Info {
    info(name, Risk::Destructive).for_app()
}

pub(crate) fn depth(given: Option<u32>, default: u32) -> Result<u32> {
    let depth = given.unwrap_or(default);
    if depth > 10 {
        return Err(Error::invalid("`depth` can be at most 10"));
    }
    Ok(depth)
}

/// Checks an argument's form, and that the policy allows any path in it. `within` is the operation that is given it.
pub(crate) fn check_argument(cx: &Context, within: Info, argument: &Value) -> Result<()> {
    let follow = |path: ValuePath| {
        let stands_for = if path.has_calls() { InvokeMethod::INFO } else { ReadField::INFO };
        if cx.policy().withholds(stands_for, within) {
            let message = format!("the user's rules hold back {}, which that path does", stands_for.name);
            return Err(Error::new(Code::Denied, message));
        }
        Ok(Argument::Null)
    };
    Argument::from_json(argument, &follow).map(drop)
}

/// Checks the name of a script or a plugin, and returns it trimmed.
pub(crate) fn check_name(name: &str) -> Result<&str> {
    let trimmed = name.trim();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if !(1..=64).contains(&trimmed.len()) || !trimmed.chars().all(is_allowed) {
        return Err(Error::invalid(format!("{} cannot be a name", excerpt(name)))
            .with_hint("`name` takes up to 64 letters, digits, `-`, `_` and `.`"));
    }
    Ok(trimmed)
}

/// A parameter that holds JSON. Give it as text, or as a [`Value`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Json(String);

impl Json {
    pub(crate) fn parse(&self, name: &str) -> Result<Value> {
        serde_json::from_str(&self.0).map_err(|cause| Error::invalid(format!("`{name}` is not JSON: {cause}")))
    }

    /// A bare word is a string, as one would type it. What starts like anything else has to be JSON.
    pub(crate) fn parse_or_quote(&self, name: &str) -> Result<Value> {
        let is_a_word = !self.0.trim_start().starts_with(['[', '{', '"']);
        self.parse(name).or_else(|error| if is_a_word { Ok(self.0.clone().into()) } else { Err(error) })
    }

    pub(crate) fn list(given: Option<&Self>, name: &str) -> Result<Vec<Value>> {
        match given.map(|given| given.parse(name)).transpose()? {
            None => Ok(Vec::new()),
            Some(Value::Array(items)) => Ok(items),
            Some(_) => Err(Error::invalid(format!("`{name}` must be a JSON array")).with_hint(r#"such as ["tea", 2]"#)),
        }
    }

    pub(crate) fn object(given: Option<&Self>, name: &str) -> Result<serde_json::Map<String, Value>> {
        match given.map(|given| given.parse(name)).transpose()? {
            None => Ok(Default::default()),
            Some(Value::Object(fields)) => Ok(fields),
            Some(_) => Err(Error::invalid(format!("`{name}` must be a JSON object"))),
        }
    }
}

impl IntoArgument<Json> for &str {
    fn into_argument(self) -> Json {
        Json(self.to_owned())
    }
}

impl IntoArgument<Json> for Value {
    fn into_argument(self) -> Json {
        Json(self.to_string())
    }
}

impl JsonSchema for Json {
    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "contentMediaType": "application/json"})
    }
}
