//! A screen as data: parsed, grouped into elements, outlined, searched and compared. Nothing here touches a device.

mod caption;
mod diff;
mod element;
mod grouping;
mod layers;
mod live_text;
mod order;
mod outline;
mod reach;
mod react_native;
mod refs;
mod role;
mod secret;
mod selector;
mod target;
mod tree;
mod view;
mod xml;

pub(crate) use self::{
    diff::Diff,
    reach::Blocked,
    react_native::ShownError,
    refs::{LastInput, Ledger, RefStatus},
    secret::{CAPITAL_MASK, Secret},
    selector::{Landmarks, Match, Selector},
    target::Target,
    tree::{Node, TOAST_CLASS, Tree},
};
pub use self::{element::Element, role::Role, selector::Query, view::View};
use crate::types::{Rect, Result, Size};

pub(crate) const SYSTEM_UI: &str = "com.android.systemui";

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
        if let Some(secret) = secret {
            for node in &mut tree.nodes {
                secret.hide_in(node);
            }
        }
        let reported = display(tree.rotated);
        Self::from_tree(tree, reported)
    }

    fn from_tree(mut tree: Tree, reported: Option<Size>) -> Self {
        let size = tree.clip(reported);
        tree.mark_menu_items();
        let (elements, owners) = grouping::group(&tree.nodes);
        let last_ref = elements.len() as u64;
        let mut screen = Self {
            nodes: tree.nodes,
            last_ref,
            uncertain_refs: Vec::new(),
            elements,
            owners,
            size,
            page: 0,
            damaged_text: tree.damaged_text,
        };
        screen.resolve_layers();
        screen
    }

    /// Without the status and navigation bars, which a dump from uiautomator2 or Appium can have.
    #[must_use]
    pub fn without_system_bars(self) -> Self {
        let tree = Tree { nodes: self.nodes, damaged_text: self.damaged_text, ..Tree::default() };
        Self::from_tree(tree.without_bars(), Some(self.size))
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
        let selector = Selector::parse(selector)?.with_typed_text();
        let matches = self.visible(&selector)?;
        Ok(matches.iter().map(|found| self.describe_exactly(*found)).collect())
    }

    /// Whether some bytes were not UTF-8, and stand as U+FFFD in the text.
    pub(crate) fn has_damaged_text(&self) -> bool {
        self.damaged_text
    }

    /// Whether the app draws what it shows without describing it, as a game does, or a web page that is still loading.
    pub(crate) fn is_undescribed(&self) -> bool {
        let is_blank_page = |(at, page): (usize, &Element)| {
            page.role == Role::Web
                && page.bounds.area() > self.window().area() / 2
                && !self.elements[at + 1..]
                    .iter()
                    .any(|inner| inner.node < self.nodes[page.node].end && inner.role != Role::Web)
        };
        self.elements.iter().all(|element| element.role == Role::Surface)
            || self.elements.iter().enumerate().any(is_blank_page)
    }

    /// What `old`, an element of `before`, has become. If its ref has gone, as on a new page, it is matched by role, id
    /// and label.
    pub(crate) fn counterpart(&self, before: &Self, old: &Element) -> Option<&Element> {
        let by_ref = self.elements.iter().find(|new| new.reference.is_some() && new.reference == old.reference);
        by_ref.or_else(|| {
            let label = before.owner(old.node).and_then(|element| element.labels.first());
            let is_alike = |other: &&Element| {
                (other.role, &other.id, &other.package, other.labels.first())
                    == (old.role, &old.id, &old.package, label)
            };
            let earlier: Vec<_> = before.elements.iter().filter(is_alike).collect();
            let now: Vec<_> = self.elements.iter().filter(is_alike).collect();
            match earlier.iter().position(|other| other.node == old.node) {
                Some(at) if earlier.len() == now.len() => Some(now[at]),
                _ => now.into_iter().find(|new| new.bounds == old.bounds),
            }
        })
    }

    pub(crate) fn focused_field(&self) -> Option<&Element> {
        self.elements.iter().find(|element| element.role == Role::Field && element.focused)
    }

    pub(crate) fn page(&self) -> u64 {
        self.page
    }

    /// A key that changes with the page, the record that it shows and the states of its switches.
    pub(crate) fn state_key(&self) -> String {
        let switches = self.elements.iter().filter_map(|element| element.checked);
        format!("{} {}", self.page, switches.map(|is_on| if is_on { '1' } else { '0' }).collect::<String>())
    }

    pub(crate) fn window(&self) -> Rect {
        self.nodes.first().map(|root| root.bounds).unwrap_or_default()
    }

    /// `node`, then the nodes that contain it.
    pub(crate) fn self_and_ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |at| self.nodes[*at].parent)
    }

    /// The element whose line of the outline shows `node`.
    pub(crate) fn owner(&self, node: usize) -> Option<&Element> {
        self.owners[node].map(|at| &self.elements[at])
    }

    /// The first node of the element that shows `node`, or `node` itself if none does.
    fn head(&self, node: usize) -> usize {
        self.owner(node).map_or(node, |element| element.node)
    }

    /// What matched. A layout, or a node that is off the screen, has no ref.
    pub(crate) fn describe(&self, found: Match) -> Element {
        let mut element = self.owner(found.head).cloned().unwrap_or_else(|| {
            let node = &self.nodes[found.head];
            Element::new(found.head, node, Role::of(node).unwrap_or(Role::Group))
        });
        if element.value.is_none()
            && let Some(label) = self.nodes[found.node].labels().next()
        {
            label.clone_into(&mut element.text);
        }
        element
    }

    /// As [`Self::describe`], but with the id, class and bounds of the view that is meant, if one is.
    pub(crate) fn describe_exactly(&self, found: Match) -> Element {
        let element = self.describe(found);
        let Some(view) = found.view.map(|at| &self.nodes[at]) else { return element };
        let id = (!view.id.is_empty()).then(|| view.id.as_ref().into());
        Element { id, class: view.class.as_ref().into(), bounds: view.bounds, ..element }
    }

    /// The labels and values that show in a view and in all the views within it.
    pub(crate) fn texts_within(&self, node: usize) -> impl Iterator<Item = &str> {
        let shown = self.nodes[node..self.nodes[node].end].iter().filter(|node| node.is_visible());
        shown.flat_map(|node| node.labels().chain(node.is_field().then(|| node.value())))
    }
}

#[cfg(test)]
mod tests;
