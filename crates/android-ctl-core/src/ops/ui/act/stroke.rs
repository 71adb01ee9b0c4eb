//! Moving a finger across the screen.

use std::fmt;

use android_ctl_support::text::excerpt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::gesture_time;
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ResolvedTarget, ScreenState, SentAction, Ui, mention},
        route::Input,
    },
    screen::{Diff, Element, Role, Target},
    types::{Category, Code, Error, Info, Outcome, Point, Rect, Result, Risk, Verification},
};

/// A smaller shift is a layout settling, and not content following a finger.
const LEAST_MOVE: i32 = 8;

/// A direction on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Towards the top edge.
    Up,
    /// Towards the bottom edge.
    Down,
    /// Towards the left edge.
    Left,
    /// Towards the right edge.
    Right,
}

impl Direction {
    pub(super) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// `from`, moved this way.
    pub(super) fn step(self, from: Point, distance: i32) -> Point {
        let distance = if matches!(self, Self::Up | Self::Left) { -distance } else { distance };
        if self.is_vertical() { Point { y: from.y + distance, ..from } } else { Point { x: from.x + distance, ..from } }
    }

    /// How far `shift` goes this way.
    fn component(self, shift: Point) -> i32 {
        let unit = self.step(Point { x: 0, y: 0 }, 1);
        unit.x * shift.x + unit.y * shift.y
    }

    pub(super) fn extent(self, area: Rect) -> i32 {
        if self.is_vertical() { area.height() } else { area.width() }
    }

    /// The ends of a stroke through the middle of `area`.
    pub(super) fn across(self, area: Rect, length: i32) -> (Point, Point) {
        let from = self.step(area.center(), -length / 2);
        (from, self.step(from, length))
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&android_ctl_support::text::wire_name(self))
    }
}

impl SentAction {
    /// How far the content of `area` has followed a finger that went `direction`.
    pub(super) fn distance_moved(&self, after: &ScreenState, direction: Direction, area: Rect) -> Option<i32> {
        let diff = self.diff_among(after, |element| element.bounds.overlaps(area))?;
        let mut moves: Vec<_> = diff.moves.iter().map(|shift| direction.component(*shift)).collect();
        moves.retain(|distance| *distance >= LEAST_MOVE);
        moves.sort_unstable();
        moves.get(moves.len() / 2).copied()
    }

    /// Whether `area` shows other content than before. `None` if the screens cannot be compared.
    pub(super) fn has_replaced(&self, after: &ScreenState, area: Rect) -> Option<bool> {
        let diff = self.diff_within(after, area)?;
        // One row can change by itself. Rows that differ only in their numbers are new, if no old one is left.
        Some(diff.words_differ() && diff.added.len() > diff.kept || diff.kept == 0 && diff.added.len() > 2)
    }

    fn diff_within<'a>(&'a self, after: &'a ScreenState, area: Rect) -> Option<Diff<'a>> {
        self.diff_among(after, |element| area.contains(element.bounds.center()) && !element.bounds.encloses(area))
    }

    /// The lists under the finger, the outermost first.
    fn lists(&self) -> impl Iterator<Item = &Element> {
        let elements = self.before.screen.iter().flat_map(|screen| screen.elements());
        elements.filter(|list| list.role == Role::List && self.point.is_some_and(|at| list.bounds.contains(at)))
    }

    /// Whether a list under the finger shows other rows. A fling can go so far that no row is left to measure it by.
    fn has_flung(&self, after: &ScreenState) -> bool {
        !self.before.changes_by_itself && self.lists().any(|list| self.has_replaced(after, list.bounds) == Some(true))
    }

    /// Whether the target is a list that is still there, with the same rows. A swipe can also dismiss or refresh them.
    fn has_left_its_list_alone(&self, after: &ScreenState) -> bool {
        let Some(list) = self.element.as_ref().filter(|target| target.role == Role::List) else { return false };
        self.counterpart(list, after).is_some()
            && self.diff_within(after, list.bounds).is_some_and(|diff| !diff.controls_differ() && !diff.words_differ())
    }
}

impl ScreenState {
    /// The part of the window in front that a stroke can use.
    pub(super) fn open_area(&self) -> Result<Rect> {
        self.check_awake()?;
        let window = self.screen.as_ref().ok().map(|screen| screen.window()).filter(|window| !window.is_empty());
        let Some(whole) = window.or(self.display.map(|size| size.rect())) else {
            return self.screen().map(|s| s.size().rect());
        };
        let covers = self.windows.covers();
        let free = whole.largest_part_outside(covers.iter().flat_map(|cover| cover.area).copied());
        free.ok_or_else(|| Error::new(Code::Covered, "other windows cover the whole of the one in front"))
    }
}

impl ResolvedTarget {
    /// The whole uncovered window, for a gesture with no target.
    pub(super) fn whole(state: ScreenState) -> Result<Self> {
        Ok(Self { area: state.open_area()?, state, element: None })
    }
}

