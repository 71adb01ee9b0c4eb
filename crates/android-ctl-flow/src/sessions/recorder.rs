//! Recording a session.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use android_ctl_core::{
    Code, Error, News, Result, Update,
    catalog::Category,
    files::write_file,
    observe::{Observer, Step, View},
};
use serde_json::Value;

use super::{
    Header, Redactor, Saved, SavedStep, What,
    event::{FORMAT_VERSION, Traced},
    step::{self, cut, without_quotations},
    writer::Writer,
};
use crate::{file_name_for, locked, trace};

const LONGEST_LINE: usize = 8 * 1024;

/// Keeps a session in the state folder, as the [observer](android_ctl_core::Options::observer) of a device or of calls.
///
/// Nothing is written before the first call. Clones are the same recorder, and the last to be dropped
/// [finishes](Self::finish) it.
#[derive(Clone)]
pub struct Recorder(Arc<Mutex<State>>);

/// A session that has been finished.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Ended {
    /// Its id.
    pub id: String,
    /// Its trace, if a [folder](Recorder::trace_into) was given for one.
    pub trace: Option<PathBuf>,
}

struct State {
    state_folder: PathBuf,
    header: Header,
    trace_folder: Option<PathBuf>,
    redactor: Redactor,
    writer: Option<Writer>,
    label: Option<String>,
    allowed: &'static [Code],
    /// The arguments of the last step.
    said: String,
    /// Whether a picture would show a secret, as far as the last outline tells.
    is_secret_showing: bool,
    /// The first that kept something from being written.
    failure: Option<Error>,
    is_finished: bool,
}

impl Recorder {
    /// For a session with this name, such as `mcp` or a test's.
    pub fn new(state_folder: impl Into<PathBuf>, name: &str) -> Self {
        let (redactor, name, started) = (Redactor::default(), name.to_owned(), String::new());
        Self(Arc::new(Mutex::new(State {
            state_folder: state_folder.into(),
            header: Header { version: FORMAT_VERSION, name, started, project: None, traced: false, by_agent: false },
            trace_folder: None,
            redactor,
            writer: None,
            label: None,
            allowed: &[],
            said: String::new(),
            is_secret_showing: false,
            failure: None,
            is_finished: false,
        })))
    }

    /// Sets the project that it belongs to. An agent can read only the sessions of its own.
    #[must_use]
    pub fn project(self, folder: Option<&Path>) -> Self {
        locked(&self.0).header.project = folder.map(Path::to_owned);
        self
    }

    /// Marks it as an agent's. Outside a project, agents can read no others.
    #[must_use]
    pub fn of_an_agent(self) -> Self {
        locked(&self.0).header.by_agent = true;
        self
    }

    /// Also keeps pictures, the screen's text and nearby log lines.
    #[must_use]
    pub fn tracing(self) -> Self {
        locked(&self.0).header.traced = true;
        self
    }

    /// The same, and writes the trace as a new file in this folder when it is finished.
    #[must_use]
    pub fn trace_into(self, folder: impl Into<PathBuf>) -> Self {
        locked(&self.0).trace_folder = Some(folder.into());
        self.tracing()
    }

    /// For another session like this one. Each keeps out the secrets that the other has seen.
    pub fn sibling(&self) -> Self {
        let own = locked(&self.0);
        let sibling = Self::new(&own.state_folder, "");
        let mut other = locked(&sibling.0);
        (other.header, other.trace_folder, other.redactor) =
            (own.header.clone(), own.trace_folder.clone(), own.redactor.clone());
        drop(other);
        sibling
    }

    /// Ends the session, with the reason if the work failed. `None` if there was nothing to record.
    ///
    /// It fails if anything could not be written; no call does for that reason.
    pub fn finish(&self, failure: Option<&str>) -> Result<Option<Ended>> {
        locked(&self.0).finish(failure)
    }

    /// Ends the session, and deletes it.
    pub fn discard(&self) -> Result<()> {
        let mut state = locked(&self.0);
        state.is_finished = true;
        let folder = state.writer.take().map(|writer| writer.folder.clone());
        folder
            .iter()
            .try_for_each(|folder| fs::remove_dir_all(folder).map_err(|cause| Error::io("delete", folder, &cause)))
    }

    pub(crate) fn redactor(&self) -> Redactor {
        locked(&self.0).redactor.clone()
    }

    /// Names the line of a flow that the next steps are for.
    pub(crate) fn label(&self, label: String) {
        locked(&self.0).label = Some(label);
    }

    /// Sets the errors that the flow allows for, and returns those from before.
    pub(crate) fn allow(&self, codes: &'static [Code]) -> &'static [Code] {
        std::mem::replace(&mut locked(&self.0).allowed, codes)
    }

    /// For a line of a flow that failed though no call did, with a PNG that shows why.
    pub(crate) fn add_failure(&self, error: &Error, picture: Option<&[u8]>) {
        let mut state = locked(&self.0);
        let (verdict, message) = (error.code().to_string(), state.redactor.text(error.message()));
        let error = Some(message.clone());
        let mut saved = SavedStep { operation: "check".to_owned(), verdict, error, ..SavedStep::default() };
        if state.header.traced {
            let mut traced = Traced { result: message, ..Traced::default() };
            traced.after.picture = picture.filter(|_| !state.is_secret_showing).and_then(|png| state.keep(png, "png"));
            saved.trace = Some(traced);
        }
        state.add_step(SystemTime::now(), saved);
    }
}

impl State {
    fn write<T>(&mut self, at: SystemTime, work: impl FnOnce(&mut Writer) -> io::Result<T>) -> Option<T> {
        if self.is_finished {
            return None;
        }
        // Masked only now, since building the patterns would double the time that a server takes to start.
        let create = || {
            let name = cut(self.redactor.text(&self.header.name), 200);
            Writer::create(&self.state_folder, &Header { name, ..self.header.clone() }, at)
        };
        let writer = self.writer.take().map_or_else(create, Ok);
        let written = writer.and_then(|writer| work(self.writer.insert(writer)));
        let failed = |cause| _ = self.failure.get_or_insert(Error::io("save a session in", &self.state_folder, &cause));
        written.map_err(failed).ok()
    }

