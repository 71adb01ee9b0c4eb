//! From the helper's windows to one tree: the window in front, the others from the top down, and then toasts.

use std::sync::Arc;

use super::{
    Reply,
    schema::{
        self, node_state,
        window_part::{BESIDE, FRONT},
    },
};
use crate::{
    android::uiautomator,
    screen::{Node, TOAST_CLASS, Tree},
    types::{HelperFailure, Rect, Result},
};

const MAX_DEPTH: usize = 501;

impl Reply {
    /// Besides the window in front, only the windows and toasts of apps that are `shown` are kept.
    pub(crate) fn take_tree(&mut self, toast_area: Option<Rect>, is_shown: impl Fn(&str) -> bool) -> Result<Tree> {
        let Some(schema::Scene { mut windows, names, toasts }) = self.scene.take() else {
            return Err(self.unreadable.as_ref().map_or_else(garbled, schema::Refusal::error));
        };
        windows.retain(|window| !window.nodes.is_empty());
        windows.sort_by_key(|window| window.part != FRONT);
        if windows.first().is_none_or(|window| window.part != FRONT) {
            return Err(uiautomator::no_window());
        }
        let names: Vec<Arc<str>> = [String::new()].into_iter().chain(names).map(Arc::from).collect();
        let mut nodes = Vec::new();
        for window in windows {
            let root = nodes.len();
            add_window(&mut nodes, window, &names)?;
            if root > 0 && !nodes[root..].iter().all(|node| is_shown(&node.package)) {
                nodes.truncate(root);
            }
        }
        for toast in toasts.into_iter().filter(|toast| is_shown(&toast.package)) {
            nodes.push(Node {
                root: nodes.len(),
                end: nodes.len() + 1,
                class: TOAST_CLASS.into(),
                package: toast.package.into(),
                text: toast.text,
                // Its event does not say where it is, and it may have gone from the list of windows.
                bounds: toast_area.unwrap_or(Rect { left: 0, top: 0, right: 1, bottom: 1 }),
                ..Node::default()
            });
        }
        Ok(Tree::of(nodes))
    }
}

fn garbled() -> crate::types::Error {
    HelperFailure::Failed.error("sent a screen that makes no sense")
}

fn add_window(nodes: &mut Vec<Node>, window: schema::Window, names: &[Arc<str>]) -> Result<()> {
    let root = nodes.len();
    // The nodes whose descendants are still coming, the outermost first.
    let mut open: Vec<usize> = Vec::new();
    for mut given in window.nodes {
        let index = nodes.len();
        let depth = given.depth as usize;
        if depth > open.len().min(MAX_DEPTH) || (depth == 0) != (index == root) {
            return Err(garbled());
        }
        for closed in open.drain(depth..) {
            nodes[closed].end = index;
        }
        // Each window has a view with the focus, but keys go only to the one in front.
        if window.part != FRONT {
            given.states &= !node_state::FOCUSED;
        }
        let parent = open.last().copied();
        let is_in_extra_window = ![FRONT, BESIDE].contains(&window.part);
        nodes.push(Node {
            parent,
            root,
            layer: window.layer,
            is_in_extra_window,
            ..node(given, names).ok_or_else(garbled)?
        });
        open.push(index);
    }
    let end = nodes.len();
    for closed in open {
        nodes[closed].end = end;
    }
    Ok(())
}

