//! Forwarding ports to and from the device.

use android_ctl_support::text::{excerpt, word};

use super::operation_info;
use crate::{
    backend::{Command, Tunnel, TunnelDirection},
    engine::{Changed, Context, Operation, gate::Undo, operation},
    types::{Change, Code, Error, Info, Listing, Outcome, Report, Result, Risk, Verification},
};

pub(crate) const METRO_PORT: u32 = 8081;

impl Report for Tunnel {
    fn text(&self) -> String {
        let [near, far] = if self.direction == TunnelDirection::Forward {
            ["this computer", "the device"]
        } else {
            ["the device", "this computer"]
        };
        format!("{} on {near} leads to {} on {far}", word(&self.from), word(&self.to))
    }
}

fn tcp(port: u32, lowest: u32) -> Result<String> {
    if !(lowest..=u16::MAX.into()).contains(&port) {
        return Err(Error::invalid(format!("a port is from {lowest} to 65535")));
    }
    Ok(format!("tcp:{port}"))
}

/// The one tunnel that the mode `develop` opens unasked. Any other could lead every app to a service of this computer.
fn closing_of_metros(cx: &Context, tunnel: &Tunnel) -> Option<Undo> {
    let port = format!("tcp:{METRO_PORT}");
    let arguments = serde_json::json!({"port": METRO_PORT, "direction": TunnelDirection::Reverse});
    let undo = Undo::new("Metro's port", ClosePort::INFO.name, arguments);
    (*tunnel == Tunnel::new(TunnelDirection::Reverse, &port, &port) && cx.could_put_back(&undo)).then_some(undo)
}

pub(super) fn open_command(tunnel: &Tunnel) -> Command {
    Command::new("adb").args([&tunnel.direction.to_string(), "--no-rebind", &tunnel.from, &tunnel.to])
}

pub(super) fn close_command(tunnel: &Tunnel) -> Command {
    Command::new("adb").args([&tunnel.direction.to_string(), "--remove", &tunnel.from])
}

/// It is an error if the port leads elsewhere.
pub(super) async fn is_open(cx: &Context, wanted: &Tunnel) -> Result<bool> {
    match cx.tunnels().await?.iter().find(|other| other.direction == wanted.direction && other.from == wanted.from) {
        Some(other) if other != wanted => {
            Err(Error::new(Code::Busy, format!("{} already", other.text())).with_hint("use close_port first"))
        }
        same => Ok(same.is_some()),
    }
}

async fn open(cx: &Context, wanted: Tunnel) -> Result<Outcome<Tunnel>> {
    if is_open(cx, &wanted).await? {
        return Ok(Outcome::new(Verification::StateReadBack, wanted));
    }
    let change = Change::new(Risk::Modify, format!("open a tunnel: {}", wanted.text()), vec![open_command(&wanted)]);
    let undo = closing_of_metros(cx, &wanted);
    let mut permit = cx.authorize(change.routine(undo.is_some()))?;
    if let Some(undo) = &undo {
        cx.put_back_later(undo).await?;
    }
    let opened = permit.open_tunnel(&wanted).await?;
    if !cx.tunnels().await?.contains(&opened) {
        return Err(Error::new(Code::NotApplied, "adb accepted the tunnel, but does not list it"));
    }
    Ok(Outcome::new(Verification::StateReadBack, opened))
}

operation! {
    /// List the ports that are forwarded to and from the device.
    ///
    /// Keywords: tunnels, forwards.
    ListPorts as list_ports {}
}

impl Operation for ListPorts {
    type Output = Listing<Tunnel>;
    const INFO: Info = operation_info("list_ports", Risk::Read, 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        Ok(Outcome::observed(Listing::all(cx.tunnels().await?)))
    }
}

operation! {
    /// Make a port on this computer lead to a port or socket on the device.
    ///
    /// It lasts until it is closed or the link drops. With a remote adb server, the port is on that computer. It is
    /// verified when adb lists it, whether or not anything listens at the far end.
    ///
    /// Keywords: adb forward, port forwarding.
    ForwardPort as forward_port {
        /// On the device: a port, or localabstract:NAME.
        to: String,
    }
    optional {
        /// On this computer, or 0 for any that is free. Default: the same port.
        port: u32,
    }
}

impl Operation for ForwardPort {
    type Output = Tunnel;
    const INFO: Info = operation_info("forward_port", Risk::Modify, 2);

    async fn run(self, cx: &Context) -> Result<Outcome<Tunnel>> {
        let given = self.to.trim();
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b';');
        let (to, same) = match given.trim_start_matches("tcp:").parse() {
            Ok(port) => (tcp(port, 1)?, port),
            Err(_) if given.strip_prefix("localabstract:").is_some_and(is_name) => (given.to_owned(), 0),
            Err(_) => {
                return Err(Error::invalid(format!("{} is neither a port nor localabstract:NAME", excerpt(given))));
            }
        };
        open(cx, Tunnel::new(TunnelDirection::Forward, tcp(self.port.unwrap_or(same), 0)?, to)).await
    }
}

operation! {
    /// Make a port on the device lead to one on this computer, as Metro and other development servers need.
    ///
    /// It lasts until it is closed or the link drops, and every app on the device can use it.
    ///
    /// Keywords: adb reverse, localhost, local server, dev server, local backend, local API, reach computer, reach
    /// host, 8081.
    ReversePort as reverse_port {
        /// On this computer.
        to: u32,
    }
    optional {
        /// On the device, or 0 for any that is free. Default: the same port.
        port: u32,
    }
}

impl Operation for ReversePort {
    type Output = Tunnel;
    const INFO: Info = operation_info("reverse_port", Risk::Modify, 2);

    async fn run(self, cx: &Context) -> Result<Outcome<Tunnel>> {
        open(cx, Tunnel::new(TunnelDirection::Reverse, tcp(self.port.unwrap_or(self.to), 0)?, tcp(self.to, 1)?)).await
    }
}

operation! {
    /// Close a forwarded port.
    ///
    /// Keywords: remove forward, remove reverse, close tunnel.
    ClosePort as close_port {
        /// The port that listens.
        port: u32,
    }
    optional {
        /// Which, if the port is forwarded both ways.
        direction: TunnelDirection,
    }
}

impl Operation for ClosePort {
    type Output = Changed;
    const INFO: Info = operation_info("close_port", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let from = tcp(self.port, 1)?;
        let mut listed = cx.tunnels().await?;
        listed.retain(|tunnel| {
            tunnel.from == from && self.direction.is_none_or(|direction| direction == tunnel.direction)
        });
        let tunnel = match listed.as_slice() {
            [only] => only,
            [] => {
                return Err(Error::new(Code::NotFound, format!("port {} is not forwarded for this device", self.port)));
            }
            _ => {
                return Err(Error::new(Code::Ambiguous, format!("port {} is forwarded both ways", self.port))
                    .with_hint("give `direction`"));
            }
        };
        let action = format!("close the {} port {}", tunnel.direction, self.port);
        cx.authorize(Change::new(Risk::Modify, &action, vec![close_command(tunnel)]))?.close_tunnel(tunnel).await?;
        if cx.tunnels().await?.contains(tunnel) {
            return Err(Error::new(Code::NotApplied, "adb still lists the tunnel"));
        }
        Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, Some("open"), Some("closed"))))
    }
}
