//! Packets over a socket. When it closes, for whatever reason, the app's runtime lets every thread go on.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use android_ctl_core::{
    Code, Error, Result,
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
};
use android_ctl_support::locked;
use tokio::sync::{
    mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    watch,
};

use super::wire::PacketWriter;
use crate::background;

const HANDSHAKE: &[u8] = b"JDWP-Handshake";
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);
const HEADER: usize = 11;
const LARGEST_PACKET: usize = 64 << 20;
const REPLY: u8 = 0x80;
const EVENTS: [u8; 2] = [64, 100];

/// A command that changes nothing, and whose reply nobody waits for.
const FILLER: [u8; HEADER] = [0, 0, 0, 11, 0, 0, 0, 0, 0, 1, 7];

/// Its error code, and its data.
type Reply = (u16, Vec<u8>);

pub(super) struct Link {
    /// Packets to send. An empty one asks for one byte of [`FILLER`] to be sent.
    outgoing: UnboundedSender<Vec<u8>>,
    /// `None` once it is closed.
    waiting: Mutex<Option<HashMap<u32, mpsc::Sender<Reply>>>>,
    last_id: AtomicU32,
    is_closed: watch::Sender<bool>,
}

pub(super) fn lost() -> Error {
    Error::new(Code::Disconnected, "the app's process ended, or the link to it was lost")
}

pub(super) fn frozen() -> Error {
    Error::new(Code::Timeout, "the app does not answer its debugger")
        .with_hint("bring it to the front, since Android freezes apps; or a method that timed out is still running")
}

impl Link {
    /// Also gives the data of each packet of events.
    pub(super) async fn open(mut socket: Process) -> Result<(Arc<Self>, UnboundedReceiver<Vec<u8>>)> {
        let received = tokio::time::timeout(HANDSHAKE_LIMIT, shake_hands(&mut socket)).await.map_err(|_| frozen())?;
        // A second debugger is accepted, and then dropped.
        let received = received.ok_or_else(|| {
            Error::new(Code::Busy, "the app already has a debugger")
                .with_hint("detach it, or close Android Studio; or a method that timed out is still running")
        })?;
        let (outgoing, to_send) = unbounded_channel();
        let (events, event_packets) = unbounded_channel();
        let waiting = Mutex::new(Some(HashMap::new()));
        let link = Arc::new(Self { outgoing, waiting, last_id: 0.into(), is_closed: watch::Sender::new(false) });
        let pumped = link.clone();
        background::runtime()?.spawn(async move {
            tokio::select! {
                _ = pumped.receive(socket.output, received, events) => {}
                _ = send(socket.input, to_send) => {}
                () = pumped.closed() => {}
            }
            pumped.close();
        });
        Ok((link, event_packets))
    }

    async fn receive(
        &self,
        mut output: Box<dyn ProcessOutput>,
        mut received: Vec<u8>,
        events: UnboundedSender<Vec<u8>>,
    ) -> Option<()> {
        loop {
            let mut rest = &received[..];
            let mut will_be_answered = received.is_empty();
            while let Some(&[a, b, c, d, e, f, g, h, flags, high, low]) = rest.first_chunk::<HEADER>() {
                let length = u32::from_be_bytes([a, b, c, d]) as usize;
                if !(HEADER..=LARGEST_PACKET).contains(&length) {
                    return None;
                }
                let Some((packet, after)) = rest.split_at_checked(length) else { break };
                let data = packet.get(HEADER..)?.to_vec();
                if flags & REPLY != 0 {
                    let waiter = locked(&self.waiting).as_mut()?.remove(&u32::from_be_bytes([e, f, g, h]));
                    will_be_answered |=
                        waiter.is_some_and(|waiter| waiter.send((u16::from_be_bytes([high, low]), data)).is_ok());
                } else if [high, low] == EVENTS {
                    events.send(data).ok()?;
                    will_be_answered = true;
                }
                rest = after;
            }
            received.drain(..received.len() - rest.len());
            // The adb server holds back further bytes until TCP acknowledges these, and the system delays an
            // acknowledgement unless it can go with data. So if no command will follow, send a byte of filler.
            if !will_be_answered {
                self.outgoing.send(Vec::new()).ok()?;
            }
            let ProcessEvent::Stdout(bytes) = output.next().await.ok()? else { return None };
            received.extend(bytes);
        }
    }

