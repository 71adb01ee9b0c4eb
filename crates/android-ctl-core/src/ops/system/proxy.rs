//! The device's HTTP proxy.

use std::num::NonZeroU16;

use android_ctl_support::text::excerpt;

use super::{operation_info, ports};
use crate::{
    android::{self, network, settings},
    backend::{Tunnel, TunnelDirection},
    engine::{Changed, Context, Operation, Probe, gate::Undo, operation},
    types::{Change, Code, Error, Info, Outcome, Result, Risk},
};

const OFF: &str = "off";

operation! {
    /// Send the device's HTTP traffic through a proxy, such as mitmproxy or Charles, or stop that.
    ///
    /// It stays so after a restart, and without its proxy the device has no internet. The result's `before` is the value
    /// that restores it. For HTTPS the app must trust the proxy's certificate. Setting one is destructive.
    ///
    /// Keywords: proxy, mitmproxy, Charles, Proxyman, Burp, Fiddler, intercept, sniff, MITM, route traffic.
    SetProxy as set_proxy {
        /// A port of this computer, which is open to the device meanwhile; HOST:PORT; or `off`.
        address: String,
    }
}

/// Android splits the setting at its colons and ignores what it cannot use.
fn is_an_address(text: &str) -> bool {
    let is_a_host = |host: &str| {
        host.starts_with(|c: char| c.is_ascii_alphanumeric())
            && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c))
    };
    text.split_once(':').is_some_and(|(host, port)| {
        is_a_host(host) && port.parse::<NonZeroU16>().is_ok_and(|it| it.to_string() == port)
    })
}

fn tunnel_to(port: NonZeroU16) -> Tunnel {
    Tunnel::new(TunnelDirection::Reverse, format!("tcp:{port}"), format!("tcp:{port}"))
}

/// The port of this computer that a proxy's address stands for. A proxy app on the device has none.
async fn open_port_of(cx: &Context, address: Option<&str>) -> Result<Option<NonZeroU16>> {
    let Some(port) = address.and_then(|address| address.strip_prefix("127.0.0.1:")?.parse().ok()) else {
        return Ok(None);
    };
    match cx.tunnels().await {
        Err(error) if error.code() == Code::Unsupported => Ok(None),
        tunnels => Ok(tunnels?.contains(&tunnel_to(port)).then_some(port)),
    }
}

impl Operation for SetProxy {
    type Output = Changed;
    const INFO: Info = operation_info("set_proxy", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let given = self.address.trim().to_lowercase();
        let given = given.trim_start_matches("http://").trim_end_matches('/');
        let own_port = given.parse::<NonZeroU16>().ok();
        let wanted = own_port.map_or(given.to_owned(), |port| format!("127.0.0.1:{port}"));
        if wanted != OFF && !is_an_address(&wanted) {
            return Err(Error::invalid(format!("{} is not a port, HOST:PORT or `off`", excerpt(&self.address))));
        }
        let mut tunnel = own_port.map(tunnel_to);
        if let Some(wanted) = &tunnel
            && ports::is_open(cx, wanted).await?
        {
            tunnel = None;
        }
        let probe = Probe::of_all(network::PROXY_IN_USE.map(|key| settings::get("global", key)), |[host, port]| {
            Some(match (settings::value(&host.text())?, settings::value(&port.text())?.parse::<u16>()) {
                ("" | "null", _) => OFF.to_owned(),
                (host, port) => format!("{host}:{}", port.ok()?),
            })
        });
        let mut before = probe.read(cx).await?;
        let earlier_port = open_port_of(cx, before.as_deref().filter(|before| *before != wanted)).await?;
        before = earlier_port.map(|port| port.to_string()).or(before);
        let earlier_tunnel = earlier_port.map(tunnel_to);
        let mut commands = Vec::from_iter(tunnel.iter().map(ports::open_command));
        commands.push(network::set_proxy(Some(&*wanted).filter(|wanted| *wanted != OFF)));
        commands.extend(earlier_tunnel.iter().map(ports::close_command));
        let (risk, action) = match &*wanted {
            OFF => (Risk::Modify, "turn the proxy off".to_owned()),
            _ => (Risk::Destructive, format!("send every app's HTTP traffic through {wanted}")),
        };
        let undo =
            before.as_ref().map(|before| Undo::new("proxy", Self::INFO.name, serde_json::json!({"address": before})));
        let mut permit = cx.authorize_undoable(Change::new(risk, &action, commands), undo.as_slice()).await?;
        if let Some(tunnel) = &tunnel {
            permit.open_tunnel(tunnel).await?;
        }
        android::check("settings", &permit.run_next().await?.unwrap_or_default())?;
        let outcome = cx.confirm(Changed { action, before, now: None }, &probe, |now| now == wanted).await?;
        // While Android may still use it, closing it would end the device's internet.
        if let Some(tunnel) = earlier_tunnel.filter(|_| outcome.verified) {
            permit.close_tunnel(&tunnel).await?;
        }
        let is_in_use = outcome.verified && wanted != OFF;
        Ok(if is_in_use {
            outcome.with_hint("set it to `off` before you stop the proxy or unplug the device")
        } else {
            outcome
        })
    }
}
