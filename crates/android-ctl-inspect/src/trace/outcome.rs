//! Waiting for a call to return or to throw.
//!
//! Watching for returns slows a thread, and before Android 10 the whole app, so it is done only while a call is open.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::Result;
use android_ctl_support::locked;

use super::{AfterCall, CallResult, MethodCall, TraceState, hooked_method::HookedMethod};
use crate::{
    background::Task,
    java::{Caller, Describer, Method, Value},
    jdwp::{Event, EventKind, EventRequest, Filter, Id, Location, Stop},
};

const MOST_OPEN: usize = 32;
/// The returns of other methods of its class stop the thread too.
const MOST_STOPS: u32 = 200;
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct OpenCall {
    state: Arc<TraceState>,
    /// Its thread, and its depth there.
    key: (Id, u32),
    start: Location,
    was_invoked_by_us: bool,
    /// `None` once it is recorded.
    pending: Mutex<Option<Pending>>,
}

struct Pending {
    call: MethodCall,
    afterwards: Option<AfterCall>,
    requests: Vec<EventRequest>,
    timer: Option<Task<()>>,
    stops: u32,
    /// The last exception, if nothing has returned since.
    exception: Option<String>,
}

impl TraceState {
    /// Whether the breakpoint was reached by a call that is open. Any other at that depth or deeper has ended unseen.
    pub(super) fn is_still_in(&self, key: (Id, u32), hooked: &HookedMethod) -> bool {
        let all: Vec<_> =
            locked(&self.open).values().filter(|open| open.key.0 == key.0 && open.key.1 >= key.1).cloned().collect();
        let mut is_looping = false;
        for open in all {
            let exception = locked(&open.pending).as_ref().and_then(|pending| pending.exception.clone());
            match exception {
                None if hooked.starts_with_a_loop && (open.key, open.start) == (key, hooked.method.start()) => {
                    is_looping = true
                }
                exception => open.has_thrown(exception),
            }
        }
        is_looping
    }

    pub(super) fn await_outcome(
        self: &Arc<Self>,
        key: (Id, u32),
        method: &Method,
        call: MethodCall,
        afterwards: Option<AfterCall>,
    ) {
        let pending = Mutex::new(Some(Pending {
            call,
            afterwards,
            requests: Vec::new(),
            timer: None,
            stops: 0,
            exception: None,
        }));
        let was_invoked_by_us = self.process.vm.is_invoking(key.0);
        let open = Arc::new(OpenCall { state: self.clone(), key, start: method.start(), was_invoked_by_us, pending });
        let count = {
            let mut all = locked(&self.open);
            all.insert(key, open.clone());
            all.len()
        };
        if count > MOST_OPEN {
            open.abandon("too many calls were open at once");
        } else if let Err(error) = open.watch() {
            open.abandon(error.message());
        }
    }
}

impl OpenCall {
    fn watch(self: &Arc<Self>) -> Result<()> {
        let request = |kind, filter| {
            let open = self.clone();
            let handler = move |stop: &_, event| {
                open.state.timed(|| open.on_event(stop, event).unwrap_or_else(|error| open.abandon(error.message())))
            };
            self.state.process.vm.request(kind, &[Filter::Thread(self.key.0), filter], handler)
        };
        let requests = vec![
            request(EventKind::Return, Filter::Class(self.start.class))?,
            request(EventKind::Exception, Filter::AnyException)?,
        ];
        let open = self.clone();
        let timer = Task::start(async move {
            tokio::time::sleep(CALL_TIMEOUT).await;
            tokio::task::spawn_blocking(move || {
                open.abandon("neither a return nor an exception was reported within 30 s")
            });
        })?;
        if let Some(pending) = &mut *locked(&self.pending) {
            pending.requests = requests;
            pending.timer = Some(timer);
        }
        Ok(())
    }