    fn write(&self, id: u32, out: PacketWriter) {
        let length = (HEADER + out.bytes.len()) as u32;
        _ = self.outgoing.send([&length.to_be_bytes()[..], &id.to_be_bytes(), &[0], &out.command, &out.bytes].concat());
    }

    fn next_id(&self) -> u32 {
        self.last_id.fetch_add(1, Ordering::Relaxed).wrapping_add(1)
    }

    /// Does not wait for the reply. Commands are carried out in order.
    pub(super) fn send_only(&self, out: PacketWriter) {
        self.write(self.next_id(), out);
    }

    /// After `limit` it hangs up, since a thread may be waiting for what comes next.
    pub(super) fn ask(&self, out: PacketWriter, limit: Duration) -> Result<Reply> {
        let id = self.next_id();
        let (sender, reply) = mpsc::channel();
        locked(&self.waiting).as_mut().ok_or_else(lost)?.insert(id, sender);
        self.write(id, out);
        reply.recv_timeout(limit).map_err(|cause| {
            self.close();
            if cause == RecvTimeoutError::Timeout { frozen() } else { lost() }
        })
    }

    pub(super) fn close(&self) {
        locked(&self.waiting).take();
        self.is_closed.send_replace(true);
    }

    pub(super) fn check_open(&self) -> Result<()> {
        if *self.is_closed.borrow() { Err(lost()) } else { Ok(()) }
    }

    pub(super) async fn closed(&self) {
        _ = self.is_closed.subscribe().wait_for(|is_closed| *is_closed).await;
    }
}

/// Gives what came after the handshake.
async fn shake_hands(socket: &mut Process) -> Option<Vec<u8>> {
    socket.input.write(HANDSHAKE).await.ok()?;
    let mut received = Vec::new();
    while received.len() < HANDSHAKE.len() {
        let ProcessEvent::Stdout(bytes) = socket.output.next().await.ok()? else { return None };
        received.extend(bytes);
    }
    received.strip_prefix(HANDSHAKE).map(Vec::from)
}

async fn send(mut input: Box<dyn ProcessInput>, mut packets: UnboundedReceiver<Vec<u8>>) -> Result<()> {
    let mut batch = Vec::new();
    let mut begun = 0;
    while packets.recv_many(&mut batch, 256).await > 0 {
        input.write(&continuing(&mut begun, &std::mem::take(&mut batch).concat())).await?;
    }
    Ok(())
}

/// What to send after the first `begun` bytes of the filler. With no packets, that is one more of them.
fn continuing(begun: &mut usize, packets: &[u8]) -> Vec<u8> {
    let (sent, rest) = FILLER.split_at(*begun);
    *begun = if packets.is_empty() { (*begun + 1) % HEADER } else { 0 };
    match packets.strip_prefix(sent) {
        _ if packets.is_empty() => rest.iter().take(1).copied().collect(),
        Some(unsent) => unsent.to_vec(),
        None => [rest, packets].concat(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn filling_never_changes_a_packet(sends in prop::collection::vec((0..25_usize, 11..600_u32), 1..5)) {
            let (mut begun, mut stream, mut packets) = (0, Vec::new(), Vec::new());
            for (fills, length) in sends {
                packets.push([length.to_be_bytes().to_vec(), vec![9; length as usize - 4]].concat());
                (0..fills).for_each(|_| stream.extend(continuing(&mut begun, &[])));
                stream.extend(continuing(&mut begun, packets.last().unwrap()));
            }
            let mut rest = &stream[..];
            let read = std::iter::from_fn(|| rest.split_off(..u32::from_be_bytes(*rest.first_chunk()?) as usize));
            prop_assert_eq!(read.filter(|packet| *packet != FILLER).collect::<Vec<_>>(), packets);
        }
    }
}
