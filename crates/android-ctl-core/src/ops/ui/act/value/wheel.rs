//! A `NumberPicker`: its value is a field, and its neighbours above and below are buttons that turn it by one.

use android_ctl_support::text::excerpt;

use super::{Move, Part, Widget, gone, unknown_layout};
use crate::{
    ops::ui::{driver::ScreenState, route::Input},
    types::{Code, Error, Point, Result},
};

/// How many values it shows.
const ROWS: i32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Wheel<'a> {
    picker: Part<'a>,
    pub(super) value: &'a str,
    previous: Option<Part<'a>>,
    next: Option<Part<'a>>,
}

pub(super) fn number(text: &str) -> Option<i64> {
    text.trim().parse::<i32>().ok().map(i64::from)
}

fn not_offered() -> Error {
    Error::new(Code::NotApplied, "the wheel does not have that value")
}

impl<'a> Wheel<'a> {
    fn of(picker: Part<'a>) -> Result<Self> {
        let field = picker.parts().find(|part| part.node().is_field()).ok_or_else(|| unknown_layout("wheel"))?;
        let buttons = || picker.parts().filter(|part| part.is_a("Button"));
        let (previous, next) = (buttons().find(|it| it.at < field.at), buttons().find(|it| it.at > field.at));
        Ok(Self { picker, value: field.node().text.trim(), previous, next })
    }

    /// The wheels of a date or a time picker, in the order of their views.
    pub(super) fn all_in(picker: Part<'a>) -> Result<Vec<Self>> {
        picker.parts().filter(|part| part.is_a("NumberPicker")).map(Self::of).collect()
    }

    /// Which of its two values it is at. A neighbour can also be missing because it is out of view.
    pub(super) fn is_at_the_second(self) -> Option<bool> {
        (self.previous.is_some() != self.next.is_some()).then_some(self.previous.is_some())
    }

    pub(super) fn turn(self, steps: i64) -> Result<Move> {
        let button = if steps > 0 { self.next } else { self.previous };
        let button = button.filter(|_| steps != 0).ok_or_else(not_offered)?;
        // The wheel follows a finger also beyond its own edge, while a tap that comes as it turns is lost.
        let (from, height) = (button.node().bounds.center(), self.picker.screen.size().height);
        let row = (self.picker.node().bounds.height() / ROWS).max(1);
        let room = if steps > 0 { from.y } else { height - from.y } - height / 20;
        Ok(match steps.abs().min((room / row).into()) as i32 {
            ..=1 => button.tap(1),
            rows => {
                let to = Point { y: from.y - rows * row * steps.signum() as i32, ..from };
                Move::Touch(button.at, from, vec![Input::Slide(from, to)])
            }
        })
    }

    /// The move towards `wanted`, where `rank` gives each value's number. `None` if it is there.
    ///
    /// It never wraps round, since minutes that do so turn the hour, and days the month.
    pub(super) fn towards(self, wanted: i64, rank: impl Fn(&str) -> Option<i64>) -> Result<Option<Move>> {
        let now = rank(self.value).ok_or_else(|| unknown_layout("wheel"))?;
        let rank_of = |button: Option<Part>| rank(&button?.node().text);
        let gaps = [rank_of(self.next).map(|next| next - now), rank_of(self.previous).map(|previous| now - previous)];
        let gap =
            gaps.into_iter().flatten().filter(|gap| *gap != 0).min_by_key(|gap| (gap.abs(), *gap < 0)).unwrap_or(1);
        (now != wanted).then(|| self.turn((wanted - now) / gap)).transpose()
    }
}

pub(super) struct NumberPicker {
    wanted: String,
    seen: Vec<String>,
    is_going_back: bool,
}

impl NumberPicker {
    pub(super) fn to(value: &str) -> Self {
        Self { wanted: value.to_owned(), seen: Vec::new(), is_going_back: false }
    }
}

impl Widget for NumberPicker {
    fn next_move(&mut self, _: &ScreenState, widget: Option<Part>) -> Result<Move> {
        let wheel = Wheel::of(widget.ok_or_else(gone)?)?;
        let wanted = number(&self.wanted).filter(|_| number(wheel.value).is_some());
        if wheel.value == self.wanted || wanted.is_some() && wanted == number(wheel.value) {
            return Ok(Move::Done);
        }
        if !self.is_going_back && wheel.next.is_none() {
            self.is_going_back = true;
            self.seen.clear();
        }
        if self.seen.iter().filter(|value| *value == wheel.value).count() > usize::from(wanted.is_some()) {
            return Err(not_offered().noting(format!("it is at {}", excerpt(wheel.value))));
        }
        self.seen.push(wheel.value.to_owned());
        let is_just_above = wheel.previous.is_some_and(|button| button.node().text.trim() == self.wanted);
        match wanted {
            Some(wanted) if !is_just_above => Ok(wheel.towards(wanted, number)?.unwrap_or(Move::Done)),
            _ => wheel.turn(if is_just_above || self.is_going_back { -1 } else { 1 }),
        }
    }
}
