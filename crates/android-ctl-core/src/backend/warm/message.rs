//! What a client and the warm process say to each other. One connection is one loan.
//!
//! Both ends come from the same build, so the protocol has no version.

use std::{io, time::Duration};

use android_ctl_support::local_socket::Stream;
use futures_util::FutureExt;
use prost::Message as _;
use tokio::io::{AsyncReadExt, AsyncWriteExt, ReadHalf, WriteHalf};

/// The longest that the warm process is silent to a client, which can so tell a slow device from a stopped process.
pub(super) const HEARTBEAT: Duration = Duration::from_millis(300);
/// How long a wait may keep a channel that another client wants. A screen that it has begun to read settles in 6 s.
pub(super) const HANDOVER_LIMIT: Duration = Duration::from_secs(7);
pub(super) const CHUNK: usize = 64 << 10;
/// Twice adb's largest packet.
const LARGEST_MESSAGE: usize = 2 << 20;

/// How the borrowers of one name share its channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
pub(crate) enum Sharing {
    /// There can be several channels, so nobody waits.
    Pooled = 0,
    /// There is one channel, and borrowers wait for it in order of arrival.
    Exclusive = 1,
    /// The same channel for a wait: it is lent only if it is running and idle, and is asked back when another comes.
    IfIdle = 2,
}

#[derive(prost::Message)]
pub(super) struct Borrow {
    #[prost(string, tag = 1)]
    pub(super) name: String,
    #[prost(enumeration = "Sharing", tag = 2)]
    pub(super) sharing: i32,
}

#[derive(prost::Oneof)]
pub(super) enum Message {
    /// A client's first message. The answer is `Lent`, `Vacant` or `Refused`.
    #[prost(message, tag = 1)]
    Borrow(Borrow),
    /// After `Vacant`, the script to run on a new channel. The answer is `Lent` or `Refused`.
    #[prost(bytes, tag = 2)]
    Start(Vec<u8>),
    #[prost(bytes, tag = 3)]
    Stdin(Vec<u8>),
    #[prost(message, tag = 4)]
    CloseStdin(()),
    /// The channel is idle again, and this is the note to keep with it. The answer is `Kept`.
    #[prost(string, tag = 5)]
    GiveBack(String),

    /// With the last borrower's note.
    #[prost(string, tag = 6)]
    Lent(String),
    #[prost(message, tag = 7)]
    Vacant(()),
    #[prost(message, tag = 8)]
    Refused(()),
    #[prost(bytes, tag = 9)]
    Stdout(Vec<u8>),
    #[prost(bytes, tag = 10)]
    Stderr(Vec<u8>),
    #[prost(int32, tag = 11)]
    Exit(i32),
    /// The link to the device broke, for this reason.
    #[prost(string, tag = 12)]
    LinkLost(String),
    /// Another client is waiting for a channel that was lent [`Sharing::IfIdle`].
    #[prost(message, tag = 13)]
    Wanted(()),
    #[prost(message, tag = 14)]
    Kept(()),
    #[prost(message, tag = 15)]
    Heartbeat(()),
}

#[derive(prost::Message)]
struct Frame {
    #[prost(oneof = "Message", tags = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15")]
    message: Option<Message>,
}

pub(super) fn split(stream: Stream) -> (Reader, Writer) {
    let (reader, writer) = tokio::io::split(stream);
    (Reader { stream: reader, buffer: Vec::new() }, Writer { stream: writer, is_mid_message: false })
}

pub(super) struct Writer {
    stream: WriteHalf<Stream>,
    /// Stays set if a send is dropped halfway, since the next message would be taken for the rest of that one.
    is_mid_message: bool,
}

impl Writer {
    pub(super) async fn send(&mut self, message: Message) -> io::Result<()> {
        if std::mem::replace(&mut self.is_mid_message, true) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let frame = Frame { message: Some(message) }.encode_to_vec();
        self.stream.write_all(&[&(frame.len() as u32).to_be_bytes()[..], &frame].concat()).await?;
        self.is_mid_message = false;
        Ok(())
    }
}

pub(super) struct Reader {
    stream: ReadHalf<Stream>,
    buffer: Vec<u8>,
}

impl Reader {
    /// The end of the connection is an error. Dropping the future loses nothing.
    pub(super) async fn receive(&mut self) -> io::Result<Message> {
        loop {
            if let Some(message) = self.pop()? {
                return Ok(message);
            }
            self.fill().await?;
        }
    }

    /// Whether the other end is known to have gone, even if messages of its own are still unread.
    pub(super) fn has_hung_up(&mut self) -> bool {
        while self.buffer.len() <= LARGEST_MESSAGE {
            match tokio::task::coop::unconstrained(self.fill()).now_or_never() {
                Some(Ok(())) => {}
                Some(Err(_)) => return true,
                None => break,
            }
        }
        false
    }

    async fn fill(&mut self) -> io::Result<()> {
        self.buffer.reserve(CHUNK);
        if self.stream.read_buf(&mut self.buffer).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(())
    }

    fn pop(&mut self) -> io::Result<Option<Message>> {
        let Some((header, body)) = self.buffer.split_first_chunk() else { return Ok(None) };
        let size = u32::from_be_bytes(*header) as usize;
        if size > LARGEST_MESSAGE {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let Some(bytes) = body.get(..size) else { return Ok(None) };
        let message = Frame::decode(bytes).ok().and_then(|frame| frame.message).ok_or(io::ErrorKind::InvalidData)?;
        self.buffer.drain(..4 + size);
        Ok(Some(message))
    }
}
