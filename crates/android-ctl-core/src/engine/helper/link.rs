//! One running helper, from its start to its end.

use std::{pin::pin, time::Duration};

use android_ctl_support::{random_token, text::excerpt};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::watch,
    time::{Instant, sleep, timeout},
};

use super::{
    HelperRequest, Reply,
    frames::{Frames, LARGEST_NOISE},
    steps, wire,
};
use crate::{
    backend::{Command, Process, ProcessEvent, resident, warm::Loan},
    types::{Delivery, Error, HelperFailure, Result},
};

/// A phone starts a virtual machine in about a second.
const START_LIMIT: Duration = Duration::from_secs(5);
/// For a helper that has been told to end, and again for one that has been killed.
const EXIT_LIMIT: Duration = Duration::from_secs(1);
/// A shell's codes for a program that is missing, or may not be run.
const CANNOT_RUN: [i32; 2] = [126, 127];

/// What the warm process keeps with a helper.
#[derive(Serialize, Deserialize)]
pub(super) struct HelperNote {
    marker: String,
    /// As in its failure history.
    pub(super) build: String,
}

pub(super) struct Link {
    process: Process,
    /// Set if the helper belongs to the warm process.
    loan: Option<Loan>,
    frames: Frames,
    stderr: Vec<u8>,
    has_exited: bool,
    /// Whether the helper may have changed anything for the request that is under way.
    has_begun: bool,
    /// When the helper last reported progress on that request.
    last_progress: Instant,
    /// Whether every frame so far could be decoded. Only then does a missing frame prove that it was never sent.
    is_in_sync: bool,
    /// Gets the pictures of a `frames` step.
    pub(super) live_frames: Option<watch::Sender<Vec<u8>>>,
}

impl Link {
    fn new(process: Process, loan: Option<Loan>, frames: Frames) -> Self {
        Self {
            process,
            loan,
            frames,
            stderr: Vec::new(),
            has_exited: false,
            has_begun: false,
            last_progress: Instant::now(),
            is_in_sync: true,
            live_frames: None,
        }
    }

    /// Goes on with a helper that an earlier borrower started.
    pub(super) fn resume(loan: Loan, note: HelperNote) -> Self {
        Self::new(loan.process(), Some(loan), Frames::resume(note.marker))
    }

    /// Given a `vacancy`, the helper is started in the warm process.
    pub(super) async fn start(
        request: &HelperRequest<'_>,
        file: &str,
        build: &str,
        impression: Option<&str>,
        vacancy: Option<Loan>,
    ) -> Result<Self> {
        let marker = format!("android-ctl-{}", random_token(8)?);
        // Without `nohup`, adbd's hang-up could end the helper with a finger down. It exits when its input closes.
        let command = Command::new("nohup")
            .args(["env", &format!("CLASSPATH={file}"), "app_process", "/", "androidctl.helper.Main", &marker])
            .with_input();
        log::debug!("start {command}");
        let starting = async {
            if let Some(vacancy) = vacancy
                && let Some(mut loan) = vacancy.start(&resident::own_channel(&command)?).await
            {
                loan.set_note(&HelperNote { marker: marker.clone(), build: build.to_owned() });
                return Ok((loan.process(), Some(loan)));
            }
            Ok((request.backend.spawn(&command).await?, None))
        };
        let mut link = match request.in_time("started", starting).await {
            Ok((process, loan)) => Self::new(process, loan, Frames::new(marker)),
            Err(error) if error.is_link_failure() || HelperFailure::of(&error).is_some() => return Err(error),
            Err(error) => return Err(HelperFailure::Failed.error(format!("could not be started: {error}"))),
        };
        let greeting: Vec<_> = [steps::check()].into_iter().chain(impression.map(steps::recall)).collect();
        match link.exchange(&greeting, START_LIMIT, std::future::pending()).await {
            Ok(_) => Ok(link),
            Err(lost) if lost.is_link_failure() => Err(lost),
            Err(failure) if HelperFailure::of(&failure).is_some() => Err(link.end(request, failure).await),
            Err(error) => Err(link.end(request, HelperFailure::Failed.error(format!("refused: {error}"))).await),
        }
    }

    /// Call this between requests. It returns a borrowed helper to the warm process, and our own to the caller.
    pub(super) async fn put_away(self) -> Option<Self> {
        let Some(loan) = self.loan else { return Some(self) };
        // What follows a reply would be lost, and the next borrower would start in the middle of it.
        if self.frames.received.is_empty() {
            loan.give_back().await;
        }
        None
    }

    /// Ends when another process wants a borrowed helper.
    pub(super) fn wanted_elsewhere(&self) -> impl Future<Output = ()> + use<> {
        let wanted = self.loan.as_ref().map(Loan::wanted);
        async {
            match wanted {
                Some(wanted) => wanted.await,
                None => std::future::pending().await,
            }
        }
    }

