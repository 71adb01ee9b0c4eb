//! adb's shell protocol, version 2: packets of one id byte, a little-endian length and data.

use async_trait::async_trait;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::tcp::{OwnedReadHalf, OwnedWriteHalf},
};

use super::connection::{AdbConnection, link_lost, protocol_error};
use crate::{
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    types::Result,
};

const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;
const HEADER: usize = 5;
/// The size of adbd's own buffer.
const LARGEST_PACKET: usize = 1 << 20;
const CHUNK: usize = 64 * 1024;

pub(super) async fn start(mut connection: AdbConnection, script: &[u8]) -> Result<Process> {
    connection.request_or_fail(&[b"shell,v2,raw:", script].concat()).await?;
    // Otherwise a command that was given up during a network fault is still delivered when the network is back.
    if connection.0.peer_addr().is_ok_and(|server| !server.ip().is_loopback()) {
        _ = connection.0.set_zero_linger();
    }
    let (reader, writer) = connection.0.into_split();
    Ok(Process::new(Input(writer), Packets { reader, buffer: Vec::new() }))
}

struct Input(OwnedWriteHalf);

impl Input {
    async fn send(&mut self, id: u8, data: &[u8]) -> Result<()> {
        let packet = [&[id][..], &(data.len() as u32).to_le_bytes(), data].concat();
        self.0.write_all(&packet).await.map_err(link_lost)
    }
}

#[async_trait]
impl ProcessInput for Input {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for chunk in bytes.chunks(CHUNK) {
            self.send(STDIN, chunk).await?;
        }
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        self.send(CLOSE_STDIN, &[]).await
    }
}

struct Packets {
    reader: OwnedReadHalf,
    buffer: Vec<u8>,
}

#[async_trait]
impl ProcessOutput for Packets {
    async fn next(&mut self) -> Result<ProcessEvent> {
        loop {
            if let Some(event) = take_event(&mut self.buffer)? {
                return Ok(event);
            }
            self.buffer.reserve(CHUNK);
            if self.reader.read_buf(&mut self.buffer).await.map_err(link_lost)? == 0 {
                return Err(link_lost(std::io::ErrorKind::UnexpectedEof.into()));
            }
        }
    }
}

fn take_event(buffer: &mut Vec<u8>) -> Result<Option<ProcessEvent>> {
    let Some(&[id, a, b, c, d]) = buffer.first_chunk() else { return Ok(None) };
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    if length > LARGEST_PACKET || !(STDOUT..=EXIT).contains(&id) {
        return Err(protocol_error("a shell packet", buffer));
    }
    let Some(data) = buffer.get(HEADER..HEADER + length).map(<[u8]>::to_vec) else { return Ok(None) };
    buffer.drain(..HEADER + length);
    Ok(Some(match id {
        STDOUT => ProcessEvent::Stdout(data),
        STDERR => ProcessEvent::Stderr(data),
        _ => ProcessEvent::Exit(data.first().map_or(-1, |code| (*code).into())),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packet_is_taken_only_when_whole() {
        let connection = b"\x01\x02\0\0\0hi\x02\x01\0\0\0!\x03\x01\0\0\0\x89";
        let (mut buffer, mut events) = (Vec::new(), Vec::new());
        for byte in connection {
            buffer.push(*byte);
            events.extend(take_event(&mut buffer).unwrap());
        }
        assert_eq!(
            events,
            [ProcessEvent::Stdout(b"hi".into()), ProcessEvent::Stderr(b"!".into()), ProcessEvent::Exit(137)]
        );
        assert!(buffer.is_empty());
    }

    #[test]
    fn an_absurd_length_is_refused_before_it_is_awaited() {
        assert!(take_event(&mut b"\x01\xff\xff\xff\xff".to_vec()).is_err());
    }
}
