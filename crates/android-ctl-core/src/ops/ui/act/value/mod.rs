//! Setting a slider, a spinner or a picker as a person would: touch, look, and touch again until it shows the value.
//!
//! Each kind of widget has a file, which says from one screen what the next move is. This one makes the moves.

mod date;
mod slider;
mod spinner;
mod time;
mod wheel;

use android_ctl_support::text::excerpt;

use crate::{
    android::keys::Key,
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ScreenState, SentAction, Ui, mention},
        route::Input,
    },
    screen::{Match, Node, Role, Screen, Selector},
    types::{Category, Code, Error, Info, Outcome, Point, Result, Risk, Verification},
};

const MOST_MOVES: usize = 150;
/// A widget that looks the same after so many moves takes none.
const MOST_IDLE_MOVES: usize = 8;

operation! {
    /// Set a slider, a spinner, or one of Android's number, date and time pickers, and read it back.
    ///
    /// It uses touches, so the app sees other values on the way. A dialog's OK button is not tapped. A slider needs the
    /// helper route, and a date picker must name its months in English or by number.
    ///
    /// Keywords: slider, seekbar, seek bar, date picker, time picker, number picker, dropdown, rating, pick date.
    SetValue as set_value {
        /// A ref, label or selector, such as role=slider or class=DatePicker.
        target: String,
        /// A number within a slider's range, the text of a choice, a date as 2027-03-15, or a time as 19:45.
        value: String,
    }
}

/// A view, on one screen.
#[derive(Clone, Copy)]
struct Part<'a> {
    screen: &'a Screen,
    at: usize,
}

impl<'a> Part<'a> {
    fn node(self) -> &'a Node {
        &self.screen.nodes[self.at]
    }

    /// The views within it that show.
    fn parts(self) -> impl Iterator<Item = Self> {
        (self.at + 1..self.node().end).map(move |at| Self { at, ..self }).filter(|part| part.node().is_visible())
    }

    fn by_id(self, id: &str) -> Option<Self> {
        self.parts().find(|part| part.node().short_id() == id)
    }

    fn is_a(self, class: &str) -> bool {
        self.node().class.ends_with(class)
    }

    fn tap(self, times: u32) -> Move {
        Move::Touch(self.at, self.node().bounds.center(), vec![Input::Tap(self.node().bounds.center()); times as usize])
    }

    /// Moves the rows of a list by most of its height, to reveal those below or above.
    fn scroll(self, is_down: bool) -> Move {
        let finger = if is_down { super::Direction::Up } else { super::Direction::Down };
        let (from, to) = finger.across(self.node().bounds, self.node().bounds.height() * 3 / 4);
        Move::Touch(self.at, from, vec![Input::Slide(from, to)])
    }

    /// What changes when a move has any effect on it.
    fn appearance(self) -> Vec<(String, String, bool, i32)> {
        let facts = |node: &Node| (node.text.clone(), node.description.clone(), node.checked, node.bounds.top);
        self.screen.nodes[self.at..self.node().end].iter().map(facts).collect()
    }
}

enum Move {
    /// The widget shows the value.
    Done,
    /// Input that starts at a point of a view.
    Touch(usize, Point, Vec<Input>),
    /// The list that was opened must be closed before this error.
    BackOut(Error),
}

trait Widget: Send {
    /// `widget` is `None` while another window hides it.
    fn next_move(&mut self, state: &ScreenState, widget: Option<Part>) -> Result<Move>;
}

fn gone() -> Error {
    Error::new(Code::NotFound, "it is no longer on the screen")
}

fn unknown_layout(what: &str) -> Error {
    Error::new(Code::Unsupported, format!("this {what} is not laid out as Android's own are"))
        .with_hint("read the screen, and tap its parts")
}

type Maker = fn(&str) -> Result<Box<dyn Widget>>;

fn maker_for(part: Part) -> Option<Maker> {
    Some(match part {
        _ if part.node().is_slider() => |value| Ok(Box::new(slider::Slider::to(value)?)),
        _ if part.is_a("Spinner") => |value| Ok(Box::new(spinner::Spinner::to(value))),
        _ if part.is_a("NumberPicker") => |value| Ok(Box::new(wheel::NumberPicker::to(value))),
        _ if part.is_a("DatePicker") || part.is_a("CalendarView") => |value| Ok(Box::new(date::Date::parse(value)?)),
        _ if part.is_a("TimePicker") => |value| Ok(Box::new(time::Time::parse(value)?)),
        _ => return None,
    })
}

