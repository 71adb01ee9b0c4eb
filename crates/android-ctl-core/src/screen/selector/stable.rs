//! Finding the selector for an element that is least likely to break when its screen changes.

use android_ctl_support::text::quoted;

use super::{Query, Selector, Term};
use crate::{
    screen::{Element, Role, Screen, Target},
    types::Point,
};

const LONGEST_LABEL: usize = 80;
const ANCHORS: usize = 3;

impl Screen {
    /// A selector with no ref that matches only the element, or the layout, at this node.
    ///
    /// An id comes first, then a label, then a neighbour's label, and an index last. The rows of a list share their
    /// ids, even while only one shows, so there a label comes first.
    pub(crate) fn stable_selector(&self, head: usize) -> Option<String> {
        let ids = self.ids_of(head);
        let labels = self.labels_of(head);
        let role = self.owner(head).map(|element| format!("role={}", element.role));
        let alone = if self.is_in_a_row(head) { [&labels, &ids] } else { [&ids, &labels] };
        let bases: Vec<_> = alone.into_iter().flatten().chain(&role).cloned().collect();
        let paired = labels.iter().flat_map(|label| role.iter().chain(&ids).map(move |term| and(label, term)));
        let anchors = self.anchors_of(head);
        let related = anchors.iter().flat_map(|anchor| {
            let terms = ["inside", "right_of", "below"].map(|relation| format!("{relation}={}", quoted(anchor)));
            bases.iter().take(2).flat_map(move |base| terms.clone().map(|term| and(base, &term)))
        });
        let mut options = alone.into_iter().flatten().cloned().chain(paired).chain(related).chain(role.clone());
        options.find(|option| self.heads(option) == [head]).or_else(|| {
            bases.iter().find_map(|base| {
                let index = self.heads(base).iter().position(|other| *other == head)?;
                Some(and(base, &format!("index={index}")))
            })
        })
    }

    pub(crate) fn stable_selector_at(&self, point: Point) -> Option<String> {
        self.stable_selector(self.nameable_at(point)?.node)
    }

    /// The element at a point, unless it matters where in it the point is.
    pub(crate) fn nameable_at(&self, point: Point) -> Option<&Element> {
        let under = self.elements().iter().filter(|element| element.bounds.contains(point) && !element.covered);
        let top = under.min_by_key(|element| {
            (std::cmp::Reverse(self.nodes[element.node].layer), !element.role.is_control(), element.bounds.area())
        })?;
        let is_an_area = matches!(top.role, Role::Slider | Role::Surface | Role::Web | Role::List | Role::Image);
        let is_large = top.bounds.area() > self.size().rect().area() / 4;
        if is_an_area || is_large { None } else { Some(top) }
    }

    pub(crate) fn heads(&self, selector: &str) -> Vec<usize> {
        let found = Selector::parse(selector).and_then(|selector| self.visible(&selector));
        found.unwrap_or_default().iter().map(|found| found.head).collect()
    }

    pub(super) fn is_in_a_row(&self, head: usize) -> bool {
        self.self_and_ancestors(head).skip(1).any(|at| self.nodes[at].holds_rows())
    }

    /// Those of the views on its line of the outline.
    pub(super) fn ids_of(&self, head: usize) -> Vec<String> {
        let own = (head..self.nodes[head].end).filter(|at| self.head(*at) == head);
        let ids = own.map(|at| self.nodes[at].short_id()).filter(|id| !id.is_empty());
        ids.take(ANCHORS).map(|id| Query::default().with("id", id).to_string()).collect()
    }

    fn labels_of(&self, head: usize) -> Vec<String> {
        let labels = self.owner(head).into_iter().flat_map(|element| &element.labels);
        labels.filter(|label| label.len() <= LONGEST_LABEL).take(2).map(|label| as_label(label)).collect()
    }

    /// The labels of what contains it, and of the elements just before it.
    fn anchors_of(&self, head: usize) -> Vec<&str> {
        let around = self.self_and_ancestors(head).skip(1).filter_map(|at| self.owner(at)).take(1);
        let earlier = self.elements().iter().rev().filter(|element| element.node < head).take(ANCHORS);
        let labels = around.chain(earlier).filter_map(|element| element.labels.first());
        labels.map(String::as_str).filter(|label| label.len() <= LONGEST_LABEL).collect()
    }
}

/// Bare, unless it would be read as something else.
pub(super) fn as_label(label: &str) -> String {
    let is_plain = |selector: &Selector| {
        matches!(selector.terms.as_slice(), [Term::Label(read)] if read == label) && !selector.looks_mistyped()
    };
    match Target::parse(label) {
        Ok(Target::Element(selector)) if is_plain(&selector) && !label.contains(char::is_control) => label.to_owned(),
        _ => quoted(label),
    }
}

pub(super) fn and(selector: &str, term: &str) -> String {
    Selector::parse(selector).map_or_else(|_| String::new(), |selector| selector.narrowed(term))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(class: &str, id: &str, text: &str, [left, top]: [i32; 2], inside: &str) -> String {
        let (right, bottom) = if inside.is_empty() { (left + 100, top + 50) } else { (500, top + 50 * 4) };
        let is_clickable = class == "Button";
        format!(
            r#"<node class="{class}" resource-id="{id}" text="{text}" package="a" clickable="{is_clickable}" bounds="[{left},{top}][{right},{bottom}]">{inside}</node>"#
        )
    }

    #[test]
    fn an_id_beats_a_label_which_beats_a_neighbour_which_beats_an_index() {
        let rows = [("Ann", 100), ("Bob", 150)].map(|(name, top)| {
            node("TextView", "sender", name, [0, top], "") + &node("Button", "delete", "Delete", [200, top], "")
        });
        let parts = [
            node("Button", "a:id/ok", "Fine", [0, 0], ""),
            node("Button", "", "e3", [100, 0], ""),
            node("Button", "", "1,2", [200, 0], ""),
            node("ListView", "", "", [0, 100], &rows.concat()),
            node("Button", "", "Same", [0, 50], ""),
            node("Button", "", "Same", [0, 50], "").replace("[100,100]", "[90,100]"),
        ];
        let dump = format!("<hierarchy>{}</hierarchy>", node("FrameLayout", "", "", [0, 0], &parts.concat()));
        let screen = Screen::parse(dump.as_bytes()).unwrap();
        let buttons = screen.elements().iter().filter(|element| element.role == Role::Button);
        let found: Vec<_> = buttons.map(|button| screen.stable_selector(button.node).unwrap()).collect();
        let deletes = [r#""Delete" right_of="Ann""#, r#""Delete" right_of="Bob""#];
        assert_eq!(found[..5], [&["id=ok", r#""e3""#, r#""1,2""#][..], &deletes].concat());
        assert_eq!(screen.heads(&found[6]), [screen.elements().last().unwrap().node]);
        assert_eq!(screen.stable_selector_at(Point { x: 5, y: 5 }).unwrap(), "id=ok");
        assert_eq!(screen.stable_selector_at(Point { x: 450, y: 190 }), None);
    }
}