fn node(given: schema::Node, names: &[Arc<str>]) -> Option<Node> {
    let name = |number: u32| names.get(number as usize).cloned();
    let has = |state: u32| given.states & state != 0;
    // `Node` takes a field whose text equals its hint to be empty, so the two may be equal only if the hint shows.
    let hint = if has(node_state::SHOWS_HINT) {
        given.text.clone()
    } else if given.hint == given.text {
        String::new()
    } else {
        given.hint
    };
    let mut node = Node {
        class: name(given.class)?,
        package: name(given.package)?,
        id: name(given.id)?,
        text: given.text,
        description: given.description,
        hint: Some(hint),
        bounds: Rect::checked([given.left, given.top, given.right, given.bottom]),
        drawing_order: given.drawing_order,
        checkable: has(node_state::CHECKABLE),
        checked: has(node_state::CHECKED),
        clickable: has(node_state::CLICKABLE),
        long_clickable: has(node_state::LONG_CLICKABLE),
        disabled: has(node_state::DISABLED),
        focusable: has(node_state::FOCUSABLE),
        focused: has(node_state::FOCUSED),
        scrollable: has(node_state::SCROLLABLE),
        selected: has(node_state::SELECTED),
        password: has(node_state::PASSWORD),
        ..Node::default()
    };
    node.mask_password();
    node.set_range([given.least, given.most, given.current].map(f32::from_bits));
    Some(node)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use prost::Message;

    use super::*;
    use crate::screen::Screen;

    fn reply(windows: Vec<(u32, Vec<schema::Node>)>) -> Reply {
        let windows = windows
            .into_iter()
            .map(|(part, nodes)| schema::Window { part, layer: part, nodes, ..Default::default() })
            .collect();
        let names = ["android.widget.EditText", "own", "other"].map(String::from).into();
        let toasts = ["own", "other"].map(|app| schema::Toast {
            package: app.into(),
            text: format!("Toast of {app}"),
            shown_at_ms: 0,
        });
        Reply { scene: Some(schema::Scene { windows, names, toasts: toasts.into() }), ..Reply::default() }
    }

    fn text(package: u32, text: &str) -> schema::Node {
        schema::Node { package, text: text.into(), right: 90, bottom: 90, ..schema::Node::default() }
    }

    #[test]
    fn the_window_in_front_comes_first_and_other_apps_can_be_left_out() {
        let windows =
            vec![(BESIDE, vec![text(3, "Chat")]), (BESIDE, vec![text(2, "Menu")]), (FRONT, vec![text(2, "Page")])];
        let tree = reply(windows).take_tree(None, |package| package == "own").unwrap();
        let outline = Screen::live(tree, |_| None, None).outline();
        assert_eq!(outline, "own 90x90\ne1 \"Page\"\nwindow own\ne2 \"Menu\"\nwindow own\ne3 toast \"Toast of own\"");
    }

    #[test]
    fn a_text_that_equals_the_hint_is_a_value_unless_android_says_that_the_hint_shows() {
        for (states, value) in [(0, "Name"), (node_state::SHOWS_HINT, ""), (node_state::PASSWORD, "••••")] {
            let field = schema::Node { class: 1, hint: "Name".into(), states, ..text(2, "Name") };
            let tree = reply(vec![(FRONT, vec![field])]).take_tree(None, |_| false).unwrap();
            assert_eq!(Screen::live(tree, |_| None, None).elements()[0].value.as_deref(), Some(value));
        }
    }

    #[test]
    fn a_field_in_another_window_does_not_have_the_focus() {
        let field = || vec![schema::Node { class: 1, states: node_state::FOCUSED, ..text(2, "x") }];
        let tree =
            reply(vec![(BESIDE, field()), (FRONT, field())]).take_tree(None, |package| package == "own").unwrap();
        let focused: Vec<_> =
            Screen::live(tree, |_| None, None).elements().iter().map(|element| element.focused).collect();
        assert_eq!(focused, [true, false, false]);
    }

    #[test]
    fn a_change_in_another_apps_window_is_no_evidence() {
        let is_significant = |app| {
            let mut ledger = crate::screen::Ledger::default();
            let [before, after] = ["Hello", "Goodbye"].map(|message| {
                let tree = reply(vec![(BESIDE, vec![text(app, message)]), (FRONT, vec![text(2, "Page")])])
                    .take_tree(None, |_| true);
                let mut screen = Screen::live(tree.unwrap(), |_| None, None);
                ledger.assign(&mut screen, None, Default::default());
                screen
            });
            crate::screen::Diff::among(&before, &after, |_| true).words_differ()
        };
        assert_eq!([2, 3].map(is_significant), [true, false]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_reply_causes_a_panic(
            windows in prop::collection::vec((0..4u32, prop::collection::vec((0..3u32, 0..5u32, any::<[i32; 5]>()), 0..5)), 0..4),
            damage in any::<Option<(usize, u8)>>(),
        ) {
            let node = |at: usize, (depth, class, [states, left, top, right, bottom]): (u32, u32, [i32; 5])| {
                schema::Node { depth: (depth + 1).min(at as u32), class, states: states as u32, left, top, right, bottom, ..text(2, "x") }
            };
            let nodes = |nodes: Vec<_>| nodes.into_iter().enumerate().map(|(at, facts)| node(at, facts)).collect();
            let mut bytes = reply(windows.into_iter().map(|(part, given)| (part, nodes(given))).collect()).encode_to_vec();
            let length = bytes.len();
            damage.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
            if let Ok(Ok(tree)) = Reply::decode(&*bytes).map(|mut reply| reply.take_tree(None, |_| true)) {
                let screen = Screen::live(tree, |_| None, None);
                prop_assert!(screen.outline().lines().count() > screen.elements().len());
            }
        }
    }
}