/// The widget that was matched, or that holds what was; or else the only one within that.
fn widget_for(state: &ScreenState, selector: &Selector) -> Result<(usize, Maker)> {
    let found = state.locate_control(selector, |role| matches!(role, Role::Slider | Role::Select))?;
    let screen = state.screen()?;
    let widget = |part: Part| maker_for(part).map(|maker| (part.at, maker));
    let inside: Vec<_> = Part { screen, at: found.scope() }.parts().filter_map(widget).collect();
    let only = inside.first().filter(|(first, _)| inside.iter().all(|(at, _)| *at < screen.nodes[*first].end));
    let around = screen.self_and_ancestors(found.scope()).find_map(|at| widget(Part { screen, at }));
    let name = mention(&screen.describe(found));
    match around.or(only.copied()) {
        Some((at, _)) if screen.nodes[at].disabled => Err(Error::new(Code::Disabled, format!("{name} is disabled"))),
        Some(widget) => Ok(widget),
        None => Err(Error::invalid(format!("{name} is not one slider, spinner or picker"))
            .with_hint("for a field use fill, and for a switch set_checked")),
    }
}

/// What `old` has become. A dialog can change its size around a picker.
fn find_again<'a>(state: &'a ScreenState, old: &Node) -> Option<Part<'a>> {
    let screen = state.screen.as_ref().ok()?;
    let is_alike = |node: &Node| (&node.class, &node.id) == (&old.class, &old.id) && node.bounds.overlaps(old.bounds);
    let alike = (0..screen.nodes.len()).map(|at| Part { screen, at }).filter(|part| is_alike(part.node()));
    alike.max_by_key(|part| part.node().bounds.intersection(old.bounds).area())
}

impl Operation for SetValue {
    type Output = Effect;
    const INFO: Info = Info::new("set_value", Category::Input, Risk::Interact).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let selector = Selector::parse(&self.target)?;
        let ui = Ui::acting(cx).await?;
        let purpose = format!("set {selector} to {}", excerpt(&self.value));
        let (mut state, (at, make)) =
            ui.wait_for_target(&selector, &purpose, |state| widget_for(state, &selector)).await?;
        let mut widget = make(self.value.trim())?;
        let mut node = state.screen()?.nodes[at].clone();
        let mut whole = SentAction::on(state.clone(), purpose);
        if state.is_partly_under_keyboard(node.bounds) {
            ui.dismiss_keyboard(&state, &whole.action, &state.key_receiver()).await?;
            let (uncovered, (at, _)) = ui.read_until(|state| widget_for(state, &selector)).await?;
            node = uncovered.screen()?.nodes[at].clone();
            state = uncovered;
        }
        let mut seen = Vec::new();
        loop {
            let part = find_again(&state, &node);
            let is_stuck = seen.len() == MOST_MOVES
                || seen.last_chunk::<MOST_IDLE_MOVES>().is_some_and(|last| last.iter().all(|each| *each == last[0]));
            let next = match widget.next_move(&state, part) {
                Ok(Move::Touch(..)) if is_stuck => Err(Error::new(Code::NotApplied, "it does not take that value")),
                next => next,
            };
            let (receiver, inputs) = match next {
                Ok(Move::Done) => {
                    whole.element = part.map(|part| part.screen.describe(Match::whole(part.at)));
                    return Ok(whole.outcome(&state, Verification::StateReadBack));
                }
                Ok(Move::Touch(at, point, inputs)) => {
                    state.check_reaches(Match::whole(at), point)?;
                    let screen = state.screen()?;
                    seen.push(Part { screen, at: screen.nodes[at].root }.appearance());
                    (state.touch_receiver(point), inputs)
                }
                Ok(Move::BackOut(error)) => {
                    ui.send(&whole.action, &state.key_receiver(), &[Input::Keys(vec![Key::BACK])]).await?;
                    return Err(whole.fail(&ui.observe(&whole, &Expectation::NONE).await?, error));
                }
                Err(error) if cx.has_sent() => {
                    return Err(whole.fail(&state, error.noting(format!("that was to {}", whole.action))));
                }
                Err(error) => return Err(error),
            };
            ui.send(&whole.action, &receiver, &inputs).await?;
            state = ui.observe(&SentAction::on(state, whole.action.clone()), &Expectation::NONE).await?;
        }
    }
}
