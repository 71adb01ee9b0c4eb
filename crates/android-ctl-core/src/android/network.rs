//! Radios, and the network that is in use.

use std::collections::BTreeMap;

use super::{line_after, value_after};
use crate::backend::Command;

pub(crate) const AIRPLANE_MODE_SINCE: u32 = 28;
pub(crate) const WIFI_COMMAND_SINCE: u32 = 30;

fn verb(on: bool) -> &'static str {
    if on { "enable" } else { "disable" }
}

pub(crate) fn set_wifi(api_level: u32, on: bool) -> Command {
    if api_level >= WIFI_COMMAND_SINCE {
        Command::new("cmd").args(["wifi", "set-wifi-enabled", &format!("{}d", verb(on))])
    } else {
        Command::new("svc").args(["wifi", verb(on)])
    }
}

pub(crate) fn wifi_status() -> Command {
    Command::new("cmd").args(["wifi", "status"])
}

pub(crate) fn parse_wifi_status(text: &str) -> Option<bool> {
    text.lines().find_map(|line| Some(line.strip_prefix("Wifi is ")?.starts_with("enabled")))
}

pub(crate) fn set_data(on: bool) -> Command {
    Command::new("svc").args(["data", verb(on)])
}

pub(crate) fn set_airplane_mode(on: bool) -> Command {
    Command::new("cmd").args(["connectivity", "airplane-mode", verb(on)])
}

/// The global settings in which Android notes the proxy's host and port, once it has accepted them.
pub(crate) const PROXY_IN_USE: [&str; 2] = ["global_http_proxy_host", "global_http_proxy_port"];

/// Android ignores a setting that is deleted or empty, and keeps its proxy even over a restart.
pub(crate) fn set_proxy(address: Option<&str>) -> Command {
    super::settings::put("global", "http_proxy", address.unwrap_or(":0"))
}

/// The radios' switches, from the global settings.
pub(crate) struct RadioStates {
    pub(crate) wifi: Option<bool>,
    /// Airplane mode has turned it off, and will turn it on again.
    pub(crate) is_wifi_suspended: bool,
    pub(crate) data: Option<bool>,
    pub(crate) airplane: Option<bool>,
    pub(crate) wireless_debugging: bool,
}

impl RadioStates {
    pub(crate) fn of(global: &BTreeMap<String, String>) -> Self {
        let number = |key: &str| global.get(key)?.parse::<u8>().ok();
        // With two SIMs each has its own key.
        let own = global.get("multi_sim_data_call").and_then(|sim| number(&format!("mobile_data{sim}")));
        Self {
            // 2 is on in spite of airplane mode, and 3 is off because of it.
            wifi: number("wifi_on").map(|state| matches!(state, 1 | 2)),
            is_wifi_suspended: number("wifi_on") == Some(3),
            data: own.or(number("mobile_data")).map(|state| state == 1),
            airplane: number("airplane_mode_on").map(|state| state == 1),
            wireless_debugging: number("adb_wifi_enabled") == Some(1),
        }
    }
}

pub(crate) fn connectivity() -> Command {
    Command::new("dumpsys").arg("connectivity")
}

/// The default network's transport, or `none`, and whether Android has reached the internet through it.
pub(crate) fn parse_connectivity(dump: &str) -> Option<(String, bool)> {
    let id = line_after(dump, "Active default network:")?;
    if id == "none" {
        return Some((id.to_owned(), false));
    }
    let agent =
        dump.lines().find(|line| line.contains("NetworkAgentInfo") && line.contains(&format!("network{{{id}}}")))?;
    let is_validated = value_after(agent, " Capabilities: ")?.split('&').any(|capability| capability == "VALIDATED");
    Some((value_after(agent, "Transports: ")?.to_lowercase(), is_validated))
}

pub(crate) fn addresses() -> Command {
    Command::new("ip").args(["-o", "addr", "show"])
}

/// Each interface with an address that reaches beyond its link.
pub(crate) fn parse_addresses(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.lines().filter(|line| line.contains("scope global") || line.contains("scope site")).filter_map(|line| {
        let mut words = line.split_whitespace();
        Some((words.nth(1)?, words.nth(1)?.split('/').next()?))
    })
}
