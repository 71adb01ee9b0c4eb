//! Which processes take a debugger, and how adbd lists them.

use super::{
    package_dump::App,
    properties,
    ps::{self, Process},
    users,
};
use crate::backend::{Command, Output};

pub(crate) const TRACKER: &str = "track-jdwp";

pub(crate) fn address(pid: u32) -> String {
    format!("jdwp:{pid}")
}

/// Takes the whole lists that have come, and gives the last. Each is four hex digits of length, then a pid a line.
pub(crate) fn take_newest(received: &mut Vec<u8>) -> Option<Vec<u32>> {
    let first = |bytes: &[u8]| {
        let end = 4 + usize::from_str_radix(str::from_utf8(bytes.get(..4)?).ok()?, 16).ok()?;
        Some((end, String::from_utf8_lossy(bytes.get(4..end)?).lines().flat_map(str::parse).collect()))
    };
    let mut newest = None;
    while let Some((end, pids)) = first(received) {
        received.drain(..end);
        newest = Some(pids);
    }
    newest
}

pub(crate) fn image_queries() -> [Command; 4] {
    [properties::API_LEVEL, "ro.debuggable", "ro.build.type", "persist.debug.dalvik.vm.jdwp.enabled"]
        .map(properties::get)
}

/// Whether the system image lets any app be debugged, or else what would let this one be.
pub(crate) fn check_image(answers: &[Output; 4]) -> Result<(), &'static str> {
    let [level, debuggable, kind, switch] = answers.each_ref().map(|output| output.text().trim().to_owned());
    if debuggable != "1" {
        Err("install a debug build of it, or use an emulator image without Google Play")
    } else if level.parse().is_ok_and(|level: u32| level >= 34) && kind != "eng" && switch != "1" {
        Err("install a debug build of it; or as root, set persist.debug.dalvik.vm.jdwp.enabled to 1 and reboot")
    } else {
        Ok(())
    }
}

/// An app can give its process another app's name, so the uid decides when the app has one to itself. An isolated
/// service runs under a different uid, and is recognised by its name.
pub(crate) fn is_of(process: &Process, app: &App) -> bool {
    let has_its_name = ps::belongs_to(&process.name, &app.package);
    match app.own_uid() {
        Some(uid) => users::uid_of(&process.user) == Some(uid) || has_its_name && process.user.contains("_i"),
        None => has_its_name,
    }
}

/// A new process is listed a moment before it has its name.
pub(crate) fn is_nameless(process: &Process) -> bool {
    ["<pre-initialized>", "zygote", "usap"].iter().any(|start| process.name.starts_with(start))
}

/// Has the process serve a Binder call, and changes nothing.
pub(crate) fn nudge(pid: u32) -> Command {
    Command::new("dumpsys").arg("gfxinfo").arg(pid.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lists_count() {
        let mut received = b"0000000612\n34\n00035".to_vec();
        assert_eq!(take_newest(&mut received), Some(vec![12, 34]));
        assert_eq!(take_newest(&mut received), None);
        received.extend(b"6\n");
        assert_eq!(take_newest(&mut received), Some(vec![56]));
    }

    #[test]
    fn from_android_14_a_userdebug_image_needs_a_switch() {
        let allows = |answers: [&str; 4]| check_image(&answers.map(|text| Output::new(text, "", 0))).is_ok();
        assert!(
            allows(["33", "1", "userdebug", ""])
                && allows(["34", "1", "userdebug", "1"])
                && allows(["36", "1", "eng", ""])
        );
        assert!(!allows(["33", "0", "user", "1"]) && !allows(["34", "1", "userdebug", ""]));
    }
}
