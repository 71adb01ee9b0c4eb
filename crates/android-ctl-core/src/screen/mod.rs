//! A screen as data: parsed, grouped into elements, outlined, searched and compared. Nothing here touches a device.

mod diff;
mod element;
mod grouping;
mod live_text;
mod outline;
mod reach;
mod refs;
mod role;
mod secret;
mod selector;
mod tree;
mod xml;

pub(crate) use self::{
    diff::Diff,
    reach::Blocked,
    refs::{Fate, Ledger},
    secret::Secret,
    selector::{Match, Selector},
    tree::{Node, TOAST_CLASS, Tree},
};
pub use self::{element::Element, role::Role, selector::Query};
use crate::{Rect, Result, Size};

/// One dump of a screen: what `uiautomator dump`, uiautomator2 or Appium wrote.
#[derive(Debug, Clone)]
pub struct Screen {
    /// In document order, so a node's descendants follow it.
    pub(crate) nodes: Vec<Node>,
    elements: Vec<Element>,
    /// For each node, the element whose line shows it.
    owners: Vec<Option<usize>>,
    size: Size,
    /// Which of the ledger's pages this is.
    page: u64,
    last_ref: u64,
    uncertain_refs: Vec<u64>,
    damaged_text: bool,
}

impl Screen {
    /// The size of the largest dump that is read: 32 MiB.
    pub const LARGEST_DUMP: usize = 32 << 20;

    /// Reads a dump of at most 100,000 nodes, nested at most 500 deep. Its refs count from `e1`, and mean nothing to
    /// a device.
    pub fn parse(dump: &[u8]) -> Result<Self> {
        Ok(Self::from_tree(Tree::parse(dump)?, None))
    }

    /// From a device whose display is `display(is_rotated)`. Text that holds `secret` is masked.
    pub(crate) fn live(mut tree: Tree, display: impl Fn(bool) -> Option<Size>, secret: Option<&Secret>) -> Self {
        secret.into_iter().for_each(|secret| tree.nodes.iter_mut().for_each(|node| secret.hide_in(node)));
        let reported = display(tree.rotated);
        Self::from_tree(tree, reported)
    }

    fn from_tree(mut tree: Tree, reported: Option<Size>) -> Self {
        let size = tree.clip(reported);
        tree.mark_menu_items();
        let (elements, owners) = grouping::group(&tree.nodes);
        let last_ref = elements.len() as u64;
        Self {
            nodes: tree.nodes,
            last_ref,
            uncertain_refs: Vec::new(),
            elements,
            owners,
            size,
            page: 0,
            damaged_text: tree.damaged_text,
        }
    }

    /// The app whose window this is.
    pub fn package(&self) -> &str {
        self.nodes.first().map_or("", |root| &root.package)
    }

    /// The size of the display. For a file, that is as far as its nodes reach.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Everything that a person could read or operate, in the outline's order.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// The elements on screen that a selector or a ref matches.
    pub fn find(&self, selector: &str) -> Result<Vec<Element>> {
        Ok(self.visible(&Selector::parse(selector)?)?.iter().map(|found| self.describe(*found)).collect())
    }

    /// Whether some bytes were not UTF-8, and stand as U+FFFD in the text.
    pub(crate) fn has_damaged_text(&self) -> bool {
        self.damaged_text
    }

    pub(crate) fn focused_field(&self) -> Option<&Element> {
        self.elements.iter().find(|element| element.role == Role::Field && element.focused)
    }

    pub(crate) fn window(&self) -> Rect {
        self.nodes.first().map(|root| root.bounds).unwrap_or_default()
    }

    /// `node`, then the nodes that contain it.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |at| self.nodes[*at].parent)
    }

    pub(crate) fn owner(&self, node: usize) -> Option<&Element> {
        self.owners[node].map(|at| &self.elements[at])
    }

    /// The node that stands for everything on the same line as `node`.
    fn head(&self, node: usize) -> usize {
        self.owner(node).map_or(node, |element| element.node)
    }

    /// What matched. A layout, or a node that is off the screen, has no ref.
    pub(crate) fn describe(&self, found: Match) -> Element {
        let mut element = self.owner(found.head).cloned().unwrap_or_else(|| {
            let node = &self.nodes[found.head];
            Element::new(found.head, node, Role::of(node).unwrap_or(Role::Group))
        });
        if let (None, Some(label)) = (&element.value, self.nodes[found.node].labels().next()) {
            label.clone_into(&mut element.text);
        }
        element
    }

    pub(crate) fn bounds_of(&self, found: Match, selector: &Selector) -> Rect {
        if selector.means_a_view() { self.nodes[found.node].bounds } else { self.describe(found).bounds }
    }

    /// The labels and values that show in a view and in all the views within it.
    pub(crate) fn texts_within(&self, node: usize) -> impl Iterator<Item = &str> {
        let shown = self.nodes[node..self.nodes[node].end].iter().filter(|node| node.is_visible());
        shown.flat_map(|node| node.labels().chain(node.is_field().then(|| node.value())))
    }
}

#[cfg(test)]
mod tests;
