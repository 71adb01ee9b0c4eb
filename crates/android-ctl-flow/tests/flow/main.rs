//! Flows, saved sessions and exports, on the virtual phone.
#![allow(clippy::unwrap_used, clippy::panic, reason = "this is a test")]

mod commands;
mod control;
mod exports;
mod loading;
mod run_flow;
mod screenshots;
#[cfg(feature = "javascript")]
mod scripts;
mod sessions;
mod suites;
mod workspaces;

use std::{fs, path::PathBuf, sync::Mutex};

use android_ctl_core::{
    Device, Fleet, Options, Result, Session,
    catalog::{CallOptions, Envelope},
};
use android_ctl_flow::{Flow, FlowResult, Progress, Recorder, Suite, Variables, catalog};
use android_ctl_virtual::VirtualPhone;
use serde_json::Value;
use tempfile::TempDir;

const SHOP: &str = "com.example.shop";
const CANARY: &str = "canary-7731";
const SIGN_IN: &str = "
- launchApp: com.example.shop
- tapOn: Email
- inputText: ann@example.com
- tapOn: Password
- inputText: ${PASSWORD}
- pressKey: Enter
";

struct Stage {
    folder: TempDir,
    phone: VirtualPhone,
    options: Options,
}

struct Ran {
    result: FlowResult,
    lines: String,
}

impl Stage {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = Options::default().state_folder(folder.path().join("state"));
        Self { folder, phone: VirtualPhone::default(), options }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    fn load(&self, content: impl AsRef<[u8]>) -> Result<Flow> {
        Flow::load(self.write("flow.yaml", content), &catalog(), &Variables::default().with_secret("PASSWORD", CANARY))
    }

    fn session(&self) -> Session {
        Session::new(self.phone.clone(), self.options.clone())
    }

    fn device(&self) -> Device {
        Device::new(self.phone.clone(), self.options.clone())
    }

    fn recorder(&self) -> Recorder {
        Recorder::new(self.path("state"), "test").of_an_agent()
    }

    fn recording(&self, recorder: &Recorder) -> Device {
        Device::new(self.phone.clone(), self.options.clone().observer(recorder.clone()))
    }

    async fn run_with(&self, text: &str, prepare: impl FnOnce(Suite) -> Suite) -> Ran {
        let flow = self.load(text).unwrap_or_else(|error| panic!("{}", Envelope::from(error).text()));
        let suite = prepare(Suite::new(catalog(), vec![flow], self.path("out")).recorded(self.path("state"), None));
        let (fleet, lines) = (Fleet::new([("phone".to_owned(), self.session())]).unwrap(), Mutex::new(String::new()));
        let tell = |progress: Progress| *lines.lock().unwrap() += &format!("{progress}\n");
        let result = suite.run(&fleet, &tell).await.flows.remove(0);
        Ran { result, lines: lines.into_inner().unwrap() }
    }

    async fn run(&self, text: &str) -> Ran {
        self.run_with(text, |suite| suite).await
    }

    async fn passes(&self, text: &str) -> Ran {
        let ran = self.run(text).await;
        assert_eq!(ran.result.failure, None, "{}", ran.lines);
        ran
    }

    async fn fails(&self, text: &str, line: usize, saying: &str) -> Ran {
        let ran = self.run(text).await;
        let failure = ran.result.failure.as_deref().unwrap_or_default();
        assert!(failure.contains(&format!("flow.yaml:{line}: ")) && failure.contains(saying), "{}", ran.lines);
        ran
    }

    async fn call(&self, name: &str, arguments: Value) -> Envelope {
        catalog().call(&self.session(), name, arguments, CallOptions::default()).await
    }

    async fn text(&self, name: &str, arguments: Value) -> String {
        self.call(name, arguments).await.text().to_owned()
    }

    /// The files in one of its folders that hold `text`.
    fn files_with(&self, folder: &str, text: &str) -> Vec<PathBuf> {
        let files = walkdir::WalkDir::new(self.path(folder)).into_iter().map(|entry| entry.unwrap().into_path());
        files.filter(|path| fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))).collect()
    }
}