    /// An idle helper sends no frames, so any event but output on stderr means that it or its link has ended.
    pub(super) async fn if_alive(mut self) -> Option<Self> {
        tokio::task::yield_now().await;
        loop {
            match self.process.output.next().now_or_never() {
                None => return Some(self),
                Some(Ok(ProcessEvent::Stderr(bytes))) => self.keep_stderr(&bytes),
                Some(_) => return None,
            }
        }
    }

    /// Sends the steps and waits for the reply. `limit` is the longest silence, and not the total time, since a slow
    /// app can take any time over a long text. When `interrupt` completes, a step that waits is asked to stop.
    pub(super) async fn exchange(
        &mut self,
        steps: &[Command],
        limit: Duration,
        interrupt: impl Future<Output = ()>,
    ) -> Result<Reply> {
        self.has_begun = false;
        self.last_progress = Instant::now();
        let late = || HelperFailure::Failed.error(format!("did not answer within {limit:.0?}"));
        // A failed write is ignored: if the helper or the link has ended, reading will give the reason.
        _ = timeout(limit, self.process.input.write(&wire::request(steps))).await;
        let mut interrupt = pin!(interrupt.fuse());
        loop {
            let left = limit.saturating_sub(self.last_progress.elapsed());
            let nudge = tokio::select! {
                reply = self.receive() => match reply? {
                    Some(reply) => return reply.into_result(),
                    // The adb server holds the rest back until this part is acknowledged, which TCP delays by 40 ms.
                    None => wire::FILLER.to_vec(),
                },
                () = &mut interrupt => wire::request(&[]),
                () = sleep(left) => return Err(late()),
            };
            _ = timeout(left, self.process.input.write(&nudge)).await.map_err(|_| late())?;
        }
    }

    /// Takes in one event, and gives the reply if that completes it. Dropping the future loses nothing.
    async fn receive(&mut self) -> Result<Option<Reply>> {
        match self.process.output.next().await? {
            ProcessEvent::Stdout(bytes) => self.frames.received.extend(bytes),
            ProcessEvent::Stderr(bytes) => self.keep_stderr(&bytes),
            ProcessEvent::Exit(code) => {
                self.has_exited = true;
                let failure =
                    if CANNOT_RUN.contains(&code) { HelperFailure::Incompatible } else { HelperFailure::Failed };
                let stderr = String::from_utf8_lossy(&self.stderr);
                let last_line = stderr.lines().rfind(|line| !line.trim().is_empty());
                let message = last_line.map(|line| format!(": {}", excerpt(line))).unwrap_or_default();
                return Err(failure.error(format!("ended with code {code}{message}")));
            }
        }
        while let Some(reply) = self.frames.pop().inspect_err(|_| self.is_in_sync = false)? {
            if reply.begun {
                self.has_begun = true;
                self.last_progress = Instant::now();
            } else if reply.frame.is_empty() {
                return Ok(Some(reply));
            } else if let Some(viewers) = &self.live_frames {
                // This is no progress: the request's own thread may hang meanwhile.
                viewers.send_replace(reply.frame);
            }
        }
        Ok(None)
    }

    fn keep_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend(bytes);
        self.stderr.drain(..self.stderr.len().saturating_sub(LARGEST_NOISE));
    }

    /// Makes sure that a helper which has failed is gone, since it would lock `uiautomator` out. The error then says
    /// whether it may have acted, which is known only once all of its output has been read.
    pub(super) async fn end(mut self, request: &HelperRequest<'_>, failure: Error) -> Error {
        _ = timeout(EXIT_LIMIT, self.process.input.close()).await;
        if !self.await_exit().await {
            let kill = Command::new("pkill").args(["-9", "-f", &self.frames.marker]);
            log::debug!("run {kill}");
            _ = request.in_time("ended", request.backend.run(&kill)).await;
            self.await_exit().await;
        }
        let has_read_everything = self.has_exited && self.is_in_sync && self.frames.received.is_empty();
        let has_not_acted = !self.has_begun && (has_read_everything || !self.frames.has_seen_marker);
        if has_not_acted { failure.with_delivery(Delivery::NotSent) } else { failure }
    }

    async fn await_exit(&mut self) -> bool {
        let draining = async {
            while !self.has_exited {
                let is_link_lost = self.receive().await.is_err_and(|error| HelperFailure::of(&error).is_none());
                if is_link_lost {
                    break;
                }
                if !self.is_in_sync {
                    self.frames.received.clear();
                }
            }
        };
        _ = timeout(EXIT_LIMIT, draining).await;
        self.has_exited
    }
}
