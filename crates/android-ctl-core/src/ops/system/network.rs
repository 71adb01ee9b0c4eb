//! The network, and the switches of the radios.

use std::{net::SocketAddr, time::Duration};

use serde_json::json;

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
/// Whether Wi-Fi was off when the device was last taken offline.
const ON_DATA_ALONE: &str = "offline.json";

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

async fn switches(cx: &Context) -> Result<RadioStates> {
    let [global] = cx.query([settings::list("global")]).await?;
    Ok(RadioStates::of(&understood("settings list", &global, settings::parse_list)?))
}

/// Android ends wireless debugging with Wi-Fi, even for a link from the phone to itself, as Termux has.
async fn link_needs_wifi(cx: &Context) -> Result<bool> {
    let serial = cx.device.identity().device;
    let is_local = serial.parse::<SocketAddr>().is_ok_and(|address| address.ip().is_loopback())
        || serial.starts_with("localhost:");
    Ok(DeviceEntry::new(serial, "").is_wireless() && (!is_local || switches(cx).await?.wireless_debugging))
}

async fn change_of(cx: &Context, action: String, commands: Vec<Command>, ends_wifi: bool) -> Result<Change> {
    Ok(if ends_wifi && link_needs_wifi(cx).await? {
        Change::new(Risk::Destructive, action + ", which may cut this link for good", commands)
    } else {
        Change::new(Risk::Modify, action, commands)
    })
}

/// Airplane mode moves Wi-Fi too, so both are noted. They are put back last to first.
fn undoing_airplane_mode(earlier: &RadioStates) -> Vec<Undo> {
    let undo = |setting: &str, was_on: bool| Undo::new(setting, &format!("set_{setting}"), json!({"on": was_on}));
    let Some(airplane) = earlier.airplane else { return Vec::new() };
    let wifi = earlier.wifi.filter(|_| !earlier.is_wifi_suspended).map(|was_on| undo("wifi", was_on));
    wifi.into_iter().chain([undo("airplane_mode", airplane)]).collect()
}

async fn set_radio(
    cx: &Context,
    what: &str,
    on: bool,
    command: Command,
    probe: Probe,
    ends_wifi: bool,
) -> Result<Outcome<Changed>> {
    let change = change_of(cx, format!("turn {what} {}", on_or_off(on)), vec![command], ends_wifi).await?;
    cx.apply(change, &probe.undone_by("on"), on_or_off(on)).await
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
        let (earlier, wanted) = (switches(cx).await?, on_or_off(self.on));
        let commands = vec![network::set_airplane_mode(self.on)];
        let change = change_of(cx, format!("turn airplane mode {wanted}"), commands, self.on).await?;
        let changed = Changed::new(change.to_string(), earlier.airplane.map(on_or_off), None);
        cx.authorize_undoable(change, &undoing_airplane_mode(&earlier)).await?.run_all().await?;
        cx.confirm(changed, &switch_probe(|switches| switches.airplane), |now| now == wanted).await
    }
}

operation! {
    /// Take the device offline, or bring it back (Android 9 and later).
    ///
    /// Offline is airplane mode with Wi-Fi off too. Online is the reverse, except that Wi-Fi stays off if it was off
    /// before. It is verified by whether Android has a network. Going offline is destructive on a device that is reached
    /// over the network.
    ///
    /// Keywords: offline, no internet, no network, no connection, no connectivity, disconnect internet, cut network,
    /// kill network, disable network, lose connection, network loss, back online, turn off internet.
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
        let probe = Probe::new(network::connectivity(), move |dump| {
            Some(state(network::parse_connectivity(dump)?.0 == "none"))
        });
        let (earlier, before) = (switches(cx).await?, probe.read(cx).await?);
        let was_on_data_alone = earlier.airplane == Some(true) && cx.store().load(ON_DATA_ALONE)? == Some(true);
        let mut commands = vec![network::set_airplane_mode(self.on)];
        let leaves_wifi_alone = earlier.is_wifi_suspended || was_on_data_alone && !self.on;
        if !leaves_wifi_alone {
            // Android remembers a Wi-Fi switch that is set during airplane mode as the user's wish for that mode.
            commands.insert(usize::from(!self.on), network::set_wifi(lookup::api_level(cx).await?, !self.on));
        }
        let change = change_of(cx, format!("go {}", state(self.on)), commands, self.on).await?;
        let changed = Changed { action: change.to_string(), before, now: None };
        let permit = cx.authorize_undoable(change, &undoing_airplane_mode(&earlier)).await?;
        if changed.before.as_deref() == Some(state(false)) {
            cx.store().save(ON_DATA_ALONE, &(earlier.wifi == Some(false)))?;
        }
        permit.run_all().await?;
        let patient = cx.within(cx.explicit_timeout().unwrap_or(CONNECTING_TIME));
        patient.confirm(changed, &probe, |now| now == state(self.on)).await
    }
}
