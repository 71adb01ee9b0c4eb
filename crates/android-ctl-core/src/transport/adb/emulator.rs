//! The SDK's `emulator` program, and a running emulator's console.

use std::{io, net::Ipv4Addr, path::PathBuf, time::Duration};

use android_ctl_support::{
    HostProgram,
    text::{excerpt, word},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use super::{locate::find_emulator, variable};
use crate::types::{Code, Error, Result};

const LISTING_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) fn program() -> Result<PathBuf> {
    find_emulator(variable)
}

/// What the AVD manager allows, and so what is safe as one word for the console.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

fn console_port(serial: &str) -> Option<u16> {
    serial.strip_prefix("emulator-")?.parse().ok()
}

pub(crate) fn is_serial(serial: &str) -> bool {
    console_port(serial).is_some()
}

pub(crate) async fn avds() -> Result<Vec<String>> {
    let program = program()?;
    let output = HostProgram::new(&program).args(["-list-avds"]).run_within(LISTING_TIMEOUT).await;
    let output = output.map_err(|cause| Error::io("run", &program, &cause))?;
    if !output.status.success() {
        let printed = excerpt(&String::from_utf8_lossy(&output.stderr));
        return Err(Error::new(Code::CommandFailed, format!("`emulator -list-avds` failed: {printed}")));
    }
    // Some versions print log lines among the names.
    let listing = String::from_utf8_lossy(&output.stdout);
    Ok(listing.lines().map(str::trim).filter(|line| is_name(line)).map(str::to_owned).collect())
}

/// Gives one command to a local emulator's console. The caller sets the deadline.
///
/// Not through adb_client, which cannot be cancelled and waits for ever on a console that needs no token.
pub(crate) async fn console(serial: &str, command: &str) -> Result<String> {
    let exchange = async {
        let mut console =
            BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, console_port(serial).unwrap_or(0))).await?);
        if answer(&mut console).await?.is_ok_and(|banner| banner.contains("Authentication required")) {
            let token =
                std::fs::read_to_string(dirs::home_dir().unwrap_or_default().join(".emulator_console_auth_token"))?;
            console.write_all(format!("auth {}\n", token.trim()).as_bytes()).await?;
            if let Err(refusal) = answer(&mut console).await? {
                return Ok(Err(refusal));
            }
        }
        console.write_all(format!("{command}\n").as_bytes()).await?;
        answer(&mut console).await
    };
    let failed = |cause| {
        Error::new(Code::Disconnected, format!("the console of {} failed: {cause}", word(serial)))
            .with_hint("it needs the token in ~/.emulator_console_auth_token")
    };
    let reply = exchange.await.map_err(failed)?;
    reply.map_err(|printed| Error::new(Code::CommandFailed, format!("the emulator says {}", excerpt(&printed))))
}

/// The lines up to `OK`, or the line that starts with `KO`.
async fn answer(console: &mut BufReader<TcpStream>) -> io::Result<Result<String, String>> {
    let mut lines = console.take(1 << 20).lines();
    let mut text = String::new();
    while let Some(line) = lines.next_line().await? {
        match line.split(':').next() {
            Some("OK") => return Ok(Ok(text)),
            Some("KO") => return Ok(Err(line)),
            _ => text.extend([&line, "\n"]),
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

/// The names in the answer to `avd snapshot list`, or `None` if it is not understood.
pub(crate) fn snapshots(answer: &str) -> Option<Vec<String>> {
    let mut lines = answer.lines().skip_while(|line| !line.contains("TAG"));
    if lines.next().is_none() {
        return answer.contains("no snapshot").then(Vec::new);
    }
    Some(lines.filter_map(|line| line.split_whitespace().nth(1)).map(str::to_owned).collect())
}
