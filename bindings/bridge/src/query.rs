//! Building a locator's selector, so that no package has to know the syntax.

use android_ctl_core::ui::Query;
use heck::ToSnakeCase;

/// `selector` after one step: `from`, `child`, `sibling`, `parent`, `or`, `item`, or a term such as `index`, `below` or `textContains`.
pub fn refine(selector: &str, step: &str, value: &str) -> String {
    let query = Query::from(selector);
    let step = if step.contains(char::is_uppercase) { step.to_snake_case() } else { step.to_owned() };
    let refined = match (&*step, value.parse()) {
        ("from", _) => Query::from(value),
        ("child", _) => query.child(value),
        ("sibling", _) => query.sibling(value),
        ("parent", _) => query.parent(),
        ("or", _) => query.or(value),
        ("item", Ok(index)) => query.item(index),
        ("index", Ok(index)) => query.nth(index),
        (key @ ("below" | "above" | "left_of" | "right_of" | "inside" | "has" | "has_not" | "sibling_of"), _) => {
            query.related(key, value)
        }
        (key, _) => query.with(&key.replace("_name", "").replace("_contains", "*").replace("_matches", "~"), value),
    };
    refined.to_string()
}