impl Ui<'_> {
    /// Content that moved with the finger verifies a stroke, even when no text changed.
    async fn verify_stroke(
        &self,
        sent: SentAction,
        direction: Direction,
        end: Point,
        expected: &Expectation,
    ) -> Result<Outcome<Effect>> {
        let after = self.observe(&sent, expected).await?;
        let area = sent.lists().next().map_or_else(|| sent.before.open_area(), |list| Ok(list.bounds));
        let has_followed = area.is_ok_and(|area| sent.distance_moved(&after, direction, area).is_some())
            || sent.has_flung(&after)
            || sent.has_moved_its_slider(&after, end);
        let verdict = match sent.verdict(&after) {
            _ if has_followed => Verification::UiChanged,
            Verification::UiChanged if sent.has_left_its_list_alone(&after) => Verification::IncidentalChange,
            verdict => verdict,
        };
        self.check_expectation(&sent, &after, expected, verdict).await
    }
}

operation! {
    /// Flick a finger across the screen or an element.
    ///
    /// Use it to turn a page or dismiss something. It makes a list fling, so use scroll for those.
    ///
    /// Keywords: flick, fling, slide, carousel, pager, pull refresh, next page, input swipe, swipe left, swipe right.
    Swipe as swipe {
        /// The way that the finger moves.
        direction: Direction,
    }
    optional {
        /// An element to cross, or x,y to start at.
        target: String,
        /// What should appear as a result.
        expect: String,
        /// Default 200.
        duration_ms: u32,
    }
}

impl Operation for Swipe {
    type Output = Effect;
    const INFO: Info = Info::new("swipe", Category::Input, Risk::Interact).positional(2).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let target = self.target.as_deref().map(Target::parse).transpose()?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let direction = self.direction;
        let duration = gesture_time(self.duration_ms, 200)?;
        let ui = Ui::acting(cx).await?;
        let resolved = match &target {
            Some(target) => ui.resolve_target(target, &format!("swipe {direction} on")).await?,
            None => ResolvedTarget::whole(ui.read_screen().await?)?,
        };
        let window = resolved.state.display.map_or_else(|| resolved.state.open_area(), |size| Ok(size.rect()))?;
        // Starting a fifth of the way in keeps clear of the edges, where Android has gestures of its own.
        let (from, to) = direction.across(resolved.area, direction.extent(resolved.area) * 3 / 5);
        // A small element only says where to start.
        let is_short = from.distance(to) < f64::from(direction.extent(window) / 4);
        let to = if is_short { window.clamp(direction.step(from, direction.extent(window) / 2)) } else { to };
        if from == to {
            return Err(Error::new(Code::OffScreen, format!("there is no room to swipe {direction} from {from}")));
        }
        let place =
            resolved.element.as_ref().map_or(format!("from {from}"), |element| format!("on {}", mention(element)));
        let action = format!("swipe {direction} {place}");
        let mut receiver = resolved.state.touch_receiver(from);
        if direction == Direction::Up && resolved.state.windows.locked == Some(true) {
            // This only dismisses the lock screen, or brings up its PIN pad.
            receiver.risk = Risk::Interact;
        }
        ui.send(&action, &receiver, &[Input::Stroke(from, to, duration)]).await?;
        ui.verify_stroke(SentAction { point: Some(from), ..SentAction::at(resolved, action) }, direction, to, &expected)
            .await
    }
}

operation! {
    /// Drag from one element or point to another.
    ///
    /// It holds first, to pick the element up. With hold set to false it is a plain stroke between two points, as for
    /// a slider or a map.
    ///
    /// Keywords: drag drop, reorder, move item.
    Drag as drag {
        /// Where to start: a ref, label, selector or x,y.
        target: String,
        /// Where to let go: a ref, label, selector or x,y.
        to: String,
    }
    optional {
        /// What should appear as a result.
        expect: String,
        /// Whether to long-press before moving. Default true.
        hold: bool,
        /// Default 1500. It must be longer than a long press.
        duration_ms: u32,
    }
}

impl Operation for Drag {
    type Output = Effect;
    const INFO: Info = Info::new("drag", Category::Input, Risk::Interact).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let start = Target::parse(&self.target)?;
        let end = Target::parse(&self.to)?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let duration = gesture_time(self.duration_ms, 1500)?;
        let ui = Ui::acting(cx).await?;
        let resolved = ui.resolve_target(&start, &format!("drag to {} from", excerpt(&self.to))).await?;
        let goal = ui.resolve_now(resolved.state.clone(), &end)?;
        let (from, to) = (resolved.point(), goal.point());
        let input =
            if self.hold == Some(false) { Input::Stroke(from, to, duration) } else { Input::Drag(from, to, duration) };
        let action = format!("drag {} to {}", resolved.name(), goal.name());
        let mut receiver = resolved.receiver();
        receiver.is_withheld |= goal.receiver().is_withheld;
        ui.send(&action, &receiver, &[input]).await?;
        let shift = Point { x: to.x - from.x, y: to.y - from.y };
        let ways = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
        let direction = ways.into_iter().max_by_key(|way| way.component(shift)).unwrap_or(Direction::Down);
        ui.verify_stroke(SentAction::at(resolved, action), direction, to, &expected).await
    }
}
