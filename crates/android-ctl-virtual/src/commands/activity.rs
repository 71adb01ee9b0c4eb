//! `am`.

use std::fmt::Write;

use android_ctl_core::backend::Output;

use super::{printed, profiling, thrown, unknown_verb, without_user};
use crate::{
    apps::{App, FILTERS, Intent, Page},
    disk::User,
    phone::Phone,
};

const NEW_TASK: u32 = 0x1000_0000;
const FROM_SHELL: u32 = 0x40_0000;
const EVEN_IF_STOPPED: u32 = 0x20;
const RELOAD: &str = "com.example.lab.RELOAD_APP_ACTION";

pub(super) fn manager(phone: &mut Phone, words: &[&str]) -> Output {
    match without_user(words).as_slice() {
        ["start", arguments @ ..] => match parse(arguments) {
            Err(exception) => thrown(phone, "start", &exception),
            Ok(intent) => start(phone, &intent, arguments.contains(&"-W")),
        },
        ["broadcast", arguments @ ..] => broadcast_as(phone, &User::shell(), arguments),
        ["dumpheap", package, path] => profiling::dump_heap(phone, package, path),
        ["force-stop", package] => {
            phone.force_stop(package);
            printed("")
        }
        ["kill", package] => {
            phone.kill_in_background(package);
            printed("")
        }
        ["get-current-user"] => printed("0\n"),
        _ => unknown_verb(words),
    }
}

fn parse<'a>(mut words: &[&'a str]) -> Result<Intent<'a>, String> {
    let mut intent = Intent::default();
    let not_a_number = |text: &str| format!("java.lang.NumberFormatException: For input string: \"{text}\"");
    let illegal = |message: String| format!("java.lang.IllegalArgumentException: {message}");
    loop {
        words = match *words {
            [] => return Ok(intent),
            ["-W", ref rest @ ..] => rest,
            [kind @ ("--es" | "--ei" | "--el" | "--ef" | "--ez" | "--eu"), _, value, ref rest @ ..] => {
                let is_valid = match kind {
                    "--ei" => value.parse::<i32>().is_ok(),
                    "--el" => value.parse::<i64>().is_ok(),
                    "--ef" => value.parse::<f32>().is_ok(),
                    "--ez" => ["true", "false", "t", "f"].contains(&value) || value.parse::<i32>().is_ok(),
                    _ => true,
                };
                if !is_valid {
                    return Err(not_a_number(value));
                }
                intent.has_extras = true;
                rest
            }
            [option, value, ref rest @ ..] => {
                match option {
                    "-a" => intent.action = Some(value),
                    "-c" => intent.categories.push(value),
                    "-d" => intent.data = Some(value),
                    "-t" => intent.mime = Some(value),
                    "-p" => intent.package = Some(value),
                    "-n" if value.contains('/') => intent.component = Some(value),
                    "-n" => return Err(illegal(format!("Bad component name: {value}"))),
                    "-f" => {
                        let (digits, base) = value.strip_prefix("0x").map_or((value, 10), |digits| (digits, 16));
                        intent.flags = i32::from_str_radix(digits, base).map_err(|_| not_a_number(value))? as u32;
                    }
                    _ => return Err(illegal(format!("Unknown option: {option}"))),
                }
                rest
            }
            [option] => return Err(illegal(format!("Argument expected after \"{option}\""))),
        };
    }
}

fn describe(intent: &Intent, more_flags: u32) -> String {
    // Android keeps a web address's path to itself.
    let data = intent.data.map(|data| match data.splitn(4, '/').collect::<Vec<_>>().as_slice() {
        [scheme @ ("http:" | "https:"), "", host, _] => format!("{scheme}//{host}/..."),
        _ => data.to_owned(),
    });
    let categories = (!intent.categories.is_empty()).then(|| format!("[{}]", intent.categories.join(",")));
    let flags = Some(intent.flags | more_flags).filter(|flags| *flags != 0).map(|flags| format!("{flags:#x}"));
    let values = [
        intent.action,
        categories.as_deref(),
        data.as_deref(),
        intent.mime,
        flags.as_deref(),
        intent.package,
        intent.component,
    ];
    let mut text = "Intent {".to_owned();
    for (name, value) in ["act", "cat", "dat", "typ", "flg", "pkg", "cmp"].into_iter().zip(values) {
        if let Some(value) = value {
            _ = write!(text, " {name}={value}");
        }
    }
    text + if intent.has_extras { " (has extras) }" } else { " }" }
}

pub(super) fn resolve(phone: &Phone, intent: &Intent) -> Result<Page, String> {
    let data = intent.data.unwrap_or_default();
    let mut pages = FILTERS.iter().filter(|filter| filter.accepts(intent)).map(|filter| (filter.page)(data));
    if let Some(name) = intent.component {
        let page = Page::named(phone, name)
            .map(|named| pages.find(|page| page.short_name() == named.short_name()).unwrap_or(named));
        let class =
            name.split_once("/.").map_or(name.to_owned(), |(package, class)| format!("{package}/{package}.{class}"));
        return page.ok_or(format!("Error type 3\nError: Activity class {{{class}}} does not exist.\n"));
    }
    let is_allowed = |name| intent.package.is_none_or(|package| package == name) && phone.package(name).is_some();
    let page = pages.find(|page| is_allowed(page.app().package()));
    page.ok_or(format!("Error: Activity not started, unable to resolve {}\n", describe(intent, NEW_TASK)))
}

