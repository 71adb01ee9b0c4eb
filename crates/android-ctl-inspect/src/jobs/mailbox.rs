//! Handing a job to the keeper of an app's hooks, as files in the user's private state folder.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use android_ctl_core::{Code, Error, Result, create_private_folder};
use android_ctl_support::{FileLock, JsonFile, Wait, poll_until};
use serde_json::Value;

use super::request::{GRACE, JobRequest};
use crate::{
    app_folder::{AppFolder, POLL_INTERVAL},
    background::Task,
    java::Process,
    stored::{self, Failure},
};

/// Held by the caller for as long as it waits.
const CALLER_LOCK: &str = "caller.lock";
/// The process that deletes this file owns the job: the keeper to run it, or the caller to withdraw it.
const REQUEST_FILE: &str = "order.json";
const ANSWER_FILE: &str = "answer.json";

type Answer = Result<Value, Failure>;

/// Has the keeper run a job. `None` if it did not start the job before `start_wait` ran out, or before it ended.
pub(super) async fn send(app_folder: &AppFolder, request: &JobRequest, start_wait: &Wait) -> Result<Option<Value>> {
    let answer_wait = Wait::up_to(start_wait.left() + request.limit + GRACE * 2);
    let jobs = app_folder.path.join("jobs");
    let job_folder = create_private_folder(&jobs)
        .and_then(|()| tempfile::tempdir_in(&jobs))
        .map_err(|cause| Error::io("write in", &jobs, &cause))?;
    let _caller_lock = FileLock::acquire(&stored::lock_path(job_folder.path(), CALLER_LOCK)?).await?;
    JsonFile::new(job_folder.path().join(REQUEST_FILE)).save(request)?;
    poll_until(POLL_INTERVAL / 5, || {
        // Check this before looking for the answer, because a keeper writes its answer before it ends.
        let has_keeper = app_folder.has_keeper();
        match stored::load::<Answer>(job_folder.path(), ANSWER_FILE) {
            Ok(Some(answer)) => return Some(answer.map(Some).map_err(Error::from)),
            Err(error) => return Some(Err(error)),
            Ok(None) => {}
        }
        if (!has_keeper || start_wait.is_over()) && fs::remove_file(job_folder.path().join(REQUEST_FILE)).is_ok() {
            return Some(Ok(None));
        }
        if !has_keeper || answer_wait.is_over() {
            let message = "the process that keeps the app's hooks ended, or stands still";
            return Some(Err(Error::new(Code::Disconnected, message)));
        }
        None
    })
    .await
}

fn caller_is_waiting(job_folder: &Path) -> bool {
    FileLock::is_held(&job_folder.join(CALLER_LOCK))
}

/// Begins the jobs that wait. `find` gives a process, or why it cannot be had, or `None` if that is not known yet.
pub(crate) fn collect(app_folder: &AppFolder, find: impl Fn(u32) -> Option<Result<Arc<Process>>>) -> Vec<Task<()>> {
    let begin = |job_folder: PathBuf| {
        if !caller_is_waiting(&job_folder) {
            // The caller was killed. A folder with neither file may still be being set up, so it is left alone.
            if [REQUEST_FILE, ANSWER_FILE].iter().any(|name| job_folder.join(name).exists()) {
                _ = fs::remove_dir_all(&job_folder);
            }
            return None;
        }
        let request: JobRequest = stored::load(&job_folder, REQUEST_FILE).ok()??;
        let process = find(request.process.0)?;
        fs::remove_file(job_folder.join(REQUEST_FILE)).ok()?;
        Task::start(answer(job_folder, request, process)).ok()
    };
    let Ok(job_folders) = fs::read_dir(app_folder.path.join("jobs")) else { return Vec::new() };
    job_folders.flatten().filter_map(|job_folder| begin(job_folder.path())).collect()
}

async fn answer(job_folder: PathBuf, request: JobRequest, process: Result<Arc<Process>>) {
    let running = async { request.run(process?).await };
    let abandoned = poll_until(POLL_INTERVAL, || (!caller_is_waiting(&job_folder)).then_some(()));
    tokio::select! {
        answer = running => drop(JsonFile::new(job_folder.join(ANSWER_FILE)).save(&answer.map_err(Failure::from))),
        () = abandoned => drop(fs::remove_dir_all(&job_folder)),
    }
}
