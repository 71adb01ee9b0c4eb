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
    EventData, Header, Redactor, SavedSession, SavedStep,
    event::StepTrace,
    labeller::Labeller,
    last_screen::LastScreen,
    open,
    secrets::SharedSecrets,
    step::{self, truncate, without_quotations},
    writer::Writer,
};
use crate::{locked, output_file_stem, trace};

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
    /// The folder of an [open session](super::OpenSession), which has a writer only while a call is added.
    joined: Option<PathBuf>,
    /// Of that session.
    shared_secrets: Option<SharedSecrets>,
    last_screen: LastScreen,
    /// The text arguments of the last step. A message may go on quoting them when screen text is removed.
    caller_text: String,
    /// Whether a picture would show a secret, as far as the last outline tells.
    is_secret_showing: bool,
    /// The first error in writing. `finish` returns it.
    failure: Option<Error>,
    is_finished: bool,
}

impl Recorder {
    /// For a session with this name, such as `mcp` or a test's.
    pub fn new(state_folder: impl Into<PathBuf>, name: &str) -> Self {
        Self(Arc::new(Mutex::new(State {
            state_folder: state_folder.into(),
            header: Header {
                name: name.to_owned(),
                started: String::new(),
                project: None,
                traced: false,
                by_agent: false,
            },
            trace_folder: None,
            redactor: Redactor::default(),
            writer: None,
            joined: None,
            last_screen: LastScreen::default(),
            shared_secrets: None,
            caller_text: String::new(),
            is_secret_showing: false,
            failure: None,
            is_finished: false,
        })))
    }

    /// Changes its name, as a [sibling](Self::sibling) may need.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.clone_into(&mut locked(&self.0).header.name);
        self
    }

    /// An observer for one call, whose step is shown with this label, such as a test's file and line.
    pub fn labelling(&self, label: String) -> impl Observer + use<> {
        let labeller = Labeller::new(Arc::new(self.clone()), self.redactor());
        labeller.set_label(label);
        labeller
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
        other.header = own.header.clone();
        other.trace_folder = own.trace_folder.clone();
        other.redactor = own.redactor.clone();
        other.is_secret_showing = own.is_secret_showing;
        drop(other);
        sibling
    }

    /// Adds to its name what it was for. Call this last, when the secrets that must be masked in it are known.
    pub fn describe(&self, purpose: &str) {
        let mut state = locked(&self.0);
        state.header.name = format!("{}: {purpose}", state.header.name);
        if state.writer.is_some() {
            let name = state.stored_name();
            state.write(SystemTime::now(), |writer| writer.rename(name));
        }
    }

    /// Ends the session, with the reason if the work failed. `None` if there was nothing to record.
    ///
    /// It fails if anything could not be written; no call does for that reason.
    pub fn finish(&self, failure: Option<&str>) -> Result<Option<Ended>> {
        locked(&self.0).finish(failure, false)
    }

    /// The same for work that a person has stopped, which is no failure.
    pub fn finish_stopped(&self) -> Result<Option<Ended>> {
        locked(&self.0).finish(None, true)
    }

    /// Ends the session, and deletes it.
    pub fn discard(&self) -> Result<()> {
        let mut state = locked(&self.0);
        state.is_finished = true;
        let folder = state.writer.take().map(|writer| writer.folder.clone());
        let Some(folder) = folder else { return Ok(()) };
        fs::remove_dir_all(&folder).map_err(|cause| Error::io("delete", &folder, &cause))
    }

    pub(crate) fn redactor(&self) -> Redactor {
        locked(&self.0).redactor.clone()
    }

    /// Creates the session's folder, and leaves the session to other processes.
    pub(super) fn create_and_leave(&self) -> Result<PathBuf> {
        let mut state = locked(&self.0);
        let folder = state.write(SystemTime::now(), |writer| Ok(writer.folder.clone()));
        state.is_finished = true;
        state.writer = None;
        folder.ok_or_else(|| state.failure.take().unwrap_or(Error::invalid("the session has already ended")))
    }

    pub(super) fn joining(state_folder: &Path, session: &SavedSession, secrets: Option<SharedSecrets>) -> Self {
        let recorder = Self::new(state_folder, "");
        let mut state = locked(&recorder.0);
        state.header = session.header.clone();
        state.joined = Some(session.folder.clone());
        state.shared_secrets = secrets;
        for event in session.steps() {
            let EventData::Step(step) = event.data else { continue };
            state.last_screen.advance(&step);
            // Until an outline says otherwise.
            state.is_secret_showing |= step.secret.is_some() && !step.is_password;
        }
        drop(state);
        recorder
    }

    pub(super) fn add_and_finish(&self, data: EventData) -> Result<()> {
        locked(&self.0).add(SystemTime::now(), data);
        self.finish(None).map(drop)
    }

    /// For a line of a flow that failed though no call did, with a PNG that shows why.
    pub(crate) fn add_failure(&self, error: &Error, label: Option<String>, is_allowed: bool, picture: Option<&[u8]>) {
        let mut state = locked(&self.0);
        let verdict = error.code().to_string();
        let message = state.redactor.text(error.message());
        let error = Some(message.clone());
        let mut saved =
            SavedStep { operation: "check".to_owned(), label, verdict, error, is_allowed, ..SavedStep::default() };
        if state.header.traced {
            let mut traced = StepTrace { result: message, ..StepTrace::default() };
            traced.after.picture =
                picture.filter(|_| !state.is_secret_showing).and_then(|png| state.save_picture(png, "png"));
            saved.trace = Some(traced);
        }
        state.add_step(SystemTime::now(), saved);
    }
}

