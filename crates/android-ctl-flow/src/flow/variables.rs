//! A flow's variables, and putting them into its steps.

use std::collections::BTreeMap;

use super::{
    expression::{JAVASCRIPT, evaluate},
    yaml::{Content, Node, Parsed, Text},
};
use crate::SECRET_PREFIX;

pub(super) const COPIED: &str = "maestro.copiedText";
/// In bytes, into one step.
const MOST_INSERTED: usize = 1 << 20;

/// The values that `${NAME}` stands for in a flow.
#[derive(Clone)]
pub struct Variables(BTreeMap<String, Text>);

impl Default for Variables {
    /// Only those that Maestro always has.
    fn default() -> Self {
        let fixed = [("maestro.platform", "android"), ("MAESTRO_SHARD_ID", "1"), ("MAESTRO_SHARD_INDEX", "0")];
        // Until there is a real value, one that passes for text and for a number.
        let known_later = [COPIED, "MAESTRO_DEVICE_UDID"].map(|name| (name, "1"));
        let mut all = Self(BTreeMap::new());
        for (name, value) in fixed.into_iter().chain(known_later) {
            all = all.with(name, value);
        }
        all
    }
}

impl Variables {
    /// With each `MAESTRO_NAME` of the environment by that name, and each `ANDROID_CTL_SECRET_NAME` as the secret `NAME`.
    pub fn from_environment() -> Self {
        let mut all = Self::default();
        for (name, value) in std::env::vars_os().filter(|(_, value)| !value.is_empty()) {
            let name = name.to_string_lossy();
            let value = value.to_string_lossy();
            if let Some(name) = name.strip_prefix(SECRET_PREFIX) {
                all = all.with_secret(name, &value);
            } else if name.starts_with("MAESTRO_") {
                all = all.with(&name, &value);
            }
        }
        all
    }

    /// Sets one.
    #[must_use]
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.set(name, Text { text: value.to_owned(), ..Text::default() });
        self
    }

    /// Sets one that can only be typed, and is kept out of every result and file.
    #[must_use]
    pub fn with_secret(mut self, name: &str, value: &str) -> Self {
        self.set(name, Text { text: value.to_owned(), is_secret: true, ..Text::default() });
        self
    }

    pub(super) fn set(&mut self, name: &str, value: Text) {
        self.0.insert(name.to_owned(), value);
    }

    pub(super) fn get(&self, name: &str) -> Option<&Text> {
        self.0.get(name)
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter(|value| value.is_secret).map(|value| value.text.as_str())
    }

    /// These, and over them those of an `env`. As in Maestro, its values cannot use each other.
    pub(super) fn with_env(&self, env: Option<&Node>) -> Parsed<Self> {
        let mut all = self.clone();
        let Some(env) = env else { return Ok(all) };
        for (name, value) in self.resolve(env)?.entries()? {
            all.set(&name, value.typed()?);
        }
        Ok(all)
    }

    /// Puts the variables into a node. Nested steps are resolved later, when each is loaded or run.
    pub(super) fn resolve(&self, node: &Node) -> Parsed<Node> {
        self.resolve_under("", node)
    }

    pub(super) fn resolve_under(&self, key: &str, node: &Node) -> Parsed<Node> {
        self.resolve_within(key, node, &mut { MOST_INSERTED })
    }

    fn resolve_within(&self, key: &str, node: &Node, bytes_left: &mut usize) -> Parsed<Node> {
        let content = match &node.content {
            _ if key == "commands" => Content::List(Vec::new()),
            Content::Nothing => Content::Nothing,
            Content::Text(text) => {
                let is_a_condition = ["true", "condition", "assertTrue"].contains(&key);
                Content::Text(self.substitute(text, is_a_condition, bytes_left).map_err(|why| node.fault(why))?)
            }
            Content::List(items) => Content::List(
                items.iter().map(|item| self.resolve_within("", item, bytes_left)).collect::<Parsed<_>>()?,
            ),
            Content::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| match key.as_str() {
                    "env" => Ok((key.clone(), value.clone())),
                    _ => Ok((key.clone(), self.resolve_within(key, value, bytes_left)?)),
                });
                Content::Map(entries.collect::<Parsed<_>>()?)
            }
        };
        Ok(Node { line: node.line, content })
    }

    /// `\${` stands for `${`. What a variable holds is not read again.
    fn substitute(&self, given: &Text, is_a_condition: bool, bytes_left: &mut usize) -> Result<Text, String> {
        let mut result = Text { text: String::new(), ..given.clone() };
        let mut rest = given.text.as_str();
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('\\') {
                result.text.extend([before, "${"]);
                rest = after;
                continue;
            }
            let source;
            (source, rest) = after.split_once('}').ok_or(JAVASCRIPT)?;
            let value = evaluate(source, self, is_a_condition)?;
            result.text.extend([before, &value.text]);
            result.is_secret |= value.is_secret;
            result.is_quoted = true;
            *bytes_left = bytes_left
                .checked_sub(value.text.len())
                .ok_or("with its variables, this is over the limit of 1 MiB")?;
        }
        result.text += rest;
        Ok(result)
    }
}
