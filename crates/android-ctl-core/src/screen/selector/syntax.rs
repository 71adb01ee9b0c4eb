//! Reading a selector. Text that does not start like a term is a label, so no label needs escaping.

use android_ctl_support::text::excerpt;

use super::{Pattern, Property, Relation, Selector, State, Term, label::loose, maestro::Maestro, xpath};
use crate::types::{Error, Result};

const MAX_LENGTH: usize = 65_536;
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TermKey {
    Property(Property),
    State(State),
    Relation(Relation),
    Is,
    Or,
    ParentOf,
    HasText(bool),
    Ref,
    Role,
    Index,
    XPath,
    Maestro,
}

const KEYS: [(&str, TermKey); 32] = [
    ("label", TermKey::Property(Property::Label)),
    ("text", TermKey::Property(Property::Text)),
    ("desc", TermKey::Property(Property::Description)),
    ("hint", TermKey::Property(Property::Hint)),
    ("id", TermKey::Property(Property::Id)),
    ("class", TermKey::Property(Property::Class)),
    ("package", TermKey::Property(Property::Package)),
    ("enabled", TermKey::State(State::Enabled)),
    ("checked", TermKey::State(State::Checked)),
    ("focused", TermKey::State(State::Focused)),
    ("selected", TermKey::State(State::Selected)),
    ("clickable", TermKey::State(State::Clickable)),
    ("scrollable", TermKey::State(State::Scrollable)),
    ("password", TermKey::State(State::Password)),
    ("below", TermKey::Relation(Relation::Below)),
    ("above", TermKey::Relation(Relation::Above)),
    ("left_of", TermKey::Relation(Relation::LeftOf)),
    ("right_of", TermKey::Relation(Relation::RightOf)),
    ("inside", TermKey::Relation(Relation::Inside)),
    ("has", TermKey::Relation(Relation::Has)),
    ("has_not", TermKey::Relation(Relation::HasNot)),
    ("has_text", TermKey::HasText(true)),
    ("has_not_text", TermKey::HasText(false)),
    ("sibling_of", TermKey::Relation(Relation::SiblingOf)),
    ("parent_of", TermKey::ParentOf),
    ("is", TermKey::Is),
    ("or", TermKey::Or),
    ("ref", TermKey::Ref),
    ("role", TermKey::Role),
    ("index", TermKey::Index),
    ("xpath", TermKey::XPath),
    ("maestro", TermKey::Maestro),
];

pub(super) fn name_of(key: TermKey) -> &'static str {
    KEYS.iter().find(|(_, other)| *other == key).map_or("", |(name, _)| name)
}

/// The start of a term: `text=`, `text*=` or `text~=`.
struct TermStart<'a> {
    name: &'static str,
    key: TermKey,
    operator: &'static str,
    rest: &'a str,
}

fn term_start(text: &str) -> Option<TermStart<'_>> {
    KEYS.iter().find_map(|&(name, key)| {
        let (start, after) = text.split_at_checked(name.len())?;
        let operator = ["=", "*=", "~="].into_iter().find(|operator| after.starts_with(operator))?;
        start.replace('-', "_").eq_ignore_ascii_case(name).then(|| TermStart {
            name,
            key,
            operator,
            rest: &after[operator.len()..],
        })
    })
}

impl Selector {
    pub(crate) fn parse(source: &str) -> Result<Self> {
        if source.len() > MAX_LENGTH {
            return Err(Error::invalid(format!("a selector is over the limit of {MAX_LENGTH} bytes")));
        }
        Self::parse_nested(source, 0)
    }

    fn of(source: &str, terms: Vec<Term>) -> Self {
        Self {
            source: source.to_owned(),
            terms,
            relations: Vec::new(),
            index: None,
            preferred: None,
            reads_typed_text: false,
        }
    }

    fn parse_nested(source: &str, depth: usize) -> Result<Self> {
        let source = source.trim();
        if source.is_empty() {
            return Err(
                Error::invalid("a selector cannot be empty").with_hint("give a label, a ref, or terms such as id=ok")
            );
        }
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let (first, mut rest) = match unquote(source) {
            _ if term_start(source).is_some() => (None, source),
            Some((label, rest)) if rest.is_empty() || term_start(rest).is_some() => (Some(Term::Label(label)), rest),
            _ if is_ref(source) => (Some(Term::Ref(source.to_owned())), ""),
            _ => (Some(Term::Label(source.to_owned())), ""),
        };
        let mut selector = Self::of(source, Vec::from_iter(first));
        while !rest.is_empty() {
            let term = term_start(rest).ok_or_else(|| {
                Error::invalid(format!("{} is not a selector term", excerpt(rest))).with_hint(format!(
                    "a term is KEY=VALUE, and the keys are {}",
                    KEYS.map(|(name, _)| name).join(", ")
                ))
            })?;
            rest = selector.add(&term, depth)?.trim_start();
        }
        Ok(selector)
    }

