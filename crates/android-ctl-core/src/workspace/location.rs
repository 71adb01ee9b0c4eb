//! Setting where a device says that it is: through an emulator's console, or with test providers on a phone.

use std::sync::Mutex;

use android_ctl_support::{Wait, locked, text::word};

use super::emulators::{chosen_emulator, run_in_console};
use crate::{
    android::{self, location},
    backend::Command,
    engine::{Changed, Context, Device, Operation, Probe, gate::Undo, operation},
    ops::lookup,
    transport::adb::emulator,
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Scope, Verification},
};

const REAL: &str = "real";

const fn info(name: &'static str) -> Info {
    Info::new(name, Category::Devices, Risk::Modify).scope(Scope::Session)
}

operation! {
    /// Set where the device says that it is.
    ///
    /// An emulator's GPS takes the position, which is verified only while an app is asking for one. A phone needs Android 12,
    /// and gets one fix from test providers, which stand in for its real ones until reset_location or a reboot.
    ///
    /// Keywords: GPS, coordinates, geolocation, geo fix, latitude, longitude, mock location, fake location, spoof,
    /// travel.
    SetLocation as Session::set_location {
        /// Degrees north, from -90 to 90.
        latitude: f64,
        /// Degrees east, from -180 to 180.
        longitude: f64,
    }
}

impl Operation for SetLocation {
    type Output = Changed;
    const INFO: Info = info("set_location").positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        if !(-90.0..=90.0).contains(&self.latitude) || !(-180.0..=180.0).contains(&self.longitude) {
            return Err(Error::invalid("a latitude is from -90 to 90, and a longitude from -180 to 180"));
        }
        let device = cx.on(cx.session()?.device().await?);
        if emulator::is_serial(&device.device.identity().device) {
            self.on_an_emulator(cx, &device).await
        } else {
            self.on_a_phone(cx, &device).await
        }
    }
}

impl SetLocation {
    fn position(&self) -> String {
        format!("{},{}", self.latitude, self.longitude)
    }

    /// Android prints six decimals.
    fn is_near(&self, (latitude, longitude): (f64, f64), degrees: f64) -> bool {
        (latitude - self.latitude).abs() + (longitude - self.longitude).abs() < degrees
    }

    async fn on_an_emulator(&self, cx: &Context, device: &Context) -> Result<Outcome<Changed>> {
        let serial = chosen_emulator(cx).await?;
        let action = format!("set the location to {}", self.position());
        run_in_console(cx, &serial, Risk::Modify, &action, &format!("geo fix {} {}", self.longitude, self.latitude))
            .await?;
        let wait = Wait::up_to(location::FIX_INTERVAL);
        loop {
            let [dump] = device.query([location::command()]).await?;
            if location::last_fix(&dump.text()).is_some_and(|fix| self.is_near(fix, 1e-3)) {
                let changed = Changed::new(action, None, Some(&self.position()));
                return Ok(Outcome::new(Verification::StateReadBack, changed));
            }
            if !wait.again().await {
                return Ok(Outcome::new(Verification::StateUnreadable, Changed::new(action, None, None))
                    .with_hint("the emulator took it; Android will when an app asks for the location"));
            }
        }
    }

    async fn on_a_phone(self, cx: &Context, phone: &Context) -> Result<Outcome<Changed>> {
        lookup::require_api_level(phone, location::TEST_PROVIDERS_SINCE, "a phone's location", "use an emulator")
            .await?;
        let position = self.position();
        let (uid, mocked) = mocked_providers(phone).await?;
        // Adding a provider again would tell apps that it had gone off.
        let missing = location::PROVIDERS.into_iter().filter(|provider| !mocked.contains(provider));
        let mut commands = vec![location::allow_mocking(uid, true)];
        commands.extend(missing.flat_map(location::add_test_provider));
        commands.extend(location::PROVIDERS.map(|provider| location::set_test_location(provider, &position)));
        let undo = removal(uid, &location::PROVIDERS);
        let changed = change(cx, phone, &format!("set the location to {position}"), commands, undo).await?;

        let probe = Probe::new(location::command(), move |dump| {
            let Some(provider) = location::test_provider(dump, "gps") else {
                return location::lists_providers(dump).then(|| REAL.to_owned());
            };
            Some(match location::last_fix(provider) {
                Some(fix) if self.is_near(fix, 2e-6) => self.position(),
                Some((latitude, longitude)) => format!("{latitude},{longitude}"),
                None => "none".to_owned(),
            })
        });
        match phone.confirm(changed, &probe, |now| now == position).await {
            Ok(outcome) => Ok(outcome.with_hint("every app gets this location until reset_location")),
            Err(error) if error.code() == Code::NotApplied => {
                Err(error.with_hint("switch location on in Settings; reset_location removes the test providers"))
            }
            Err(error) => Err(error),
        }
    }
}

