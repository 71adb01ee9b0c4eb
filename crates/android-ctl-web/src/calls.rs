//! The page's calls of the catalog, and recording them.

use std::{fs, sync::Arc};

use android_ctl_core::{Code, Error, News, Result, catalog::CallOptions};
use android_ctl_mcp::Token;
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::{
    link::{Line, Page, done, result_of, stopped},
    locked,
};

const MOST_LINES_AT_ONCE: usize = 500;
const MOST_TRACES: usize = 2;

impl Page {
    pub(crate) async fn call(&self, name: &str, arguments: Value, dry_run: bool, line: &Line) -> Result<Value> {
        let (catalog, session) = (&self.shared.catalog, self.shared.session(line.device.as_deref())?);
        let (mut options, changes) = (CallOptions::default(), !catalog.entry(name)?.info.only_reads);
        options.dry_run = dry_run;
        options.observer = locked(&self.recorder).clone().filter(|_| changes).map(|recorder| Arc::new(recorder) as _);
        let mut running = options.stream(|options| catalog.call(&session, name, arguments, options));
        loop {
            let first = match line.stop.run_until_cancelled(running.next()).await {
                Some(Some(update)) => update,
                Some(None) => break,
                None if running.finish() => break,
                None => return Err(stopped()),
            };
            // Looking for a second frame would start a picture, and leave the helper waiting for the page.
            let most = if matches!(first.news, News::Frame(_)) { 0 } else { MOST_LINES_AT_ONCE };
            let waiting = std::iter::from_fn(|| running.next().now_or_never().flatten()).take(most);
            let updates = [first].into_iter().chain(waiting).map(|update| {
                let mut shown = json!(update);
                shown["line"] = update.news.text().into();
                shown
            });
            let updates: Vec<_> = updates.collect();
            line.tell(&updates).await;
        }
        let envelope = running.outcome().await;
        let mut result = result_of(&envelope);
        result["closing"] = envelope.closing().into();
        Ok(result)
    }

    /// Ending one gives the id of its session.
    pub(crate) fn record(&self, on: bool, device: Option<&str>) -> Result<Value> {
        if !self.shared.session(device)?.policy().offers(self.shared.catalog.entry("export_session")?.info) {
            return Err(Error::new(
                Code::Denied,
                "a recording could not be exported under this app scope or these rules",
            ));
        }
        let next = on.then(|| self.shared.host.recorder("dashboard")).transpose()?;
        let ended = std::mem::replace(&mut *locked(&self.recorder), next).map(|recorder| recorder.finish(None));
        Ok(done(ended.transpose()?.flatten().map(|ended| ended.id)))
    }

    /// Gives the address at which a session's trace is then served.
    pub(crate) async fn trace(&self, id: &str, line: &Line) -> Result<Value> {
        let folder = tempfile::tempdir_in(&self.shared.state_folder);
        let folder = folder.map_err(|cause| Error::io("write in", &self.shared.state_folder, &cause))?;
        let file = folder.path().join("trace.html");
        let saved = self.call("save_trace", json!({"id": id, "out": file.to_string_lossy()}), false, line).await?;
        if saved["ok"] != true {
            return Ok(saved);
        }
        let (secret, page) = (Token::random()?, fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))?);
        let (address, mut traces) = (format!("/traces/{}", secret.reveal()), locked(&self.shared.traces));
        traces.push_front((secret, page));
        traces.truncate(MOST_TRACES);
        Ok(done(address))
    }
}
