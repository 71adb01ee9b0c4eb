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
    attendant::{Attendant, BEFORE_RETRY, News, Wanted},
    records::Journal,
    saved::Hooks,
    status::{Arming, ProcessStatus, Status},
};
use crate::{
    background::Task,
    jobs::mailbox,
    place::{Place, TICK},
    stored,
    trace::TOO_HOT,
};

const LONGEST_ABSENCE: Duration = Duration::from_secs(600);

struct Keeper {
    place: Place,
    app: Arc<Debuggee>,
    wanted: watch::Sender<Wanted>,
    posts: BTreeMap<u32, Post>,
    jobs: Vec<Task<()>>,
    status: Status,
    journal: Journal,
}

/// The attending of one process.
struct Post {
    news: Arc<Mutex<News>>,
    _task: Task<()>,
}

/// Returns at once if the app has a keeper.
pub(super) async fn keep(place: Place, app: Arc<Debuggee>) -> Result<()> {
    let Some(office) = place.become_keeper().await? else { return Ok(()) };
    let status = Status::load(&place).unwrap_or_default().history();
    status.save(&place)?;
    let _debugger = place.take_debugger().await?;
    let (journal, (wanted, posts, jobs)) = (Journal::of(&place.device).knowing(app.redactor()), Default::default());
    let mut keeper = Keeper { place, app: app.clone(), wanted, posts, jobs, status, journal };
    let (sender, processes) = watch::channel(None);
    let _tracking = Task::start(track(app, sender))?;
    let mut last_seen = Instant::now();
    loop {
        keeper.app.check_not_halted()?;
        let seen = processes.borrow().clone();
        match seen {
            Some(Err(error)) if last_seen.elapsed() > LONGEST_ABSENCE => return Err(error),
            Some(seen) => {
                last_seen = if seen.is_ok() { Instant::now() } else { last_seen };
                keeper.look(seen).await?;
            }
            None => {}
        }
        if keeper.is_done() {
            // At the desk, so that whoever adds a hook next finds either that it is seen, or that there is no keeper.
            let _desk = stored::desk(&keeper.place.device).await?;
            if Hooks::load(&keeper.place.device)?.on(&keeper.place.package).next().is_none() {
                drop((office, keeper));
                return Ok(());
            }
        }
        tokio::time::sleep(TICK).await;
    }
}

type Seen = Result<Vec<(u32, String)>>;

/// Says which processes the app has, also after the device has been away.
async fn track(app: Arc<Debuggee>, seen: watch::Sender<Option<Seen>>) {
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
        tokio::time::sleep(BEFORE_RETRY).await;
    }
}

impl Keeper {
    fn is_done(&self) -> bool {
        let (revision, hooks) = &*self.wanted.borrow();
        *revision > 0 && hooks.is_empty() && self.status.has_reached(*revision) && self.jobs.is_empty()
    }

    async fn look(&mut self, seen: Seen) -> Result<()> {
        let hooks = Hooks::load(&self.place.device)?;
        if hooks.revision != self.wanted.borrow().0 {
            self.wanted.send_replace((hooks.revision, hooks.on(&self.place.package).cloned().collect()));
        }
        // A failed look at the processes says nothing of those that we are attached to.
        self.posts.retain(|pid, post| {
            seen.as_ref().map_or(locked(&post.news).process.is_some(), |all| all.iter().any(|(other, _)| other == pid))
        });
        for (pid, name) in
            seen.iter().flatten().filter(|(pid, _)| !self.posts.contains_key(pid)).cloned().collect::<Vec<_>>()
        {
            let news = Arc::new(Mutex::new(News {
                status: ProcessStatus { name: name.clone(), ..Default::default() },
                process: None,
            }));
            let attendant = Attendant {
                app: self.app.clone(),
                process: (pid, name),
                wanted: self.wanted.subscribe(),
                journal: self.journal.clone(),
                news: news.clone(),
            };
            self.posts.insert(pid, Post { news, _task: Task::start(attendant.attend())? });
        }
        self.jobs.retain(|job| !job.has_ended());
        self.jobs.extend(mailbox::collect(&self.place, |pid| {
            let news = locked(&self.posts.get(&pid)?.news);
            news.process.clone().map(Ok).or(news.status.problem.clone().map(|problem| Err(problem.into())))
        }));
        self.report(&hooks, seen.err()).await
    }

    async fn report(&mut self, hooks: &Hooks, problem: Option<Error>) -> Result<()> {
        let processes = self.posts.values().map(|post| locked(&post.news).status.clone()).collect();
        let mut status =
            Status { revision: hooks.revision, problem: problem.map(Into::into), processes, ..self.status.clone() };
        for hook in hooks.on(&self.place.package) {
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
                            hooks.switch(&hook.id, false, Some(TOO_HOT.to_owned()));
                            Ok(())
                        };
                        Hooks::edit(&self.place.device, switch_off).await?;
                    }
                    _ => {}
                }
            }
        }
        for history in [&mut status.last_armed, &mut status.last_failure] {
            history.retain(|id, _| hooks.all.iter().any(|hook| hook.id == *id));
        }
        if status != self.status {
            status.save(&self.place)?;
            self.status = status;
        }
        Ok(())
    }
}
