//! Listing saved sessions, and reading one's events and problems.

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation, Report},
    for_terminal, quoted,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Event, Saved,
    digest::{Digest, SessionProblem, SessionSummary, last},
    reading,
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
    lines.reduce(|text, line| text + "\n" + &line).unwrap_or_else(|| otherwise.to_owned())
}

impl SessionSummary {
    pub(super) fn line(&self) -> String {
        let Self { id, name, steps, problems, .. } = self;
        let traced = if self.traced { ", traced" } else { "" };
        format!("{id} {} {}; steps: {steps}, problems: {problems}{traced}", quoted(name), self.state.name())
    }
}

/// List the saved sessions, newest first: dev sessions, MCP connections, flows and tests.
///
/// An id starts with its time in UTC. An agent sees only the sessions of its own project.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct ListSessions {
    /// Default: 20.
    limit: Option<u32>,
}

/// Saved sessions.
#[derive(Serialize, JsonSchema)]
pub(super) struct SessionList {
    /// Newest first.
    items: Vec<SessionSummary>,
    /// How many there are.
    total: usize,
    /// Why each of the others cannot be read.
    unreadable: Vec<String>,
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
    const INFO: Info = reading("list_sessions").positional(0);

    async fn run(self, cx: &Context) -> Result<Outcome<SessionList>> {
        let (limit, mut unreadable) = (limit(self.limit, 20)?, Vec::new());
        let all: Vec<_> =
            Saved::all(cx)?.flat_map(|saved| saved.map_err(|why| unreadable.push(why.to_string()))).collect();
        let items = all.iter().take(limit).map(|saved| Digest::of(saved).summary).collect();
        Ok(Outcome::observed(SessionList { items, total: all.len(), unreadable }))
    }
}

/// One event of a saved session.
#[derive(Serialize, JsonSchema)]
pub(super) struct SessionEvent {
    /// From 1. The oldest events of a very long session are dropped.
    number: u64,
    /// Since the session's start.
    at_ms: u64,
    /// One of step, log, output, note and problem.
    kind: &'static str,
    /// What happened.
    text: String,
}

impl From<Event> for SessionEvent {
    fn from(Event { number, at_ms, what }: Event) -> Self {
        Self { number, at_ms, kind: what.kind(), text: what.to_string() }
    }
}

impl SessionEvent {
    pub(super) fn line(&self) -> String {
        format!("#{} {:.1}s {}: {}", self.number, self.at_ms as f64 / 1000.0, self.kind, self.text)
    }
}

/// Show how a saved session went, with its last steps.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct ShowSession {
    /// Its id, or the end of that. Default: the last.
    id: Option<String>,
}

/// A saved session, and how it went.
#[derive(Serialize, JsonSchema)]
pub(super) struct ShownSession {
    /// The session.
    session: SessionSummary,
    /// Its last events, without its log and output.
    last_events: Vec<SessionEvent>,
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
    const INFO: Info = reading("show_session");

    async fn run(self, cx: &Context) -> Result<Outcome<ShownSession>> {
        let saved = Saved::find(cx, self.id.as_deref())?;
        let last_events = last(saved.steps(), STEPS_SHOWN).into_iter().map(Into::into).collect();
        Ok(Outcome::observed(ShownSession { session: Digest::of(&saved).summary, last_events }))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Step,
    Log,
    Output,
    Note,
    Problem,
}

/// Page through a saved session's events: its calls, the app's log, the dev command's output, notes and problems.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct SessionEvents {
    /// Its id, or the end of that. Default: the last.
    id: Option<String>,
    /// Only the events after the one of this number.
    cursor: Option<u32>,
    /// Only this kind.
    kind: Option<Kind>,
    /// Only those that contain this, in any letter case.
    search: Option<String>,
    /// The last ones, and not the first.
    tail: Option<bool>,
    /// Default: 100.
    limit: Option<u32>,
}

/// A page of a session's events.
#[derive(Serialize, JsonSchema)]
pub(super) struct SessionPage {
    /// The session.
    id: String,
    /// Oldest first.
    events: Vec<SessionEvent>,
    /// Give this to read on.
    cursor: u64,
    /// Whether more follow already.
    more: bool,
}

impl Report for SessionPage {
    fn text(&self) -> String {
        let more = self.more.then(|| format!("more follow: give `cursor` {}", self.cursor));
        lines_or(self.events.iter().map(SessionEvent::line).chain(more), "no events")
    }
}

impl Operation for SessionEvents {
    type Output = SessionPage;
    const INFO: Info = reading("session_events");

    async fn run(self, cx: &Context) -> Result<Outcome<SessionPage>> {
        let (limit, after) = (limit(self.limit, 100)?, self.cursor.map_or(0, u64::from));
        let (saved, search) = (Saved::find(cx, self.id.as_deref())?, self.search.map(|text| text.to_lowercase()));
        let kind = serde_json::json!(self.kind);
        let mut wanted =
            saved.events(after).filter(|event| kind.is_null() || kind == event.what.kind()).filter(|event| {
                search.as_ref().is_none_or(|search| event.what.to_string().to_lowercase().contains(search))
            });
        let page =
            if self.tail == Some(true) { last(wanted.by_ref(), limit) } else { wanted.by_ref().take(limit).collect() };
        let (cursor, more) = (page.back().map_or(after, |event| event.number), wanted.next().is_some());
        Ok(Outcome::observed(SessionPage {
            id: saved.id,
            events: page.into_iter().map(Into::into).collect(),
            cursor,
            more,
        }))
    }
}

/// List what went wrong in a saved session: crashes, ANRs, framework errors, lost links and failed calls.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct SessionProblems {
    /// Its id, or the end of that. Default: the last.
    id: Option<String>,
}

/// What went wrong in a session.
#[derive(Serialize, JsonSchema)]
pub(super) struct SessionProblemList {
    /// The last hundred different ones, oldest first.
    problems: Vec<SessionProblem>,
}

impl Report for SessionProblemList {
    fn text(&self) -> String {
        lines_or(self.problems.iter().map(SessionProblem::line), "the session has no problems")
    }
}

impl Operation for SessionProblems {
    type Output = SessionProblemList;
    const INFO: Info = reading("session_problems");

    async fn run(self, cx: &Context) -> Result<Outcome<SessionProblemList>> {
        Ok(Outcome::observed(SessionProblemList {
            problems: Digest::of(&Saved::find(cx, self.id.as_deref())?).problems,
        }))
    }
}
