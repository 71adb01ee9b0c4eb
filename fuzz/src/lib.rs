//! What each fuzz target does with its bytes. Each returns whether they were understood, so that a test can tell that it
//! reaches its parser.

mod agent;

use std::{fs, sync::LazyLock};

use android_ctl_core::{Options, Screen, Session, fuzzing};
use android_ctl_inspect::{ApkInfo, DexSearch, SmaliDisassemble};
use android_ctl_tests::apk::zip;
use android_ctl_virtual::VirtualPhone;
use tokio::runtime::{Builder, Runtime};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());
static SESSION: LazyLock<Session> = LazyLock::new(|| Session::new(VirtualPhone::default(), Options::default()));
static SCREEN: LazyLock<Screen> = LazyLock::new(|| Screen::parse(include_bytes!("../seeds/window_dump/form")).unwrap());

/// Splits one input into several files.
fn parts(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\x0c')
}

/// Its checksum is mended, so that the damage is read.
pub fn dex(bytes: &[u8]) -> bool {
    let (mut dex, folder) = (bytes.to_vec(), tempfile::tempdir().unwrap());
    let size = dex.get(32..).and_then(<[u8]>::first_chunk).map_or(0, |size| u32::from_le_bytes(*size));
    if let Some(summed) = bytes.get(12..size as usize) {
        dex[8..12].copy_from_slice(&simd_adler32::adler32(&summed).to_le_bytes());
    }
    let path = folder.path().join("a.dex");
    fs::write(&path, dex).unwrap();
    RUNTIME.block_on(async {
        let searched = SESSION.call(DexSearch::new("a").path(&path).references(true)).await;
        let printed = SESSION.call(SmaliDisassemble::new().path(&path).out(folder.path().join("out"))).dry_run().await;
        searched.is_ok() && printed.is_ok()
    })
}

/// The manifest comes first, and its own header says where the table of resources starts.
pub fn binary_xml(bytes: &[u8]) -> bool {
    let size = bytes.get(4..).and_then(<[u8]>::first_chunk).map_or(0, |size| u32::from_le_bytes(*size));
    let (manifest, resources) = bytes.split_at_checked(size as usize).unwrap_or((bytes, &[]));
    let apk = tempfile::NamedTempFile::new().unwrap();
    fs::write(&apk, zip(&[("AndroidManifest.xml", manifest), ("resources.arsc", resources)])).unwrap();
    RUNTIME.block_on(async { SESSION.call(ApkInfo::new().path(apk.path())).await.is_ok() })
}

/// The first byte picks the question, and the rest is what the app's agent says.
pub fn jdwp(bytes: &[u8]) -> bool {
    let Some((question, script)) = bytes.split_first() else { return false };
    RUNTIME.block_on(android_ctl_inspect::fuzzing::ask(agent::socket(script), *question)).unwrap_or(false)
}

pub fn helper_frames(bytes: &[u8]) -> bool {
    fuzzing::follow(fuzzing::screens_from_a_helper(bytes)) > 0
}

pub fn window_dump(bytes: &[u8]) -> bool {
    fuzzing::follow(parts(bytes).flat_map(Screen::parse).map(Screen::without_system_bars)) > 0
}

pub fn gradle(bytes: &[u8]) -> bool {
    let project = tempfile::tempdir().unwrap();
    let app = if bytes.len().is_multiple_of(2) { "app/build.gradle" } else { "app/build.gradle.kts" };
    let others = ["settings.gradle", "gradle.properties", "buildSrc/A.kt", "buildSrc/build.gradle.kts", "build.gradle"];
    for (name, content) in [app].into_iter().chain(others).chain(["gradle/libs.versions.toml"]).zip(parts(bytes)) {
        let path = project.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }
    fuzzing::app_of(project.path()).is_some()
}

pub fn selector(bytes: &[u8]) -> bool {
    SCREEN.find(&String::from_utf8_lossy(bytes)).is_ok_and(|found| !found.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_understands_its_seeds_and_not_noise() {
        let seeds = |name: &str| {
            let files = fs::read_dir(format!("{}/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect::<Vec<_>>()
        };
        let check = |target: fn(&[u8]) -> bool, seeds: Vec<Vec<u8>>| {
            assert!(!seeds.is_empty() && !target(b"noise"));
            seeds.iter().for_each(|seed| assert!(target(seed), "{}", String::from_utf8_lossy(seed)));
        };
        check(dex, vec![include_bytes!("../../crates/android-ctl-core/src/engine/helper/helper.dex").to_vec()]);
        check(binary_xml, vec![android_ctl_tests::apk::Apk::new("a.b").manifest()]);
        check(jdwp, seeds("jdwp"));
        check(helper_frames, seeds("helper_frames"));
        check(window_dump, seeds("window_dump"));
        check(gradle, seeds("gradle"));
        check(selector, seeds("selector"));
    }
}
