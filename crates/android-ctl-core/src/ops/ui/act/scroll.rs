//! Moving a list's content, so that it stops where the finger does.

use std::time::Duration;

use android_ctl_support::Wait;

use super::Direction;
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ScreenState, SentAction, Ui, mention},
        route::{Awaited, Input},
    },
    screen::{Element, Match, Screen, Selector},
    types::{Category, Code, Error, Info, Outcome, Rect, Result, Risk, Verification},
};

/// A shorter stroke would be taken for a tap.
const SHORTEST_STROKE: i32 = 50;
const MAX_STROKES: i32 = 50;

operation! {
    /// Scroll a list by most of a page, or until an element is visible.
    ///
    /// With until, it stops at the end of the list, after 50 strokes, or at the call's timeout if one is set.
    ///
    /// Keywords: scroll until, scrollUntilVisible, scroll into view, scroll down, scroll up, page down, bottom list,
    /// off screen, RecyclerView, further down.
    Scroll as scroll {}
    optional {
        /// Where the content to reveal is. Default down.
        direction: Direction,
        /// A label or selector to stop at.
        until: String,
        /// The list, if not the largest.
        target: String,
        /// How far.
        pixels: u32,
        /// With until and no direction: turn round at the end.
        both_ways: bool,
    }
}

impl Operation for Scroll {
    type Output = Effect;
    const INFO: Info = Info::new("scroll", Category::Input, Risk::Interact).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let until = self.until.as_deref().map(Selector::parse).transpose()?;
        let target = self.target.as_deref().map(Selector::parse).transpose()?;
        if self.pixels.is_some_and(|pixels| !(SHORTEST_STROKE as u32..=20_000).contains(&pixels)) {
            return Err(Error::invalid(format!("`pixels` must be from {SHORTEST_STROKE} to 20000")));
        }
        let ui = Ui::acting(cx).await?;
        let locate = |state: &ScreenState| target.as_ref().map(|target| state.locate(target)).transpose();
        let read = || ui.read_until(locate);
        let (state, within) = ui.prepare(Awaited::Movement, read, |(state, _)| Ok((state, Awaited::Movement))).await?;
        let list_going =
            |way| state.screen.as_ref().ok().and_then(|it| Some(it.describe(choose_list(it, within, way)?)));
        let turns_round = self.both_ways == Some(true) && self.direction.is_none() && until.is_some();
        // Sideways only in a list that is known to go so, since that stroke can delete a row of another.
        let is_sideways = || {
            list_going(Direction::Down).is_none_or(|list| list.horizontal)
                && list_going(Direction::Right).is_some_and(|list| list.horizontal)
        };
        let direction =
            self.direction.unwrap_or(if turns_round && is_sideways() { Direction::Right } else { Direction::Down });
        let list = list_going(direction);
        let place = list.as_ref().map(|list| format!(" in {}", mention(list))).unwrap_or_default();
        let goal = until.as_ref().map(|goal| format!(" until {goal} shows")).unwrap_or_default();
        let way = if turns_round { String::new() } else { format!(" {direction}") };
        let action = format!("scroll{way}{place}{goal}");
        let scroller = Scroller { ui, action, direction, list, pixels: self.pixels.map(|pixels| pixels as i32) };
        match until {
            Some(goal) => scroller.until(state, &goal, turns_round).await,
            None => scroller.by_one_step(state).await,
        }
    }
}

/// The list around `within`, or else the largest that goes this way.
fn choose_list(screen: &Screen, within: Option<Match>, direction: Direction) -> Option<Match> {
    let scrolls = |at: &usize| {
        screen.nodes[*at].is_list() && screen.nodes[*at].covered_by.is_none() && screen.nodes[*at].is_visible()
    };
    let may_go = |at: &usize| {
        let class = screen.nodes[*at].short_class();
        if direction.is_vertical() {
            !screen.nodes[*at].scrolls_sideways()
        } else {
            !matches!(class, "ScrollView" | "NestedScrollView" | "ListView")
        }
    };
    let list = match within {
        Some(found) => screen.self_and_ancestors(found.head).filter(scrolls).find(may_go).or(Some(found.head)),
        None => (0..screen.nodes.len()).filter(scrolls).filter(may_go).max_by_key(|at| screen.nodes[*at].bounds.area()),
    };
    list.map(Match::whole)
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    None,
    Moved(i32),
    /// Nothing is left by which to measure, as when a page has turned.
    Replaced,
    /// The screens cannot be compared.
    Unknown,
}

struct Scroller<'a> {
    ui: Ui<'a>,
    action: String,
    direction: Direction,
    list: Option<Element>,
    pixels: Option<i32>,
}

