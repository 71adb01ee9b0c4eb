//! Moving files with nothing but a shell.
//!
//! A channel of its own costs a start of `su`, or of rish's virtual machine. So small files take the resident shell.

use android_ctl_support::text::{excerpt, quoted};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::frames::escape;
use crate::{
    backend::{Command, DeviceBackend, Output, ProcessEvent},
    types::{Code, Error, Result},
};

/// A shell reads its commands a byte at a time, so beyond this a new channel is the faster way.
const LARGEST_SMALL_PUSH: usize = 128 * 1024;
const LARGEST_SMALL_PULL: usize = 4 << 20;
/// Even when quoting has grown it, this fits in one command.
const PIECE: usize = 24 * 1024;
const TOO_LARGE: i32 = 99;
const OWNER_WRITES: u32 = 0o200;

/// Shared storage has no permissions to set.
const CREATE: &str = r#"mkdir -p "${1%/*}/" && : >"$1" || exit; chmod "$2" "$1" 2>/dev/null; "#;

fn script(text: &str, path: &str) -> Command {
    Command::new("sh").args(["-c", text, "sh", path])
}

fn check(path: &str, output: &Output) -> Result<()> {
    let failure = || format!("cannot transfer {}: {}", quoted(path), excerpt(&output.stderr));
    if output.exit_code == 0 { Ok(()) } else { Err(Error::new(Code::CommandFailed, failure())) }
}

pub(super) async fn push(
    backend: &dyn DeviceBackend,
    source: &mut (dyn AsyncRead + Send + Unpin),
    path: &str,
    mode: u32,
) -> Result<u64> {
    // Until it is whole, its owner must be able to add to it.
    let length = write(backend, source, path, mode | OWNER_WRITES).await?;
    if mode & OWNER_WRITES == 0 {
        backend.run(&Command::new("chmod").args([&format!("{:o}", mode & 0o777), path])).await?;
    }
    Ok(length)
}

async fn write(
    backend: &dyn DeviceBackend,
    source: &mut (dyn AsyncRead + Send + Unpin),
    path: &str,
    mode: u32,
) -> Result<u64> {
    let creating = |then: &str| script(&format!("{CREATE}{then}"), path).arg(format!("{:o}", mode & 0o777));
    let mut block = read_block(source).await?;
    if block.len() < LARGEST_SMALL_PUSH {
        const APPEND: &str = r#"print -n -- "$3" | cat >>"$1""#;
        let mut rest = block.as_slice();
        let mut command = creating(APPEND);
        loop {
            check(path, &backend.run(&command.arg(escape(&mut rest, PIECE))).await?)?;
            if rest.is_empty() {
                return Ok(block.len() as u64);
            }
            command = script(APPEND, path).arg("-");
        }
    }
    let mut process = backend.spawn(&creating(r#"cat >>"$1""#).with_input()).await?;
    let mut total = 0;
    // A failed write is not reported here. Reading the program's output below gives the cause.
    while !block.is_empty() && process.input.write(&block).await.is_ok() {
        total += block.len() as u64;
        block = read_block(source).await?;
    }
    _ = process.input.close().await;
    check(path, &process.finish().await?).map(|()| total)
}

async fn read_block(source: &mut (dyn AsyncRead + Send + Unpin)) -> Result<Vec<u8>> {
    let mut block = Vec::new();
    let read = source.take(LARGEST_SMALL_PUSH as u64).read_to_end(&mut block).await;
    read.map(|_| block).map_err(|cause| Error::transfer("read", &cause))
}

pub(super) async fn pull(
    backend: &dyn DeviceBackend,
    path: &str,
    sink: &mut (dyn AsyncWrite + Send + Unpin),
) -> Result<u64> {
    let unwritable = |cause| Error::transfer("write", &cause);
    let if_small = format!(
        r#"s=$(stat -L -c %s -- "$1") || exit; [ ${{#s}} -lt 9 ] && [ "$s" -le {LARGEST_SMALL_PULL} ] || exit {TOO_LARGE}; cat -- "$1""#
    );
    let mut output = backend.run(&script(&if_small, path)).await?;
    let mut total = output.stdout.len() as u64;
    sink.write_all(&output.stdout).await.map_err(unwritable)?;
    if output.exit_code == TOO_LARGE {
        let mut process = backend.spawn(&Command::new("cat").args(["--", path])).await?;
        output.exit_code = loop {
            match process.output.next().await? {
                ProcessEvent::Stdout(bytes) => {
                    sink.write_all(&bytes).await.map_err(unwritable)?;
                    total += bytes.len() as u64;
                }
                ProcessEvent::Stderr(text) => output.stderr += &String::from_utf8_lossy(&text),
                ProcessEvent::Exit(code) => break code,
            }
        };
    }
    check(path, &output)?;
    sink.flush().await.map(|()| total).map_err(unwritable)
}
