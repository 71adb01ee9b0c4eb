//! Handing a job to the keeper of an app's hooks, as files in the user's private state folder.

use std::{fs, path::PathBuf, sync::Arc};

use android_ctl_core::{Code, Error, Result, create_private_folder};
use serde_json::Value;
use tokio::time::Instant;

use super::order::{GRACE, Order};
use crate::{
    background::Task,
    java::Process,
    place::{Place, TICK},
    stored::{self, Failure},
};

/// Held by the caller for as long as it waits.
const INTEREST: &str = "caller.lock";
/// Whoever removes it has the job: the keeper to do it, or the caller to take it back.
const ORDER: &str = "order.json";
const ANSWER: &str = "answer.json";

type Answer = Result<Value, Failure>;

/// `None` if the keeper did not begin it.
pub(super) async fn send(place: &Place, order: &Order, begin_by: Instant) -> Result<Option<Value>> {
    let jobs = place.app.join("jobs");
    let slot = create_private_folder(&jobs)
        .and_then(|()| tempfile::tempdir_in(&jobs))
        .map_err(|cause| Error::io("write in", &jobs, &cause))?;
    let _interest = stored::lock(slot.path(), INTEREST).await?;
    stored::save(slot.path(), ORDER, order)?;
    loop {
        tokio::time::sleep(TICK / 5).await;
        // Asked first: a keeper answers before it ends.
        let is_kept = place.has_a_keeper();
        if let Some(answer) = stored::load::<Answer>(slot.path(), ANSWER)? {
            return Ok(Some(answer?));
        } else if (!is_kept || Instant::now() > begin_by) && fs::remove_file(slot.path().join(ORDER)).is_ok() {
            return Ok(None);
        } else if !is_kept || Instant::now() > begin_by + order.limit + GRACE * 2 {
            return Err(Error::new(
                Code::Disconnected,
                "the process that keeps the app's hooks ended, or stands still",
            ));
        }
    }
}

/// Begins the jobs that wait. `find` gives a process, or why it cannot be had, or `None` if that is not known yet.
pub(crate) fn collect(place: &Place, find: impl Fn(u32) -> Option<Result<Arc<Process>>>) -> Vec<Task<()>> {
    let begin = |slot: PathBuf| {
        if !stored::is_locked(&slot, INTEREST) {
            // Its caller was killed, unless it is only just being made.
            if [ORDER, ANSWER].iter().any(|name| slot.join(name).exists()) {
                _ = fs::remove_dir_all(&slot);
            }
            return None;
        }
        let order: Order = stored::load(&slot, ORDER).ok()??;
        let process = find(order.process.0)?;
        fs::remove_file(slot.join(ORDER)).ok()?;
        Task::start(answer(slot, order, process)).ok()
    };
    fs::read_dir(place.app.join("jobs")).into_iter().flatten().flatten().filter_map(|slot| begin(slot.path())).collect()
}

async fn answer(slot: PathBuf, order: Order, process: Result<Arc<Process>>) {
    let abandoned = async {
        while stored::is_locked(&slot, INTEREST) {
            tokio::time::sleep(TICK).await;
        }
    };
    tokio::select! {
        answer = async { order.carry_out(process?).await } => drop(stored::save(&slot, ANSWER, &answer.map_err(Failure::from))),
        () = abandoned => drop(fs::remove_dir_all(&slot)),
    }
}
