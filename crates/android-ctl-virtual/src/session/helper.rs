//! The helper's process: its streams, its waiting, and the ways in which a test can make it fail.

use android_ctl_core::Result;
use tokio::time::Instant;

use super::{GARBLE, Session, link::POLL_INTERVAL};
use crate::{
    Fault, HelperFailure,
    commands::{error_output, printed},
    helper::{self, Message, Step, schema::reply_field},
};

const KILLED: i32 = 137;
/// The phone's clock advances this much at each poll of a watch. It outruns real time, so that tests stay fast.
const PHONE_MS_PER_POLL: u64 = 250;
/// How long the helper waits for any sign of input.
const REACTION_MS: u64 = 1000;

/// What the helper keeps between requests.
#[derive(Default)]
struct HelperState {
    mark: String,
    unread: Vec<u8>,
    keywords: Vec<String>,
}

impl Session {
    pub(super) async fn helper(&mut self, mark: &str) -> Result<i32> {
        if self.link.read(|phone| phone.has(&Fault::NoHelper))? {
            return Ok(self.emit(error_output("env: exec app_process: No such file or directory", 127)));
        }
        // As a vendor's library might.
        self.emit(printed(format!("libperf: loaded\n{mark}")));
        let mut state = HelperState { mark: mark.to_owned(), ..HelperState::default() };
        loop {
            match helper::take_request(&mut state.unread) {
                Some(request) if request.is_empty() => {}
                Some(request) => {
                    if let Some(code) = self.answer(&request, &mut state).await? {
                        return Ok(code);
                    }
                }
                None => match self.input.recv().await {
                    Some(bytes) => state.unread.extend(bytes),
                    None => return Ok(0),
                },
            }
        }
    }

    /// Gives an exit code if the helper has ended.
    async fn answer(&mut self, request: &[Step], state: &mut HelperState) -> Result<Option<i32>> {
        let mut reply = Message::default();
        let mut before_input = None;
        for step in request {
            let verb = step[0].as_str();
            if let Some(code) = self.apply_fault(verb, &state.mark).await? {
                return Ok(Some(code));
            }
            match &step[..] {
                [_, keywords @ ..] if verb == "check" => state.keywords = keywords.to_vec(),
                [_, digest, timeout_ms, ..] if verb == "watch" && !self.watch(digest, timeout_ms, state).await? => {
                    continue;
                }
                _ if verb == "read" && before_input == Some(self.link.read(helper::digest)?) => {
                    self.link.change(|phone| phone.uptime_ms += REACTION_MS)?;
                }
                _ if helper::is_change(verb) && before_input.is_none() => {
                    before_input = Some(self.link.read(helper::digest)?);
                    self.emit(printed(Message::default().number(reply_field::BEGUN, 1).frame()));
                }
                _ => {}
            }
            self.is_ignored = self.link.read(|phone| phone.has(&Fault::Ignores(verb.to_owned())))?;
            if let Err(refusal) = self.change(|phone| helper::run_step(phone, step, &state.keywords, &mut reply))? {
                refusal.add_to(&mut reply, reply_field::FAILURE);
                break;
            }
            if verb == "picture" {
                // Painting is slow, and a change would hold up every other process meanwhile.
                self.link.read(|phone| helper::add_picture(phone, step, &mut reply))?;
            }
            if helper::is_change(verb) {
                self.link.unplug_on(&Fault::UnplugDuringInput)?;
            }
            if let Some(code) = self.apply_fault(&format!("after {verb}"), &state.mark).await? {
                return Ok(Some(code));
            }
        }
        self.emit(printed(reply.frame()));
        Ok(None)
    }

    /// Waits for the screen to change, or for the timeout. Returns false if another request comes first.
    async fn watch(&mut self, digest: &str, timeout_ms: &str, state: &mut HelperState) -> Result<bool> {
        let most_polls = timeout_ms.parse::<u64>().unwrap_or(0).div_ceil(POLL_INTERVAL.as_millis() as u64);
        let (started, mut polls) = (Instant::now(), 0);
        while polls < most_polls && digest.parse() == Ok(self.link.read(helper::digest)?) {
            tokio::time::sleep(POLL_INTERVAL).await;
            state.unread.extend(std::iter::from_fn(|| self.input.try_recv().ok()).flatten());
            if self.input.is_closed() || state.unread.iter().any(|byte| *byte != 0) {
                return Ok(false);
            }
            // Another process may hold the phone's file. Polls that were missed count, so that the timeout is kept.
            let due = (started.elapsed().div_duration_f64(POLL_INTERVAL) as u64).clamp(polls + 1, most_polls);
            self.link.change(|phone| phone.uptime_ms += (due - polls) * PHONE_MS_PER_POLL)?;
            polls = due;
        }
        Ok(true)
    }

    /// Applies a `Fault::Helper` that is set for this moment, and gives the exit code.
    ///
    /// A helper that hangs or garbles ignores the end of its input, and keeps the UiAutomation slot until it is killed.
    async fn apply_fault(&mut self, moment: &str, mark: &str) -> Result<Option<i32>> {
        let matching =
            |fault: &Fault| if let Fault::Helper(how, when) = fault { (when == moment).then_some(*how) } else { None };
        match self.link.read(|phone| phone.faults.iter().find_map(matching))? {
            None => return Ok(None),
            Some(HelperFailure::Crashes) => return Ok(Some(self.emit(error_output("java.lang.OutOfMemoryError", 1)))),
            Some(HelperFailure::Garbles) => _ = self.emit(printed(GARBLE)),
            Some(HelperFailure::Hangs) => {}
        }
        self.link.change(|phone| phone.stuck_helpers.push(mark.to_owned()))?;
        self.link.wait_until(|phone| !phone.stuck_helpers.iter().any(|stuck| stuck == mark)).await?;
        Ok(Some(KILLED))
    }
}