fn start(phone: &mut Phone, intent: &Intent, waits: bool) -> Output {
    let opening = format!("Starting: {}\n", describe(intent, 0));
    let failure_code = i32::from(phone.api() >= 35);
    let page = match resolve(phone, intent) {
        Err(error) if waits => return Output::new(opening + &error, "", failure_code),
        Err(error) => return Output::new(opening, error, failure_code),
        Ok(page) => page,
    };
    let app = page.app();
    let activity = format!("Activity: {}\n", page.short_name());
    if !page.is_exported() {
        let denial = format!(
            "java.lang.SecurityException: Permission Denial: starting {} from null (pid=3900, uid=2000) not exported \
             from uid {}",
            describe(intent, NEW_TASK),
            phone.writer(app).uid
        );
        let failure = thrown(phone, "start", &denial);
        return Output::new(opening, failure.stderr, failure.exit_code);
    }
    let state = if phone.processes.contains_key(&app) { "WARM" } else { "COLD" };
    let (warning, state, activity) = if page != app.first_page() || intent.data.is_some() {
        phone.open(page);
        ("", state, activity)
    } else if phone.launch(app) {
        let warning = "Warning: Activity not started, its current task has been brought to the front\n";
        (warning, "HOT", format!("Activity: {}\n", phone.activity().page.short_name()))
    } else {
        ("", state, activity)
    };
    if app == App::Lab
        && let Some(link) = intent.data
    {
        phone.follow_lab_link(link);
    }
    if !waits {
        return printed(opening);
    }
    phone.uptime_ms += 300;
    let details =
        if phone.api() < 29 { activity + "ThisTime: 290\n" } else { format!("LaunchState: {state}\n{activity}") };
    printed(format!("{opening}{warning}Status: ok\n{details}TotalTime: 290\nWaitTime: 300\nComplete\n"))
}

pub(super) fn broadcast_as(phone: &mut Phone, sender: &User, words: &[&str]) -> Output {
    // Without `--user` it goes to all of them, which only the shell may ask for.
    if !sender.folder.is_empty() && !words.contains(&"--user") {
        return thrown(phone, "broadcast", "java.lang.SecurityException: Permission Denial: asks to run as user -1");
    }
    match parse(&without_user(words)) {
        Err(exception) => thrown(phone, "broadcast", &exception),
        Ok(intent) => {
            let result = receive(phone, sender, &intent);
            printed(format!("Broadcasting: {}\nBroadcast completed: result={result}\n", describe(&intent, FROM_SHELL)))
        }
    }
}

/// Gives the result.
fn receive(phone: &mut Phone, sender: &User, intent: &Intent) -> &'static str {
    match intent.action {
        Some("com.google.android.c2dm.intent.RECEIVE") => return receive_push(phone, sender, intent),
        Some(RELOAD) if phone.shows_react() => phone.reload_bundle(),
        Some("android.intent.action.MEDIA_SCANNER_SCAN_FILE") => {
            let path = intent.data.and_then(|address| address.strip_prefix("file://")).unwrap_or_default();
            phone.scan_media(&path.replace("%23", "#").replace("%3F", "?").replace("%25", "%"));
        }
        _ => {}
    }
    let shop = App::Shop.package();
    let receiver = intent.component.and_then(|name| name.split('/').next()).or(intent.package);
    // Only a running app hears a broadcast that does not name it.
    let is_heard = receiver.map_or(phone.processes.contains_key(&App::Shop), |name| name == shop);
    let is_answered = intent.action == Some("com.example.shop.PING") && is_heard && phone.package(shop).is_some();
    if is_answered {
        phone.start_process(App::Shop);
    }
    if is_answered { "1, data=\"pong\"" } else { "0" }
}

/// Only the shop has Firebase, whose receiver takes nothing from the shell.
fn receive_push(phone: &mut Phone, sender: &User, intent: &Intent) -> &'static str {
    let shop = App::Shop.package();
    let is_awake = phone.package(shop).is_some_and(|package| !package.stopped || intent.flags & EVEN_IF_STOPPED != 0);
    if intent.package != Some(shop) || !sender.folder.ends_with(shop) || !is_awake {
        return "0";
    }
    phone.start_process(App::Shop);
    phone.log_from(App::Shop, 'I', "A push message has come");
    "-1"
}

pub(super) fn receivers(phone: &Phone, package: &str) -> String {
    let listed =
        format!("  Registered Receivers:\n    Filter #0: BroadcastFilter{{5e1}}\n      Action: \"{RELOAD}\"\n");
    let listed = if phone.shows_react() && package == App::Lab.package() { &listed } else { "  (nothing)\n" };
    format!("ACTIVITY MANAGER BROADCAST STATE (dumpsys activity broadcasts)\n{listed}")
}

pub(super) fn processes(phone: &Phone, package: &str) -> String {
    let app = App::with_package(phone, package).filter(|app| phone.processes.contains_key(app));
    let label = if phone.api() < 31 { "oom" } else { "oom adj" };
    let record = app.map(|app| if phone.front == Some(app) { 0 } else { 700 }).map(|adj| {
        format!("  *APP* UID 10100 ProcessRecord{{{package}}}\n    {label}: max=1001 curRaw={adj} setRaw={adj} cur={adj} set={adj}\n")
    });
    format!("ACTIVITY MANAGER RUNNING PROCESSES (dumpsys activity processes)\n{}", record.unwrap_or_default())
}
