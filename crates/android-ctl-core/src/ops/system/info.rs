//! What the device is, and its battery and storage.

use android_ctl_support::text::has_words;

use super::{Battery, Volume, operation_info};
use crate::{
    android::{battery, df, display, meminfo, power, properties, understood},
    engine::{Context, Operation, operation},
    types::{Info, Listing, Outcome, Report, Result, Risk, record},
};

record! {
    /// What a device is.
    Description {
        /// Who made it.
        manufacturer: Option<String>,
        /// Its model.
        model: Option<String>,
        /// Its own serial.
        serial: Option<String>,
        /// Android's version.
        android: Option<String>,
        /// Its API level.
        api_level: Option<u32>,
        /// The date of its security patch.
        security_patch: Option<String>,
        /// The build's fingerprint.
        build: Option<String>,
        /// Its processor's ABIs, the best first.
        abis: Vec<String>,
        /// Whether it is the SDK's emulator.
        emulator: bool,
        /// The display in pixels, when it is not rotated.
        display: Option<String>,
        /// The display's density, in dots per inch.
        density: Option<u32>,
        /// The setting for dark mode: on, off, auto or custom.
        dark_mode: Option<String>,
        /// Its memory.
        memory_bytes: Option<u64>,
        /// Its language.
        locale: Option<String>,
        /// Its time zone.
        time_zone: Option<String>,
        /// How long ago it started.
        uptime_seconds: Option<u64>,
    }

    /// A system property or a setting.
    Property {
        /// Its name.
        name: String,
        /// Its value, if it is set.
        value: Option<String>,
    }
}

impl Report for Description {}

/// Those of `all` whose names have what was searched for.
pub(super) fn matching(
    all: impl IntoIterator<Item = (String, String)>,
    search: &Option<String>,
    limit: Option<u32>,
) -> Outcome<Listing<Property>> {
    let found = all.into_iter().filter(|(name, _)| has_words(name, search));
    Outcome::observed(Listing::first(found.map(|(name, value)| Property { name, value: Some(value) }), limit))
}

operation! {
    /// Show the device's model, Android version, display and memory.
    ///
    /// Keywords: Android version, OS version, API level, SDK version, model, manufacturer, screen size, resolution,
    /// specs, hardware, ABI, what phone.
    DeviceInfo as device_info {}
}

impl Operation for DeviceInfo {
    type Output = Description;
    const INFO: Info = operation_info("device_info", Risk::Read, 0).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Description>> {
        let [listed, size, density, memory, uptime, night] = cx
            .query([
                properties::list(),
                display::size(None),
                display::density(None),
                meminfo::of_device(),
                power::uptime(),
                display::night_mode(None),
            ])
            .await?;
        let all = understood("getprop", &listed, properties::parse)?;
        let get = |name: &str| all.get(name).filter(|value| !value.is_empty()).cloned();
        Ok(Outcome::observed(Description {
            manufacturer: get("ro.product.manufacturer"),
            model: get("ro.product.model"),
            serial: get("ro.serialno"),
            android: get("ro.build.version.release"),
            api_level: get(properties::API_LEVEL).and_then(|level| level.parse().ok()),
            security_patch: get("ro.build.version.security_patch"),
            build: get("ro.build.fingerprint"),
            abis: get("ro.product.cpu.abilist").iter().flat_map(|list| list.split(',')).map(str::to_owned).collect(),
            emulator: ["ro.kernel.qemu", "ro.boot.qemu"].iter().any(|name| get(name).is_some_and(|flag| flag == "1")),
            display: display::values(&size.text(), "size").map(|(size, _)| size.to_owned()),
            density: display::parse_density(&density.text()),
            dark_mode: display::parse_night_mode(&night.text()).map(str::to_owned),
            memory_bytes: meminfo::parse_device(&memory.text()).map(|memory| memory.total_bytes),
            locale: get("persist.sys.locale").or(get("ro.product.locale")),
            time_zone: get("persist.sys.timezone"),
            uptime_seconds: power::parse_uptime(&uptime.text()),
        }))
    }
}

operation! {
    /// List system properties, as getprop does.
    ///
    /// Keywords: getprop, system property, build prop, ro.
    Properties as properties {}
    optional {
        /// Only names that contain this.
        search: String,
        /// Default: 200.
        limit: u32,
    }
}

impl Operation for Properties {
    type Output = Listing<Property>;
    const INFO: Info = operation_info("properties", Risk::Read, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let [listed] = cx.query([properties::list()]).await?;
        Ok(matching(understood("getprop", &listed, properties::parse)?, &self.search, self.limit))
    }
}

operation! {
    /// Show the battery's charge, power supply and temperature.
    ///
    /// Keywords: battery level, charge, charging, dumpsys battery, how much battery, battery status.
    ReadBattery as battery {}
}

impl Operation for ReadBattery {
    type Output = Battery;
    const INFO: Info = operation_info("battery", Risk::Read, 0).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Battery>> {
        understood("dumpsys battery", &cx.query([battery::command()]).await?[0], battery::parse).map(Outcome::observed)
    }
}

operation! {
    /// Show how full the device's storage is.
    ///
    /// Keywords: disk, df, free space, space left, disk usage.
    Storage as storage {}
    optional {
        /// Include the system's own volumes.
        all: bool,
    }
}

impl Operation for Storage {
    type Output = Listing<Volume>;
    const INFO: Info = operation_info("storage", Risk::Read, 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let mut volumes = understood("df", &cx.query([df::command()]).await?[0], df::parse)?;
        volumes.retain(|volume| {
            self.all == Some(true) || volume.holds_user_data() || volume.path.starts_with("/storage/")
        });
        Ok(Outcome::observed(Listing::all(volumes)))
    }
}

impl Volume {
    /// Where a device is mounted twice, `df` may name either place.
    pub(crate) fn holds_user_data(&self) -> bool {
        ["/data", "/data/user/0", "/storage/emulated"].contains(&self.path.as_str())
    }
}
