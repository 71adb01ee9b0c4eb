//! Turning a saved session into a test.

mod code;
mod fields;
mod script;
mod selection;
mod start;
mod typing;
mod yaml;

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation, Report},
    choice,
    files::SavedFile,
    operation, record,
};

use self::script::Script;
pub use self::start::TestStart;
use crate::sessions::{SavedSession, session_operation};

choice! {
    /// What an exported test is written in.
    Language {
        /// A flow, in YAML.
        Flow,
        /// Python, for pytest.
        Pytest,
        /// JavaScript, for Node's test runner.
        Node,
        /// Rust.
        Rust,
    }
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

operation! {
    /// Turn a saved session into a test that runs with no model: a flow, or a test for pytest, Node or Rust.
    ///
    /// The test restarts the app first. Refs and points become the most stable unique selector, and verified effects become
    /// assertions. Reads, and tries that changed nothing, are dropped; a failed assertion stays. Secrets become variables of
    /// the environment. run_flow runs a flow.
    ///
    /// Keywords: regression test, generate test, make test, create test, write test, record test, codegen, convert
    /// test, save as test, replayable, what I did.
    ExportSession {}
    optional {
        /// Its id, or the end of that. Default: the last.
        id: String,
        /// Default: what the extension of `out` says, or else flow.
        to: Language,
        /// The test's name.
        name: String,
        /// A new file to save it in, in place of showing it.
        out: PathBuf,
        /// Replace an existing file.
        force: bool,
        /// The first event to use, by its number in session_events.
        from_event: u32,
        /// The last event to use.
        to_event: u32,
        /// Default: restart. Choose clear if the app stays signed in.
        start: TestStart,
    }
}

impl ExportSession {
    fn events(&self) -> Result<RangeInclusive<u64>> {
        let events = self.from_event.map_or(0, u64::from)..=self.to_event.map_or(u64::MAX, u64::from);
        if events.is_empty() { Err(Error::invalid("`from_event` comes after `to_event`")) } else { Ok(events) }
    }
}

record! {
    /// A test that was made from a session.
    ExportedTest {
        /// Its source.
        source: String,
        /// The variables of the environment that it needs.
        secrets: Vec<String>,
        /// Where it was saved.
        file: Option<SavedFile>,
    }
}

impl Report for ExportedTest {
    fn text(&self) -> String {
        self.file.as_ref().map_or_else(|| self.source.trim_end().to_owned(), Report::text)
    }
}

impl Operation for ExportSession {
    type Output = ExportedTest;
    const INFO: Info = session_operation("export_session");

    async fn run(self, cx: &Context) -> Result<Outcome<ExportedTest>> {
        let saved = SavedSession::find(cx, self.id.as_deref())?;
        let catalog = cx.catalog();
        let script = Script::of(&saved, &catalog, &self)?;
        let language = self.to.or_else(|| Language::of(self.out.as_deref()?)).unwrap_or(Language::Flow);
        let source = match language {
            Language::Flow => yaml::write(&script),
            Language::Pytest => code::python(&script),
            Language::Node => code::node(&script),
            Language::Rust => code::rust(&script),
        };
        let file = self.out.map(|out| cx.save(&out, self.force == Some(true), source.as_bytes())).transpose()?;
        Ok(Outcome::observed(ExportedTest { source, secrets: script.variables(), file }))
    }
}
