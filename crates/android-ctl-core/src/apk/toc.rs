//! bundletool's table of contents. Only it says which APKs form a variant: variants share files, so names do not.

use prost::Message;

use super::{
    Target,
    archive::Origin,
    splits::{ABIS, DENSITIES, best_abi, density_rank},
};
use crate::types::Result;

pub(super) const PATH: &str = "toc.pb";
const INSTALL_TIME: u32 = 1;

/// The members that make up the variant for `target`, with the asset packs that are installed along with the app.
pub(super) fn paths(toc: &[u8], container: &Origin, target: &Target) -> Result<Vec<String>> {
    let unreadable = || container.member(PATH).damaged("lists no APK that can be installed");
    let contents = Contents::decode(toc).map_err(|_| unreadable())?;
    let mut variants: Vec<_> = contents.variants.iter().filter(|variant| variant.is_ordinary()).collect();
    let lowest = variants.iter().map(|variant| variant.min_sdk()).min().ok_or_else(unreadable)?;
    let level = variants.iter().map(|variant| variant.min_sdk()).filter(|level| *level <= target.api_level).max();
    variants.retain(|variant| Some(variant.min_sdk()) == level);

    // Standalone APKs are a variant each.
    let abis: Vec<_> = variants.iter().filter_map(|variant| variant.abi()).collect();
    if !abis.is_empty() {
        let best = best_abi(&abis, container, target)?;
        variants.retain(|variant| variant.abi() == Some(best));
    }
    // Of equals, bundletool prefers the last.
    let variant = variants.iter().rev().min_by_key(|variant| density_rank(variant.density(), target));
    let variant = variant.ok_or_else(|| {
        container.incompatible(&format!("needs API level {lowest}, but the device has {}", target.api_level))
    })?;

    // A standalone APK has the packs built in.
    let is_split = variant.apks().any(|apk| apk.split.is_some());
    let is_installed = |pack: &&AssetPack| pack.metadata.as_ref().is_some_and(|it| it.delivery == INSTALL_TIME);
    let packs = contents.asset_packs.iter().filter(|_| is_split).filter(is_installed).flat_map(|pack| &pack.apks);
    Ok(variant.apks().chain(packs).map(|apk| apk.path.clone()).collect())
}

impl Variant {
    fn apks(&self) -> impl Iterator<Item = &Member> {
        self.modules.iter().flat_map(|module| &module.apks)
    }

    /// Not an instant, system or archived form of the app, nor one that needs SDKs installed apart.
    fn is_ordinary(&self) -> bool {
        let runtime = self.targeting.as_ref().and_then(|targeting| targeting.sdk_runtime.as_ref());
        runtime.is_none_or(|required| required.value == 0)
            && self.apks().any(|apk| apk.split.is_some() || apk.standalone.is_some())
    }

    fn min_sdk(&self) -> u32 {
        let stated = || Some(self.targeting.as_ref()?.sdk.as_ref()?.values.first()?.min.as_ref()?.value);
        stated().unwrap_or(1)
    }

    fn abi(&self) -> Option<&'static str> {
        let alias = self.targeting.as_ref()?.abi.as_ref()?.values.first()?.alias;
        Some(ABIS.get(alias.checked_sub(1)? as usize).unwrap_or(&"unknown"))
    }

    fn density(&self) -> Option<u32> {
        let density = self.targeting.as_ref()?.density.as_ref()?.values.first()?;
        density.dots_per_inch.or_else(|| Some(DENSITIES.get(density.alias.checked_sub(2)? as usize)?.1))
    }
}

// The fields that are needed, with their numbers in bundletool's commands.proto and targeting.proto.

#[derive(Message)]
struct Contents {
    #[prost(message, repeated, tag = 1)]
    variants: Vec<Variant>,
    #[prost(message, repeated, tag = 3)]
    asset_packs: Vec<AssetPack>,
}

#[derive(Message)]
struct Variant {
    #[prost(message, optional, tag = 1)]
    targeting: Option<Targeting>,
    #[prost(message, repeated, tag = 2)]
    modules: Vec<Module>,
}

#[derive(Message)]
struct Module {
    #[prost(message, repeated, tag = 2)]
    apks: Vec<Member>,
}

#[derive(Message)]
struct AssetPack {
    #[prost(message, optional, tag = 1)]
    metadata: Option<AssetPackMetadata>,
    #[prost(message, repeated, tag = 2)]
    apks: Vec<Member>,
}

#[derive(Message)]
struct AssetPackMetadata {
    #[prost(uint32, tag = 4)]
    delivery: u32,
}

#[derive(Message)]
struct Member {
    #[prost(string, tag = 2)]
    path: String,
    #[prost(message, optional, tag = 3)]
    split: Option<()>,
    #[prost(message, optional, tag = 4)]
    standalone: Option<()>,
}

#[derive(Message)]
struct Targeting {
    #[prost(message, optional, tag = 1)]
    sdk: Option<SdkVersions>,
    #[prost(message, optional, tag = 2)]
    abi: Option<Aliases>,
    #[prost(message, optional, tag = 3)]
    density: Option<Aliases>,
    #[prost(message, optional, tag = 6)]
    sdk_runtime: Option<Number>,
}

#[derive(Message)]
struct SdkVersions {
    #[prost(message, repeated, tag = 1)]
    values: Vec<SdkVersion>,
}

#[derive(Message)]
struct SdkVersion {
    #[prost(message, optional, tag = 1)]
    min: Option<Number>,
}

#[derive(Message)]
struct Number {
    #[prost(uint32, tag = 1)]
    value: u32,
}

#[derive(Message)]
struct Aliases {
    #[prost(message, repeated, tag = 1)]
    values: Vec<Alias>,
}

#[derive(Message)]
struct Alias {
    #[prost(uint32, tag = 1)]
    alias: u32,
    #[prost(uint32, optional, tag = 2)]
    dots_per_inch: Option<u32>,
}
