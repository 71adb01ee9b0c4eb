//! Shizuku through `rish`, the shell that its app exports.

use std::{env::split_paths, path::PathBuf, time::Duration};

use android_ctl_support::{
    platform,
    text::{excerpt, shown},
};
use async_trait::async_trait;

use super::{
    ShellLauncher,
    channel::{Channel, StartFailure},
    local, unavailable,
};
use crate::{
    transport::{Termux, adb::variable},
    types::{Code, Error, Result},
};

const HOW_TO_INSTALL: &str =
    "in Shizuku, export the files under \"Use Shizuku in terminal apps\", and move both to $PREFIX/bin";
const HOW_TO_START: &str = "start it in the Shizuku app, or with `android-ctl start-shizuku` from a computer";

/// What rish says, and for each the code, the reason, the meaning and the remedy.
const FAILURES: [(&str, Code, &str, &str, &str); 6] = [
    ("Server is not running", Code::NoDevice, "stopped", "Shizuku is not running", HOW_TO_START),
    (
        "Permission denied",
        Code::NotPermitted,
        "denied",
        "Shizuku denied this app",
        "allow the terminal app under Shizuku's authorized applications",
    ),
    (
        "Request timeout",
        Code::Timeout,
        "prompt",
        "Shizuku's app did not answer: it is waiting on its prompt, or Android has frozen it",
        "answer the prompt, and lift the battery limits of Shizuku and the terminal app",
    ),
    (
        "RISH_APPLICATION_ID is not set",
        Code::Unsupported,
        "misconfigured",
        "rish does not know which app runs it",
        "set RISH_APPLICATION_ID to the terminal app's package",
    ),
    ("Cannot find", Code::Unsupported, "missing", "rish_shizuku.dex is not beside rish", HOW_TO_INSTALL),
    (
        "Cannot remove the write permission",
        Code::Unsupported,
        "misconfigured",
        "Android loads rish_shizuku.dex only when it is read-only, which it cannot be in shared storage",
        HOW_TO_INSTALL,
    ),
];

pub(crate) struct Rish {
    pub(crate) script: PathBuf,
}

impl Rish {
    pub(crate) fn find() -> Result<Self> {
        if !local::is_on_a_phone() {
            let message = "the shizuku backend works only when android-ctl runs on the phone";
            let hint = "use adb from here; `start_shizuku` starts Shizuku for the phone's own use";
            return Err(unavailable(Code::Unsupported, "remote", message, hint));
        }
        let named = variable("ANDROID_CTL_RISH").map(PathBuf::from);
        let path = variable("PATH").unwrap_or_default();
        let folders = split_paths(&path).chain(Termux::find().map(|termux| termux.programs()));
        // A relative entry would run whatever `rish` the current project happens to contain.
        let usual = folders.chain(variable("HOME").map(PathBuf::from)).filter(|folder| folder.is_absolute());
        let script = named.clone().or_else(|| usual.map(|folder| folder.join("rish")).find(|path| path.is_file()));
        // rish looks for rish_shizuku.dex beside the path that it was started by, so links must be resolved.
        script.and_then(|script| script.canonicalize().ok()).map(|script| Self { script }).ok_or_else(|| {
            let message = match named {
                Some(path) => format!("ANDROID_CTL_RISH is {}, and rish is not there", shown(&path)),
                None => "rish is missing: looked in PATH and the home folder".to_owned(),
            };
            unavailable(Code::Unsupported, "missing", message, HOW_TO_INSTALL)
        })
    }
}

#[async_trait]
impl ShellLauncher for Rish {
    async fn open(&self, mark: &str, timeout: Duration) -> Result<Channel> {
        // A server that runs as root would otherwise take over Termux's environment.
        let mut rish = local::system_shell([&self.script]).env("RISH_PRESERVE_ENV", "0");
        if let Some(app) = variable("RISH_APPLICATION_ID").or_else(|| Some(Termux::find()?.package.into())) {
            rish = rish.env("RISH_APPLICATION_ID", app);
        }
        // Unless its standard error is a terminal, rish splits the shell's output between its stderr and stdout.
        let (ours, theirs) = platform::terminal().map_err(|cause| Error::io("open", "/dev/ptmx".as_ref(), &cause))?;
        let shell = local::start(rish.stderr(theirs), Some(ours))?;
        Channel::handshake(shell, mark, timeout).await?.map_err(|refusal| match refusal {
            StartFailure::Exited(printed) => failure(&printed),
            StartFailure::TimedOut => failure("Request timeout"),
        })
    }
}

fn failure(printed: &str) -> Error {
    // The last match: a failed `chmod` also says "Permission denied".
    match FAILURES.into_iter().rfind(|(words, ..)| printed.contains(words)) {
        Some((_, code, reason, message, hint)) => unavailable(code, reason, message, hint),
        None if printed.trim().is_empty() => {
            let hint = "pass on Termux's whole environment: rish needs Android's own variables, such as ANDROID_DATA";
            unavailable(Code::CommandFailed, "failed", "rish ended without a word", hint)
        }
        None => {
            let message = format!("rish ended without giving a shell: {}", excerpt(printed));
            unavailable(Code::CommandFailed, "failed", message, "run `rish -c id` to see whether it works")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_stays_writable_is_not_taken_for_a_refusal() {
        let reason = |printed| failure(printed).details()["reason"].clone();
        assert_eq!(reason("chmod: Permission denied\nCannot remove the write permission of x.\n"), "misconfigured");
        assert_eq!(reason("Attempting to remove the write permission...\nPermission denied\r\n"), "denied");
        assert!(
            failure("").hint().unwrap().contains("environment") && failure("Aborted\n").message().contains("Aborted")
        );
    }
}
