//! Choosing among a module's configuration splits, by names such as `config.x86` and `camera.config.xhdpi`.

use std::collections::BTreeMap;

use android_ctl_support::text::word;

use super::{Apk, Target, archive::Origin};
use crate::types::Result;

/// This and [`DENSITIES`] are in the order in which bundletool numbers them.
pub(super) const ABIS: [&str; 8] =
    ["armeabi", "armeabi-v7a", "arm64-v8a", "x86", "x86_64", "mips", "mips64", "riscv64"];
pub(super) const DENSITIES: [(&str, u32); 7] =
    [("ldpi", 120), ("mdpi", 160), ("tvdpi", 213), ("hdpi", 240), ("xhdpi", 320), ("xxhdpi", 480), ("xxxhdpi", 640)];
const TEXTURE_FORMATS: [&str; 11] =
    ["astc", "atc", "dxt1", "etc1_rgb8", "etc2", "latc", "paletted", "pvrtc", "s3tc", "three_dc", "other_tcf"];

/// A way in which splits are alternatives to one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dimension {
    Abi,
    Density,
    /// One that a [`Target`] does not describe, with the split that is meant for any other device.
    Undescribed {
        fallback: &'static str,
    },
}

/// Keeps every module and language, and one of each set of alternatives.
pub(super) fn choose(mut apks: Vec<Apk>, container: &Origin, target: &Target) -> Result<Vec<Apk>> {
    // A module for a later Android cannot be installed. Whether the base can is for the device to say.
    let too_new = |apk: &&Apk| apk.manifest.min_sdk.is_some_and(|level| level > target.api_level);
    let left_out: Vec<_> = apks.iter().filter(too_new).filter_map(|apk| apk.manifest.split.clone()).collect();
    if apks.iter().filter(too_new).all(|apk| apk.manifest.split.is_some()) {
        apks.retain(|apk| !left_out.iter().any(|module| belongs_to(apk, module)));
    }
    let mut offers = BTreeMap::<_, Vec<_>>::new();
    for (module, dimension, value) in apks.iter().filter_map(alternative) {
        offers.entry((module, dimension)).or_default().push(value);
    }
    let mut chosen = BTreeMap::new();
    for ((module, dimension), values) in offers {
        chosen.insert((module.to_owned(), dimension), best(dimension, &values, container, target)?.to_owned());
    }
    apks.retain(|apk| {
        alternative(apk).is_none_or(|(module, dimension, value)| {
            chosen.get(&(module.to_owned(), dimension)).is_some_and(|best| best == value)
        })
    });
    if apks.is_empty() {
        return Err(container.incompatible(&format!("holds nothing for API level {}", target.api_level)));
    }
    Ok(apks)
}

fn belongs_to(apk: &Apk, module: &str) -> bool {
    let rest = apk.manifest.split.as_ref().and_then(|split| split.strip_prefix(module));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(".config."))
}

/// The module, dimension and value of a split that excludes others.
fn alternative(apk: &Apk) -> Option<(&str, Dimension, &str)> {
    let split = apk.manifest.split.as_deref()?;
    let (module, value) = split.rsplit_once(".config.").or_else(|| Some(("", split.strip_prefix("config.")?)))?;
    let dimension = match value {
        _ if ABIS.iter().any(|abi| same_abi(abi, value)) => Dimension::Abi,
        _ if dots_per_inch(value).is_some() => Dimension::Density,
        _ if TEXTURE_FORMATS.contains(&value) => Dimension::Undescribed { fallback: "other_tcf" },
        _ if value.starts_with("tier_") => Dimension::Undescribed { fallback: "tier_0" },
        _ if value.contains("countries") => Dimension::Undescribed { fallback: "other_countries" },
        _ => return None,
    };
    Some((module, dimension, value))
}

fn best<'a>(dimension: Dimension, values: &[&'a str], container: &Origin, target: &Target) -> Result<&'a str> {
    let found = match dimension {
        Dimension::Abi => return best_abi(values, container, target),
        Dimension::Density => values.iter().min_by_key(|value| density_rank(dots_per_inch(value), target)),
        Dimension::Undescribed { fallback } => values.iter().find(|value| values.len() == 1 || **value == fallback),
    };
    found.copied().ok_or_else(|| {
        let why = format!("has the splits {}, and which one fits this device is not known", listed(values));
        container.incompatible(&why).with_hint("use `bundletool install-apks`, or unzip it and name the APKs")
    })
}

pub(super) fn best_abi<'a>(offered: &[&'a str], container: &Origin, target: &Target) -> Result<&'a str> {
    let best = target.abis.iter().find_map(|abi| offered.iter().find(|offer| same_abi(abi, offer)));
    best.copied().ok_or_else(|| {
        container.incompatible(&format!(
            "has code for {}, but the device runs {}",
            listed(offered),
            listed(&target.abis)
        ))
    })
}

/// Lowest for the nearest density at or above the device's, as scaling down looks better, and then for the highest.
pub(super) fn density_rank(offered: Option<u32>, target: &Target) -> (bool, u32) {
    let offered = offered.unwrap_or(0);
    let wanted = target.density.unwrap_or(u32::MAX);
    (offered < wanted, offered.abs_diff(wanted))
}

/// A split's name cannot hold a hyphen.
fn same_abi(abi: &str, offer: &str) -> bool {
    abi.replace('-', "_") == offer.replace('-', "_")
}

fn dots_per_inch(value: &str) -> Option<u32> {
    let named = DENSITIES.iter().find(|(name, _)| *name == value).map(|(_, dots)| *dots);
    named.or_else(|| value.strip_suffix("dpi")?.parse().ok())
}

fn listed(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| word(name.as_ref())).collect::<Vec<_>>().join(", ")
}
