//! What it takes to make a call again on a screen that is laid out otherwise, and to see that it worked.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    engine::{Context, Device, Envelope, Operation, observe::RecordedCall},
    ops::ui::{DoubleTap, LongPress, Mapping, Tap},
    screen::{Diff, Element, Role, Selector, Target},
    types::Point,
};

/// The parameters that name what is acted on, and those that name what follows.
const AIMS: [&str; 2] = ["target", "to"];
const RESULTS: [&str; 3] = ["expect", "until", "selector"];

pub(super) fn selectors(call: &RecordedCall, device: &Device) -> Option<Map<String, Value>> {
    let (mut replaced, given) = (Map::new(), &call.arguments);
    if !call.info.concerns_the_screen() {
        return Some(replaced);
    }
    let aimed_at = if call.has_acted { &call.before } else { &call.after };
    let places = AIMS.map(|name| (name, aimed_at)).into_iter().chain(RESULTS.map(|name| (name, &call.after)));
    for (name, screen) in places {
        let number = |name| given.get(name).and_then(Value::as_f64);
        let target = match (number("x").zip(number("y")), given.get(name).and_then(Value::as_str)) {
            (Some((x, y)), _) if name == "target" => Target::Point(Point::nearest(x, y)),
            (_, Some(text)) if AIMS.contains(&name) => Target::parse(text).ok()?,
            (_, Some(text)) => Target::Element(Selector::parse(text).ok()?),
            (_, None) => continue,
        };
        let point = match target {
            Target::Element(selector) if !selector.has_a_ref() => continue,
            Target::Element(selector) => {
                let screen = screen.as_ref()?;
                let found = screen.visible(&selector).ok()?.pop()?;
                replaced.insert(name.to_owned(), screen.stable_selector(found.head)?.into());
                continue;
            }
            Target::Point(point) => point,
            Target::ImagePoint(x, y) => {
                let cx = Context::standalone(device.clone(), call.info);
                Mapping::recall(&cx).and_then(|mapping| mapping.to_screen(x, y, None)).ok()?
            }
        };
        // Where a stroke starts matters, and not what is there.
        let is_a_press = [Tap::INFO.name, DoubleTap::INFO.name, LongPress::INFO.name].contains(&call.info.name);
        let named = screen.as_ref().filter(|_| is_a_press).and_then(|screen| screen.stable_selector_at(point));
        replaced.insert(name.to_owned(), named.unwrap_or_else(|| point.to_string()).into());
    }
    Some(replaced)
}

pub(super) fn check(call: &RecordedCall, envelope: &Envelope) -> Option<Map<String, Value>> {
    let outcome = envelope.result().ok().filter(|outcome| outcome.verified && call.has_acted)?;
    let (after, may_quote) = (call.after.as_ref()?, call.is_tracing);
    let is_lasting = |element: &&Element| ![Role::Toast, Role::Progress].contains(&element.role);
    let Some(before) = &call.before else {
        let landmark = after.landmark(after.elements().iter().filter(is_lasting), None, may_quote)?;
        return object(json!({"target": landmark}));
    };
    let (diff, point) = (Diff::among(before, after, |_| true), Point::deserialize(&outcome.data["point"]).ok());
    let is_touched = |element: &Element| {
        outcome.data["element"]["ref"] == json!(element.reference)
            || point.is_some_and(|at| element.bounds.contains(at))
    };
    let was_switched = |element: &Element| {
        let earlier = before.counterpart(after, element);
        earlier.is_some_and(|earlier| earlier.checked.zip(element.checked).is_some_and(|(was, is)| was != is))
    };
    if let Some(switch) = diff.changed.iter().find(|element| is_touched(element) && was_switched(element)) {
        let own = own_target(call).filter(|_| outcome.data["element"]["ref"] == json!(switch.reference));
        let target = own.map(|(text, _)| text.to_owned()).or_else(|| after.stable_selector(switch.node))?;
        let mut check = object(json!({"target": target, "state": "checked"}))?;
        check.extend((switch.checked == Some(false)).then(|| ("negated".to_owned(), true.into())));
        return Some(check);
    }
    let [added, removed] = match diff.navigated {
        true => [after, before].map(|screen| screen.elements().iter().collect()),
        false => [diff.added, diff.removed],
    };
    object(match after.landmark(added.into_iter().filter(is_lasting), Some(before), may_quote) {
        Some(new) => json!({"target": new}),
        None => {
            let own =
                own_target(call).filter(|(_, selector)| after.visible(selector).is_ok_and(|left| left.is_empty()));
            let gone = before.landmark(removed.into_iter().filter(is_lasting), Some(after), may_quote);
            let gone = gone.or(own.map(|(text, _)| text.to_owned()))?;
            json!({"target": gone, "negated": true})
        }
    })
}

/// The caller's own words quote nothing from the screen.
fn own_target(call: &RecordedCall) -> Option<(&str, Selector)> {
    let text = call.arguments.get("target")?.as_str()?;
    match Target::parse(text).ok()? {
        Target::Element(selector) if !selector.has_a_ref() => Some((text, selector)),
        _ => None,
    }
}

fn object(value: Value) -> Option<Map<String, Value>> {
    serde_json::from_value(value).ok()
}
