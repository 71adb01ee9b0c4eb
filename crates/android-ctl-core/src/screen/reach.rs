//! Where a finger can reach an element without landing on another view of the same window.

use super::{Element, Match, Node, Screen};
use crate::types::{Point, Rect};

/// A thinner strip at the edge of a control may be outside its rounded shape.
const THINNEST_AREA: i32 = 24;
/// A control with this many times the area of one that it encloses is a map, a picture or a card.
const MUCH_LARGER: i64 = 4;

/// Why no part of an element can be touched.
pub(crate) enum Blocked<'a> {
    By(&'a Element),
    /// By a sheet or a page that has no line of its own.
    ByALayer,
    /// By what the caller said lies over the window.
    FromOutside,
}

impl Screen {
    /// The best part of `found` to touch, clear of other controls and of the `outside` areas.
    pub(crate) fn free_area(&self, found: Match, outside: &[Rect]) -> Result<Rect, Blocked<'_>> {
        let whole = self.nodes[found.head].bounds;
        if let Some(cover) = self.nodes[found.head].covered_by
            && self.owner(found.head).is_none_or(|own| own.covered)
        {
            return Err(self.owner(cover).map_or(Blocked::ByALayer, Blocked::By));
        }
        let others = self.controls_over(found.head);
        let above: Vec<_> = others.iter().copied().filter(|other| self.is_above(other.node, found.head)).collect();
        // The view that matched comes first: the middle of a large card can be far from the text that was asked for.
        let areas = [self.nodes[found.node].bounds.intersection(whole), whole];
        let free = |covers: &[&Element], outside: &[Rect]| {
            let covers = || covers.iter().map(|cover| cover.bounds).chain(outside.iter().copied());
            areas.iter().find_map(|area| area.largest_part_outside(covers()))
        };
        // A dump without drawing order may list a control that is on top before the target, so all are avoided first.
        let is_roomy = |area: &Rect| area.width().min(area.height()) >= THINNEST_AREA;
        let choices = [free(&others, outside), free(&above, outside)].into_iter().flatten();
        if let Some(area) = choices.clone().find(is_roomy).or(choices.clone().next()) {
            return Ok(area);
        }
        match above.iter().max_by_key(|cover| cover.bounds.intersection(whole).area()) {
            Some(largest) if free(&above, &[]).is_none() => Err(Blocked::By(largest)),
            _ => Err(Blocked::FromOutside),
        }
    }

    /// The control of the same window that would take a touch at `point` in place of `found` or what is inside it.
    pub(crate) fn control_over(&self, found: Match, point: Point) -> Option<&Element> {
        let is_outside = |other: &Element| !(found.head..self.nodes[found.head].end).contains(&other.node);
        let mut others = self.controls_over(found.head).into_iter();
        others.find(|other| other.bounds.contains(point) && is_outside(other) && self.is_above(other.node, found.head))
    }

    /// The areas of the windows that lie over an element's own. For the one in front, the window manager says that.
    pub(crate) fn windows_over(&self, found: Match) -> impl Iterator<Item = Rect> {
        let own = &self.nodes[found.head];
        let others = self.nodes.iter().filter(|node| own.root != 0 && node.parent.is_none() && node.layer > own.layer);
        others.map(|root| root.bounds)
    }

    /// The controls that share some of a node's area, and would do something else than it does.
    fn controls_over(&self, head: usize) -> Vec<&Element> {
        let target = &self.nodes[head];
        let is_inert = !self.owner(head).is_some_and(|element| element.role.is_control());
        let own_labels = self.owner(head).map_or(&[][..], |element| &element.labels);
        let says_the_same =
            |other: &Element| own_labels.is_empty() || other.labels.iter().all(|label| own_labels.contains(label));
        let competes = |other: &&Element| {
            let node = &self.nodes[other.node];
            let is_inside = (head..target.end).contains(&other.node);
            // A control that fills the target, or a blank one laid over a caption, is how the target takes touches.
            let acts_for_it = is_inside && node.bounds.encloses(target.bounds) && (is_inert || says_the_same(other))
                || is_inert && other.labels.is_empty() && self.is_small(node.bounds);
            // A list takes the touches that no row wants. Its bounds often reach under a bar, so it counts only if it
            // is known to be drawn on top.
            let is_list_above = node.is_list()
                && self
                    .branches(other.node, head)
                    .is_some_and(|(own, targets)| self.is_drawn_after(own, targets) == Some(true));
            (other.role.is_control() && node.takes_touches() || is_list_above)
                && !other.covered
                && node.root == target.root
                && node.bounds.overlaps(target.bounds)
                && !(other.node..node.end).contains(&head)
                && !acts_for_it
        };
        self.elements.iter().filter(competes).collect()
    }

    fn is_backdrop(&self, node: usize) -> bool {
        let node = &self.nodes[node];
        node.class.ends_with("ImageView")
            && node.labels().next().is_none()
            && node.bounds.width() == self.window().width()
            && self.is_small(node.bounds)
    }

    fn is_small(&self, area: Rect) -> bool {
        area.area() < self.window().area() / 4
    }

    /// Virtual nodes are listed in the order in which they are read, so a back button comes before the map under it.
    /// Compose and Flutter leave out what a scrim covers. A web page does not, so there a scrim still counts.
    pub(super) fn is_background_of(&self, node: usize, target: usize, branch: usize) -> bool {
        let (large, small) = (self.nodes[node].bounds, self.nodes[target].bounds);
        let hosts = || self.self_and_ancestors(branch).skip(1).map(|at| &self.nodes[at]);
        let page = hosts().find(|host| host.short_class() == "WebView");
        let is_virtual = page.is_some() || hosts().any(Node::is_virtual_group);
        is_virtual
            && large.encloses(small)
            && large.area() >= MUCH_LARGER * small.area()
            && !page.is_some_and(|page| large.encloses(page.bounds))
    }

    /// The two children of the innermost common ancestor that lead to each. `None` if one contains the other.
    fn branches(&self, node: usize, target: usize) -> Option<(usize, usize)> {
        let branch = |from: usize, other: usize| {
            self.self_and_ancestors(from).take_while(|at| !(*at..self.nodes[*at].end).contains(&other)).last()
        };
        branch(node, target).zip(branch(target, node))
    }

    fn is_above(&self, node: usize, target: usize) -> bool {
        let Some((branch, targets)) = self.branches(node, target) else { return true };
        match self.is_drawn_after(branch, targets) {
            Some(is_after) => is_after,
            _ if self.is_background_of(node, target, branch) => false,
            // The order in a dump is mostly the order of drawing, but launchers list a dock's backdrop after its icons.
            _ => branch > targets && !(self.is_backdrop(node) && branch == node),
        }
    }
}
