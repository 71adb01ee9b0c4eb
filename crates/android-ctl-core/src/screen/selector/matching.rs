//! Finding what a selector matches on a screen.

use std::collections::HashSet;

use android_ctl_support::text::{closest, word};

use super::{
    Match, Pattern, Property, Selector, State, Term,
    label::{Strictness, loose},
    xpath,
};
use crate::{
    screen::{Node, Role, Screen, tree::short_id},
    types::Result,
};

type NodeTest<'a> = Box<dyn Fn(usize, &Node) -> bool + 'a>;

impl Screen {
    /// The matches that are on the screen, in the outline's order.
    pub(crate) fn visible(&self, selector: &Selector) -> Result<Vec<Match>> {
        let mut found = self.candidates(selector, true)?;
        let mut direction = None;
        for (relation, anchor) in &selector.relations {
            let anchors = self.visible(anchor)?;
            found = relation.keep_related(self, found, &anchors)?;
            direction = direction.or(relation.is_direction().then_some((relation, anchors)));
        }
        let is_in_sight = |found: &Match| self.nodes[found.head].covered_by.is_none();
        if found.iter().any(is_in_sight) {
            found.retain(is_in_sight);
        }
        let is_preferred = |found: &Match| self.owner(found.head).is_some_and(|e| Some(e.role) == selector.preferred);
        if selector.index.is_none() && found.iter().any(is_preferred) {
            found.retain(is_preferred);
        }
        // What other selectors have chosen is not chosen among again.
        if selector.terms.iter().all(|term| term.selectors().is_empty()) {
            self.keep_best(&mut found);
        }
        if found.iter().all(|found| self.owners[found.head].is_some()) {
            found.sort_by_key(|found| self.owners[found.head]);
        }
        let Some(index) = selector.index else {
            return match direction {
                Some((relation, anchors)) => Ok(relation.keep_nearest(self, found, &anchors)),
                None => Ok(found),
            };
        };
        let at = if index < 0 { index.saturating_add(found.len() as i64) } else { index };
        Ok(Vec::from_iter(usize::try_from(at).ok().and_then(|at| found.get(at)).copied()))
    }

    /// A match that the app has laid out beyond the visible area, or on a page under the one that shows.
    pub(crate) fn hidden_match(&self, selector: &Selector) -> Option<&Node> {
        if selector.nested().next().is_some() || selector.index.is_some() {
            return None;
        }
        let found = self.candidates(selector, false).ok()?;
        found.iter().map(|found| &self.nodes[found.head]).min_by_key(|node| node.covered_by.is_some())
    }

    /// For a selector that matches nothing: whether `label=` would where it has `text=`.
    pub(crate) fn has_it_as_a_description(&self, selector: &Selector) -> bool {
        selector.by_label().is_some_and(|other| self.visible(&other).is_ok_and(|found| !found.is_empty()))
    }

    /// A selector that matches only the one at `position` among the matches of `selector`.
    pub(crate) fn unique_selector(&self, selector: &Selector, position: usize, found: Match) -> String {
        let element = self.describe(found);
        let id = self.nodes[found.head].short_id();
        let options =
            [format!("id={}", word(id)), format!("role={}", element.role)].map(|term| selector.narrowed(&term));
        let is_alone = |option: &String| {
            let matches = Selector::parse(option).and_then(|narrower| self.visible(&narrower));
            matches.is_ok_and(|matches| matches.iter().map(|other| other.head).eq([found.head]))
        };
        let nth = || selector.narrowed(&format!("index={position}"));
        options.into_iter().skip(usize::from(id.is_empty())).find(is_alone).unwrap_or_else(nth)
    }

    /// A label on the screen that the caller may have meant.
    pub(crate) fn near_miss(&self, selector: &Selector) -> Option<&str> {
        let wording = selector.wording()?;
        let labels =
            || self.elements.iter().flat_map(|element| &element.labels).map(String::as_str).filter(|l| l.len() < 200);
        let part = loose(wording);
        // "Item 4" is another row than "Item 40", and no misspelling of it.
        let letters = |text: &str| text.replace(char::is_numeric, "");
        let has_rows = self.nodes.iter().any(|node| node.scrollable);
        labels()
            .find(|label| loose(label).contains(&part))
            .or_else(|| closest(wording, labels()))
            .filter(|l| *l != wording && !(has_rows && letters(l) == letters(wording)))
    }

