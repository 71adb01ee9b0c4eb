//! Staying attached to every process of an app, for as long as it has a hook that is on.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{
    Error, Result,
    debugger::{Debuggee, Tracker},
};
use android_ctl_support::{clock, locked};
use tokio::{sync::watch, time::Instant};

use super::{
    records::RecordLog,
    saved::Hooks,
    status::{Arming, ProcessStatus, Status},
    worker::{ProcessWorker, RETRY_DELAY, WantedHooks, WorkerState},
};
use crate::{
    app_folder::{AppFolder, POLL_INTERVAL},
    background::Task,
    jobs::handover::{self, JobListener, Processes},
    stored,
    trace::TOO_SLOW,
};

/// How long the device may be unreachable before the keeper gives up.
const LONGEST_ABSENCE: Duration = Duration::from_secs(600);

struct Keeper {
    app_folder: AppFolder,
    app: Arc<Debuggee>,
    wanted: watch::Sender<WantedHooks>,
    workers: BTreeMap<u32, WorkerHandle>,
    attached: watch::Sender<Processes>,
    jobs: Vec<Task<Option<()>>>,
    status: Status,
    records: RecordLog,
}

/// A running worker. Dropping this stops it.
struct WorkerHandle {
    state: Arc<Mutex<WorkerState>>,
    _task: Task<()>,
}

/// Returns at once if the app has a keeper.
pub(super) async fn keep(app_folder: AppFolder, app: Arc<Debuggee>) -> Result<()> {
    let Some(keeper_lock) = app_folder.try_lock_keeper()? else { return Ok(()) };
    let status = Status::load(&app_folder).unwrap_or_default().history();
    status.save(&app_folder)?;
    let _debugger_lock = app_folder.lock_debugger().await?;
    let callers = JobListener::open(&app_folder);
    let records = RecordLog::of(&app_folder.device).with_redactor(app.redactor());
    let mut keeper = Keeper {
        app_folder,
        app: app.clone(),
        wanted: watch::Sender::default(),
        workers: BTreeMap::new(),
        attached: watch::Sender::default(),
        jobs: Vec::new(),
        status,
        records,
    };
    let (sender, processes) = watch::channel(None);
    let _tracking = Task::start(track(app, sender))?;
    let mut last_seen = Instant::now();
    loop {
        keeper.app.check_not_halted()?;
        let seen = processes.borrow().clone();
        match seen {
            Some(Err(error)) if last_seen.elapsed() > LONGEST_ABSENCE => return Err(error),
            Some(seen) => {
                if seen.is_ok() {
                    last_seen = Instant::now();
                }
                keeper.update(seen).await?;
            }
            None => {}
        }
        if keeper.is_done() {
            // Decide under the edit lock. Then whoever adds a hook next either has it seen here, or finds no keeper.
            let _edit_lock = stored::lock_for_editing(&keeper.app_folder.device).await?;
            if Hooks::load(&keeper.app_folder.device)?.on(&keeper.app_folder.package).next().is_none() {
                drop(callers);
                drop(keeper_lock);
                drop(keeper);
                return Ok(());
            }
        }
        if let Ok(caller) = tokio::time::timeout(POLL_INTERVAL, callers.accept()).await {
            keeper.jobs.push(Task::start(handover::answer(caller, keeper.attached.subscribe()))?);
        }
    }
}

type ProcessList = Result<Vec<(u32, String)>>;

/// Publishes the app's processes as they change. If the device goes away, it keeps trying.
async fn track(app: Arc<Debuggee>, seen: watch::Sender<Option<ProcessList>>) {
    let follow = async |mut tracker: Tracker| loop {
        seen.send_replace(Some(Ok(tracker.processes.clone())));
        if let Err(error) = app.follow(&mut tracker).await {
            break error;
        }
    };
    loop {
        let error = match app.track().await {
            Ok(tracker) => follow(tracker).await,
            Err(error) => error,
        };
        seen.send_replace(Some(Err(error)));
        tokio::time::sleep(RETRY_DELAY).await;
    }
}

