//! A session as one HTML file that needs nothing else.

use std::{
    collections::{BTreeMap, VecDeque},
    path::PathBuf,
};

use android_ctl_core::{
    Context, Outcome, Result,
    catalog::{Info, Operation},
    files::SavedFile,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::sessions::{Saved, Traced, What, reading};

const MOST_STEPS: usize = 500;
const MOST_LINES: usize = 200;
const VIEWER: &str = include_str!("viewer.js");

/// Save a session as a trace: one HTML file that shows each step, and opens on the one that failed.
///
/// A session that was recorded with `--trace` has the screen before and after each step, the touched point, what changed and
/// the nearby log. Any other has only its calls and their verdicts.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SaveTrace {
    /// Its id, or the end of that. Default: the last.
    id: Option<String>,
    /// A new file. Default: one named for the session.
    out: Option<PathBuf>,
    /// Replace an existing file.
    force: Option<bool>,
}

impl Operation for SaveTrace {
    type Output = SavedFile;
    const INFO: Info = reading("save_trace");

    async fn run(self, cx: &Context) -> Result<Outcome<SavedFile>> {
        let saved = Saved::find(cx, self.id.as_deref())?;
        let out = self.out.unwrap_or_else(|| format!("trace-{}.html", saved.id).into());
        let hint = (!saved.header.traced).then_some("it has no screens, since it was not recorded with `--trace`");
        let file = cx.save(&out, self.force == Some(true), page(&saved).as_bytes())?;
        Ok(hint.into_iter().fold(Outcome::observed(file), Outcome::with_hint))
    }
}

#[derive(Default, Serialize)]
struct Row {
    number: u64,
    at_ms: u64,
    elapsed_ms: u64,
    call: String,
    label: Option<String>,
    outcome: String,
    state: &'static str,
    device: Option<String>,
    trace: Traced,
    /// The log, output and problems that were recorded between it and the next step.
    lines: VecDeque<String>,
}

#[derive(Default, Serialize)]
struct Content {
    id: String,
    name: String,
    started: String,
    failure: Option<String>,
    has_ended: bool,
    left_out: u64,
    rows: VecDeque<Row>,
    pictures: BTreeMap<String, String>,
}

impl Content {
    fn add(&mut self, number: u64, at_ms: u64, what: What) {
        match what {
            What::Step(step) => {
                let state = if step.has_failed() {
                    "failed"
                } else if step.error.is_some() {
                    "plain"
                } else if step.verified {
                    "verified"
                } else {
                    "unverified"
                };
                let (call, outcome, elapsed_ms) = (step.call(), step.outcome(), step.elapsed_ms);
                let (label, device, trace) = (step.label, step.device, step.trace.unwrap_or_default());
                let lines = VecDeque::new();
                self.rows.push_back(Row {
                    number,
                    at_ms,
                    elapsed_ms,
                    call,
                    label,
                    outcome,
                    state,
                    device,
                    trace,
                    lines,
                });
                if self.rows.len() > MOST_STEPS {
                    self.rows.pop_front();
                    self.left_out += 1;
                }
            }
            What::End { failure } => (self.failure, self.has_ended) = (failure, true),
            other => {
                if self.rows.is_empty() {
                    self.rows.push_back(Row { number, call: "start".to_owned(), state: "plain", ..Row::default() });
                }
                for row in self.rows.back_mut().into_iter() {
                    row.lines.push_back(format!("{}: {other}", other.kind()));
                    row.lines.drain(..row.lines.len().saturating_sub(MOST_LINES));
                }
            }
        }
    }
}

pub(crate) fn page(saved: &Saved) -> String {
    let (id, header) = (saved.id.clone(), saved.header.clone());
    let mut content = Content { id, name: header.name, started: header.started, ..Content::default() };
    saved.events(0).for_each(|event| content.add(event.number, event.at_ms, event.what));
    for name in content.rows.iter().flat_map(|row| [&row.trace.before.picture, &row.trace.after.picture]).flatten() {
        if let (false, Ok(bytes)) = (content.pictures.contains_key(name), saved.picture(name)) {
            let kind = if name.ends_with(".png") { "png" } else { "jpeg" };
            content
                .pictures
                .insert(name.clone(), format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)));
        }
    }
    // With no `<`, no text can end the element that holds it. A browser hashes a script with its line ends as LF.
    let json = serde_json::to_string(&content).unwrap_or_default().replace('<', "\\u003c");
    let viewer = VIEWER.replace('\r', "");
    format!(
        include_str!("page.html"),
        script_hash = BASE64_STANDARD.encode(Sha256::digest(&viewer)),
        style = include_str!("viewer.css"),
        content = json,
        viewer = viewer,
    )
}
