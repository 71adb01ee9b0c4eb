//! `input`.

use android_ctl_core::backend::Output;

use super::{error_output, printed, thrown};
use crate::{Fault, phone::Phone};

const DEFAULT_STROKE_MS: i32 = 300;

pub(super) fn run(phone: &mut Phone, words: &[&str]) -> Output {
    let Some((&verb, arguments)) = words.split_first() else {
        return printed("Usage: input [<source>] <command> [<arg>...]\n");
    };
    if phone.has(&Fault::InputBlocked) {
        let who = match phone.api() {
            ..33 => "to another application requires INJECT_EVENTS permission",
            _ => {
                "input events requires the caller (or the source of the instrumentation, if any) to have the INJECT_EVENTS permission."
            }
        };
        return thrown(phone, verb, &format!("java.lang.SecurityException: Injecting {who}"));
    }
    phone.uptime_ms += 40;
    let number = |word: &&str| word.parse::<f32>().ok().filter(|number| number.abs() < 1e6).map(|number| number as i32);
    let numbers: Vec<_> = arguments.iter().map_while(number).collect();
    match (verb, numbers.as_slice(), arguments) {
        ("tap", &[x, y], _) => phone.tap((x, y)),
        ("swipe" | "draganddrop", &[x, y, to_x, to_y, ref rest @ ..], _) => {
            let duration = rest.first().unwrap_or(&DEFAULT_STROKE_MS).unsigned_abs().into();
            phone.uptime_ms += duration;
            if verb == "swipe" {
                phone.swipe((x, y), (to_x, to_y), duration)
            } else {
                phone.drag((x, y), (to_x, to_y), duration)
            }
        }
        ("text", _, [text]) if !text.is_ascii() => {
            return thrown(phone, verb, "java.lang.NullPointerException: Attempt to get length of null array");
        }
        ("text", _, [text]) => phone.type_text(&text.replace("%s", " ")),
        ("keyevent", _, ["--longpress", keys @ ..]) => press_each(phone, keys, true),
        ("keyevent", _, [_, ..]) => press_each(phone, arguments, false),
        ("keycombination", _, [_, _, ..]) if phone.api() >= 31 => {
            phone.press_together(&arguments.iter().map(|key| key_name(key)).collect::<Vec<_>>());
        }
        ("tap" | "swipe" | "draganddrop" | "text" | "keyevent", ..) if phone.api() <= 30 => {
            return error_output(format!("Error: Invalid arguments for command: {verb}"), 0);
        }
        ("tap" | "swipe" | "draganddrop" | "text" | "keyevent", ..) => {
            return thrown(
                phone,
                verb,
                &format!("java.lang.IllegalArgumentException: Invalid arguments for command: {verb}"),
            );
        }
        _ => return printed(format!("Unknown command: {verb}\n")),
    }
    printed("")
}

fn press_each(phone: &mut Phone, keys: &[&str], long: bool) {
    for key in keys {
        phone.press(key_name(key), long);
    }
}

/// A bare number is a key code, and whatever is not recognised is key code 0.
fn key_name(word: &str) -> &str {
    match word {
        "3" => "HOME",
        "4" => "BACK",
        "66" => "ENTER",
        "67" => "DEL",
        _ if word.parse::<u32>().is_ok() || word.contains(char::is_lowercase) => "UNKNOWN",
        _ => word.strip_prefix("KEYCODE_").unwrap_or(word),
    }
}