impl State {
    fn stored_name(&self) -> String {
        truncate(self.redactor.text(&self.header.name), 200)
    }

    fn write<T>(&mut self, at: SystemTime, work: impl FnOnce(&mut Writer) -> io::Result<T>) -> Option<T> {
        if self.is_finished {
            return None;
        }
        let open = self.writer.take();
        // The name is masked only now, since building the patterns would double the time that a server takes to start.
        let create = || {
            if let Some(folder) = &self.joined {
                open::keep_open(folder);
                return Writer::resume(folder);
            }
            Writer::create(&self.state_folder, &Header { name: self.stored_name(), ..self.header.clone() }, at)
        };
        let writer = open.map_or_else(create, Ok);
        let written = writer.and_then(|writer| work(self.writer.insert(writer)));
        match written {
            Ok(value) => Some(value),
            Err(cause) => {
                self.failure.get_or_insert(Error::io("save a session in", &self.state_folder, &cause));
                None
            }
        }
    }

    fn add(&mut self, at: SystemTime, data: EventData) {
        self.write(at, |writer| writer.add(at, data));
    }

    fn add_step(&mut self, at: SystemTime, mut step: SavedStep) {
        // The line of a flow that taps a PIN pad names its key.
        let is_a_pin_key = step.secret.as_ref().is_some_and(|(parameter, _)| parameter == "target");
        step.label = step.label.filter(|_| !is_a_pin_key).map(|label| self.redactor.text(&label));
        self.last_screen.advance(&step);
        self.caller_text = step.arguments.values().filter_map(Value::as_str).collect::<Vec<_>>().join("\n");
        step.error = step.error.map(|message| self.without_screen(&message));
        self.add(at, EventData::Step(Box::new(step)));
    }

    fn without_screen(&self, text: &str) -> String {
        if self.header.traced {
            text.to_owned()
        } else {
            without_quotations(text.lines().next().unwrap_or_default(), &self.caller_text)
        }
    }

    fn save_picture(&mut self, picture: &[u8], extension: &str) -> Option<String> {
        self.write(SystemTime::now(), |writer| writer.save_picture(picture, extension))
    }

    fn trace(&mut self, step: &Step, saved: &SavedStep) -> StepTrace {
        // The call that types a secret masks it in its own outline, but the picture after it still shows the secret.
        // The two values are for the views before and after.
        let mut is_typed_openly = [false, saved.secret.is_some() && !saved.is_password].into_iter();
        let redactor = self.redactor.clone();
        step::traced(step, &redactor, |view: &View| {
            let is_in_outline = view.outline.as_ref().map(|outline| redactor.known(outline) != *outline);
            self.is_secret_showing =
                is_typed_openly.next() == Some(true) || is_in_outline.unwrap_or(self.is_secret_showing);
            let (image, _) = view.picture.as_ref().filter(|_| !self.is_secret_showing)?;
            self.save_picture(image.bytes(), "jpg")
        })
    }

