//! A session as one HTML file that needs nothing else.

use std::{
    collections::{BTreeMap, VecDeque},
    path::PathBuf,
};

use android_ctl_core::{
    Context, Outcome, Result,
    catalog::{Info, Operation},
    files::SavedFile,
    operation,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::sessions::{EventData, SavedSession, SavedStep, StepTrace, session_operation};

const MOST_STEPS: usize = 500;
const MOST_LINES: usize = 200;
const VIEWER: &str = include_str!("viewer.js");

operation! {
    /// Save a session as a trace: one HTML file that shows each step, and opens on the one that failed.
    ///
    /// A session that was recorded with `--trace` has the screen before and after each step, the touched point, what changed and
    /// the nearby log. Any other has only its calls and their verdicts.
    ///
    /// Keywords: HTML report, trace viewer.
    SaveTrace {}
    optional {
        /// Its id, or the end of that. Default: the last.
        id: String,
        /// A new file. Default: one named for the session.
        out: PathBuf,
        /// Replace an existing file.
        force: bool,
    }
}

impl Operation for SaveTrace {
    type Output = SavedFile;
    const INFO: Info = session_operation("save_trace");

    async fn run(self, cx: &Context) -> Result<Outcome<SavedFile>> {
        let saved = SavedSession::find(cx, self.id.as_deref())?;
        let out = self.out.unwrap_or_else(|| format!("trace-{}.html", saved.id).into());
        let file = cx.save(&out, self.force == Some(true), page(&saved).as_bytes())?;
        let outcome = Outcome::observed(file);
        if saved.header.traced {
            Ok(outcome)
        } else {
            Ok(outcome.with_hint("it has no screens, since it was not recorded with `--trace`"))
        }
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
    /// If it found the app dead: the number of the action after which that happened.
    cause: Option<u64>,
    trace: StepTrace,
    /// The log, output and problems that were recorded between it and the next step.
    lines: VecDeque<String>,
}

#[derive(Default, Serialize)]
struct PageData {
    id: String,
    name: String,
    started: String,
    failure: Option<String>,
    has_ended: bool,
    #[serde(skip)]
    last_action: Option<u64>,
    left_out: u64,
    rows: VecDeque<Row>,
    pictures: BTreeMap<String, String>,
}

impl Row {
    fn for_step(number: u64, at_ms: u64, step: SavedStep) -> Self {
        let state = if step.has_failed() {
            "failed"
        } else if step.error.is_some() {
            "plain"
        } else if step.verified {
            "verified"
        } else {
            "unverified"
        };
        Self {
            number,
            at_ms,
            elapsed_ms: step.elapsed_ms,
            call: step.call(),
            outcome: step.outcome(),
            label: step.label,
            state,
            device: step.device,
            cause: None,
            trace: step.trace.unwrap_or_default(),
            lines: VecDeque::new(),
        }
    }
}

impl PageData {
    fn add(&mut self, number: u64, at_ms: u64, data: EventData) {
        match data {
            EventData::Step(step) => {
                let cause = self.last_action.filter(|_| step.found_app_dead);
                if let Some(row) = self.rows.iter_mut().rfind(|row| Some(row.number) == cause) {
                    row.lines.push_back(format!("problem: the app died after this step, as #{number} found"));
                }
                self.last_action = step.had_effect.then_some(number).or(self.last_action);
                self.rows.push_back(Row { cause, ..Row::for_step(number, at_ms, *step) });
                if self.rows.len() > MOST_STEPS {
                    self.rows.pop_front();
                    self.left_out += 1;
                }
            }
            EventData::End { failure, .. } => {
                self.failure = failure;
                self.has_ended = true;
            }
            other => {
                if self.rows.is_empty() {
                    self.rows.push_back(Row { number, call: "start".to_owned(), state: "plain", ..Row::default() });
                }
                if let Some(row) = self.rows.back_mut() {
                    row.lines.push_back(format!("{}: {other}", other.kind()));
                    row.lines.drain(..row.lines.len().saturating_sub(MOST_LINES));
                }
            }
        }
    }
}

pub(crate) fn page(saved: &SavedSession) -> String {
    let header = saved.header.clone();
    let mut content =
        PageData { id: saved.id.clone(), name: header.name, started: header.started, ..PageData::default() };
    for event in saved.events(0) {
        content.add(event.number, event.at_ms, event.data);
    }
    for name in content.rows.iter().flat_map(|row| [&row.trace.before.picture, &row.trace.after.picture]).flatten() {
        if !content.pictures.contains_key(name)
            && let Ok(bytes) = saved.picture(name)
        {
            let kind = if name.ends_with(".png") { "png" } else { "jpeg" };
            let url = format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes));
            content.pictures.insert(name.clone(), url);
        }
    }
    // `<` is escaped so that recorded text cannot close the script element.
    let json = serde_json::to_string(&content).unwrap_or_default().replace('<', "\\u003c");
    // A browser hashes a script with LF line ends.
    let viewer = VIEWER.replace('\r', "");
    format!(
        include_str!("page.html"),
        script_hash = BASE64_STANDARD.encode(Sha256::digest(&viewer)),
        style = include_str!("viewer.css"),
        content = json,
        viewer = viewer,
    )
}
