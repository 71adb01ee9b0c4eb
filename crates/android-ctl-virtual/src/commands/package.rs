//! `pm` and `cmd package`.

use android_ctl_core::backend::Output;

use super::{activity, error_output, install, option, permissions, printed, unknown_verb, without_user};
use crate::{
    apps::{App, Intent},
    packages::{Package, SHOP_TESTS},
    phone::Phone,
};

const FACTS: &str = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false";
pub(super) const RUNNER: &str = "androidx.test.runner.AndroidJUnitRunner";

pub(super) fn run(phone: &mut Phone, words: &[&str], input: &[u8]) -> Output {
    match without_user(words).as_slice() {
        ["resolve-activity", .., "-c", "android.intent.category.HOME"] => printed(format!(
            "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true\n{}\n",
            App::Launcher.first_page().short_name()
        )),
        ["resolve-activity", .., "-a", action, "-d", link] => {
            let intent = Intent { action: Some(action), data: Some(link), ..Intent::default() };
            let found = activity::resolve(phone, &intent).map(|page| format!("{FACTS}\n{}", page.short_name()));
            printed(found.unwrap_or("No activity found".to_owned()) + "\n")
        }
        ["query-activities", .., "-c", _] => {
            let all = App::installed(phone).into_iter().flat_map(|(_, app)| icons(phone, words, app.package()));
            printed(activity_list(&all.collect::<Vec<_>>()))
        }
        ["query-activities", .., name] => printed(activity_list(&icons(phone, words, name))),
        ["resolve-activity", .., name] => printed(match icons(phone, words, name).as_slice() {
            [] => "No activity found\n".to_owned(),
            [only] => format!("{FACTS}\n{only}\n"),
            _ => format!("{FACTS}\nandroid/com.android.internal.app.ResolverActivity\n"),
        }),
        ["list", "packages", options @ ..] => printed(list(phone, options)),
        ["list", "permissions", "-d", "-g"] => printed(permissions::dangerous(phone)),
        ["list", "instrumentation"] if phone.package(SHOP_TESTS).is_none() => printed(""),
        ["list", "instrumentation"] => {
            printed(format!("instrumentation:{SHOP_TESTS}/{RUNNER} (target={})\n", App::Shop.package()))
        }
        ["path", name] => {
            phone.package(name).map_or(error_output("", 1), |package| printed(paths(package, phone.api())))
        }
        ["install-create", options @ ..] => install::create(phone, options),
        [verb @ ("install-write" | "install-commit" | "install-abandon"), rest @ ..] => {
            install::proceed(phone, verb, rest, input)
        }
        ["uninstall", name] => uninstall(phone, name, false),
        ["uninstall", "-k", name] => uninstall(phone, name, true),
        ["clear", name] => clear(phone, name),
        [verb @ ("grant" | "revoke"), name, permission] => permissions::change(phone, verb, name, permission),
        ["clear-permission-flags", name, permission, ..] if phone.api() >= 33 => {
            permissions::forget_refusal(phone, name, permission)
        }
        _ => unknown_verb(words),
    }
}

fn list(phone: &Phone, options: &[&str]) -> String {
    let has = |option| options.contains(&option);
    let filter = options.iter().find(|word| !word.starts_with('-'));
    let shown = phone.packages.iter().filter(|(name, package)| {
        let is_other_kind = has(if package.system { "-3" } else { "-s" }) || has("-d") && !package.is_disabled();
        !package.removed && !is_other_kind && name.contains(filter.unwrap_or(&""))
    });
    let line = |(name, package): (&String, &Package)| {
        let version = has("--show-versioncode").then(|| format!(" versionCode:{}", package.manifest.version_code));
        let uid = has("-U").then(|| format!(" uid:{}", package.uid));
        format!("package:{name}{}{}\n", version.unwrap_or_default(), uid.unwrap_or_default())
    };
    // Android's order is that of a hash table, so no caller may count on it.
    shown.rev().map(line).collect()
}

fn paths(package: &Package, api: u32) -> String {
    let folder = package.code_path(api);
    if folder.ends_with(".apk") {
        return format!("package:{folder}\n");
    }
    let splits = package.splits.iter().map(|split| format!("package:{folder}/split_{split}.apk\n"));
    format!("package:{folder}/base.apk\n{}", splits.collect::<String>())
}

fn uninstall(phone: &mut Phone, name: &str, keeps_data: bool) -> Output {
    let Some(uid) = phone.packages.get(name).filter(|package| !package.system).map(|package| package.uid) else {
        return Output::new("Failure [DELETE_FAILED_INTERNAL_ERROR]\n", "", 1);
    };
    phone.force_stop(name);
    if keeps_data {
        if let Some(package) = phone.package_mut(name) {
            package.removed = true;
        }
    } else {
        phone.packages.remove(name);
        phone.remove_data_folder(name, uid);
    }
    printed("Success\n")
}

fn clear(phone: &mut Phone, name: &str) -> Output {
    let Some(package) = phone.package_mut(name) else { return error_output("Failed", 1) };
    package.answers.clear();
    package.operations.clear();
    package.locales.clear();
    let uid = package.uid;
    phone.force_stop(name);
    phone.remove_data_folder(name, uid);
    phone.make_data_folder(name, uid);
    printed("Success\n")
}

/// The lab has a second one, as a debug build often does.
fn icons(phone: &Phone, words: &[&str], package: &str) -> Vec<String> {
    let category = if phone.model.television {
        "android.intent.category.LEANBACK_LAUNCHER"
    } else {
        "android.intent.category.LAUNCHER"
    };
    let app = App::with_package(phone, package).filter(|_| option(words, "-c") == Some(category));
    let extra = (app == Some(App::Lab)).then(|| format!("{package}/leakcanary.internal.activity.LeakLauncherActivity"));
    extra.into_iter().chain(app.map(|app| app.first_page().short_name())).collect()
}

fn activity_list(names: &[String]) -> String {
    let entries = names.iter().enumerate().map(|(at, name)| format!("  Activity #{at}:\n    {FACTS}\n    {name}\n"));
    match names.len() {
        0 => "No activities found\n".to_owned(),
        count => format!("{count} activities found:\n{}", entries.collect::<String>()),
    }
}
