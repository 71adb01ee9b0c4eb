//! Listing saved sessions, and reading one's events and problems.

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation, Report},
    choice, for_terminal, operation, quoted, record,
};

use super::{
    Event, SavedSession, session_operation,
    summary::{Overview, SessionProblem, SessionSummary, last},
};

const LARGEST_LIMIT: u32 = 10_000;
const STEPS_SHOWN: usize = 20;

fn limit(given: Option<u32>, default: u32) -> Result<usize> {
    match given.unwrap_or(default) {
        limit @ 1..=LARGEST_LIMIT => Ok(limit as usize),
        _ => Err(Error::invalid(format!("`limit` must be from 1 to {LARGEST_LIMIT}"))),
    }
}

fn lines_or(lines: impl Iterator<Item = String>, otherwise: &str) -> String {
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() { otherwise.to_owned() } else { lines.join("\n") }
}

impl SessionSummary {
    pub(super) fn line(&self) -> String {
        let Self { id, name, steps, problems, .. } = self;
        let traced = if self.traced { ", traced" } else { "" };
        format!("{id} {} {}; steps: {steps}, problems: {problems}{traced}", quoted(name), self.state)
    }
}

operation! {
    /// List the saved sessions, newest first: dev sessions, MCP connections, flows and tests.
    ///
    /// An id starts with its time in UTC. An agent sees only the sessions of its own project.
    ///
    /// Keywords: history, past runs, previous sessions.
    ListSessions {}
    optional {
        /// Default: 20.
        limit: u32,
    }
}

record! {
    /// Saved sessions.
    SessionList {
        /// Newest first.
        items: Vec<SessionSummary>,
        /// How many there are.
        total: usize,
        /// Why each of the others cannot be read.
        unreadable: Vec<String>,
    }
}

impl Report for SessionList {
    fn text(&self) -> String {
        let more = self.total.checked_sub(self.items.len()).filter(|more| *more > 0);
        let lines =
            self.items.iter().map(SessionSummary::line).chain(more.map(|more| format!("{more} more: raise `limit`")));
        lines_or(lines.chain(self.unreadable.iter().cloned()), "no session has been saved")
    }
}

impl Operation for ListSessions {
    type Output = SessionList;
    const INFO: Info = session_operation("list_sessions").positional(0);

    async fn run(self, cx: &Context) -> Result<Outcome<SessionList>> {
        let limit = limit(self.limit, 20)?;
        let mut all = Vec::new();
        let mut unreadable = Vec::new();
        for saved in SavedSession::all(cx)? {
            match saved {
                Ok(saved) => all.push(saved),
                Err(error) => unreadable.push(error.to_string()),
            }
        }
        let items = all.iter().take(limit).map(|saved| Overview::of(saved).summary).collect();
        Ok(Outcome::observed(SessionList { items, total: all.len(), unreadable }))
    }
}

record! {
    /// One event of a saved session.
    SessionEvent {
        /// From 1. The oldest events of a very long session are dropped.
        number: u64,
        /// Since the session's start.
        at_ms: u64,
        /// One of step, log, output, note and problem.
        kind: String,
        /// What happened.
        text: String,
    }
}

impl From<Event> for SessionEvent {
    fn from(Event { number, at_ms, data }: Event) -> Self {
        Self { number, at_ms, kind: data.kind().to_string(), text: data.to_string() }
    }
}

impl SessionEvent {
    pub(super) fn line(&self) -> String {
        format!("#{} {:.1}s {}: {}", self.number, self.at_ms as f64 / 1000.0, self.kind, self.text)
    }
}

operation! {
    /// Show how a saved session went, with its last steps.
    ///
    /// Keywords: last session.
    ShowSession {}
    optional {
        /// Its id, or the end of that. Default: the last.
        id: String,
    }
}

record! {
    /// A saved session, and how it went.
    ShownSession {
        /// The session.
        session: SessionSummary,
        /// Its last events, without its log and output.
        last_events: Vec<SessionEvent>,
    }
}

