//! The windows as accessibility gives them to the helper.

use std::hash::{DefaultHasher, Hasher};

use super::Message;
use crate::{
    phone::Phone,
    view::{Area, View},
    windows::Layer,
};

const FRONT: u64 = 1;
const BESIDE: u64 = 2;
const SCENERY: u64 = 3;
const SHOWS_HINT: u64 = 1 << 10;

pub(super) fn digest(scene: &Message) -> i64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(&scene.0);
    hasher.finish() as i64
}

pub(super) fn encode(phone: &Phone, with_scenery: bool) -> Message {
    let mut writer = Writer { phone, scene: Message::default(), names: Vec::new() };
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
        encoded.number(1, part).number(2, layer as u64 + 1).number(4, window.hash().into());
        if part != SCENERY || with_scenery {
            writer.node(&mut encoded, window.package, &window.root, (0, 0), phone.display());
        }
        writer.scene.message(1, &encoded);
    }
    if let Some(text) = phone.toast() {
        writer.scene.message(3, Message::default().bytes(1, phone.activity().page.app().package()).bytes(2, text));
    }
    writer.scene
}

struct Writer<'a> {
    phone: &'a Phone,
    scene: Message,
    names: Vec<String>,
}

impl Writer<'_> {
    fn name(&mut self, name: &str) -> u64 {
        if !name.is_empty() && !self.names.iter().any(|known| known == name) {
            self.scene.bytes(2, name);
            self.names.push(name.to_owned());
        }
        self.names.iter().position(|known| known == name).map_or(0, |at| at as u64 + 1)
    }

    fn node(&mut self, window: &mut Message, package: &str, view: &View, (depth, index): (u64, u64), clip: Area) {
        let Some(shown) = view.area.within(clip) else { return };
        let facts = self.phone.describe(view, package);
        let order = [
            "checkable",
            "checked",
            "clickable",
            "long-clickable",
            "enabled",
            "focusable",
            "focused",
            "scrollable",
            "selected",
            "password",
        ];
        let is_set = |name| facts.states.contains(&(name, name != "enabled"));
        let states: u64 = order.into_iter().zip(0..).map(|(name, bit)| u64::from(is_set(name)) << bit).sum();
        let shows_hint = view.is_field() && self.phone.text(&view.key).is_empty();
        let mut node = Message::default();
        node.number(1, depth)
            .number(2, self.name(facts.class))
            .number(3, self.name(package))
            .number(4, self.name(&facts.id));
        node.bytes(5, facts.text)
            .bytes(7, facts.hint)
            .number(8, states | if shows_hint { SHOWS_HINT } else { 0 })
            .number(9, index + 1);
        for (field, edge) in (10..).zip([shown.left, shown.top, shown.right, shown.bottom]) {
            node.number(field, edge as u64);
        }
        window.message(3, &node);
        for (child, index) in view.children.iter().zip(0..) {
            self.node(window, package, child, (depth + 1, index), shown);
        }
    }
}
