//! The limits that Android puts on what runs in the background.

use super::{properties, settings};
use crate::backend::{Command, Output};

pub(crate) fn battery_exemptions() -> Command {
    Command::new("dumpsys").args(["deviceidle", "whitelist"])
}

/// Each line is a list, a package and a uid. The `system-excidle` list does not lift Doze.
pub(crate) fn is_exempt(list: &str, package: &str) -> Option<bool> {
    let entries: Vec<_> = list.lines().filter_map(|line| line.trim().rsplit_once(',')?.0.split_once(',')).collect();
    let is_entry_for_package = |(list, name): &(&str, &str)| ["user", "system"].contains(list) && *name == package;
    entries.iter().any(|(list, _)| list.starts_with("system")).then(|| entries.iter().any(is_entry_for_package))
}

pub(crate) const PHANTOM_SWITCH: &str = "settings_enable_monitor_phantom_procs";

pub(crate) fn phantom_killer() -> [Command; 4] {
    [
        properties::get(properties::API_LEVEL),
        settings::get("global", PHANTOM_SWITCH),
        properties::get(&format!("persist.sys.fflag.override.{PHANTOM_SWITCH}")),
        Command::new("device_config").args(["get", "activity_manager", "max_phantom_processes"]),
    ]
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum PhantomKiller {
    Absent,
    Off,
    /// It allows this many child processes to all apps together.
    On {
        most: u32,
        has_switch: bool,
    },
}

/// It came with API level 31, and its switch with 32. The setting overrules the developer option's property.
pub(crate) fn parse_phantom_killer(outputs: &[Output; 4]) -> Option<PhantomKiller> {
    let [level, setting, property, most] = outputs.each_ref().map(|output| output.text().trim().to_lowercase());
    let level: u32 = level.parse().ok()?;
    let switch = [setting, property].into_iter().find(|value| !["", "null"].contains(&value.as_str()));
    Some(match switch.as_deref() {
        _ if level < 31 => PhantomKiller::Absent,
        Some("false" | "0") if level >= 32 => PhantomKiller::Off,
        _ => PhantomKiller::On { most: most.parse().unwrap_or(32), has_switch: level >= 32 },
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{PhantomKiller::*, *};

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_jumbled_answer_lifts_no_limit_that_it_does_not_name(
            list in "(user|system|-excidle|,|a\\.b|7|é|\n){0,30}",
            answers in prop::array::uniform4("(3[0-4]|false|0|null|-|é| ){0,2}"),
        ) {
            prop_assert!(is_exempt(&list, "a.b") != Some(true) || list.contains("r,a.b,") || list.contains("m,a.b,"));
            let is_off = parse_phantom_killer(&answers.clone().map(|text| Output::new(text, "", 0))) == Some(Off);
            prop_assert!(!is_off || answers[1..3].iter().any(|value| ["false", "0"].contains(&value.trim())));
        }
    }

    #[test]
    fn only_a_full_exemption_counts_and_an_unknown_answer_is_not_a_no() {
        let list = "system-excidle,com.a,10001\nsystem,com.b,10002\nuser,com.termux.api,10003\n";
        let exempt = ["com.a", "com.b", "com.termux", "com.termux.api"].map(|package| is_exempt(list, package));
        assert_eq!(exempt, [false, true, false, true].map(Some));
        assert_eq!(is_exempt("Can't find service: deviceidle", "com.termux"), None);
    }

    #[test]
    fn the_phantom_killer_depends_on_the_level() {
        let parse = |answers: [&str; 4]| parse_phantom_killer(&answers.map(|text| Output::new(text, "", 0)));
        assert_eq!(parse(["30", "null", "", ""]), Some(Absent));
        assert_eq!(parse(["31", "false", "", "64"]), Some(On { most: 64, has_switch: false }));
        assert_eq!(parse(["34", "null", "false", "null"]), Some(Off));
        assert_eq!(parse(["34", "true", "false", "null"]), Some(On { most: 32, has_switch: true }));
        assert_eq!(parse(["", "", "", ""]), None);
    }
}
