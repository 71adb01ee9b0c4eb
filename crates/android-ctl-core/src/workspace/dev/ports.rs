//! Keeping a dev session's reverse ports open, and closing those that it opened.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpStream},
    ops::RangeInclusive,
    sync::Mutex,
    time::Duration,
};

use android_ctl_support::{locked, text::excerpt};

use super::{report, warn};
use crate::{
    backend::{Command, Tunnel, TunnelDirection},
    engine::Context,
    types::{Change, Code, Error, Report, Result, Risk},
};

pub(super) fn parse(text: &str) -> Result<u32> {
    let port = text.trim().parse::<std::num::NonZeroU16>();
    port.map(|port| port.get().into()).map_err(|_| Error::invalid(format!("{} is not a port", excerpt(text))))
}

/// Whether opening this port would expose something other than the project's server to every app on the phone.
pub(super) fn belongs_to_another_service(port: u32) -> bool {
    // Docker, MySQL, RDP, adb, PostgreSQL, VNC, Redis, a browser's and Node's debuggers, and MongoDB.
    const WELL_KNOWN: [u32; 11] = [2375, 2376, 3306, 3389, 5037, 5432, 5900, 6379, 9222, 9229, 27017];
    const EMULATORS: RangeInclusive<u32> = 5554..=5585;
    let is_listening = |host: IpAddr| {
        u16::try_from(port)
            .is_ok_and(|port| TcpStream::connect_timeout(&(host, port).into(), Duration::from_millis(200)).is_ok())
    };
    port < 1024
        || WELL_KNOWN.contains(&port)
        || EMULATORS.contains(&port)
        || [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()].into_iter().any(is_listening)
}

fn tunnel(port: u32) -> Tunnel {
    Tunnel::new(TunnelDirection::Reverse, format!("tcp:{port}"), format!("tcp:{port}"))
}

pub(super) fn open_command(port: u32) -> Command {
    let Tunnel { from, to, .. } = tunnel(port);
    Command::new("adb").args(["reverse", "--no-rebind", &from, &to])
}

pub(super) struct Ports<'a> {
    cx: &'a Context,
    wanted: &'a [u32],
    /// Those that were not open at the start.
    own: Mutex<Vec<u32>>,
}

impl<'a> Ports<'a> {
    /// On the phone itself there is nothing to forward, and no adb to do it.
    pub(super) fn new(cx: &'a Context, wanted: &'a [u32]) -> Self {
        let is_the_phone = cx.device.identity().device == crate::transport::relay::THIS_PHONE;
        Self { cx, wanted: if is_the_phone { &[] } else { wanted }, own: Mutex::default() }
    }

    pub(super) async fn begin(&self) -> Result<()> {
        let missing = self.missing().await?;
        for port in self.wanted.iter().filter(|port| !missing.contains(port)) {
            report(self.cx, format!("port {port} is open already, and will be left so")).await;
        }
        locked(&self.own).clone_from(&missing);
        self.open(&missing).await
    }

    /// Also proves that the device answers.
    pub(super) async fn restore(&self) -> Result<()> {
        self.cx.query([Command::new("true")]).await?;
        self.open(&self.missing().await?).await
    }

    async fn missing(&self) -> Result<Vec<u32>> {
        let listed = if self.wanted.is_empty() { Vec::new() } else { self.cx.tunnels().await? };
        let missing: Vec<_> = self.wanted.iter().copied().filter(|port| !listed.contains(&tunnel(*port))).collect();
        let is_in_the_way = |other: &&Tunnel| {
            other.direction == TunnelDirection::Reverse && missing.iter().any(|port| tunnel(*port).from == other.from)
        };
        match listed.iter().find(is_in_the_way) {
            Some(other) => {
                Err(Error::new(Code::Busy, format!("{} already", other.text())).with_hint("use close_port first"))
            }
            None => Ok(missing),
        }
    }

    async fn open(&self, ports: &[u32]) -> Result<()> {
        for port in ports {
            let change = Change::new(Risk::Modify, format!("open the reverse port {port}"), vec![open_command(*port)]);
            self.cx.authorize(change)?.open_tunnel(&tunnel(*port)).await?;
            if !self.cx.tunnels().await?.contains(&tunnel(*port)) {
                return Err(Error::new(
                    Code::NotApplied,
                    format!("adb accepted the port {port}, but does not list it"),
                ));
            }
            report(self.cx, format!("port {port} of the device leads to this computer")).await;
        }
        Ok(())
    }

    /// Returns those that were seen to be closed, and the rest.
    pub(super) async fn close(&self) -> (Vec<u32>, Vec<u32>) {
        let own = std::mem::take(&mut *locked(&self.own));
        let mut closed = Vec::new();
        let mut left = Vec::new();
        for port in own {
            match self.close_one(port).await {
                Ok(()) => closed.push(port),
                Err(error) => {
                    warn(self.cx, format!("port {port} may still be open: {error}")).await;
                    left.push(port);
                }
            }
        }
        (closed, left)
    }

    async fn close_one(&self, port: u32) -> Result<()> {
        let is_open = async || self.cx.tunnels().await.map(|listed| listed.contains(&tunnel(port)));
        if is_open().await? {
            let command = Command::new("adb").args(["reverse", "--remove", &tunnel(port).from]);
            let change = Change::new(Risk::Modify, format!("close the reverse port {port}"), vec![command]);
            self.cx.authorize(change)?.close_tunnel(&tunnel(port)).await?;
        }
        if is_open().await? { Err(Error::new(Code::NotApplied, "adb still lists it")) } else { Ok(()) }
    }
}

impl Drop for Ports<'_> {
    fn drop(&mut self) {
        for port in locked(&self.own).drain(..) {
            self.cx.close_tunnel_later(tunnel(port));
        }
    }
}
