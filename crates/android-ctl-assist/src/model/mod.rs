//! The user's choice of a model, and talking to it.

mod answer;
mod exchange;
mod stored;
pub(crate) mod tool_calls;

use std::{fmt, str::FromStr, time::Duration};

use android_ctl_core::{Error, Result, catalog::Report, choice, quoted, record};
use reqwest::Url;

pub(crate) use self::answer::{Answer, MIN_CONFIDENCE};

const DEFAULT_SECONDS: u64 = 60;

choice! {
    /// Whose format a model's endpoint speaks.
    Provider {
        /// Anthropic's Messages API.
        Anthropic,
        /// OpenAI's Responses API.
        #[serde(rename = "openai")]
        OpenAi,
        /// OpenAI's Chat Completions at any address, such as Ollama's or llama.cpp's. It needs no key.
        Compatible,
    }
}

impl FromStr for Provider {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        serde_json::from_value(name.trim().to_lowercase().into()).map_err(|_| {
            Error::invalid(format!("{} is no provider", quoted(name))).with_hint("use anthropic, openai or compatible")
        })
    }
}

impl Provider {
    /// Its own address, and the variable in which its users keep their key.
    fn defaults(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Anthropic => Some(("https://api.anthropic.com/v1/", "ANTHROPIC_API_KEY")),
            Self::OpenAi => Some(("https://api.openai.com/v1/", "OPENAI_API_KEY")),
            Self::Compatible => None,
        }
    }
}

/// A model, and how to reach it. Nothing gives its key back.
#[derive(Clone)]
pub struct Model {
    provider: Provider,
    name: String,
    url: Url,
    key: Option<String>,
    timeout: Duration,
    is_from_variables: bool,
}

record! {
    /// What may be shown of a [`Model`].
    ModelSummary {
        /// Whose format it speaks.
        provider: Provider,
        /// The provider's name for it.
        name: String,
        /// Where requests go.
        url: String,
        /// Whether they carry a key.
        has_key: bool,
        /// How long a reply may take.
        timeout_seconds: u64,
        /// Whether the environment set it, which overrules what is saved.
        from_variables: bool,
    }
}

impl Report for ModelSummary {}

impl Model {
    /// `url` is the part before `/messages`, `/responses` or `/chat/completions`. Only [`Provider::Compatible`] needs one.
    pub fn new(provider: Provider, name: &str, url: Option<&str>) -> Result<Self> {
        let name = name.trim().to_owned();
        if !(1..=200).contains(&name.len()) || name.contains(char::is_control) {
            return Err(Error::invalid("a model needs a name, of one line and at most 200 bytes"));
        }
        let url = url.map(str::trim).filter(|url| !url.is_empty()).or(provider.defaults().map(|(url, _)| url));
        let url = url.and_then(|url| Url::parse(&format!("{}/", url.trim_end_matches('/'))).ok());
        // An address is shown and logged, so it must hold no credential.
        let is_plain = |url: &Url| {
            let has_more = url.authority().contains('@') || url.query().or(url.fragment()).is_some();
            ["http", "https"].contains(&url.scheme()) && !has_more
        };
        let url = url.filter(is_plain).ok_or_else(|| {
            Error::invalid("the model needs a URL of http or https, with no user and no query")
                .with_hint("Ollama's is http://localhost:11434/v1")
        })?;
        let timeout = Duration::from_secs(DEFAULT_SECONDS);
        Ok(Self { provider, name, url, key: None, timeout, is_from_variables: false })
    }

    /// Sets its key. An empty one is none.
    pub fn key(self, key: &str) -> Result<Self> {
        let key = key.trim_start_matches('\u{feff}').trim();
        if key.len() > 4096 || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::invalid("a key is one word of ASCII, of at most 4096 characters"));
        }
        Ok(Self { key: (!key.is_empty()).then(|| key.to_owned()), ..self })
    }

    /// Sets how long a reply may take, from a second to an hour. The default is a minute.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.clamp(Duration::from_secs(1), Duration::from_secs(3600)), ..self }
    }

    /// All but its key.
    pub fn summary(&self) -> ModelSummary {
        ModelSummary {
            provider: self.provider,
            name: self.name.clone(),
            url: self.url.to_string(),
            has_key: self.current_key().is_some(),
            timeout_seconds: self.timeout.as_secs(),
            from_variables: self.is_from_variables,
        }
    }

    /// The key to send. A provider's usual environment variable is used only for that provider's own address.
    fn current_key(&self) -> Option<String> {
        if self.key.is_some() {
            return self.key.clone();
        }
        let (default_url, variable) = self.provider.defaults()?;
        if default_url == self.url.as_str() { stored::variable(variable) } else { None }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the model {} at {}", quoted(&self.name), self.url.authority())
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary().fmt(f)
    }
}
