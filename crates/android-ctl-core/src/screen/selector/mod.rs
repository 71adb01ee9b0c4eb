//! Selectors: which elements a caller means.

mod label;
mod landmark;
mod maestro;
mod matching;
mod query;
mod relation;
mod stable;
mod syntax;
#[cfg(feature = "xpath")]
mod xpath;
#[cfg(not(feature = "xpath"))]
mod xpath {
    use std::collections::HashSet;

    use crate::{
        screen::tree::Node,
        types::{Error, Result},
    };

    pub(super) fn checked(_: String) -> Result<String> {
        Err(Error::needs_feature("`xpath=`", "xpath"))
    }

    pub(super) fn select(_: &[Node], path: &str) -> Result<HashSet<usize>> {
        checked(path.to_owned()).map(|_| HashSet::new())
    }
}

use std::fmt;

use android_ctl_support::text::quoted;
use regex::Regex;

pub(crate) use self::landmark::Landmarks;
pub use self::query::Query;
use self::relation::Relation;
use super::Role;

/// All of its terms must hold.
#[derive(Debug, Clone)]
pub(crate) struct Selector {
    /// As the caller wrote it.
    source: String,
    terms: Vec<Term>,
    relations: Vec<(Relation, Selector)>,
    index: Option<i64>,
    preferred: Option<Role>,
    /// Whether a label may be the text that is being typed. A wait for a search result must not match its query.
    reads_typed_text: bool,
}

#[derive(Debug, Clone)]
enum Term {
    Ref(String),
    /// Any text that a person would read, matched ever more loosely until something is found.
    Label(String),
    Text(Property, Pattern),
    Role(Role),
    State(State, bool),
    XPath(String),
    /// With its JSON.
    Maestro(Box<maestro::Maestro>, String),
    /// What any of these matches. With several, it is the first term.
    Any(Vec<Selector>),
    ParentOf(Box<Selector>),
    /// Whether a text in it, at any depth, is to match.
    HasText(Pattern, bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Property {
    Label,
    Text,
    Description,
    Hint,
    Id,
    Class,
    Package,
}

#[derive(Debug, Clone)]
enum Pattern {
    Exact(String),
    /// Holds the text in its loose form.
    Contains(String),
    Regex(Regex),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Enabled,
    Checked,
    Focused,
    Selected,
    Clickable,
    Scrollable,
    Password,
}

/// A node that a selector matched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Match {
    /// The first node of the element that `node` belongs to. For a layout, `node` itself.
    pub(crate) head: usize,
    pub(crate) node: usize,
    /// The one view that is meant, where an id, a class or a path has named it. Otherwise the whole element is.
    pub(crate) view: Option<usize>,
}

impl Match {
    pub(crate) fn whole(node: usize) -> Self {
        Self { head: node, node, view: None }
    }

    /// The outermost node of what is meant.
    pub(crate) fn scope(self) -> usize {
        self.view.unwrap_or(self.head)
    }
}

impl Term {
    fn selectors(&self) -> &[Selector] {
        match self {
            Self::Any(all) => all,
            Self::ParentOf(child) => std::slice::from_ref(child),
            _ => &[],
        }
    }
}

impl Selector {
    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn reference(&self) -> Option<&str> {
        match self.terms.as_slice() {
            [Term::Ref(name)] if self.relations.is_empty() && self.index.is_none_or(|at| matches!(at, 0 | -1)) => {
                Some(name)
            }
            _ => None,
        }
    }

    pub(crate) fn has_a_ref(&self) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Ref(_))) || self.nested().any(Self::has_a_ref)
    }

    fn nested(&self) -> impl Iterator<Item = &Self> {
        self.terms.iter().flat_map(Term::selectors).chain(self.relations.iter().map(|(_, anchor)| anchor))
    }

    fn depth(&self) -> usize {
        self.nested().map(|inner| inner.depth() + 1).max().unwrap_or(0)
    }

    /// Where several match, those of this role beat the rest.
    pub(crate) fn preferring(self, role: Role) -> Self {
        Self { preferred: Some(role), ..self }
    }

    pub(crate) fn prefers(&self, role: Role) -> bool {
        self.preferred == Some(role)
    }

    pub(crate) fn with_typed_text(self) -> Self {
        Self { reads_typed_text: true, ..self }
    }

    /// Whether it names an element only by what a person reads.
    pub(crate) fn is_a_label(&self) -> bool {
        matches!(self.terms.as_slice(), [Term::Label(_)])
    }

    /// The same with `label` for each `text`, if it has any.
    fn by_label(&self) -> Option<Self> {
        let mut other = self.clone();
        let mut has_changed = false;
        for term in &mut other.terms {
            if let Term::Text(property @ Property::Text, _) = term {
                *property = Property::Label;
                has_changed = true;
            }
        }
        has_changed.then_some(other)
    }

    /// Whether it was read as a label, but looks like a term, an id or an XPath.
    pub(crate) fn looks_mistyped(&self) -> bool {
        let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-*~".contains(c));
        matches!(self.terms.as_slice(), [Term::Label(label)] if *label == self.source)
            && (self.source.starts_with("//")
                || self.source.contains(":id/")
                || self.source.split_once('=').is_some_and(|(key, _)| is_key(key)))
    }

    /// The id that it asks for.
    fn id(&self) -> Option<&str> {
        self.terms.iter().find_map(|term| match term {
            Term::Text(Property::Id, Pattern::Exact(id)) => Some(&**id),
            _ => None,
        })
    }

    /// The text that it asks for, by which to suggest a near miss.
    pub(crate) fn wording(&self) -> Option<&str> {
        self.terms.iter().find_map(|term| match term {
            Term::Label(text) | Term::Text(Property::Text | Property::Description, Pattern::Exact(text)) => {
                Some(&**text)
            }
            Term::Maestro(selector, _) => selector.wording(),
            _ => None,
        })
    }

    /// Its source with one more term.
    fn narrowed(&self, term: &str) -> String {
        match self.terms.as_slice() {
            [Term::Label(label)] if *label == self.source => format!("{} {term}", quoted(label)),
            // These take the rest of the line.
            [.., Term::XPath(_) | Term::Maestro(..)] => format!("{term} {}", self.source),
            _ => format!("{} {term}", self.source),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let ([Term::Maestro(_, json)], [], None) = (self.terms.as_slice(), self.relations.as_slice(), self.index) {
            return f.write_str(&android_ctl_support::text::printable(json));
        }
        f.write_str(&self.reference().map_or_else(|| android_ctl_support::text::excerpt(&self.source), str::to_owned))
    }
}

#[cfg(test)]
mod tests;
