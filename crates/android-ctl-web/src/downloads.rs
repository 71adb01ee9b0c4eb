//! Traces and tasks' files. A link or a frame cannot send the token, so each gets an address that cannot be guessed.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use android_ctl_core::{
    Error, Result,
    catalog::{CallOptions, Envelope},
};
use android_ctl_mcp::Token;
use serde_json::{Value, json};

use crate::{
    Shared,
    link::{result_of, success},
    locked,
};

#[derive(Clone, PartialEq)]
pub(crate) enum Download {
    /// Written anew for each request, so that none is kept in memory.
    Trace {
        session: String,
        device: Option<String>,
    },
    File(PathBuf),
}

#[derive(Default)]
pub(crate) struct Downloads(Mutex<Vec<(Token, Download)>>);

impl Downloads {
    /// The address is the same for as long as the server runs.
    fn address_of(&self, download: Download) -> Result<String> {
        let mut all = locked(&self.0);
        let address = |secret: &Token| format!("/downloads/{}", secret.reveal());
        if let Some((secret, _)) = all.iter().find(|(_, other)| *other == download) {
            return Ok(address(secret));
        }
        let secret = Token::random()?;
        let new = address(&secret);
        all.push((secret, download));
        Ok(new)
    }

    pub(crate) fn find(&self, presented: &str) -> Option<Download> {
        locked(&self.0).iter().find(|(secret, _)| secret.is(presented)).map(|(_, download)| download.clone())
    }
}

/// The file on this computer that a task has written. The `path` of other results, such as a push's, is the device's.
fn file_of(task: &Value) -> Option<&Path> {
    let data = &task["result"]["data"];
    let is_saved = |file: &&Value| file["sha256"].is_string() && file["device"].is_string();
    let saved = if task["operation"] == "pull" { data } else { [data, &data["file"]].into_iter().find(is_saved)? };
    saved["path"].as_str().map(Path::new).filter(|path| path.is_absolute() && path.is_file())
}

impl Shared {
    async fn read(&self, name: &str, arguments: Value, device: Option<&str>) -> Result<Envelope> {
        Ok(self.catalog.call(&self.session(device)?, name, arguments, CallOptions::default()).await)
    }

    /// Gives the address of a session's trace.
    pub(crate) async fn trace(&self, session: String, device: Option<&str>) -> Result<Value> {
        self.trace_page(&session, device).await?;
        self.downloads.address_of(Download::Trace { session, device: device.map(str::to_owned) }).map(success)
    }

    pub(crate) async fn trace_page(&self, session: &str, device: Option<&str>) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir_in(&self.state_folder);
        let folder = folder.map_err(|cause| Error::io("write in", &self.state_folder, &cause))?;
        let file = folder.path().join("trace.html");
        let saved = self.read("save_trace", json!({"id": session, "out": file.to_string_lossy()}), device).await?;
        saved.result().map_err(Error::clone)?;
        fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))
    }

    /// Gives what `task_status` does, with the name and the address of the task's file.
    pub(crate) async fn task(&self, id: &str, device: Option<&str>) -> Result<Value> {
        let mut result = result_of(&self.read("task_status", json!({"id": id}), device).await?);
        if let Some(path) = file_of(&result["data"]).map(Path::to_owned) {
            let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
            result["data"]["file"] = json!({"name": name, "address": self.downloads.address_of(Download::File(path))?});
        }
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_the_task_wrote_on_this_computer_is_offered() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let saved = json!({"path": file.path(), "sha256": "a", "device": "a"});
        let transferred = json!({"path": file.path(), "sha256": "a", "files": 1});
        for (operation, data, is_offered) in [
            ("record_screen", saved.clone(), true),
            ("screenshot", json!({"file": saved}), true),
            ("pull", transferred.clone(), true),
            ("push", transferred, false),
            ("pull", json!({"path": file.path().parent()}), false),
            ("shell", Value::Null, false),
        ] {
            let task = json!({"operation": operation, "result": {"data": data}});
            assert_eq!(file_of(&task).is_some(), is_offered, "{task}");
        }
    }
}
