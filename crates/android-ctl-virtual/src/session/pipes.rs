//! The caller's end of a running program.

use std::sync::{Arc, OnceLock};

use android_ctl_core::{
    Code, Error, Result,
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
};
use async_trait::async_trait;
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    task::JoinHandle,
};

/// Ends the program when both of its pipes have been dropped.
#[derive(Default)]
pub(super) struct Task(OnceLock<JoinHandle<()>>);

impl Task {
    pub(super) fn start(&self, running: impl Future<Output = ()> + Send + 'static) {
        self.0.get_or_init(|| tokio::spawn(running));
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if let Some(task) = self.0.get() {
            task.abort();
        }
    }
}

struct Pipe<T> {
    end: T,
    _task: Arc<Task>,
}

/// The process, and the program's own ends of its input and output.
pub(super) fn open(task: Arc<Task>) -> (Process, UnboundedReceiver<Vec<u8>>, UnboundedSender<Result<ProcessEvent>>) {
    let (writer, input) = unbounded_channel();
    let (events, reader) = unbounded_channel();
    (Process::new(Pipe { end: Some(writer), _task: task.clone() }, Pipe { end: reader, _task: task }), input, events)
}

#[async_trait]
impl ProcessInput for Pipe<Option<UnboundedSender<Vec<u8>>>> {
    /// As over adb, bytes for a program that has ended are lost, and it is the output that tells why.
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(writer) = &self.end {
            _ = writer.send(bytes.to_vec());
        }
        tokio::task::yield_now().await;
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        self.end = None;
        Ok(())
    }
}

#[async_trait]
impl ProcessOutput for Pipe<UnboundedReceiver<Result<ProcessEvent>>> {
    async fn next(&mut self) -> Result<ProcessEvent> {
        self.end.recv().await.unwrap_or_else(|| Err(Error::new(Code::Disconnected, "the program has ended")))
    }
}
