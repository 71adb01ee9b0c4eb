//! Unpacking what a device needs from an archive of APKs.

use std::{collections::HashSet, path::Path};

use android_ctl_support::text::printable;

use super::{Apk, MOST_PARTS, Part, Target, archive::Archive, splits, toc};
use crate::types::Result;

const MOST_MEMBERS: usize = 20_000;

pub(super) struct Members {
    apks: Vec<String>,
    obbs: Vec<String>,
}

/// Fails if the archive is not one of APKs.
pub(super) fn members(archive: &Archive) -> Result<Members> {
    if archive.has("BundleConfig.pb") || archive.has("base/manifest/AndroidManifest.xml") {
        return Err(archive
            .origin
            .refusal("is an app bundle (.aab), which Android cannot install")
            .with_hint("run `bundletool build-apks --bundle=app.aab --output=app.apks`, and install app.apks"));
    }
    if archive.names().nth(MOST_MEMBERS).is_some() {
        return Err(archive.origin.damaged(&format!("is not an APK, and has over {MOST_MEMBERS} members")));
    }
    let members = Members { apks: ending_in(archive, "apk"), obbs: ending_in(archive, "obb") };
    if members.apks.is_empty() {
        return Err(archive.origin.damaged("has no AndroidManifest.xml and holds no APK"));
    }
    Ok(members)
}

pub(super) fn unpack(mut archive: Archive, members: Members, target: &Target) -> Result<(Vec<Apk>, Vec<Part>)> {
    let Members { mut apks, obbs } = members;
    if archive.has(toc::PATH) {
        apks = toc::paths(&archive.read(toc::PATH)?, &archive.origin, target)?;
    }
    check_limits(&archive, &[&apks[..], &obbs].concat())?;
    let mut seen = HashSet::new();
    if let Some(odd) = obbs.iter().find(|path| printable(path) != **path || !seen.insert(file_name(path))) {
        return Err(archive.origin.member(odd).damaged("has a repeated or unprintable name"));
    }
    let apks = apks.iter().map(|path| Apk::read(archive.inner(path)?));
    let apks = splits::choose(apks.collect::<Result<_>>()?, &archive.origin, target)?;
    let obbs = obbs.iter().map(|path| {
        let (file, size) = archive.unpack(path)?;
        Ok(Part { name: file_name(path).to_owned(), size, file })
    });
    Ok((apks, obbs.collect::<Result<_>>()?))
}

/// Unpacks the APKs for every device, except the standalone copies that bundletool adds for old Android versions.
pub(super) fn unpack_all(archive: &mut Archive) -> Result<Vec<Archive>> {
    let mut apks = members(archive)?.apks;
    if apks.iter().any(|path| path.starts_with("splits/")) {
        apks.retain(|path| !path.starts_with("standalones/"));
    }
    check_limits(archive, &apks)?;
    apks.iter().map(|path| archive.inner(path)).collect()
}

fn check_limits(archive: &Archive, parts: &[String]) -> Result<()> {
    if parts.len() > MOST_PARTS {
        return Err(archive.origin.damaged(&format!("holds more than the limit of {MOST_PARTS} APKs and OBBs")));
    }
    archive.check_unpacked_size(parts.iter())
}

fn ending_in(archive: &Archive, extension: &str) -> Vec<String> {
    let is_wanted = |name: &str| {
        // macOS adds a hidden twin of each file that it zips.
        !name.starts_with('.') && Path::new(name).extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
    };
    archive.names().filter(|path| is_wanted(file_name(path))).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