impl Report for ShownSession {
    fn text(&self) -> String {
        let SessionSummary { started, devices, .. } = &self.session;
        let on = devices.iter().map(|device| format!(", on {}", quoted(device))).collect::<String>();
        let head = [self.session.line(), format!("started {}{on}", for_terminal(started))];
        lines_or(head.into_iter().chain(self.last_events.iter().map(SessionEvent::line)), "")
    }
}

impl Operation for ShowSession {
    type Output = ShownSession;
    const INFO: Info = session_operation("show_session");

    async fn run(self, cx: &Context) -> Result<Outcome<ShownSession>> {
        let saved = SavedSession::find(cx, self.id.as_deref())?;
        let last_events = last(saved.steps(), STEPS_SHOWN).into_iter().map(Into::into).collect();
        Ok(Outcome::observed(ShownSession { session: Overview::of(&saved).summary, last_events }))
    }
}

choice! {
    /// What an event of a session is.
    SessionEventKind {
        /// A call.
        Step,
        /// An entry of the app's log.
        Log,
        /// Output of the dev command.
        Output,
        /// A status, or the session's end.
        Note,
        /// A crash, an ANR or other trouble.
        Problem,
    }
}

operation! {
    /// Page through a saved session's events: its calls, the app's log, the dev command's output, notes and problems.
    ///
    /// Keywords: timeline.
    SessionEvents {}
    optional {
        /// Its id, or the end of that. Default: the last.
        id: String,
        /// Only the events after the one of this number.
        cursor: u32,
        /// Only this kind.
        kind: SessionEventKind,
        /// Only those that contain this, in any letter case.
        search: String,
        /// The last ones, and not the first.
        tail: bool,
        /// Default: 100.
        limit: u32,
    }
}

record! {
    /// A page of a session's events.
    SessionPage {
        /// The session.
        id: String,
        /// Oldest first.
        events: Vec<SessionEvent>,
        /// Give this to read on.
        cursor: u64,
        /// Whether more follow already.
        more: bool,
    }
}

impl Report for SessionPage {
    fn text(&self) -> String {
        let more = self.more.then(|| format!("more follow: give `cursor` {}", self.cursor));
        lines_or(self.events.iter().map(SessionEvent::line).chain(more), "no events")
    }
}

impl Operation for SessionEvents {
    type Output = SessionPage;
    const INFO: Info = session_operation("session_events");

    async fn run(self, cx: &Context) -> Result<Outcome<SessionPage>> {
        let limit = limit(self.limit, 100)?;
        let after = self.cursor.map_or(0, u64::from);
        let saved = SavedSession::find(cx, self.id.as_deref())?;
        let search = self.search.map(|text| text.to_lowercase());
        let mut wanted = saved.events(after).filter(|event| {
            self.kind.is_none_or(|kind| kind == event.data.kind())
                && search.as_ref().is_none_or(|search| event.data.to_string().to_lowercase().contains(search))
        });
        let page =
            if self.tail == Some(true) { last(wanted.by_ref(), limit) } else { wanted.by_ref().take(limit).collect() };
        let cursor = page.back().map_or(after, |event| event.number);
        let more = wanted.next().is_some();
        Ok(Outcome::observed(SessionPage {
            id: saved.id,
            events: page.into_iter().map(Into::into).collect(),
            cursor,
            more,
        }))
    }
}

operation! {
    /// List what went wrong in a saved session: crashes, ANRs, framework errors, lost links and failed calls.
    ///
    /// Keywords: session failures.
    SessionProblems {}
    optional {
        /// Its id, or the end of that. Default: the last.
        id: String,
    }
}

record! {
    /// What went wrong in a session.
    SessionProblemList {
        /// The last hundred different ones, oldest first.
        problems: Vec<SessionProblem>,
    }
}

impl Report for SessionProblemList {
    fn text(&self) -> String {
        lines_or(self.problems.iter().map(SessionProblem::line), "the session has no problems")
    }
}

impl Operation for SessionProblems {
    type Output = SessionProblemList;
    const INFO: Info = session_operation("session_problems");

    async fn run(self, cx: &Context) -> Result<Outcome<SessionProblemList>> {
        let saved = SavedSession::find(cx, self.id.as_deref())?;
        Ok(Outcome::observed(SessionProblemList { problems: Overview::of(&saved).problems }))
    }
}
