//! What it takes to make a call again on a screen that is laid out otherwise.

use serde_json::{Map, Value};

use crate::{
    engine::{Context, Device, Operation, observe::RecordedCall},
    ops::ui::{Clear, DoubleTap, LongPress, Mapping, PressKey, Tap, TypeText},
    screen::{Selector, Target},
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

/// For a call that types, or presses a key, with no target of its own.
pub(super) fn focused_field(call: &RecordedCall) -> Option<String> {
    let goes_to_the_focus = [TypeText::INFO.name, Clear::INFO.name, PressKey::INFO.name].contains(&call.info.name);
    let screen = call.before.as_ref().filter(|_| goes_to_the_focus && !call.arguments.contains_key("target"))?;
    screen.stable_selector(screen.focused_field()?.node)
}
