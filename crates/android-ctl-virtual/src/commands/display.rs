//! How things are shown: `wm`, `cmd uimode` and `cmd locale`.

use android_ctl_core::backend::Output;

use super::{error_output, option, printed, unknown_verb};
use crate::{phone::Phone, settings::PHYSICAL_DENSITY};

const SMALLEST_SIDE: i32 = 200;
const LOWEST_DENSITY: i32 = 72;
const NIGHT_MODES: [(&str, &str); 3] = [("auto", "0"), ("no", "1"), ("yes", "2")];

pub(super) fn window_manager(phone: &mut Phone, words: &[&str]) -> Output {
    let api = phone.api();
    let physical @ (width, height) = phone.physical_size();
    let error = |message: &str| error_output(format!("Error: {message}"), if api < 28 { 0 } else { 255 });
    let rotate = if api < 31 { "set-user-rotation" } else { "user-rotation" };
    match *words {
        ["size"] => {
            let forced = phone.settings.size.map(|(width, height)| format!("Override size: {width}x{height}\n"));
            return printed(format!("Physical size: {width}x{height}\n{}", forced.unwrap_or_default()));
        }
        ["size", "reset"] => phone.settings.size = None,
        ["size", size] => {
            let side = |text: &str, own: i32| Some(text.parse::<i32>().ok()?.clamp(SMALLEST_SIDE, 2 * own));
            let forced = size.split_once('x').and_then(|(across, down)| side(across, width).zip(side(down, height)));
            let Some(forced) = forced else { return error(&format!("bad size {size}")) };
            phone.settings.size = (forced != physical).then_some(forced);
        }
        ["density"] => {
            let forced = phone.settings.density.map(|density| format!("Override density: {density}\n"));
            return printed(format!("Physical density: {PHYSICAL_DENSITY}\n{}", forced.unwrap_or_default()));
        }
        ["density", "reset"] => phone.settings.density = None,
        ["density", density] => match density.parse() {
            Ok(forced @ LOWEST_DENSITY..) => phone.settings.density = (forced != PHYSICAL_DENSITY).then_some(forced),
            Ok(_) => return error(&format!("density must be >= {LOWEST_DENSITY}")),
            Err(_) => return error(&format!("bad number {density}")),
        },
        ["dismiss-keyguard"] => phone.dismiss_keyguard(),
        [verb, ref mode @ ..] if verb == rotate && api >= 29 => match *mode {
            ["free"] => phone.put_setting("system", "accelerometer_rotation", "1"),
            ["lock", turns @ ("0" | "1" | "2" | "3")] => {
                phone.put_setting("system", "accelerometer_rotation", "0");
                phone.put_setting("system", "user_rotation", turns);
            }
            _ => return error("the mode is free, or lock with a rotation from 0 to 3"),
        },
        [verb, ..] if api < 28 => return error(&format!("unknown command '{verb}'")),
        _ => return unknown_verb(words),
    }
    printed("")
}

pub(super) fn night_mode(phone: &mut Phone, words: &[&str]) -> Output {
    match words {
        ["night"] => {}
        ["night", wanted] => match NIGHT_MODES.iter().find(|(name, _)| name == wanted) {
            Some((_, number)) => phone.put_setting("secure", "ui_night_mode", number),
            None => return error_output("Error: mode must be 'yes', 'no', or 'auto'", 255),
        },
        _ => return unknown_verb(words),
    }
    let mode = NIGHT_MODES.iter().find(|(_, number)| Some(*number) == phone.setting("secure", "ui_night_mode"));
    printed(format!("Night mode: {}\n", mode.map_or("no", |(name, _)| name)))
}

pub(super) fn locales(phone: &mut Phone, words: &[&str]) -> Output {
    let [verb @ ("set-app-locales" | "get-app-locales"), name, options @ ..] = words else {
        return unknown_verb(words);
    };
    printed(match phone.package_mut(name) {
        None => format!("Unknown package {name} for userId 0\n"),
        Some(package) if *verb == "get-app-locales" => {
            format!("Locales for {name} for user 0 are [{}]\n", package.locales)
        }
        Some(package) => {
            package.locales = option(options, "--locales").unwrap_or_default().to_owned();
            String::new()
        }
    })
}
