//! The dump of androidx UiAutomator, read without any of core's code.

use android_ctl_core::Rect;
use android_ctl_tests::desktop::API_DEMOS;
use quick_xml::{Reader, escape::unescape, events::Event};

pub struct DumpedView {
    pub class: String,
    pub labels: Vec<String>,
    pub bounds: Rect,
    /// Whether it is enabled, and does something with a tap. A list is "clickable" only because its rows are.
    pub is_control: bool,
}

/// The views of ApiDemos that are on the screen.
pub fn views(xml: &str) -> Vec<DumpedView> {
    let (mut reader, mut views) = (Reader::from_str(xml), Vec::new());
    loop {
        let tag = match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return views,
            _ => continue,
        };
        let get = |name| match tag.try_get_attribute(name).unwrap() {
            Some(attribute) => unescape(&attribute.value).unwrap().trim().to_owned(),
            None => String::new(),
        };
        let edges: Vec<i32> = get("bounds").split(['[', ']', ',']).filter_map(|edge| edge.parse().ok()).collect();
        let [left, top, right, bottom] = edges[..] else { continue };
        if get("package") == API_DEMOS && get("visible-to-user") == "true" && left < right && top < bottom {
            let class = get("class");
            let is_list = ["ListView", "GridView", "Gallery"].iter().any(|name| class.ends_with(name));
            views.push(DumpedView {
                labels: ["text", "content-desc", "hint"].into_iter().map(get).filter(|text| !text.is_empty()).collect(),
                bounds: Rect { left, top, right, bottom },
                is_control: get("clickable") == "true" && get("enabled") == "true" && !is_list,
                class,
            });
        }
    }
}