    /// Adds one term, and returns the text after it.
    fn add<'a>(&mut self, term: &TermStart<'a>, depth: usize) -> Result<&'a str> {
        let wrong = |why: &str| Error::invalid(format!("the selector term `{}{}` {why}", term.name, term.operator));
        if term.operator != "=" && !matches!(term.key, TermKey::Property(_) | TermKey::HasText(_)) {
            return Err(wrong("takes only `=`"));
        }
        let is_quoted = term.rest.starts_with(['"', '\'']);
        let (value, rest) = match term.key {
            _ if is_quoted => unquote(term.rest).ok_or_else(|| wrong("has no closing quote"))?,
            TermKey::Relation(_) | TermKey::Is | TermKey::Or | TermKey::ParentOf if term.rest.starts_with('(') => {
                unbracket(term.rest).ok_or_else(|| wrong("has no closing bracket"))?
            }
            TermKey::XPath | TermKey::Maestro => (term.rest.to_owned(), ""),
            _ => up_to_next_term(term.rest),
        };
        if value.is_empty() && !is_quoted {
            return Err(wrong("has no value").with_hint("write \"\" for empty text"));
        }
        let nested = |value: &str| match is_quoted {
            true => Ok(Self::of(value, vec![Term::Label(value.to_owned())])),
            false => Self::parse_nested(value, depth + 1),
        };
        match term.key {
            TermKey::Property(Property::Label) if term.operator == "=" => self.terms.push(Term::Label(value)),
            TermKey::Property(property) => self.terms.push(Term::Text(property, pattern(term.operator, value)?)),
            TermKey::State(state) => {
                let wanted = value.to_lowercase().parse().map_err(|_| wrong("takes true or false"))?;
                self.terms.push(Term::State(state, wanted));
            }
            TermKey::Relation(relation) => self.relations.push((relation, nested(&value)?)),
            TermKey::Is => self.terms.push(Term::Any(vec![nested(&value)?])),
            TermKey::Or if self.terms.is_empty() && self.relations.is_empty() => {
                return Err(wrong("must follow a term"));
            }
            TermKey::Or => self.widen(nested(&value)?, depth)?,
            TermKey::ParentOf => self.terms.push(Term::ParentOf(Box::new(nested(&value)?))),
            TermKey::HasText(wanted) => {
                let operator = if term.operator == "=" { "*=" } else { term.operator };
                self.terms.push(Term::HasText(pattern(operator, value)?, wanted));
            }
            TermKey::Ref if is_ref(&value) => self.terms.push(Term::Ref(value)),
            TermKey::Ref => return Err(wrong("takes a ref, such as e3")),
            TermKey::Role => self.terms.push(Term::Role(value.parse()?)),
            TermKey::Index => self.index = Some(value.parse().map_err(|_| wrong("takes a whole number, from 0"))?),
            TermKey::XPath => self.terms.push(Term::XPath(xpath::checked(value)?)),
            TermKey::Maestro => self.terms.push(Term::Maestro(Box::new(Maestro::parse(&value)?), value)),
        }
        Ok(rest)
    }

    /// Makes it match `other` as well as all that its terms so far do.
    fn widen(&mut self, other: Self, depth: usize) -> Result<()> {
        if let ([Term::Any(all)], [], None) = (self.terms.as_mut_slice(), self.relations.as_slice(), self.index) {
            all.push(other);
            return Ok(());
        }
        let whole = Self::of(&self.source, Vec::new());
        let so_far = Self { source: String::new(), ..std::mem::replace(self, whole) };
        self.terms.push(Term::Any(vec![so_far, other]));
        if depth + self.depth() > MAX_DEPTH { Err(too_deep()) } else { Ok(()) }
    }
}

fn too_deep() -> Error {
    Error::invalid(format!("a selector is nested deeper than the limit of {MAX_DEPTH}"))
}

fn is_ref(text: &str) -> bool {
    text.strip_prefix('e').is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
}

fn pattern(operator: &str, value: String) -> Result<Pattern> {
    Ok(match operator {
        "=" => Pattern::Exact(value),
        "*=" => Pattern::Contains(loose(&value)),
        _ => Pattern::Regex(android_ctl_support::text::regex(&value, false)?),
    })
}

/// A quoted string and what follows it. Double quotes take the outline's escapes; single quotes take none.
fn unquote(text: &str) -> Option<(String, &str)> {
    if let Some(inner) = text.strip_prefix('\'') {
        return inner.split_once('\'').map(|(value, rest)| (value.to_owned(), rest.trim_start()));
    }
    let inner = text.strip_prefix('"')?;
    let mut escaped = false;
    let end = inner.find(|c| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    })?;
    // What is not JSON, such as a regular expression's `\d`, is meant as it stands.
    let value = serde_json::from_str(&text[..end + 2]).unwrap_or_else(|_| inner[..end].to_owned());
    Some((value, inner[end + 1..].trim_start()))
}

fn unbracket(text: &str) -> Option<(String, &str)> {
    let mut rest = text;
    let mut depth = 0usize;
    loop {
        let mut chars = rest.chars();
        match chars.next()? {
            '"' => {
                rest = unquote(rest)?.1;
                continue;
            }
            '(' => depth += 1,
            ')' if depth == 1 => return Some((text[1..text.len() - rest.len()].to_owned(), chars.as_str())),
            ')' => depth -= 1,
            _ => {}
        }
        rest = chars.as_str();
    }
}

fn up_to_next_term(text: &str) -> (String, &str) {
    let next = text.match_indices(' ').map(|(at, _)| at).find(|at| term_start(&text[at + 1..]).is_some());
    let (value, rest) = text.split_at(next.unwrap_or(text.len()));
    (value.trim().to_owned(), rest)
}