impl Keeper {
    fn is_done(&self) -> bool {
        let (revision, hooks) = &*self.wanted.borrow();
        *revision > 0 && hooks.is_empty() && self.status.has_reached(*revision) && self.jobs.is_empty()
    }

    async fn update(&mut self, seen: ProcessList) -> Result<()> {
        let hooks = Hooks::load(&self.app_folder.device)?;
        if hooks.revision != self.wanted.borrow().0 {
            self.wanted.send_replace((hooks.revision, hooks.on(&self.app_folder.package).cloned().collect()));
        }
        self.update_workers(&seen)?;
        self.jobs.retain(|job| !job.has_ended());
        let attached = self.workers.iter().filter_map(|(pid, worker)| {
            let state = locked(&worker.state);
            Some((*pid, state.process.clone().map(Ok).or_else(|| state.status.problem.clone().map(Err))?))
        });
        self.attached.send_replace(attached.collect());
        self.report(&hooks, seen.err()).await
    }

    /// Stops the workers of processes that have ended, and starts one for each new process.
    fn update_workers(&mut self, seen: &ProcessList) -> Result<()> {
        let Ok(processes) = seen else {
            // Listing the processes failed. Those that we are still attached to are alive all the same.
            self.workers.retain(|_, worker| locked(&worker.state).process.is_some());
            return Ok(());
        };
        self.workers.retain(|pid, _| processes.iter().any(|(other, _)| other == pid));
        for (pid, name) in processes {
            if self.workers.contains_key(pid) {
                continue;
            }
            let status = ProcessStatus { name: name.clone(), ..Default::default() };
            let state = Arc::new(Mutex::new(WorkerState { status, process: None }));
            let worker = ProcessWorker {
                app: self.app.clone(),
                process: (*pid, name.clone()),
                wanted: self.wanted.subscribe(),
                records: self.records.clone(),
                state: state.clone(),
            };
            self.workers.insert(*pid, WorkerHandle { state, _task: Task::start(worker.run())? });
        }
        Ok(())
    }

    /// Saves the status if it has changed, and switches off any hook that slows the app too much.
    async fn report(&mut self, hooks: &Hooks, problem: Option<Error>) -> Result<()> {
        let processes = self.workers.values().map(|worker| locked(&worker.state).status.clone()).collect();
        let mut status =
            Status { revision: hooks.revision, problem: problem.map(Into::into), processes, ..self.status.clone() };
        status.threads_inside = status.processes.iter().flat_map(|process| process.threads_inside.clone()).collect();
        for hook in hooks.on(&self.app_folder.package) {
            let armings = |status: &Status| {
                let current = status.processes.iter().filter(|process| Some(process.revision) >= hook.on_since);
                current.filter_map(|process| process.hooks.get(&hook.id).cloned()).collect::<Vec<_>>()
            };
            let count =
                |status: &Status| armings(status).iter().filter(|arming| matches!(arming, Arming::Armed(_))).count();
            if count(&status) > count(&self.status) {
                status.last_armed.insert(hook.id.clone(), clock::now());
                status.last_failure.remove(&hook.id);
            }
            for arming in armings(&status) {
                match arming {
                    Arming::Failed(failure) => _ = status.last_failure.insert(hook.id.clone(), failure.message),
                    Arming::TooHot => {
                        let switch_off = |hooks: &mut Hooks| {
                            hooks.switch(&hook.id, false, Some(TOO_SLOW.to_owned()));
                            Ok(())
                        };
                        Hooks::edit(&self.app_folder.device, switch_off).await?;
                    }
                    _ => {}
                }
            }
        }
        for history in [&mut status.last_armed, &mut status.last_failure] {
            history.retain(|id, _| hooks.all.iter().any(|hook| hook.id == *id));
        }
        if status != self.status {
            status.save(&self.app_folder)?;
            self.status = status;
        }
        Ok(())
    }
}
