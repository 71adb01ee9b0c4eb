//! Android's commands, with the output, exit codes and silent failures of each API level.

mod activity;
mod dumpsys;
mod input;
mod uiautomator;

use android_ctl_core::backend::Output;

use crate::{Fault, paint, phone::Phone};

fn printed(text: impl Into<Vec<u8>>) -> Output {
    Output::new(text, "", 0)
}

fn complaint(text: impl Into<String>, exit_code: i32) -> Output {
    Output::new("", text, exit_code)
}

/// How a system service's command ends when it throws.
fn thrown(verb: &str, exception: &str) -> Output {
    complaint(
        format!("\nException occurred while executing '{verb}':\n{exception}\n\tat android.os.Binder.onTransact"),
        255,
    )
}

fn unknown_verb(verb: &str) -> Output {
    Output::new(format!("Unknown command: {verb}\n"), "", 255)
}

pub(crate) fn run(phone: &mut Phone, words: &[&str]) -> Output {
    phone.uptime_ms += 10;
    match words {
        ["input", rest @ ..] | ["cmd", "input", rest @ ..] => input::run(phone, rest),
        ["am", rest @ ..] | ["cmd", "activity", rest @ ..] => activity::manager(phone, rest),
        ["pm", rest @ ..] | ["cmd", "package", rest @ ..] => activity::packages(phone, rest),
        ["cmd", service, ..] => complaint(format!("cmd: Can't find service: {service}"), 20),
        ["uiautomator", "dump", rest @ ..] => uiautomator::dump(phone, rest),
        ["dumpsys", rest @ ..] => dumpsys::run(phone, rest),
        ["screencap", "-p"] => screencap(phone),
        ["wm", "size"] => printed(format!("Physical size: {}x{}\n", phone.display().right, phone.display().bottom)),
        ["getprop", name] => printed(property(phone, name) + "\n"),
        ["logcat", options @ ..] => logcat(phone, options),
        ["cat", path] => match phone.files.get(*path) {
            Some(content) => printed(content.as_str()),
            None => complaint(format!("cat: {path}: No such file or directory"), 1),
        },
        ["rm", "-f", path] => {
            phone.files.remove(*path);
            printed("")
        }
        _ => complaint(format!("/system/bin/sh: {}: inaccessible or not found", words.first().unwrap_or(&"")), 127),
    }
}

fn property(phone: &Phone, name: &str) -> String {
    match name {
        "ro.build.version.sdk" => phone.api().to_string(),
        "ro.product.model" => if phone.model.television { "Virtual TV" } else { "Virtual phone" }.to_owned(),
        "ro.serialno" => "VIRTUAL0001".to_owned(),
        "sys.boot_completed" => "1".to_owned(),
        _ => String::new(),
    }
}

fn logcat(phone: &Phone, options: &[&str]) -> Output {
    let tags: Vec<_> = options.iter().skip_while(|option| **option != "-s").skip(1).collect();
    let is_wanted = |line: &&String| {
        options.contains(&"events") && (tags.is_empty() || tags.iter().any(|tag| line.contains(**tag)))
    };
    let lines = phone.event_log.iter().filter(is_wanted);
    printed(lines.fold("--------- beginning of events\n".to_owned(), |log, line| log + line + "\n"))
}

fn screencap(phone: &Phone) -> Output {
    if phone.api() <= 30 && phone.windows().iter().any(|window| window.secure) {
        return Output::new("", "", 1);
    }
    let replaced = phone
        .faults
        .iter()
        .find_map(|fault| if let Fault::Picture(bytes) = fault { Some(bytes.clone()) } else { None });
    let warning = "[Warning] Multiple displays were found, but no display id was specified!\n";
    let warning = if phone.has(&Fault::DisplayWarning) { warning } else { "" };
    printed([warning.as_bytes(), &replaced.unwrap_or_else(|| paint::png(phone))].concat())
}
