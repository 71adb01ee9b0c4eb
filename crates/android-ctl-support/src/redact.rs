//! Keeping secrets out of what is stored: the audit log, sessions, traces, tasks, hook records and debug logs.

use std::sync::{Arc, LazyLock, Mutex};

use regex::{Captures, Regex, RegexBuilder};
use serde_json::Value;

use crate::{locked, text::quoted};

/// A variable of this prefix holds a secret, which flows and exported tests know by the rest of its name.
pub const SECRET_PREFIX: &str = "ANDROID_CTL_SECRET_";
/// What stands in place of a secret.
pub const MASK: &str = "•••";
/// A shorter one would be found in every other word.
const SHORTEST: usize = 4;
const LONGEST_FORMATTED: usize = 40;
const MOST_SECRETS: usize = 1000;

/// The ends of names that stand before a secret, wherever they are.
const NAMES: &str = concat!(
    r"password|passwd|passphrase|passcode|secret|token|credentials?|authorization|(?:api|access|private)[_-]?key",
    r"|(?:\b|_)(?:pwd|pin|otp|cvv|psk)"
);
/// These mean a secret only as the name of a link's parameter.
const PARAMETERS: &str =
    r"(?:auth|oob|reset|verification)?[_-]?code|key|sig|[\w-]*signature|auth|sid|session(?:_?id)?|pass|jwt|ticket";

