//! Finding the `adb` and `emulator` programs.

use std::{
    env::{consts::EXE_SUFFIX, split_paths},
    ffi::OsString,
    path::{Path, PathBuf},
};

use android_ctl_support::text::shown;

use crate::types::{Code, Error, Result};

/// Where Android Studio and the package managers put an SDK: a variable, and the path below it.
const SDK_FOLDERS: [(&str, &str); 5] = [
    ("ANDROID_HOME", ""),
    ("ANDROID_SDK_ROOT", ""),
    ("LOCALAPPDATA", "Android/Sdk"),
    ("HOME", "Library/Android/sdk"),
    ("HOME", "Android/Sdk"),
];

/// Desktop programs on macOS start their MCP servers with a PATH that lacks these.
const HOMEBREW_FOLDERS: &[&str] =
    if cfg!(target_os = "macos") { &["/opt/homebrew/bin", "/usr/local/bin"] } else { &[] };

pub(super) fn find_adb(variable: impl Fn(&str) -> Option<OsString>) -> Result<PathBuf> {
    if let Some(path) = variable("ADB_PATH").map(PathBuf::from) {
        let program =
            if path.is_dir() { program_in(&path, "adb") } else { Some(path.clone()).filter(|path| path.is_file()) };
        return program.ok_or_else(|| {
            Error::new(Code::AdbUnavailable, format!("ADB_PATH is {}, and adb is not there", shown(&path)))
                .with_hint("correct ADB_PATH, or unset it")
        });
    }
    find_tool("adb", "platform-tools", variable).map_err(|missing| {
        Error::new(Code::AdbUnavailable, missing)
            .with_hint("install Android's platform-tools or set ADB_PATH; `--device virtual` needs neither")
    })
}

pub(super) fn find_emulator(variable: impl Fn(&str) -> Option<OsString>) -> Result<PathBuf> {
    // The `emulator` on many a PATH is the SDK's obsolete one, which starts nothing.
    let in_sdk = find_tool("emulator", "emulator", |name| variable(name).filter(|_| name != "PATH"));
    in_sdk.or_else(|_| find_tool("emulator", "emulator", variable)).map_err(|missing| {
        Error::new(Code::NotFound, missing).with_hint("install the emulator with Android Studio, or set ANDROID_HOME")
    })
}

fn find_tool(name: &str, sdk_folder: &str, variable: impl Fn(&str) -> Option<OsString>) -> Result<PathBuf, String> {
    let sdk_tools =
        SDK_FOLDERS.iter().filter_map(|(name, below)| Some(Path::new(&variable(name)?).join(below).join(sdk_folder)));
    let usual: Vec<PathBuf> = sdk_tools.chain(HOMEBREW_FOLDERS.iter().map(PathBuf::from)).collect();
    let path = variable("PATH").unwrap_or_default();
    // A relative entry would run whatever `adb` the current project happens to contain.
    let mut folders = split_paths(&path).filter(|folder| folder.is_absolute()).chain(usual.iter().cloned());
    folders.find_map(|folder| program_in(&folder, name)).ok_or_else(|| {
        let places: Vec<String> = ["PATH".to_owned()].into_iter().chain(usual.iter().map(|f| shown(f))).collect();
        format!("{name} is missing: looked in {}", places.join(", "))
    })
}

fn program_in(folder: &Path, name: &str) -> Option<PathBuf> {
    // WSL runs Windows programs, so `adb.exe` counts everywhere.
    [EXE_SUFFIX, ".exe"].iter().map(|suffix| folder.join(format!("{name}{suffix}"))).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn adb_is_found_under_local_app_data_or_reported_with_the_places_tried() {
        let home = tempfile::tempdir().unwrap();
        let local = home.path().join("Jo Doe");
        let variable = |name: &str| (name == "LOCALAPPDATA").then(|| local.clone().into_os_string());

        if HOMEBREW_FOLDERS.is_empty() {
            let missing = find_adb(variable).unwrap_err();
            assert!(missing.message().starts_with("adb is missing: looked in PATH, "));
            assert!(missing.message().contains("Jo Doe"));
        }

        let tools = local.join("Android/Sdk/platform-tools");
        fs::create_dir_all(&tools).unwrap();
        fs::write(tools.join("adb.exe"), "").unwrap();
        assert_eq!(find_adb(variable).unwrap(), tools.join("adb.exe"));
    }

    #[test]
    fn a_wrong_adb_path_is_an_error_even_when_another_adb_exists() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("adb.exe"), "").unwrap();
        let error = find_adb(|name| Some(if name == "PATH" { folder.path().into() } else { "nowhere".into() }));
        assert_eq!(error.unwrap_err().message(), r#"ADB_PATH is "nowhere", and adb is not there"#);
    }
}
