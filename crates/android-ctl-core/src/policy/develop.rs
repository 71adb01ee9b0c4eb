//! The settings that the mode `develop` lets an agent change, since they are put back.

/// By the name that each has in an undo log.
const SETTINGS: [&str; 16] = [
    "airplane_mode",
    "animations",
    "dark_mode",
    "density",
    "display_size",
    "global/animator_duration_scale",
    "global/transition_animation_scale",
    "global/window_animation_scale",
    "mobile_data",
    "rotation",
    "system/accelerometer_rotation",
    "system/font_scale",
    "system/screen_brightness",
    "system/screen_brightness_mode",
    "system/user_rotation",
    "wifi",
];

/// Followed by a package.
pub(crate) const LANGUAGE_OF: &str = "language of ";

/// Whether it is one of the whole device's display and network settings.
pub(crate) fn covers(setting: &str) -> bool {
    SETTINGS.contains(&setting)
}

/// An app's language is put back too, but only the project's own app has it changed unasked.
pub(crate) fn puts_back(setting: &str) -> bool {
    covers(setting) || setting.starts_with(LANGUAGE_OF)
}
