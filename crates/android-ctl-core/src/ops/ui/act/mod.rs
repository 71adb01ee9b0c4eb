//! Operations that send input.

mod dpad;
mod gesture;
mod keys;
mod permission;
mod pinch;
mod react_native;
mod read_back;
mod scroll;
mod stroke;
mod touch;
mod typing;
mod value;

use std::time::Duration;

pub use self::{
    dpad::Focus,
    gesture::Gesture,
    keys::{HideKeyboard, PressKey},
    permission::{AnswerPermission, PermissionAnswer},
    pinch::Pinch,
    react_native::{AppError, DevMenu, ErrorBox},
    scroll::Scroll,
    stroke::{Direction, Drag, Swipe},
    touch::{DoubleTap, LongPress, SetChecked, Tap, TapAt},
    typing::{Clear, Fill, TypeText},
    value::SetValue,
};
use crate::types::{Error, Result};

const LONGEST_GESTURE_MS: u32 = 60_000;

fn gesture_time(duration_ms: Option<u32>, default_ms: u32) -> Result<Duration> {
    match duration_ms.unwrap_or(default_ms) {
        ms @ 1..=LONGEST_GESTURE_MS => Ok(Duration::from_millis(ms.into())),
        _ => Err(Error::invalid(format!("`duration_ms` must be from 1 to {LONGEST_GESTURE_MS}"))),
    }
}
