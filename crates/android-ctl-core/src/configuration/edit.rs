//! Changing a configuration file, and keeping its comments, its line ends and the rest of its content.

use std::path::Path;

use android_ctl_support::platform::real_path;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::{Config, Grant, file::Source};
use crate::{host_files::Destination, policy::Policy, types::Result};

impl Source {
    /// Follows a symbolic link first. People often link such files, and replacing the link would break that.
    pub(crate) fn read_to_edit(path: &Path) -> Result<Self> {
        Self::read(&real_path(path).unwrap_or(path.to_owned()))
    }

    pub(crate) fn edited(self, edit: impl FnOnce(&mut DocumentMut)) -> String {
        let is_crlf = self.document.raw().contains("\r\n");
        let mut document = self.document.into_mut();
        edit(&mut document);
        if is_crlf { document.to_string().replace("\r\n", "\n").replace('\n', "\r\n") } else { document.to_string() }
    }
}

impl Config {
    /// The standing approvals that the user's file has now, so that one which is withdrawn ends in every process.
    pub(crate) fn current_grants(&self) -> Result<Vec<Grant>> {
        let Some(path) = &self.user_file else { return Ok(Vec::new()) };
        Ok(Source::read(path)?.content()?.approved.into_iter().map(Grant::normalized).collect())
    }

    pub(crate) fn remove_grant(&self, grant: &Grant) -> Result<()> {
        let Some(path) = &self.user_file else { return Ok(()) };
        let source = Source::read_to_edit(path)?;
        let mut stays = source.content()?.approved.into_iter().map(|other| other.normalized() != *grant);
        let destination = Destination::check(&Policy::default(), &source.path, true)?;
        let text = source.edited(|document| match document.get_mut("approved") {
            Some(Item::Value(Value::Array(inline))) => inline.retain(|_| stays.next() != Some(false)),
            Some(Item::ArrayOfTables(tables)) => tables.retain(|_| stays.next() != Some(false)),
            _ => {}
        });
        destination.write(text.as_bytes()).map(drop)
    }

    /// Adds a standing approval to the user's file, if this configuration came from files.
    pub(crate) fn save_grant(&self, grant: &Grant) -> Result<()> {
        let Some(path) = &self.user_file else { return Ok(()) };
        let source = Source::read_to_edit(path)?;
        if source.content()?.approved.contains(grant) {
            return Ok(());
        }
        let fields = [
            ("operation", Some(grant.operation.clone())),
            ("package", grant.package.clone()),
            ("risk", grant.risk.map(|risk| risk.to_string())),
        ];
        let table: Table = fields.into_iter().filter_map(|(key, text)| Some((key, value(text?)))).collect();
        let destination = Destination::check(&Policy::default(), &source.path, true)?;
        let text = source.edited(|document| match document.entry("approved").or_insert(ArrayOfTables::new().into()) {
            Item::Value(Value::Array(inline)) => inline.push(table.into_inline_table()),
            Item::ArrayOfTables(tables) => tables.push(table),
            _ => {}
        });
        destination.write(text.as_bytes()).map(drop)
    }
}
