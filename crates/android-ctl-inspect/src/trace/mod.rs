//! Stopping at a method in one process: the part of a hook that lives in the app.

mod entry;
mod heat;
mod outcome;
mod shape;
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

pub(crate) use self::heat::TOO_HOT;
use self::{heat::Heat, outcome::OpenCall, shape::Shape};
use crate::{
    dex::flags,
    java::{Argument, Caller, Class, Method, Process, Value, names::MethodName},
    jdwp::{Event, Filter, Id, Kind, Request},
};

/// For the thread that has loaded a class.
const LONGEST_ARMING: Duration = Duration::from_secs(1);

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
pub(crate) struct Entry {
    pub(crate) caller: Caller,
    pub(crate) thread: (Id, String),
    pub(crate) method: Method,
    pub(crate) this: Value,
    pub(crate) arguments: Vec<Value>,
}

/// A result, or an exception's class and message.
pub(crate) type Ending = Result<Value, String>;
pub(crate) type Afterwards = Box<dyn FnOnce(Caller, Ending) -> Remarks + Send>;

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
    pub(crate) afterwards: Option<Afterwards>,
}

/// What a hook does, and where its records go.
pub(crate) trait Body: Send + Sync + 'static {
    /// Refuses a method that it cannot be applied to.
    fn check(&self, _process: &Arc<Process>, _method: &Method) -> Result<()> {
        Ok(())
    }

    fn enter(&self, entry: Entry) -> Edits;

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

/// It is taken off when this is dropped.
pub(crate) struct Trace(Arc<Shared>);

pub(crate) struct Settings {
    pub(crate) method: MethodName,
    pub(crate) depth: u32,
    pub(crate) wants_results: bool,
}

struct Shared {
    process: Arc<Process>,
    settings: Settings,
    body: Box<dyn Body>,
    progress: Mutex<Progress>,
    /// `None` once it is taken off.
    requests: Mutex<Option<Vec<Request>>>,
    classes: Mutex<Vec<Id>>,
    /// By thread and depth.
    open: Mutex<HashMap<(Id, u32), Arc<OpenCall>>>,
    heat: Mutex<Heat>,
}

impl Trace {
    pub(crate) fn set(process: Arc<Process>, settings: Settings, body: impl Body) -> Result<Self> {
        let (requests, progress) = (Mutex::new(Some(Vec::new())), Mutex::new(Progress::Waiting));
        let (classes, open, heat) = Default::default();
        let trace =
            Self(Arc::new(Shared { process, settings, body: Box::new(body), progress, requests, classes, open, heat }));
        let (shared, name) = (trace.0.clone(), &trace.0.settings.method.class);
        // First, so that no class slips in between.
        trace.0.keep(trace.0.process.vm.request(
            Kind::ClassPrepare,
            &[Filter::ClassNamed(name)],
            move |_, event| {
                if let Event::Prepared(kind, id) = event
                    && let Err(error) =
                        shared.process.class((kind, id)).and_then(|class| shared.arm(&class, LONGEST_ARMING))
                {
                    *locked(&shared.progress) = Progress::Failed(error);
                }
            },
        )?);
        trace.0.process.loaded(name)?.iter().try_for_each(|(class, _)| trace.0.arm(class, Duration::MAX))?;
        Ok(trace)
    }

    pub(crate) fn progress(&self) -> Progress {
        locked(&self.0.progress).clone()
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.0.take_off();
    }
}

impl Shared {
    fn keep(&self, request: Request) {
        locked(&self.requests).iter_mut().zip([request]).for_each(|(requests, request)| requests.push(request));
    }

    fn take_off(&self) {
        let requests = locked(&self.requests).take();
        drop(requests);
        let open = std::mem::take(&mut *locked(&self.open));
        open.into_values().for_each(|call| call.abandon("the hook or the process ended first"));
    }

    fn arm(self: &Arc<Self>, class: &Arc<Class>, patience: Duration) -> Result<()> {
        // Held throughout, so that neither the class's first caller nor ours goes on before it is armed.
        let mut armed = locked(&self.classes);
        if armed.contains(&class.id) {
            return Ok(());
        }
        let methods = self.methods_in(class)?;
        methods.iter().try_for_each(|method| self.body.check(&self.process, method))?;
        let titles = methods.iter().map(Method::title).collect();
        let patience = patience / methods.len().max(1) as u32;
        for method in methods {
            let (shared, start, shape) = (self.clone(), method.start(), Shape::of(&self.process, method, patience)?);
            let handler = move |stop: &_, _| shared.timed(|| shared.enter(stop, &shape));
            self.keep(self.process.vm.request(Kind::Breakpoint, &[Filter::At(start)], handler)?);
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
            None => Err(
                match self.process.methods(class, |member| wanted.means(&member.name, &member.signature))?.first() {
                    Some(inherited) => {
                        wanted.missing().with_hint(format!("it inherits one: hook {}", printable(&inherited.title())))
                    }
                    None => wanted.missing_among(&declared),
                },
            ),
        }
    }
}
