//! Ways into private parsers, for the targets in `fuzz/`.

use std::path::Path;

use crate::{
    configuration::project,
    engine::helper::frames::Frames,
    screen::{Diff, LastInput, Ledger, Screen},
};

/// Does with each screen what an action would, and returns how many elements they had.
pub fn follow(screens: impl IntoIterator<Item = Screen>) -> usize {
    let (mut ledger, mut last, mut elements) = (Ledger::default(), None::<Screen>, 0);
    for mut screen in screens {
        ledger.assign(&mut screen, None, LastInput::Other);
        _ = (screen.outline(), screen.has_pin_pad(), screen.is_undescribed());
        for element in screen.elements().iter().take(3) {
            _ = screen.stable_selector_at(element.bounds.center());
        }
        if let Some(diff) = last.as_ref().map(|last| Diff::among(last, &screen, |_| true)) {
            _ = (diff.controls_differ(), diff.words_differ(), diff.is_another_page());
        }
        elements += screen.elements().len();
        last = Some(screen);
    }
    elements
}

/// The screens in what a helper printed after its mark.
pub fn screens_from_a_helper(output: &[u8]) -> Vec<Screen> {
    let mut frames = Frames::new(String::new());
    frames.received.extend(output);
    let trees = std::iter::from_fn(|| frames.pop().ok()?).flat_map(|mut reply| reply.take_tree(None, |_| true));
    trees.map(|tree| Screen::live(tree, |_| None, None)).collect()
}

/// The package of a project's app.
pub fn app_of(project: &Path) -> Option<String> {
    project::find_app(project, None).ok().map(|app| app.package)
}
