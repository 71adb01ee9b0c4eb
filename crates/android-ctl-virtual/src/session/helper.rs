//! The helper's process: its streams, its waiting, and the ways in which a test can make it fail.

use android_ctl_core::Result;

use super::{GARBLE, Session, link::GLANCE};
use crate::{
    Fault, HelperFailure,
    commands::{complaint, printed},
    helper::{self, Message, Step, schema::reply_field},
};

const KILLED: i32 = 137;
/// The phone's time passes this much faster while the helper waits, so that tests do not.
const GLANCE_ON_THE_PHONE_MS: u64 = 250;
/// How long the helper waits for any sign of input.
const REACTION_MS: u64 = 1000;

/// What the helper keeps between requests.
#[derive(Default)]
struct Memory {
    mark: String,
    unread: Vec<u8>,
    keywords: Vec<String>,
}

impl Session {
    pub(super) async fn helper(&mut self, mark: &str) -> Result<i32> {
        if self.link.read(|phone| phone.has(&Fault::NoHelper))? {
            return Ok(self.emit(complaint("env: exec app_process: No such file or directory", 127)));
        }
        // As a vendor's library might.
        self.emit(printed(format!("libperf: loaded\n{mark}")));
        let mut memory = Memory { mark: mark.to_owned(), ..Memory::default() };
        loop {
            match helper::take_request(&mut memory.unread) {
                Some(request) if request.is_empty() => {}
                Some(request) => {
                    if let Some(code) = self.answer(&request, &mut memory).await? {
                        return Ok(code);
                    }
                }
                None => match self.input.recv().await {
                    Some(bytes) => memory.unread.extend(bytes),
                    None => return Ok(0),
                },
            }
        }
    }

    /// Gives an exit code if the helper has ended.
    async fn answer(&mut self, request: &[Step], memory: &mut Memory) -> Result<Option<i32>> {
        let (mut reply, mut before_input) = (Message::default(), None);
        for step in request {
            let verb = step[0].as_str();
            if let Some(code) = self.fail_if_told(verb, &memory.mark).await? {
                return Ok(Some(code));
            }
            match &step[..] {
                [_, keywords @ ..] if verb == "check" => memory.keywords = keywords.to_vec(),
                [_, digest, patience] if verb == "watch" && !self.watch(digest, patience, memory).await? => continue,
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
            if let Err(refusal) = self.change(|phone| helper::carry_out(phone, step, &memory.keywords, &mut reply))? {
                refusal.add_to(&mut reply, reply_field::FAILURE);
                break;
            }
            if helper::is_change(verb) {
                self.link.unplug_on(&Fault::UnplugDuringInput)?;
            }
            if let Some(code) = self.fail_if_told(&format!("after {verb}"), &memory.mark).await? {
                return Ok(Some(code));
            }
        }
        self.emit(printed(reply.frame()));
        Ok(None)
    }

    /// Whether the screen is to be read, as opposed to another request having come.
    async fn watch(&mut self, digest: &str, patience_ms: &str, memory: &mut Memory) -> Result<bool> {
        for _ in 0..patience_ms.parse::<u128>().unwrap_or(0).div_ceil(GLANCE.as_millis()) {
            if digest.parse() != Ok(self.link.read(helper::digest)?) {
                break;
            }
            tokio::time::sleep(GLANCE).await;
            memory.unread.extend(std::iter::from_fn(|| self.input.try_recv().ok()).flatten());
            if self.input.is_closed() || memory.unread.iter().any(|byte| *byte != 0) {
                return Ok(false);
            }
            self.link.change(|phone| phone.uptime_ms += GLANCE_ON_THE_PHONE_MS)?;
        }
        Ok(true)
    }

    /// One that hangs or garbles ignores the end of its input, and keeps the UiAutomation slot until it is killed.
    async fn fail_if_told(&mut self, moment: &str, mark: &str) -> Result<Option<i32>> {
        let told =
            |fault: &Fault| if let Fault::Helper(how, when) = fault { (when == moment).then_some(*how) } else { None };
        match self.link.read(|phone| phone.faults.iter().find_map(told))? {
            None => return Ok(None),
            Some(HelperFailure::Crashes) => return Ok(Some(self.emit(complaint("java.lang.OutOfMemoryError", 1)))),
            Some(HelperFailure::Garbles) => _ = self.emit(printed(GARBLE)),
            Some(HelperFailure::Hangs) => {}
        }
        self.link.change(|phone| phone.stuck_helpers.push(mark.to_owned()))?;
        while self.link.read(|phone| phone.stuck_helpers.iter().any(|stuck| stuck == mark))? {
            tokio::time::sleep(GLANCE).await;
        }
        Ok(Some(KILLED))
    }
}
