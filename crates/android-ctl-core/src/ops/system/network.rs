//! The network, and the switches of the radios.

use std::{net::SocketAddr, time::Duration};

use super::{on_or_off, operation_info};
use crate::{
    android::{
        network::{self, RadioStates},
        settings, understood,
    },
    backend::Command,
    engine::{Changed, Context, Operation, Probe, gate::Undo, operation},
    ops::lookup,
    types::{Change, DeviceEntry, Info, Outcome, Report, Result, Risk, record},
};

/// For Wi-Fi to find its network again.
const CONNECTING_TIME: Duration = Duration::from_secs(20);

record! {
    /// The device's network.
    Network {
        /// What carries its traffic, such as `wifi`, `cellular` or `none`.
        transport: Option<String>,
        /// Whether Android has reached the internet through that.
        online: Option<bool>,
        /// Whether Wi-Fi is switched on.
        wifi: Option<bool>,
        /// Whether mobile data is.
        mobile_data: Option<bool>,
        /// Whether airplane mode is.
        airplane_mode: Option<bool>,
        /// Its addresses.
        addresses: Vec<Address>,
    }

    /// An address of the device.
    Address {
        /// Such as `wlan0`.
        interface: String,
        /// IPv4 or IPv6.
        address: String,
    }
}

impl Report for Network {}

pub(crate) async fn read(cx: &Context) -> Result<Network> {
    let [global, dump, listed] =
        cx.query([settings::list("global"), network::connectivity(), network::addresses()]).await?;
    let switches = RadioStates::of(&understood("settings list", &global, settings::parse_list)?);
    let (transport, online) = network::parse_connectivity(&dump.text()).unzip();
    let listed = listed.text();
    let addresses = network::parse_addresses(&listed)
        .map(|(interface, address)| Address { interface: interface.to_owned(), address: address.to_owned() });
    Ok(Network {
        transport,
        online,
        wifi: switches.wifi,
        mobile_data: switches.data,
        airplane_mode: switches.airplane,
        addresses: addresses.collect(),
    })
}

operation! {
    /// Show the network in use, the radios' switches and the device's addresses.
    ///
    /// Keywords: connectivity, online, IP, wifi status, SSID, network status, connected internet, phone IP address,
    /// device IP address.
    ReadNetwork as network {}
}

