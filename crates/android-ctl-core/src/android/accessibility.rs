//! `dumpsys accessibility`, and the tools that use UiAutomation.

use crate::backend::Command;

/// A word of each one's command line, and its name.
const TOOLS: [(&str, &str); 9] = [
    ("io.appium.uiautomator2", "Appium"),
    ("dev.mobile.maestro", "Maestro"),
    ("com.wetest.uia2", "uiautomator2"),
    ("com.github.uiautomator", "uiautomator2"),
    ("com.mobilenext.", "mobile-mcp"),
    ("com.callstack.agentdevice", "agent-device"),
    (" instrument ", "an instrumentation test"),
    ("com.android.commands.monkey", "monkey"),
    ("uiautomator", "uiautomator"),
];

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("accessibility")
}

/// Whether a UiAutomation client is connected. Up to API 27 it is listed among the user's attributes.
pub(crate) fn has_automation(dump: &str) -> Option<bool> {
    let is_listed =
        |line: &str| line.contains("Ui Automation[") || line.contains("attributes:{") && line.contains(" Service[");
    dump.contains("ACCESSIBILITY MANAGER").then(|| dump.lines().any(is_listed))
}

pub(crate) fn processes() -> Command {
    Command::new("ps").args(["-A", "-w", "-o", "PID,ARGS"])
}

pub(crate) fn likely_holder(processes: &str) -> Option<(&'static str, u32)> {
    TOOLS.iter().find_map(|(word, tool)| {
        let line = processes.lines().find(|line| line.contains(word))?;
        Some((*tool, line.split_whitespace().next()?.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_told_from_an_ordinary_service_in_both_formats() {
        let has = |body: &str| has_automation(&format!("ACCESSIBILITY MANAGER (dumpsys accessibility)\n\n{body}"));
        assert_eq!(has("User state[attributes:{id=0}\n services:{Service[label=TalkBack]}]"), Some(false));
        assert_eq!(has("User state[attributes:{id=0, autoclickEnabled=false, Service[label=x]\n}"), Some(true));
        assert_eq!(has("Ui Automation[eventTypes=TYPES_ALL_MASK, notificationTimeout=0]"), Some(true));
        assert_eq!(has_automation("Can't find service: accessibility"), None);
    }

    #[test]
    fn the_tool_is_named_and_not_the_command_that_started_it() {
        let listed = "  PID ARGS\n 801 cmd activity instrument -w x/y\n 812 io.appium.uiautomator2.server\n";
        assert_eq!(likely_holder(listed), Some(("Appium", 812)));
        assert_eq!(likely_holder("  PID ARGS\n 1 init\n"), None);
    }
}
