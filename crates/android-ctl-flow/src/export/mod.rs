//! Turning a saved session into a test.

mod choice;
mod code;
mod script;
mod yaml;

use std::path::{Path, PathBuf};

use android_ctl_core::{
    Context, Outcome, Result,
    catalog::{Info, Operation, Report},
    files::SavedFile,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::script::Script;
use crate::sessions::{Saved, reading};

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Language {
    #[default]
    Flow,
    Pytest,
    Node,
    Rust,
}

impl Language {
    fn of(file: &Path) -> Option<Self> {
        match &*file.extension()?.to_str()?.to_lowercase() {
            "py" => Some(Self::Pytest),
            "js" | "mjs" | "ts" | "mts" => Some(Self::Node),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// Turn a saved session into a test that runs with no model: a flow, or a test for pytest, Node or Rust.
///
/// Refs and points become the most stable unique selector, and verified effects become assertions. Reads, and tries that
/// failed or changed nothing, are dropped. Secrets become variables of the environment.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ExportSession {
    /// Its id, or the end of that. Default: the last.
    id: Option<String>,
    /// Default: what the extension of `out` says, or else flow.
    to: Option<Language>,
    /// The test's name.
    name: Option<String>,
    /// A new file to save it in, in place of showing it.
    out: Option<PathBuf>,
    /// Replace an existing file.
    force: Option<bool>,
}

/// A test that was made from a session.
#[derive(Serialize, JsonSchema)]
pub(crate) struct ExportedTest {
    /// Its source.
    source: String,
    /// The variables of the environment that it needs.
    secrets: Vec<String>,
    /// Where it was saved.
    file: Option<SavedFile>,
}

impl Report for ExportedTest {
    fn text(&self) -> String {
        self.file.as_ref().map_or_else(|| self.source.trim_end().to_owned(), Report::text)
    }
}

impl Operation for ExportSession {
    type Output = ExportedTest;
    const INFO: Info = reading("export_session");

    async fn run(self, cx: &Context) -> Result<Outcome<ExportedTest>> {
        let (saved, catalog) = (Saved::find(cx, self.id.as_deref())?, cx.catalog());
        let script = Script::of(&saved, &catalog, self.name.as_deref())?;
        let source = match self.to.or_else(|| Language::of(self.out.as_deref()?)).unwrap_or_default() {
            Language::Flow => yaml::write(&script),
            Language::Pytest => code::python(&script),
            Language::Node => code::node(&script),
            Language::Rust => code::rust(&script),
        };
        let file = self.out.map(|out| cx.save(&out, self.force == Some(true), source.as_bytes())).transpose()?;
        Ok(Outcome::observed(ExportedTest { source, secrets: script.variables(), file }))
    }
}
