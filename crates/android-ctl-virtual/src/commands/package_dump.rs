//! `dumpsys package`.

use std::{collections::BTreeMap, fmt::Write};

use crate::{
    apps::{App, FILTERS, IntentFilter},
    clock::local_second,
    packages::{Manifest, Package, is_runtime},
    phone::Phone,
};

pub(super) fn dump(phone: &Phone, name: &str) -> String {
    let api = phone.api();
    match phone.packages.get(name) {
        Some(package) => format!(
            "{}Key Set Manager:\n  [{name}]\n      Signing KeySets: 7\n\nPackages:\n  Package [{name}] (5e1c9a0):\n\
             {}{}\n\
             Dexopt state:\n  [{name}]\n    path: {}/base.apk\n",
            App::with_package(phone, name).map(|app| resolver_table(phone, app)).unwrap_or_default(),
            package_details(api, package),
            user_state(api, package),
            package.code_path(api),
        ),
        None if api >= 33 => format!("Unable to find package: {name}\n"),
        None if api >= 27 => format!(
            "\nDexopt state:\n  Unable to find package: {name}\n\nCompiler stats:\n  Unable to find package: {name}\n"
        ),
        None => "\nDexopt state:\n\nCompiler stats:\n".to_owned(),
    }
}

fn filter_lines(api: u32, filter: &IntentFilter) -> Vec<String> {
    let mut lines = vec![format!("Action: \"{}\"", filter.action)];
    lines.extend(filter.categories().iter().map(|category| format!("Category: \"{category}\"")));
    lines.extend(filter.schemes.iter().map(|scheme| format!("Scheme: \"{scheme}\"")));
    lines.extend(filter.host.map(|host| format!("Authority: \"{host}\": -1")));
    lines.extend(filter.path_prefix.map(|path| format!("Path: \"PatternMatcher{{PREFIX: {path}}}\"")));
    lines.extend(filter.mime.map(|mime| format!("{}Type: \"{mime}\"", if api >= 30 { "Static" } else { "" })));
    lines
}

/// A filter appears once under each of its schemes, types and so on.
fn resolver_table(phone: &Phone, app: App) -> String {
    const SECTIONS: [&str; 5] =
        ["Full MIME Types", "Base MIME Types", "Schemes", "Non-Data Actions", "MIME Typed Actions"];
    let entry = |number: usize, activity: String, lines: &[String]| {
        format!("        3fa81c{number} {activity} filter 92d07b{number}\n          {}\n", lines.join("\n          "))
    };
    let category = if phone.model.television { "LEANBACK_LAUNCHER" } else { "LAUNCHER" };
    let main = "android.intent.action.MAIN";
    let icon = [format!("Action: \"{main}\""), format!("Category: \"android.intent.category.{category}\"")];
    let mut sections: [BTreeMap<&str, String>; 5] = Default::default();
    let [full_types, base_types, schemes, actions, typed_actions] = &mut sections;
    actions.insert(main, entry(0, app.first_page().short_name(), &icon));
    for (number, filter) in (1..).zip(&FILTERS).filter(|(_, filter)| (filter.page)("").app() == app) {
        let text = entry(number, (filter.page)("").short_name(), &filter_lines(phone.api(), filter));
        let add = |section: &mut BTreeMap<_, String>, key| section.entry(key).or_default().push_str(&text);
        for scheme in filter.schemes {
            add(schemes, *scheme);
        }
        if let Some(mime) = filter.mime {
            add(full_types, mime);
            add(base_types, mime.split('/').next().unwrap_or(mime));
            add(typed_actions, filter.action);
        } else if filter.schemes.is_empty() {
            add(actions, filter.action);
        }
    }
    let mut table = "Activity Resolver Table:\n".to_owned();
    for (title, section) in SECTIONS.iter().zip(sections).filter(|(_, section)| !section.is_empty()) {
        let keys: String = section.iter().map(|(key, entries)| format!("      {key}:\n{entries}")).collect();
        _ = writeln!(table, "  {title}:\n{keys}");
    }
    table
}

