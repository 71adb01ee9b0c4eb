//! Getting a thread to call methods on. JDWP can invoke a method only on a thread that an event has stopped.
//!
//! An app's thread is borrowed just long enough to start one of our own, so a slow call does not block the app.

use std::{
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};

use android_ctl_core::{Code, Error, Result};

use super::{Argument, Process, Target, names::MethodName};
use crate::{
    background::Task,
    jdwp::{EventKind, EventRequest, Filter, Id, Stop},
};

const TRAP_TIMEOUT: Duration = Duration::from_secs(10);
const MESSAGE: &str = "android.os.Handler.dispatchMessage(Message)";
const BINDER_CALL: &str = "android.os.Binder.execTransact";

/// Calls methods on a stopped thread of the app. The thread is resumed when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) process: Arc<Process>,
    stop: Arc<OnceLock<Arc<Stop>>>,
    choice: ThreadChoice,
}

/// Which thread a caller gets when it first needs one.
#[derive(Clone, Copy, PartialEq)]
enum ThreadChoice {
    Own,
    Main,
    None,
}

impl Caller {
    /// It gets a thread only when it needs one.
    pub(crate) fn new(process: Arc<Process>, wants_main_thread: bool) -> Self {
        Self {
            process,
            stop: Arc::default(),
            choice: if wants_main_thread { ThreadChoice::Main } else { ThreadChoice::Own },
        }
    }

    /// One that fails rather than run anything.
    pub(super) fn passive(process: Arc<Process>) -> Self {
        Self { process, stop: Arc::default(), choice: ThreadChoice::None }
    }

    /// Uses the stopped thread, unless that is in a call of ours already.
    pub(crate) fn at(process: Arc<Process>, stop: &Arc<Stop>) -> Self {
        let stop = if process.vm.is_invoking(stop.thread) { OnceLock::new() } else { stop.clone().into() };
        Self { process, stop: Arc::new(stop), choice: ThreadChoice::Own }
    }

    pub(crate) fn uses(&self, thread: Id) -> bool {
        self.stop.get().is_some_and(|stop| stop.thread == thread)
    }

    pub(super) fn thread(&self) -> Result<Id> {
        if let Some(stop) = self.stop.get() {
            return Ok(stop.thread);
        } else if self.choice == ThreadChoice::None {
            return Err(Error::new(Code::Unsupported, "that needs a thread of the app"));
        }
        let start_from = |methods: &[&str]| self.at_stop(self.borrow(methods)?).start_thread();
        let own = match start_from(&[MESSAGE, BINDER_CALL]) {
            // A thread can be unable to take calls, and a busy main thread would be caught every time.
            Err(error) if error.code() == Code::Busy => start_from(&[BINDER_CALL])?,
            started => started?,
        };
        let stop = if self.choice == ThreadChoice::Main { self.at_stop(own).main_thread()? } else { own };
        Ok(self.stop.get_or_init(|| stop).thread)
    }

    fn at_stop(&self, stop: Arc<Stop>) -> Self {
        Self { process: self.process.clone(), stop: Arc::new(stop.into()), choice: ThreadChoice::Own }
    }

    /// Whichever thread next enters one of `methods`.
    fn borrow(&self, methods: &[&str]) -> Result<Arc<Stop>> {
        let trap = Trap::set(&self.process, methods, None)?;
        let process = self.process.clone();
        // It is answered only when the thread goes on, so nobody waits for it.
        let _nudge = Task::start(async move { process.app.nudge(process.pid).await })?;
        trap.wait("no thread of the app came to run our code")
            .map_err(|error| error.with_hint("bring the app to the front"))
    }

    fn start_thread(self) -> Result<Arc<Stop>> {
        let thread = self.call_on("java.lang.Thread", "new(String)", ["android-ctl".into()])?;
        let trap = Trap::set(&self.process, &["java.lang.Thread.run()"], Some(thread.raw().bits))?;
        self.call(&Target::Value(thread), "start()", &[])?;
        drop(self);
        trap.wait("our thread in the app did not start")
    }

    fn main_thread(self) -> Result<Arc<Stop>> {
        let looper = self.call_on("android.os.Looper", "getMainLooper()", [])?;
        let handler = self.call_on("android.os.Handler", "new(Looper)", [looper.into()])?;
        let trap = Trap::set(&self.process, &[MESSAGE], Some(handler.raw().bits))?;
        let handler = Target::Value(handler);
        self.call(&handler, "sendEmptyMessage(int)", &[Argument::Integer(0)])?;
        trap.wait("the app's main thread is busy")
    }
}

/// Catches the first thread that enters one of some methods.
struct Trap {
    _requests: Vec<EventRequest>,
    caught: mpsc::Receiver<Arc<Stop>>,
}

impl Trap {
    fn set(process: &Process, methods: &[&str], this: Option<Id>) -> Result<Self> {
        let (sender, caught) = mpsc::channel();
        let mut requests = Vec::new();
        for wanted in methods {
            let wanted = MethodName::parse(wanted)?;
            for (class, _) in process.loaded(&wanted.class)? {
                for method in process.declared_methods(&class)? {
                    if !wanted.means(&method.member.name, &method.member.signature) {
                        continue;
                    }
                    let mut filters = vec![Filter::At(method.start())];
                    filters.extend(this.map(Filter::This));
                    filters.push(Filter::Once);
                    let sender = sender.clone();
                    let request = process
                        .vm
                        .request(EventKind::Breakpoint, &filters, move |stop, _| _ = sender.send(stop.clone()))?;
                    requests.push(request);
                }
            }
        }
        Ok(Self { _requests: requests, caught })
    }

    fn wait(self, otherwise: &str) -> Result<Arc<Stop>> {
        self.caught.recv_timeout(TRAP_TIMEOUT).map_err(|cause| match cause {
            mpsc::RecvTimeoutError::Timeout => Error::new(Code::Timeout, otherwise),
            mpsc::RecvTimeoutError::Disconnected => {
                Error::new(Code::Disconnected, format!("{otherwise}: its process has ended"))
            }
        })
    }
}
