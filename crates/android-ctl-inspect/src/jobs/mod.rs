//! Things that are done once in a running app.

pub(crate) mod handover;
mod invoke;
mod plugin_loader;
mod plugins;
mod request;
mod saved_scripts;
mod script;

use std::{sync::Arc, time::Duration};

use android_ctl_core::{
    Code, Context, Error, Outcome, Result, Verification,
    catalog::Report,
    debugger::{DebuggableApp, Debuggee},
    for_terminal, record,
};
use android_ctl_support::{
    Wait,
    text::{barred, excerpt, word},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use self::request::{Job, JobRequest};
pub(crate) use self::saved_scripts::source_of;
pub use self::{
    invoke::{InvokeMethod, ReadField},
    plugins::{Plugin, PluginInvoke, PluginList, PluginLoad},
    saved_scripts::{Script, ScriptDelete, ScriptList, ScriptSave},
    script::LuaExec,
};
use crate::{
    app_folder::{self, AppFolder, POLL_INTERVAL},
    background::Task,
    java::Process,
};

const DEFAULT_LIMIT: Duration = Duration::from_secs(30);
const LONGEST_LIMIT: Duration = Duration::from_secs(3600);

record! {
    /// What came back from the app.
    #[derive(Deserialize)]
    Returned {
        /// The value. An object is its fields, with its class under `@`.
        returned: Value,
        /// The name of the process that it came from.
        process: String,
        /// That process's id.
        pid: u32,
        /// What a script logged.
        log: Vec<String>,
    }
}

impl Report for Returned {
    fn text(&self) -> String {
        let value = for_terminal(&self.returned.to_string());
        if self.log.is_empty() { value } else { format!("{value}\n{}", barred(&self.log.join("\n"))) }
    }
}

impl Returned {
    /// That a method returned does not show that it did what it was called for.
    fn unverified(self) -> Outcome<Self> {
        Outcome::new(Verification::Unobservable, self)
    }
}

/// Where a job is to be done.
struct JobTarget {
    package: String,
    process: Option<String>,
    on_main_thread: bool,
}

impl JobTarget {
    fn choose(&self, processes: &[(u32, String)]) -> Result<(u32, String)> {
        let is_meant = |(pid, name): &&(u32, String)| match self.process.as_deref().map(str::trim) {
            Some(wanted) => {
                wanted == name || wanted.parse() == Ok(*pid) || wanted.starts_with(':') && name.ends_with(wanted)
            }
            None => *name == self.package || processes.len() == 1,
        };
        if let Some(process) = processes.iter().find(is_meant) {
            return Ok(process.clone());
        }
        let package = word(&self.package);
        if processes.is_empty() {
            return Err(
                Error::new(Code::NotFound, format!("{package} is not running")).with_hint("launch_app starts it")
            );
        }
        let wanted = excerpt(self.process.as_deref().unwrap_or(&self.package));
        let names: Vec<_> = processes.iter().map(|(pid, name)| format!("{} ({pid})", word(name))).collect();
        Err(Error::new(Code::NotFound, format!("{package} has no process {wanted}"))
            .with_hint(format!("`process` can be {}", names.join(" or "))))
    }

    /// Passes the gate, and has the job done by whoever has the app's debugger.
    async fn run<T: DeserializeOwned>(self, cx: &Context, action: &str, mut shown: Vec<String>, job: Job) -> Result<T> {
        let app = DebuggableApp::find(cx, &self.package).await?;
        let process = self.choose(&app.processes)?;
        let thread = if self.on_main_thread { ", on its main thread" } else { "" };
        shown.insert(0, format!("# attach a debugger to {}{thread}", word(&process.1)));
        let app = Arc::new(app.authorize(cx, action, shown)?);
        let limit = cx.explicit_timeout().unwrap_or(DEFAULT_LIMIT).min(LONGEST_LIMIT);
        let request = JobRequest { process, on_main_thread: self.on_main_thread, limit, job };
        let app_folder = app_folder::device_folder(cx).ok().map(|device| AppFolder::new(&device, app.package()));
        let answer = Task::start(dispatch(app, app_folder, request))?.result().await??;
        serde_json::from_value(answer)
            .map_err(|_| Error::new(Code::Io, "another version of android-ctl keeps this app's hooks"))
    }
}

async fn dispatch(app: Arc<Debuggee>, app_folder: Option<AppFolder>, request: JobRequest) -> Result<Value> {
    let Some(app_folder) = app_folder else { return attach_and_run(app, request).await };
    let wait = Wait::up_to(request.limit.max(DEFAULT_LIMIT)).pausing(POLL_INTERVAL);
    while !wait.is_over() {
        if app_folder.has_keeper() {
            if let Some(answer) = handover::send(&app_folder, &request, &wait).await? {
                return Ok(answer);
            }
        } else if let Some(_debugger_lock) = app_folder.try_lock_debugger()? {
            return attach_and_run(app, request).await;
        }
        wait.again().await;
    }
    Err(Error::new(Code::Busy, "another android-ctl call has the app's debugger").with_hint("let it finish"))
}

async fn attach_and_run(app: Arc<Debuggee>, request: JobRequest) -> Result<Value> {
    let (attachment, process) = Process::attach(app, request.process.clone()).await?;
    let answer = request.run(process).await;
    attachment.detach().await;
    answer
}