impl Operation for ReadNetwork {
    type Output = Network;
    const INFO: Info = operation_info("network", Risk::Read, 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Network>> {
        read(cx).await.map(Outcome::observed)
    }
}

fn switch_probe(pick: fn(RadioStates) -> Option<bool>) -> Probe {
    Probe::new(settings::list("global"), move |list| pick(RadioStates::of(&settings::parse_list(list)?)).map(on_or_off))
}

/// With the words that say why it is more than a change.
fn risk_of(cx: &Context, ends_wifi: bool) -> (Risk, &'static str) {
    let serial = cx.device.identity().device;
    let is_local = serial.parse::<SocketAddr>().is_ok_and(|address| address.ip().is_loopback())
        || serial.starts_with("localhost:");
    if ends_wifi && DeviceEntry::new(serial, "").is_wireless() && !is_local {
        (Risk::Destructive, ", which may cut this link for good")
    } else {
        (Risk::Modify, "")
    }
}

async fn set_radio(
    cx: &Context,
    what: &str,
    on: bool,
    command: Command,
    probe: Probe,
    ends_wifi: bool,
) -> Result<Outcome<Changed>> {
    let (risk, warning) = risk_of(cx, ends_wifi);
    cx.apply(
        Change::new(risk, format!("turn {what} {}{warning}", on_or_off(on)), vec![command]),
        &probe.undone_by("on"),
        on_or_off(on),
    )
    .await
}

operation! {
    /// Turn Wi-Fi on or off.
    ///
    /// Turning it off is destructive on a device that is reached over the network.
    ///
    /// Keywords: wifi, Wi-Fi, WLAN, svc wifi, disable wifi, enable wifi, toggle wifi, turn wifi.
    SetWifi as set_wifi {
        /// On or off.
        on: bool,
    }
}

impl Operation for SetWifi {
    type Output = Changed;
    const INFO: Info = operation_info("set_wifi", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let level = lookup::api_level(cx).await?;
        let probe = if level >= network::WIFI_COMMAND_SINCE {
            Probe::new(network::wifi_status(), |status| network::parse_wifi_status(status).map(on_or_off))
        } else {
            switch_probe(|switches| switches.wifi)
        };
        set_radio(cx, "Wi-Fi", self.on, network::set_wifi(level, self.on), probe, !self.on).await
    }
}

operation! {
    /// Turn mobile data on or off.
    ///
    /// Keywords: cellular, LTE, svc data.
    SetMobileData as set_mobile_data {
        /// On or off.
        on: bool,
    }
}

impl Operation for SetMobileData {
    type Output = Changed;
    const INFO: Info = operation_info("set_mobile_data", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        set_radio(cx, "mobile data", self.on, network::set_data(self.on), switch_probe(|switches| switches.data), false)
            .await
    }
}

operation! {
    /// Turn airplane mode on or off (Android 9 and later).
    ///
    /// Turning it on is destructive on a device that is reached over the network.
    ///
    /// Keywords: airplane, aeroplane, flight mode, toggle airplane.
    SetAirplaneMode as set_airplane_mode {
        /// On or off.
        on: bool,
    }
}

impl Operation for SetAirplaneMode {
    type Output = Changed;
    const INFO: Info = operation_info("set_airplane_mode", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        lookup::require_api_level(
            cx,
            network::AIRPLANE_MODE_SINCE,
            "switching airplane mode",
            "use set_wifi and set_mobile_data",
        )
        .await?;
        set_radio(
            cx,
            "airplane mode",
            self.on,
            network::set_airplane_mode(self.on),
            switch_probe(|switches| switches.airplane),
            self.on,
        )
        .await
    }
}

operation! {
    /// Take the device offline, or bring it back (Android 9 and later).
    ///
    /// Offline is airplane mode with Wi-Fi off too, and online the reverse. It is verified by whether Android has a
    /// network. Going offline is destructive on a device that is reached over the network.
    ///
    /// Keywords: offline, no internet, no network, no connection, no connectivity, disconnect internet, cut network,
    /// kill network, disable network, lose connection, network loss, back online.
    SetOffline as set_offline {
        /// On or off.
        on: bool,
    }
}

impl Operation for SetOffline {
    type Output = Changed;
    const INFO: Info = operation_info("set_offline", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        lookup::require_api_level(
            cx,
            network::AIRPLANE_MODE_SINCE,
            "going offline",
            "use set_wifi and set_mobile_data",
        )
        .await?;
        let state = |is_offline| if is_offline { "offline" } else { "online" };
        let earlier = read(cx).await?;
        let undo = |setting: &str, was_on: Option<bool>| {
            Some(Undo::new(setting, &format!("set_{setting}"), serde_json::json!({"on": was_on?})))
        };
        let undos = undo("wifi", earlier.wifi).zip(undo("airplane_mode", earlier.airplane_mode));
        let undos = undos.map(|(wifi, airplane)| vec![wifi, airplane]).unwrap_or_default();
        // Android remembers a Wi-Fi switch that is set during airplane mode as the user's wish for that mode.
        let mut commands =
            vec![network::set_wifi(lookup::api_level(cx).await?, !self.on), network::set_airplane_mode(self.on)];
        if !self.on {
            commands.reverse();
        }
        let (risk, warning) = risk_of(cx, self.on);
        let action = format!("go {}{warning}", state(self.on));
        cx.authorize_undoable(Change::new(risk, &action, commands), &undos).await?.run_all().await?;
        let probe = Probe::new(network::connectivity(), move |dump| {
            Some(state(network::parse_connectivity(dump)?.0 == "none"))
        });
        let changed = Changed::new(action, earlier.transport.map(|transport| state(transport == "none")), None);
        let patient = cx.within(cx.explicit_timeout().unwrap_or(CONNECTING_TIME));
        patient.confirm(changed, &probe, |now| now == state(self.on)).await
    }
}
