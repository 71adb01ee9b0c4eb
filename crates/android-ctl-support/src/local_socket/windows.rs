//! The local socket on Windows: a named pipe, and a file that says which.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use interprocess::os::windows::{
    named_pipe::{PipeListenerOptions, pipe_mode::Bytes, tokio::PipeListener},
    security_descriptor::SecurityDescriptor,
};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::windows::named_pipe::ClientOptions,
};
use widestring::{U16CStr, u16cstr};
use windows_sys::Win32::Foundation::ERROR_PIPE_BUSY;

use super::Stream;
use crate::{JsonFile, poll_until, random_token};

/// By default everybody may open a pipe for reading.
const OWNER_ONLY: &U16CStr = u16cstr!("D:P(A;;GA;;;OW)");
const BUFFER_SIZE: u32 = 64 << 10;
const BUSY_PAUSE: Duration = Duration::from_millis(1);

#[derive(PartialEq, Serialize, Deserialize)]
struct Address {
    pipe: String,
    /// The listener's first bytes. Any user can list the pipes, and take the name of one whose owner has died.
    secret: String,
}

/// Accepts connections from this user's processes. Dropping it removes its file.
pub struct Listener {
    pipe: PipeListener<Bytes, Bytes>,
    path: PathBuf,
    address: Address,
}

impl Listener {
    /// Writes the file at `path` once the pipe is there.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let token = || random_token(16).map_err(io::Error::other);
        let address = Address { pipe: format!(r"\\.\pipe\android-ctl-{}", token()?), secret: token()? };
        let pipe = PipeListenerOptions::new()
            .path(address.pipe.as_str())
            .security_descriptor(Some(SecurityDescriptor::deserialize(OWNER_ONLY)?))
            .input_buffer_size_hint(BUFFER_SIZE)
            .output_buffer_size_hint(BUFFER_SIZE)
            .create_tokio_duplex()?;
        JsonFile::flat(path).save(&address).map_err(io::Error::other)?;
        Ok(Self { pipe, path: path.to_owned(), address })
    }

    /// Waits for the next connection.
    pub async fn accept(&self) -> io::Result<Stream> {
        loop {
            let mut stream = self.pipe.accept().await?;
            if stream.write_all(self.address.secret.as_bytes()).await.is_ok() {
                return Ok(Box::new(stream));
            }
        }
    }

    /// Never ends, since nothing here tells when the file has been deleted.
    pub async fn removed(&self) {
        std::future::pending().await
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let file = JsonFile::<Address>::flat(&self.path);
        if file.load().is_ok_and(|stored| stored.as_ref() == Some(&self.address)) {
            _ = file.remove();
        }
    }
}

/// With nobody listening, the error is [`io::ErrorKind::NotFound`] or [`io::ErrorKind::ConnectionRefused`].
pub async fn connect(path: &Path) -> io::Result<Stream> {
    let address: Address = JsonFile::flat(path).load().ok().flatten().ok_or(io::ErrorKind::NotFound)?;
    let open_unless_busy = || match ClientOptions::new().open(&address.pipe) {
        Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) => None,
        opened => Some(opened),
    };
    let mut stream = poll_until(BUSY_PAUSE, open_unless_busy).await?;
    let mut secret = vec![0; address.secret.len()];
    stream.read_exact(&mut secret).await?;
    if secret == address.secret.as_bytes() {
        Ok(Box::new(stream))
    } else {
        Err(io::ErrorKind::ConnectionRefused.into())
    }
}
