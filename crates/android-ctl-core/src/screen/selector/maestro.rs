//! Maestro's selectors, with Maestro's meaning: they match views and not lines of the outline, and the first one wins.

use android_ctl_support::text::printable;
use fancy_regex::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::{
    screen::Node,
    types::{Error, Rect, Result},
};

const MAX_SELECTORS: usize = 64;
const LONG_TEXT: usize = 200;

/// How far an area starts in some direction.
type Edge = fn(Rect) -> i32;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Maestro {
    text: Option<TextPattern>,
    id: Option<TextPattern>,
    width: Option<i32>,
    height: Option<i32>,
    #[serde(default)]
    tolerance: u32,
    traits: Option<Traits>,
    enabled: Option<bool>,
    selected: Option<bool>,
    checked: Option<bool>,
    focused: Option<bool>,
    below: Option<Box<Self>>,
    above: Option<Box<Self>>,
    left_of: Option<Box<Self>>,
    right_of: Option<Box<Self>>,
    contains_child: Option<Box<Self>>,
    #[serde(default)]
    contains_descendants: Vec<Self>,
    child_of: Option<Box<Self>>,
    index: Option<i64>,
}

/// A regex for the whole text, in any letter case. It also matches itself, so that `$5 (net)` needs no escapes.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct TextPattern {
    source: String,
    regex: Option<Regex>,
}

impl TryFrom<String> for TextPattern {
    type Error = &'static str;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        let whole = |source: &str| {
            RegexBuilder::new(&format!(r"\A(?ism:{source})\z"))
                .delegate_size_limit(1 << 22)
                .backtrack_limit(100_000)
                .build()
                .ok()
        };
        let pattern = without_quoting(&source);
        // By itself first, since the group around it would make sense of `a)(b`.
        let is_a_regex = fancy_regex::Expr::parse_tree(&pattern).is_ok();
        let regex = if is_a_regex { whole(&pattern) } else { None };
        match regex {
            None if is_a_regex && pattern.contains(r"\p{") => Err(r"that class in \p{...} is not supported"),
            regex => Ok(Self { regex: regex.or_else(|| whole(&fancy_regex::escape(&source))), source }),
        }
    }
}

/// Java takes what is between `\Q` and `\E` literally.
fn without_quoting(source: &str) -> String {
    let mut pattern = String::new();
    let mut rest = source;
    while let Some((before, after)) = rest.split_once(r"\Q") {
        let literal;
        (literal, rest) = after.split_once(r"\E").unwrap_or((after, ""));
        pattern.extend([before, &fancy_regex::escape(literal)]);
    }
    pattern + rest
}

impl TextPattern {
    fn matches(&self, text: &str) -> bool {
        self.regex.as_ref().is_some_and(|regex| regex.is_match(text).unwrap_or(false))
    }

