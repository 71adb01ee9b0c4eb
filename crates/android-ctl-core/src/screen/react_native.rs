//! React Native's developer menu and error boxes. Only the native red box has ids, and all are in English.

use std::sync::LazyLock;

use regex::Regex;

use super::{Screen, tree::Node};
use crate::types::Point;

/// React Native's and Expo's menus have "Reload", and one of these.
const MENU_ITEMS: [&str; 4] = ["Fast Refresh", "Change Bundle Location", "Perf Monitor", "performance monitor"];
const TITLES: [&str; 5] = ["Console Warning", "Console Error", "Uncaught Error", "Syntax Error", "Render Error"];
const FOOTER: [&str; 4] = ["Dismiss", "Minimize", "Copy", "This error cannot be dismissed."];

static HEADER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^(?:Log \d+ of (\d+)|Failed to compile)$").ok());

/// What a red box, LogBox's inspector or its banner shows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ShownError {
    pub(crate) title: Option<String>,
    pub(crate) message: String,
    /// The source and the stack, as far as they are on the screen.
    pub(crate) details: Vec<String>,
    /// How many are waiting, with this one.
    pub(crate) count: u32,
    pub(crate) dismiss_at: Option<Point>,
}

impl Screen {
    fn texts(&self) -> impl Iterator<Item = &Node> + Clone {
        self.nodes.iter().filter(|node| node.is_visible() && !node.text.trim().is_empty())
    }

    pub(crate) fn has_dev_menu(&self) -> bool {
        self.texts().any(|node| node.text == "Reload")
            && self.texts().any(|node| MENU_ITEMS.iter().any(|item| node.text.contains(item)))
    }

    pub(crate) fn shown_error(&self) -> Option<ShownError> {
        self.red_box().or_else(|| self.log_box()).or_else(|| self.log_box_banner())
    }

    fn red_box(&self) -> Option<ShownError> {
        let with_id = |id: &'static str| self.texts().filter(move |node| node.short_id().starts_with(id));
        // The message can have been scrolled away, and the button cannot.
        let dismiss_at = Some(with_id("rn_redbox_dismiss_button").next()?.bounds.center());
        let message = with_id("catalyst_redbox_title").next().map(|node| node.text.clone()).unwrap_or_default();
        let details = with_id("rn_frame_").map(|node| node.text.clone()).collect();
        Some(ShownError { title: None, message, details, count: 1, dismiss_at })
    }

    fn log_box(&self) -> Option<ShownError> {
        let header = HEADER.as_ref()?;
        let mut texts = self.texts().skip_while(|node| !header.is_match(&node.text));
        let count = header.captures(&texts.next()?.text)?.get(1).and_then(|count| count.as_str().parse().ok());
        let dismiss_at = texts.clone().find(|node| node.text == "Dismiss").map(|node| node.bounds.center());
        let has_footer = texts.clone().any(|node| ["Minimize", FOOTER[3]].contains(&&*node.text));
        let mut lines = texts.map(|node| node.text.clone()).take_while(|text| !FOOTER.contains(&&**text)).peekable();
        let title = lines.next_if(|text| TITLES.contains(&&**text));
        let message = lines.next().unwrap_or_default();
        has_footer.then(|| ShownError {
            title,
            message,
            details: lines.collect(),
            count: count.unwrap_or(1),
            dismiss_at,
        })
    }

    /// A wide button near the bottom, of a count or `!`, the message and a nameless button that closes it.
    fn log_box_banner(&self) -> Option<ShownError> {
        self.nodes.iter().enumerate().rev().find_map(|(at, node)| {
            let (count, message) = node.description.split_once(", ")?;
            let count = if count == "!" { 1 } else { count.parse().ok().filter(|count| *count > 1)? };
            let close = self
                .nodes
                .get(at + 1..node.end)?
                .iter()
                .rfind(|inner| inner.clickable && inner.description.is_empty())?;
            let area = node.bounds;
            let is_a_banner = node.clickable
                && node.class.ends_with(".ViewGroup")
                && area.top > self.size.height / 4 * 3
                && area.right.saturating_sub(area.left) > self.size.width / 10 * 9;
            let dismiss_at = Some(close.bounds.center());
            is_a_banner.then(|| ShownError {
                title: None,
                message: message.to_owned(),
                details: Vec::new(),
                count,
                dismiss_at,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::screen;

    #[test]
    fn a_banner_is_an_error_and_a_row_that_starts_with_a_number_is_none() {
        let banner = |class: &str, top: u32, label: &str| {
            let bottom = top + 120;
            screen(&format!(
                "{class} 26,{top},1054,{bottom} clickable desc={label}\n  android.view.ViewGroup 980,{top},1030,{bottom} clickable"
            ))
            .shown_error()
        };
        let error = banner("android.view.ViewGroup", 2150, "3,_Network_request_failed").unwrap();
        assert_eq!((&*error.message, error.count, error.dismiss_at.unwrap().x), ("Network request failed", 3, 1005));
        assert_eq!(banner("android.view.ViewGroup", 2150, "!,_Oops").unwrap().count, 1);
        assert_eq!(
            [banner("android.view.ViewGroup", 900, "3,_Pears"), banner("Button", 2150, "3,_Pears")],
            [None, None]
        );
    }
}
