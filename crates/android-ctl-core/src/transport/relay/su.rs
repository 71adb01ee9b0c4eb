//! Root through `su`, whoever made it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use android_ctl_support::text::excerpt;
use async_trait::async_trait;

use super::{
    ShellLauncher,
    channel::{Channel, StartFailure},
    local, unavailable,
};
use crate::{
    backend::{Command, Process},
    transport::adb::{AdbBackend, variable},
    types::{Code, Error, Result},
};

/// Not `PATH`: Termux puts a `su` of its own there, with or without root.
const SU_PATHS: [&str; 7] = [
    "/system/bin/su",
    "/system/xbin/su",
    "/debug_ramdisk/su",
    "/sbin/su",
    "/product/bin/su",
    "/system/sbin/su",
    "/su/bin/su",
];
const NONE_FOUND: &str = "android-ctl found no su";

/// Magisk, KernelSU and APatch. Without `-M`, an app's root shell does not see other apps' data.
const MANAGED: &str = r#"exec "$su" -M -c /system/bin/sh"#;
/// A userdebug build's, which has no options.
const PLAIN: &str = r#"exec "$su" 0 /system/bin/sh"#;
const WRONG_SYNTAX: [&str; 4] = ["invalid uid", "invalid option", "unrecognized option", "unknown option"];

pub(crate) struct Su {
    /// `None` on the phone itself.
    adb: Option<Arc<AdbBackend>>,
    is_plain: AtomicBool,
}

impl Su {
    pub(crate) fn new(adb: Option<Arc<AdbBackend>>) -> Self {
        Self { adb, is_plain: AtomicBool::new(false) }
    }

    /// Where `su` is. Looking shows no prompt, and does not prove that root would be granted.
    pub(crate) async fn locate(&self) -> Result<String> {
        let found = self.start(r#"print -r -- "$su"; exit"#, "").await?.finish().await?;
        match found.text().trim() {
            NONE_FOUND | "" => Err(self.refusal(NONE_FOUND)),
            path => Ok(path.to_owned()),
        }
    }

    /// Runs `first`, and then `with_su` for the first `$su` that exists.
    async fn start(&self, with_su: &str, first: &str) -> Result<Process> {
        let paths = match variable("ANDROID_CTL_SU") {
            Some(path) => Command::new(path.as_encoded_bytes()),
            None => Command::new(SU_PATHS[0]).args(&SU_PATHS[1..]),
        };
        let paths = String::from_utf8_lossy(&paths.shell_line()?).into_owned();
        let script =
            format!(r#"{first}for su in {paths}; do [ -x "$su" ] && {{ {with_su}; }}; done; print {NONE_FOUND}"#);
        match &self.adb {
            Some(adb) => adb.start_script(script.as_bytes()).await,
            None => local::start(local::system_shell(["-c", &script]), None),
        }
    }

    /// The app that a root manager knows the request by.
    fn requester(&self) -> &'static str {
        if self.adb.is_some() { "Shell" } else { "the terminal app" }
    }

    fn refusal(&self, printed: &str) -> Error {
        let who = self.requester();
        if printed.contains(NONE_FOUND) {
            let message = "su is missing or hidden: the phone is not rooted, or its root manager does not show su here";
            let hint = format!(
                "allow {who} in KernelSU or APatch, take it off Magisk's DenyList, or set ANDROID_CTL_SU to su's path"
            );
            unavailable(Code::Unsupported, "missing", message, hint)
        } else if printed.contains("not allowed") {
            let message = "root was denied: this su serves only adb's shell";
            unavailable(Code::NotPermitted, "denied", message, "connect through adb, and use `--backend root` there")
        } else if printed.to_lowercase().contains("denied") {
            let hint = format!("grant root to {who} in the root manager's Superuser list");
            unavailable(Code::NotPermitted, "denied", "root was denied, or its prompt ran out", hint)
        } else {
            let message = format!("su ended without giving a shell: {}", excerpt(printed));
            unavailable(Code::CommandFailed, "failed", message, "run `su` by hand to see whether it works")
        }
    }
}

#[async_trait]
impl ShellLauncher for Su {
    async fn open(&self, mark: &str, timeout: Duration) -> Result<Channel> {
        let mut is_plain = self.is_plain.load(Ordering::Relaxed);
        loop {
            // After `adb root` there is no need for su, and there may be none.
            let shell =
                self.start(if is_plain { PLAIN } else { MANAGED }, r#"[ "$(id -u)" = 0 ] && exec sh; "#).await?;
            let error = match Channel::handshake(shell, mark, timeout).await? {
                Ok(channel) if channel.uid == 0 => {
                    self.is_plain.store(is_plain, Ordering::Relaxed);
                    return Ok(channel);
                }
                Ok(channel) => {
                    let message = format!("root was denied: su gave a shell of uid {}", channel.uid);
                    let hint = format!("give {} uid 0 in the root manager's profile", self.requester());
                    unavailable(Code::NotPermitted, "denied", message, hint)
                }
                Err(StartFailure::Exited(printed))
                    if !is_plain && WRONG_SYNTAX.iter().any(|words| printed.to_lowercase().contains(words)) =>
                {
                    is_plain = true;
                    continue;
                }
                Err(StartFailure::Exited(printed)) => self.refusal(&printed),
                Err(StartFailure::TimedOut) => {
                    let message = format!("su has not answered in {timeout:.0?}: it is probably waiting on its prompt");
                    let hint = format!("unlock the phone, grant root to {}, and call again", self.requester());
                    unavailable(Code::Timeout, "prompt", message, hint)
                }
            };
            return Err(error);
        }
    }
}
