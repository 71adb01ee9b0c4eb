//! The display's size, density, rotation and dark mode.

use super::{line_after, settings, windows};
use crate::backend::Command;

/// Sets the size or, given `None`, reads it.
pub(crate) fn size(new: Option<&str>) -> Command {
    Command::new("wm").arg("size").args(new)
}

pub(crate) fn density(new: Option<&str>) -> Command {
    Command::new("wm").arg("density").args(new)
}

/// The effective value and the physical value, from the output of `wm size` or `wm density`.
pub(crate) fn values<'a>(text: &'a str, what: &str) -> Option<(&'a str, &'a str)> {
    let physical = line_after(text, &format!("Physical {what}:"))?;
    Some((line_after(text, &format!("Override {what}:")).unwrap_or(physical), physical))
}

pub(crate) fn parse_density(text: &str) -> Option<u32> {
    values(text, "density")?.0.parse().ok().filter(|density| *density > 0)
}

/// `None` unlocks the rotation.
pub(crate) fn lock_rotation(api_level: u32, quarter_turns: Option<usize>) -> Vec<Command> {
    let turns = quarter_turns.map(|turns| turns.to_string());
    let verb = match api_level {
        31.. => "user-rotation",
        29..=30 => "set-user-rotation",
        _ => {
            let mut commands = Vec::new();
            if let Some(turns) = &turns {
                commands.push(settings::put("system", "user_rotation", turns));
            }
            commands.push(settings::put("system", AUTO_ROTATE, if turns.is_some() { "0" } else { "1" }));
            return commands;
        }
    };
    vec![Command::new("wm").args([verb, if turns.is_some() { "lock" } else { "free" }]).args(turns)]
}

pub(crate) const AUTO_ROTATE: &str = "accelerometer_rotation";

/// Quarter turns of the default display. The same key also comes with names, in configurations, which do not count.
pub(crate) fn rotation(windows: &str, displays: &str) -> Option<usize> {
    let values =
        [windows::default_display(displays), windows].into_iter().flat_map(|dump| dump.split(" mRotation=").skip(1));
    values.filter_map(|value| value.split_whitespace().next()?.parse().ok()).find(|turns| *turns < 4)
}

pub(crate) fn night_mode(new: Option<&str>) -> Command {
    Command::new("cmd").args(["uimode", "night"]).args(new)
}

pub(crate) fn parse_night_mode(text: &str) -> Option<&str> {
    Some(match line_after(text, "Night mode:")? {
        "yes" => "on",
        "no" => "off",
        "unknown" => return None,
        other => other,
    })
}

/// The first word of the configuration in `dumpsys window windows`, which is what apps are given.
pub(crate) fn font_scale(windows: &str) -> Option<f32> {
    super::number_after(windows, "mGlobalConfiguration={")
}