    fn add(&mut self, at: SystemTime, what: What) {
        self.write(at, |writer| writer.add(at, what));
    }

    fn add_step(&mut self, at: SystemTime, mut step: SavedStep) {
        // The line of a flow that taps a PIN pad names its key.
        let is_a_pin_key = step.secret.as_ref().is_some_and(|(parameter, _)| parameter == "target");
        step.label = self.label.as_deref().filter(|_| !is_a_pin_key).map(|label| self.redactor.text(label));
        step.is_allowed = self.allowed.iter().any(|code| code.to_string() == step.verdict);
        self.said = step.arguments.values().filter_map(Value::as_str).collect::<Vec<_>>().join("\n");
        step.error = step.error.map(|message| self.without_screen(&message));
        self.add(at, What::Step(Box::new(step)));
    }

    fn without_screen(&self, text: &str) -> String {
        if self.header.traced {
            text.to_owned()
        } else {
            without_quotations(text.lines().next().unwrap_or_default(), &self.said)
        }
    }

    fn keep(&mut self, picture: &[u8], extension: &str) -> Option<String> {
        self.write(SystemTime::now(), |writer| writer.keep_picture(picture, extension))
    }

    fn trace(&mut self, step: &Step, saved: &SavedStep) -> Traced {
        // The call that types a secret masks it in its own outline, though not on the screen.
        let mut is_typed_openly = [false, saved.secret.is_some() && !saved.is_password].into_iter();
        let redactor = self.redactor.clone();
        step::traced(step, &redactor, |view: &View| {
            let is_in_outline = view.outline.as_ref().map(|outline| redactor.known(outline) != *outline);
            self.is_secret_showing =
                is_typed_openly.next() == Some(true) || is_in_outline.unwrap_or(self.is_secret_showing);
            let (image, _) = view.picture.as_ref().filter(|_| !self.is_secret_showing)?;
            self.keep(image.bytes(), "jpg")
        })
    }

    fn finish(&mut self, failure: Option<&str>) -> Result<Option<Ended>> {
        if self.writer.is_some() || failure.is_some() {
            let failure = failure.map(|text| cut(self.without_screen(&self.redactor.text(text)), LONGEST_LINE));
            self.add(SystemTime::now(), What::End { failure });
        }
        self.is_finished = true;
        let folder = self.writer.take().map(|writer| writer.folder.clone());
        self.failure.take().map_or(Ok(()), Err)?;
        let Some(saved) = folder.as_deref().map(Saved::open).transpose()? else { return Ok(None) };
        let name = format!("{}-{}.html", file_name_for(&saved.header.name), saved.id);
        let trace = self.trace_folder.as_ref().map(|folder| folder.join(name));
        trace.iter().try_for_each(|path| write_file(path, false, trace::page(&saved).as_bytes()))?;
        Ok(Some(Ended { id: saved.id, trace }))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Err(error) = self.finish(None) {
            log::warn!("{error}");
        }
    }
}

impl Observer for Recorder {
    fn is_tracing(&self) -> bool {
        locked(&self.0).header.traced
    }

    fn hide(&self, secret: &str) {
        locked(&self.0).redactor.learn(secret);
    }

    fn masked(&self, text: &str) -> String {
        locked(&self.0).redactor.text(text)
    }

    fn step(&self, step: Step) {
        // Reading sessions would otherwise make one, and push aside the one that was meant by `last`.
        if step.info.category == Category::Sessions && step.info.only_reads {
            return;
        }
        let mut state = locked(&self.0);
        state.write(step.started, |_| Ok(()));
        let mut saved = step::saved(&step, &state.redactor);
        saved.trace = state.header.traced.then(|| state.trace(&step, &saved));
        state.add_step(step.started, saved);
        if let Some(failure) = step::failure(&step) {
            let text = state.redactor.text(&failure);
            state.add(SystemTime::now(), What::Problem { text });
        }
    }

    fn update(&self, update: &mut Update) {
        let mut state = locked(&self.0);
        mask(&mut update.news, &state.redactor);
        let clean = |text: &str| cut(state.redactor.text(text.trim_end()), LONGEST_LINE);
        let what = match &update.news {
            News::Log(entry) => What::Log { text: clean(&entry.to_string()), level: entry.level },
            News::Output { text, .. } => What::Output { text: clean(&without_colour(text)) },
            News::Status { text, trouble: false, .. } => What::Note { text: clean(text) },
            News::Status { text, .. } => What::Problem { text: clean(text) },
            News::Problem(problem) => What::Problem { text: clean(&problem.to_string()) },
            _ => return,
        };
        state.add(SystemTime::now(), what);
    }
}

/// For whoever else hears it, such as the stored output of a task.
fn mask(news: &mut News, redactor: &Redactor) {
    match news {
        News::Log(entry) => entry.message = redactor.known(&entry.message),
        News::Problem(problem) => {
            problem.causes.iter_mut().for_each(|cause| cause.message = redactor.known(&cause.message))
        }
        News::Output { text, bytes, .. } if redactor.known(text) != *text => {
            *text = redactor.known(text);
            *bytes = text.clone().into();
        }
        _ => {}
    }
}

fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recorder").field(&locked(&self.0).header.name).finish()
    }
}
