//! Reading a step's values, each in its type, and refusing what is left over.

use std::str::FromStr;

use android_ctl_core::{closest, quoted};

use super::yaml::{Content, Fault, Node, Parsed, Text};

impl Node {
    /// Text that is to be typed, and so may be a secret.
    pub(super) fn typed(&self) -> Parsed<Text> {
        match &self.content {
            Content::Text(text) => Ok(text.clone()),
            Content::Nothing => {
                Err(self.fault("a value is missing; write \"\" for empty text, and quote one that starts with #"))
            }
            _ => Err(self.fault("this must be text; quote it if it holds a colon or starts with a bracket")),
        }
    }

    pub(super) fn text(&self) -> Parsed<String> {
        match self.typed()? {
            Text { is_secret: true, .. } => {
                Err(self.fault("a secret can only be typed, since other values are logged"))
            }
            Text { text, .. } => Ok(text),
        }
    }

    pub(super) fn flag(&self) -> Parsed<bool> {
        self.choice(&[("true", true), ("false", false), ("yes", true), ("no", false)])
            .map_err(|_| self.fault("this must be true or false"))
    }

    /// YAML allows `1_000`, and Maestro `2.0` for a whole number.
    pub(super) fn number<T: FromStr>(&self) -> Parsed<T> {
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number in range" };
        let text = if self.is_unknown() { Text::unknown().text } else { self.text()?.trim().replace('_', "") };
        text.strip_suffix(".0").unwrap_or(&text).parse().map_err(|_| self.fault(format!("this must be a {kind}")))
    }

    /// In any letter case, and with or without spaces and underscores. The first stands in for one not yet known.
    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Parsed<T> {
        let plain = |text: &str| text.replace([' ', '_'], "").to_lowercase();
        let given = plain(&self.text()?);
        choices.iter().find(|(name, _)| plain(name) == given || self.is_unknown()).map(|(_, value)| *value).ok_or_else(
            || {
                let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
                self.fault(format!("this must be one of {}", names.join(", ")))
            },
        )
    }

    pub(super) fn items(&self) -> Parsed<&[Self]> {
        match &self.content {
            Content::List(items) => Ok(items),
            Content::Nothing => Ok(&[]),
            _ => Err(self.fault("this must be a list, with `- ` before each item")),
        }
    }

    pub(super) fn entries(&self) -> Parsed<Vec<(String, Self)>> {
        match &self.content {
            Content::Map(entries) => Ok(entries.clone()),
            Content::Nothing => Ok(Vec::new()),
            _ => Err(self.fault("this must be lines of `key: value`")),
        }
    }
}

pub(super) struct Fields {
    pub(super) whole: Node,
    unread: Vec<(String, Node)>,
    known_keys: Vec<&'static str>,
}

impl Fields {
    /// A value that is not a map is the value of the key `short`: `tapOn: OK` means `tapOn: {text: OK}`.
    pub(super) fn of(node: &Node, short: &str) -> Parsed<Self> {
        let unread = match &node.content {
            Content::Text(_) | Content::List(_) if !short.is_empty() => vec![(short.to_owned(), node.clone())],
            _ => node.entries()?,
        };
        Ok(Self { whole: node.clone(), unread, known_keys: Vec::new() })
    }

    pub(super) fn take(&mut self, key: &'static str) -> Option<Node> {
        self.known_keys.push(key);
        self.unread.iter().position(|(name, _)| name == key).map(|at| self.unread.remove(at).1)
    }

    pub(super) fn optional<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Node) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.take(key).as_ref().map(read).transpose()
    }

    pub(super) fn required<T>(&mut self, key: &'static str, read: impl FnOnce(&Node) -> Parsed<T>) -> Parsed<T> {
        self.optional(key, read)?.ok_or_else(|| self.whole.fault(format!("`{key}` is missing")))
    }

    pub(super) fn flag(&mut self, key: &'static str) -> Parsed<bool> {
        self.optional(key, Node::flag).map(|flag| flag == Some(true))
    }

    pub(super) fn rest(&mut self) -> Vec<(String, Node)> {
        std::mem::take(&mut self.unread)
    }

    /// The known key that this one may be a misspelling of.
    fn likely(&self, key: &str) -> Option<&'static str> {
        closest(key, self.known_keys.iter().copied())
    }

    /// A warning for each key that is left.
    pub(super) fn ignore_rest(self) -> Vec<Fault> {
        let warning = |(key, value): &(String, Node)| {
            value.fault(format!("the key {} is ignored, as in Maestro{}", quoted(key), self.hint(key)))
        };
        self.unread.iter().map(warning).collect()
    }

    fn hint(&self, key: &str) -> String {
        self.likely(key).map(|likely| format!("; did you mean {likely}?")).unwrap_or_default()
    }

    /// Refuses only the keys that look like misspellings of those that have been asked for so far.
    pub(super) fn refuse_misspellings(&self) -> Parsed<()> {
        self.refuse(self.unread.iter().find(|(key, _)| self.likely(key).is_some()))
    }

    pub(super) fn finish(self) -> Parsed<()> {
        self.refuse(self.unread.first())
    }

    fn refuse(&self, entry: Option<&(String, Node)>) -> Parsed<()> {
        let Some((key, value)) = entry else { return Ok(()) };
        Err(value.fault(format!("the key {} is not supported here{}", quoted(key), self.hint(key))))
    }
}
