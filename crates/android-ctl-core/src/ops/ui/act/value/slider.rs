//! A slider's track has margins and steps that its node does not tell, so each stroke corrects the one before.

use android_ctl_support::text::excerpt;

use super::{Move, Part, Widget, gone};
use crate::{
    ops::ui::{
        driver::ScreenState,
        route::{Input, needs_helper},
    },
    types::{Code, Error, Point, Result},
};

const MOST_STROKES: usize = 14;
/// A finger that lands on the thumb moves it only by the length of its stroke.
const RUN_UP: i32 = 80;

pub(super) struct Slider {
    wanted: f32,
    /// Where the last stroke has ended, in pixels along the track.
    last_end: Option<i32>,
    /// Each stroke's end, with the position that it gave.
    results: Vec<(i32, f32)>,
}

impl Slider {
    pub(super) fn to(value: &str) -> Result<Self> {
        let wanted = value
            .parse()
            .map_err(|_| Error::invalid(format!("a slider takes a number, and not {}", excerpt(value))))?;
        Ok(Self { wanted, last_end: None, results: Vec::new() })
    }

    /// Positions go from 0 to 1. `None` if no pixel is left to try.
    fn next_end(&mut self, position: f32, goal: f32, length: i32) -> Option<i32> {
        let pixels = |part: f32| (part * length as f32).round() as i32;
        let Some(last) = self.last_end else { return Some(pixels(goal).min(length - 1)) };
        self.results.push((last, position));
        let results = || self.results.iter().copied();
        // Its greatest value can be at the left or the top.
        let is_reversed =
            results().any(|(end, gave)| (pixels(1.0 - gave) - end).abs() + length / 5 < (pixels(gave) - end).abs());
        // The track's margins give the same value for a while, so a step that changes nothing doubles the next.
        let idle = results().filter(|(_, gave)| *gave == position).count().min(MOST_STROKES) - 1;
        let step = pixels((goal - position).abs()).max(1) << idle;
        let guess = last + if (goal > position) == is_reversed { -step } else { step };
        let is_short = |gave: f32| (gave < goal) != is_reversed;
        let after = results().filter(|(_, gave)| is_short(*gave)).map(|(end, _)| end).max().unwrap_or(-1);
        let before = results().filter(|(_, gave)| !is_short(*gave)).map(|(end, _)| end).min().unwrap_or(length);
        let end = if (after + 1..before).contains(&guess) { guess } else { after.midpoint(before) };
        (before - after > 1 && self.results.len() < MOST_STROKES).then_some(end)
    }
}

impl Widget for Slider {
    fn next_move(&mut self, state: &ScreenState, widget: Option<Part>) -> Result<Move> {
        let slider = widget.ok_or_else(gone)?;
        let node = slider.node();
        let Some((position, [least, most])) = node.position.zip(node.range) else {
            return Err(match state.is_on_the_shell_route() {
                true => needs_helper("reading a slider"),
                false => Error::new(Code::Unsupported, "this slider does not say its range").with_hint("drag it"),
            });
        };
        if !(least..=most).contains(&self.wanted) {
            return Err(Error::invalid(format!("{} is outside the slider's range, {least}..{most}", self.wanted)));
        }
        let (area, middle) = (node.bounds, node.bounds.center());
        let length = area.width().max(area.height());
        let goal = (self.wanted - least) / (most - least);
        let miss = (goal - position) * length as f32;
        let now = least + position * (most - least);
        // One without steps cannot be set more finely than by a pixel.
        let has_steps = (now - now.round()).abs() < 1e-3;
        if (goal - position).abs() < 1e-6 || !has_steps && miss.abs() <= 1.0 {
            return Ok(Move::Done);
        }
        let Some(end) = self.next_end(position, goal, length) else {
            return Err(Error::new(
                Code::NotApplied,
                format!("a finger cannot set the slider to that, and it is at {now}"),
            ));
        };
        self.last_end = Some(end);
        let point = |along: i32| match area.width() >= area.height() {
            true => Point { x: area.left + along, ..middle },
            false => Point { y: area.top + along, ..middle },
        };
        let run_up = RUN_UP.min(length / 3);
        let from = point(if end > length / 2 { end - run_up } else { end + run_up });
        Ok(Move::Touch(slider.at, from, vec![Input::Slide(from, point(end))]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_is_reached_on_a_track_with_margins_from_either_end() {
        for (steps, is_reversed) in [(5, false), (100, false), (100, true), (360, false), (360, true)] {
            let position_at = |end: i32| {
                let part = ((end - 48) as f32 / 984.0).clamp(0.0, 1.0);
                (if is_reversed { 1.0 - part } else { part } * steps as f32).round() / steps as f32
            };
            for goal in (0..=steps).map(|step| step as f32 / steps as f32) {
                let (mut slider, mut position) = (Slider::to("0").unwrap(), 0.3);
                while position != goal {
                    slider.last_end = slider.next_end(position, goal, 1080);
                    position = position_at(slider.last_end.unwrap_or_else(|| panic!("{goal}: {:?}", slider.results)));
                }
            }
        }
    }
}
