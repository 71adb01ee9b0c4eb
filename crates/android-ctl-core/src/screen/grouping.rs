//! Turning nodes into elements: layouts are dropped, and a row's texts are merged into the row.

use std::collections::HashSet;

use super::{Element, Node, Role, order::reading_order};

/// With more texts than this, a touchable view is a page or a map, and each text keeps its own line.
const MAX_MERGED: usize = 8;
/// How many nodes are searched for the words of the one that contains them.
const MAX_SEARCHED: usize = 200;

/// What lies inside a node, not counting the inside of anything that has its own line.
#[derive(Clone, Copy, Default)]
struct Contents {
    texts: usize,
    /// Switches that take no touch themselves, because their row does.
    passive_toggles: usize,
    independent: usize,
    /// A control with the node's own bounds, which makes the node a mere wrapper.
    filled_by_control: bool,
    /// A list or a web page, at any depth.
    has_page: bool,
}

/// The elements, and for each node the element that shows it.
pub(super) fn group(nodes: &[Node]) -> (Vec<Element>, Vec<Option<usize>>) {
    let roles: Vec<_> = nodes.iter().map(|node| Role::of(node).filter(|_| node.is_visible())).collect();
    let contents = contents_of(nodes, &roles);
    let mut elements: Vec<Element> = Vec::with_capacity(roles.iter().flatten().count());
    let mut owners = vec![None; nodes.len()];
    // For each node: the innermost element around it, and whether that one merges what it contains.
    let mut around: Vec<Option<(usize, bool)>> = vec![None; nodes.len()];
    for index in reading_order(nodes) {
        let node = &nodes[index];
        let outer = node.parent.and_then(|parent| around[parent]);
        around[index] = outer;
        if !node.is_visible() {
            continue;
        }
        let role = roles[index];
        if let Some((at, true)) = outer {
            let element = &mut elements[at];
            let is_rows_toggle = is_passive_toggle(node, role)
                && element.role == Role::Button
                && contents[element.node].passive_toggles == 1;
            if let Some(role) = role.filter(|_| is_rows_toggle) {
                element.role = role;
                element.class = node.class.as_ref().into();
                element.checked = Some(node.checked);
            }
            if is_rows_toggle || !is_independent(node, role) && !is_passive_toggle(node, role) {
                element.merge(node);
                owners[index] = Some(at);
                continue;
            }
        }
        if let Some((role, merges)) = own_line(nodes, index, role, contents[index]) {
            let parent = outer.map(|(at, _)| at);
            let depth = parent.map_or(0, |at| elements[at].depth + 1);
            let reference = Some(format!("e{}", elements.len() + 1));
            owners[index] = Some(elements.len());
            around[index] = Some((elements.len(), merges));
            elements.push(Element { reference, depth, parent, ..Element::new(index, node, role) });
        }
    }
    describe_lists(nodes, &mut elements);
    (elements, owners)
}

fn is_passive_toggle(node: &Node, role: Option<Role>) -> bool {
    role.is_some_and(Role::is_toggle) && !node.takes_touches()
}

/// Whether a node keeps its own line inside a row.
fn is_independent(node: &Node, role: Option<Role>) -> bool {
    match role {
        None => false,
        // A marker on a map is a stop of its own for a screen reader; a text view is focusable only as a marquee.
        Some(Role::Text | Role::Image) => node.focusable && !node.class.ends_with("TextView"),
        Some(role) if role == Role::Button || role.is_toggle() => node.takes_touches(),
        Some(_) => true,
    }
}

fn contents_of(nodes: &[Node], roles: &[Option<Role>]) -> Vec<Contents> {
    let mut contents = vec![Contents::default(); nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let Some(parent) = node.parent else { continue };
        let role = roles[index];
        let inner = contents[index];
        let outer = &mut contents[parent];
        let is_control = role.is_some_and(Role::is_control) && node.takes_touches();
        outer.filled_by_control |= (is_control || inner.filled_by_control) && node.bounds == nodes[parent].bounds;
        outer.has_page |= inner.has_page || matches!(role, Some(Role::List | Role::Web));
        if is_independent(node, role) {
            outer.independent += 1;
        } else {
            outer.texts += inner.texts + usize::from(role.is_some() && node.labels().next().is_some());
            outer.passive_toggles += inner.passive_toggles + usize::from(is_passive_toggle(node, role));
            outer.independent += inner.independent;
        }
    }
    contents
}