fn package_details(api: u32, package: &Package) -> String {
    let manifest @ Manifest { package: name, version_code, min_sdk, target_sdk, .. } = &package.manifest;
    let flags = [
        ("SYSTEM ", package.system),
        ("DEBUGGABLE ", manifest.debuggable),
        ("HAS_CODE ", true),
        ("TEST_ONLY ", manifest.test_only),
    ];
    let flags: String = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).collect();
    let path = package.code_path(api);
    let updated = local_second(package.updated_ms);
    let splits: String = package.splits.iter().map(|split| format!(", {split}")).collect();
    let mut text = format!("    {}={}\n", if api >= 34 { "appId" } else { "userId" }, package.uid);
    let parsed = if package.removed { "null".to_owned() } else { format!("Package{{8b44f21 {name}}}") };
    _ = write!(
        text,
        "    pkg={parsed}\n    codePath={path}\n    resourcePath={path}\n    primaryCpuAbi=null\n    \
         versionCode={version_code}"
    );
    _ = match manifest.version_name.as_deref().unwrap_or("null") {
        _ if package.removed => writeln!(text),
        version => writeln!(
            text,
            " minSdk={min_sdk} targetSdk={target_sdk}\n    versionName={version}\n    splits=[base{splits}]\n    \
             apkSigningVersion=2\n    flags=[ {flags}]\n    dataDir=/data/user/0/{name}"
        ),
    };
    _ = writeln!(text, "    timeStamp={updated}");
    if api < 33 {
        _ = writeln!(text, "    firstInstallTime={}", local_second(package.first_installed_ms));
    }
    _ = writeln!(text, "    lastUpdateTime={updated}");
    let is_from_store = !package.system && !manifest.debuggable && package.session.is_none();
    if is_from_store || api >= 34 {
        _ = writeln!(text, "    installerPackageName={}", if is_from_store { "com.android.vending" } else { "null" });
    }
    let requested = manifest.permissions.iter().filter(|_| !package.removed).cloned();
    let given = requested.clone().filter(|permission| !is_runtime(permission)).map(|name| name + ": granted=true");
    let requested = section("    ", "requested", requested);
    let given = section("    ", "install", given);
    format!("{text}    pkgFlags=[ {flags}]\n{requested}{given}")
}

fn section(indent: &str, kind: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("{indent}  {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("{indent}{kind} permissions:\n{lines}") }
}

fn user_state(api: u32, package: &Package) -> String {
    let mut text = format!(
        "    User 0: ceDataInode=81234 installed={} hidden=false suspended=false stopped={} notLaunched=false \
         enabled={} instant=false\n",
        !package.removed,
        package.stopped,
        if package.is_disabled() { 3 } else { 0 },
    );
    if api >= 33 {
        _ = writeln!(
            text,
            "      installReason=0\n      firstInstallTime={}",
            local_second(package.first_installed_ms)
        );
    }
    let sensitive = "USER_SENSITIVE_WHEN_GRANTED|USER_SENSITIVE_WHEN_DENIED";
    let runtime = package.manifest.permissions.iter().filter(|permission| is_runtime(permission));
    // Old levels list a permission only if it is granted or has flags.
    let states = runtime.filter_map(|permission| {
        let state = match (package.answers.get(permission), api) {
            (None, ..29) => return None,
            (Some(true), ..29) => "true".to_owned(),
            (Some(false), ..29) => "false, flags=[ USER_SET ]".to_owned(),
            (Some(false), _) => format!("false, flags=[ USER_SET|{sensitive}]"),
            (answer, _) => format!("{}, flags=[ {sensitive}]", answer.is_some()),
        };
        Some(format!("{permission}: granted={state}"))
    });
    // Up to API 30 this heading is no further in than the user's.
    let indent = if api <= 30 { "    " } else { "      " };
    text + indent
        + "overlay paths:\n"
        + indent
        + "  /product/overlay/Gestural.apk\n      gids=[3003]\n"
        + &section("      ", "runtime", states)
}
