#[allow(dead_code, unreachable_pub, reason = "the file is also a public module of the tests package")]
#[path = "../../../../../tests/rust/src/apk.rs"]
mod builder;
mod containers;

use std::{fs, io::Read};

use proptest::prelude::*;

use self::builder::{Apk, zip};
use super::{Bundle, Manifest, Target, prepare};
use crate::types::{Code, Result};

fn phone() -> Target {
    Target { api_level: 34, abis: vec!["arm64-v8a".into(), "armeabi-v7a".into()], density: Some(420) }
}

fn app() -> Apk {
    Apk::new("com.shop").version(3, "1.2")
}

fn split(name: &str) -> Vec<u8> {
    app().split(name).bytes()
}

/// The files have no extension, as only their content counts.
fn prepared(files: &[Vec<u8>], target: &Target) -> Result<Bundle> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..files.len()).map(|index| folder.path().join(format!("file{index}"))).collect();
    paths.iter().zip(files).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    prepare(&paths, target)
}

fn names(bundle: &Bundle) -> String {
    bundle.apks.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(" ")
}

fn content(part: &super::Part) -> Vec<u8> {
    let mut bytes = Vec::new();
    (&part.file).read_to_end(&mut bytes).unwrap();
    assert_eq!(bytes.len() as u64, part.size);
    bytes
}

#[track_caller]
fn assert_refused(files: &[Vec<u8>], cause: &str) {
    let error = prepared(files, &phone()).unwrap_err();
    assert!(error.message().contains(cause) && error.message().contains("file0"), "{cause}: {error}");
    assert!(error.hint().is_some());
}

#[test]
fn one_apk_is_described_and_handed_over_whole() {
    let apk = app().min_sdk(21).target_sdk(34).debuggable().test_only().permission("a.CAMERA").padding(70_000).bytes();
    let bundle = prepared(std::slice::from_ref(&apk), &phone()).unwrap();
    assert_eq!((bundle.package.as_str(), bundle.version_code), ("com.shop", Some(3)));
    assert_eq!((bundle.version_name.as_deref(), bundle.has_base), (Some("1.2"), true));
    assert_eq!((names(&bundle), content(&bundle.apks[0])), ("base".into(), apk));
}

#[test]
fn a_version_that_is_absent_or_a_reference_is_unknown() {
    assert_eq!(Manifest::parse(&Apk::new("a.b").manifest()).unwrap().version_code, None);
    assert_eq!(Manifest::parse(&app().version(1, "@7f010000").manifest()).unwrap().version_name, None);
}

#[test]
fn named_files_are_all_installed_with_the_base_first() {
    let files = [split("config.x86"), app().bytes(), split("config.ldpi"), split("-r ../x")];
    assert_eq!(names(&prepared(&files, &phone()).unwrap()), "base config.x86 config.ldpi _r_.._x");
    assert!(!prepared(&[split("config.en")], &phone()).unwrap().has_base);
}

#[test]
fn what_cannot_be_installed_is_refused_by_name() {
    let manifest = |bytes: &[u8]| zip(&[("AndroidManifest.xml", bytes)]);
    assert_refused(&[vec![]], "is empty");
    assert_refused(&[b"<html>".to_vec()], "not a zip");
    assert_refused(&[app().bytes()[..300].to_vec()], "cut off");
    assert_refused(&[zip(&[("BundleConfig.pb", b"")])], "app bundle");
    assert_refused(&[zip(&[("notes.txt", b"")])], "holds no APK");
    assert_refused(&[manifest(b"\xef\xbb\xbf<manifest/>")], "plain text");
    assert_refused(&[manifest(&app().manifest()[..200])], "is damaged");
    assert_refused(&[manifest(&vec![0; 9 << 20])], "8 MiB");
    assert_refused(&[Apk::new("-r x").bytes()], "no valid package");
    assert_refused(&[app().bytes(), Apk::new("com.other").bytes()], "different apps, com.shop and com.other");
    assert_refused(&[app().bytes(), app().version(4, "").split("a").bytes()], "version codes, 3 and 4");
    assert_refused(&[app().bytes(), app().bytes()], "both a base");
    assert_refused(&[split("config.en"), app().bytes(), split("config.en")], "both the split config.en");
    assert_refused(&[zip(&[("a.apk", &app().bytes())]), split("a")], "whole set");

    let folder = tempfile::tempdir().unwrap();
    assert!(prepare(&[folder.path().into()], &phone()).unwrap_err().message().contains("is a folder"));
    assert_eq!(prepare(&[folder.path().join("absent")], &phone()).unwrap_err().code(), Code::Io);
    assert_eq!(prepare(&[], &phone()).unwrap_err().code(), Code::InvalidInput);
}

type Change = (prop::sample::Index, u8);

fn damaged(mut bytes: Vec<u8>, changes: &[Change]) -> Vec<u8> {
    for (at, byte) in changes {
        *at.get_mut(&mut bytes) = *byte;
    }
    bytes
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_manifest_reads_back_in_either_encoding(code: u64, name in "[^@]{0,200}", level: u32, utf8: bool) {
        let apk = Apk::new("a.b").version(code, &name).split("c").min_sdk(level);
        let read = Manifest::parse(&if utf8 { apk.utf8() } else { apk }.manifest()).unwrap();
        prop_assert_eq!((read.version_code, read.version_name, read.min_sdk), (Some(code), Some(name), Some(level)));
    }

    #[test]
    fn a_damaged_manifest_gives_an_error_or_a_valid_package(changes in prop::collection::vec(any::<Change>(), 1..20)) {
        if let Ok(manifest) = Manifest::parse(&damaged(app().min_sdk(21).utf8().manifest(), &changes)) {
            prop_assert!(crate::android::activity::check_package(&manifest.package).is_ok());
        }
    }

    #[test]
    fn a_damaged_archive_never_yields_a_damaged_apk(changes in prop::collection::vec(any::<Change>(), 1..3)) {
        match prepared(&[damaged(zip(&[("a.apk", &app().bytes())]), &changes)], &phone()) {
            Ok(bundle) => prop_assert_eq!(content(&bundle.apks[0]), app().bytes()),
            Err(error) => prop_assert!(error.message().contains("file0") && !error.message().contains('\n')),
        }
    }
}
