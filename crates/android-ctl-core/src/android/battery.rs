//! `dumpsys battery`.

use super::line_after;
use crate::{
    backend::Command,
    types::{Report, record},
};

record! {
    /// The battery.
    Battery {
        /// Whether there is one.
        present: Option<bool>,
        /// Its charge, from 0 to 100.
        percent: Option<u32>,
        /// `charging`, `discharging`, `not_charging` or `full`.
        status: Option<String>,
        /// What supplies power: `ac`, `usb`, `wireless`, `dock` or `none`.
        power: Option<String>,
        /// `good`, `overheat`, `dead`, `over_voltage`, `failed` or `cold`.
        health: Option<String>,
        /// In degrees Celsius.
        temperature_c: Option<f64>,
        /// In millivolts.
        voltage_mv: Option<u32>,
        /// Whether someone has frozen these values with `dumpsys battery set` or `unplug`.
        simulated: bool,
    }
}

impl Report for Battery {}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("battery")
}

/// `unplug` alone leaves the status at charging. Its number for discharging is 3.
pub(crate) fn simulate(level: u32) -> Vec<Command> {
    vec![
        command().arg("unplug"),
        command().args(["set", "status", "3"]),
        command().args(["set", "level", &level.to_string()]),
    ]
}

pub(crate) fn reset() -> Command {
    command().arg("reset")
}

pub(crate) fn parse(dump: &str) -> Option<Battery> {
    // Vendors put their own, with the same keys, before Android's.
    let dump = dump.split_once("Current Battery Service state:")?.1;
    let number = |key| line_after(dump, key)?.parse::<i32>().ok();
    let count = |key| u32::try_from(number(key)?).ok();
    // Android counts from 2, after "unknown".
    let named = |key, names: &[&str]| names.get(count(key)?.checked_sub(2)? as usize).map(|name| (*name).to_owned());
    let supplies = ["AC", "USB", "Wireless", "Dock"].map(|name| (name, line_after(dump, &format!("{name} powered:"))));
    let supply = supplies.iter().find(|(_, state)| *state == Some("true")).map(|(name, _)| *name);
    Some(Battery {
        present: line_after(dump, "present:").and_then(|flag| flag.parse().ok()),
        percent: count("level:")
            .zip(count("scale:"))
            .and_then(|(level, scale)| level.checked_mul(100)?.checked_div(scale)),
        status: named("status:", &["charging", "discharging", "not_charging", "full"]),
        power: supply.or(supplies[0].1.map(|_| "none")).map(str::to_lowercase),
        health: named("health:", &["good", "overheat", "dead", "over_voltage", "failed", "cold"]),
        temperature_c: number("temperature:").map(|tenths| f64::from(tenths) / 10.0),
        voltage_mv: count("voltage:"),
        simulated: dump.contains("UPDATES STOPPED"),
    })
}
