//! Hot reload for a dev session whose command is `flutter run`. Another process asks for it over a local socket.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_support::{
    folder_name_for,
    local_socket::{self, Listener, Stream},
};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncReadExt, AsyncWrite, AsyncWriteExt},
    sync::mpsc::UnboundedReceiver,
    time::timeout,
};

use crate::engine::Context;

pub(super) const LONGEST_RELOAD: Duration = Duration::from_secs(120);
/// Flutter reports the time of a restart that has failed too, and the failure just afterwards.
const AFTERWORD: Duration = Duration::from_millis(300);
const MOST_LINES: usize = 60;
const READY: &str = "Flutter run key commands";
const SUCCESSES: [&str; 2] = ["Reloaded ", "Restarted application in "];
const FAILURES: [&str; 4] =
    ["Try again after fixing", "failed to complete", "Unable to hot reload", "Lost connection to device"];

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Reloaded {
    /// With Flutter's own line.
    Yes(String),
    /// With what Flutter printed.
    No(String),
    StillStarting,
}

/// Also through a version manager, as in `fvm flutter run`. With `--machine` it takes no keys.
pub(super) fn is_its_command(words: &[String]) -> bool {
    let mut rest = words.iter().skip_while(|word| Path::new(word).file_stem().is_none_or(|name| name != "flutter"));
    rest.any(|word| word == "run" || word == "attach") && !words.iter().any(|word| word == "--machine")
}

pub(super) fn socket(cx: &Context, package: &str) -> Option<PathBuf> {
    Some(cx.device_folder()?.join(format!("flutter-{}", folder_name_for(package))))
}

/// The latest session for an app takes the socket over, as it does the app.
pub(super) fn listen(path: &Path) -> io::Result<Listener> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    _ = std::fs::remove_file(path);
    Listener::bind(path)
}

pub(super) async fn connect(cx: &Context, package: &str) -> Option<Stream> {
    local_socket::connect(&socket(cx, package)?).await.ok()
}

pub(super) async fn ask(mut session: Stream, restarts: bool) -> io::Result<Reloaded> {
    session.write_u8(restarts.into()).await?;
    let mut reply = Vec::new();
    session.read_to_end(&mut reply).await?;
    Ok(serde_json::from_slice(&reply)?)
}

/// One at a time, since Flutter drops a key while it is busy. `lines` is all that it prints.
pub(super) async fn serve(listener: Listener, mut keys: impl AsyncWrite + Unpin, mut lines: UnboundedReceiver<String>) {
    let mut is_ready = false;
    loop {
        let mut client = tokio::select! {
            biased;
            line = lines.recv() => {
                let Some(line) = line else { return };
                is_ready |= line.contains(READY);
                continue;
            }
            Ok(client) = listener.accept() => client,
        };
        // A client sends nothing if the gate refuses its call.
        let Ok(Ok(restarts)) = timeout(Duration::from_secs(5), client.read_u8()).await else { continue };
        while let Ok(earlier) = lines.try_recv() {
            is_ready |= earlier.contains(READY);
        }
        let reloaded = match is_ready {
            true if keys.write_all(if restarts == 0 { b"r\n" } else { b"R\n" }).await.is_err() => return,
            true => result(&mut lines).await,
            false => Reloaded::StillStarting,
        };
        _ = client.write_all(&serde_json::to_vec(&reloaded).unwrap_or_default()).await;
    }
}

async fn result(lines: &mut UnboundedReceiver<String>) -> Reloaded {
    let (mut printed, mut success) = (Vec::new(), None);
    let mut deadline = tokio::time::Instant::now() + LONGEST_RELOAD;
    while let Ok(Some(line)) = tokio::time::timeout_at(deadline, lines.recv()).await {
        let line = line.trim();
        // The app's own output, which Flutter passes on, must not be taken for Flutter's.
        if line.is_empty() || line.get(1..2) == Some("/") {
            continue;
        }
        printed.extend((printed.len() < MOST_LINES).then(|| line.to_owned()));
        if FAILURES.iter().any(|words| line.contains(words)) {
            return Reloaded::No(printed.join("\n"));
        } else if line.starts_with(SUCCESSES[0]) {
            return Reloaded::Yes(line.to_owned());
        } else if line.starts_with(SUCCESSES[1]) {
            (success, deadline) = (Some(line.to_owned()), tokio::time::Instant::now() + AFTERWORD);
        }
    }
    success.map_or_else(|| Reloaded::No(printed.join("\n")), Reloaded::Yes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_restart_that_reports_its_time_can_still_have_failed() {
        let of = async |printed: &str| {
            let (sender, mut lines) = tokio::sync::mpsc::unbounded_channel();
            printed.lines().for_each(|line| sender.send(line.to_owned()).unwrap());
            result(&mut lines).await
        };
        let restarted = "Restarted application in 819ms.";
        let failed = format!("{restarted}\nTry again after fixing the above error(s).");
        assert_eq!(
            of(&format!("I/flutter (7): upload failed to complete\n{restarted}")).await,
            Reloaded::Yes(restarted.into())
        );
        assert_eq!(of(&failed).await, Reloaded::No(failed));
        assert_eq!(of("Performing hot reload...").await, Reloaded::No("Performing hot reload...".into()));
    }
}
