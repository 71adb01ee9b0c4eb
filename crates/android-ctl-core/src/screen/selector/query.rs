//! Building one selector from others, and from text that must not be read as syntax.

use std::fmt;

use super::{
    Pattern, Relation, Selector, Term,
    syntax::{TermKey, name_of},
};
use crate::screen::Target;

/// A selector, built in steps. `Display` gives the text that any operation takes.
///
/// Building never fails: a selector that is malformed stays so, and the call that uses it says why.
///
/// ```
/// use android_ctl_core::ui::Query;
///
/// let row = Query::from("id=row").with("has", "Ann");
/// assert_eq!(row.child("Delete").to_string(), "label=Delete inside=(id=row has=(label=Ann))");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Query(String);

impl<S: AsRef<str>> From<S> for Query {
    /// A ref, a label or terms. Two numbers are a label here, and not a point.
    fn from(source: S) -> Self {
        match Target::parse(source.as_ref()) {
            Ok(Target::Point(_) | Target::ImagePoint(..)) => Self::default().with("label", source.as_ref().trim()),
            _ => Self(source.as_ref().to_owned()),
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Query {
    /// What is wrong with it, if anything, on any screen.
    pub fn check(&self) -> crate::types::Result<()> {
        Selector::parse(&self.0).map(drop)
    }

    /// Adds a term whose value is taken as it stands. `key` is such as `id`, `text*` (contains) or `text~` (regex).
    #[must_use]
    pub fn with(&self, key: &str, value: &str) -> Self {
        self.with_index_enclosed().and(&format!("{key}={}", serde_json::Value::from(value)))
    }

    /// Adds a term such as `below` or `has`, whose value is another selector.
    #[must_use]
    pub fn related(&self, key: &str, anchor: impl Into<Self>) -> Self {
        self.with_index_enclosed().and_related(key, anchor.into())
    }

    /// What `inner` matches inside this, at any depth.
    #[must_use]
    pub fn child(&self, inner: impl Into<Self>) -> Self {
        inner.into().and_related(name_of(TermKey::Relation(Relation::Inside)), self.clone())
    }

    /// What `other` matches on the same line of the outline as this, or elsewhere inside its parent.
    #[must_use]
    pub fn sibling(&self, other: impl Into<Self>) -> Self {
        other.into().and_related(name_of(TermKey::Relation(Relation::SiblingOf)), self.clone())
    }

    /// The view that holds each match.
    #[must_use]
    pub fn parent(&self) -> Self {
        Self::default().and_related(name_of(TermKey::ParentOf), self.clone())
    }

    /// What this matches, and what `other` does.
    #[must_use]
    pub fn or(&self, other: impl Into<Self>) -> Self {
        self.and_related(name_of(TermKey::Or), other.into())
    }

    /// As [`nth`](Self::nth), but always among exactly the elements that this matches.
    #[must_use]
    pub fn item(&self, index: i64) -> Self {
        // With a direction, an index counts among all that lie that way, and not only among the nearest.
        let has_direction = |selector: Selector| selector.relations.iter().any(|(relation, _)| relation.is_direction());
        if Selector::parse(&self.0).is_ok_and(has_direction) { self.enclosed().nth(index) } else { self.nth(index) }
    }

    /// One of the matches, from 0. From the end, it is -1.
    #[must_use]
    pub fn nth(&self, index: i64) -> Self {
        let Ok(mut selector) = Selector::parse(&self.0) else { return self.clone() };
        selector.index = Some(match (selector.index, index) {
            (None, _) => index,
            // What has an index matches one element at most, which is its own first and last.
            (Some(earlier), 0 | -1) => earlier,
            (Some(_), _) => i64::MAX,
        });
        Self(selector.to_terms())
    }

    /// An index counts among the matches of all terms, so a further term would move it to another element.
    fn with_index_enclosed(&self) -> Self {
        match Selector::parse(&self.0) {
            Ok(Selector { index: Some(_), .. }) => self.enclosed(),
            _ => self.clone(),
        }
    }

    fn enclosed(&self) -> Self {
        Self::default().and_related(name_of(TermKey::Is), self.clone())
    }

    fn and_related(&self, key: &str, anchor: Self) -> Self {
        match Selector::parse(&anchor.0) {
            Ok(anchor) => self.and(&format!("{key}=({})", anchor.to_terms())),
            Err(_) => anchor,
        }
    }

    fn and(&self, term: &str) -> Self {
        let joined = match Selector::parse(&self.0) {
            Ok(selector) => format!("{} {term}", selector.to_terms()),
            Err(_) if self.0.is_empty() => term.to_owned(),
            Err(_) => return self.clone(),
        };
        // On its own, a term with an unknown key would be a label.
        match Selector::parse(&format!("enabled=true {term}")) {
            Ok(_) => Self(Selector::parse(&joined).map_or(joined, |selector| selector.to_terms())),
            Err(_) => Self(format!("label=\"\" {term}")),
        }
    }
}

impl Selector {
    /// As terms alone, so that more can follow.
    fn to_terms(&self) -> String {
        let terms = self.terms.iter().map(|term| match term {
            Term::Ref(name) => format!("ref={name}"),
            Term::Label(label) => format!("label={}", literal(label)),
            Term::Text(property, pattern) => pattern.as_term(TermKey::Property(*property)),
            Term::HasText(pattern, wanted) => pattern.as_term(TermKey::HasText(*wanted)),
            Term::Any(all) => format!("is=({})", all.iter().map(Self::to_terms).collect::<Vec<_>>().join(") or=(")),
            Term::ParentOf(child) => format!("parent_of=({})", child.to_terms()),
            Term::Role(role) => format!("role={role}"),
            Term::State(state, wanted) => format!("{}={wanted}", name_of(TermKey::State(*state))),
            Term::XPath(path) => format!("xpath={}", serde_json::Value::from(path.as_str())),
            Term::Maestro(_, json) => format!("maestro={}", serde_json::Value::from(json.as_str())),
        });
        let relations = self
            .relations
            .iter()
            .map(|(relation, anchor)| format!("{}=({})", name_of(TermKey::Relation(*relation)), anchor.to_terms()));
        let index = self.index.map(|index| format!("index={index}"));
        terms.chain(relations).chain(index).collect::<Vec<_>>().join(" ")
    }
}

impl Pattern {
    fn as_term(&self, key: TermKey) -> String {
        let (operator, text) = match self {
            Self::Exact(text) => ("=", text.as_str()),
            Self::Contains(text) => ("*=", text.as_str()),
            Self::Regex(regex) => ("~=", regex.as_str()),
        };
        format!("{}{operator}{}", name_of(key), literal(text))
    }
}

/// With no more quoting than it needs, since messages show it.
fn literal(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._-:/@#$!?,".contains(c);
    match text {
        _ if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        _ if text.chars().all(|c| is_plain(c) || c == ' ') => format!("'{text}'"),
        _ => serde_json::Value::from(text).to_string(),
    }
}
