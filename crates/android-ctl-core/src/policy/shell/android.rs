//! Android's own commands that only read, and those that an operation rates below destructive.

use super::{
    Risk,
    programs::{is_among, operands},
};
use crate::{
    android::activity::check_package,
    policy::{input_risk, protected},
};

/// Many services change something when they are given arguments: `dumpsys battery unplug`, `gfxinfo PACKAGE reset`.
const PLAIN_SERVICES: &str = "account activity alarm appops audio battery batterystats bluetooth_manager connectivity cpuinfo \
    deviceidle diskstats display gfxinfo input input_method jobscheduler location media_session meminfo netstats notification \
    package power procstats sensorservice SurfaceFlinger telephony.registry thermalservice uimode usagestats usb user wifi window";
const ACTIVITY_SECTIONS: &str =
    "activities broadcasts exit-info intents lastanr processes providers recents services top";
const WINDOW_SECTIONS: &str = "animator displays lastanr policy sessions tokens visible windows";

fn is_package(word: &str) -> bool {
    word.contains('.') && check_package(word).is_ok()
}

pub(super) fn risk(name: &str, arguments: &[&str]) -> Option<Risk> {
    match (name, arguments) {
        ("pm", rest) | ("cmd", ["package", rest @ ..]) => package_manager(rest),
        ("am", rest) | ("cmd", ["activity", rest @ ..]) => activity_manager(rest),
        ("settings", rest) | ("cmd", ["settings", rest @ ..]) => settings(rest),
        ("logcat", ["-c"]) => Some(Risk::Modify),
        _ => only_reads(name, arguments).then_some(Risk::Read),
    }
}

fn only_reads(name: &str, arguments: &[&str]) -> bool {
    match (name, arguments) {
        ("dumpsys", ["-l"] | ["notification", "--noredact"] | ["SurfaceFlinger", "--display-id" | "--list"]) => true,
        ("dumpsys", [service]) => is_among(service, PLAIN_SERVICES),
        (
            "dumpsys",
            ["package" | "meminfo" | "gfxinfo" | "batterystats", package] | ["gfxinfo", package, "framestats"],
        ) => is_package(package),
        ("dumpsys", ["activity", section, packages @ ..]) => {
            is_among(section, ACTIVITY_SECTIONS) && packages.len() <= 1 && packages.iter().all(|word| is_package(word))
        }
        ("dumpsys", ["window", section]) => is_among(section, WINDOW_SECTIONS),
        ("logcat", _) => {
            let short: Vec<_> = arguments
                .iter()
                .copied()
                .filter(|word| !word.starts_with("--pid=") && !word.starts_with("--uid="))
                .collect();
            // Taking a word out must not hand the next one to an option before it.
            let is_whole = arguments
                .windows(2)
                .all(|pair| !pair[1].starts_with("--") || !pair[0].starts_with('-') || ["-d", "-s"].contains(&pair[0]));
            is_whole && operands(&short, "dsg", "btTvem").is_some()
        }
        ("ip", _) => {
            let words =
                arguments.iter().copied().skip_while(|word| is_among(word, "-4 -6 -o -s -br")).collect::<Vec<_>>();
            let ([object] | [object, "show" | "list", ..]) = words.as_slice() else { return false };
            is_among(object, "a addr address link neigh r route rule")
        }
        ("appops", ["get", ..])
        | ("cmd", ["appops", "get", ..] | ["locale", "get-app-locales", ..] | ["overlay", "list"]) => true,
        ("cmd", ["-l"] | ["wifi", "status"] | ["uimode", "night"] | ["connectivity", "airplane-mode"]) => true,
        ("wm", ["size" | "density"])
        | ("service", ["list"] | ["check", _])
        | ("ime", ["list"] | ["list", "-s" | "-a"]) => true,
        ("screencap", [] | ["-p"]) => true,
        _ => false,
    }
}

fn package_manager(arguments: &[&str]) -> Option<Risk> {
    match arguments {
        ["list" | "path" | "resolve-activity" | "query-activities" | "query-services" | "query-receivers", ..] => {
            Some(Risk::Read)
        }
        ["get-app-links" | "dump", package] if is_package(package) => Some(Risk::Read),
        ["get-max-users" | "get-install-location"] | ["has-feature", _] => Some(Risk::Read),
        ["grant" | "revoke", package, permission] if is_package(package) && is_package(permission) => {
            Some(Risk::Modify)
        }
        _ => None,
    }
}

fn activity_manager(arguments: &[&str]) -> Option<Risk> {
    match arguments {
        ["get-current-user" | "get-config"] | ["stack", "list"] | ["get-standby-bucket", _] => Some(Risk::Read),
        ["force-stop", package] if is_package(package) => Some(input_risk::of_stopping(package)),
        _ => None,
    }
}

fn settings(arguments: &[&str]) -> Option<Risk> {
    match arguments {
        ["list", table] | ["get", table, _] if is_among(table, "system secure global") => Some(Risk::Read),
        ["put", table, key, _] | ["delete", table, key]
            if is_among(table, "system secure global") && !arguments.iter().any(|word| word.starts_with("--")) =>
        {
            Some(protected::of_setting(key))
        }
        _ => None,
    }
}
