//! The paths and settings whose change can cost more than the thing itself.

use super::{app_scope, input_risk};
use crate::types::Risk;

const EVERYDAY_FOLDERS: [&str; 3] = ["/sdcard/", "/storage/", "/data/local/tmp/"];

/// They decide who may debug, unlock, read the screen or see what is typed, or they can leave a phone unusable.
const PROTECTED_SETTINGS: [&str; 16] = [
    "adb_",
    "development_settings",
    "accessibility",
    "input_method",
    "notification_listener",
    "lock_",
    "lockscreen",
    "verifier_",
    "install_non_market",
    "device_provisioned",
    "user_setup_complete",
    "android_id",
    "proxy",
    "private_dns",
    "_vpn",
    "hidden_api",
];

/// The risk of writing `path`, which is absolute with its links resolved. An app's own files are `in_app`.
pub(crate) fn of_writing(path: &str, in_app: bool) -> Risk {
    let is_app_data =
        in_app && ["/data/data/", "/data/user/", "/data/user_de/"].iter().any(|data| path.starts_with(data));
    // A terminal runs what is in its own folder.
    let is_app_data = is_app_data && input_risk::of_package(app_scope::owner_of(path)) < Risk::Destructive;
    if is_app_data || EVERYDAY_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
        Risk::Modify
    } else {
        Risk::Destructive
    }
}

/// Whether deleting `path` would take a whole volume, or all apps' files on it. No operation does that.
pub(crate) fn is_volume(path: &str) -> bool {
    let names: Vec<_> = path.split('/').filter(|name| !name.is_empty()).collect();
    let below_storage = match names.as_slice() {
        ["storage", "emulated" | "self", _, rest @ ..]
        | ["storage", _, rest @ ..]
        | ["sdcard", rest @ ..]
        | ["data", "media", _, rest @ ..]
        | ["mnt", _, _, "emulated" | "self", _, rest @ ..]
        | ["mnt", "media_rw", _, rest @ ..] => rest,
        ["mnt", ..] if names.len() <= 4 => return true,
        ["data", "local", "tmp", _, ..] | ["data", "data", _, _, ..] | ["data", "user" | "user_de", _, _, _, ..] => {
            return false;
        }
        ["data", "local", "tmp"] | ["data", "user" | "user_de", ..] | ["data", "data", _] => return true,
        _ => return names.len() <= 2,
    };
    // Shared storage ignores letter case.
    below_storage.len() <= 2 && below_storage.first().is_none_or(|name| name.eq_ignore_ascii_case("android"))
}

pub(crate) fn of_setting(key: &str) -> Risk {
    if PROTECTED_SETTINGS.iter().any(|part| key.contains(part)) { Risk::Destructive } else { Risk::Modify }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn volumes_are_told_from_what_is_on_them() {
        let volumes =
            ["/", "/data", "/sdcard", "/storage/emulated", "/storage/emulated/0", "/storage/1A-2B", "/data/local/tmp"];
        for path in volumes.into_iter().chain([
            "/storage/emulated/0/android/data",
            "/data/user/0/a.b",
            "/data/data/a.b",
            "/data/media/0",
            "/mnt/user/0/emulated/0",
            "/mnt/runtime/write",
        ]) {
            assert!(is_volume(path), "{path}");
        }
        for path in [
            "/storage/emulated/0/DCIM",
            "/storage/emulated/0/Android/data/a.b",
            "/data/local/tmp/x",
            "/data/user/0/a.b/files",
        ] {
            assert!(!is_volume(path), "{path}");
        }
    }

    #[test]
    fn only_everyday_places_and_settings_are_a_mere_change() {
        assert_eq!(of_writing("/storage/emulated/0/a", false), Risk::Modify);
        assert_eq!(of_writing("/data/user/0/a.b/files/a", true), Risk::Modify);
        assert_eq!(of_writing("/data/user/0/a.b/files/a", false), Risk::Destructive);
        assert_eq!(of_writing("/data/local/tmpx", false), Risk::Destructive);
        assert_eq!(
            (of_setting("font_scale"), of_setting("enabled_accessibility_services")),
            (Risk::Modify, Risk::Destructive)
        );
    }
}
