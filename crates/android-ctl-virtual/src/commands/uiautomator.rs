//! `uiautomator dump`.

use std::fmt::Write;

use android_ctl_core::backend::Output;
use quick_xml::escape::escape;

use super::{error_output, printed};
use crate::{
    Fault,
    disk::User,
    phone::Phone,
    view::{Area, View},
    windows::Layer,
};

const QUIET_MS: u64 = 1000;
const IDLE_TIMEOUT_MS: u64 = 10_000;
const HINTS_SINCE: u32 = 35;

pub(super) fn dump(phone: &mut Phone, arguments: &[&str]) -> Output {
    if phone.has(&Fault::AutomationBusy) || !phone.stuck_helpers.is_empty() {
        return error_output("Killed", 137);
    }
    phone.uptime_ms += QUIET_MS;
    let Some(window) = phone.focused_window().filter(|_| !phone.asleep) else {
        return error_output("ERROR: null root node returned by UiTestAutomationBridge.", 0);
    };
    if window.layer == Layer::Activity && phone.activity().page.is_animating(phone) {
        phone.uptime_ms += IDLE_TIMEOUT_MS;
        return error_output("ERROR: could not get idle state.", 0);
    }
    let clip = if phone.api() <= 33 { Area { top: 0, ..phone.app_area() } } else { phone.display() };
    let mut writer = XmlWriter { phone, package: window.package, xml: String::new() };
    writer.node(&window.root, 0, clip);
    let xml = format!(
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"{}\">{}</hierarchy>",
        phone.rotation(),
        writer.xml
    );
    let replaced =
        phone.faults.iter().find_map(|fault| if let Fault::Dump(text) = fault { Some(text.clone()) } else { None });
    let path = arguments.iter().find(|word| !word.starts_with('-')).unwrap_or(&"/sdcard/window_dump.xml");
    // It claims success even when the write fails.
    _ = phone.write_file(&User::shell(), path, replaced.unwrap_or(xml).into_bytes());
    printed(format!("UI hierchary dumped to: {path}\n"))
}

struct XmlWriter<'a> {
    phone: &'a Phone,
    package: &'a str,
    xml: String,
}

impl XmlWriter<'_> {
    fn attribute(&mut self, name: &str, value: impl ToString) {
        _ = write!(self.xml, " {name}=\"{}\"", escape(value.to_string()).replace('\n', "&#10;"));
    }

    fn node(&mut self, view: &View, index: usize, clip: Area) {
        let Some(shown) = view.area.intersection(clip) else { return };
        let info = self.phone.describe(view, self.package);
        self.xml += "<node";
        self.attribute("index", index);
        self.attribute("text", info.text);
        self.attribute("resource-id", info.id);
        self.attribute("class", info.class);
        self.attribute("package", self.package);
        self.attribute("content-desc", "");
        for (name, is_set) in info.states {
            self.attribute(name, is_set);
        }
        self.attribute("bounds", shown);
        if self.phone.api() >= HINTS_SINCE {
            self.attribute("drawing-order", index + 1);
            self.attribute("hint", info.hint);
        }
        self.xml += ">";
        for (index, child) in view.children.iter().enumerate() {
            self.node(child, index, shown);
        }
        self.xml += "</node>";
    }
}
