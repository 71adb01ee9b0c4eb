//! Install sessions.

use std::io::{Cursor, Read};

use android_ctl_core::backend::Output;
use apk_info_axml::AXML;

use super::{error_output, printed, thrown};
use crate::{
    Fault,
    packages::{Installation, Manifest, Package, is_runtime},
    phone::Phone,
};

const LARGEST_MANIFEST: u64 = 8 << 20;
const LOW_TARGET: &str = "--bypass-low-target-sdk-block";

pub(super) fn create(phone: &mut Phone, options: &[&str]) -> Output {
    let is_known =
        |option: &str| ["-r", "-t", "-d", "-g", "-S"].contains(&option) || option == LOW_TARGET && phone.api() >= 34;
    if let Some(option) = options.iter().find(|word| word.starts_with('-') && !is_known(word)) {
        return thrown(
            phone,
            "install-create",
            &format!("java.lang.IllegalArgumentException: Unknown option {option}"),
        );
    }
    let id = 1_400_000_000 + phone.new_id();
    let options = options.iter().map(|word| (*word).to_owned()).collect();
    phone.installations.insert(id, Installation { options, ..Installation::default() });
    printed(format!("Success: created install session [{id}]\n"))
}

pub(super) fn proceed(phone: &mut Phone, verb: &str, arguments: &[&str], input: &[u8]) -> Output {
    let (id, name) = match arguments {
        ["-S", _, id, name, "-"] => (*id, *name),
        _ => (arguments.first().copied().unwrap_or_default(), ""),
    };
    let Some((id, mut session)) = id.parse().ok().and_then(|id| phone.installations.remove_entry(&id)) else {
        return thrown(phone, verb, &format!("java.lang.SecurityException: Caller has no access to session {id}"));
    };
    match verb {
        "install-write" => {
            session.files.insert(name.to_owned(), read_manifest(input));
            phone.installations.insert(id, session);
            if phone.has(&Fault::FullDisk) {
                return error_output("Error: failed to write; write failed: ENOSPC (No space left on device)", 1);
            }
            printed(format!("Success: streamed {} bytes\n", input.len()))
        }
        "install-commit" => match commit(phone, id, &session) {
            Err(failure) => Output::new(format!("Failure [{failure}]\n"), "", 1),
            Ok(()) if phone.has(&Fault::InstallWarns) && phone.api() >= 35 => {
                Output::new("Warning: The app's profile could not be applied\nCompleted with warning(s)\n", "", 1)
            }
            Ok(()) => printed("Success\n"),
        },
        _ => printed("Success\n"),
    }
}

fn read_manifest(apk: &[u8]) -> Option<Manifest> {
    let mut archive = zip::ZipArchive::new(Cursor::new(apk)).ok()?;
    let mut bytes = Vec::new();
    archive.by_name("AndroidManifest.xml").ok()?.take(LARGEST_MANIFEST).read_to_end(&mut bytes).ok()?;
    let xml = AXML::new(&mut bytes.as_slice(), None).ok()?;
    let text = |tag, name| xml.get_attribute_value(tag, name, None);
    let number = |tag, name| text(tag, name)?.parse().ok();
    let flag = |tag, name| text(tag, name).is_some_and(|value| value == "true");
    let min_sdk = number("uses-sdk", "minSdkVersion").unwrap_or(1);
    Some(Manifest {
        package: text("manifest", "package")
            .filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c)))?,
        split: text("manifest", "split"),
        needs_splits: flag("application", "isSplitRequired")
            || text("manifest", "requiredSplitTypes").is_some_and(|types| !types.is_empty()),
        version_code: number("manifest", "versionCode").unwrap_or(0),
        version_name: text("manifest", "versionName"),
        min_sdk,
        target_sdk: number("uses-sdk", "targetSdkVersion").unwrap_or(min_sdk),
        debuggable: flag("application", "debuggable"),
        test_only: flag("application", "testOnly"),
        permissions: xml.get_root_attribute_values("uses-permission", "name").map(str::to_owned).collect(),
    })
}

/// The base and the names of the splits, if the files make one app.
fn assemble(api: u32, id: u32, session: &Installation) -> Result<(&Manifest, Vec<String>), String> {
    let invalid = |why: &str| format!("INSTALL_FAILED_INVALID_APK: {why}");
    let mut parts: Vec<&Manifest> = Vec::new();
    for (name, part) in &session.files {
        let path = format!("/data/app/vmdl{id}.tmp/{name}");
        let part = part.as_ref().ok_or(format!("INSTALL_PARSE_FAILED_NOT_APK: Failed to parse {path}"))?;
        if parts.iter().any(|other| other.split == part.split) {
            return Err(invalid(&format!(
                "Split {} was defined multiple times",
                part.split.as_deref().unwrap_or("null")
            )));
        }
        if let Some(other) =
            parts.iter().find(|other| (&other.package, other.version_code) != (&part.package, part.version_code))
        {
            return Err(invalid(&format!("{path} package {} inconsistent with {}", part.package, other.package)));
        }
        parts.push(part);
    }
    let lack = if parts.is_empty() { "No packages staged" } else { "Full install must include a base package" };
    let base = parts.iter().find(|part| part.split.is_none()).ok_or(invalid(lack))?;
    if base.needs_splits && parts.len() == 1 && api >= 29 {
        return Err(format!("INSTALL_FAILED_MISSING_SPLIT: Missing split for {}", base.package));
    }
    Ok((base, parts.iter().filter_map(|part| part.split.clone()).collect()))
}