    /// Gives the secrets of a joined session. If they are lost it ends, since nothing could be masked any more.
    fn share_secrets(&mut self, typed: Option<&str>) -> Vec<String> {
        let (Some(shared), Some(folder)) = (&self.shared_secrets, &self.joined) else { return Vec::new() };
        let secrets = shared.exchange(typed).unwrap_or_else(|cause| {
            _ = open::close(folder);
            let message = format!("the recording has ended before this command, since its secrets are lost: {cause}");
            self.failure.get_or_insert(Error::new(Code::Io, message).with_hint("`sessions start` begins another"));
            self.is_finished = true;
            Vec::new()
        });
        secrets.iter().for_each(|secret| _ = self.redactor.learn(secret));
        secrets
    }

    fn let_others_write(&mut self) {
        if self.joined.is_some() {
            self.writer = None;
        }
    }

    fn finish(&mut self, failure: Option<&str>, stopped: bool) -> Result<Option<Ended>> {
        self.let_others_write();
        if self.joined.is_none() && (self.writer.is_some() || failure.is_some()) {
            let failure = failure.map(|text| truncate(self.without_screen(&self.redactor.text(text)), LONGEST_LINE));
            self.add(SystemTime::now(), EventData::End { failure, stopped });
        }
        self.is_finished = true;
        let folder = self.writer.take().map(|writer| writer.folder.clone());
        if let Some(error) = self.failure.take() {
            return Err(error);
        }
        let Some(saved) = folder.as_deref().map(SavedSession::open).transpose()? else { return Ok(None) };
        let name = format!("{}-{}.html", output_file_stem(&saved.header.name), saved.id);
        let trace = self.trace_folder.as_ref().map(|folder| folder.join(name));
        if let Some(path) = &trace {
            write_file(path, false, trace::page(&saved).as_bytes())?;
        }
        Ok(Some(Ended { id: saved.id, trace }))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Err(error) = self.finish(None, false) {
            log::warn!("{error}");
        }
    }
}

impl Observer for Recorder {
    fn is_tracing(&self) -> bool {
        locked(&self.0).header.traced
    }

    fn hide(&self, secret: &str) {
        let mut state = locked(&self.0);
        state.redactor.learn(secret);
        state.share_secrets(Some(secret));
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
        // Text that a variable has made a secret is shared too, so that it has a number.
        let text = step.arguments.get("text").and_then(Value::as_str).filter(|text| state.redactor.knows(text));
        let shared_secrets = state.share_secrets(text);
        // Creates the session now, so that it starts when its first step did.
        state.write(step.started, |_| Ok(()));
        let mut saved = step::saved(&step, &state.redactor);
        state.last_screen.compare(&step, &mut saved);
        // Each process would number its own secrets from 0.
        if let Some((_, number)) = saved.secret.as_mut().filter(|(_, number)| *number != usize::MAX)
            && let Some(shared) = shared_secrets.iter().position(|secret| Some(&**secret) == step::typed(&step))
        {
            *number = shared;
        }
        if state.header.traced {
            saved.trace = Some(state.trace(&step, &saved));
        }
        state.add_step(step.started, saved);
        if let Some(failure) = step::failure(&step) {
            let text = state.redactor.text(&failure);
            state.add(SystemTime::now(), EventData::Problem { text });
        }
        state.let_others_write();
    }

    fn update(&self, update: &mut Update) {
        let mut state = locked(&self.0);
        mask(&mut update.news, &state.redactor);
        let clean = |text: &str| truncate(state.redactor.text(text.trim_end()), LONGEST_LINE);
        let data = match &update.news {
            News::Log(entry) => EventData::Log { text: clean(&entry.to_string()), level: entry.level },
            News::Output { text, .. } => EventData::Output { text: clean(&without_colour(text)) },
            News::Status { text, trouble: false, .. } => EventData::Note { text: clean(text) },
            News::Status { text, .. } => EventData::Problem { text: clean(text) },
            News::Problem(problem) => EventData::Problem { text: clean(&problem.to_string()) },
            _ => return,
        };
        state.add(SystemTime::now(), data);
        state.let_others_write();
    }
}

/// Masks secrets in the update itself, since others get it too, such as a task's stored output.
fn mask(news: &mut News, redactor: &Redactor) {
    match news {
        News::Log(entry) => entry.message = redactor.known(&entry.message),
        News::Problem(problem) => {
            for cause in &mut problem.causes {
                cause.message = redactor.known(&cause.message);
            }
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
