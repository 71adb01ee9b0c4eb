//! Finding the folder of the project that a command is run in.

use std::path::{Path, PathBuf};

use android_ctl_support::{decode_lossy, read_bytes};

const ROOT_MARKERS: [&str; 5] =
    ["android-ctl.toml", "settings.gradle", "settings.gradle.kts", "pubspec.yaml", "app.json"];
/// In the order in which Expo prefers them.
pub(super) const EXPO_SCRIPTS: [&str; 6] =
    ["app.config.ts", "app.config.mts", "app.config.cts", "app.config.mjs", "app.config.cjs", "app.config.js"];
const LARGEST_PACKAGE_JSON: u64 = 2 << 20;

/// The nearest project root at or above `start`, within its Git checkout and below the home folder.
pub(crate) fn find_root(start: &Path) -> Option<PathBuf> {
    root_below(start, dirs::home_dir().as_deref())
}

pub(super) fn root_below(start: &Path, home: Option<&Path>) -> Option<PathBuf> {
    let home = home.and_then(|home| home.canonicalize().ok());
    let mut nearest = None;
    for folder in std::path::absolute(start).ok()?.ancestors() {
        if folder.parent().is_none() || (home.is_some() && folder.canonicalize().ok() == home) {
            break;
        }
        // Its settings, such as a safety mode, hold in a Flutter project's `android` folder too.
        if folder.join(super::FILE_NAME).is_file() {
            return Some(folder.into());
        }
        if nearest.is_none() && ROOT_MARKERS.iter().chain(&EXPO_SCRIPTS).any(|name| folder.join(name).is_file()) {
            nearest = Some(folder.into());
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    nearest
}

/// Whether it is a React Native or Expo project, whose app loads its code from Metro.
pub(crate) fn uses_metro(root: &Path) -> bool {
    let Ok(bytes) = read_bytes(&root.join("package.json"), LARGEST_PACKAGE_JSON) else { return false };
    let manifest: serde_json::Value = decode_lossy(&bytes).parse().unwrap_or_default();
    ["react-native", "expo"].iter().any(|name| manifest["dependencies"].get(name).is_some())
}
