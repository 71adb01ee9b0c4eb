//! `am start`, `am force-stop`, `cmd package`'s activity queries and `dumpsys activity activities`.

use std::fmt;

use android_ctl_support::text::excerpt;

use super::{failure, number_after, value_after};
use crate::{
    backend::{Command, Output},
    types::{Code, Error, Result, record},
};

pub(crate) const VIEW: &str = "android.intent.action.VIEW";
pub(crate) const LAUNCHER: &str = "android.intent.category.LAUNCHER";
pub(crate) const TV_LAUNCHER: &str = "android.intent.category.LEANBACK_LAUNCHER";
const HOME: &str = "android.intent.category.HOME";
const MAIN: &str = "android.intent.action.MAIN";
/// NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sends: a running app comes back as it was left.
const LAUNCH_FLAGS: &str = "0x10200000";

record! {
    /// One start of an app, as Android timed it.
    Start {
        /// Until the first frame.
        total_ms: u32,
        /// With the time that Android itself took.
        wait_ms: Option<u32>,
        /// `cold`, `warm` or `hot`, from Android 10.
        state: Option<String>,
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Component {
    pub(crate) package: String,
    /// In full, never starting with a dot.
    pub(crate) class: String,
}

impl Component {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (package, class) = text.split_once('/')?;
        if !is_package_name(package) || class.is_empty() || class.contains(char::is_whitespace) {
            return None;
        }
        let class = if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() };
        Some(Self { package: package.to_owned(), class })
    }

    /// From text that holds `ActivityRecord{HASH u0 PACKAGE/CLASS t12}`. API 33 closes the brace twice.
    pub(super) fn from_record(text: &str) -> Option<Self> {
        Self::parse(text.split_once("ActivityRecord{")?.1.split_whitespace().nth(2)?.trim_end_matches('}'))
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = self.class.strip_prefix(&self.package).filter(|rest| rest.starts_with('.'));
        write!(f, "{}/{}", self.package, short.unwrap_or(&self.class))
    }
}

fn is_package_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
}

/// Among other things, this keeps a name from being taken for an option.
pub(crate) fn check_package(package: &str) -> Result<()> {
    if is_package_name(package) && package.len() <= 255 {
        return Ok(());
    }
    Err(Error::invalid(format!("{} is not a package name", excerpt(package)))
        .with_hint("one looks like com.android.settings"))
}

pub(crate) fn resolve(package: &str, category: &str) -> Command {
    Command::new("cmd").args(["package", "resolve-activity", "--brief", "-a", MAIN, "-c", category, package])
}

pub(crate) fn resolve_link(url: &str) -> Command {
    Command::new("cmd").args(["package", "resolve-activity", "--brief", "-a", VIEW, "-d", url])
}

pub(crate) fn resolve_home() -> Command {
    Command::new("cmd").args(["package", "resolve-activity", "--brief", "-a", MAIN, "-c", HOME])
}

pub(crate) fn resolved(output: &Output) -> Result<Option<Component>> {
    let text = output.text();
    match text.lines().rev().find_map(|line| Component::parse(line.trim())) {
        Some(component) => Ok(Some(component)),
        None if text.contains("No activity found") => Ok(None),
        None => Err(failure("cmd package resolve-activity", output)),
    }
}

pub(crate) fn list(package: &str, category: &str) -> Command {
    list_all(category).arg(package)
}

/// Those of every app.
pub(crate) fn list_all(category: &str) -> Command {
    Command::new("cmd").args(["package", "query-activities", "--brief", "-a", MAIN, "-c", category])
}

pub(crate) fn packages_in(list: &str) -> Vec<String> {
    list.lines().filter_map(|line| Some(Component::parse(line.trim())?.package)).collect()
}

/// The first of the activities from [`list`], other than LeakCanary's own screen.
pub(crate) fn first_own(output: &Output, package: &str) -> Result<Component> {
    let text = output.text();
    let listed = text.lines().filter_map(|line| Component::parse(line.trim())).filter(|found| found.package == package);
    listed
        .min_by_key(|found| found.class.contains("leakcanary"))
        .ok_or_else(|| failure("cmd package query-activities", output))
}

pub(super) fn start_on(display: u32) -> Command {
    Command::new("am").args(["start", "-W"]).option("--display", Some(display).filter(|id| *id != 0))
}

pub(crate) fn launch(component: &Component, category: &str, display: u32) -> Command {
    start_on(display).args(["-a", MAIN, "-c", category, "-f", LAUNCH_FLAGS, "-n", &component.to_string()])
}

