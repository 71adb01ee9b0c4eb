//! The warm process itself: lending channels, carrying their bytes, and ending when it is of no more use.

use std::{
    collections::HashMap,
    future::pending,
    path::Path,
    pin::pin,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_support::{
    local_socket::{Listener, Stream},
    locked,
};
use async_trait::async_trait;
use tokio::{
    sync::{Notify, mpsc, watch},
    time::{sleep, timeout},
};

use super::{
    loan::SILENCE_LIMIT,
    message::{self, HANDOVER_LIMIT, HEARTBEAT, Message, Reader, Sharing},
    shelf::{Channel, Shelf},
};
use crate::{
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    types::{Error, Result},
};

pub(super) const IDLE_LIMIT: Duration = Duration::from_secs(5 * 60);
/// With no channel left, as when the device has gone. A client that keeps trying then does not start a process each time.
pub(super) const EMPTY_LIMIT: Duration = Duration::from_secs(2);

/// The way to the one device that a warm process serves.
#[async_trait]
pub(crate) trait ChannelOpener: Send + Sync + 'static {
    /// Runs a script on a new channel, as the leader of a process group.
    async fn open(&self, script: &[u8]) -> Result<Process>;
}

/// Serves clients until none has come for a while, or the socket has been deleted.
pub(crate) async fn serve(socket: &Path, device: impl ChannelOpener) -> Result<()> {
    let listener = Listener::bind(socket).map_err(|cause| Error::io("listen at", socket, &cause))?;
    let server = Server::new(device);
    {
        let mut removed = pin!(listener.removed());
        loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    Ok(stream) => server.spawn_client(stream),
                    Err(_) => break,
                },
                () = server.unused() => break,
                () = &mut removed => break,
            }
        }
    }
    drop(listener);
    server.clients.closed().await;
    Ok(())
}

pub(super) struct Server {
    device: Box<dyn ChannelOpener>,
    shelves: Mutex<HashMap<String, Arc<Shelf>>>,
    /// Has a receiver for each client that is connected.
    clients: watch::Sender<()>,
    /// Has a receiver for each channel that is open.
    channels: watch::Sender<()>,
}

impl Server {
    pub(super) fn new(device: impl ChannelOpener) -> Arc<Self> {
        Arc::new(Self {
            device: Box::new(device),
            shelves: Mutex::default(),
            clients: watch::Sender::default(),
            channels: watch::Sender::default(),
        })
    }

    /// Ends when it is time to exit. Start it again after each new client.
    pub(super) async fn unused(&self) {
        self.clients.closed().await;
        if timeout(IDLE_LIMIT, self.channels.closed()).await.is_ok() {
            sleep(EMPTY_LIMIT).await;
        }
    }

    pub(super) fn spawn_client(self: &Arc<Self>, stream: Stream) {
        let server = self.clone();
        let counted = self.clients.subscribe();
        tokio::spawn(async move {
            server.serve_client(stream).await;
            drop(counted);
        });
    }

    async fn serve_client(&self, stream: Stream) {
        let (reader, mut writer) = message::split(stream);
        let (outbox, mut queued) = mpsc::channel(2);
        let sending = async {
            while let Some(message) = timeout(HEARTBEAT, queued.recv()).await.unwrap_or(Some(Message::Heartbeat(()))) {
                if writer.send(message).await.is_err() {
                    break;
                }
            }
        };
        let lending = async {
            self.lend(reader, outbox).await;
            // The last messages have yet to be sent.
            pending().await
        };
        tokio::select! { biased; () = lending => {}, () = sending => {} }
    }

    /// `None` unless a channel was given back.
    async fn lend(&self, mut reader: Reader, outbox: mpsc::Sender<Message>) -> Option<()> {
        let Message::Borrow(borrow) = reader.receive().await.ok()? else { return None };
        let sharing = borrow.sharing();
        let shelf = locked(&self.shelves).entry(borrow.name).or_default().clone();
        let wanted = shelf.wanted.notified();
        let turn = match sharing {
            Sharing::Pooled => None,
            Sharing::Exclusive => {
                Some(tokio::join!(biased; shelf.turn.lock(), async { shelf.wanted.notify_waiters() }).0)
            }
            Sharing::IfIdle => shelf.turn.try_lock().ok(),
        };
        let channel = match sharing {
            Sharing::IfIdle if turn.is_none() => None,
            Sharing::IfIdle => shelf.take().await,
            _ if let Some(channel) = shelf.take().await => Some(channel),
            _ => self.open_for(&mut reader, &outbox).await,
        };
        let Some(mut channel) = channel else {
            _ = outbox.send(Message::Refused(())).await;
            return None;
        };
        _ = outbox.send(Message::Lent(channel.note.clone())).await;

        // A client that is stopped in the middle of a wait, as by Ctrl-Z, must not keep the others out.
        let spoke = Notify::new();
        let overstayed = async {
            wanted.await;
            // One that is running tells the helper at once to end the wait.
            let is_silent = async {
                let answered = spoke.notified();
                let asked = async { _ = tokio::join!(outbox.send(Message::Wanted(())), answered) };
                if timeout(SILENCE_LIMIT, asked).await.is_ok() {
                    pending().await
                }
            };
            tokio::select! {
                () = is_silent => {}
                () = sleep(HANDOVER_LIMIT) => {}
            }
        };
        let Process { input, output } = &mut channel.process;
        channel.note = tokio::select! {
            biased;
            note = forward_input(&mut reader, &mut **input, &spoke) => note?,
            () = forward_output(&mut **output, &outbox) => return None,
            () = overstayed, if sharing == Sharing::IfIdle => return None,
        };
        shelf.put(channel);
        drop(turn);
        outbox.send(Message::Kept(())).await.ok()
    }

    async fn open_for(&self, reader: &mut Reader, outbox: &mpsc::Sender<Message>) -> Option<Channel> {
        outbox.send(Message::Vacant(())).await.ok()?;
        let Message::Start(script) = reader.receive().await.ok()? else { return None };
        let process = self.device.open(&script).await.ok()?;
        Some(Channel { process, note: String::new(), _counted: self.channels.subscribe() })
    }
}

/// Returns the note with which the channel was given back.
async fn forward_input(reader: &mut Reader, input: &mut dyn ProcessInput, spoke: &Notify) -> Option<String> {
    loop {
        // A failed write is ignored, because the output gives the reason.
        match reader.receive().await.ok()? {
            // This process may have been stopped for long, and a client that has given up expects nothing to follow.
            Message::Stdin(_) if reader.has_hung_up() => return None,
            Message::Stdin(bytes) => {
                spoke.notify_waiters();
                _ = input.write(&bytes).await;
            }
            Message::CloseStdin(()) => _ = input.close().await,
            Message::GiveBack(note) => return Some(note),
            _ => return None,
        }
    }
}

/// Ends when the channel does.
async fn forward_output(output: &mut dyn ProcessOutput, outbox: &mpsc::Sender<Message>) {
    loop {
        let (message, is_last) = match output.next().await {
            Ok(ProcessEvent::Stdout(bytes)) => (Message::Stdout(bytes), false),
            Ok(ProcessEvent::Stderr(bytes)) => (Message::Stderr(bytes), false),
            Ok(ProcessEvent::Exit(code)) => (Message::Exit(code), true),
            Err(lost) => (Message::LinkLost(lost.message().to_owned()), true),
        };
        if outbox.send(message).await.is_err() || is_last {
            return;
        }
    }
}