    fn on_event(&self, stop: &Arc<Stop>, event: Event) -> Result<()> {
        let process = &self.state.process;
        let value = match event {
            Event::Returned(_, raw) | Event::Threw(raw, _) => process.value(raw),
            _ => return Ok(()),
        };
        // It comes from another hook's body.
        if process.vm.is_invoking(stop.thread) && !self.was_invoked_by_us {
            return Ok(());
        }
        let thrown = if matches!(event, Event::Threw(..)) { Some(describe_exception(&value)?) } else { None };
        let (stops, earlier) = {
            let mut pending = locked(&self.pending);
            let Some(pending) = pending.as_mut() else { return Ok(()) };
            pending.stops += 1;
            (pending.stops, std::mem::replace(&mut pending.exception, thrown.clone()))
        };
        match (process.vm.depth(stop.thread)?.checked_sub(self.key.1), event, thrown) {
            (Some(0), Event::Returned(at, _), _) if at.is_in(&self.start) => self.finish(Some(stop), Ok(value)),
            (None, ..) | (Some(0), Event::Returned(..), _) => self.has_thrown(earlier),
            (Some(above), Event::Threw(_, catcher), Some(exception)) if self.escapes(above, catcher)? => {
                self.finish(Some(stop), Err(exception))
            }
            _ if stops >= MOST_STOPS => self.abandon("it made over 200 calls within its class"),
            _ => {}
        }
        Ok(())
    }

    /// Whether an exception certainly passes the call. Native code on the way may catch it without a trace.
    fn escapes(&self, frames_above: u32, catcher: Option<Location>) -> Result<bool> {
        let frames = self.state.process.vm.frames(self.key.0, frames_above + 1)?;
        let may_catch = |at: usize, frame: &Location| {
            at > 0 && frame.is_native() || catcher.is_some_and(|catcher| catcher.is_in(frame))
        };
        Ok(!frames.iter().enumerate().any(|(at, (_, frame))| may_catch(at, frame)))
    }

    /// For a call that is over, and did not return. ART reports an exception only where it was made.
    fn has_thrown(&self, last_seen: Option<String>) {
        match last_seen {
            Some(exception) => self.finish(None, Err(exception)),
            None => self.abandon("it did not return, so it threw an exception that the runtime did not report"),
        }
    }

    fn close(&self) -> Option<(MethodCall, Option<AfterCall>)> {
        let Pending { call, afterwards, .. } = locked(&self.pending).take()?;
        locked(&self.state.open).remove(&self.key);
        Some((call, afterwards))
    }

    /// `stop` is given if the thread is still within the call.
    fn finish(&self, stop: Option<&Arc<Stop>>, ending: CallResult) {
        let Some((mut call, afterwards)) = self.close() else { return };
        call.ended = true;
        match &ending {
            Ok(value) if value.raw() == Value::VOID.raw() => {}
            Ok(value) => call.returned = call.or_note(Describer::brief().describe(value, self.state.settings.depth)),
            Err(exception) => call.threw = Some(exception.clone()),
        }
        if let Some(afterwards) = afterwards {
            let process = self.state.process.clone();
            let caller = match stop {
                Some(stop) => Caller::at(process, stop),
                None => Caller::new(process, false),
            };
            call.add(afterwards(caller, ending));
        }
        self.state.body.record(call);
    }

    pub(super) fn abandon(&self, why: &str) {
        let exception = locked(&self.pending).as_ref().and_then(|pending| pending.exception.clone());
        let Some((mut call, _)) = self.close() else { return };
        let last = exception.map(|exception| format!("; the last exception in it was {exception}")).unwrap_or_default();
        call.errors.push(format!("its end was not seen: {why}{last}"));
        self.state.body.record(call);
    }
}

fn describe_exception(exception: &Value) -> Result<String> {
    let Value::Object(exception) = exception else { return Ok(String::new()) };
    Ok(match exception.class_and_message()? {
        (class, Some(message)) => format!("{class}: {message}"),
        (class, None) => class,
    })
}
