//! The windows as accessibility gives them to the helper.

use std::hash::{DefaultHasher, Hasher};

use super::{
    Message,
    schema::{
        node_field, node_state, scene_field, toast_field, window_field,
        window_part::{BESIDE, FRONT, SCENERY},
    },
};
use crate::{
    phone::Phone,
    view::{Area, View},
    windows::Layer,
};

pub(super) fn digest(scene: &Message) -> i64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(&scene.0);
    hasher.finish() as i64
}

pub(super) fn encode(phone: &Phone, with_scenery: bool) -> Message {
    let mut encoder = SceneEncoder { phone, scene: Message::default(), names: Vec::new() };
    let mut windows = if phone.asleep { Vec::new() } else { phone.windows() };
    // A dialog is modal, so what lies under it is not listed.
    windows.truncate(windows.iter().position(|window| window.takes_focus()).map_or(0, |front| front + 1));
    windows.retain(|window| window.layer != Layer::Toast);
    for (layer, window) in windows.iter().rev().enumerate().rev() {
        let part = match window.layer {
            _ if window.takes_focus() => FRONT,
            Layer::Overlay => BESIDE,
            _ => SCENERY,
        };
        let mut encoded = Message::default();
        // The real one sends its bounds too, which is what tells one window from the next.
        encoded
            .number(window_field::PART, part)
            .number(window_field::LAYER, layer as u64 + 1)
            .number(window_field::LEFT, window.hash().into());
        if part != SCENERY || with_scenery {
            encoder.node(&mut encoded, window.package, &window.root, (0, 0), phone.display());
        }
        encoder.scene.message(scene_field::WINDOWS, &encoded);
    }
    if let Some(text) = phone.toast() {
        let package = phone.activity().page.app().package();
        encoder.scene.message(
            scene_field::TOASTS,
            Message::default().bytes(toast_field::PACKAGE, package).bytes(toast_field::TEXT, text),
        );
    }
    encoder.scene
}

struct SceneEncoder<'a> {
    phone: &'a Phone,
    scene: Message,
    names: Vec<String>,
}

impl SceneEncoder<'_> {
    fn name(&mut self, name: &str) -> u64 {
        if !name.is_empty() && !self.names.iter().any(|known| known == name) {
            self.scene.bytes(scene_field::NAMES, name);
            self.names.push(name.to_owned());
        }
        self.names.iter().position(|known| known == name).map_or(0, |at| at as u64 + 1)
    }

    fn node(&mut self, window: &mut Message, package: &str, view: &View, (depth, index): (u64, u64), clip: Area) {
        let Some(shown) = view.area.intersection(clip) else { return };
        let info = self.phone.describe(view, package);
        let bits = [
            ("checkable", node_state::CHECKABLE),
            ("checked", node_state::CHECKED),
            ("clickable", node_state::CLICKABLE),
            ("long-clickable", node_state::LONG_CLICKABLE),
            ("enabled", node_state::DISABLED),
            ("focusable", node_state::FOCUSABLE),
            ("focused", node_state::FOCUSED),
            ("scrollable", node_state::SCROLLABLE),
            ("selected", node_state::SELECTED),
            ("password", node_state::PASSWORD),
        ];
        let is_set = |name| info.states.contains(&(name, name != "enabled"));
        let states: u64 = bits.into_iter().filter(|&(name, _)| is_set(name)).map(|(_, bit)| bit).sum();
        let shows_hint = view.is_field() && self.phone.text(&view.key).is_empty();
        let mut node = Message::default();
        node.number(node_field::DEPTH, depth)
            .number(node_field::CLASS, self.name(info.class))
            .number(node_field::PACKAGE, self.name(package))
            .number(node_field::ID, self.name(&info.id));
        node.bytes(node_field::TEXT, info.text)
            .bytes(node_field::HINT, info.hint)
            .number(node_field::STATES, states | if shows_hint { node_state::SHOWS_HINT } else { 0 })
            .number(node_field::DRAWING_ORDER, index + 1);
        node.number(node_field::LEFT, shown.left as u64)
            .number(node_field::TOP, shown.top as u64)
            .number(node_field::RIGHT, shown.right as u64)
            .number(node_field::BOTTOM, shown.bottom as u64);
        window.message(window_field::NODES, &node);
        for (child, index) in view.children.iter().zip(0..) {
            self.node(window, package, child, (depth + 1, index), shown);
        }
    }
}
