//! A workspace's `config.yaml`.

use std::path::{Path, PathBuf};

use android_ctl_core::{Error, Policy, Result};
use regex::Regex;

use super::glob;
use crate::flow::{
    fields::Fields,
    load::read_file_under,
    yaml::{self, Content, Fault, Node, Parsed},
};

/// These are for Maestro's cloud service.
const NEEDLESS_KEYS: [&str; 4] = ["baselineBranch", "notifications", "disableRetries", "platform"];

#[derive(Default)]
pub(super) struct Config {
    /// Each with whether it takes flows in or leaves them out. `None` takes those of the top folder.
    globs: Option<Vec<(Regex, bool)>>,
    pub(super) include_tags: Vec<String>,
    pub(super) exclude_tags: Vec<String>,
    /// The names of the flows that run first.
    pub(super) order: Vec<String>,
    pub(super) stops_on_failure: bool,
    pub(super) output: Option<PathBuf>,
    pub(super) warnings: Vec<String>,
}

/// A list may be written as its only item.
fn items(node: &Node) -> Parsed<&[Node]> {
    if matches!(node.content, Content::Text(_)) { Ok(std::slice::from_ref(node)) } else { node.items() }
}

fn words(node: &Node) -> Parsed<Vec<String>> {
    items(node)?.iter().map(Node::text).collect()
}

fn globs(node: &Node) -> Parsed<Vec<(Regex, bool)>> {
    let glob = |node: &Node| {
        let text = node.text()?;
        let negated = text.strip_prefix('!');
        let regex =
            glob::to_regex(negated.unwrap_or(&text)).ok_or_else(|| node.fault("this is not a valid pattern"))?;
        Ok((regex, negated.is_none()))
    };
    let globs = items(node)?.iter().map(glob).collect::<Parsed<Vec<_>>>()?;
    if globs.iter().any(|(_, takes_in)| *takes_in) {
        Ok(globs)
    } else {
        Err(node.fault("`flows` needs a pattern that does not start with `!`, such as \"*\""))
    }
}

impl Config {
    pub(super) fn read(path: &Path, policy: &Policy) -> Result<Self> {
        let bytes = read_file_under(policy, path).map_err(Error::invalid)?;
        let mut warnings = Vec::new();
        let config = Self::parse(&bytes, &mut warnings).map_err(|fault| Error::invalid(fault.in_file(path)))?;
        Ok(Self { warnings: warnings.iter().map(|warning| warning.in_file(path)).collect(), ..config })
    }

    /// Whether a file with another name is such a file, which a user can name with `--config`.
    pub(super) fn is_one(bytes: &[u8]) -> bool {
        let mut warnings = Vec::new();
        let has_one_document = yaml::documents(bytes, &mut warnings).is_ok_and(|documents| documents.len() == 1);
        has_one_document && Self::parse(bytes, &mut warnings).is_ok() && warnings.is_empty()
    }

    fn parse(bytes: &[u8], warnings: &mut Vec<Fault>) -> Parsed<Self> {
        let documents = yaml::documents(bytes, warnings)?;
        let Some(first) = documents.first() else { return Ok(Self::default()) };
        let mut fields = Fields::of(first, "")?;
        let mut config = Self {
            globs: fields
                .take("flows")
                .filter(|node| node.content != Content::Nothing)
                .as_ref()
                .map(globs)
                .transpose()?,
            include_tags: fields.optional("includeTags", words)?.unwrap_or_default(),
            exclude_tags: fields.optional("excludeTags", words)?.unwrap_or_default(),
            output: fields.optional("testOutputDir", Node::text)?.map(PathBuf::from),
            ..Self::default()
        };
        if let Some(order) = fields.take("executionOrder") {
            let mut order = Fields::of(&order, "")?;
            config.order = order.optional("flowsOrder", words)?.unwrap_or_default();
            config.stops_on_failure = order.optional("continueOnFailure", Node::flag)? == Some(false);
            order.finish()?;
        }
        for key in NEEDLESS_KEYS {
            fields.take(key);
        }
        warnings.extend(fields.ignore_rest());
        Ok(config)
    }

    pub(super) fn without_choices(self) -> Self {
        Self { output: self.output, warnings: self.warnings, ..Self::default() }
    }

    pub(super) fn has_globs(&self) -> bool {
        self.globs.is_some()
    }

    /// `path` is from the workspace's folder.
    pub(super) fn takes(&self, path: &Path) -> bool {
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let Some(globs) = &self.globs else { return parts.len() == 1 };
        let path = parts.join("/");
        let any = |kind: bool| globs.iter().any(|(regex, takes_in)| *takes_in == kind && regex.is_match(&path));
        any(true) && !any(false)
    }
}
