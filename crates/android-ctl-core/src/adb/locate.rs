//! Finding the `adb` program.

use std::{
    env::{consts::EXE_SUFFIX, split_paths},
    ffi::OsString,
    path::{Path, PathBuf},
};

use crate::{Code, Error, Result, text::quoted};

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
    let shown = |path: &Path| quoted(&path.to_string_lossy());
    if let Some(path) = variable("ADB_PATH").map(PathBuf::from) {
        let program = if path.is_dir() { program_in(&path) } else { Some(path.clone()).filter(|path| path.is_file()) };
        return program.ok_or_else(|| {
            Error::new(Code::AdbUnavailable, format!("ADB_PATH is {}, and adb is not there", shown(&path)))
                .with_hint("correct ADB_PATH, or unset it")
        });
    }
    let sdk_tools = SDK_FOLDERS
        .iter()
        .filter_map(|(name, below)| Some(Path::new(&variable(name)?).join(below).join("platform-tools")));
    let usual: Vec<PathBuf> = sdk_tools.chain(HOMEBREW_FOLDERS.iter().map(PathBuf::from)).collect();
    let path = variable("PATH").unwrap_or_default();
    // A relative entry would run whatever `adb` the current project happens to contain.
    let mut folders = split_paths(&path).filter(|folder| folder.is_absolute()).chain(usual.iter().cloned());
    folders.find_map(|folder| program_in(&folder)).ok_or_else(|| {
        let places: Vec<String> = ["PATH".to_owned()].into_iter().chain(usual.iter().map(|f| shown(f))).collect();
        Error::new(Code::AdbUnavailable, format!("adb is missing: looked in {}", places.join(", ")))
            .with_hint("install Android's platform-tools or set ADB_PATH; `--device virtual` needs neither")
    })
}

fn program_in(folder: &Path) -> Option<PathBuf> {
    // WSL runs Windows programs, so `adb.exe` counts everywhere.
    [EXE_SUFFIX, ".exe"].iter().map(|suffix| folder.join(format!("adb{suffix}"))).find(|path| path.is_file())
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
