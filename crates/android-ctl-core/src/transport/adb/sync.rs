//! adb's file transfer protocol: frames of a four-letter id, a little-endian number and data.

use std::time::SystemTime;

use android_ctl_support::text::{excerpt, quoted};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::connection::{AdbConnection, protocol_error};
use crate::types::{Code, Error, Result};

const HEADER: usize = 8;
const LARGEST_DATA: usize = 64 * 1024;
/// Fewer, larger writes wake the server less often, and a small file goes in one.
const WRITE_SIZE: usize = 4 * LARGEST_DATA;
/// The protocol allows 1024 bytes, which for a push include the mode.
const LONGEST_PATH: usize = 1016;
const REGULAR_FILE: u32 = 0o100_000;

pub(super) async fn open(mut device: AdbConnection) -> Result<AdbConnection> {
    device.request_or_fail(b"sync:").await.map(|()| device)
}

pub(super) async fn push(
    connection: &mut AdbConnection,
    source: &mut (dyn AsyncRead + Send + Unpin),
    path: &str,
    mode: u32,
) -> Result<u64> {
    let mut frames = request(b"SEND", path, &format!(",{}", REGULAR_FILE | (mode & 0o777)))?;
    let mut total = 0;
    loop {
        let start = frames.len() + HEADER;
        frames.resize(start, 0);
        frames.reserve(LARGEST_DATA);
        let mut part = (&mut *source).take(LARGEST_DATA as u64);
        let length = part.read_buf(&mut frames).await.map_err(|cause| Error::transfer("read", &cause))?;
        let modified = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
        let head = if length == 0 { header(b"DONE", modified()) } else { header(b"DATA", length as u32) };
        frames[start - HEADER..start].copy_from_slice(&head);
        total += length as u64;
        if length == 0 || frames.len() >= WRITE_SIZE {
            connection.write(&frames).await?;
            frames.clear();
        }
        if length == 0 {
            break;
        }
    }
    match &read_frame(connection, path, &mut frames).await? {
        b"OKAY" => Ok(total),
        other => Err(protocol_error("OKAY", other)),
    }
}

pub(super) async fn pull(
    connection: &mut AdbConnection,
    path: &str,
    sink: &mut (dyn AsyncWrite + Send + Unpin),
) -> Result<u64> {
    connection.write(&request(b"RECV", path, "")?).await?;
    let mut data = Vec::new();
    let mut total = 0;
    loop {
        match &read_frame(connection, path, &mut data).await? {
            b"DATA" => sink.write_all(&data).await.map_err(|cause| Error::transfer("write", &cause))?,
            b"DONE" => break,
            other => return Err(protocol_error("DATA or DONE", other)),
        }
        total += data.len() as u64;
    }
    sink.flush().await.map_err(|cause| Error::transfer("write", &cause))?;
    Ok(total)
}

fn header(id: &[u8; 4], number: u32) -> Vec<u8> {
    [*id, number.to_le_bytes()].concat()
}

fn request(id: &[u8; 4], path: &str, suffix: &str) -> Result<Vec<u8>> {
    if path.len() > LONGEST_PATH || path.contains('\0') {
        return Err(Error::invalid(format!("a device path has at most {LONGEST_PATH} bytes, and no NUL")));
    }
    let request = format!("{path}{suffix}");
    Ok([header(id, request.len() as u32), request.into_bytes()].concat())
}

/// Reads a frame into `data` and returns its id. A `FAIL` frame is an error.
async fn read_frame(connection: &mut AdbConnection, path: &str, data: &mut Vec<u8>) -> Result<[u8; 4]> {
    let head @ [a, b, c, d, length @ ..] = connection.read_array::<HEADER>().await?;
    let id = [a, b, c, d];
    let length = u32::from_le_bytes(length) as usize;
    if length > LARGEST_DATA {
        return Err(protocol_error("a file transfer frame", &head));
    }
    data.resize(length, 0);
    connection.read(data).await?;
    if &id == b"FAIL" {
        let reason = excerpt(&String::from_utf8_lossy(data));
        return Err(Error::new(Code::CommandFailed, format!("cannot transfer {}: {reason}", quoted(path))));
    }
    Ok(id)
}
