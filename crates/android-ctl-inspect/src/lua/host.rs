//! A running script's place: one thread has its Lua, and runs hooks' bodies whenever the script waits.

use std::{
    sync::{Arc, Mutex, atomic::AtomicBool, mpsc},
    time::Duration,
};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::locked;
use mlua::Lua;

use super::{
    app,
    sandbox::{self, Meter},
};
use crate::{
    background,
    java::{Caller, Process, shortened},
    jdwp::Id,
    trace::{Progress, TOO_HOT, Trace},
};

const LOOK: Duration = Duration::from_millis(20);
const MOST_LINES: usize = 1000;
const MOST_LINES_OF_A_BODY: usize = 50;
const LONGEST_LINE: usize = 2000;
const MOST_TURNS: usize = 8;

pub(super) type Work = Box<dyn FnOnce(&Lua, &Arc<Host>) + Send>;
/// Its sender can take it back until it has begun. An empty one only wakes the script.
pub(super) type Errand = Arc<Mutex<Option<Work>>>;

pub(super) struct Host {
    pub(super) process: Arc<Process>,
    pub(super) meter: Arc<Meter>,
    pub(super) post: mpsc::Sender<Errand>,
    inbox: Mutex<mpsc::Receiver<Errand>>,
    turns: Mutex<Vec<Turn>>,
    /// `None` where a script may set none.
    hooks: Mutex<Option<Vec<Trace>>>,
}

/// The script itself, or a body that runs in its course.
struct Turn {
    caller: Caller,
    log: Vec<String>,
    is_a_body: bool,
}

impl Host {
    pub(super) fn start(
        process: Arc<Process>,
        withheld: &[String],
        cancelled: Arc<AtomicBool>,
    ) -> Result<(Lua, Arc<Self>)> {
        let ((post, inbox), meter) = (mpsc::channel(), Meter::new(cancelled));
        let host = Arc::new(Self {
            process,
            meter,
            post,
            inbox: inbox.into(),
            turns: Mutex::default(),
            hooks: Some(Vec::new()).into(),
        });
        let lua = sandbox::new(&host.meter).and_then(|lua| app::install(&lua, &host, withheld).map(|()| lua));
        Ok((lua.map_err(|error| sandbox::failure(&error))?, host))
    }

    /// Also gives what was logged.
    pub(super) fn turn<T>(
        &self,
        caller: Caller,
        limit: Duration,
        work: impl FnOnce() -> mlua::Result<T>,
    ) -> (Result<T>, Vec<String>) {
        self.take_turn(Turn { caller, log: Vec::new(), is_a_body: false }, limit, work)
    }

    /// `None` for a call that a body made, which would otherwise go round for ever.
    pub(super) fn turn_of_a_body<T>(
        &self,
        (caller, thread): (Caller, Id),
        limit: Duration,
        work: impl FnOnce() -> mlua::Result<T>,
    ) -> Option<(Result<T>, Vec<String>)> {
        let (is_own, count) = {
            let turns = locked(&self.turns);
            (turns.iter().any(|turn| turn.is_a_body && turn.caller.uses(thread)), turns.len())
        };
        let crowded = || mlua::Error::runtime("too many calls were in the script at once");
        let work = || if count < MOST_TURNS { work() } else { Err(crowded()) };
        (!is_own).then(|| self.take_turn(Turn { caller, log: Vec::new(), is_a_body: true }, limit, work))
    }

    fn take_turn<T>(
        &self,
        turn: Turn,
        limit: Duration,
        work: impl FnOnce() -> mlua::Result<T>,
    ) -> (Result<T>, Vec<String>) {
        locked(&self.turns).push(turn);
        let result = self.meter.within(limit, work);
        let hooks = locked(&self.hooks).iter().flatten().map(Trace::progress).collect::<Vec<_>>();
        let mut turns = locked(&self.turns);
        let mut log = turns.pop().map(|turn| turn.log).unwrap_or_default();
        log.extend(hooks.iter().filter(|_| turns.is_empty()).filter_map(|progress| match progress {
            Progress::Armed(_) => None,
            Progress::Waiting => Some("a hook was never armed: its class was not loaded".to_owned()),
            Progress::Failed(error) => Some(format!("a hook failed: {}", error.message())),
            Progress::TooHot => Some(format!("a hook failed: {TOO_HOT}")),
        }));
        (result, log)
    }

    pub(super) fn log(&self, line: String) {
        let mut turns = locked(&self.turns);
        let Some(Turn { log, is_a_body, .. }) = turns.last_mut() else { return };
        match log.len().cmp(if *is_a_body { &MOST_LINES_OF_A_BODY } else { &MOST_LINES }) {
            std::cmp::Ordering::Less => log.push(shortened(line, LONGEST_LINE)),
            std::cmp::Ordering::Equal => log.push("… and more".to_owned()),
            std::cmp::Ordering::Greater => {}
        }
    }

    pub(super) fn keep_hook(&self, hook: Trace) -> Result<()> {
        let mut hooks = locked(&self.hooks);
        hooks
            .as_mut()
            .map(|hooks| hooks.push(hook))
            .ok_or_else(|| Error::invalid("a saved hook's script cannot set another"))
    }

    pub(super) fn take_hooks_off(&self) {
        let hooks = locked(&self.hooks).take();
        drop(hooks);
        locked(&self.inbox).try_iter().for_each(|errand| drop(locked(&errand).take()));
    }

    /// Runs bodies until `result` gives something, or the script's time is up.
    pub(super) fn serve<T>(self: &Arc<Self>, lua: &Lua, mut result: impl FnMut() -> Option<T>) -> Result<T> {
        loop {
            if let Some(result) = result() {
                return Ok(result);
            }
            self.meter.spend(0)?;
            self.process.vm.check_open()?;
            let errand = locked(&self.inbox).recv_timeout(LOOK).ok();
            errand.and_then(|errand| locked(&errand).take()).into_iter().for_each(|work| work(lua, self));
            lua.expire_registry_values();
        }
    }

    /// Does `work` on another thread, since it may reach a hook, or never end.
    pub(super) fn serving<T: Send + 'static>(
        self: &Arc<Self>,
        lua: &Lua,
        work: impl FnOnce(&Caller) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.meter.spend(0)?;
        let caller = locked(&self.turns).last().map(|turn| turn.caller.clone());
        let caller = caller.ok_or_else(|| Error::new(Code::Cancelled, "the script has ended"))?;
        let ((sender, done), post) = (mpsc::channel(), self.post.clone());
        background::runtime()?.spawn_blocking(move || {
            _ = sender.send(work(&caller));
            post.send(Errand::default())
        });
        self.serve(lua, || done.try_recv().ok())?
    }
}
