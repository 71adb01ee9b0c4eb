//! adb's file transfer protocol: frames of a four-letter id, a little-endian number and data.
//!
//! adbd answers requests in order, and ends the connection after the first that fails. So requests are sent ahead of
//! their replies, and a file costs no round trip of its own. Replies are read while requests are written, because adbd
//! stops reading when nobody takes its replies.

use std::{io::Cursor, time::SystemTime};

use android_ctl_support::text::{excerpt, quoted};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, BufReader},
    net::tcp::{OwnedReadHalf, OwnedWriteHalf},
    sync::Semaphore,
};

use super::connection::{AdbConnection, link_lost, protocol_error};
use crate::{
    backend::{FileToPull, FileToPush},
    types::{Code, Error, Result},
};

const HEADER: usize = 8;
const LARGEST_DATA: usize = 64 * 1024;
/// Fewer, larger writes wake the server less often.
const WRITE_SIZE: usize = 4 * LARGEST_DATA;
/// Enough for many small frames. Most of a large one bypasses the buffer.
const READ_BUFFER: usize = 16 * 1024;
/// The protocol allows 1024 bytes, which for a push include the mode.
const LONGEST_PATH: usize = 1016;
const REGULAR_FILE: u32 = 0o100_000;
/// How many files may await their replies. It bounds what adbd still has to do when a push is cancelled.
const WINDOW: usize = 512;
/// How many files are let into the window at a time, so that they share a write.
const BATCH: usize = 128;

pub(super) struct SyncConnection {
    requests: Requests,
    replies: Replies,
}

impl SyncConnection {
    pub(super) async fn open(mut device: AdbConnection) -> Result<Self> {
        device.request_or_fail(b"sync:").await?;
        let (reader, writer) = device.0.into_split();
        Ok(Self {
            requests: Requests { writer, unsent: Cursor::default() },
            replies: Replies { reader: BufReader::with_capacity(READ_BUFFER, reader), data: Vec::new() },
        })
    }

    /// An idle connection says nothing, so anything to read means that it has ended.
    pub(super) fn is_alive(&self) -> bool {
        let reader = &self.replies.reader;
        reader.buffer().is_empty()
            && reader.get_ref().try_read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    }

    /// Returns the files' total length.
    pub(super) async fn push(
        &mut self,
        files: &mut [FileToPush<'_>],
        on_done: &mut (dyn FnMut() + Send),
    ) -> Result<u64> {
        let paths = checked_paths(files.iter().map(|file| file.path))?;
        let window = Semaphore::new(WINDOW);
        let sending = async {
            let mut frames = Vec::new();
            let mut total = 0;
            for batch in files.chunks_mut(BATCH) {
                enter(&window, batch.len()).await;
                for file in batch {
                    total += self.requests.add_file(&mut frames, file).await?;
                }
                self.requests.send(&mut frames).await;
            }
            Ok(total)
        };
        let receiving = async {
            for path in paths {
                match &self.replies.next(path).await? {
                    b"OKAY" => on_done(),
                    other => return Err(protocol_error("OKAY", other)),
                }
                window.add_permits(1);
            }
            Ok(())
        };
        tokio::try_join!(sending, receiving).map(|(total, ())| total)
    }

    /// Returns the files' total length. Each sink is flushed, and with `shut_down` also shut down.
    pub(super) async fn pull(
        &mut self,
        files: &mut [FileToPull<'_>],
        shut_down: bool,
        on_done: &mut (dyn FnMut() + Send),
    ) -> Result<u64> {
        let paths = checked_paths(files.iter().map(|file| file.path))?;
        let window = Semaphore::new(WINDOW);
        let unwritable = |cause| Error::transfer("write", &cause);
        let sending = async {
            let mut frames = Vec::new();
            for batch in paths.chunks(BATCH) {
                enter(&window, batch.len()).await;
                for path in batch {
                    add_request(&mut frames, b"RECV", path);
                }
                self.requests.send(&mut frames).await;
            }
            Ok(())
        };
        let receiving = async {
            let mut total = 0;
            for FileToPull { path, sink } in files {
                loop {
                    match &self.replies.next(path).await? {
                        b"DATA" => sink.write_all(&self.replies.data).await.map_err(unwritable)?,
                        b"DONE" => break,
                        other => return Err(protocol_error("DATA or DONE", other)),
                    }
                    total += self.replies.data.len() as u64;
                }
                if shut_down { sink.shutdown().await } else { sink.flush().await }.map_err(unwritable)?;
                on_done();
                window.add_permits(1);
            }
            Ok(total)
        };
        tokio::try_join!(sending, receiving).map(|((), total)| total)
    }

    /// Ends a push that was cut short, and waits until adbd has worked through what it was sent and hung up.
    pub(super) async fn quit(mut self) {
        // In the middle of a file, the first makes adbd give the file up, and the second stops it waiting for the rest.
        self.requests.unsent.get_mut().extend([header(b"QUIT", 0); 2].as_flattened());
        let mut discarded = tokio::io::sink();
        _ = tokio::join!(self.requests.flush(), tokio::io::copy(&mut self.replies.reader, &mut discarded));
    }
}

async fn enter(window: &Semaphore, files: usize) {
    // It fails only if the semaphore is closed, which this one never is.
    if let Ok(places) = window.acquire_many(files as u32).await {
        places.forget();
    }
}

fn checked_paths<'a>(paths: impl Iterator<Item = &'a str>) -> Result<Vec<&'a str>> {
    let paths: Vec<_> = paths.collect();
    match paths.iter().find(|path| path.len() > LONGEST_PATH || path.contains('\0')) {
        Some(path) => Err(Error::invalid(format!(
            "cannot transfer {}: a device path has at most {LONGEST_PATH} bytes, and no NUL",
            quoted(path)
        ))),
        None => Ok(paths),
    }
}