    /// An id on the screen that the caller may have meant.
    pub(crate) fn near_id(&self, selector: &Selector) -> Option<&str> {
        let given = selector.id()?;
        let shown = || self.nodes.iter().filter(|node| node.is_visible() && !node.id.is_empty());
        if shown().any(|node| node.short_id() == given || *node.id == *given) {
            return None;
        }
        let (ids, wanted) = (|| shown().map(Node::short_id), short_id(given).to_lowercase());
        closest(&wanted, ids()).or_else(|| ids().find(|id| id.to_lowercase().contains(&wanted)))
    }

    fn candidates(&self, selector: &Selector, visible: bool) -> Result<Vec<Match>> {
        let has_label = selector.terms.iter().any(|term| matches!(term, Term::Label(_)));
        // Layouts are matched only when asked for by name; otherwise they would crowd out every element.
        let names_a_node = selector.terms.iter().any(|term| match term {
            Term::Text(property, _) => *property != Property::Package,
            Term::Label(_) | Term::XPath(_) | Term::Maestro(..) | Term::Any(_) | Term::ParentOf(_) => true,
            Term::Ref(_) | Term::Role(_) | Term::State(..) | Term::HasText(..) => false,
        });
        let eligible = |head: &usize| match self.owner(*head) {
            Some(element) => visible && element.node == *head,
            None => names_a_node && self.nodes[*head].is_visible() == visible,
        };
        let narrow = |mut found: Vec<Match>, strictness, by_labels: bool| -> Result<Vec<Match>> {
            for term in selector.terms.iter().filter(|term| matches!(term, Term::Label(_)) == by_labels) {
                let hits = self.hits(term, strictness, selector.reads_typed_text)?;
                found.retain_mut(|found| {
                    let Some(hit) = hits[found.head] else { return false };
                    found.node = found.node.max(hit.node);
                    found.view = found.view.max(hit.view);
                    true
                });
            }
            Ok(found)
        };
        let all = (0..self.nodes.len()).filter(eligible).map(Match::whole).collect();
        let all = narrow(all, Strictness::Exact, false)?;
        for strictness in Strictness::ALL.into_iter().take(if has_label { Strictness::ALL.len() } else { 1 }) {
            let mut found = narrow(all.clone(), strictness, true)?;
            if !found.is_empty() {
                found.retain(|found| selector.terms.iter().all(|term| self.passes_filter(term, *found)));
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    fn passes_filter(&self, term: &Term, found: Match) -> bool {
        let Term::HasText(pattern, wanted) = term else { return true };
        self.texts_within(found.scope()).any(|text| pattern.matches(text)) == *wanted
    }

    /// For each head, the first of `matches` on its line.
    fn by_head(&self, matches: impl IntoIterator<Item = Match>) -> Vec<Option<Match>> {
        let mut hits = vec![None; self.nodes.len()];
        for found in matches {
            hits[found.head].get_or_insert(found);
        }
        hits
    }

    /// For each head, the first node on its line of which `term` holds.
    fn hits(&self, term: &Term, strictness: Strictness, reads_typed_text: bool) -> Result<Vec<Option<Match>>> {
        let holds: NodeTest = match term {
            Term::Any(all) => {
                let each = all.iter().map(|one| self.visible(one)).collect::<Result<Vec<_>>>()?;
                return Ok(self.by_head(each.concat()));
            }
            Term::ParentOf(child) => {
                let parents = self.visible(child)?.into_iter().filter_map(|found| self.nodes[found.scope()].parent);
                return Ok(self.by_head(parents.map(|node| Match { head: self.head(node), node, view: Some(node) })));
            }
            Term::HasText(..) => Box::new(|_, _| true),
            Term::Ref(name) => {
                Box::new(move |at, _| self.owner(at).is_some_and(|e| e.reference.as_ref() == Some(name)))
            }
            Term::Label(label) if strictness == Strictness::Value => {
                let is_like = strictness.to(label);
                Box::new(move |at, node| {
                    let is_named = self.owner(at).is_some_and(|element| !element.labels.is_empty());
                    node.is_field()
                        && !node.password
                        && (reads_typed_text || !node.focused || !is_named)
                        && is_like(node.value())
                })
            }
            Term::Label(label) => {
                let is_like = strictness.to(label);
                let id = label.strip_prefix('#').filter(|_| strictness == Strictness::Loose);
                Box::new(move |_, node| {
                    readable(node).any(&is_like) || id.is_some_and(|id| !id.is_empty() && id == node.short_id())
                })
            }
            Term::Text(property, pattern) => Box::new(move |_, node| property.holds(node, pattern)),
            Term::Role(role) => Box::new(move |at, node| {
                self.owner(at).map(|element| element.role).or_else(|| Role::of(node)).unwrap_or(Role::Group) == *role
            }),
            Term::State(state, wanted) => {
                Box::new(move |at, _| self.head(at) == at && self.state(at, *state) == Some(*wanted))
            }
            Term::XPath(path) => {
                let selected: HashSet<usize> = xpath::select(&self.nodes, path)?;
                Box::new(move |at, _| selected.contains(&at))
            }
            Term::Maestro(selector, _) => {
                let first = selector.first(&self.nodes);
                Box::new(move |at, _| first == Some(at))
            }
        };
        let names_a_view =
            matches!(term, Term::Text(Property::Id | Property::Class, _) | Term::XPath(_) | Term::Maestro(..));
        let hit = |(node, _)| Match { head: self.head(node), node, view: names_a_view.then_some(node) };
        Ok(self.by_head(self.nodes.iter().enumerate().filter(|(at, node)| holds(*at, node)).map(hit)))
    }

    /// `None` for what cannot be checked, so that `checked=false` finds only switches that are off.
    fn state(&self, head: usize, state: State) -> Option<bool> {
        let node = &self.nodes[head];
        let element = self.owner(head);
        Some(match state {
            State::Checked => element.map_or(node.checkable.then_some(node.checked), |element| element.checked)?,
            State::Focused => element.map_or(node.focused, |element| element.focused),
            State::Selected => element.map_or(node.selected, |element| element.selected),
            State::Enabled => !node.disabled,
            State::Clickable => node.clickable,
            State::Scrollable => node.scrollable,
            State::Password => node.password,
        })
    }

    /// A control beats inert text, and a wrapper that repeats the label of what it contains gives way to that.
    fn keep_best(&self, found: &mut Vec<Match>) {
        let is_control = |found: &Match| self.owner(found.head).is_some_and(|element| element.role.is_control());
        if found.iter().any(is_control) {
            found.retain(is_control);
        }
        let wraps = |outer: &Match, inner: &Match| {
            let (around, within) = (&self.nodes[outer.head], &self.nodes[inner.head]);
            let label = |found: &Match| self.owner(found.head).and_then(|element| element.labels.first());
            inner.head < around.end
                && (around.bounds == within.bounds || label(outer).is_some() && label(outer) == label(inner))
        };
        let followers = found.iter().skip(1).map(Some).chain([None]);
        let kept = found.iter().zip(followers).filter(|(outer, next)| !next.is_some_and(|inner| wraps(outer, inner)));
        *found = kept.map(|(found, _)| *found).collect();
    }
}

/// A node's labels, and its text when that may be the hint of an empty field.
fn readable(node: &Node) -> impl Iterator<Item = &str> {
    node.labels().chain((node.is_field() && node.hint.is_none()).then_some(node.text.as_str()))
}

impl Pattern {
    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(wanted) => text == wanted,
            Self::Contains(part) => loose(text).contains(part),
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}

impl Property {
    fn holds(self, node: &Node, pattern: &Pattern) -> bool {
        let matches = |text: &str| pattern.matches(text);
        // The outline trims its texts.
        let matches_shown = |text: &str| matches(text) || text.trim() != text && matches(text.trim());
        let is_exact = matches!(pattern, Pattern::Exact(_));
        match self {
            Self::Label => readable(node).any(matches),
            Self::Text => matches_shown(&node.text),
            Self::Description => matches_shown(&node.description),
            Self::Hint => node.hint.as_deref().is_some_and(matches_shown),
            Self::Id => matches(node.short_id()) || is_exact && matches(&node.id),
            Self::Class => matches(node.short_class()) || matches(&node.class),
            Self::Package => matches(&node.package),
        }
    }
}
