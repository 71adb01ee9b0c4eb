mod gradle;

use std::fs;

use tempfile::TempDir;

use super::*;

fn project(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

/// The package or the error's code, which has to be the same for files as a Windows editor saves them.
#[track_caller]
fn outcome(files: &[(&str, &str)], variant: Option<&str>) -> String {
    let find = |files: &[(&str, &str)]| match find_app(project(files).path(), variant) {
        Ok(app) => app.package,
        Err(error) => error.code().to_string(),
    };
    let saved: Vec<_> = files.iter().map(|(_, text)| format!("\u{feff}{}", text.replace('\n', " \r\n"))).collect();
    let saved: Vec<_> = files.iter().zip(&saved).map(|((name, _), text)| (*name, text.as_str())).collect();
    let clean = find(files);
    assert_eq!(find(&saved), clean);
    clean
}

fn module(id: &str) -> String {
    format!("apply plugin: 'com.android.application'\nandroid {{\n  defaultConfig {{ applicationId '{id}' }}\n}}")
}

const EXPO: (&str, &str) = ("app.json", r#"{"expo": {"android": {"package": "a.json"}}}"#);
const MANIFEST: &str = "<?xml version='1.0'?>\n<!-- package='no' -->\n<manifest\n package='a.manifest'/>";

#[test]
fn a_flutter_app_is_found_with_its_source() {
    let root = project(&[("pubspec.yaml", ""), ("android/app/build.gradle", &module("a.b"))]);
    let file = root.path().join("android/app/build.gradle");
    let app = FoundApp { package: "a.b".into(), file, line: Some(3), kind: "flutter", variant: Some("debug".into()) };
    assert_eq!(find_app(root.path(), None).unwrap(), app);
}

#[test]
fn only_the_projects_own_application_counts() {
    let other = module("a.other");
    let mut files = vec![
        ("pubspec.yaml", ""),
        ("build.gradle.kts", "plugins { alias(libs.plugins.android.application) apply false }"),
        ("lib/build.gradle", "plugins { id 'com.android.library' }\nandroid.defaultConfig.applicationId 'a.lib'"),
        ("lib/src/main/AndroidManifest.xml", MANIFEST),
        ("node_modules/x/build.gradle", &other),
        ("build/x/build.gradle", &other),
        (".cache/build.gradle", &other),
    ];
    assert_eq!(outcome(&files, None), "not_found");
    let (example, own) = (module("a.example"), module("a.own"));
    files.push(("example/android/app/build.gradle", &example));
    assert_eq!(outcome(&files, None), "a.example");
    files.extend([("apps/phone/build.gradle", own.as_str()), ("apps/wear/build.gradle", &own)]);
    assert_eq!(outcome(&files, None), "a.own");
}

#[test]
fn a_tie_lists_each_candidate_with_its_source() {
    let root = project(&[("one/build.gradle", &module("a.one")), ("two/build.gradle", &module("a.$x"))]);
    let error = find_app(root.path(), None).unwrap_err();
    let candidates = &error.details()["candidates"];
    assert_eq!((error.code(), &candidates[0]["package"]), (Code::Ambiguous, &json!("a.one")));
    assert_eq!((&candidates[1]["package"], &candidates[1]["line"]), (&json!(null), &json!(3)));
}

#[test]
fn expo_prefers_the_generated_project_then_a_script_then_json() {
    let script = |text: &str| outcome(&[EXPO, ("app.config.ts", text)], None);
    assert_eq!(outcome(&[EXPO], Some("release")), "a.json");
    assert_eq!(outcome(&[EXPO, ("android/app/build.gradle", &module("a.built"))], None), "a.built");
    assert_eq!(script("export default ({config}) => ({...config, name: 'package: x'})"), "a.json");
    assert_eq!(script("export default {\n // package: 'a.old',\n android: {\n package: `a.ts`\n } }"), "a.ts");
    assert_eq!(script("x = {...base, android: {...base.android, package: 'a.ts'}, plugins: [...more]}"), "a.ts");
    for computed in [
        "x = {android: {package: dev ? 'a.dev' : 'a.b'}}",
        "x = {android: {package: `a.${name}`}}",
        "x = {android: {package: 'a.b' + suffix}}",
        "x = dev ? {android: {package: 'a.dev'}} : {android: {package: 'a.b'}}",
        "x = {android: {package: 'a.b', ...flavor}}",
        "x = {android: {package: 'a.b'}, ...flavor}",
        "x = {android: {...config.android, ...flavor}}",
        "config.android.package = 'a.b'",
        "const dev = {package: 'a.dev'}",
    ] {
        assert_eq!(script(computed), "invalid_input", "{computed}");
    }
    assert_eq!(outcome(&[("app.json", r#"{"expo": {"android": "#)], None), "invalid_input");
    assert_eq!(outcome(&[("app.json", r#"{"name": "shop"}"#)], None), "not_found");
}

#[test]
fn a_manifest_is_the_last_resort() {
    assert_eq!(outcome(&[("AndroidManifest.xml", MANIFEST), EXPO], None), "a.json");
    let app = find_app(project(&[("app/src/main/AndroidManifest.xml", MANIFEST)]).path(), None).unwrap();
    assert_eq!((app.package.as_str(), app.line, app.kind, app.variant), ("a.manifest", Some(3), "manifest", None));
}

#[test]
fn a_huge_or_deep_script_is_refused() {
    for (text, limit) in [(" ".repeat(3 << 20), "2 MiB"), ("application {".repeat(10_000), "nested deeper")] {
        let error = find_app(project(&[("build.gradle", &text)]).path(), None).unwrap_err();
        assert!(error.message().contains(limit) && error.message().contains("build.gradle"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn links_to_folders_are_not_followed() {
    let (root, other) = (project(&[EXPO]), project(&[("build.gradle", &module("a.other"))]));
    std::os::unix::fs::symlink(root.path(), root.path().join("loop")).unwrap();
    std::os::unix::fs::symlink(other.path(), root.path().join("other")).unwrap();
    assert_eq!(find_app(root.path(), None).unwrap().package, "a.json");
}

#[test]
fn the_root_is_the_nearest_below_home_and_within_the_checkout() {
    let home = project(&[("app.json", ""), ("shop/app.config.js", ""), ("shop/a/b/c", ""), ("shop/other/.git", "")]);
    let root = |start: &str| crate::configuration::root::root_below(&home.path().join(start), Some(home.path()));
    assert_eq!(root("shop/a/b"), Some(home.path().join("shop")));
    assert_eq!([root("shop/other"), root("notes"), root("")], [None, None, None]);
}
