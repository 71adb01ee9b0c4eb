//! Reaching phones over the network.

use android_ctl_support::{Wait, text::word};

use crate::{
    backend::Command,
    engine::{Changed, Context, Operation, operation},
    transport::adb::{AdbServer, Advertised},
    types::{
        Audience, Category, Change, Code, DeviceEntry, Error, Info, Listing, Outcome, Result, Risk, Scope, Verification,
    },
};

const fn for_people(name: &'static str) -> Info {
    Info::new(name, Category::Devices, Risk::Modify).scope(Scope::Host).only_for(Audience::People)
}

/// Reads adb's list until `serial`'s entry, or its absence, is as wanted or time is up.
pub(super) async fn wait_for_entry(
    server: &AdbServer,
    serial: &str,
    wait: Wait,
    is_wanted: fn(Option<&DeviceEntry>) -> bool,
) -> Result<Option<DeviceEntry>> {
    loop {
        let entry = server.devices().await?.into_iter().find(|entry| entry.serial == serial);
        if is_wanted(entry.as_ref()) || !wait.again().await {
            return Ok(entry);
        }
    }
}

operation! {
    /// List the phones that announce wireless debugging on the local network.
    ///
    /// Keywords: mdns, scan network, find phones.
    Discover as Session::discover {}
}

impl Operation for Discover {
    type Output = Listing<Advertised>;
    const INFO: Info = Info::new("discover", Category::Devices, Risk::Read).scope(Scope::Host);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let outcome = Outcome::observed(Listing::all(cx.session()?.adb_server()?.advertised().await?));
        let hint = "switch on Wireless debugging in the phone's Developer options, on this computer's network";
        Ok(if outcome.data.total == 0 { outcome.with_hint(hint) } else { outcome })
    }
}

operation! {
    /// Pair with a phone for wireless debugging (Android 11 and later).
    ///
    /// Pairing is needed once. Only connecting afterwards shows that it worked, so it is not verified.
    ///
    /// Keywords: pairing code, wireless debugging.
    Pair as Session::pair {
        /// HOST:PORT from the phone's pairing dialog.
        address: String,
        /// The code from that dialog.
        code: String,
    }
}

impl Operation for Pair {
    type Output = Changed;
    const INFO: Info = for_people("pair").positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let server = cx.session()?.adb_server()?;
        let code = self.code.replace(char::is_whitespace, "");
        if !self.address.contains(':') || code.len() != 6 || !code.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Error::invalid("pairing needs HOST:PORT and a code of six digits"));
        }
        let address = AdbServer::device_address(&self.address).await?;
        let action = format!("pair with {address}");
        let command = Command::new("adb").args(["pair", &address.to_string()]);
        let mut permit = cx.authorize(Change::new(Risk::Modify, &action, vec![command.secret_arg(&code)]))?;
        let hint = "keep the dialog open, and use its port, which is not the one for connecting";
        permit.on_host(server.pair(address, code)).await.map_err(|error| error.with_hint(hint))?;
        Ok(Outcome::new(Verification::Unobservable, Changed::new(action, None, None))
            .with_hint("adb says that it is paired; connect to the address on the Wireless debugging page"))
    }
}

operation! {
    /// Connect to a phone over the network.
    ///
    /// Keywords: adb connect, tcpip, IP address, wireless adb, over wifi, wirelessly, remote device, 5555.
    Connect as Session::connect {
        /// HOST:PORT. The default port is 5555.
        address: String,
    }
}

impl Operation for Connect {
    type Output = Changed;
    const INFO: Info = for_people("connect").positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let server = cx.session()?.adb_server()?;
        let address = AdbServer::device_address(&self.address).await?;
        let serial = address.to_string();
        let action = format!("connect to {address}");
        let before =
            wait_for_entry(server, &serial, Wait::up_to(cx.patience()), |_| true).await?.map(|entry| entry.state);
        let mut permit =
            cx.authorize(Change::new(Risk::Modify, &action, vec![Command::new("adb").args(["connect", &serial])]))?;
        let dialling = async {
            // adb calls a dead connection "already connected".
            if before.as_deref() == Some("offline") {
                server.disconnect(&serial).await?;
                wait_for_entry(server, &serial, Wait::up_to(cx.patience()), |entry| entry.is_none()).await?;
            }
            server.dial_device(address).await
        };
        let dialled = permit.on_host(dialling).await;
        let is_settled = if dialled.is_ok() {
            |entry: Option<&DeviceEntry>| entry.is_some_and(DeviceEntry::is_ready)
        } else {
            |_: Option<&DeviceEntry>| true
        };
        match wait_for_entry(server, &serial, Wait::up_to(cx.patience()), is_settled).await? {
            Some(entry) if entry.is_ready() => Ok(Outcome::new(
                Verification::StateReadBack,
                Changed::new(action, before.as_deref(), Some(&entry.state)),
            )),
            Some(entry) => Err(Error::new(Code::NotApplied, format!("{serial} is connected, but {}", entry.state))
                .with_hint(entry.remedy.unwrap_or_default())),
            None => {
                let message = format!("adb said that it connected, but does not list {serial}");
                let error = dialled.err().unwrap_or_else(|| Error::new(Code::NotApplied, message));
                Err(error.with_hint("check the address on the phone's Wireless debugging page, and pair first"))
            }
        }
    }
}

operation! {
    /// End a network connection to a phone.
    ///
    /// Keywords: adb disconnect, drop connection.
    Disconnect as Session::disconnect {
        /// Its address or serial, as `devices` lists it.
        address: String,
    }
}

impl Operation for Disconnect {
    type Output = Changed;
    const INFO: Info = for_people("disconnect").positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let server = cx.session()?.adb_server()?;
        let given = self.address.trim();
        let is_meant = |entry: &DeviceEntry| {
            entry.is_wireless() && [given.to_owned(), format!("{given}:5555")].contains(&entry.serial)
        };
        let Some(entry) = server.devices().await?.into_iter().find(is_meant) else {
            return Err(Error::new(Code::NotFound, format!("adb has no network connection to {}", word(given))));
        };
        let action = format!("disconnect {}", word(&entry.serial));
        let command = Command::new("adb").args(["disconnect", &entry.serial]);
        cx.authorize(Change::new(Risk::Modify, &action, vec![command]))?
            .on_host(server.disconnect(&entry.serial))
            .await?;
        match wait_for_entry(server, &entry.serial, Wait::up_to(cx.patience()), |entry| entry.is_none()).await? {
            None => {
                Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, Some(&entry.state), Some("gone"))))
            }
            Some(_) => Err(Error::new(Code::NotApplied, format!("adb still lists {}", word(&entry.serial)))
                .with_hint("adb reconnects by itself to a paired phone; switch off its wireless debugging")),
        }
    }
}
