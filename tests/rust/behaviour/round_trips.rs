//! What a call costs on the helper route, counted at the backend and not by core itself.

use std::sync::{Arc, Mutex};

use android_ctl_core::backend::{Command, DeviceBackend, Identity, Output, Process, ProcessInput};
use async_trait::async_trait;
use tokio::io::AsyncRead;

use crate::*;

type Log = Arc<Mutex<Vec<&'static str>>>;

struct Counted<T>(T, Log);

#[async_trait]
impl DeviceBackend for Counted<Box<dyn DeviceBackend>> {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        self.1.lock().unwrap().push("process");
        self.0.run(command).await
    }

    async fn spawn(&self, command: &Command) -> Result<Process> {
        self.1.lock().unwrap().push("process");
        let mut process = self.0.spawn(command).await?;
        process.input = Box::new(Counted(process.input, self.1.clone()));
        Ok(process)
    }

    async fn push(&self, source: &mut (dyn AsyncRead + Send + Unpin), path: &str, mode: u32) -> Result<u64> {
        self.1.lock().unwrap().push("push");
        self.0.push(source, path, mode).await
    }
}

#[async_trait]
impl ProcessInput for Counted<Box<dyn ProcessInput>> {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        // A lone zero only carries TCP's acknowledgement, and nothing waits for it.
        if bytes != [0] {
            self.1.lock().unwrap().push("trip");
        }
        self.0.write(bytes).await
    }

    async fn close(&mut self) -> Result<()> {
        self.0.close().await
    }
}

scenarios! {
    #[on(auto, desktop)]
    async fn a_read_is_one_trip_a_verified_tap_two_and_a_wait_one_for_each_change(stage) {
        stage.go(LAB, &[]).await;
        let backend: Box<dyn DeviceBackend> = match &stage.rig {
            Some(rig) => Box::new(rig.backend().await),
            None => Box::new(stage.phone.clone()),
        };
        let log = Log::default();
        let (device, spent) = (Device::new(Counted(backend, log.clone()), Options::default()), || std::mem::take(&mut *log.lock().unwrap()));
        device.screen().await.unwrap();
        assert!(!spent().contains(&"push"));

        device.screen().await.unwrap();
        assert_eq!(spent(), ["trip"]);
        device.screenshot().max_size(200).await.unwrap();
        assert_eq!(spent(), ["trip"; 2], "one is for the page that its points belong to");
        assert!(device.tap("Load").await.unwrap().verified);
        assert_eq!(spent(), ["trip"; 2]);
        device.wait_for("Report").timeout_ms(60_000).await.unwrap();
        assert!((1..=2).contains(&spent().len()));
        device.wait_for("Never").timeout_ms(1500).await.unwrap_err();
        assert!((2..=3).contains(&spent().len()), "the last asks whether the app has crashed");
    }
}