/// The role of a node that gets a line, and whether the texts inside join that line.
fn own_line(nodes: &[Node], index: usize, role: Option<Role>, inside: Contents) -> Option<(Role, bool)> {
    let node = &nodes[index];
    let few_texts = inside.texts <= MAX_MERGED;
    let only_texts = few_texts && inside.texts > 0 && inside.independent + inside.passive_toggles == 0;
    let is_page = node.holds_rows() || ["ScrollView", "ViewPager"].iter().any(|name| node.class.ends_with(name));
    let is_row = node.parent.is_some_and(|parent| nodes[parent].holds_rows() || node.focusable && !is_page);
    let has_label = || node.labels().next().is_some();
    let fills_window = node.bounds.area() * 4 > nodes[node.root].bounds.area() * 3;
    match role {
        Some(Role::Button) if inside.filled_by_control && inside.texts == 0 && !has_label() => None,
        // A page is clickable only so that touches do not reach the one below.
        Some(Role::Button) if inside.has_page && fills_window && !has_label() => None,
        Some(Role::Text) if inside.texts + inside.independent > 1 && repeats_its_content(nodes, index) => None,
        // Older React Native makes a touchable only focusable.
        Some(Role::Text) if &*node.class == "android.view.ViewGroup" && node.focusable && only_texts => {
            Some((Role::Button, true))
        }
        Some(role) if role.is_control() => Some((role, few_texts)),
        // Compose and Material take away the click of the tab that is selected.
        None | Some(Role::Text)
            if node.selected && node.focusable && (only_texts || role.is_some()) && node.text.is_empty() =>
        {
            Some((Role::Button, few_texts))
        }
        Some(role @ (Role::Text | Role::Image)) => Some((role, only_texts)),
        Some(role) => Some((role, false)),
        None => (is_row && only_texts).then_some((Role::Text, true)),
    }
}

/// A web page gives a dialog or a region the text of all that is in it.
fn repeats_its_content(nodes: &[Node], index: usize) -> bool {
    let node = &nodes[index];
    let inside = nodes[index + 1..node.end].iter().take(MAX_SEARCHED).filter(|inner| inner.is_visible());
    let words = || inside.flat_map(Node::labels).flat_map(str::split_whitespace).collect::<HashSet<_>>();
    let is_candidate = node.is_virtual_group() && node.description.is_empty() && !node.selected;
    is_candidate && node.text.split_whitespace().collect::<HashSet<_>>().is_subset(&words())
}

/// A dump does not say which way a list can scroll, but a row that touches an edge and is the shortest has been cut.
fn describe_lists(nodes: &[Node], elements: &mut [Element]) {
    let mut rows: Vec<Vec<usize>> = vec![Vec::new(); elements.len()];
    for (at, element) in elements.iter().enumerate() {
        if let Some(list) = element.parent.filter(|list| elements[*list].role == Role::List) {
            rows[list].push(at);
        }
    }
    for (list, rows) in rows.iter().enumerate() {
        let [first, whole @ .., last] = rows.as_slice() else { continue };
        let area = elements[list].bounds;
        let (first, last) = (&elements[*first], &elements[*last]);
        let is_short = |row: &Element| {
            let alike = whole.iter().map(|at| &elements[*at]).filter(|other| other.role == row.role);
            alike.map(|other| other.bounds.height()).min().is_some_and(|height| row.bounds.height() < height)
        };
        // A page with side margins also has a bottom margin, so content that touches the bottom edge is cut off.
        let page = &nodes[elements[list].node];
        let is_cut = |node: &Node| node.bounds.left > area.left && node.bounds.bottom >= area.bottom;
        let lacks_margin =
            page.class.ends_with("ScrollView") && nodes[elements[list].node..page.end].iter().any(is_cut);
        let more_above = first.bounds.top <= area.top && is_short(first);
        let more_below = last.bounds.bottom >= area.bottom && is_short(last) || lacks_margin;
        let is_one_row = rows.iter().all(|row| elements[*row].bounds.is_level_with(first.bounds));
        let list = &mut elements[list];
        list.horizontal |= is_one_row;
        list.more_above = more_above && !list.horizontal;
        list.more_below = more_below && !list.horizontal;
    }
}
