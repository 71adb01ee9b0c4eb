//! What we read, compared with what aapt, keytool and baksmali do. `tests/rig/install` installs them.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use android_ctl_core::{Options, Session, catalog::Operation};
use android_ctl_inspect::{ApkInfo, ApkList, DexClasses, SmaliAssemble, SmaliDisassemble};
use android_ctl_tests::corpus;
use android_ctl_virtual::VirtualPhone;
use regex::Regex;

const AAPT: &str = "/opt/android-ctl-rig/aapt";

fn files(ending: &str) -> Vec<PathBuf> {
    let Some(folder) = corpus::folder("apk") else { return Vec::new() };
    let all = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = all.filter(|path| path.extension().unwrap() == ending).collect();
    assert!(!found.is_empty());
    found
}

async fn ours<O: Operation>(operation: O) -> O::Output {
    Session::new(VirtualPhone::default(), Options::default()).call(operation).await.unwrap().data
}

fn theirs(program: &str, before: &[&str], file: &Path, after: &[&str]) -> String {
    String::from_utf8_lossy(&Command::new(program).args(before).arg(file).args(after).output().unwrap().stdout)
        .into_owned()
}

fn all(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(&format!("(?m){pattern}")).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

#[tokio::test]
#[ignore = "needs the SDK's tools"]
async fn manifests_entries_and_signers_agree() {
    for apk in files("apk") {
        let facts = ours(ApkInfo::new().path(&apk)).await;
        let (badging, tree) = (
            theirs(AAPT, &["dump", "badging"], &apk, &[]),
            theirs(AAPT, &["dump", "xmltree"], &apk, &["AndroidManifest.xml"]),
        );
        let said = |start: &str| all(&format!("^{start}'([^']+)'"), &badging).pop();
        // For an app with no resources, the summary has no label.
        let written_label = all(r#"E: application.*\n.*android:label\(\w+\)="([^"]+)""#, &tree).pop();
        let number = |start| said(start).map(|text| text.parse::<u32>().unwrap());
        assert_eq!(
            (
                Some(facts.package.clone()),
                facts.version_code,
                facts.version_name,
                facts.min_sdk,
                facts.target_sdk,
                facts.label
            ),
            (
                said("package: name="),
                number("package:.* versionCode=").map(u64::from),
                said("package:.* versionName="),
                number("sdkVersion:"),
                number("targetSdkVersion:"),
                said("application-label:").or(written_label)
            ),
        );
        assert_eq!(
            (facts.debuggable, facts.test_only),
            (badging.contains("application-debuggable"), badging.contains("testOnly='-1'"))
        );
        assert_eq!(facts.splits.first().cloned(), said("package:.* split="));

        let tags = |name: &str| all(&format!(r"E: (?:{name}) .*((?:\n +A: .*)*)"), &tree);
        let name_in = |tag: &String| all(r#"android:name\(\w+\)="([^"]*)""#, tag).pop().unwrap();
        let names = |name| tags(name).iter().map(name_in).collect::<Vec<_>>();
        let mut permissions = names(r"uses-permission\S*");
        permissions.dedup();
        assert_eq!(
            [facts.permissions, facts.declared_permissions, facts.instrumentations],
            [permissions, names("permission"), names("instrumentation")]
        );
        let components = tags("activity|activity-alias|service|receiver|provider");
        assert_eq!(facts.components.len(), components.len());
        for (component, tag) in facts.components.iter().zip(&components) {
            assert!(component.name.ends_with(&name_in(tag)) && component.name.contains('.'), "{component:?}");
            let exported = all(r"android:exported.*\)(0x\w+)$", tag).pop().map(|value| value != "0x0");
            assert_eq!(component.exported, exported.unwrap_or(!component.actions.is_empty()), "{component:?}");
        }
        assert_eq!(
            facts.components.iter().flat_map(|component| component.actions.clone()).collect::<Vec<_>>(),
            names("action")
        );
        assert_eq!(facts.components.iter().any(|component| component.launcher), badging.contains("\nmain\n"));

        let entries: Vec<_> = theirs(AAPT, &["list"], &apk, &[]).lines().map(str::to_owned).collect();
        assert_eq!(
            ours(ApkList::new().path(&apk).limit(u32::MAX))
                .await
                .items
                .into_iter()
                .map(|entry| entry.name)
                .collect::<Vec<_>>(),
            entries
        );

        let signature = entries.iter().find(|name| name.ends_with(".RSA"));
        let fingerprints = signature.map_or(Vec::new(), |name| {
            let (mut archive, copy) =
                (zip::ZipArchive::new(fs::File::open(&apk).unwrap()).unwrap(), tempfile::NamedTempFile::new().unwrap());
            std::io::copy(&mut archive.by_name(name).unwrap(), &mut copy.as_file()).unwrap();
            all(
                r"SHA256: (\S+)",
                &theirs("keytool", &["-printcert", "-file"], copy.path(), &[])
                    .replace(':', "")
                    .replace("SHA256", "SHA256:"),
            )
        });
        let signers = facts.signers.iter().filter(|signer| signer.schemes[0] == "v1");
        assert_eq!(signers.map(|signer| signer.sha256.to_uppercase()).collect::<Vec<_>>(), fingerprints, "{apk:?}");
    }
}

/// Each class's lines, without comments, and with numbers and defaults in one spelling.
fn classes_in(folder: &Path) -> BTreeMap<String, Vec<String>> {
    let comment = Regex::new(r#"^((?:[^"'#]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')*)#.*"#).unwrap();
    let default = Regex::new(r"^(\.field .*) = (null|false|0x0[tsL]?|0\.0f?|'\\u0000')$").unwrap();
    let real = Regex::new(r"^(.* = )?(-?\d+(?:\.\d+)?(?:[eE]-?\d+)?)(f?)(,?)$").unwrap();
    let line = |line: &str| {
        let line = if line.contains('#') { comment.replace(line, "$1") } else { line.into() };
        let line = default.replace(line.trim(), "$1").into_owned();
        let Some(parts) =
            line.ends_with(|c: char| c.is_ascii_digit() || "f,".contains(c)).then(|| real.captures(&line)).flatten()
        else {
            return line;
        };
        let number =
            if &parts[3] == "f" { parts[2].parse::<f32>().unwrap().into() } else { parts[2].parse::<f64>().unwrap() };
        format!("{}{number:e}{}{}", parts.get(1).map_or("", |start| start.as_str()), &parts[3], &parts[4])
    };
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let texts = files.map(|file| {
        fs::read_to_string(file.path()).unwrap().lines().map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>()
    });
    texts.map(|lines| (lines[0].rsplit(' ').next().unwrap().to_owned(), lines)).collect()
}

fn baksmali(file: &Path, into: &Path) -> BTreeMap<String, Vec<String>> {
    let is_a_dex = file.extension().unwrap() == "dex";
    let parts = if is_a_dex {
        vec![file.to_owned()]
    } else {
        all(r"^(classes\d*\.dex)$", &theirs(AAPT, &["list"], file, &[])).iter().map(|dex| file.join(dex)).collect()
    };
    parts.iter().for_each(|dex| {
        drop(theirs("baksmali", &["disassemble", "--ac", "false", "--api", "28"], dex, &["-o", into.to_str().unwrap()]))
    });
    classes_in(into)
}

#[track_caller]
fn assert_same(ours: &BTreeMap<String, Vec<String>>, theirs: &BTreeMap<String, Vec<String>>) {
    assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>());
    for (class, lines) in ours {
        let at = lines.iter().zip(&theirs[class]).take_while(|(a, b)| a == b).count();
        let near = |lines: &[String]| lines.iter().skip(at).take(4).cloned().collect::<Vec<_>>();
        assert_eq!(near(lines), near(&theirs[class]), "{class}, after {:?}", &lines[at.saturating_sub(3)..at]);
    }
}

/// Gives how many classes there were.
async fn compare_and_assemble_again(file: &Path) -> usize {
    let scratch = tempfile::tempdir().unwrap();
    let [mine, again, dex] = ["ours", "again", "again.dex"].map(|name| scratch.path().join(name));
    let expected = baksmali(file, &scratch.path().join("theirs"));
    assert_eq!(ours(DexClasses::new().path(file).limit(0)).await.total, expected.len());
    if !expected.is_empty() {
        ours(SmaliDisassemble::new().path(file).out(&mine)).await;
        assert_same(&classes_in(&mine), &expected);
        ours(SmaliAssemble::new(&mine, &dex).api(28)).await;
        // The assembler numbers strings anew, and then may not need the long form.
        let short = |mut classes: BTreeMap<_, Vec<String>>| {
            classes.values_mut().flatten().for_each(|line| *line = line.replace("const-string/jumbo", "const-string"));
            classes
        };
        assert_same(&short(baksmali(&dex, &again)), &short(expected.clone()));
    }
    expected.len()
}

#[tokio::test]
#[ignore = "needs the SDK's tools"]
async fn disassembly_agrees_and_assembles_again() {
    for file in [files("apk"), files("dex")].concat() {
        println!("{}: {} classes", file.display(), compare_and_assemble_again(&file).await);
    }
}

#[tokio::test]
#[ignore = "needs the SDK's tools"]
async fn so_does_every_instruction_however_the_file_was_saved() {
    let (scratch, source) = (tempfile::tempdir().unwrap(), include_str!("files/Every.smali"));
    let mut digests = Vec::new();
    for (name, text) in
        [("a.smali", source.to_owned()), ("b.SMALI", format!("\u{feff}{}", source.replace('\n', "\r\n")))]
    {
        let [file, dex] = [name, "every.dex"].map(|name| scratch.path().join(name));
        fs::write(&file, text).unwrap();
        digests.push(ours(SmaliAssemble::new(file, dex).api(28).force(true)).await.sha256);
    }
    assert_eq!((&digests[0], compare_and_assemble_again(&scratch.path().join("every.dex")).await), (&digests[1], 1));

    let [file, dex] = ["bad.smali", "bad.dex"].map(|name| scratch.path().join(name));
    fs::write(&file, source.replace("nop", "nope")).unwrap();
    let error = Session::new(VirtualPhone::default(), Options::default())
        .call(SmaliAssemble::new(file, &dex))
        .await
        .unwrap_err();
    assert!(error.view().unwrap().contains("bad.smali[") && !dex.exists(), "{error:?}");
}
