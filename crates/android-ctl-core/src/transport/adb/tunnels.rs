//! Forwarded ports. The server keeps the forward ones, and the device the reverse ones.

use android_ctl_support::text::{excerpt, word};

use super::{AdbServer, connection::AdbConnection};
use crate::{
    backend::{Tunnel, TunnelDirection},
    types::{Code, Error, Result},
};

/// Each line is an owner, which may hold spaces, and two ends.
fn parse(list: &str, direction: TunnelDirection, owner: Option<&str>) -> Vec<Tunnel> {
    let tunnel = |line: &str| {
        let (rest, to) = line.rsplit_once(' ')?;
        let (found, from) = rest.rsplit_once(' ')?;
        owner.is_none_or(|owner| owner == found).then(|| Tunnel::new(direction, from, to))
    };
    list.lines().filter_map(tunnel).collect()
}

pub(super) async fn forwarded(server: &AdbServer, serial: &str) -> Result<Vec<Tunnel>> {
    Ok(parse(&server.ask("host:list-forward").await?, TunnelDirection::Forward, Some(serial)))
}

pub(super) async fn reversed(mut device: AdbConnection) -> Result<Vec<Tunnel>> {
    device.request_or_fail(b"reverse:list-forward").await?;
    Ok(parse(&device.read_text().await?, TunnelDirection::Reverse, None))
}

pub(super) async fn open(mut device: AdbConnection, tunnel: &Tunnel) -> Result<Tunnel> {
    request(&mut device, tunnel, &format!("forward:norebind:{};{}", tunnel.from, tunnel.to)).await?;
    let from = if tunnel.from == "tcp:0" { format!("tcp:{}", device.read_text().await?) } else { tunnel.from.clone() };
    Ok(Tunnel::new(tunnel.direction, from, &tunnel.to))
}

pub(super) async fn close(mut device: AdbConnection, tunnel: &Tunnel) -> Result<()> {
    request(&mut device, tunnel, &format!("killforward:{}", tunnel.from)).await
}

async fn request(device: &mut AdbConnection, tunnel: &Tunnel, verb: &str) -> Result<()> {
    let prefix = if tunnel.direction == TunnelDirection::Reverse { "reverse" } else { "host" };
    // The first answer is to the request, and the second to the work.
    let answer = match device.request(format!("{prefix}:{verb}").as_bytes()).await? {
        Ok(()) => device.read_status().await?,
        refusal => refusal,
    };
    answer.map_err(|reason| {
        let code = if reason.contains("cannot rebind") || reason.contains("in use") {
            Code::Busy
        } else {
            Code::CommandFailed
        };
        Error::new(code, format!("adb cannot use {}: {}", word(&tunnel.from), excerpt(&reason)))
    })
}
