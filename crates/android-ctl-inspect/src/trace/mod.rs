//! Stopping at a method in one process: the part of a hook that lives in the app.

mod entry;
mod hold_time;
mod hooked_method;
mod outcome;
mod slots;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Code, Error, Result, record};
use android_ctl_support::{locked, text::printable};
use serde::Deserialize;
use serde_json::Value as Json;

pub(crate) use self::hold_time::TOO_SLOW;
use self::{hold_time::HoldTime, hooked_method::HookedMethod, outcome::OpenCall};
use crate::{
    dex::flags,
    java::{Argument, Caller, Class, Method, Process, Value, names::MethodName},
    jdwp::{Event, EventKind, EventRequest, Filter, Id},
};

/// How long the thread that loaded a class is held while its hook is armed.
const ARMING_TIMEOUT: Duration = Duration::from_secs(1);

record! {
    /// One call of a hooked method.
    #[derive(Default, Deserialize)]
    MethodCall {
        /// The hook's id.
        hook: String,
        /// When it was entered, in UTC by this computer's clock.
        time: String,
        /// The process's name.
        process: String,
        /// The process's id.
        pid: u32,
        /// The thread's name.
        thread: String,
        /// Which overload it was.
        method: String,
        /// The arguments, as the app gave them. Absent if they could not be read.
        args: Option<Vec<Json>>,
        /// Whether it was seen to return or to throw.
        ended: bool,
        /// Its result. Absent for a method that has none.
        #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
        returned: Option<Json>,
        /// The exception that it ended with.
        threw: Option<String>,
        /// What the hook changed.
        changes: Vec<String>,
        /// What the hook's script logged.
        log: Vec<String>,
        /// What went wrong in the hook. The app went on regardless.
        errors: Vec<String>,
    }
}

fn even_null<'de, D: serde::Deserializer<'de>>(stored: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(stored).map(Some)
}

/// A call that has just been entered.
pub(crate) struct EnteredCall {
    pub(crate) caller: Caller,
    pub(crate) thread: (Id, String),
    pub(crate) method: Method,
    pub(crate) this: Value,
    pub(crate) arguments: Vec<Value>,
}

/// A result, or an exception's class and message.
pub(crate) type CallResult = Result<Value, String>;
pub(crate) type AfterCall = Box<dyn FnOnce(Caller, CallResult) -> Remarks + Send>;

/// What goes into a call's record.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(crate) changes: Vec<String>,
    pub(crate) log: Vec<String>,
    pub(crate) errors: Vec<String>,
}

/// What a body wants done with a call.
#[derive(Default)]
pub(crate) struct Edits {
    pub(crate) arguments: Vec<(usize, Argument)>,
    pub(crate) returns: Option<Argument>,
    pub(crate) remarks: Remarks,
    pub(crate) afterwards: Option<AfterCall>,
}

/// What a hook does, and where its records go.
pub(crate) trait HookBody: Send + Sync + 'static {
    /// Refuses a method that it cannot be applied to.
    fn check(&self, _process: &Arc<Process>, _method: &Method) -> Result<()> {
        Ok(())
    }

    fn enter(&self, entry: EnteredCall) -> Edits;

    fn record(&self, call: MethodCall);
}

#[derive(Clone)]
pub(crate) enum Progress {
    /// The class is not loaded.
    Waiting,
    Armed(Vec<String>),
    Failed(Error),
    TooHot,
}

/// A hook that is set in one process. Dropping this removes it.
pub(crate) struct Trace(Arc<TraceState>);

pub(crate) struct TraceSettings {
    pub(crate) method: MethodName,
    pub(crate) depth: u32,
    pub(crate) wants_results: bool,
}

struct TraceState {
    process: Arc<Process>,
    settings: TraceSettings,
    body: Box<dyn HookBody>,
    progress: Mutex<Progress>,
    /// `None` once it is taken off.
    requests: Mutex<Option<Vec<EventRequest>>>,
    classes: Mutex<Vec<Id>>,
    /// By thread and depth.
    open: Mutex<HashMap<(Id, u32), Arc<OpenCall>>>,
    hold_time: Mutex<HoldTime>,
}

