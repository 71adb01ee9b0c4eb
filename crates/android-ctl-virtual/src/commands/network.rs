//! The radios, and the networks that they give.

use android_ctl_core::backend::Output;

use super::{error_output, printed, thrown, unknown_verb};
use crate::phone::Phone;

const WIFI: &str = "wifi_on";
const DATA: &str = "mobile_data";
const AIRPLANE: &str = "airplane_mode_on";

struct Network {
    id: u32,
    /// What `NetworkInfo` calls its transport.
    kind: &'static str,
    transport: &'static str,
    interface: &'static str,
    address: &'static str,
}

const HOME: Network =
    Network { id: 101, kind: "WIFI[]", transport: "WIFI", interface: "wlan0", address: "192.0.2.23/24" };
const CARRIER: Network =
    Network { id: 100, kind: "MOBILE[LTE]", transport: "CELLULAR", interface: "rmnet0", address: "198.51.100.7/30" };

/// The last is the default.
fn networks(phone: &Phone) -> Vec<Network> {
    let has_data = phone.is_on(DATA) && !phone.is_on(AIRPLANE) && !phone.model.television;
    has_data.then_some(CARRIER).into_iter().chain(phone.is_on(WIFI).then_some(HOME)).collect()
}

pub(super) fn svc(phone: &mut Phone, words: &[&str]) -> Output {
    let [radio @ ("wifi" | "data"), wanted @ ("enable" | "disable")] = *words else {
        return error_output("usage: svc wifi|data [enable|disable]", 0);
    };
    phone.switch(if radio == "wifi" { WIFI } else { DATA }, wanted == "enable");
    printed("")
}

pub(super) fn wifi(phone: &mut Phone, words: &[&str]) -> Output {
    match *words {
        [verb, ..] if phone.api() < 30 => {
            thrown(phone, verb, "java.lang.SecurityException: Uid 2000 does not have access to wifi commands")
        }
        ["set-wifi-enabled", wanted @ ("enabled" | "disabled")] => {
            phone.switch(WIFI, wanted == "enabled");
            printed("")
        }
        ["status"] if phone.is_on(WIFI) => printed(
            "Wifi is enabled\nWifi scanning is only available when wifi is enabled\nWifi is connected to \"Home, \
             sweet home\"\n\
             WifiInfo: SSID: \"Home, sweet home\", BSSID: 02:00:00:00:01:00, RSSI: -52, Link speed: 433Mbps, \
             Frequency: 5180MHz\n",
        ),
        ["status"] => printed("Wifi is disabled\nWifi scanning is only available when wifi is enabled\n"),
        _ => unknown_verb(words),
    }
}

pub(super) fn airplane_mode(phone: &mut Phone, words: &[&str]) -> Output {
    match *words {
        _ if phone.api() < 28 => error_output("No shell command implementation.", 0),
        ["airplane-mode"] => printed(if phone.is_on(AIRPLANE) { "enabled\n" } else { "disabled\n" }),
        ["airplane-mode", wanted @ ("enable" | "disable")] => {
            phone.switch(AIRPLANE, wanted == "enable");
            printed("")
        }
        _ => unknown_verb(words),
    }
}

pub(super) fn addresses(phone: &Phone) -> String {
    let line = |number: u32, interface: &str, address: &str| {
        format!("{number}: {interface}    {address} \\       valid_lft forever preferred_lft forever\n")
    };
    let own = (2..).zip(networks(phone)).map(|(number, Network { interface, address, .. })| {
        line(number, interface, &format!("inet {address} scope global {interface}"))
            + &line(number, interface, &format!("inet6 fe80::ff:fe00:{number}/64 scope link"))
    });
    line(1, "lo", "inet 127.0.0.1/8 scope host lo")
        + &line(1, "lo", "inet6 ::1/128 scope host")
        + &own.collect::<String>()
}

pub(super) fn dump(phone: &Phone) -> String {
    let networks = networks(phone);
    let agents = networks.iter().map(|Network { id, kind, transport, interface, address }| {
        let links = format!("lp{{{{InterfaceName: {interface} LinkAddresses: [ {address} ] MTU: 1500}}}}");
        let abilities = format!(
            "nc{{[ Transports: {transport} Capabilities: \
            INTERNET&NOT_RESTRICTED&TRUSTED&NOT_VPN&VALIDATED LinkUpBandwidth>=12000Kbps]}}"
        );
        match phone.api() {
            ..31 => format!(
                "  NetworkAgentInfo{{ ni{{[type: {kind}, state: CONNECTED/CONNECTED, reason: (unspecified)]}}  \
                 network{{{id}}}  \
                 nethandle{{437197393933}}  {links}  {abilities}  Score{{60}}  everValidated{{true}}  \
                 lastValidated{{true}} }}\n"
            ),
            _ => format!(
                "  NetworkAgentInfo{{network{{{id}}}  handle{{437197393933}}  ni{{{} CONNECTED extra: }} \
                 Score(Policies : EVER_VALIDATED&IS_VALIDATED ; KeepConnected : 0)  {links}  {abilities}  \
                 factorySerialNumber=4}}\n",
                kind.trim_end_matches("[]")
            ),
        }
    });
    format!(
        "Active default network: {}\n\nCurrent Networks:\n{}\nNetwork Requests:\n  uid/pid:1000/612 NetworkRequest \
         [ LISTEN id=4, [ Transports: VPN Capabilities: INTERNET&VALIDATED] ]\n",
        networks.last().map_or("none".to_owned(), |network| network.id.to_string()),
        agents.collect::<String>()
    )
}
