//! Saves a screenshot of every attached device, all at once, in the current folder.

use android_ctl_core::{Fleet, Options, Result, Session};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let open = |serial: Option<&str>| Session::open(serial, Options::default());
    let mut sessions = Vec::new();
    for entry in open(None)?.devices().await?.data.devices.into_iter().filter(|entry| entry.is_ready()) {
        sessions.push((entry.serial.clone(), open(Some(&entry.serial))?));
    }
    let file = |serial: &str| format!("{}.png", serial.replace(':', "-"));
    let fleet = Fleet::new(sessions)?;
    for (serial, result) in fleet.each(|device| device.screenshot().out(file(&device.identity().device))).await {
        match result {
            Ok(_) => println!("saved {}", file(&serial)),
            Err(error) => eprintln!("{serial}: {error}"),
        }
    }
    Ok(())
}
