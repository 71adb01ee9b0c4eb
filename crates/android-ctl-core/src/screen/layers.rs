//! What lies under a sheet, a scrim or a stacked page of the same window.

use super::{Node, Role, Screen, grouping, tree::children};
use crate::types::Rect;

/// A dump of many large views could otherwise make the search quadratic.
const MAX_COVERS: usize = 32;

impl Screen {
    /// Takes out the pages that lie under another, and marks what still shows under a scrim or a sheet.
    pub(super) fn resolve_layers(&mut self) {
        let takes_all_touches = |node: &Node| node.takes_touches() && !node.is_field() || node.is_list();
        let nodes = self.nodes.iter().enumerate().filter(|(_, node)| node.is_visible() && takes_all_touches(node));
        let covers = nodes.filter(|(at, _)| self.is_large(*at) || self.is_a_low_sheet(*at));
        // Pairs of a node and its cover. A covered node still shows, and a buried one is on a page that does not.
        let mut covered = Vec::new();
        let mut buried = Vec::new();
        for (cover, node) in covers.take(MAX_COVERS) {
            let is_large = self.is_large(cover);
            // A low sheet covers only where the dump says so, which spares the last rows of a long list the rest.
            let may_cover = |(own, other): &(usize, usize)| is_large || self.is_drawn_after(*own, *other) == Some(true);
            for (own, other) in self.branches_beside(cover).filter(may_cover) {
                let under = (other..self.nodes[other].end).filter(|at| self.nodes[*at].is_visible());
                let is_the_page =
                    cover == own || node.is_list() && node.bounds.area() * 3 >= self.nodes[own].bounds.area() * 2;
                // Lists reach under bars and rows lie over pictures, so those cover only where the dump says so.
                let is_likely_above = own > other && !node.is_list();
                if is_large && is_the_page && self.is_stacked_on(own, other) {
                    buried.extend(under.map(|at| (at, cover)));
                } else if self.is_drawn_after(own, other).unwrap_or(is_likely_above) {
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
            for (at, _) in buried {
                self.nodes[at].bounds = Rect::default();
            }
            (self.elements, self.owners) = grouping::group(&self.nodes);
        }
        for element in &mut self.elements {
            // A player takes its touches through a clear view over its surface.
            element.covered = self.nodes[element.node].covered_by.is_some() && element.role != Role::Surface;
        }
    }

    fn is_large(&self, node: usize) -> bool {
        self.nodes[node].bounds.area() * 4 >= self.nodes[self.nodes[node].root].bounds.area()
    }

    /// Whether it has content, is as wide as its window, and stands on the bottom of it.
    fn is_a_low_sheet(&self, at: usize) -> bool {
        let node = &self.nodes[at];
        let window = self.nodes[node.root].bounds;
        node.end > at + 1
            && node.bounds.width() == window.width()
            && window.bottom - node.bounds.bottom <= window.height() / 10
    }

    /// Each branch that leads to `node`, with each of that branch's siblings.
    fn branches_beside(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.self_and_ancestors(node).flat_map(move |own| {
            let siblings = self.nodes[own].parent.into_iter().flat_map(|parent| children(&self.nodes, parent));
            siblings.filter(move |other| *other != own).map(move |other| (own, other))
        })
    }

    /// Whether `own` is a page stacked on `other`. A navigator keeps its pages in containers of one class and size. An
    /// empty container is a transparent layer, and not a page.
    fn is_stacked_on(&self, own: usize, other: usize) -> bool {
        let (upper, lower) = (&self.nodes[own], &self.nodes[other]);
        self.is_drawn_after(own, other) == Some(true)
            && (upper.bounds, &upper.class) == (lower.bounds, &lower.class)
            && upper.end > own + 1
    }

    /// Whether `node` is drawn after its sibling `other`. `None` if the dump does not say.
    pub(super) fn is_drawn_after(&self, node: usize, other: usize) -> Option<bool> {
        let (order, other) = (self.nodes[node].drawing_order, self.nodes[other].drawing_order);
        (order != other && order.min(other) > 0).then_some(order > other)
    }
}
