//! A flow's variables.

use std::collections::BTreeMap;

use super::yaml::Text;
use crate::SECRET_PREFIX;

pub(super) const COPIED: &str = "maestro.copiedText";
pub(super) const DEVICE: &str = "MAESTRO_DEVICE_UDID";
const SHARD: [&str; 2] = ["MAESTRO_SHARD_INDEX", "MAESTRO_SHARD_ID"];
/// A shorter one would be found by chance in other text.
const SHORTEST_SECRET: usize = 4;

/// The values that `${NAME}` stands for in a flow.
#[derive(Clone)]
pub struct Variables(BTreeMap<String, Text>);

impl Default for Variables {
    /// Only those that Maestro always has.
    fn default() -> Self {
        let mut all = Self(BTreeMap::new()).with("maestro.platform", "android").in_shard(0);
        all.set(DEVICE, Text::unknown());
        all
    }
}

impl Variables {
    /// With each `MAESTRO_NAME` of the environment by that name, and each `ANDROID_CTL_SECRET_NAME` as the secret `NAME`.
    pub fn from_environment() -> Self {
        Self::of(Self::environment())
    }

    /// The variables of the environment that are for flows.
    pub(super) fn environment() -> Vec<(String, String)> {
        let all =
            std::env::vars_os().map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()));
        let is_for_flows = |name: &str| name.starts_with(SECRET_PREFIX) || name.starts_with("MAESTRO_");
        all.filter(|(name, value): &(String, String)| is_for_flows(name) && !value.is_empty()).collect()
    }

    /// Each pair is as in the environment, where a secret's name has a prefix.
    pub(super) fn of(pairs: Vec<(String, String)>) -> Self {
        pairs.iter().fold(Self::default(), |all, (name, value)| match name.strip_prefix(SECRET_PREFIX) {
            Some(name) => all.with_secret(name, value),
            None => all.with(name, value),
        })
    }

    /// What a flow calls the environment's variable of this name.
    pub(super) fn name_of(variable: &str) -> &str {
        variable.strip_prefix(SECRET_PREFIX).unwrap_or(variable)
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

    /// `index` counts from 0.
    pub(super) fn in_shard(self, index: usize) -> Self {
        self.with(SHARD[0], &index.to_string()).with(SHARD[1], &(index + 1).to_string())
    }

    pub(super) fn set(&mut self, name: &str, value: Text) {
        self.0.insert(name.to_owned(), value);
    }

    pub(super) fn get(&self, name: &str) -> Option<&Text> {
        self.0.get(name)
    }

    #[cfg(feature = "javascript")]
    pub(super) fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.text.as_str()))
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter(|value| value.is_secret).map(|value| value.text.as_str())
    }

    /// Whether `text`, which an expression with these `words` has made, must be treated as a secret.
    pub(super) fn has_a_secret_in<'a>(&self, text: &str, words: impl Iterator<Item = &'a str>) -> bool {
        let mut named = words.filter_map(|word| self.get(word)).filter(|value| value.is_secret);
        named.any(|secret| text.contains(&secret.text))
            || self.secrets().any(|secret| text == secret || secret.len() >= SHORTEST_SECRET && text.contains(secret))
    }
}
