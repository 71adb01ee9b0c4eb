//! Handing a job to the keeper of an app's hooks, over a local socket.
//!
//! Each message is a line of JSON. The caller names a process, and the keeper says when it is attached to that. Only
//! then does the caller send the job, so one that has given up before knows that it will never run.

use std::{collections::BTreeMap, fs, future::pending, io, sync::Arc};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::{
    Wait,
    local_socket::{self, Listener, Stream},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    sync::watch,
    time::timeout,
};

use super::request::{GRACE, JobRequest};
use crate::{app_folder::AppFolder, java::Process, stored::Failure};

/// By process id, each process that the keeper is attached to, or why it cannot be.
pub(crate) type Processes = BTreeMap<u32, Result<Arc<Process>, Failure>>;

struct Connection(BufReader<Stream>);

impl Connection {
    async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.0.write_all(&line).await
    }

    async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line).await?;
        Ok(serde_json::from_slice(&line)?)
    }

    /// `None` if the caller goes away first. It sends nothing while it waits.
    async fn while_caller_waits<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            _ = self.0.fill_buf() => None,
            done = work => Some(done),
        }
    }
}

/// Has the keeper run a job. `None` if it was not ready before `start_wait` ran out, or before it ended.
pub(super) async fn send(app_folder: &AppFolder, request: &JobRequest, start_wait: &Wait) -> Result<Option<Value>> {
    let asking = async {
        let mut keeper = Connection(BufReader::new(local_socket::connect(&app_folder.keeper_socket()).await?));
        keeper.send(&request.process.0).await?;
        let attached: Result<(), Failure> = keeper.receive().await?;
        io::Result::Ok(attached.map(|()| keeper))
    };
    let Ok(Ok(attached)) = timeout(start_wait.left(), asking).await else { return Ok(None) };
    let mut keeper = attached?;
    let running = async {
        keeper.send(request).await?;
        keeper.receive::<Result<Value, Failure>>().await
    };
    match timeout(request.limit + GRACE * 2, running).await {
        Ok(Ok(answer)) => Ok(Some(answer?)),
        _ => Err(Error::new(Code::Disconnected, "the process that keeps the app's hooks ended, or stands still")),
    }
}

/// The keeper's end. Hooks work without it, so a file system that has no sockets costs only the jobs.
pub(crate) struct JobListener(Option<Listener>);

impl JobListener {
    /// Call this only with the keeper's lock.
    pub(crate) fn open(app_folder: &AppFolder) -> Self {
        let socket = app_folder.keeper_socket();
        // A keeper that was killed has left its own.
        _ = fs::remove_file(&socket);
        Self(Listener::bind(&socket).ok())
    }

    pub(crate) async fn accept(&self) -> Stream {
        if let Some(listener) = &self.0
            && let Ok(caller) = listener.accept().await
        {
            return caller;
        }
        pending().await
    }
}

/// Runs one caller's job, and stops it if the caller goes away.
pub(crate) async fn answer(caller: Stream, mut processes: watch::Receiver<Processes>) -> Option<()> {
    let mut caller = Connection(BufReader::new(caller));
    let pid: u32 = caller.receive().await.ok()?;
    let finding = async { processes.wait_for(|known| known.contains_key(&pid)).await.ok()?.get(&pid).cloned() };
    let process = caller.while_caller_waits(finding).await??;
    caller.send(&process.as_ref().map(drop)).await.ok()?;
    let request: JobRequest = caller.receive().await.ok()?;
    let answer = caller.while_caller_waits(request.run(process.ok()?)).await?;
    caller.send(&answer.map_err(Failure::from)).await.ok()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::time::Duration;

    use tokio::io::AsyncReadExt;

    use super::*;
    use crate::jobs::request::Job;

    #[tokio::test]
    async fn a_keeper_that_stood_still_never_gets_the_job() {
        let device = tempfile::tempdir().unwrap();
        let app_folder = AppFolder::new(device.path(), "com.example.shop");
        let _lock = app_folder.try_lock_keeper().unwrap();
        let callers = JobListener::open(&app_folder);
        let limit = Duration::from_millis(200);
        let request = JobRequest { process: (7, "shop".into()), on_main_thread: false, limit, job: Job::ListPlugins };
        assert_eq!(send(&app_folder, &request, &Wait::up_to(limit)).await.unwrap(), None);

        let mut received = String::new();
        callers.accept().await.read_to_string(&mut received).await.unwrap();
        assert_eq!(received, "7\n");
    }
}