impl Trace {
    pub(crate) fn set(process: Arc<Process>, settings: TraceSettings, body: impl HookBody) -> Result<Self> {
        let requests = Mutex::new(Some(Vec::new()));
        let progress = Mutex::new(Progress::Waiting);
        let trace = Self(Arc::new(TraceState {
            process,
            settings,
            body: Box::new(body),
            progress,
            requests,
            classes: Mutex::default(),
            open: Mutex::default(),
            hold_time: Mutex::default(),
        }));
        let state = trace.0.clone();
        let on_class_prepared = move |_: &_, event| {
            if let Event::Prepared(kind, id) = event
                && let Err(error) = state.process.class((kind, id)).and_then(|class| state.arm(&class, ARMING_TIMEOUT))
            {
                *locked(&state.progress) = Progress::Failed(error);
            }
        };
        let name = &trace.0.settings.method.class;
        // Watch for new classes before listing the loaded ones, so that none is missed in between.
        let request =
            trace.0.process.vm.request(EventKind::ClassPrepare, &[Filter::ClassNamed(name)], on_class_prepared)?;
        trace.0.keep(request);
        for (class, _) in &trace.0.process.loaded(name)? {
            trace.0.arm(class, Duration::MAX)?;
        }
        Ok(trace)
    }

    pub(crate) fn progress(&self) -> Progress {
        locked(&self.0.progress).clone()
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.0.remove();
    }
}

impl TraceState {
    fn keep(&self, request: EventRequest) {
        if let Some(requests) = &mut *locked(&self.requests) {
            requests.push(request);
        }
    }

    fn remove(&self) {
        let requests = locked(&self.requests).take();
        drop(requests);
        let open = std::mem::take(&mut *locked(&self.open));
        for call in open.into_values() {
            call.abandon("the hook or the process ended first");
        }
    }

    fn arm(self: &Arc<Self>, class: &Arc<Class>, timeout: Duration) -> Result<()> {
        // Held throughout, so that neither the class's first caller nor ours goes on before it is armed.
        let mut armed = locked(&self.classes);
        if armed.contains(&class.id) {
            return Ok(());
        }
        let methods = self.methods_in(class)?;
        for method in &methods {
            self.body.check(&self.process, method)?;
        }
        let titles = methods.iter().map(Method::title).collect();
        let timeout = timeout / methods.len().max(1) as u32;
        for method in methods {
            let state = self.clone();
            let start = method.start();
            let hooked = HookedMethod::of(&self.process, method, timeout)?;
            let handler = move |stop: &_, _| state.timed(|| state.enter(stop, &hooked));
            self.keep(self.process.vm.request(EventKind::Breakpoint, &[Filter::At(start)], handler)?);
        }
        armed.push(class.id);
        let mut progress = locked(&self.progress);
        if !matches!(*progress, Progress::TooHot) {
            *progress = Progress::Armed(titles);
        }
        Ok(())
    }

    fn methods_in(&self, class: &Arc<Class>) -> Result<Vec<Method>> {
        let wanted = &self.settings.method;
        let is_meant = |method: &Method| wanted.means(&method.member.name, &method.member.signature);
        let declared = self.process.declared_methods(class)?;
        let (lacking, hookable): (Vec<_>, Vec<_>) = declared
            .iter()
            .filter(|method| is_meant(method))
            .cloned()
            .partition(|method| method.member.has(flags::NATIVE | flags::ABSTRACT));
        let refusal =
            |method: &Method, why: &str| Error::new(Code::Unsupported, format!("{} {why}", printable(&method.title())));
        match lacking.first() {
            _ if !hookable.is_empty() => Ok(hookable),
            Some(method) if method.member.has(flags::NATIVE) => {
                Err(refusal(method, "is native code, which is out of reach"))
            }
            Some(method) => Err(refusal(method, "has no body").with_hint("hook a class that implements it")),
            None => {
                let inherited = self.process.methods(class, |member| wanted.means(&member.name, &member.signature))?;
                let Some(inherited) = inherited.first() else { return Err(wanted.missing_among(&declared)) };
                Err(wanted.missing().with_hint(format!("it inherits one: hook {}", printable(&inherited.title()))))
            }
        }
    }
}
