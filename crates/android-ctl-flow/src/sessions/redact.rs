//! Keeping secrets, and unless tracing the screen's text, out of what is stored and shown.

use std::sync::{Arc, LazyLock, Mutex};

use android_ctl_core::quoted;
use regex::{Captures, Regex, RegexBuilder};
use serde_json::Value;

use crate::{SECRET_PREFIX, locked};

pub(crate) const MASK: &str = "•••";
/// A shorter one would be found in every other word.
const SHORTEST: usize = 4;
const LONGEST_FORMATTED: usize = 40;
const MOST_SECRETS: usize = 1000;

/// What looks like a credential: a value after a telling name, a bearer token, and a JWT.
static CREDENTIAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let named = r#"(?:password|passwd|secret|token|api[_-]?key|authorization)\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic)\s+)?"#;
    Regex::new(&format!(r#"(?i-u:({named}|bearer\s+))([^\s"'\\,&;]+)|(?-u:eyJ[\w-]{{8,}}\.[\w-]{{8,}}\.[\w-]*)"#)).ok()
});
static QUOTATION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*""#).ok());

/// An app or a view, which is no secret even where a password is the same word.
static ID: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?-u)^(id=[\w.:/]+|maestro=\{"id":"[\w.:/]+"\})$"#).ok());

/// Masks secrets. It knows those in the environment from the start, and its clones know the same.
#[derive(Clone)]
pub struct Redactor(Arc<Mutex<Secrets>>);

#[derive(Default)]
struct Secrets {
    all: Vec<String>,
    /// Finds each as it stands, as our messages quote it, and with the separators that an app adds.
    patterns: Vec<(usize, Regex)>,
}

fn pattern_for(secret: &str) -> Option<Regex> {
    let (escaped, between) = (quoted(secret), if secret.len() <= LONGEST_FORMATTED { r"[ ()/-]{0,2}" } else { "" });
    let spread: Vec<_> = secret.chars().map(|c| regex::escape(&c.to_string())).collect();
    let source = format!("{}|{}", regex::escape(&escaped[1..escaped.len() - 1]), spread.join(between));
    RegexBuilder::new(&source).size_limit(usize::MAX).build().ok()
}

impl Default for Redactor {
    fn default() -> Self {
        let redactor = Self(Arc::default());
        let variables = std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(SECRET_PREFIX));
        variables.for_each(|(_, value)| _ = redactor.learn(&value.to_string_lossy()));
        redactor
    }
}

impl Redactor {
    /// Returns a number that is the same for the same secret.
    pub(crate) fn learn(&self, secret: &str) -> usize {
        let Secrets { all, patterns } = &mut *locked(&self.0);
        all.iter().position(|known| known == secret).unwrap_or_else(|| {
            all.truncate(MOST_SECRETS - 1);
            all.push(secret.to_owned());
            patterns.truncate(MOST_SECRETS - 1);
            patterns.extend(
                pattern_for(secret).filter(|_| secret.len() >= SHORTEST).map(|pattern| (secret.len(), pattern)),
            );
            // One may be part of another.
            patterns.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
            all.len() - 1
        })
    }

    pub(crate) fn knows(&self, text: &str) -> bool {
        text.len() >= SHORTEST && locked(&self.0).all.iter().any(|secret| secret == text)
    }

    /// Masks only the secrets that it knows.
    pub(crate) fn known(&self, text: &str) -> String {
        let masked = |text: String, (_, pattern): &(usize, Regex)| pattern.replace_all(&text, MASK).into_owned();
        locked(&self.0).patterns.iter().fold(text.to_owned(), masked)
    }

    /// `text` without the secrets that it knows, and without what looks like a credential.
    pub fn text(&self, text: &str) -> String {
        let masked = |found: &Captures| match (found.get(1), found.get(2).map(|value| value.as_str())) {
            // As in the selector `password=true`.
            (_, Some("true" | "false")) => found[0].to_owned(),
            (name, _) => format!("{}{MASK}", name.map_or("", |name| name.as_str())),
        };
        CREDENTIAL.as_ref().map_or(MASK.into(), |pattern| pattern.replace_all(&self.known(text), masked).into_owned())
    }

    pub(crate) fn argument(&self, name: &str, value: &Value) -> Value {
        match value {
            Value::String(text) if name == "package" || name != "text" && ID.iter().any(|id| id.is_match(text)) => {
                value.clone()
            }
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.argument(name, item)).collect(),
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
            ("(hun) t-er", "(•••"),
            ("Authorization: Bearer a.b-c ok", "Authorization: Bearer ••• ok"),
            (r#"{"access_token":"abc","n":1}"#, r#"{"access_token":"•••","n":1}"#),
            ("https://a/?API_KEY=k&x=1", "https://a/?API_KEY=•••&x=1"),
            ("got eyJhbGciOiJI.eyJzdWIiOiIx.c2ln", "got •••"),
            ("role=field password=true", "role=field password=true"),
        ] {
            assert_eq!(redactor.text(text), masked);
        }
        let kept = [("package", "a.hunter"), ("target", "id=hunter"), ("text", "id=hunter")];
        assert_eq!(kept.map(|(name, value)| redactor.argument(name, &value.into()) == value), [true, true, false]);
        assert_eq!(without_quotations(r#"e3 "a \" b" is covered by "c""#, "c"), r#"e3 "…" is covered by "c""#);
    }
}