fn check(phone: &Phone, app: &Manifest, has: impl Fn(&str) -> bool) -> Result<(), String> {
    let api = phone.api();
    let Manifest { package, version_code, min_sdk, target_sdk, .. } = app;
    let lowest_target = if api >= 35 { 24 } else { 23 };
    // On a release build of Android, `-d` counts only over a debuggable app.
    let earlier = phone.packages.get(package).map(|earlier| &earlier.manifest);
    let floor = earlier.filter(|earlier| !(has("-d") && earlier.debuggable)).map_or(0, |earlier| earlier.version_code);
    Err(if *version_code < floor && api < 31 {
        "INSTALL_FAILED_VERSION_DOWNGRADE".to_owned()
    } else if *version_code < floor {
        format!(
            "INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected: version code {version_code} is older than {floor}"
        )
    } else if *min_sdk > api {
        format!("INSTALL_FAILED_OLDER_SDK: Requires newer sdk version #{min_sdk} (current version is #{api})")
    } else if api >= 34 && *target_sdk < lowest_target && !has(LOW_TARGET) {
        format!(
            "INSTALL_FAILED_DEPRECATED_SDK_VERSION: The app must target SDK {lowest_target} or later, not {target_sdk}"
        )
    } else if app.test_only && !has("-t") {
        "INSTALL_FAILED_TEST_ONLY: installPackageLI".to_owned()
    } else if api < 28 && !has("-r") && phone.package(package).is_some() {
        format!("INSTALL_FAILED_ALREADY_EXISTS: {package} is installed")
    } else {
        return Ok(());
    })
}

fn commit(phone: &mut Phone, id: u32, session: &Installation) -> Result<(), String> {
    if let Some(Fault::InstallFails(code)) = phone.faults.iter().find(|fault| matches!(fault, Fault::InstallFails(_))) {
        return Err(format!("{code}: The device refused the install"));
    }
    let has = |option: &str| session.options.iter().any(|given| given == option);
    let (manifest, splits) = assemble(phone.api(), id, session)?;
    check(phone, manifest, has)?;
    phone.force_stop(&manifest.package);
    let now = phone.epoch_ms();
    let earlier = phone.packages.remove(&manifest.package).unwrap_or_else(|| Package {
        uid: 10_200 + phone.new_id(),
        first_installed_ms: now,
        stopped: true,
        ..Package::default()
    });
    let mut package =
        Package { manifest: manifest.clone(), splits, session: Some(id), updated_ms: now, removed: false, ..earlier };
    package.answers.retain(|permission, _| manifest.permissions.contains(permission));
    let granted = manifest.permissions.iter().filter(|permission| has("-g") && is_runtime(permission));
    package.answers.extend(granted.map(|permission| (permission.clone(), true)));
    phone.add_package(package);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;

    fn verdict(api: u32, options: &[&str], parts: &[&Manifest]) -> String {
        let files = parts.iter().enumerate().map(|(at, part)| (format!("{at}.apk"), Some((*part).clone()))).collect();
        let session = Installation { options: options.iter().map(|word| (*word).to_owned()).collect(), files };
        let failure = commit(&mut Phone::new(Model::default().api_level(api)), 1, &session).err().unwrap_or_default();
        failure.trim_start_matches("INSTALL_FAILED_").split(':').next().unwrap().to_owned()
    }

    #[test]
    fn an_install_is_checked_as_its_level_and_options_say() {
        let app = |package: &str| Manifest { package: package.to_owned(), target_sdk: 23, ..Manifest::default() };
        let (new, shop, clock) = (app("a.b"), app("com.example.shop"), app("com.example.clock"));
        let split = Manifest { split: Some("config.en".to_owned()), ..new.clone() };
        let bundled = Manifest { needs_splits: true, ..new.clone() };
        assert_eq!(verdict(34, &[], &[&split, &bundled]), "");
        assert_eq!(verdict(34, &[], &[&bundled]), "MISSING_SPLIT");
        assert_eq!(verdict(34, &[], &[&split]), "INVALID_APK");
        assert_eq!(verdict(34, &[], &[&split, &shop]), "INVALID_APK");
        assert_eq!(verdict(35, &[], &[&new]), "DEPRECATED_SDK_VERSION");
        assert_eq!(verdict(35, &[LOW_TARGET], &[&new]), "");
        assert_eq!(verdict(30, &[], &[&shop]), "VERSION_DOWNGRADE");
        assert_eq!(verdict(30, &["-d"], &[&shop]), "");
        assert_eq!(verdict(30, &["-d"], &[&clock]), "VERSION_DOWNGRADE");
        assert_eq!(verdict(27, &["-d"], &[&shop]), "ALREADY_EXISTS");
    }
}
