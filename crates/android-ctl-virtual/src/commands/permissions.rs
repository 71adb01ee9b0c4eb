//! `pm grant`, `pm revoke` and `cmd appops`.

use android_ctl_core::backend::Output;

use super::{error_output, printed, thrown, unknown_verb, without_user};
use crate::{apps::App, packages::is_runtime, phone::Phone};

/// Only an installer can exempt an app from the restriction, as the shell does for what it installs.
const RESTRICTED: &str = "android.permission.READ_SMS";
const INSTALL_PERMISSIONS: [&str; 4] = ["ACCESS_NETWORK_STATE", "INTERNET", "VIBRATE", "WAKE_LOCK"];
const MODES: [&str; 5] = ["allow", "ignore", "deny", "default", "foreground"];
/// With their default modes.
const OPERATIONS: [(&str, &str); 12] = [
    ("CAMERA", "allow"),
    ("COARSE_LOCATION", "allow"),
    ("FINE_LOCATION", "allow"),
    ("GET_USAGE_STATS", "default"),
    ("MOCK_LOCATION", "deny"),
    ("POST_NOTIFICATION", "allow"),
    ("RECORD_AUDIO", "allow"),
    ("REQUEST_INSTALL_PACKAGES", "default"),
    ("RUN_ANY_IN_BACKGROUND", "allow"),
    ("RUN_IN_BACKGROUND", "allow"),
    ("SYSTEM_ALERT_WINDOW", "default"),
    ("WRITE_SETTINGS", "default"),
];

pub(super) fn dangerous(phone: &Phone) -> String {
    let requested = phone.packages.values().flat_map(|package| &package.manifest.permissions);
    let names: std::collections::BTreeSet<_> = requested.filter(|name| is_runtime(name)).collect();
    let lines: String = names.into_iter().map(|name| format!("  permission:{name}\n")).collect();
    format!("Dangerous Permissions:\n\nungrouped:\n{lines}")
}

pub(super) fn change(phone: &mut Phone, verb: &str, name: &str, permission: &str) -> Output {
    let api = phone.api();
    let refuse = |phone: &Phone, class: &str, message: String| match (api, class) {
        (..28, "Security") => error_output(format!("Operation not allowed: java.lang.SecurityException: {message}"), 1),
        (..28, _) => error_output(format!("Bad argument: java.lang.{class}Exception: {message}"), 1),
        _ => thrown(phone, verb, &format!("java.lang.{class}Exception: {message}")),
    };
    let Some(package) = phone.package_mut(name) else {
        return match api {
            ..30 => refuse(phone, "IllegalArgument", format!("Unknown package: {name}")),
            30..35 => printed(""),
            _ => Output::new("Failure [package not found]\n", "", 1),
        };
    };
    let is_requested = package.manifest.permissions.iter().any(|requested| requested == permission);
    let is_for_install = INSTALL_PERMISSIONS.map(Some).contains(&permission.strip_prefix("android.permission."));
    if !is_requested && !is_for_install && !is_runtime(permission) {
        return refuse(
            phone,
            "IllegalArgument",
            format!("Unknown permission{} {permission}", if api < 35 { ":" } else { "" }),
        );
    } else if !is_requested && api < 35 {
        return refuse(phone, "Security", format!("Package {name} has not requested permission {permission}"));
    } else if !is_runtime(permission) {
        return refuse(phone, "Security", format!("Permission {permission} is not a changeable permission type"));
    }
    let is_restricted = permission == RESTRICTED && api >= 29 && package.session.is_none();
    if verb == "grant" && is_requested && !is_restricted {
        package.answers.insert(permission.to_owned(), true);
    } else if verb == "revoke" && package.answers.get(permission) == Some(&true) {
        package.answers.remove(permission);
        // Android kills an app when it loses a permission.
        if let Some(app) = App::with_package(phone, name) {
            phone.stop(app);
        }
    }
    printed("")
}

pub(super) fn forget_refusal(phone: &mut Phone, name: &str, permission: &str) -> Output {
    if let Some(package) = phone.package_mut(name) {
        package.answers.retain(|other, is_granted| other != permission || *is_granted);
    }
    printed("")
}

pub(super) fn operations(phone: &mut Phone, words: &[&str]) -> Output {
    let api = phone.api();
    let words = without_user(words);
    let error = |message: String| error_output(format!("Error: {message}"), 255);
    let (name, asked, mode) = match *words.as_slice() {
        ["get", name] => (name, None, None),
        ["get", name, operation] => (name, Some(operation), None),
        ["set", name, operation, mode] => (name, Some(operation), Some(mode)),
        _ => return unknown_verb(&words),
    };
    let is_asked =
        |known: &str| asked.is_some_and(|asked| asked == known || asked == format!("android:{}", known.to_lowercase()));
    let operation = OPERATIONS.into_iter().find(|(known, _)| is_asked(known));
    if let (Some(asked), None) = (asked, operation) {
        return error(format!("Unknown operation string: {asked}"));
    }
    let Some(package) = phone.package_mut(name) else { return error(format!("No UID for {name} in user 0")) };
    let set = package.operations.iter().filter(|(known, _)| asked.is_none() || is_asked(known));
    let lines: String = set.map(|(operation, mode)| format!("{operation}: {mode}\n")).collect();
    printed(match (operation, mode) {
        (_, Some(mode)) if !MODES.contains(&mode) || mode == "foreground" && api < 28 => {
            return error(format!("Mode {mode} is not valid"));
        }
        (Some((operation, usual)), Some(mode)) => {
            package.operations.insert(operation.to_owned(), mode.to_owned());
            // An operation that is back at its default, and was never used, is forgotten.
            package.operations.retain(|known, mode| known != operation || mode != usual);
            String::new()
        }
        _ if !lines.is_empty() => lines,
        (Some((_, usual)), _) if api >= 28 => format!("No operations.\nDefault mode: {usual}\n"),
        _ => "No operations.\n".to_owned(),
    })
}
