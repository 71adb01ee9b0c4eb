//! Keeping secrets, and unless tracing the screen's text, out of what is stored and shown.

use std::sync::{Arc, LazyLock, Mutex};

use android_ctl_core::quoted;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::{SECRET_PREFIX, locked};

pub(crate) const MASK: &str = "•••";
/// A shorter one would be found in every other word.
const SHORTEST: usize = 4;
const MOST_SECRETS: usize = 1000;

/// What looks like a credential: a value after a telling name, a bearer token, and a JWT.
static CREDENTIAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let named = r#"(?:password|passwd|secret|token|api[_-]?key|authorization)\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic)\s+)?"#;
    Regex::new(&format!(r#"(?i-u:({named}|bearer\s+))([^\s"'\\,&;]+)|eyJ[\w-]{{8,}}\.[\w-]{{8,}}\.[\w-]*"#)).ok()
});
static QUOTATION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*""#).ok());

/// Clones know the same secrets.
#[derive(Clone, Default)]
pub(crate) struct Redactor(Arc<Mutex<Vec<String>>>);

impl Redactor {
    /// It knows the secrets in the environment from the start.
    pub(crate) fn new() -> Self {
        let variables = std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(SECRET_PREFIX));
        Self(Arc::new(Mutex::new(variables.map(|(_, value)| value.to_string_lossy().into_owned()).collect())))
    }

    /// Returns a number that is the same for the same secret.
    pub(crate) fn learn(&self, secret: &str) -> usize {
        let mut secrets = locked(&self.0);
        secrets.iter().position(|known| known == secret).unwrap_or_else(|| {
            secrets.truncate(MOST_SECRETS - 1);
            secrets.push(secret.to_owned());
            secrets.len() - 1
        })
    }

    pub(crate) fn knows(&self, text: &str) -> bool {
        text.len() >= SHORTEST && locked(&self.0).iter().any(|secret| secret == text)
    }

    /// Only the secrets that it knows, as they stand and as our messages quote them.
    pub(crate) fn known(&self, text: &str) -> String {
        let all = locked(&self.0);
        let mut secrets: Vec<_> = all.iter().filter(|secret| secret.len() >= SHORTEST).collect();
        // One may be part of another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.into_iter().fold(text.to_owned(), |text, secret| {
            let escaped = quoted(secret);
            text.replace(secret, MASK).replace(&escaped[1..escaped.len() - 1], MASK)
        })
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let masked = |found: &Captures| match (found.get(1), found.get(2).map(|value| value.as_str())) {
            // As in the selector `password=true`.
            (_, Some("true" | "false")) => found[0].to_owned(),
            (name, _) => format!("{}{MASK}", name.map_or("", |name| name.as_str())),
        };
        CREDENTIAL.as_ref().map_or(MASK.into(), |pattern| pattern.replace_all(&self.known(text), masked).into_owned())
    }

    pub(crate) fn value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            other => other.clone(),
        }
    }
}

/// A message without the screen's text, which our messages always put in quotes. What the caller itself `said` stays.
pub(super) fn without_quotations(message: &str, said: &str) -> String {
    let kept = |found: &Captures| {
        let is_the_callers = serde_json::from_str::<String>(&found[0]).is_ok_and(|text| said.contains(&text));
        if is_the_callers { found[0].to_owned() } else { r#""…""#.to_owned() }
    };
    QUOTATION.as_ref().map_or(String::new(), |pattern| pattern.replace_all(message, kept).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_secrets_and_what_looks_like_one_are_masked() {
        let redactor = Redactor::default();
        assert_eq!(["hunter", "hunter\"2", "1", "hunter"].map(|secret| redactor.learn(secret)), [0, 1, 2, 0]);
        for (text, masked) in [
            (r#"a hunter"2 "hunter\"2" 1"#, r#"a ••• "•••" 1"#),
            ("Authorization: Bearer a.b-c ok", "Authorization: Bearer ••• ok"),
            (r#"{"access_token":"abc","n":1}"#, r#"{"access_token":"•••","n":1}"#),
            ("https://a/?API_KEY=k&x=1", "https://a/?API_KEY=•••&x=1"),
            ("got eyJhbGciOiJI.eyJzdWIiOiIx.c2ln", "got •••"),
            ("role=field password=true", "role=field password=true"),
        ] {
            assert_eq!(redactor.text(text), masked);
        }
        assert_eq!(without_quotations(r#"e3 "a \" b" is covered by "c""#, "c"), r#"e3 "…" is covered by "c""#);
    }
}
