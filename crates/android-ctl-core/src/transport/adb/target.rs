//! Which device a caller means, and finding a connection to it.

use std::time::Duration;

use android_ctl_support::text::word;
use tokio::time::timeout;

use super::{AdbServer, Offer, devices, identify};
use crate::types::{Code, DeviceEntry, Error, Profile, Result, is_network_address};

/// How long a device that is on its way back is given to become ready.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(2);

/// How the server is asked for one connection.
#[derive(Debug, Clone)]
pub(crate) struct TransportSelector {
    pub(crate) serial: String,
    /// Used only where a serial will not do, because it changes whenever the link is remade.
    pub(crate) transport_id: Option<u64>,
}

impl TransportSelector {
    pub(crate) fn to(entry: &DeviceEntry, listed: &[DeviceEntry]) -> Self {
        let is_shared = listed.iter().filter(|other| other.serial == entry.serial).count() > 1;
        Self { serial: entry.serial.clone(), transport_id: entry.transport_id.filter(|_| is_shared) }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Target {
    Only,
    Serial(String),
    Transport(u64),
    Profile(Profile),
}

impl Target {
    pub(crate) async fn find(&self, server: &AdbServer) -> Result<TransportSelector> {
        let listed = server.devices().await?;
        match self {
            Self::Only => match devices::choose(&listed, None) {
                Err(several)
                    if several.code() == Code::AmbiguousDevice && listed.iter().any(DeviceEntry::is_wireless) =>
                {
                    Ok(TransportSelector::to(
                        devices::choose(&identify::phones(server, listed.clone()).await, None)?,
                        &listed,
                    ))
                }
                chosen => Ok(TransportSelector::to(chosen?, &listed)),
            },
            Self::Serial(serial) => match devices::choose(&listed, Some(serial)) {
                Err(_) if is_network_address(serial) => {
                    Ok(TransportSelector { serial: serial.clone(), transport_id: None })
                }
                chosen => Ok(TransportSelector::to(chosen?, &listed)),
            },
            Self::Transport(id) => match listed.iter().find(|entry| entry.transport_id == Some(*id)) {
                Some(entry) if entry.is_ready() => {
                    Ok(TransportSelector { serial: entry.serial.clone(), transport_id: Some(*id) })
                }
                Some(entry) => Err(devices::not_ready(entry)),
                None => Err(Error::new(Code::NoDevice, format!("no device has the transport id {id}")).with_hint(
                    "an id changes whenever its link is remade; `android-ctl devices` gives the current ones",
                )),
            },
            Self::Profile(profile) => find_profile(server, profile, listed).await,
        }
    }

    /// Finds the same device again after the connection `lost` has failed.
    pub(crate) async fn find_again(
        &self,
        server: &AdbServer,
        lost: TransportSelector,
        hardware: Option<&str>,
    ) -> Result<TransportSelector> {
        match self {
            Self::Profile(_) => self.find(server).await,
            // Another device has the same serial, so only the transport id is sure to mean this one.
            _ if let Some(id) = lost.transport_id => Self::Transport(id).find(server).await,
            _ => match (await_ready(server, &lost.serial).await, hardware) {
                // Wireless debugging comes back on another port.
                (Err(absent), Some(serial)) if absent.code() == Code::NoDevice => {
                    let same_phone = Profile { serial: Some(serial.to_owned()), ..Profile::default() };
                    find_profile(server, &same_phone, server.devices().await?).await.map_err(|_| absent)
                }
                (ready, _) => ready.map(|()| lost),
            },
        }
    }
}

async fn find_profile(server: &AdbServer, profile: &Profile, listed: Vec<DeviceEntry>) -> Result<TransportSelector> {
    let phones = identify::phones(server, listed.clone()).await;
    // Such a profile, from a project's file, would turn the serial that the user typed into another phone.
    let has_its_name = |entry: &&DeviceEntry| {
        entry.hardware_serial.iter().chain([&entry.serial]).any(|serial| serial.eq_ignore_ascii_case(&profile.name))
    };
    if !phones.iter().filter(has_its_name).all(|entry| profile.is_for(entry)) {
        let message = format!("the name of {profile} is also the serial of another attached device");
        return Err(Error::new(Code::AmbiguousDevice, message).with_hint("rename the profile"));
    }
    let matching: Vec<_> = phones.into_iter().filter(|entry| profile.is_for(entry)).collect();
    if matching.iter().any(DeviceEntry::is_ready) {
        let chosen =
            devices::choose(&matching, None).map_err(|error| error.noting(format!("they all fit {profile}")))?;
        return Ok(TransportSelector::to(chosen, &listed));
    }
    // Wireless debugging takes a new port at each start, and advertises it under the phone's serial.
    let advertised = server.advertised().await.unwrap_or_default().into_iter().filter(|service| {
        service.offer == Offer::Connect
            && service.hardware_serial.is_some()
            && service.hardware_serial == profile.serial
    });
    let mut absence = matching.first().map(devices::not_ready).unwrap_or_else(|| {
        let hint = if profile.avd.is_some() {
            "start it with start_emulator"
        } else {
            "plug it in, or switch on its wireless debugging"
        };
        Error::new(Code::NoDevice, format!("{profile} is not attached")).with_hint(hint)
    });
    for address in advertised.map(|service| service.address).chain(profile.address.clone()) {
        if await_ready(server, &address).await.is_err() {
            absence = absence.noting(format!("nothing is ready at {}", word(&address)));
            continue;
        }
        let there = server.devices().await?.into_iter().filter(|entry| entry.serial == address).collect();
        if identify::phones(server, there).await.iter().any(|entry| profile.is_for(entry)) {
            return Ok(TransportSelector { serial: address, transport_id: None });
        }
        if !listed.iter().any(|entry| entry.serial == address) {
            _ = server.disconnect(&address).await;
        }
        absence = absence.noting(format!("another phone is at {}", word(&address)));
    }
    Err(absence)
}

/// Dials a network address if need be.
async fn await_ready(server: &AdbServer, serial: &str) -> Result<()> {
    let mut listed = server.devices().await?;
    let state = devices::choose(&listed, Some(serial)).ok().map(|entry| entry.state.clone());
    let redial = is_network_address(serial) && matches!(state.as_deref(), None | Some("offline"));
    let on_its_way = matches!(state.as_deref(), Some("device" | "offline" | "connecting" | "authorizing"));
    let returning = async {
        if redial {
            // adb dials a lost device again only every ten seconds, and never after its own restart.
            _ = server.disconnect(serial).await;
        }
        let mut tracker = server.track().await?;
        loop {
            let is_ready = tracker.next().await?.iter().find(|entry| entry.serial == serial).map(DeviceEntry::is_ready);
            // The old connection lingers for a moment, and dialling before it has gone does nothing.
            let dial = async || server.ask(&format!("host:connect:{serial}")).await;
            if is_ready == Some(true) || is_ready.is_none() && redial && !dial().await?.contains("connected to") {
                return Ok::<(), Error>(());
            }
        }
    };
    if redial || on_its_way {
        // The result of the wait is ignored, because a fresh list gives the better error.
        _ = timeout(RECONNECT_TIMEOUT, returning).await;
        listed = server.devices().await?;
    }
    let entry = devices::choose(&listed, Some(serial))?;
    if entry.is_ready() { Ok(()) } else { Err(devices::not_ready(entry)) }
}
