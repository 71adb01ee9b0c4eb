//! The settings, and the display that follows from them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Model, apps::App, phone::Phone, view::Area};

pub(crate) const PHYSICAL_DENSITY: i32 = 420;
const SWITCHING_MS: u64 = 30;
const DEFAULTS: [(&str, &str); 14] = [
    ("global/adb_enabled", "1"),
    ("global/airplane_mode_on", "0"),
    ("global/boot_count", "1"),
    ("global/mobile_data", "1"),
    ("global/stay_on_while_plugged_in", "0"),
    ("global/wifi_on", "1"),
    ("global/window_animation_scale", "1.0"),
    ("secure/default_input_method", "com.android.inputmethod.latin/.LatinIME"),
    ("secure/location_mode", "3"),
    ("system/accelerometer_rotation", "1"),
    ("system/font_scale", "1.0"),
    ("system/screen_brightness", "102"),
    ("system/screen_off_timeout", "30000"),
    ("system/user_rotation", "0"),
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// By `namespace/key`.
    pub(crate) values: BTreeMap<String, String>,
    /// Global switches on their way, each with the time when it arrives.
    switching: Vec<(u64, String, bool)>,
    pub(crate) size: Option<(i32, i32)>,
    pub(crate) density: Option<i32>,
}

impl Settings {
    pub(crate) fn new(model: Model) -> Self {
        let providers = (model.api_level <= 30).then_some(("secure/location_providers_allowed", "gps,network"));
        let values = DEFAULTS.into_iter().chain(providers).map(|(key, value)| (key.to_owned(), value.to_owned()));
        Self { values: values.collect(), ..Self::default() }
    }

    pub(crate) fn has_no_signal(&self) -> bool {
        self.values.get("global/airplane_mode_on").is_some_and(|value| value == "1")
    }
}

impl Phone {
    pub(crate) fn setting(&self, namespace: &str, key: &str) -> Option<&str> {
        self.settings.values.get(&format!("{namespace}/{key}")).map(String::as_str)
    }

    pub(crate) fn put_setting(&mut self, namespace: &str, key: &str, value: &str) {
        self.settings.values.insert(format!("{namespace}/{key}"), value.to_owned());
    }

    pub(crate) fn is_on(&self, switch: &str) -> bool {
        matches!(self.setting("global", switch), Some("1" | "2"))
    }

    /// A radio takes a moment.
    pub(crate) fn switch(&mut self, switch: &str, on: bool) {
        self.settings.switching.push((self.uptime_ms + SWITCHING_MS, switch.to_owned(), on));
    }

    pub(crate) fn finish_switching(&mut self) {
        let due: Vec<_> = self.settings.switching.extract_if(.., |(at, ..)| *at <= self.uptime_ms).collect();
        for (_, switch, on) in due {
            // Wi-Fi is at 2 when it is on in spite of airplane mode, and at 3 when it is off because of it.
            let wifi = match (&*switch, on, self.setting("global", "wifi_on")) {
                ("wifi_on", true, _) if self.is_on("airplane_mode_on") => Some("2"),
                ("airplane_mode_on", true, Some("1")) => Some("3"),
                ("airplane_mode_on", false, Some("2" | "3")) => Some("1"),
                _ => None,
            };
            self.put_setting("global", &switch, if on { "1" } else { "0" });
            if let Some(wifi) = wifi {
                self.put_setting("global", "wifi_on", wifi);
            }
        }
    }

    /// In quarter turns. Left to its sensor, the phone stands upright.
    pub(crate) fn rotation(&self) -> u8 {
        let is_locked = self.setting("system", "accelerometer_rotation") == Some("0");
        let wanted = self.setting("system", "user_rotation").and_then(|turns| turns.parse().ok());
        wanted.filter(|_| is_locked && self.front != Some(App::Clock)).unwrap_or(0)
    }

    pub(crate) fn physical_size(&self) -> (i32, i32) {
        if self.model.television { (1920, 1080) } else { (1080, 2400) }
    }

    pub(crate) fn display(&self) -> Area {
        let (width, height) = self.settings.size.unwrap_or(self.physical_size());
        if self.rotation() % 2 == 1 { Area::new(0, 0, height, width) } else { Area::new(0, 0, width, height) }
    }

    pub(crate) fn density(&self) -> i32 {
        self.settings.density.unwrap_or(PHYSICAL_DENSITY)
    }
}
