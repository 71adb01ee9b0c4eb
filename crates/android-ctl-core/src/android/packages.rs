//! The package manager's lists, and its changes other than installing.

use crate::{
    backend::{Command, Output},
    types::record,
};

record! {
    /// An app in a list.
    ListedApp {
        /// Its package.
        package: String,
        /// The name that a person sees, if that was asked for.
        label: Option<String>,
        /// Its version's number.
        version_code: Option<u64>,
        /// Whether it came with the device.
        system: bool,
        /// Whether it can run.
        enabled: bool,
    }
}

fn package_manager() -> Command {
    Command::new("cmd").arg("package")
}

/// Up to API 27 only `pm` has this verb. With no user, it means the first.
pub(crate) fn path(package: &str, user: Option<u32>) -> Command {
    Command::new("pm").arg("path").option("--user", user).arg(package)
}

pub(crate) fn parse_paths(list: &str) -> Option<Vec<String>> {
    let paths = list.lines().filter_map(|line| line.trim_end().strip_prefix("package:"));
    let paths: Vec<_> = paths.filter(|path| path.starts_with('/')).map(str::to_owned).collect();
    (!paths.is_empty()).then_some(paths)
}

/// Lists every app, then the third-party apps, then the disabled ones.
pub(crate) fn lists(user: u32) -> [Command; 3] {
    ["--show-versioncode", "-3", "-d"]
        .map(|option| package_manager().args(["list", "packages", option, "--user", &user.to_string()]))
}

pub(crate) fn parse_lists([all, third_party, disabled]: &[Output; 3]) -> Option<Vec<ListedApp>> {
    let all = all.text();
    let third_party = third_party.text();
    let disabled = disabled.text();
    let has =
        |list: &str, package: &str| list.lines().any(|line| line.trim().strip_prefix("package:") == Some(package));
    let app = |line: &str| {
        let package = line.strip_prefix("package:")?.split_whitespace().next()?;
        let version_code = super::number_after(line, " versionCode:");
        Some(ListedApp {
            package: package.to_owned(),
            label: None,
            version_code,
            system: !has(&third_party, package),
            enabled: !has(&disabled, package),
        })
    };
    let mut apps: Vec<_> = all.lines().filter_map(app).collect();
    apps.sort_by(|a, b| a.package.cmp(&b.package));
    // Every device has packages, so an empty list means that the output was not understood.
    (!apps.is_empty()).then_some(apps)
}

pub(crate) fn uninstall(package: &str, keep_data: bool) -> Command {
    package_manager().arg("uninstall").args(keep_data.then_some("-k")).arg(package)
}

/// Up to API 27 only `pm` has this verb and the next. Both would take user 0 for the current one.
pub(crate) fn clear(package: &str, user: u32) -> Command {
    Command::new("pm").args(["clear", "--user", &user.to_string(), package])
}

pub(crate) fn runtime_permissions() -> Command {
    Command::new("pm").args(["list", "permissions", "-d", "-g"])
}

pub(crate) fn parse_permissions(list: &str) -> Option<Vec<String>> {
    let names = list.lines().filter_map(|line| line.trim().strip_prefix("permission:"));
    let names: Vec<_> = names.map(str::to_owned).collect();
    (!names.is_empty()).then_some(names)
}

/// Whether `pm grant` refused because no user could give that permission either.
pub(crate) fn is_no_runtime_permission(printed: &str) -> bool {
    ["not a changeable permission", "Unknown permission", "is managed by role"]
        .iter()
        .any(|words| printed.contains(words))
}

pub(crate) fn set_permission(package: &str, user: u32, permission: &str, granted: bool) -> Command {
    Command::new("pm").args([
        if granted { "grant" } else { "revoke" },
        "--user",
        &user.to_string(),
        package,
        permission,
    ])
}

/// After two refusals, Android shows no dialog until these flags are cleared.
pub(crate) fn forget_answer(package: &str, user: u32, permission: &str) -> Command {
    let command = Command::new("pm").args(["clear-permission-flags", "--user", &user.to_string()]);
    command.args([package, permission, "user-set", "user-fixed"])
}

pub(crate) fn instrumentations() -> Command {
    Command::new("pm").args(["list", "instrumentation"])
}

/// Each runner as `package/class`, with the package that it tests.
pub(crate) fn parse_instrumentations(list: &str) -> Vec<(&str, &str)> {
    let lines = list.lines().filter_map(|line| line.trim().strip_prefix("instrumentation:")?.strip_suffix(')'));
    lines.filter_map(|line| line.split_once(" (target=")).collect()
}

pub(crate) fn set_locales(package: &str, user: u32, locales: &str) -> Command {
    let command = Command::new("cmd").args(["locale", "set-app-locales", package, "--user", &user.to_string()]);
    command.option("--locales", Some(locales).filter(|locales| !locales.is_empty()))
}

pub(crate) fn locales(package: &str, user: u32) -> Command {
    Command::new("cmd").args(["locale", "get-app-locales", package, "--user", &user.to_string()])
}

/// Empty when the app follows the system.
pub(crate) fn parse_locales(text: &str) -> Option<&str> {
    Some(text.split_once(" are [")?.1.split_once(']')?.0)
}
