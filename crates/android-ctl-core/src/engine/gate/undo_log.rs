//! What puts back the settings that a test has changed. It is kept on the phone, where the next run finds it after a kill.

use android_ctl_support::{FORMAT_VERSION, redact::is_telling};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::Mutex;

use super::{Context, within};
use crate::{
    backend::Command,
    types::{Code, Error, Result},
};

/// Only the shell user can read it.
pub(crate) const OWN_FOLDER: &str = "/data/local/tmp/android-ctl";

/// A call that gives one setting its earlier value.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Undo {
    /// Tells the setting from others.
    pub(crate) setting: String,
    pub(crate) operation: String,
    pub(crate) arguments: Value,
}

impl Undo {
    pub(crate) fn new(setting: impl Into<String>, operation: &str, arguments: Value) -> Self {
        Self { setting: setting.into(), operation: operation.to_owned(), arguments }
    }
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(default)]
    content: Value,
}

#[derive(Default)]
pub(crate) struct UndoLog(pub(crate) Mutex<Entries>);

#[derive(Default)]
pub(crate) struct Entries {
    /// The oldest first.
    pub(crate) all: Vec<Undo>,
    /// Each test that is under way, and where its entries begin. With none, nothing is noted.
    starts: Vec<(TestId, usize)>,
    next_id: TestId,
    pub(crate) is_restoring: bool,
}

pub(crate) type TestId = u64;

impl Entries {
    /// The test that began last, which owns what is changed now.
    pub(crate) fn innermost(&self) -> Option<TestId> {
        self.starts.last().map(|&(test, _)| test)
    }

    pub(crate) fn open(&mut self) -> TestId {
        self.next_id += 1;
        self.starts.push((self.next_id, self.all.len()));
        self.next_id
    }

    /// Moves what `test` must put back to the end, and gives where that begins. A test that began later may go on. If
    /// it has changed the same setting, that keeps its value, and the later test inherits the earlier one.
    pub(crate) fn close(&mut self, test: TestId) -> usize {
        let Some(at) = self.starts.iter().position(|&(each, _)| each == test) else { return self.all.len() };
        let (_, start) = self.starts.remove(at);
        let end = self.starts.get(at).map_or(self.all.len(), |&(_, next)| next);
        self.starts.iter_mut().skip(at).for_each(|(_, later)| *later -= end - start);
        let mut own: Vec<_> = self.all.drain(start..end).collect();
        own.retain(|undo| {
            let later = self.all.iter_mut().skip(start).find(|later| later.setting == undo.setting);
            later.map(|later| later.clone_from(undo)).is_none()
        });
        let start = self.all.len();
        self.all.extend(own);
        start
    }
}

fn path() -> String {
    format!("{OWN_FOLDER}/undo.json")
}

impl Context {
    /// Call it once the gate has allowed the change, and before that is sent.
    pub(crate) async fn note_undo(&self, undo: Undo) -> Result<()> {
        let log = self.device.extension::<UndoLog>();
        let mut entries = log.0.lock().await;
        let Some(&(_, start)) = entries.starts.last().filter(|_| !entries.is_restoring) else { return Ok(()) };
        if entries.all.iter().skip(start).all(|earlier| earlier.setting != undo.setting) {
            entries.all.push(undo);
            self.save_undo_log(&entries.all).await?;
        }
        Ok(())
    }

    pub(crate) async fn load_undo_log(&self) -> Result<Vec<Undo>> {
        let [file] = self.query([Command::new("cat").arg(path())]).await?;
        match serde_json::from_slice(&file.stdout) {
            Ok(File { version: ..=FORMAT_VERSION, content }) => Ok(serde_json::from_value(content).unwrap_or_default()),
            Ok(_) => {
                Err(Error::new(Code::Unsupported, format!("a later android-ctl has written {} on the phone", path()))
                    .with_hint("update android-ctl, or delete that file"))
            }
            Err(_) => Ok(Vec::new()),
        }
    }

    pub(crate) async fn save_undo_log(&self, all: &[Undo]) -> Result<()> {
        let device = self.device.guarded();
        if !device.identity().can_move_files {
            return Ok(());
        }
        self.check_lease().await?;
        // A setting that holds a secret is put back only by the run that changed it.
        let all: Vec<_> = all.iter().filter(|undo| !is_telling(&undo.setting)).collect();
        if all.is_empty() {
            return device.run(&[Command::new("rm").args(["-f", &path()])], self.command_limit()).await.map(drop);
        }
        let commands =
            [Command::new("mkdir").args(["-p", OWN_FOLDER]), Command::new("chmod").args(["700", OWN_FOLDER])];
        device.run(&commands, self.command_limit()).await?;
        let file = serde_json::json!({"version": FORMAT_VERSION, "content": all}).to_string();
        let (mut bytes, path) = (file.as_bytes(), path());
        let pushing = device.backend.push(&mut bytes, &path, 0o644);
        within(self.command_limit(), &[Command::new("push")], pushing).await.map(drop)
    }
}
