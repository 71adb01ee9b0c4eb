//! A `TimePicker`, as a dial or as wheels, with 12 or 24 hours.

use android_ctl_support::text::excerpt;

use super::{
    Move, Part, Widget, gone, unknown_layout,
    wheel::{Wheel, number},
};
use crate::{
    ops::ui::{driver::ScreenState, route::Input},
    types::{Error, Point, Result},
};

/// The dial gives every fifth minute 14 degrees, and the four between them 4 each. These are their middles.
const DEGREES_PAST_A_MARK: [f64; 5] = [0.0, 10.0, 14.0, 18.0, 22.0];

pub(super) struct Time {
    hour: i64,
    minute: i64,
}

fn unknown() -> Error {
    unknown_layout("time picker")
}

impl Time {
    pub(super) fn parse(text: &str) -> Result<Self> {
        match text.split(':').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&([hour @ 0..24, minute @ 0..60] | [hour @ 0..24, minute @ 0..60, 0])) => Ok(Self { hour, minute }),
            _ => Err(Error::invalid(format!("{} is not a time", excerpt(text)))
                .with_hint("write it as 19:45, with 24 hours")),
        }
    }

    /// Some languages count from 0 to 11, and others from 1 to 12.
    fn has_hour(&self, shown: &str, has_halves: bool) -> bool {
        let hours = if has_halves { 12 } else { 24 };
        number(shown).is_some_and(|hour| hour % hours == self.hour % hours)
    }

    fn on_wheels(&self, wheels: &[Wheel]) -> Result<Move> {
        let (numbers, halves): (Vec<&Wheel>, Vec<_>) = wheels.iter().partition(|wheel| number(wheel.value).is_some());
        let [hours, minutes] = numbers[..] else { return Err(unknown()) };
        let count = if halves.is_empty() { 24 } else { 12 };
        let hour = hours.towards(self.hour % count, |text| number(text).map(|hour| hour % count))?;
        if let Some(turn) = minutes.towards(self.minute, number)?.or(hour) {
            return Ok(turn);
        }
        let Some(half) = halves.first() else { return Ok(Move::Done) };
        match (half.is_at_the_second().ok_or_else(unknown)?, self.hour >= 12) {
            (false, true) => half.turn(1),
            (true, false) => half.turn(-1),
            _ => Ok(Move::Done),
        }
    }

    fn on_dial(&self, picker: Part, dial: Part) -> Result<Move> {
        let [hours, minutes] = ["hours", "minutes"].map(|id| picker.by_id(id).ok_or_else(unknown));
        let (hours, minutes) = (hours?, minutes?);
        let half = picker.by_id(if self.hour < 12 { "am_label" } else { "pm_label" });
        let mark = |value: i64| dial.parts().find(|mark| number(&mark.node().description) == Some(value));
        let shows_minutes = mark(55).is_some();
        if !self.has_hour(&hours.node().text, half.is_some()) {
            let hour = dial.parts().find(|mark| self.has_hour(&mark.node().description, half.is_some()));
            return Ok(if shows_minutes { hours } else { hour.ok_or_else(unknown)? }.tap(1));
        } else if let Some(half) = half.filter(|half| !half.node().checked) {
            return Ok(half.tap(1));
        } else if number(&minutes.node().text) == Some(self.minute) {
            return Ok(Move::Done);
        } else if !shows_minutes {
            return Ok(minutes.tap(1));
        }
        let (top, bottom) = mark(0).zip(mark(30)).ok_or_else(unknown)?;
        let [top, bottom] = [top, bottom].map(|mark| mark.node().bounds.center());
        let radius = f64::from(bottom.y - top.y) / 2.0;
        let degrees = (self.minute / 5 * 30) as f64 + DEGREES_PAST_A_MARK[self.minute as usize % 5];
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let at = Point::nearest(f64::from(top.x) + radius * sine, f64::from(top.y) + radius * (1.0 - cosine));
        Ok(Move::Touch(dial.at, at, vec![Input::Tap(at)]))
    }
}

impl Widget for Time {
    fn next_move(&mut self, _: &ScreenState, widget: Option<Part>) -> Result<Move> {
        let picker = widget.ok_or_else(gone)?;
        match (Wheel::all_in(picker)?.as_slice(), picker.by_id("radial_picker")) {
            ([], Some(dial)) => self.on_dial(picker, dial),
            // It shows fields in place of its dial.
            ([], None) => Ok(picker.by_id("toggle_mode").ok_or_else(unknown)?.tap(1)),
            (wheels, _) => self.on_wheels(wheels),
        }
    }
}
