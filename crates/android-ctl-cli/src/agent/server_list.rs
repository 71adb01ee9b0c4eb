//! A client's file of MCP servers, in JSON with comments or in TOML. Adding to it keeps everything else.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use android_ctl_core::{Error, Result, files::write_file, quoted};
use android_ctl_support::platform::real_path;
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstRootNode},
};
use serde_json::{Value, json};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use super::Client;

const NAME: &str = "android";
const LARGEST: u64 = 16 << 20;
const BOM: char = '\u{feff}';
/// With this key, Codex leaves it to our gate to ask. Without it, `codex exec` cancels every call that is no read.
const APPROVAL_MODE: &str = "default_tools_approval_mode";
/// Codex's own minute would end an approval or an install.
const CALL_SECONDS: i64 = 600;

pub(super) struct ServerEntry {
    pub(super) command: String,
    pub(super) args: Vec<String>,
    pub(super) env: Vec<(String, String)>,
    /// The names of variables whose values must not be written down.
    pub(super) secrets: Vec<String>,
}

impl ServerEntry {
    /// Variables that android-ctl does not set are the user's own, and are not compared.
    fn is_described_by(&self, entry: &Value) -> bool {
        let own_value = |name: &str| self.env.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str());
        entry["command"] == self.command
            && entry["args"] == json!(self.args)
            && super::kept_names().all(|name| entry["env"][&name].as_str() == own_value(&name))
    }
}

pub(super) struct ServerList {
    client: Client,
    path: PathBuf,
    text: String,
}

impl ServerList {
    pub(super) fn empty(client: Client) -> Self {
        Self { client, path: PathBuf::new(), text: String::new() }
    }

    /// A missing file is an empty one.
    pub(super) fn read(client: Client, path: &Path) -> Result<Self> {
        // Dotfiles are often links, which replacing would break.
        let path = real_path(path).or_else(|_| std::path::absolute(path)).unwrap_or_default();
        let mut list = Self { path, ..Self::empty(client) };
        match File::open(&list.path).and_then(|file| file.take(LARGEST + 1).read_to_string(&mut list.text)) {
            Ok(length) if length as u64 > LARGEST => Err(list.refusal("it is over the limit of 16 MiB")),
            Err(_) if list.path.is_symlink() => Err(list.refusal("it is a link to nothing")),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("read", &list.path, &cause)),
            _ => Ok(list),
        }
    }

    fn refusal(&self, cause: impl Display) -> Error {
        Error::invalid(format!("{} was not changed: {cause}", quoted(&self.path.to_string_lossy())))
    }

    fn body(&self) -> &str {
        self.text.trim_start_matches(BOM)
    }

    fn json(&self) -> Result<CstRootNode> {
        let as_editors_allow = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        CstRootNode::parse(self.body(), &as_editors_allow).map_err(|cause| self.refusal(cause))
    }

    /// The parser's own message quotes the line, which may hold a key.
    fn toml(&self) -> Result<DocumentMut> {
        self.body().parse().map_err(|cause: toml_edit::TomlError| {
            let before = self.body().bytes().take(cause.span().map_or(0, |span| span.start));
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            self.refusal(format!("{} on line {line}", cause.message().trim()))
        })
    }

    /// Whether the entry is there in full. A different one of the same name is an error.
    pub(super) fn has(&self, server: &ServerEntry) -> Result<bool> {
        let content: Value = match self.client {
            Client::Codex => {
                toml_edit::de::from_document(self.toml()?).map_err(|cause| self.refusal(cause.message()))?
            }
            _ => self.json()?.to_serde_value().unwrap_or_default(),
        };
        let entry = &content[self.client.key()][NAME];
        if entry.is_null() {
            return Ok(false);
        }
        if server.is_described_by(entry) {
            let is_passed = |name: &String| entry["env_vars"].as_array().is_some_and(|all| all.contains(&json!(name)));
            let is_complete = !entry[APPROVAL_MODE].is_null() && server.secrets.iter().all(is_passed);
            return Ok(is_complete || self.client != Client::Codex);
        }
        Err(self
            .refusal(format!("it has a different server named \"{NAME}\""))
            .with_hint("remove or rename that entry, then run this again"))
    }

    /// The file's text with the entry added.
    pub(super) fn with(&self, server: &ServerEntry) -> Result<String> {
        let bom = &self.text[..self.text.len() - self.body().len()];
        let body = if self.client == Client::Codex { self.toml_with(server)? } else { self.json_with(server)? };
        Ok(format!("{bom}{body}"))
    }

    fn wrong_shape(&self) -> Error {
        self.refusal(format!("it does not keep servers by name under `{}`", self.client.key()))
    }

    fn toml_with(&self, server: &ServerEntry) -> Result<String> {
        let mut document = self.toml()?;
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let servers = document.entry(self.client.key()).or_insert(implicit.into());
        let servers = servers.as_table_like_mut().ok_or_else(|| self.wrong_shape())?;

        let mut fields = vec![("command", value(&server.command)), ("args", value(Array::from_iter(&server.args)))];
        if !server.env.is_empty() {
            fields.push(("env", value(InlineTable::from_iter(server.env.clone()))));
        }
        fields.extend([(APPROVAL_MODE, value("approve")), ("tool_timeout_sec", value(CALL_SECONDS))]);
        let entry = servers.entry(NAME).or_insert(Item::Table(Table::new()));
        let entry = entry.as_table_like_mut().ok_or_else(|| self.wrong_shape())?;
        // What the user has set stays.
        for (key, item) in fields {
            entry.entry(key).or_insert(item);
        }
        for name in &server.secrets {
            let passed = entry.entry("env_vars").or_insert(value(Array::new()));
            let passed = passed.as_array_mut().ok_or_else(|| self.wrong_shape())?;
            if passed.iter().all(|other| other.as_str() != Some(name)) {
                passed.push(name);
            }
        }
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(document.to_string().replace("\r\n", "\n").replace('\n', line_end))
    }

    fn json_with(&self, server: &ServerEntry) -> Result<String> {
        let root = self.json()?;
        let servers = root.object_value_or_create().and_then(|object| object.object_value_or_create(self.client.key()));
        let servers = servers.filter(|servers| servers.get(NAME).is_none()).ok_or_else(|| self.wrong_shape())?;

        let mut fields = Vec::new();
        if self.client == Client::VsCode {
            fields.push(("type".to_owned(), "stdio".into()));
        }
        fields.push(("command".to_owned(), server.command.as_str().into()));
        fields.push(("args".to_owned(), server.args.clone().into()));
        if !server.env.is_empty() {
            let env = server.env.iter().map(|(name, value)| (name.clone(), value.as_str().into()));
            fields.push(("env".to_owned(), CstInputValue::Object(env.collect())));
        }
        servers.append(NAME, CstInputValue::Object(fields));
        Ok(root.to_string())
    }

    /// Replaces the file atomically and keeps its permissions, since it may hold other servers' keys.
    pub(super) fn add(&self, server: &ServerEntry) -> Result<()> {
        write_file(&self.path, true, self.with(server)?.as_bytes())
    }

    /// The file itself, behind any links.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}
