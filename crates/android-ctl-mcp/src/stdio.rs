//! Serving on standard input and output.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use android_ctl_core::{Code, Error, Result};
use rmcp::{ServiceExt, service::ServerInitializeError, transport::io::stdio_pipes};
use tokio::{
    io::{AsyncRead, ReadBuf},
    sync::oneshot,
};

use crate::Server;

/// Time to answer requests that were piped in just before the end of input.
const GRACE: Duration = Duration::from_secs(1);

impl Server {
    /// Serves one client, and returns once it has closed our input. Nothing else may use stdin or stdout.
    pub async fn serve_stdio(self) -> Result<()> {
        let (input, output) = stdio_pipes();
        let (open, closed) = oneshot::channel();
        let serving = async {
            match self.serve((Watched { input, open: Some(open) }, output)).await {
                Ok(running) => running.waiting().await.map(drop).map_err(failure),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(cause) => Err(failure(cause)),
            }
        };
        // rmcp would let a long wait run on for seconds after its client has gone.
        let abandoned = async {
            _ = closed.await;
            tokio::time::sleep(GRACE).await;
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

/// Input that tells when it has ended.
struct Watched<R> {
    input: R,
    open: Option<oneshot::Sender<()>>,
}

impl<R: AsyncRead + Unpin> AsyncRead for Watched<R> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let poll = Pin::new(&mut self.input).poll_read(cx, buffer);
        if poll.is_ready() && room > 0 && buffer.remaining() == room {
            self.open = None;
        }
        poll
    }
}
