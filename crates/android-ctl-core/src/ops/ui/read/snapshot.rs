//! The whole screen, or one part of it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    engine::{Context, Operation, operation},
    ops::ui::{
        Notice,
        driver::{ScreenState, Ui, with_notices},
    },
    screen::{Element, Match, Screen, Selector},
    types::{Category, Info, Outcome, Report, Result, Risk, Size},
};

operation! {
    /// Read the screen as an outline, with a ref for each element.
    ///
    /// There is one line for each thing that a person could read or operate. A ref, such as e3, names its element as
    /// a target for as long as that is on the screen.
    ///
    /// Keywords: snapshot, outline, see screen, look, what on screen, current screen, current page, UI tree,
    /// accessibility tree, describe screen, list elements, inspect UI, visible elements, read UI, what showing, what
    /// displayed, dump screen, dump UI, positions, bounds, layout.
    ReadScreen as screen {}
    optional {
        /// Only this element and what is inside it.
        target: String,
        /// Leave out text that is not part of a control.
        controls_only: bool,
        /// Add system bars and the keyboard.
        all_windows: bool,
        /// Add each element's bounds.
        positions: bool,
    }
}

/// A screen as it was read.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Snapshot {
    /// The app whose window is in front.
    pub package: String,
    /// The size of the display.
    pub size: Size,
    /// The elements as text.
    pub outline: String,
    /// The elements, in the outline's order.
    pub elements: Vec<Element>,
    /// The keyboard, dialogs and whatever else the outline does not show.
    pub notices: Vec<Notice>,
}

impl Snapshot {
    /// What `screen` would give, with the same arguments, for a dump that was saved.
    pub fn of_dump(screen: Screen, target: Option<&str>, controls_only: bool, positions: bool) -> Result<Self> {
        let state = ScreenState::of_dump(screen);
        let within = target.map(|target| state.locate(&Selector::parse(target)?)).transpose()?;
        Self::of(&state, within, controls_only, positions)
    }

    fn of(state: &ScreenState, within: Option<Match>, controls_only: bool, positions: bool) -> Result<Self> {
        let screen = state.screen()?;
        let shown = screen.part(within, controls_only);
        Ok(Self {
            package: screen.package().to_owned(),
            size: screen.size(),
            outline: screen.outline_of(&shown, positions),
            elements: shown.into_iter().cloned().collect(),
            notices: state.notices(),
        })
    }
}

impl Operation for ReadScreen {
    type Output = Snapshot;
    const INFO: Info = Info::new("screen", Category::Screen, Risk::Read).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Snapshot>> {
        let selector = self.target.as_deref().map(Selector::parse).transpose()?;
        let mut ui = Ui::reading(cx);
        ui.read_options.all_windows = self.all_windows == Some(true);
        let (state, within) = ui.read_until(|state| selector.as_ref().map(|s| state.locate(s)).transpose()).await?;
        let mut snapshot =
            Snapshot::of(&state, within, self.controls_only == Some(true), self.positions == Some(true))?;
        // A crash dialog speaks for itself.
        if state.obstacle().is_none() {
            snapshot.notices.extend(ui.death_since_last_read(&state).await?);
        }
        let outcome = Outcome::observed(snapshot);
        let is_blank = state.screen()?.elements().iter().all(|element| element.labels.is_empty());
        Ok(if is_blank {
            outcome.with_hint("this app describes little of its screen; take a screenshot")
        } else {
            outcome
        })
    }
}

impl Report for Snapshot {
    fn text(&self) -> String {
        with_notices(&self.outline, &self.notices)
    }
}
