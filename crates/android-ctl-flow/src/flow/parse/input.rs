//! Maestro's commands for touches, keys and text.

use android_ctl_core::ui::Direction;
use serde_json::json;

use super::call;
use crate::flow::{
    command::{Command, Random, Swipe, SwipeEnd, Touch},
    fields::Fields,
    selector::{self, Position},
    yaml::{Node, Parsed},
};

const SWIPE_MS: u32 = 400;
const KEYS: [(&str, &str); 30] = [
    ("enter", "enter"),
    ("backspace", "backspace"),
    ("back", "back"),
    ("home", "home"),
    ("lock", "sleep"),
    ("power", "power"),
    ("escape", "escape"),
    ("tab", "tab"),
    ("volume up", "volume_up"),
    ("volume down", "volume_down"),
    ("remote dpad up", "up"),
    ("remote dpad down", "down"),
    ("remote dpad left", "left"),
    ("remote dpad right", "right"),
    ("remote dpad center", "center"),
    ("remote media play pause", "media_play_pause"),
    ("remote media stop", "media_stop"),
    ("remote media next", "media_next"),
    ("remote media previous", "media_previous"),
    ("remote media rewind", "media_rewind"),
    ("remote media fast forward", "media_fast_forward"),
    ("remote system navigation up", "system_navigation_up"),
    ("remote system navigation down", "system_navigation_down"),
    ("remote button a", "button_a"),
    ("remote button b", "button_b"),
    ("remote menu", "menu"),
    ("tv input", "tv_input"),
    ("tv input hdmi 1", "tv_input_hdmi_1"),
    ("tv input hdmi 2", "tv_input_hdmi_2"),
    ("tv input hdmi 3", "tv_input_hdmi_3"),
];

fn direction(node: &Node) -> Parsed<Direction> {
    node.choice(&[
        ("UP", Direction::Up),
        ("DOWN", Direction::Down),
        ("LEFT", Direction::Left),
        ("RIGHT", Direction::Right),
    ])
}

/// Accepts and ignores keys that tune waits, since core does its own waiting.
fn ignore_keys(fields: &mut Fields, keys: &[&'static str]) {
    for key in keys {
        fields.take(key);
    }
}

pub(super) fn touch(operation: &'static str, fields: &mut Fields) -> Parsed<Command> {
    ignore_keys(fields, &["waitToSettleTimeoutMs"]);
    fields.flag("waitUntilVisible")?;
    let position = fields.optional("point", Position::parse)?;
    Ok(Command::Touch(Touch {
        operation,
        position,
        times: fields.optional("repeat", Node::number)?.unwrap_or(1).max(1),
        delay_ms: fields.optional("delay", Node::number)?.unwrap_or(100),
        retries: fields.flag("retryTapIfNoChange")?,
        selector: if position.is_some() { selector::from_fields(fields)? } else { Some(selector::required(fields)?) },
    }))
}

pub(super) fn scroll() -> Command {
    let end = SwipeEnd::Towards(Direction::Up);
    Command::Swipe(Swipe { within: None, start: Position::MIDDLE, end, duration_ms: SWIPE_MS })
}

pub(super) fn swipe(fields: &mut Fields) -> Parsed<Command> {
    ignore_keys(fields, &["waitToSettleTimeoutMs"]);
    let duration_ms = fields.optional("duration", Node::number)?.unwrap_or(SWIPE_MS).max(1);
    let from = fields.optional("from", |node| {
        let mut from = Fields::of(node, "text")?;
        let found =
            (selector::required(&mut from)?, from.optional("point", Position::parse)?.unwrap_or(Position::MIDDLE));
        from.finish().map(|()| found)
    })?;
    let ends = (fields.optional("start", Position::parse)?, fields.optional("end", Position::parse)?);
    let (within, start, end) = match (fields.optional("direction", direction)?, from, ends) {
        (Some(way), Some((selector, start)), (None, None)) => (Some(selector), start, SwipeEnd::Towards(way)),
        (Some(way), None, (None, None)) => {
            let start = match way {
                Direction::Up => Position::MIDDLE,
                Direction::Down => Position::Percent(50.0, 20.0),
                Direction::Left => Position::Percent(90.0, 50.0),
                Direction::Right => Position::Percent(10.0, 50.0),
            };
            (None, start, SwipeEnd::Towards(way))
        }
        (None, None, (Some(start), Some(end))) => (None, start, SwipeEnd::At(end)),
        _ => return Err(fields.whole.fault("swipe takes `direction`, with or without `from`; or `start` and `end`")),
    };
    Ok(Command::Swipe(Swipe { within, start, end, duration_ms }))
}

pub(super) fn scroll_until(fields: &mut Fields) -> Parsed<Command> {
    ignore_keys(fields, &["waitToSettleTimeoutMs", "speed", "visibilityPercentage"]);
    Ok(Command::ScrollUntil {
        direction: fields.optional("direction", direction)?.unwrap_or(Direction::Down),
        timeout_ms: fields.optional("timeout", Node::number)?.unwrap_or(20_000),
        centres: fields.flag("centerElement")?,
        selector: fields.required("element", selector::nested)?,
    })
}

pub(super) fn press_key(fields: &mut Fields) -> Parsed<Command> {
    Ok(call("press_key", json!({"key": fields.required("key", |node| node.choice(&KEYS))?})))
}

pub(super) fn erase(fields: &mut Fields) -> Parsed<Command> {
    Ok(match fields.optional("charactersToErase", Node::number::<u32>)?.unwrap_or(50) {
        0 => Command::Nothing,
        times @ ..=1000 => call("press_key", json!({"key": "backspace", "times": times})),
        _ => return Err(fields.whole.fault("at most 1000 characters can be erased; the step `clear` erases all")),
    })
}

pub(super) fn random(fields: &mut Fields, kind: fn(u16) -> Random) -> Parsed<Command> {
    Ok(Command::TypeRandom(kind(fields.optional("length", Node::number)?.filter(|length| *length > 0).unwrap_or(8))))
}
