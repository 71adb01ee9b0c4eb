//! Things that are done once in a running app.

mod invoke;
pub(crate) mod mailbox;
mod order;
mod plugin_loader;
mod plugins;
mod script;
mod shelf;

use std::{sync::Arc, time::Duration};

use android_ctl_core::{
    Code, Context, Error, Outcome, Result, Verification,
    catalog::Report,
    debugger::{DebuggableApp, Debuggee},
    for_terminal, record,
};
use android_ctl_support::text::{barred, excerpt, word};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::time::Instant;

use self::order::{Job, Order};
pub(crate) use self::shelf::source_of;
pub use self::{
    invoke::{InvokeMethod, ReadField},
    plugins::{Plugin, PluginInvoke, PluginList, PluginLoad},
    script::LuaExec,
    shelf::{Script, ScriptDelete, ScriptList, ScriptSave},
};
use crate::{
    background::Task,
    place::{self, Place, TICK},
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
struct Site {
    package: String,
    process: Option<String>,
    on_main_thread: bool,
}

impl Site {
    fn choose(&self, processes: &[(u32, String)]) -> Result<(u32, String)> {
        let is_meant = |(pid, name): &&(u32, String)| match self.process.as_deref().map(str::trim) {
            Some(wanted) => {
                wanted == name || wanted.parse() == Ok(*pid) || wanted.starts_with(':') && name.ends_with(wanted)
            }
            None => *name == self.package || processes.len() == 1,
        };
        processes.iter().find(is_meant).cloned().ok_or_else(|| {
            let names: Vec<_> = processes.iter().map(|(pid, name)| format!("{} ({pid})", word(name))).collect();
            let (package, wanted) = (word(&self.package), excerpt(self.process.as_deref().unwrap_or(&self.package)));
            match names.is_empty() {
                true => {
                    Error::new(Code::NotFound, format!("{package} is not running")).with_hint("launch_app starts it")
                }
                false => Error::new(Code::NotFound, format!("{package} has no process {wanted}"))
                    .with_hint(format!("`process` can be {}", names.join(" or "))),
            }
        })
    }

    /// Passes the gate, and has the job done by whoever has the app's debugger.
    async fn run<T: DeserializeOwned>(self, cx: &Context, action: &str, mut shown: Vec<String>, job: Job) -> Result<T> {
        let app = DebuggableApp::find(cx, &self.package).await?;
        let process = self.choose(&app.processes)?;
        let thread = if self.on_main_thread { ", on its main thread" } else { "" };
        shown.insert(0, format!("# attach a debugger to {}{thread}", word(&process.1)));
        let app = Arc::new(app.authorize(cx, action, shown)?);
        let limit = cx.explicit_timeout().unwrap_or(DEFAULT_LIMIT).min(LONGEST_LIMIT);
        let order = Order { process, on_main_thread: self.on_main_thread, limit, job };
        let place = place::of_device(cx).ok().map(|device| Place::new(&device, app.package()));
        let answer = Task::start(dispatch(app, place, order))?.result().await??;
        serde_json::from_value(answer)
            .map_err(|_| Error::new(Code::Io, "another version of android-ctl keeps this app's hooks"))
    }
}

async fn dispatch(app: Arc<Debuggee>, place: Option<Place>, order: Order) -> Result<Value> {
    let Some(place) = place else { return attach_for(app, order, None).await };
    let deadline = Instant::now() + order.limit.max(DEFAULT_LIMIT);
    while Instant::now() < deadline {
        if place.has_a_keeper() {
            if let Some(answer) = mailbox::send(&place, &order, deadline).await? {
                return Ok(answer);
            }
        } else if let Some(turn) = place.try_debugger()? {
            return attach_for(app, order, Some(turn)).await;
        }
        tokio::time::sleep(TICK).await;
    }
    Err(Error::new(Code::Busy, "another android-ctl call has the app's debugger").with_hint("let it finish"))
}

async fn attach_for(app: Arc<Debuggee>, order: Order, _turn: Option<android_ctl_support::FileLock>) -> Result<Value> {
    let (attachment, process) = place::attach(app, order.process.clone()).await?;
    let answer = order.carry_out(process).await;
    attachment.part().await;
    answer
}