    fn means(&self, text: &str) -> bool {
        [text, &text.replace('\n', " ")].iter().any(|text| *text == self.source || self.matches(text))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct Traits(Vec<fn(&Node) -> bool>);

impl TryFrom<String> for Traits {
    type Error = &'static str;

    fn try_from(names: String) -> Result<Self, Self::Error> {
        let test = |name: &str| -> Result<fn(&Node) -> bool, _> {
            match &*name.to_lowercase().replace('_', "-") {
                "text" => Ok(|node| !node.text.is_empty()),
                "long-text" => Ok(|node| node.text.chars().count() > LONG_TEXT),
                "square" => {
                    Ok(|node| (1.0 - f64::from(node.bounds.width()) / f64::from(node.bounds.height())).abs() < 0.03)
                }
                _ => Err("the traits are text, long-text and square"),
            }
        };
        names.split_whitespace().map(test).collect::<Result<_, _>>().map(Self)
    }
}

impl Maestro {
    pub(super) fn parse(json: &str) -> Result<Self> {
        let refusal = |why: &str| Error::invalid(format!("that is no Maestro selector: {}", printable(why)));
        let parsed: Self = serde_json::from_str(json).map_err(|cause| refusal(&cause.to_string()))?;
        if parsed.size() > MAX_SELECTORS { Err(refusal("it has over 64 parts")) } else { Ok(parsed) }
    }

    fn size(&self) -> usize {
        let single = [&self.below, &self.above, &self.left_of, &self.right_of, &self.contains_child, &self.child_of];
        let inner = single.into_iter().flatten().map(Box::as_ref).chain(&self.contains_descendants);
        1 + inner.map(Self::size).sum::<usize>()
    }

    pub(super) fn wording(&self) -> Option<&str> {
        self.text.as_ref().map(|text| text.source.as_str())
    }

    pub(super) fn first(&self, nodes: &[Node]) -> Option<usize> {
        let within = match &self.child_of {
            Some(parent) => parent.first(nodes).map(|at| at..nodes[at].end)?,
            None => 0..nodes.len(),
        };
        let shown: Vec<_> = within.filter(|at| nodes[*at].is_visible()).collect();
        let in_sight: Vec<_> = shown.iter().copied().filter(|at| nodes[*at].covered_by.is_none()).collect();
        let best = |scope: &[usize]| self.all(nodes, scope).first().copied();
        match best(&in_sight) {
            None if in_sight.len() < shown.len() => best(&shown),
            found => found,
        }
    }

    /// The matches among `scope`, the best first.
    fn all(&self, nodes: &[Node], scope: &[usize]) -> Vec<usize> {
        let mut found = scope.to_vec();
        if self.has_own_conditions() {
            found.retain(|at| self.holds_for(&nodes[*at]));
            // What contains another match gives way to it.
            let followers = found.iter().skip(1).map(Some).chain([None]);
            let deepest =
                found.iter().zip(followers).filter(|(at, next)| next.is_none_or(|next| *next >= nodes[**at].end));
            found = deepest.map(|(at, _)| *at).collect();
        }
        let edges: [(_, Edge); 4] = [
            (&self.below, |area| area.top),
            (&self.above, |area| -area.top),
            (&self.right_of, |area| area.left),
            (&self.left_of, |area| -area.left),
        ];
        for (anchor, edge) in edges.iter().filter_map(|(anchor, edge)| Some((anchor.as_ref()?, edge))) {
            let least = anchor.all(nodes, scope).iter().map(|at| edge(nodes[*at].bounds)).min();
            found.retain(|at| least.is_some_and(|least| edge(nodes[*at].bounds) > least));
        }
        if let Some(child) = &self.contains_child {
            let mut parents: Vec<_> = child.all(nodes, scope).iter().filter_map(|at| nodes[*at].parent).collect();
            parents.sort_unstable();
            found.retain(|at| parents.binary_search(at).is_ok());
        }
        for descendant in &self.contains_descendants {
            let mut inner = descendant.all(nodes, scope);
            inner.sort_unstable();
            found.retain(|at| {
                inner.get(inner.partition_point(|other| other <= at)).is_some_and(|next| *next < nodes[*at].end)
            });
        }
        let Some(index) = self.index else {
            found.sort_by_key(|at| !nodes[*at].clickable);
            return found;
        };
        found.sort_by_key(|at| (nodes[*at].bounds.top, nodes[*at].bounds.left));
        let at = if index < 0 { index.saturating_add(found.len() as i64) } else { index };
        Vec::from_iter(usize::try_from(at).ok().and_then(|at| found.get(at)).copied())
    }

    fn has_own_conditions(&self) -> bool {
        [self.enabled, self.selected, self.checked, self.focused].iter().any(Option::is_some)
            || self.text.is_some()
            || self.id.is_some()
            || self.width.or(self.height).is_some()
            || self.traits.is_some()
    }

    fn holds_for(&self, node: &Node) -> bool {
        let texts = [Some(&node.text), Some(&node.description), node.hint.as_ref()];
        let is_near =
            |wanted: Option<i32>, side: i32| wanted.is_none_or(|wanted| wanted.abs_diff(side) <= self.tolerance);
        let states = [
            (self.enabled, !node.disabled),
            (self.selected, node.selected),
            (self.checked, node.checked),
            (self.focused, node.focused),
        ];
        self.text.as_ref().is_none_or(|wanted| texts.into_iter().flatten().any(|text| wanted.means(text)))
            && self.id.as_ref().is_none_or(|wanted| wanted.matches(&node.id) || wanted.matches(node.short_id()))
            && is_near(self.width, node.bounds.width())
            && is_near(self.height, node.bounds.height())
            && self.traits.iter().flat_map(|traits| &traits.0).all(|holds| holds(node))
            && states.iter().all(|(wanted, state)| wanted.is_none_or(|wanted| wanted == *state))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::Screen;

    const DUMP: &str = r#"<hierarchy><node resource-id="a:id/page" bounds="[0,0][900,900]">
        <node text="Log in" resource-id="a:id/title" bounds="[0,400][900,450]"/>
        <node content-desc="Log in" resource-id="a:id/frame" bounds="[0,200][900,300]">
          <node text="LOG IN" resource-id="a:id/go" clickable="true" bounds="[0,200][100,300]"/>
        </node>
        <node text="Total:&#10;$5 (net)" resource-id="a:id/total" enabled="false" bounds="[200,0][900,100]"/>
        <node class="EditText" hint="a)(b" resource-id="a:id/odd" bounds="[0,600][900,700]"/>
        <node text="Gone" resource-id="a:id/gone" bounds="[0,0][0,0]"/>
    </node></hierarchy>"#;

    fn first(json: &str) -> String {
        let screen = Screen::parse(DUMP.as_bytes()).unwrap();
        Maestro::parse(json).unwrap().first(&screen.nodes).map_or("", |at| screen.nodes[at].short_id()).to_owned()
    }

    #[test]
    fn text_is_a_whole_regex_in_any_case_or_else_itself() {
        for (text, id) in [
            ("log in", "go"),
            ("Log", ""),
            ("Lo.*", "go"),
            ("Total: $5 (net)", "total"),
            ("total.*", "total"),
            ("(?!Log).*net.", "total"),
            ("A)(B", "odd"),
            ("Gone", ""),
            (r".*\Q$5 (net)\E", "total"),
            (r"\p{Alpha}+ in", "go"),
        ] {
            assert_eq!(first(&serde_json::json!({"text": text}).to_string()), id, "{text}");
        }
    }

    #[test]
    fn the_deepest_and_clickable_wins_unless_an_index_counts_from_the_top() {
        for (json, id) in [
            (r#"{"text": "Log in", "index": 1}"#, "title"),
            (r#"{"text": "Log in", "index": -2}"#, "go"),
            (r#"{"text": "Log in", "index": 2}"#, ""),
            (r#"{"text": "Log in", "below": {"id": "g."}}"#, "title"),
            (r#"{"above": {"id": "a:id/frame"}, "rightOf": {"id": "go"}}"#, "total"),
            (r#"{"containsChild": {"id": "go"}}"#, "frame"),
            (r#"{"containsDescendants": [{"id": "go"}, {"id": "odd"}]}"#, "page"),
            (r#"{"id": "title", "childOf": {"id": "frame"}}"#, ""),
            (r#"{"enabled": false}"#, "total"),
            (r#"{"traits": "square text"}"#, "go"),
            (r#"{"height": 48, "tolerance": 2}"#, "title"),
        ] {
            assert_eq!(first(json), id, "{json}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_means_itself(text in r"[a-z()\[\]{}*+?\\|^$. 0-9]{0,12}") {
            prop_assume!(!text.contains(r"\p{"));
            prop_assert!(TextPattern::try_from(text.clone()).unwrap().means(&text));
        }
    }
}
