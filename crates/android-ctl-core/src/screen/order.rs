//! The order in which a screen is read, and the windows that are left out of it.

use super::{Node, SYSTEM_UI, Tree, tree::children};
use crate::types::Rect;

/// Every node, each before its descendants. Compose lists a top bar after the content that scrolls under it.
pub(super) fn reading_order(nodes: &[Node]) -> Vec<usize> {
    if !nodes.iter().enumerate().any(|(at, node)| node.end > at + 1 && node.is_virtual_group()) {
        return (0..nodes.len()).collect();
    }
    // The top and the bottom of the texts in each node.
    let mut spans: Vec<Option<(i32, i32)>> = vec![None; nodes.len()];
    let join =
        |one: Option<(i32, i32)>, other| one.into_iter().chain(other).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    for (at, node) in nodes.iter().enumerate().rev() {
        let is_read = node.is_visible() && (node.labels().next().is_some() || node.is_field());
        spans[at] = join(spans[at], is_read.then_some((node.bounds.top, node.bounds.bottom)));
        if let Some(parent) = node.parent {
            spans[parent] = join(spans[parent], spans[at]);
        }
    }
    let mut pending: Vec<_> = (0..nodes.len()).rev().filter(|at| nodes[*at].parent.is_none()).collect();
    let mut order = Vec::with_capacity(nodes.len());
    while let Some(at) = pending.pop() {
        order.push(at);
        let mut bars = Vec::new();
        let mut rest = Vec::new();
        let mut above = None;
        for child in children(nodes, at) {
            let is_bar = spans[child].zip(above).is_some_and(|((_, bottom), (top, _))| bottom <= top);
            if is_bar && nodes[at].is_virtual_group() {
                bars.push(child)
            } else {
                rest.push(child)
            }
            above = join(above, spans[child]);
        }
        pending.extend(rest.into_iter().rev().chain(bars));
    }
    order
}

impl Tree {
    pub(crate) fn without_bars(mut self) -> Self {
        let is_bar = bar_test(&self.nodes);
        let in_bars: Vec<_> = (0..self.nodes.len()).filter(|at| is_bar(&self.nodes[self.nodes[*at].root])).collect();
        for at in in_bars {
            self.nodes[at].bounds = Rect::default();
        }
        self
    }

    /// uiautomator2 and Appium dump the system's bars too, and sometimes before the app's window.
    pub(super) fn move_bars_last(&mut self) {
        let is_bar = bar_test(&self.nodes);
        let first_other = self.nodes.iter().position(|node| node.parent.is_none() && !is_bar(node)).unwrap_or(0);
        if first_other > 0 {
            let count = self.nodes.len();
            let moved = |at: usize| (at + count - first_other) % count;
            self.nodes.rotate_left(first_other);
            for node in &mut self.nodes {
                node.parent = node.parent.map(moved);
                node.root = moved(node.root);
                node.end = moved(node.end - 1) + 1;
            }
        }
    }
}

/// Tells whether the root of a window is a system bar.
fn bar_test(nodes: &[Node]) -> impl Fn(&Node) -> bool + use<> {
    let largest = nodes.iter().filter(|node| node.parent.is_none()).map(|root| root.bounds.area()).max().unwrap_or(0);
    move |root| &*root.package == SYSTEM_UI && root.bounds.area() * 8 < largest
}
