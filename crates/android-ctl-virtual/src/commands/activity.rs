//! `am` and `pm`.

use android_ctl_core::backend::Output;

use super::{printed, unknown_verb};
use crate::{
    apps::{App, Page},
    phone::Phone,
};

fn option<'a>(arguments: &[&'a str], name: &str) -> Option<&'a str> {
    arguments.iter().skip_while(|word| **word != name).nth(1).copied()
}

pub(super) fn manager(phone: &mut Phone, words: &[&str]) -> Output {
    match words {
        ["start", arguments @ ..] => start(phone, arguments),
        ["force-stop", package] => {
            App::with_package(phone, package).into_iter().for_each(|app| phone.stop(app));
            printed("")
        }
        _ => unknown_verb(words.first().unwrap_or(&"")),
    }
}

fn start(phone: &mut Phone, arguments: &[&str]) -> Output {
    let (component, url) = (option(arguments, "-n"), option(arguments, "-d"));
    let intent = format!(
        "Intent {{ {} }}",
        component.map_or(format!("dat={}", url.unwrap_or_default()), |name| format!("cmp={name}"))
    );
    let installed = App::installed(phone).iter().map(|(_, app)| *app);
    let allowed = |app: App| option(arguments, "-p").is_none_or(|package| package == app.package());
    let started = match component {
        Some(name) => {
            let app = installed
                .clone()
                .find(|app| [app.first_page().short_name(), app.first_page().full_name()].contains(&name.to_owned()));
            app.map(|app| phone.launch(app))
                .ok_or(format!("Error type 3\nError: Activity class {{{name}}} does not exist.\n"))
        }
        None => {
            let page = url
                .and_then(Page::for_url)
                .filter(|page| allowed(page.app()) && installed.clone().any(|app| app == page.app()));
            let opened = page.map(|page| phone.open(page)).map(|()| false);
            opened.ok_or(format!("Error: Activity not started, unable to resolve {intent}\n"))
        }
    };
    let (opening, waits) = (format!("Starting: {intent}\n"), arguments.contains(&"-W"));
    let failure_code = i32::from(phone.api() >= 35);
    match started {
        Err(error) if waits => Output::new(opening + &error, "", failure_code),
        Err(error) => Output::new(opening, error, failure_code),
        Ok(_) if !waits => printed(opening),
        Ok(was_running) => {
            phone.uptime_ms += 300;
            let warning = if was_running {
                "Warning: Activity not started, its current task has been brought to the front\n"
            } else {
                ""
            };
            let activity = format!("Activity: {}\n", phone.activity().page.short_name());
            let details = match phone.api() {
                ..29 => activity + "ThisTime: 290\n",
                _ => format!("LaunchState: {}\n{activity}", if was_running { "HOT" } else { "COLD" }),
            };
            printed(format!("{opening}{warning}Status: ok\n{details}TotalTime: 290\nWaitTime: 300\nComplete\n"))
        }
    }
}

pub(super) fn packages(phone: &Phone, words: &[&str]) -> Output {
    let [verb @ ("resolve-activity" | "query-activities"), .., package] = words else {
        return unknown_verb(words.first().unwrap_or(&""));
    };
    let category = if phone.model.television {
        "android.intent.category.LEANBACK_LAUNCHER"
    } else {
        "android.intent.category.LAUNCHER"
    };
    let app = App::with_package(phone, package).filter(|_| option(words, "-c") == Some(category));
    let facts = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false";
    printed(match (*verb, app) {
        ("resolve-activity", None) => "No activity found\n".to_owned(),
        // With a second icon, as a debug build often has, it is Android's chooser that resolves.
        ("resolve-activity", Some(App::Lab)) => format!("{facts}\nandroid/com.android.internal.app.ResolverActivity\n"),
        ("resolve-activity", Some(app)) => format!("{facts}\n{}\n", app.first_page().short_name()),
        (_, None) => "No activities found\n".to_owned(),
        (_, Some(app)) => {
            let extra =
                (app == App::Lab).then(|| format!("{package}/leakcanary.internal.activity.LeakLauncherActivity"));
            let names: Vec<_> = extra.into_iter().chain([app.first_page().short_name()]).collect();
            let entries =
                names.iter().enumerate().map(|(at, name)| format!("  Activity #{at}:\n    {facts}\n    {name}\n"));
            format!("{} activities found:\n{}", names.len(), entries.collect::<String>())
        }
    })
}
