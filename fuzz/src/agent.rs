//! An app's debugging agent that says what a script tells it to.

use android_ctl_core::{
    Result,
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const HANDSHAKE: &[u8] = b"JDWP-Handshake";
/// The client hangs up on silence only after 15 s, so the agent does when it has no reply to give.
const HANG_UP: ProcessEvent = ProcessEvent::Exit(0);

/// A script is a row of parts, each with a kind, a length and that many bytes.
struct Agent {
    script: std::vec::IntoIter<u8>,
    received: Vec<u8>,
    says: UnboundedSender<ProcessEvent>,
}

struct Heard(UnboundedReceiver<ProcessEvent>);

pub(crate) fn socket(script: &[u8]) -> Process {
    let (says, heard) = unbounded_channel();
    Process::new(Agent { script: Vec::from(script).into_iter(), received: Vec::new(), says }, Heard(heard))
}

impl Agent {
    fn answer(&mut self, id: &[u8]) {
        while let Some((kind, length)) = self.script.next().zip(self.script.next()) {
            let data: Vec<_> = self.script.by_ref().take(length.into()).collect();
            let packet = |header: [u8; 3]| [&(11 + data.len() as u32).to_be_bytes(), id, &header, &data].concat();
            match kind {
                b'e' => self.say(packet([0, 64, 100])),
                b'r' => return self.say(packet([0x80, 0, 0])),
                b'f' => return self.say(packet([0x80, 0, length])),
                _ => {
                    self.say(data);
                    break;
                }
            }
        }
        _ = self.says.send(HANG_UP);
    }

    fn say(&self, bytes: Vec<u8>) {
        _ = self.says.send(ProcessEvent::Stdout(bytes));
    }
}

#[async_trait::async_trait]
impl ProcessInput for Agent {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes == HANDSHAKE {
            self.say(HANDSHAKE.to_vec());
            return Ok(());
        }
        self.received.extend(bytes);
        while let Some(length) = self.received.first_chunk().map(|length| u32::from_be_bytes(*length) as usize)
            && length <= self.received.len()
        {
            let command: Vec<_> = self.received.drain(..length).collect();
            // Nobody waits for the reply to a filler, whose id is 0, or to a thread's release.
            if command[4..8] != [0; 4] && ![[11, 3], [1, 9]].contains(&[command[9], command[10]]) {
                self.answer(&command[4..8]);
            }
        }
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

#[async_trait::async_trait]
impl ProcessOutput for Heard {
    async fn next(&mut self) -> Result<ProcessEvent> {
        Ok(self.0.recv().await.unwrap_or(HANG_UP))
    }
}
