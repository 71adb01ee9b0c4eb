//! Finding out which phone a connection leads to.

use std::time::Duration;

use futures_util::future::join_all;

use super::{AdbServer, shell, target::TransportSelector};
use crate::{
    android::properties,
    backend::{
        Command,
        resident::{LAUNCHER, ResidentShell},
    },
    types::{DeviceEntry, Result},
};

/// One phone that hangs must not hold up the list.
const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Default)]
pub(crate) struct Phone {
    pub(crate) serial: String,
    pub(crate) avd: String,
    /// New at each start, so it tells apart phones that were given the same serial.
    boot: String,
    pub(crate) is_root: bool,
}

impl Phone {
    /// Emulators share a serial, and go by the name of their AVD.
    pub(crate) fn name(&self) -> &str {
        if self.avd.is_empty() { &self.serial } else { &self.avd }
    }

    pub(crate) fn own_serial(&self) -> Option<&str> {
        own_serial(&self.serial)
    }
}

/// `serial`, unless it is one that whole product lines share.
pub(crate) fn own_serial(serial: &str) -> Option<&str> {
    let is_shared = ["", "unknown", "0123456789ABCDEF"].contains(&serial) || serial.starts_with("EMULATOR");
    (!is_shared).then_some(serial)
}

pub(crate) async fn handshake(server: &AdbServer, route: &TransportSelector) -> Result<(ResidentShell, Phone)> {
    let mut shell = ResidentShell::new(shell::start(server.open_device(route).await?, LAUNCHER.as_bytes()).await?)?;
    let answers = shell.run_all(&[properties::get("ro.serialno"), Command::new("id").arg("-u")]).await?;
    let mut answers = answers.iter().map(|answer| answer.text().trim().to_owned());
    let mut phone = Phone { serial: answers.next().unwrap_or_default(), ..Phone::default() };
    phone.is_root = answers.next().is_some_and(|user| user == "0");
    if phone.own_serial().is_none() {
        let names = shell.run_all(&["ro.boot.qemu.avd_name", "ro.kernel.qemu.avd_name"].map(properties::get)).await?;
        phone.avd = names.iter().map(|name| name.text().trim().to_owned()).max().unwrap_or_default();
    }
    Ok((shell, phone))
}

async fn probe(server: &AdbServer, route: &TransportSelector) -> Result<Phone> {
    let (mut shell, phone) = handshake(server, route).await?;
    let boot = shell.run_all(&[Command::new("cat").arg("/proc/sys/kernel/random/boot_id")]).await?;
    Ok(Phone { boot: boot.iter().map(|output| output.text()).collect(), ..phone })
}

/// The server's list with one entry for each phone. A cable is preferred to a network connection.
pub(crate) async fn phones(server: &AdbServer, mut listed: Vec<DeviceEntry>) -> Vec<DeviceEntry> {
    listed.sort_by_key(DeviceEntry::is_wireless);
    let probes = listed.iter().map(|entry| async {
        let route = entry.is_ready().then(|| TransportSelector::to(entry, &listed))?;
        tokio::time::timeout(TIMEOUT, probe(server, &route)).await.ok()?.ok()
    });
    let probed = join_all(probes).await;
    let mut phones: Vec<(DeviceEntry, Option<Phone>)> = Vec::new();
    for (mut entry, phone) in listed.into_iter().zip(probed) {
        // Only a wireless entry can be a duplicate. Emulators started from one snapshot agree in every property.
        let is_same = |other: &Option<Phone>| {
            let agree = |(a, b): (&Phone, &Phone)| a.name() == b.name() && a.boot == b.boot && !a.boot.is_empty();
            entry.is_wireless() && phone.as_ref().zip(other.as_ref()).is_some_and(agree)
        };
        match phones.iter_mut().find(|(_, other)| is_same(other)) {
            Some((first, _)) => first.also.push(entry.serial),
            None => {
                entry.hardware_serial =
                    phone.as_ref().map(|phone| phone.serial.clone()).filter(|serial| !serial.is_empty());
                entry.avd = phone.as_ref().map(|phone| phone.avd.clone()).filter(|avd| !avd.is_empty());
                phones.push((entry, phone));
            }
        }
    }
    phones.into_iter().map(|(entry, _)| entry).collect()
}