/// In each, the group `value` is what is masked.
static CREDENTIALS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let (named, scheme) =
        (format!(r#"(?i-u:(?:{NAMES})(?::\w+)?\\?["']?\s*[:=]\s*)"#), r"(?i-u:(?:bearer|basic|token)\s+)");
    let option = format!(
        r#"(?i-u:(?:--e\w+ "?[\w.-]*|-e "?[\w.-]*|(?:settings put \w+|setprop) [\w.-]*|--[\w-]*)(?:{NAMES})"?\s+)"#
    );
    let bare = r#"(?<value>[^\s"'\\,&;]+)"#;
    let sources = [
        format!(r#"(?:{named}|{option})"(?<value>(?:[^"\\]|\\.)+)""#),
        format!(r#"{named}\\"(?<value>[^"\\]+)\\""#),
        format!(r"(?:{named}|{option})'(?<value>[^']+)'"),
        format!(r#"(?:{named}{scheme}?|{option}|(?i-u:bearer\s+)){bare}"#),
        format!(r#"[?&#;](?i-u:(?:{PARAMETERS}))=(?<value>[^\s"'\\&#]+)"#),
        r#"(?:://|\s(?:-u|--user)\s+["']?)[^\s/:@"']*:(?<value>[^\s/"']+)@"#.to_owned(),
        r#"://(?<value>[^\s/:@"']{16,})@"#.to_owned(),
        r#"\s(?:-u|--user)\s+["']?[^\s:"']+:(?<value>[^\s"']+)"#.to_owned(),
        r#"(?i-u:cookie:\s*)(?<value>[^\r\n"'\\]+)"#.to_owned(),
        format!(r#"(?i-u:(?:{NAMES})["']?>)(?<value>[^<\r\n]+)</"#),
        format!(r"(?i-u:(?:{NAMES})%3D)(?<value>[\w.~-]+)"),
        format!(r"(?i-u:--bind \w*(?:{NAMES}):\w:){bare}"),
        r"(?-u:locksettings (?:set-\w+|verify|clear) )(?<value>[^;&|\r\n]+)".to_owned(),
        r"(?-u:-network )[^;&|\r\n]+ (?:wpa2|wpa3|wep) (?<value>[^;&|\r\n]+)".to_owned(),
        r"(?<value>(?-u:\b(?:gh[opsu]_|github_pat_|glpat-|xox[abp]-|sk-|sk_live_|AKIA|AIza)[\w-]{16,}))".to_owned(),
        r"(?<value>(?-u:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*))".to_owned(),
    ];
    sources.iter().flat_map(|source| Regex::new(source)).collect()
});
/// Most text has none of these, and building the patterns takes longer than a command-line call should.
const CLUES: &str = "pass secret token credential auth key pwd pin otp cvv psk bearer :// ? -u cookie eyj locksettings \
    -network gho_ ghp_ ghs_ ghu_ _pat_ glpat- xox sk- sk_live_ akia aiza";
static NAME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!(r"(?i-u:(?:{NAMES})(?::\w+)?)$")).ok());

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
    /// Adds a secret. Returns a number that is the same for the same secret.
    pub fn learn(&self, secret: &str) -> usize {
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

    /// Whether `text` is, as a whole, a secret that it has learnt.
    pub fn knows(&self, text: &str) -> bool {
        text.len() >= SHORTEST && locked(&self.0).all.iter().any(|secret| secret == text)
    }

    /// Masks only the secrets that it knows.
    pub fn known(&self, text: &str) -> String {
        let masked = |text: String, (_, pattern): &(usize, Regex)| pattern.replace_all(&text, MASK).into_owned();
        locked(&self.0).patterns.iter().fold(text.to_owned(), masked)
    }

    /// `text` without the secrets that it knows, and without what looks like a credential.
    pub fn text(&self, text: &str) -> String {
        let (text, lower) = (self.known(text), text.to_lowercase());
        if !CLUES.split(' ').any(|clue| lower.contains(clue)) {
            return text;
        }
        let masked = |found: &Captures| match found.name("value") {
            // As in the selector `password=true`.
            Some(value) if !["true", "false"].contains(&value.as_str()) => {
                let [start, end] = [value.start(), value.end()].map(|at| at - found.get_match().start());
                format!("{}{MASK}{}", &found[0][..start], &found[0][end..])
            }
            _ => found[0].to_owned(),
        };
        CREDENTIALS.iter().fold(text, |text, pattern| pattern.replace_all(&text, masked).into_owned())
    }

    /// The same for every text in `value`, and for whatever stands under a name such as `password`.
    pub fn json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Object(fields) => {
                let masked = |name: &str, value: &Value| match value {
                    Value::String(_) | Value::Number(_) if is_telling(name) => MASK.into(),
                    other => self.json(other),
                };
                Value::Object(fields.iter().map(|(name, value)| (name.clone(), masked(name, value))).collect())
            }
            other => other.clone(),
        }
    }

    /// The same for an operation's argument.
    pub fn argument(&self, name: &str, value: &Value) -> Value {
        match value {
            Value::String(text) if name == "package" || name != "text" && ID.iter().any(|id| id.is_match(text)) => {
                value.clone()
            }
            // An extra's value runs to its end, whatever is in it. Any of a flow's variables may be a password.
            Value::String(text)
                if let Some((key, _)) = text.split_once('=')
                    && (name == "env" || name == "extras" && is_telling(key)) =>
            {
                format!("{key}={MASK}").into()
            }
            Value::Array(items) => items.iter().map(|item| self.argument(name, item)).collect(),
            other => self.json(other),
        }
    }
}

/// Whether what stands under this name is a secret.
pub fn is_telling(name: &str) -> bool {
    let lower = name.to_lowercase();
    CLUES.split(' ').any(|clue| lower.contains(clue)) && NAME.iter().any(|pattern| pattern.is_match(name))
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
    }

    #[test]
    fn a_credential_is_masked_wherever_it_is_written() {
        for text in [
            "https://bob:S3CR3T@example.com/",
            "https://ghp_0123456789S3CR3T@example.com/",
            "app://cb?state=1&code=S3CR3T#x",
            "https://a/b?X-Amz-Signature=S3CR3T",
            "https://a/#access_token=S3CR3T",
            "am broadcast -a a.B --es password S3CR3T --ei n 1",
            r#"am start --es user_token "a S3CR3T" --ei pin S3CR3T"#,
            "am instrument -e apiKey S3CR3T",
            "settings put secure api_token S3CR3T",
            "curl -u bob:S3CR3T -H 'X-Api-Key: S3CR3T' --password S3CR3T",
            "Cookie: a=1; session=S3CR3T",
            "Authorization: Basic S3CR3T",
            r#"{"password": "a S3CR3T", "pin":"S3CR3T"}"#,
            r#""{\"password\":\"a S3CR3T\"}""#,
            "password:string=S3CR3T",
            "Authorization: Token S3CR3T",
            r#"<string name="auth_token">a S3CR3T</string>"#,
            "<password>S3CR3T</password>",
            "https://a/?next=b%3Ftoken%3DS3CR3T",
            "content insert --uri content://a --bind password:s:S3CR3T",
            "setprop debug.api_key S3CR3T",
            "locksettings set-pin --old S3CR3T S3CR3T",
            "cmd wifi connect-network 'My home' wpa2 S3CR3T",
            "use ghp_0123456789abcdefS3CR3T",
        ] {
            let masked = Redactor::default().text(text);
            assert!(!masked.contains("S3CR3T") && masked.contains(MASK), "{masked}");
        }
        let redactor = Redactor::default();
        assert_eq!(redactor.argument("extras", &"password=a b,c".into()), "password=•••");
        assert_eq!(
            redactor.json(&serde_json::json!({"a": {"authToken": "x", "pin": 1}})).to_string(),
            r#"{"a":{"authToken":"•••","pin":"•••"}}"#
        );
    }

    #[test]
    fn ordinary_text_stays_as_it_is() {
        for text in [
            "https://a/b?zipcode=123&keyword=tea&author=ann",
            r#"fill e3 field "Password" with a secret"#,
            "input keyevent KEYCODE_BACK",
            "am force-stop --user 0 a.b",
            "spin: 3",
            "mailto:ann@example.com https://example.com:8080/@ann",
        ] {
            assert_eq!(Redactor::default().text(text), text);
        }
    }
}