operation! {
    /// Give a phone its real location back, by removing the test providers of set_location.
    ///
    /// It removes those of a mock-location app too. An emulator's GPS stays where it was set.
    ///
    /// Keywords: real location, stop mocking, restore location, restore GPS.
    ResetLocation as Session::reset_location {}
}

impl Operation for ResetLocation {
    type Output = Changed;
    const INFO: Info = info("reset_location");

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let phone = cx.on(cx.session()?.device().await?);
        let (uid, mocked) = mocked_providers(&phone).await?;
        let commands = if mocked.is_empty() { Vec::new() } else { removal(uid, &mocked) };
        let changed = change(cx, &phone, "remove the test location", commands, Vec::new()).await?;
        phone.device.extension::<Removal>().take();
        let probe = Probe::new(location::command(), |dump| {
            let is_mocked = location::PROVIDERS.iter().any(|name| location::test_provider(dump, name).is_some());
            if is_mocked { Some("mocked") } else { location::lists_providers(dump).then_some(REAL) }
        });
        phone.confirm(changed, &probe, |now| now == REAL).await
    }
}

fn removal(uid: u32, providers: &[&str]) -> Vec<Command> {
    let removals = providers.iter().copied().map(location::remove_test_provider);
    [location::allow_mocking(uid, true)]
        .into_iter()
        .chain(removals)
        .chain([location::allow_mocking(uid, false)])
        .collect()
}

/// What removes the test providers that this process has added.
#[derive(Default)]
struct Removal(Mutex<Vec<Command>>);

impl Removal {
    fn take(&self) -> Vec<Command> {
        std::mem::take(&mut locked(&self.0))
    }
}

/// Dropping it takes back what `set_location` has done to a phone in its lifetime, for work that may be cancelled.
#[must_use]
pub struct LocationGuard(Device);

impl LocationGuard {
    /// A location that is set already is not its concern.
    pub fn new(device: &Device) -> Self {
        device.extension::<Removal>().take();
        Self(device.clone())
    }

    /// Whether there is anything to take back. `reset_location` does that too, and verifies it.
    pub fn is_mocked(&self) -> bool {
        !locked(&self.0.extension::<Removal>().0).is_empty()
    }
}

impl Drop for LocationGuard {
    fn drop(&mut self) {
        self.0.undo_later(self.0.extension::<Removal>().take());
    }
}

/// The uid that runs our commands, and the providers that a test provider stands in for.
async fn mocked_providers(phone: &Context) -> Result<(u32, Vec<&'static str>)> {
    let [id, dump] = phone.query([Command::new("id").arg("-u"), location::command()]).await?;
    let uid = android::understood("id", &id, |text| text.trim().parse().ok())?;
    let is_mocked = |provider: &&str| location::test_provider(&dump.text(), provider).is_some();
    Ok((uid, location::PROVIDERS.into_iter().filter(is_mocked).collect()))
}

/// These operations are the session's, so its gate judges the commands that the phone then runs.
async fn change(
    cx: &Context,
    phone: &Context,
    action: &str,
    commands: Vec<Command>,
    undo: Vec<Command>,
) -> Result<Changed> {
    let action = format!("{action} on {}", word(&phone.device.identity().device));
    let mut permit = cx.authorize(Change::new(Risk::Modify, &action, commands))?;
    if !undo.is_empty() {
        *locked(&phone.device.extension::<Removal>().0) = undo;
        let (setting, operation) = ("location".to_owned(), ResetLocation::INFO.name.to_owned());
        phone.note_undo(Undo { setting, operation, arguments: serde_json::json!({}) }).await?;
    }
    phone.check_lease().await?;
    while let Some(name) = permit.next_name() {
        android::check(&name, &permit.run_next_on(&phone.device).await?)?;
    }
    Ok(Changed::new(action, None, None))
}
