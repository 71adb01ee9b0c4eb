//! Reading adb's device list, and choosing from it.

use android_ctl_support::text::word;

use crate::types::{Code, DeviceEntry, Error, Reason, Result};

const STATES: [&str; 13] = [
    "device",
    "offline",
    "unauthorized",
    "authorizing",
    "connecting",
    "bootloader",
    "recovery",
    "rescue",
    "sideload",
    "host",
    "unknown",
    "detached",
    "no permissions",
];

pub(super) fn parse(list: &str) -> Vec<DeviceEntry> {
    list.lines().filter_map(parse_line).collect()
}

/// A serial can hold spaces, so a line is cut at the first word that is a state.
fn parse_line(line: &str) -> Option<DeviceEntry> {
    let (serial, state, rest) = line.match_indices([' ', '\t']).find_map(|(at, _)| {
        STATES.iter().find_map(|state| {
            let rest = line[at + 1..].strip_prefix(state)?;
            rest.chars().next().is_none_or(|c| c == ' ' || c == ';').then_some((line[..at].trim(), *state, rest))
        })
    })?;
    let field = |name: &str| rest.split_whitespace().find_map(|field| field.strip_prefix(name));
    let mut entry = DeviceEntry::new(serial, state);
    entry.model = field("model:").map(str::to_owned);
    entry.transport_id = field("transport_id:").and_then(|id| id.parse().ok());
    entry.remedy = remedy(state).map(str::to_owned);
    Some(entry)
}

fn remedy(state: &str) -> Option<&'static str> {
    Some(match state {
        "device" => return None,
        "unauthorized" => "unlock the phone and accept the debugging prompt",
        "authorizing" | "connecting" => "wait a moment",
        "no permissions" => "add a udev rule for the phone, then plug it in again",
        "bootloader" | "recovery" | "rescue" | "sideload" => "start Android on the phone",
        _ => "plug the phone in again, or run `adb reconnect offline`",
    })
}

/// The device named by `serial` or, with no name, the only one that could be meant. It may not be ready.
pub(super) fn choose<'a>(listed: &'a [DeviceEntry], serial: Option<&str>) -> Result<&'a DeviceEntry> {
    let mut candidates: Vec<_> = listed.iter().filter(|entry| serial.is_none_or(|s| s == entry.serial)).collect();
    if candidates.iter().any(|entry| entry.is_ready()) {
        candidates.retain(|entry| entry.is_ready());
    }
    let (code, problem, hint) = match (candidates.as_slice(), serial) {
        ([only], _) => return Ok(only),
        ([], None) => (Code::NoDevice, "no device is attached".to_owned(), crate::types::HOW_TO_ATTACH),
        ([], Some(serial)) => {
            (Code::NoDevice, format!("device {} is not attached", word(serial)), "check the cable or the network")
        }
        ([first, ..], _) if !first.is_ready() => {
            (Code::NoDevice, "no device is ready".to_owned(), "`android-ctl devices` gives the remedy for each")
        }
        (_, None) => (
            Code::AmbiguousDevice,
            "several devices are attached and none was chosen".to_owned(),
            "choose one with `--device`, or all of them with `--device all`",
        ),
        (_, Some(serial)) => (
            Code::AmbiguousDevice,
            format!("several devices have the serial {}", word(serial)),
            "choose one with `--transport-id`; `android-ctl devices` gives the numbers",
        ),
    };
    let mut error = Error::new(code, problem).with_hint(hint).with_detail("devices", listed).because(Reason::NotListed);
    if !listed.is_empty() {
        let names: Vec<_> = listed.iter().map(|entry| format!("{} ({})", word(&entry.serial), entry.state)).collect();
        error = error.noting(format!("adb lists {}", names.join(", ")));
    }
    Err(error)
}

pub(super) fn not_ready(entry: &DeviceEntry) -> Error {
    Error::new(Code::NoDevice, format!("device {} is not ready: {}", word(&entry.serial), entry.state))
        .with_hint(entry.remedy.as_deref().unwrap_or("try again"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_serial_keeps_its_spaces() {
        let listed = parse("adb-ABC123-xyz (2)._adb-tls-connect._tcp device product:p model:m transport_id:7\n");
        assert_eq!(listed[0].serial, "adb-ABC123-xyz (2)._adb-tls-connect._tcp");
        assert_eq!((listed[0].state.as_str(), listed[0].transport_id), ("device", Some(7)));
    }

    #[test]
    fn only_a_sole_ready_device_is_chosen_unasked() {
        let listed = parse("A\toffline\nB\tdevice\nC\tunauthorized\n");
        assert_eq!(choose(&listed, None).unwrap().serial, "B");
        assert_eq!(choose(&listed, Some("C")).unwrap().serial, "C");
        assert_eq!(choose(&listed, Some("b")).unwrap_err().code(), Code::NoDevice);

        let error = choose(&parse("A\tdevice\nB\tdevice\n"), None).unwrap_err();
        assert_eq!(error.code(), Code::AmbiguousDevice);
        assert!(error.message().ends_with("adb lists A (device), B (device)"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_serial_and_state_come_back(serial in "[A-Z0-9é:.]{1,9}( \\(\\d\\))?", state in 0..STATES.len(), rest in "\\PC*") {
            let listed = parse(&format!("{serial:22} {} {rest}", STATES[state]));
            prop_assert_eq!((listed[0].serial.as_str(), listed[0].state.as_str()), (serial.as_str(), STATES[state]));
        }
    }
}
