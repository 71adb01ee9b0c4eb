//! Maestro's selectors and points. Core does the matching.

use android_ctl_core::{Point, Rect, ui::Query};
use serde_json::{Map, Value};

use super::{
    fields::Fields,
    yaml::{Node, Parsed},
};

/// The keys of `fields` that select, as one of core's selectors. `None` if there are none.
pub(super) fn from_fields(fields: &mut Fields) -> Parsed<Option<String>> {
    let terms = terms(fields)?;
    if terms.is_empty() {
        return Ok(None);
    }
    let selector = format!("maestro={}", Value::from(terms));
    if !fields.whole.is_unknown() {
        Query::from(&selector).check().map_err(|error| fields.whole.fault(error.message()))?;
    }
    Ok(Some(selector))
}

pub(super) fn required(fields: &mut Fields) -> Parsed<String> {
    from_fields(fields)?.ok_or_else(|| fields.whole.fault("this selects nothing: give `text` or `id`"))
}

/// For a selector that is the value of a key, such as `element`.
pub(super) fn nested(node: &Node) -> Parsed<String> {
    within(node, required)
}

fn within<T>(node: &Node, read: impl FnOnce(&mut Fields) -> Parsed<T>) -> Parsed<T> {
    let mut fields = Fields::of(node, "text")?;
    let selector = read(&mut fields);
    fields.take("optional");
    fields.take("label");
    fields.finish().and(selector)
}

fn inner(node: &Node) -> Parsed<Value> {
    within(node, terms).map(Value::from)
}

fn terms(fields: &mut Fields) -> Parsed<Map<String, Value>> {
    type Reader = fn(&Node) -> Parsed<Value>;
    let kinds: [(&[&'static str], Reader); 6] = [
        (&["text", "id", "traits"], |node| node.text().map(Value::from)),
        (&["width", "height", "tolerance"], |node| node.number::<u16>().map(Value::from)),
        (&["enabled", "selected", "checked", "focused"], |node| node.flag().map(Value::from)),
        (&["below", "above", "leftOf", "rightOf", "containsChild", "childOf"], inner),
        (&["containsDescendants"], |node| node.items()?.iter().map(inner).collect()),
        (&["index"], |node| node.number::<i32>().map(Value::from)),
    ];
    let mut terms = Map::new();
    for (keys, read) in kinds {
        for key in keys {
            if let Some(value) = fields.optional(key, read)? {
                terms.insert((*key).to_owned(), value);
            }
        }
    }
    Ok(terms)
}

/// A point of an area, in pixels from its corner or in percent of its size.
#[derive(Clone, Copy)]
pub(super) enum Position {
    Pixels(i32, i32),
    Percent(f64, f64),
}

impl Position {
    pub(super) const MIDDLE: Self = Self::Percent(50.0, 50.0);

    pub(super) fn parse(node: &Node) -> Parsed<Self> {
        if node.is_unknown() {
            return Ok(Self::MIDDLE);
        }
        let text = node.text()?;
        let percent = |part: &str| part.trim().trim_end_matches('%').parse().ok().filter(|n| (0.0..=100.0).contains(n));
        let pixels = |part: &str| part.trim().parse::<u16>().ok().map(i32::from);
        let position = text.split_once(',').and_then(|(x, y)| {
            if text.contains('%') {
                Some(Self::Percent(percent(x)?, percent(y)?))
            } else {
                Some(Self::Pixels(pixels(x)?, pixels(y)?))
            }
        });
        position.ok_or_else(|| node.fault("a point is such as `100, 200` or `50%, 90%`"))
    }

    pub(super) fn of(self, area: Rect) -> Point {
        let part =
            |percent: f64, from: i32, to: i32| (from + (f64::from(to - from) * percent / 100.0) as i32).min(to - 1);
        match self {
            Self::Pixels(x, y) => Point { x: area.left + x, y: area.top + y },
            Self::Percent(x, y) => Point { x: part(x, area.left, area.right), y: part(y, area.top, area.bottom) },
        }
    }
}
