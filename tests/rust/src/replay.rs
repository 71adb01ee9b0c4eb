//! A backend that answers with captured output, and with silence where it has none.

use std::sync::{Arc, Mutex};

use android_ctl_core::{
    Device, Options, Point, Result,
    backend::{Command, DeviceBackend, Identity, Output, Process, ProcessEvent, ProcessInput, ProcessOutput},
};

#[derive(Clone, Default)]
pub struct Replay {
    /// By the start of the command.
    answers: Vec<(String, Vec<u8>)>,
    after_input: Option<Vec<u8>>,
    /// In place of the answer for the screen.
    shown: Arc<Mutex<Option<Vec<u8>>>>,
    inputs: Arc<Mutex<Vec<String>>>,
}

impl Replay {
    pub fn showing(dump: impl Into<Vec<u8>>) -> Self {
        Self::default().answering("cat ", dump)
    }

    /// Shows another screen once there has been input.
    pub fn then(self, dump: impl Into<Vec<u8>>) -> Self {
        Self { after_input: Some(dump.into()), ..self }
    }

    /// Changes the screen with no input.
    pub fn show(&self, dump: impl Into<Vec<u8>>) {
        *self.shown.lock().unwrap() = Some(dump.into());
    }

    /// The `input` commands since the last call.
    pub fn inputs(&self) -> Vec<String> {
        std::mem::take(&mut self.inputs.lock().unwrap())
    }

    pub fn answering(mut self, command: &str, output: impl Into<Vec<u8>>) -> Self {
        self.answers.push((command.to_owned(), output.into()));
        self
    }

    pub fn device(&self) -> Device {
        Device::new(self.clone(), Options::default())
    }

    /// Where the last `input tap` went.
    pub fn tapped(&self) -> Option<Point> {
        let command = self.inputs().pop()?;
        let (x, y) = command.strip_prefix("input tap ")?.split_once(' ')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    }
}

#[async_trait::async_trait]
impl DeviceBackend for Replay {
    fn identity(&self) -> Identity {
        Identity::new("replay", "replay")
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        let line = command.to_string();
        let answer = self.answers.iter().find(|(start, _)| line.starts_with(start)).map(|(_, output)| output.clone());
        let answer = self.shown.lock().unwrap().clone().filter(|_| line.starts_with("cat ")).or(answer);
        if line.starts_with("input ") {
            self.after_input.iter().for_each(|next| self.show(next.clone()));
            self.inputs.lock().unwrap().push(line);
        }
        Ok(Output::new(answer.unwrap_or_default(), "", 0))
    }

    async fn spawn(&self, command: &Command) -> Result<Process> {
        Ok(Process::new(Deaf, Packets { bytes: self.run(command).await?.stdout, sent: 0 }))
    }
}

struct Deaf;

#[async_trait::async_trait]
impl ProcessInput for Deaf {
    async fn write(&mut self, _: &[u8]) -> Result<()> {
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Cut at a size that falls inside lines and characters.
struct Packets {
    bytes: Vec<u8>,
    sent: usize,
}

#[async_trait::async_trait]
impl ProcessOutput for Packets {
    async fn next(&mut self) -> Result<ProcessEvent> {
        let packet = self.bytes[self.sent..].chunks(61).next();
        self.sent += packet.map_or(0, <[u8]>::len);
        Ok(packet.map_or(ProcessEvent::Exit(0), |packet| ProcessEvent::Stdout(packet.into())))
    }
}
