//! A client's use of one channel of the warm process, for one request.

use std::{sync::Arc, time::Duration};

use android_ctl_support::local_socket::Stream;
use async_trait::async_trait;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::{Mutex, Notify},
    time::timeout,
};

use super::{
    WarmProcess,
    message::{self, Borrow, CHUNK, HANDOVER_LIMIT, Message, Reader, Sharing, Writer},
};
use crate::{
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    types::{Code, Error, Reason, Result},
};

/// Five heartbeats.
pub(super) const SILENCE_LIMIT: Duration = Duration::from_millis(1500);
/// After this process has itself been stopped, its timers fire before it has seen what came meanwhile.
const SECOND_LOOK: Duration = Duration::from_millis(100);
/// Longer than a wait can keep the channel.
const QUEUE_LIMIT: Duration = HANDOVER_LIMIT.saturating_add(Duration::from_secs(1));

/// Dropping it, and its [`process`](Self::process), hangs up on the channel.
pub(crate) struct Loan {
    connection: Arc<Connection>,
    /// `None` while the loan is only the right to [`start`](Self::start) a channel.
    note: Option<String>,
}

struct Connection {
    lender: WarmProcess,
    reader: Mutex<Reader>,
    writer: Mutex<Writer>,
    wanted: Notify,
}

impl Loan {
    pub(super) async fn request(lender: WarmProcess, stream: Stream, name: &str, sharing: Sharing) -> Option<Self> {
        let (reader, writer) = message::split(stream);
        let connection = Connection { lender, reader: reader.into(), writer: writer.into(), wanted: Notify::new() };
        connection.send(Message::Borrow(Borrow { name: name.to_owned(), sharing: sharing.into() })).await.ok()?;
        let note = match timeout(QUEUE_LIMIT, connection.receive()).await.ok()?.ok()? {
            Message::Lent(note) => Some(note),
            Message::Vacant(()) => None,
            _ => return None,
        };
        Some(Self { connection: Arc::new(connection), note })
    }

    /// What the last borrower left with the channel. `None` if there is no channel yet.
    pub(crate) fn note<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.note.as_ref()?).ok()
    }

    pub(crate) fn set_note(&mut self, note: &impl Serialize) {
        self.note = serde_json::to_string(note).ok();
    }

    /// Fills a vacant loan. After `None` the caller opens a channel of its own, and so learns what is wrong.
    pub(crate) async fn start(self, script: &[u8]) -> Option<Self> {
        if self.note.is_some() {
            return None;
        }
        self.connection.send(Message::Start(script.to_vec())).await.ok()?;
        matches!(self.connection.receive().await, Ok(Message::Lent(_))).then_some(self)
    }

    /// The channel. If the warm process ends or stops, it fails with [`Reason::WarmProcessLost`].
    pub(crate) fn process(&self) -> Process {
        Process::new(Borrowed(self.connection.clone()), Borrowed(self.connection.clone()))
    }

    /// Ends when another client wants the channel. That is heard only while its output is being read.
    pub(crate) fn wanted(&self) -> impl Future<Output = ()> + use<> {
        let connection = self.connection.clone();
        async move { connection.wanted.notified().await }
    }

    /// Call this only when the channel is idle. It waits for the answer, so that the next request finds it there.
    pub(crate) async fn give_back(self) {
        let Some(note) = self.note else { return };
        if self.connection.send(Message::GiveBack(note)).await.is_ok() {
            while let Ok(Message::Stderr(_)) = self.connection.receive().await {}
        }
    }
}

impl Connection {
    async fn send(&self, message: Message) -> Result<()> {
        self.writer.lock().await.send(message).await.map_err(|_| self.lost("ended"))
    }

    /// Dropping the future loses nothing.
    async fn receive(&self) -> Result<Message> {
        let mut reader = self.reader.lock().await;
        loop {
            let received = match timeout(SILENCE_LIMIT, reader.receive()).await {
                Err(_) => timeout(SECOND_LOOK, reader.receive()).await,
                in_time => in_time,
            };
            match received {
                Ok(Ok(Message::Heartbeat(()))) => {}
                Ok(Ok(Message::Wanted(()))) => self.wanted.notify_one(),
                Ok(Ok(message)) => return Ok(message),
                Ok(Err(_)) => return Err(self.lost("ended")),
                Err(_) => {
                    self.lender.make_way_for_another();
                    return Err(self.lost("stopped answering"));
                }
            }
        }
    }

    fn lost(&self, how: &str) -> Error {
        self.lender.abandon(how);
        Error::new(Code::Disconnected, format!("the process that kept the device warm {how}"))
            .with_hint("the next call starts another")
            .because(Reason::WarmProcessLost)
    }
}

struct Borrowed(Arc<Connection>);

#[async_trait]
impl ProcessInput for Borrowed {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for chunk in bytes.chunks(CHUNK) {
            // The warm process also hangs up when the channel ends, and the output tells which it was.
            _ = self.0.writer.lock().await.send(Message::Stdin(chunk.to_vec())).await;
        }
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        _ = self.0.writer.lock().await.send(Message::CloseStdin(())).await;
        Ok(())
    }
}

#[async_trait]
impl ProcessOutput for Borrowed {
    async fn next(&mut self) -> Result<ProcessEvent> {
        match self.0.receive().await? {
            Message::Stdout(bytes) => Ok(ProcessEvent::Stdout(bytes)),
            Message::Stderr(bytes) => Ok(ProcessEvent::Stderr(bytes)),
            Message::Exit(code) => Ok(ProcessEvent::Exit(code)),
            Message::LinkLost(why) => Err(Error::link_lost(why)),
            _ => Err(self.0.lost("made no sense")),
        }
    }
}
