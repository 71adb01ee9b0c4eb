//! Install sessions, and what their failures mean.

use std::time::Duration;

use android_ctl_support::text::{excerpt, word};

use crate::{
    backend::{Command, Output},
    types::{Code, Error, Result},
};

/// Stands for the session's number until there is one.
pub(crate) const SESSION: &str = "<session>";
/// Compiling a large app, or a verifier that asks the user, takes minutes.
const COMMIT_TIME: Duration = Duration::from_secs(300);

/// The end of a code, what it means, and what to do.
const EXPLANATIONS: [(&str, &str, &str); 27] = [
    ("UPDATE_INCOMPATIBLE", "the installed app is signed with another key", "uninstall it first, which loses its data"),
    (
        "VERSION_DOWNGRADE",
        "a newer version is installed",
        "set `downgrade` for a debuggable app, or uninstall it first",
    ),
    ("PERMISSION_MODEL_DOWNGRADE", "the installed version targets a newer Android", "uninstall it first"),
    ("TEST_ONLY", "the APK is marked as test-only", "build it with `gradlew assembleDebug`"),
    (
        "MISSING_SPLIT",
        "the app needs split APKs that were not given",
        "install all its APKs together, or its .apks or .xapk",
    ),
    (
        "NO_MATCHING_ABIS",
        "it has no native code for this processor",
        "build it for one of the ABIs that device_info lists",
    ),
    (
        "CPU_ABI_INCOMPATIBLE",
        "it has no native code for this processor",
        "build it for one of the ABIs that device_info lists",
    ),
    ("OLDER_SDK", "it needs a newer Android", "lower its minSdk, or use a newer device"),
    ("NEWER_SDK", "it is meant for an older Android", "remove its maxSdkVersion"),
    (
        "DEPRECATED_SDK_VERSION",
        "it targets an Android that is too old",
        "raise its targetSdk, or set `allow_old_target`",
    ),
    (
        "USER_RESTRICTED",
        "installing over USB is switched off, or was declined",
        "allow \"Install via USB\" in Developer options, and accept the prompt",
    ),
    ("INSUFFICIENT_STORAGE", "the device is full", "free some space"),
    ("ALREADY_EXISTS", "it is installed already", "uninstall it first"),
    (
        "DUPLICATE_PERMISSION",
        "another app defines one of its permissions",
        "uninstall that app, or rename the permission",
    ),
    (
        "CONFLICTING_PROVIDER",
        "another app has one of its providers' authorities",
        "uninstall that app, or base the authority on the applicationId",
    ),
    ("SHARED_USER_INCOMPATIBLE", "it asks to share a uid with apps of another key", "sign it with their key"),
    (
        "MISSING_SHARED_LIBRARY",
        "it needs a library that this device lacks",
        "use a device that has it, such as one with Google APIs",
    ),
    ("MISSING_FEATURE", "it needs a feature that this device lacks", "use another device"),
    ("VERIFICATION_FAILURE", "Play Protect or another verifier rejected it", "answer its prompt on the device"),
    ("VERIFICATION_TIMEOUT", "the verifier did not answer in time", "check the device's network, and try again"),
    ("ABORTED", "it was cancelled on the device", "try again, and accept the prompt"),
    ("NO_CERTIFICATES", "the APK is not signed, or its signature is damaged", "sign it with apksigner"),
    ("INCONSISTENT_CERTIFICATES", "its APKs are signed with different keys", "sign them all with one key"),
    (
        "MANIFEST_MALFORMED",
        "its manifest is not valid",
        "from Android 12, a component with an intent filter needs android:exported",
    ),
    ("INVALID_APK", "the APKs are damaged, or do not belong together", "give the base APK and its own splits"),
    ("NOT_APK", "the file is not an APK", "check the file"),
    ("DEXOPT", "its code could not be compiled", "free some space, and rebuild the app"),
];

fn verb(name: &str) -> Command {
    Command::new("cmd").args(["package", name])
}

pub(crate) fn create(options: &[&str], size: u64) -> Command {
    verb("install-create").args(["-r", "-t"]).args(options).option("-S", Some(size))
}

pub(crate) fn write(name: &str, size: u64) -> Command {
    verb("install-write").option("-S", Some(size)).args([SESSION, &format!("{name}.apk"), "-"]).with_input()
}

pub(crate) fn commit() -> Command {
    verb("install-commit").arg(SESSION).lasting(COMMIT_TIME)
}

pub(crate) fn abandon(session: &str) -> Command {
    verb("install-abandon").arg(session)
}

pub(crate) fn session(output: &Output) -> Result<String> {
    check(output)?;
    super::understood("install-create", output, |text| super::number_after::<u64>(text, "[").map(|id| id.to_string()))
}

/// The warnings of a step that succeeded. From API 35 an install with warnings exits with 1, and does not say "Success".
pub(crate) fn check(output: &Output) -> Result<Vec<String>> {
    let printed = output.both_streams();
    if printed.lines().any(|line| line.starts_with("Success") || line.starts_with("Completed with warning")) {
        return Ok(printed.lines().filter(|line| line.starts_with("Warning")).map(str::to_owned).collect());
    }
    let Some(reason) = printed.lines().find_map(|line| line.trim().strip_prefix("Failure [")?.strip_suffix(']')) else {
        let hint = if printed.contains("still booting") {
            "use wait_until_ready first"
        } else if printed.contains("space") {
            "free some space"
        } else {
            "the log of PackageManager may say more"
        };
        return Err(Error::new(Code::InstallFailed, super::failure("install", output).message()).with_hint(hint));
    };
    let (code, detail) = reason.split_once(": ").unwrap_or((reason, ""));
    let general = if code.starts_with("INSTALL_PARSE_FAILED") {
        ("Android cannot read the APK", "rebuild it")
    } else {
        ("Android refused it", "the log of PackageManager may say more")
    };
    let (meaning, hint) =
        EXPLANATIONS.iter().find(|(end, ..)| code.ends_with(end)).map_or(general, |(_, meaning, hint)| (meaning, hint));
    let detail = if detail.is_empty() { String::new() } else { format!(": {}", excerpt(detail)) };
    Err(Error::new(Code::InstallFailed, format!("not installed, because {meaning} ({}{detail})", word(code)))
        .with_hint(hint)
        .with_detail("failure", code))
}
