//! Reaching an element with a remote control.

use std::collections::HashSet;

use crate::{
    android::keys::Key,
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ScreenState, SentAction, Ui, mention},
        route::Input,
    },
    screen::{Element, Match, Screen, Selector},
    types::{Category, Code, Error, Info, Outcome, Rect, Result, Risk, Verification},
};

const MAX_PRESSES: usize = 40;

operation! {
    /// Move the focus to an element with the D-pad, as a TV remote does.
    ///
    /// It reads the screen after each press, and gives up after 40. It does not press the centre key.
    ///
    /// Keywords: remote control, TV navigation.
    Focus as focus {
        /// A ref, label or selector.
        target: String,
    }
}

impl Operation for Focus {
    type Output = Effect;
    const INFO: Info = Info::new("focus", Category::Input, Risk::Interact).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let selector = Selector::parse(&self.target)?;
        let ui = Ui::acting(cx).await?;
        let (before, found) = ui.read_until(|state| state.locate_enabled(&selector)).await?;
        let (after, element) = ui.move_focus(before.clone(), found, "stop there").await?;
        let action = format!("focus {}", mention(&element));
        Ok(SentAction { element: Some(element), ..SentAction::on(before, action) }
            .outcome(&after, Verification::StateReadBack))
    }
}

impl Ui<'_> {
    /// Presses arrow keys until the target has the focus, and returns the screen and the target at that point.
    /// `purpose` is the whole action, since a person who approves the first key approves that.
    pub(super) async fn move_focus(
        &self,
        mut state: ScreenState,
        mut found: Match,
        purpose: &str,
    ) -> Result<(ScreenState, Element)> {
        state.check_awake()?;
        let target = state.screen()?.describe(found);
        let unreachable = |why: &str| {
            Error::new(Code::Unsupported, format!("the D-pad cannot reach {}: {why}", mention(&target)))
                .with_hint("tap it with dpad set to false")
        };
        let by_ref = Selector::parse(target.reference.as_deref().ok_or_else(|| unreachable("it is only a layout"))?)?;
        let name = if state.is_a_pin_key(Some(&target), target.bounds.center()) {
            "a key".to_owned()
        } else {
            mention(&target)
        };
        // The app decides where each key leads, so a move that brought us back here is not tried again.
        let mut tried = HashSet::new();
        loop {
            let screen = state.screen()?;
            let goal = focusable(screen, found).ok_or_else(|| unreachable("it cannot take the focus"))?;
            let current = screen.nodes.iter().rposition(|node| node.focused && node.is_visible());
            if screen.nodes[goal].focused && current == Some(goal) {
                let element = screen.describe(found);
                return Ok((state, element));
            }
            let from = current.map(|at| screen.nodes[at].bounds);
            let to = screen.nodes[goal].bounds;
            let untried = keys_towards(from, to).into_iter().find(|key| tried.insert((from, to, *key)));
            let Some(key) = untried.filter(|_| tried.len() <= MAX_PRESSES) else {
                return Err(unreachable("no way there was found"));
            };
            let action = format!("move the focus to {name} with arrow keys, then {purpose}");
            self.send(&action, &state.key_receiver().keeping_refs(), &[Input::Keys(vec![key])]).await?;
            state = self.observe(&SentAction::on(state, action), &Expectation::NONE).await?;
            found = state.locate(&by_ref).map_err(|error| error.noting("the focus was being moved to it"))?;
        }
    }
}

/// The node that holds the focus on a target's behalf.
fn focusable(screen: &Screen, found: Match) -> Option<usize> {
    // The focus of a list or a page would say nothing about one text in it.
    let holder = screen.self_and_ancestors(found.node).find(|at| screen.nodes[*at].focusable)?;
    let is_own = holder >= found.head || screen.nodes[holder].takes_touches() && !screen.nodes[holder].scrollable;
    is_own.then_some(holder)
}

/// Every arrow key, the most promising first. Rows come first, as TV screens are laid out in them.
fn keys_towards(from: Option<Rect>, to: Rect) -> [Key; 4] {
    let Some(from) = from else { return [Key::DOWN, Key::RIGHT, Key::UP, Key::LEFT] };
    let vertical = if to.center().y > from.center().y { [Key::DOWN, Key::UP] } else { [Key::UP, Key::DOWN] };
    let horizontal = if to.center().x > from.center().x { [Key::RIGHT, Key::LEFT] } else { [Key::LEFT, Key::RIGHT] };
    let (first, second) = if to.is_level_with(from) { (horizontal, vertical) } else { (vertical, horizontal) };
    [first[0], second[0], second[1], first[1]]
}
