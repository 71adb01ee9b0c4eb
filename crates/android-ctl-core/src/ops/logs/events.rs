//! Polling and following events.

use std::{pin::pin, time::Duration};

use android_ctl_support::Wait;
use schemars::JsonSchema;
use serde::Serialize;

use super::history::{EventHistory, HISTORY_FILE};
use crate::{
    android::{
        self,
        event::Event,
        events::{self, EventKind},
    },
    engine::{Context, News, Operation, Stream, operation},
    types::{Category, Code, Error, Info, Outcome, Report, Result, Risk, Scope},
};

/// How often the device list is looked at. The device's own events need no polling.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Events, and where to go on from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EventBatch {
    /// Oldest first.
    pub events: Vec<Event>,
    /// The `cursor` for the next call.
    pub cursor: u32,
    /// How many events after the given cursor are no longer kept. A `gap` event marks those that were never seen.
    pub dropped: u32,
    /// Whether more are waiting than the limit allowed.
    pub more: bool,
    #[serde(skip)]
    was_streamed: bool,
}

impl EventBatch {
    fn position(&self) -> String {
        let dropped = if self.dropped > 0 { format!("; {} events were dropped", self.dropped) } else { String::new() };
        format!("cursor: {}{dropped}{}", self.cursor, if self.more { "; more are waiting" } else { "" })
    }
}

impl Report for EventBatch {
    fn text(&self) -> String {
        self.events.iter().map(|event| format!("{event}\n")).collect::<String>() + &self.position()
    }

    fn closing(&self) -> Option<String> {
        self.was_streamed.then(|| self.position())
    }
}

/// Keeps the history up to date for one call.
struct Collector<'a> {
    cx: &'a Context,
    device: Option<Context>,
    /// A `logcat` that prints whenever the device has a new event.
    notifier: Option<Stream>,
    /// Whether the device's log has been read since it was last seen to be attached.
    is_caught_up: bool,
    /// Events up to this one were in that log already, and may be old.
    backlog_end: u32,
}

impl<'a> Collector<'a> {
    fn new(cx: &'a Context) -> Self {
        Self { cx, device: None, notifier: None, is_caught_up: false, backlog_end: 0 }
    }

    /// The events after `cursor`, or else the last ones. The device's log is read only if `has_new_events`.
    async fn collect(&mut self, cursor: Option<u32>, limit: usize, has_new_events: bool) -> Result<EventBatch> {
        let cx = self.cx;
        let session = self.cx.session()?;
        let (source, listed) = match session.adb_server() {
            Ok(server) => (server.address(), server.devices().await?),
            Err(_) => (String::new(), session.connector().devices().await?),
        };
        if self.device.is_none() && listed.iter().any(|entry| entry.is_ready()) {
            self.device = unless_absent(session.device().await)?.map(|device| cx.on(device));
        }
        let serial = self.device.as_ref().map(|device| device.device.identity().device);
        let is_attached = listed.iter().any(|entry| Some(&entry.serial) == serial.as_ref() && entry.is_ready());
        self.is_caught_up &= is_attached;
        let reachable =
            self.device.as_ref().zip(serial.as_ref()).filter(|_| is_attached && (has_new_events || !self.is_caught_up));
        let updating = async {
            let stored: EventHistory = cx.store().load(HISTORY_FILE)?.unwrap_or_default();
            let mut history = stored.clone();
            history.note_devices(&source, &listed);
            while let Some((device, serial)) = reachable
                && let Some([log]) = unless_absent(device.query([events::since(history.read_up_to(serial))]).await)?
            {
                android::check("logcat", &log)?;
                let is_whole = history.note_log(serial, &log.text());
                if !self.is_caught_up {
                    self.backlog_end = history.last_id;
                }
                self.is_caught_up = is_whole;
                if is_whole {
                    break;
                }
            }
            if history != stored && !cx.is_dry_run() {
                cx.store().save(HISTORY_FILE, &history)?;
            }
            Ok(history)
        };
        batch(cx.in_turn(updating).await?, serial.or(session.bound_serial()), cursor, limit)
    }

    /// Waits a moment, and returns whether the device may have new events.
    async fn pause(&mut self) -> Result<bool> {
        let Some(notifier) = &mut self.notifier else {
            tokio::time::sleep(POLL_INTERVAL).await;
            if let Some(device) = &self.device {
                self.notifier = unless_absent(device.watch(events::follow()).await)?.map(Stream::however_quiet);
            }
            return Ok(true);
        };
        let signal = tokio::time::timeout(POLL_INTERVAL, notifier.bytes()).await;
        if matches!(signal, Ok(Ok(None) | Err(_))) {
            self.notifier = None;
        }
        Ok(signal.is_ok())
    }
}

/// Turns a lost device into `None`. That is reported as an event, and not as a failure.
fn unless_absent<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.code(), Code::NoDevice | Code::Disconnected) => Ok(None),
        result => result.map(Some),
    }
}