impl Scroller<'_> {
    fn area(&self, state: &ScreenState) -> Result<Rect> {
        let open = state.open_area()?;
        let area = self.list.as_ref().map_or(open, |list| list.bounds.intersection(open));
        if area.is_empty() || self.direction.extent(area) < 2 * SHORTEST_STROKE {
            return Err(Error::new(Code::Covered, format!("too little is uncovered to {}", self.action))
                .with_hint("hide the keyboard, or name another list"));
        }
        Ok(area)
    }

    async fn by_one_step(&self, state: ScreenState) -> Result<Outcome<Effect>> {
        let (mut sent, after, progress) = self.once(state).await?;
        let verdict = match (progress, sent.verdict(&after)) {
            (Progress::None, Verification::UiChanged) => Verification::IncidentalChange,
            (Progress::None, unverified) => unverified,
            (Progress::Unknown, _) => Verification::StateUnreadable,
            _ => Verification::UiChanged,
        };
        if let Progress::Moved(pixels) = progress {
            sent.action += &format!(", which moved {pixels} px");
        }
        let outcome = sent.outcome(&after, verdict);
        if matches!(outcome.verification, Verification::UiUnchanged | Verification::IncidentalChange) {
            return Ok(outcome.with_hint(format!("there seems to be nothing further {}", self.direction)));
        }
        Ok(outcome)
    }

    /// Scrolls one step, and returns the screen after it and how far the content moved.
    async fn once(&self, state: ScreenState) -> Result<(SentAction, ScreenState, Progress)> {
        let area = self.area(&state)?;
        let finger = self.direction.opposite();
        // Part of each page stays in view, so that no row is skipped.
        let longest = finger.extent(area) * 3 / 5;
        let distance = self.pixels.unwrap_or(longest);
        let strokes = (distance + longest - 1) / longest;
        let (from, to) = finger.across(area, (distance / strokes).max(SHORTEST_STROKE));
        let stroke = Input::Slide(from, to);
        self.ui.send(&self.action, &state.touch_receiver(from), &vec![stroke; strokes as usize]).await?;
        let sent =
            SentAction { element: self.list.clone(), point: Some(from), ..SentAction::on(state, self.action.clone()) };
        let has_moved = |after: &ScreenState| sent.distance_moved(after, finger, area).is_some();
        let after = self.ui.observe_until(&sent, &Expectation::NONE, has_moved).await?;
        let unmeasured = match sent.has_replaced(&after, area) {
            Some(true) => Progress::Replaced,
            Some(false) => Progress::None,
            None => Progress::Unknown,
        };
        let progress = sent.distance_moved(&after, finger, area).map_or(unmeasured, Progress::Moved);
        Ok((sent, after, progress))
    }

    /// The goal, once enough of it shows to be used. `at_end` accepts one that touches the list's edge.
    fn visible_goal(&self, state: &ScreenState, goal: &Selector, at_end: bool) -> Result<Option<Element>> {
        let screen = state.screen()?;
        let is_whole = |element: &Element| {
            let Some(list) = self.list.as_ref().map(|list| list.bounds).filter(|list| list.encloses(element.bounds))
            else {
                return true;
            };
            let beyond = self.direction.step(element.bounds.center(), self.direction.extent(element.bounds) / 2 + 2);
            at_end || list.contains(beyond)
        };
        let found = screen.visible(goal)?.into_iter().filter(|found| state.free_area(*found).is_ok());
        Ok(found.map(|found| screen.describe(found)).find(is_whole))
    }

    async fn until(mut self, first: ScreenState, goal: &Selector, turns_round: bool) -> Result<Outcome<Effect>> {
        let mut wait = Wait::up_to(self.ui.cx.explicit_timeout().unwrap_or(Duration::MAX));
        let mut whole = SentAction::on(first.clone(), self.action.clone());
        let mut state = first;
        let mut strokes = 0;
        let mut at_end = false;
        let mut has_turned = false;
        loop {
            self.ui.restart_after_fallback(&mut wait);
            // On the way back it passes all that it has seen, and then has as many strokes again.
            let is_last = at_end || strokes == MAX_STROKES || (strokes > 0 || has_turned) && wait.is_over();
            if let Some(element) = self.visible_goal(&state, goal, is_last)? {
                whole.action += &format!(": {}", mention(&element));
                whole.element = Some(element);
                return Ok(whole.outcome(&state, Verification::StateReadBack));
            }
            let error = match state.obstacle() {
                Some(obstacle) => obstacle,
                None if state.package() != whole.before.package() => {
                    Error::new(Code::NotFound, format!("another app came to the front before {goal} showed"))
                }
                None if at_end && turns_round && !has_turned && !wait.is_over() => {
                    (self.direction, strokes, at_end, has_turned) = (self.direction.opposite(), -strokes, false, true);
                    continue;
                }
                None if at_end && has_turned => {
                    Error::new(Code::NotFound, format!("{goal} has not shown between the two ends of the list"))
                        .with_hint("check the selector, or name another list")
                }
                None if at_end => Error::new(
                    Code::NotFound,
                    format!("the list goes no further {}, and {goal} has not shown", self.direction),
                )
                .with_hint(format!("scroll {}, or check the selector", self.direction.opposite())),
                None if is_last => Error::new(Code::NotFound, format!("{goal} has not shown after {strokes} strokes"))
                    .with_hint("call again to go on from here"),
                None => {
                    let (_, after, progress) = self.once(state).await?;
                    state = after;
                    strokes += 1;
                    at_end = progress == Progress::None;
                    continue;
                }
            };
            return Err(self.ui.explain_by_app_death(&state, whole.fail(&state, error)).await);
        }
    }
}
