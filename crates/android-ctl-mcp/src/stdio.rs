//! Serving on standard input and output.

use std::{io, time::Duration};

use android_ctl_core::{Code, Error, Result};
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use rmcp::{
    ErrorData, RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    service::ServerInitializeError,
    transport::{Transport, async_rw::AsyncRwTransport, io::stdio_pipes},
};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, BufReader, Empty},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use crate::{
    Server,
    connection::Connection,
    wire::{self, Received},
};

/// Time to answer requests that were piped in just before the end of input.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
const LONGEST_LINE: u64 = 16 << 20;

impl Server {
    /// Serves one client, and returns once it has closed our input. Nothing else may use stdin or stdout.
    pub async fn serve_stdio(self) -> Result<()> {
        let (input, output) = stdio_pipes();
        let ended = CancellationToken::new();
        let input =
            stream::unfold((BufReader::new(input), ended.clone().drop_guard()), async |(mut input, end_guard)| {
                Some((next_line(&mut input).await?, (input, end_guard)))
            });
        let output = AsyncRwTransport::new(tokio::io::empty(), output);
        let serving = async {
            match Connection::to(self)
                .serve(LineTransport { input: input.fuse().boxed(), output, error_reply: None })
                .await
            {
                Ok(running) => running.waiting().await.map(drop).map_err(failure),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(cause) => Err(failure(cause)),
            }
        };
        // rmcp would let a long wait run on for seconds after its client has gone.
        let abandoned = async {
            ended.cancelled().await;
            tokio::time::sleep(SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            result = serving => result,
            () = abandoned => Ok(()),
        }
    }
}

fn failure(cause: impl ToString) -> Error {
    Error::new(Code::Io, format!("the MCP connection failed: {}", android_ctl_core::quoted(&cause.to_string())))
}

async fn next_line(input: &mut (impl AsyncBufRead + Unpin)) -> Option<Received> {
    let mut line = Vec::new();
    let mut is_too_long = false;
    loop {
        let length = (&mut *input).take(LONGEST_LINE).read_until(b'\n', &mut line).await.ok()?;
        if line.ends_with(b"\n") {
            break;
        }
        if (length as u64) < LONGEST_LINE {
            return None;
        }
        is_too_long = true;
        line.clear();
    }
    if is_too_long {
        let error = ErrorData::invalid_request(format!("a line is over the limit of {} MiB", LONGEST_LINE >> 20), None);
        return Some(Received::Invalid(ServerJsonRpcMessage::error(error, None)));
    }
    Some(wire::read(&line))
}

/// rmcp drops `receive` whenever it has something to send, so work that is half done is kept here.
struct LineTransport<W: AsyncWrite> {
    input: BoxStream<'static, Received>,
    output: AsyncRwTransport<RoleServer, Empty, W>,
    error_reply: Option<JoinHandle<io::Result<()>>>,
}

impl<W: AsyncWrite + Send + Unpin + 'static> Transport<RoleServer> for LineTransport<W> {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(error_reply) = &mut self.error_reply {
                _ = error_reply.await;
                self.error_reply = None;
            }
            match self.input.next().await? {
                Received::Message(message) => return Some(message),
                Received::Invalid(error) => self.error_reply = Some(tokio::spawn(self.output.send(error))),
                Received::Nothing => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}