fn batch(history: EventHistory, device: Option<String>, cursor: Option<u32>, limit: usize) -> Result<EventBatch> {
    if cursor.is_some_and(|cursor| cursor > history.last_id) {
        return Err(Error::invalid("that cursor was never given out").with_hint("call without one to start again"));
    }
    let oldest = history.events.front().map_or(0, |event| event.id.saturating_sub(1));
    let is_wanted = |event: &Event| {
        event.id > cursor.unwrap_or(0) && (event.is_about_presence() || Some(&event.device) == device.as_ref())
    };
    let mut events: Vec<_> = history.events.into_iter().filter(is_wanted).collect();
    if cursor.is_none() {
        events.drain(..events.len().saturating_sub(limit));
    }
    let more = events.len() > limit;
    events.truncate(limit);
    let dropped = oldest.saturating_sub(cursor.unwrap_or(oldest));
    Ok(EventBatch {
        cursor: events.last().filter(|_| more).map_or(history.last_id, |event| event.id),
        events,
        dropped,
        more,
        was_streamed: false,
    })
}

operation! {
    /// Get what has happened since a cursor: foreground changes, screen on and off, crashes, ANRs, attach and detach.
    ///
    /// Without a cursor it gives the latest. The last thousand are kept, also between processes.
    ///
    /// Keywords: what happened.
    Events as Session::events {}
    optional {
        /// From the last result.
        cursor: u32,
        /// If there is none yet, wait this long for one.
        wait_ms: u32,
        /// Default: 50.
        limit: u32,
    }
}

impl Operation for Events {
    type Output = EventBatch;
    const INFO: Info = Info::new("events", Category::Logs, Risk::Read).positional(1).scope(Scope::Session);

    async fn run(self, cx: &Context) -> Result<Outcome<EventBatch>> {
        let limit = super::limit(self.limit, 50)?;
        let mut collector = Collector::new(cx);
        let wait = Wait::up_to(Duration::from_millis(self.wait_ms.unwrap_or(0).into()));
        let mut batch = collector.collect(self.cursor, limit, true).await?;
        while !cx.is_dry_run() && batch.events.is_empty() && batch.dropped == 0 && !wait.is_over() {
            let has_new_events = collector.pause().await?;
            batch = collector.collect(Some(batch.cursor), limit, has_new_events).await?;
        }
        Ok(Outcome::observed(batch))
    }
}

operation! {
    /// Follow events as they happen, also while the device comes and goes.
    ///
    /// On the command line and as a stream it runs until it is told to end; otherwise for ten seconds.
    ///
    /// Keywords: watch events, monitor events.
    FollowEvents as Session::follow_events {}
    optional {
        /// End at the first event of this kind, and fail if none comes.
        expect: EventKind,
        /// Start after this cursor. Default: now.
        cursor: u32,
        /// For how long. With `expect`, the default is the timeout, if one is set.
        duration_ms: u32,
    }
}

impl Operation for FollowEvents {
    type Output = EventBatch;
    const INFO: Info = Info::new("follow_events", Category::Logs, Risk::Read).scope(Scope::Session);

    async fn run(self, cx: &Context) -> Result<Outcome<EventBatch>> {
        const KEPT: usize = 100;
        let mut collector = Collector::new(cx);
        let cursor = self.cursor.unwrap_or(collector.collect(None, 1, true).await?.cursor);
        let mut all = EventBatch { cursor, was_streamed: true, ..EventBatch::default() };
        let mut has_new_events = false;
        let mut time_is_up = pin!(cx.time_is_up(self.duration_ms, self.expect.is_some()));
        let mut is_last_read = false;
        loop {
            let batch = collector.collect(Some(all.cursor), usize::MAX, has_new_events).await?;
            (all.cursor, all.dropped) = (batch.cursor, all.dropped.saturating_add(batch.dropped));
            for event in batch.events {
                cx.tell(News::Event(event.clone())).await;
                let is_new = self.cursor.is_some()
                    || event.id > collector.backlog_end
                    || event.is_about_presence()
                    || event.kind == EventKind::Gap;
                let end = (is_new && Some(event.kind) == self.expect).then_some(event.id);
                all.events.push(event);
                let excess = all.events.len().saturating_sub(KEPT);
                all.events.drain(..excess);
                // A caller that watches the stream has seen them already.
                if !cx.is_watched() {
                    all.dropped += excess as u32;
                }
                if let Some(cursor) = end {
                    return Ok(Outcome::observed(EventBatch { cursor, ..all }));
                }
            }
            if is_last_read {
                break;
            }
            tokio::select! {
                signal = collector.pause() => has_new_events = signal?,
                // What happened just before the end would otherwise be missed.
                () = &mut time_is_up => (has_new_events, is_last_read) = (true, true),
            }
        }
        match self.expect.filter(|_| !cx.is_dry_run()) {
            Some(kind) => Err(Error::new(Code::ExpectationFailed, format!("no {kind} event came"))
                .with_streamed_view(all.text())
                .with_detail("events", all)),
            None => Ok(Outcome::observed(all)),
        }
    }
}