/// The activity that `am start -W` says it started. Up to API 34 it exits with 0 after an error.
pub(crate) fn started(output: &Output) -> Result<Option<Component>> {
    let printed = output.both_streams();
    match printed.lines().find(|line| line.starts_with("Error: ")) {
        Some(error) if error.contains("unable to resolve Intent") => {
            Err(Error::new(Code::NotFound, "no app on the device handles that"))
        }
        Some(error) if error.ends_with("does not exist.") => {
            Err(Error::new(Code::NotFound, excerpt(error.trim_start_matches("Error: "))))
        }
        None if output.exit_code == 0
            && !printed.contains("\nException occurred")
            && !printed.contains("\nSecurity exception") =>
        {
            Ok(value_after(&printed, "\nActivity: ").and_then(Component::parse))
        }
        _ => Err(failure("am start", output)),
    }
}

/// The times in the answer to `am start -W`.
pub(crate) fn timing(text: &str) -> Option<Start> {
    let state = super::line_after(text, "LaunchState:").map(str::to_lowercase);
    Some(Start { total_ms: number_after(text, "\nTotalTime:")?, wait_ms: number_after(text, "\nWaitTime:"), state })
}

/// Without a user, it would also end the copy in a work profile.
pub(crate) fn force_stop(package: &str, user: u32) -> Command {
    Command::new("am").args(["force-stop", "--user", &user.to_string(), package])
}

/// It spares whatever the user would notice, such as an app in front.
pub(crate) fn kill(package: &str, user: u32) -> Command {
    Command::new("am").args(["kill", "--user", &user.to_string(), package])
}

pub(crate) fn processes_of(package: &str) -> Command {
    Command::new("dumpsys").args(["activity", "processes", package])
}

/// Whether [`kill`] would end every process in the answer to [`processes_of`]: it spares those whose adjustment is
/// below that of a service.
pub(crate) fn are_expendable(dump: &str) -> Option<bool> {
    const SERVICE_ADJ: i32 = 500;
    let lines =
        dump.lines().map(str::trim_start).filter(|line| line.starts_with("oom: ") || line.starts_with("oom adj: "));
    Some(lines.filter_map(|line| super::number_after::<i32>(line, " set=")).min()? >= SERVICE_ADJ)
}

pub(crate) fn current_user() -> Command {
    Command::new("am").arg("get-current-user")
}

pub(crate) fn user(output: &Output) -> Result<u32> {
    super::understood("am get-current-user", output, |text| text.trim().parse().ok())
}

pub(crate) fn activities() -> Command {
    Command::new("dumpsys").args(["activity", "activities"])
}

/// The activity in front. The line for the whole device is preferred to those for single tasks.
pub(crate) fn resumed(dump: &str) -> Option<Component> {
    ["ResumedActivity:", "topResumedActivity=", "mResumedActivity:"]
        .iter()
        .find_map(|key| dump.lines().find_map(|line| Component::from_record(line.trim_start().strip_prefix(key)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_the_resumed_activity_is_read() {
        for line in [
            "  ResumedActivity: ActivityRecord{a1 u0 com.shop/.Main t12}",
            "  ResumedActivity:ActivityRecord{a1 u0 com.shop/.Main} t12}",
            "    mResumedActivity: ActivityRecord{7 u0 com.tv/.Other t3}\r\n  ResumedActivity: ActivityRecord{7 u10 com.shop/com.shop.Main t3}",
        ] {
            assert_eq!(resumed(line).unwrap().class, "com.shop.Main", "{line}");
        }
        assert_eq!(resumed("  ResumedActivity: null"), None);
    }

    #[test]
    fn a_warning_is_success_and_an_error_with_exit_code_zero_is_not() {
        let start = |text: &str| started(&Output::new(format!("Starting: Intent {{ dat=x:Error: }}\n{text}"), "", 0));
        let again = start("Warning: Activity not started, intent has been delivered\nStatus: ok\nActivity: a.b/.C\n");
        assert_eq!(again.unwrap().unwrap().to_string(), "a.b/.C");
        assert_eq!(
            start("Error: Activity not started, unable to resolve Intent { }").unwrap_err().code(),
            Code::NotFound
        );
        assert!(
            start("Error type 3\nError: Activity class {a/b} does not exist.").unwrap_err().message().contains("{a/b}")
        );
    }
}
