//! A spinner opens a list of its choices, in a window of its own.

use android_ctl_support::text::excerpt;

use super::{Move, Part, Widget, gone};
use crate::{
    ops::ui::driver::ScreenState,
    types::{Code, Error, Rect, Result},
};

const MOST_SHOWN: usize = 20;

pub(super) struct Spinner {
    wanted: String,
    stage: Stage,
    /// Every choice that has shown.
    choices: Vec<String>,
    /// The windows that were there before it was tapped.
    earlier_windows: Vec<Rect>,
}

enum Stage {
    Closed,
    /// With the window that had the focus before, and what the list showed before its last move.
    Open {
        window: Option<String>,
        is_going_down: bool,
        shown: Vec<(String, i32)>,
    },
    Chosen,
}

fn focused_window(state: &ScreenState) -> Option<String> {
    state.windows.focus.as_ref().map(|window| window.id.clone())
}

impl Spinner {
    pub(super) fn to(value: &str) -> Self {
        Self { wanted: value.to_owned(), stage: Stage::Closed, choices: Vec::new(), earlier_windows: Vec::new() }
    }

    fn is_shown_by(&self, spinner: Part) -> bool {
        spinner.screen.texts_within(spinner.at).any(|text| text.trim() == self.wanted)
    }
}

impl Widget for Spinner {
    fn next_move(&mut self, state: &ScreenState, widget: Option<Part>) -> Result<Move> {
        let Stage::Open { window, is_going_down, shown } = &mut self.stage else {
            let spinner = widget.ok_or_else(gone)?;
            if self.is_shown_by(spinner) {
                return Ok(Move::Done);
            } else if matches!(self.stage, Stage::Chosen) {
                return Err(Error::new(Code::NotApplied, "the choice was tapped, and the spinner does not show it"));
            }
            self.stage = Stage::Open { window: focused_window(state), is_going_down: true, shown: Vec::new() };
            let roots = spinner.screen.nodes.iter().filter(|node| node.parent.is_none());
            self.earlier_windows = roots.map(|root| root.bounds).collect();
            return Ok(spinner.tap(1));
        };
        // The list of an editable spinner leaves the focus where it was.
        let screen = state.screen()?;
        let has_the_focus = *window != focused_window(state);
        let roots =
            (0..screen.nodes.len()).filter(|at| screen.nodes[*at].parent.is_none()).map(|at| Part { screen, at });
        let mut roots = roots.filter(|root| {
            (root.at == 0) == has_the_focus
                && !self.earlier_windows.contains(&root.node().bounds)
                && root.parts().next().is_some()
        });
        let popup =
            roots.next().ok_or_else(|| Error::new(Code::NotApplied, "the spinner was tapped, and has not opened"))?;
        let rows = || popup.parts().filter(|part| !part.node().text.is_empty());
        if let Some(choice) = rows().find(|row| row.node().text.trim() == self.wanted) {
            self.stage = Stage::Chosen;
            return Ok(choice.tap(1));
        }
        let now: Vec<_> = rows().map(|row| (row.node().text.clone(), row.node().bounds.top)).collect();
        for (text, _) in &now {
            self.choices.extend((!self.choices.contains(text)).then(|| text.clone()));
        }
        let is_at_its_end = std::mem::replace(shown, now) == *shown;
        match popup.parts().find(|part| part.node().scrollable) {
            Some(list) if !is_at_its_end || std::mem::take(is_going_down) => Ok(list.scroll(*is_going_down)),
            _ => {
                let choices: Vec<_> = self.choices.iter().take(MOST_SHOWN).map(|text| excerpt(text)).collect();
                let error = Error::new(Code::NotFound, format!("the spinner has no choice {}", excerpt(&self.wanted)));
                Ok(Move::BackOut(error.with_hint(format!("it has {}", choices.join(", ")))))
            }
        }
    }
}
