//! Finding out which phone a connection leads to.

use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::{AdbServer, shell, target::TransportSelector, warm};
use crate::{
    android::properties,
    backend::{
        Command,
        resident::{LAUNCHER, ResidentShell},
        warm::{Loan, Sharing, WarmProcess},
    },
    types::{DeviceEntry, Result},
};

/// One phone that hangs must not hold up the list.
const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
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

/// What the warm process keeps with a shell. It stays true for as long as the shell runs, since a shell ends with its
/// link and with adbd.
#[derive(Serialize, Deserialize)]
struct ShellNote {
    mark: String,
    phone: Phone,
}

fn leave_note(shell: &mut ResidentShell, phone: &Phone) {
    let note = ShellNote { mark: shell.mark().to_owned(), phone: phone.clone() };
    if let Some(loan) = &mut shell.loan {
        loan.set_note(&note);
    }
}

pub(super) async fn borrow_shell(warm: Option<WarmProcess>) -> Option<Loan> {
    warm?.borrow("shell", Sharing::Pooled).await
}

async fn start_shell(server: &AdbServer, route: &TransportSelector, vacancy: Option<Loan>) -> Result<ResidentShell> {
    if let Some(vacancy) = vacancy
        && let Some(loan) = vacancy.start(LAUNCHER.as_bytes()).await
    {
        let mut shell = ResidentShell::new(loan.process())?;
        shell.loan = Some(loan);
        return Ok(shell);
    }
    ResidentShell::new(shell::start(server.open_device(route).await?, LAUNCHER.as_bytes()).await?)
}

/// A shell, and the phone that it runs on. One that the warm process has kept costs no round trip.
pub(super) async fn handshake(
    server: &AdbServer,
    route: &TransportSelector,
    loan: Option<Loan>,
) -> Result<(ResidentShell, Phone)> {
    let mut shell = match loan {
        Some(loan) if let Some(ShellNote { mark, phone }) = loan.note() => {
            return Ok((ResidentShell::resume(loan, mark), phone));
        }
        vacancy => start_shell(server, route, vacancy).await?,
    };
    let answers = shell.run_all(&[properties::get("ro.serialno"), Command::new("id").arg("-u")]).await?;
    let mut answers = answers.iter().map(|answer| answer.text().trim().to_owned());
    let mut phone = Phone { serial: answers.next().unwrap_or_default(), ..Phone::default() };
    phone.is_root = answers.next().is_some_and(|user| user == "0");
    if phone.own_serial().is_none() {
        let names = shell.run_all(&["ro.boot.qemu.avd_name", "ro.kernel.qemu.avd_name"].map(properties::get)).await?;
        phone.avd = names.iter().map(|name| name.text().trim().to_owned()).max().unwrap_or_default();
    }
    leave_note(&mut shell, &phone);
    Ok((shell, phone))
}

async fn probe(server: &AdbServer, route: &TransportSelector, loan: Option<Loan>) -> Result<Phone> {
    let (mut shell, mut phone) = handshake(server, route, loan).await?;
    if phone.boot.is_empty() {
        let boot = shell.run_all(&[Command::new("cat").arg("/proc/sys/kernel/random/boot_id")]).await?;
        phone.boot = boot.iter().map(|output| output.text()).collect();
        leave_note(&mut shell, &phone);
    }
    if let Some(loan) = shell.loan {
        loan.give_back().await;
    }
    Ok(phone)
}

/// The server's list with one entry for each phone. A cable is preferred to a network connection.
pub(crate) async fn phones(server: &AdbServer, mut listed: Vec<DeviceEntry>) -> Vec<DeviceEntry> {
    listed.sort_by_key(DeviceEntry::is_wireless);
    let probes = listed.iter().map(|entry| async {
        let route = entry.is_ready().then(|| TransportSelector::to(entry, &listed))?;
        // Listing a farm must not start a process for each of its phones.
        let loan = borrow_shell(warm::process_for(server, &route).map(WarmProcess::only_if_running)).await;
        tokio::time::timeout(TIMEOUT, probe(server, &route, loan)).await.ok()?.ok()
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
