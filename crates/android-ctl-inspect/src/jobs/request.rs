//! A job that has passed the gate, and carrying it out.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::poll_until;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Returned, plugin_loader};
use crate::{
    app_folder::POLL_INTERVAL,
    background::Task,
    java::{Caller, Describer, Process, ValuePath},
    lua::Program,
};

/// Extra time after a job's limit. A script stops itself at the limit, and its own error says more than ours would.
pub(super) const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Job {
    Read { path: String, depth: u32 },
    Invoke { path: String, arguments: Vec<Json>, depth: u32 },
    Script { program: Program, arguments: Vec<Json> },
    LoadPlugin { name: String, dex: Vec<u8>, class: String },
    CallPlugin { name: String, method: String, arguments: Vec<Json>, depth: u32 },
    ListPlugins,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JobRequest {
    pub(super) process: (u32, String),
    pub(super) on_main_thread: bool,
    pub(super) limit: Duration,
    pub(super) job: Job,
}

/// Sets the flag that stops a script, when its caller stops waiting.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl JobRequest {
    pub(super) async fn run(self, process: Arc<Process>) -> Result<Json> {
        let cancel_on_drop = CancelOnDrop::default();
        let limit = self.limit;
        let app = process.app.clone();
        let cancelled = cancel_on_drop.0.clone();
        let work = Task::blocking(move || self.job.run(Caller::new(process, self.on_main_thread), limit, cancelled))?;
        let halted = async {
            poll_until(POLL_INTERVAL * 4, || app.check_not_halted().err()).await;
            Error::new(Code::Denied, "a person has halted all changes; what had begun in the app may go on")
        };
        tokio::select! {
            answer = work.result() => answer?,
            refusal = halted => Err(refusal),
            () = tokio::time::sleep(limit + GRACE) => {
                Err(Error::new(Code::Timeout, format!("the call did not return within {limit:?}, and may still be running in the app")))
            }
        }
    }
}

impl Job {
    fn run(self, caller: Caller, limit: Duration, cancelled: Arc<AtomicBool>) -> Result<Json> {
        let arguments_of = |given: &[Json]| given.iter().map(|json| caller.argument(json)).collect::<Result<Vec<_>>>();
        let described = |value, depth| Describer::full().describe(&value, depth).map(|json| (json, Vec::new()));
        let (returned, log) = match self {
            Self::Read { path, depth } => {
                described(caller.value_of(caller.follow(&ValuePath::parse(&path)?)?)?, depth)?
            }
            Self::Invoke { path, arguments, depth } => {
                described(caller.invoke(&ValuePath::parse(&path)?, &arguments_of(&arguments)?)?, depth)?
            }
            Self::Script { program, arguments } => program.run(caller.clone(), &arguments, limit, cancelled)?,
            Self::CallPlugin { name, method, arguments, depth } => {
                described(plugin_loader::call(&caller, &name, &method, &arguments_of(&arguments)?)?, depth)?
            }
            Self::LoadPlugin { name, dex, class } => {
                return Ok(json!(plugin_loader::load(&caller, &name, &dex, &class)?));
            }
            Self::ListPlugins => return Ok(json!(plugin_loader::list(&caller)?)),
        };
        Ok(json!(Returned { returned, process: caller.process.name.clone(), pid: caller.process.pid, log }))
    }
}
