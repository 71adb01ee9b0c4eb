//! What lies under a sheet, a scrim or a stacked page of the same window.

use super::{Node, Role, Screen, grouping, tree::children};
use crate::Rect;

/// A dump of many large views could otherwise make the search quadratic.
const MOST_COVERS: usize = 32;

impl Screen {
    /// Takes out the pages that lie under another, and marks what still shows under a scrim or a sheet.
    pub(super) fn resolve_layers(&mut self) {
        let is_large = |node: &Node| node.bounds.area() * 4 >= self.nodes[node.root].bounds.area();
        let takes_all_touches = |node: &Node| node.takes_touches() && !node.is_field() || node.is_list();
        let nodes = self.nodes.iter().enumerate();
        let covers = nodes.filter(|(_, node)| node.is_visible() && is_large(node) && takes_all_touches(node));
        let (mut covered, mut buried) = (Vec::new(), Vec::new());
        for (cover, node) in covers.take(MOST_COVERS) {
            for (own, other) in self.branches_beside(cover) {
                let under = (other..self.nodes[other].end).filter(|at| self.nodes[*at].is_visible());
                if self.is_stacked_on(own, other) && (node.is_list() || cover == own) {
                    buried.extend(under.map(|at| (at, cover)));
                } else if !node.is_list() && self.is_drawn_after(own, other).unwrap_or(own > other) {
                    let is_hidden = |at: &usize| {
                        node.bounds.encloses(self.nodes[*at].bounds) && !self.is_background_of(cover, *at, own)
                    };
                    covered.extend(under.filter(is_hidden).map(|at| (at, cover)));
                }
            }
        }
        for (at, cover) in covered.iter().chain(&buried) {
            self.nodes[*at].covered_by = Some(*cover);
        }
        if !buried.is_empty() {
            buried.iter().for_each(|(at, _)| self.nodes[*at].bounds = Rect::default());
            (self.elements, self.owners) = grouping::group(&self.nodes);
        }
        for element in &mut self.elements {
            // A player takes its touches through a clear view over its surface.
            element.covered = self.nodes[element.node].covered_by.is_some() && element.role != Role::Surface;
        }
    }

    /// Each branch that leads to `node`, with each of that branch's siblings.
    fn branches_beside(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.lineage(node).flat_map(move |own| {
            let siblings = self.nodes[own].parent.into_iter().flat_map(|parent| children(&self.nodes, parent));
            siblings.filter(move |other| *other != own).map(move |other| (own, other))
        })
    }

    /// A navigator keeps each page in a container of one kind and size. A clear layer has nothing in it.
    fn is_stacked_on(&self, own: usize, other: usize) -> bool {
        let (upper, lower) = (&self.nodes[own], &self.nodes[other]);
        self.is_drawn_after(own, other) == Some(true)
            && (upper.bounds, &upper.class) == (lower.bounds, &lower.class)
            && upper.end > own + 1
    }

    /// Of two siblings. `None` if the dump does not say.
    pub(super) fn is_drawn_after(&self, node: usize, other: usize) -> Option<bool> {
        let (order, other) = (self.nodes[node].drawing_order, self.nodes[other].drawing_order);
        (order != other && order.min(other) > 0).then_some(order > other)
    }
}
