//! Reading APKs, and archives of them (`.apks`, `.xapk`, `.apkm`).
//!
//! Open a file as an [`Archive`], and get the APKs in it with [`apks_in`]. [`binary_xml`] reads their manifests and
//! resource tables. Sizes are limited throughout, so a file need not be trusted.

mod archive;
pub mod binary_xml;
mod container;
mod manifest;
mod splits;
#[cfg(test)]
mod tests;
mod toc;

use std::{fs::File, path::PathBuf};

use android_ctl_support::text::word;

pub use self::archive::{Archive, Origin};
use self::manifest::Manifest;
use crate::types::{Error, Result};

/// Limited because each part is kept as an open file.
const MOST_PARTS: usize = 1_000;

/// The device that the parts have to fit.
#[derive(Debug, Clone)]
pub(crate) struct Target {
    pub(crate) api_level: u32,
    /// The preferred one first.
    pub(crate) abis: Vec<String>,
    pub(crate) density: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Bundle {
    pub(crate) package: String,
    pub(crate) version_code: Option<u64>,
    pub(crate) version_name: Option<String>,
    pub(crate) has_base: bool,
    pub(crate) debuggable: bool,
    /// The base first.
    pub(crate) apks: Vec<Part>,
    pub(crate) obbs: Vec<Part>,
}

#[derive(Debug)]
pub(crate) struct Part {
    /// For an APK `base` or its split name, as one word; for an OBB its file name.
    pub(crate) name: String,
    pub(crate) size: u64,
    /// Open, at offset 0.
    pub(crate) file: File,
}

struct Apk {
    origin: Origin,
    manifest: Manifest,
    part: Part,
}

impl Apk {
    fn read(mut archive: Archive) -> Result<Self> {
        let manifest = Manifest::of(&mut archive)?;
        let name = manifest.split.as_deref().map_or("base".to_owned(), one_word);
        Ok(Self { origin: archive.origin.clone(), manifest, part: archive.into_part(name)? })
    }
}

impl Manifest {
    fn of(archive: &mut Archive) -> Result<Self> {
        let manifest = Self::parse(&archive.read(manifest::PATH)?);
        manifest.map_err(|why| archive.origin.damaged(&format!("has a manifest that {why}")))
    }
}

/// Returns the archive itself if it is an APK, and otherwise the APKs inside it.
///
/// Each comes with the name of its split, which is `None` for a base APK. Base APKs come first.
pub fn apks_in(mut archive: Archive) -> Result<Vec<(Option<String>, Archive)>> {
    let apks = if archive.has(manifest::PATH) { vec![archive] } else { container::unpack_all(&mut archive)? };
    let mut named = Vec::new();
    for mut apk in apks {
        named.push((Manifest::of(&mut apk)?.split, apk));
    }
    named.sort_by_key(|(split, _)| split.is_some());
    Ok(named)
}

/// Blocks while it unpacks an archive into temporary files.
pub(crate) fn prepare(paths: &[PathBuf], target: &Target) -> Result<Bundle> {
    if paths.len() > MOST_PARTS {
        return Err(Error::invalid(format!("{} files are over the limit of {MOST_PARTS}", paths.len())));
    }
    let mut apks = Vec::new();
    for path in paths {
        let archive = Archive::open(path)?;
        if archive.has(manifest::PATH) {
            apks.push(Apk::read(archive)?);
            continue;
        }
        let members = container::members(&archive)?;
        if paths.len() > 1 {
            return Err(archive.origin.refusal("holds a whole set of APKs").with_hint("install it by itself"));
        }
        let (apks, obbs) = container::unpack(archive, members, target)?;
        return bundle(apks, obbs);
    }
    bundle(apks, Vec::new())
}

fn bundle(mut apks: Vec<Apk>, obbs: Vec<Part>) -> Result<Bundle> {
    apks.sort_by_key(|apk| apk.manifest.split.is_some());
    let first = apks.first().ok_or_else(|| Error::invalid("there is no file to install").with_hint("name an APK"))?;
    for (index, apk) in apks.iter().enumerate() {
        let is_twin = |other: &&Apk| other.part.name == apk.part.name;
        check_together(apks[..index].iter().find(is_twin), first, apk)?;
    }
    let Manifest { package, version_code, version_name, split, debuggable, .. } = first.manifest.clone();
    let apks = apks.into_iter().map(|apk| apk.part).collect();
    Ok(Bundle { package, version_code, version_name, has_base: split.is_none(), debuggable, apks, obbs })
}

/// Fails unless `apk` can be installed together with `first`. `twin` is an earlier APK with the same split name.
fn check_together(twin: Option<&Apk>, first: &Apk, apk: &Apk) -> Result<()> {
    let ours = &first.manifest;
    let theirs = &apk.manifest;
    // Android takes a missing code as 0.
    let codes = (ours.version_code.unwrap_or(0), theirs.version_code.unwrap_or(0));
    let (other, clash) = match twin {
        _ if ours.package != theirs.package => {
            (first, format!("are different apps, {} and {}", word(&ours.package), word(&theirs.package)))
        }
        _ if codes.0 != codes.1 => (first, format!("have different version codes, {} and {}", codes.0, codes.1)),
        Some(twin) if theirs.split.is_none() => (twin, "are both a base APK".to_owned()),
        Some(twin) => (twin, format!("are both the split {}", apk.part.name)),
        None => return Ok(()),
    };
    Err(Error::invalid(format!("{} and {} {clash}", other.origin, apk.origin))
        .with_hint("install one app at a time: one base APK, and splits from the same build"))
}

/// A name that `pm install-write` cannot take for an option or a path.
fn one_word(split: &str) -> String {
    let is_plain = |at: usize, c: char| c.is_ascii_alphanumeric() || (at > 0 && c == '.');
    split.char_indices().take(200).map(|(at, c)| if is_plain(at, c) { c } else { '_' }).collect()
}