fn header(id: &[u8; 4], number: u32) -> [u8; HEADER] {
    let mut header = [0; HEADER];
    header[..4].copy_from_slice(id);
    header[4..].copy_from_slice(&number.to_le_bytes());
    header
}

fn add_request(frames: &mut Vec<u8>, id: &[u8; 4], argument: &str) {
    frames.extend_from_slice(&header(id, argument.len() as u32));
    frames.extend_from_slice(argument.as_bytes());
}

struct Requests {
    writer: OwnedWriteHalf,
    /// Whole frames. They are kept here so that, after a cancelled write, `quit` can still end on a frame's boundary.
    unsent: Cursor<Vec<u8>>,
}

impl Requests {
    /// Adds a file to `frames`, which are sent whenever they fill a write. Returns its length.
    async fn add_file(&mut self, frames: &mut Vec<u8>, file: &mut FileToPush<'_>) -> Result<u64> {
        add_request(frames, b"SEND", &format!("{},{}", file.path, REGULAR_FILE | (file.mode & 0o777)));
        let mut total = 0;
        loop {
            let start = frames.len() + HEADER;
            frames.resize(start, 0);
            frames.reserve(LARGEST_DATA);
            let mut part = (&mut *file.source).take(LARGEST_DATA as u64);
            let length = part.read_buf(frames).await.map_err(|cause| Error::transfer("read", &cause))?;
            let modified = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
            let head = if length == 0 { header(b"DONE", modified()) } else { header(b"DATA", length as u32) };
            frames[start - HEADER..start].copy_from_slice(&head);
            total += length as u64;
            if frames.len() >= WRITE_SIZE && !self.send(frames).await {
                // Without a link, the rest of a large file is not worth reading.
                return std::future::pending().await;
            }
            if length == 0 {
                return Ok(total);
            }
        }
    }

    /// Sends and empties `frames`. A failure is left for the replies to explain, which may hold adbd's reason.
    async fn send(&mut self, frames: &mut Vec<u8>) -> bool {
        std::mem::swap(self.unsent.get_mut(), frames);
        self.unsent.set_position(0);
        frames.clear();
        self.flush().await
    }

    async fn flush(&mut self) -> bool {
        self.writer.write_all_buf(&mut self.unsent).await.is_ok()
    }
}

struct Replies {
    reader: BufReader<OwnedReadHalf>,
    /// The data of the last frame.
    data: Vec<u8>,
}

impl Replies {
    /// Reads a frame and returns its id. A `FAIL` frame is an error about `path`.
    async fn next(&mut self, path: &str) -> Result<[u8; 4]> {
        let mut head = [0; HEADER];
        self.acknowledge_before_waiting(HEADER);
        self.reader.read_exact(&mut head).await.map_err(link_lost)?;
        let [a, b, c, d, length @ ..] = head;
        let id = [a, b, c, d];
        let length = u32::from_le_bytes(length) as usize;
        if length > LARGEST_DATA {
            return Err(protocol_error("a file transfer frame", &head));
        }
        self.data.resize(length, 0);
        self.acknowledge_before_waiting(length);
        self.reader.read_exact(&mut self.data).await.map_err(link_lost)?;
        if &id == b"FAIL" {
            let reason = excerpt(&String::from_utf8_lossy(&self.data));
            return Err(Error::new(Code::CommandFailed, format!("cannot transfer {}: {reason}", quoted(path))));
        }
        Ok(id)
    }

    /// The adb server holds small replies back until the earlier ones are acknowledged, which Linux delays by 40 ms.
    fn acknowledge_before_waiting(&self, wanted: usize) {
        if self.reader.buffer().len() < wanted {
            #[cfg(any(target_os = "linux", target_os = "android"))]
            {
                _ = self.reader.get_ref().as_ref().set_quickack(true);
            }
        }
    }
}
