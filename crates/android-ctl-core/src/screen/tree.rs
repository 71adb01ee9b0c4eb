//! The nodes of a dump, whatever its dialect.

use std::sync::Arc;

use crate::types::{Rect, Size};

pub(super) const MASK: char = '•';
pub(crate) const TOAST_CLASS: &str = "android.widget.Toast";

#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub(crate) parent: Option<usize>,
    /// One past its last descendant.
    pub(crate) end: usize,
    /// The root of its window.
    pub(crate) root: usize,
    /// Its window's layer. A higher layer lies over a lower one. It is 0 where that is not known.
    pub(crate) layer: u32,
    /// Whether its window is read only for `all_windows`, so that it can never be a target.
    pub(crate) is_in_extra_window: bool,
    /// These three repeat from node to node, and so are shared.
    pub(crate) class: Arc<str>,
    pub(crate) package: Arc<str>,
    pub(crate) id: Arc<str>,
    pub(crate) text: String,
    pub(crate) description: String,
    /// `None` when the dump does not say, as older ones do not. An empty field's text is then its hint.
    pub(crate) hint: Option<String>,
    /// Empty when it is not on the screen.
    pub(crate) bounds: Rect,
    /// Among its siblings, counting from 1. Older dumps leave it 0.
    pub(crate) drawing_order: u32,
    /// How far along a slider is, from 0 to 1. Only the helper says.
    pub(crate) position: Option<f32>,
    /// Its least and greatest value.
    pub(crate) range: Option<[f32; 2]>,
    /// The scrim, sheet or page of its own window that hides it.
    pub(crate) covered_by: Option<usize>,
    pub(crate) checkable: bool,
    pub(crate) checked: bool,
    pub(crate) clickable: bool,
    pub(crate) long_clickable: bool,
    pub(crate) disabled: bool,
    pub(crate) focusable: bool,
    pub(crate) focused: bool,
    pub(crate) scrollable: bool,
    pub(crate) selected: bool,
    pub(crate) password: bool,
}

impl Node {
    pub(crate) fn is_visible(&self) -> bool {
        !self.bounds.is_empty()
    }

    pub(crate) fn takes_touches(&self) -> bool {
        self.clickable || self.long_clickable
    }

    pub(crate) fn short_class(&self) -> &str {
        let start = self.class.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1);
        &self.class[start..]
    }

    pub(crate) fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    pub(crate) fn is_field(&self) -> bool {
        self.password || self.class.ends_with("EditText") || self.class.ends_with("AutoCompleteTextView")
    }

    /// Flutter calls a row scrollable when it can be swiped away.
    pub(crate) fn is_list(&self) -> bool {
        self.scrollable && !(self.clickable && self.is_virtual_group() && self.labels().next().is_some())
    }

    /// A real `View` cannot have children, so one that has any is drawn by Compose, Flutter or a web page.
    pub(super) fn is_virtual_group(&self) -> bool {
        &*self.class == "android.view.View"
    }

    pub(crate) fn scrolls_sideways(&self) -> bool {
        self.short_class().starts_with("Horizontal") || self.class.ends_with("ViewPager")
    }

    /// Whether its children are rows, which come and go and look alike.
    pub(super) fn holds_rows(&self) -> bool {
        ["RecyclerView", "ListView", "GridView"].iter().any(|name| self.class.ends_with(name))
    }

    pub(crate) fn is_slider(&self) -> bool {
        ["SeekBar", "RatingBar", "Slider"].iter().any(|name| self.class.ends_with(name))
    }

    /// A slider with no text of its own then has its value as its text.
    pub(crate) fn set_range(&mut self, [least, most, current]: [f32; 3]) {
        let position = (current - least) / (most - least);
        if self.is_slider() && (0.0..=1.0).contains(&position) {
            self.position = Some(position);
            self.range = Some([least, most]);
            if self.text.is_empty() {
                self.text = current.to_string();
            }
        }
    }

    /// What a field or a slider holds.
    pub(crate) fn value(&self) -> &str {
        if self.hint.as_ref() == Some(&self.text) { "" } else { &self.text }
    }

    /// The texts that say what it is, which leaves out what was typed into it.
    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        let text = if self.is_field() || self.is_slider() { "" } else { &self.text };
        let texts = [text, &self.description, self.hint.as_deref().unwrap_or_default()];
        let is_new = move |(at, text): &(usize, &str)| !text.is_empty() && !texts[..*at].contains(text);
        let distinct = texts.into_iter().enumerate().filter(is_new);
        distinct.map(|(_, text)| without_icons(text)).filter(|text| !text.is_empty())
    }

    /// Each by its name in a dump.
    pub(super) fn attributes(&self, mut set: impl FnMut(&str, &str)) {
        set("text", &self.text);
        set("content-desc", &self.description);
        set("hint", self.hint.as_deref().unwrap_or_default());
        set("resource-id", &self.id);
        set("class", &self.class);
        set("package", &self.package);
        set("bounds", &self.bounds.to_string());
        for (name, holds) in [
            ("checkable", self.checkable),
            ("checked", self.checked),
            ("clickable", self.clickable),
            ("long-clickable", self.long_clickable),
            ("enabled", !self.disabled),
            ("focusable", self.focusable),
            ("focused", self.focused),
            ("scrollable", self.scrollable),
            ("selected", self.selected),
            ("password", self.password),
        ] {
            set(name, if holds { "true" } else { "false" });
        }
    }

    /// Android masks a password, except for the character typed last; some toolkits mask nothing.
    pub(crate) fn mask_password(&mut self) {
        let is_prompt = match &self.hint {
            Some(hint) => *hint == self.text,
            None => {
                self.text.chars().count() > 1
                    && !self.text.starts_with(|c: char| c.is_lowercase())
                    && self.text.chars().all(|c| c.is_alphabetic() || c == ' ')
            }
        };
        if self.password && !is_prompt {
            self.text = self.text.chars().map(|_| MASK).collect();
        }
    }
}

/// An icon font draws its pictures with characters for private use, which say nothing to a reader.
fn without_icons(text: &str) -> &str {
    let is_icon = |c: char| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
    let text = text.trim();
    if !text.is_ascii() && (text.starts_with(is_icon) || text.trim_end_matches(',').ends_with(is_icon)) {
        // React Native joins the texts of a view's children with commas.
        text.trim_matches(|c: char| is_icon(c) || c.is_whitespace() || c == ',')
    } else {
        text
    }
}

pub(super) fn children(nodes: &[Node], parent: usize) -> impl Iterator<Item = usize> {
    let next = |child: &usize| nodes.get(*child).map(|node| node.end);
    std::iter::successors(Some(parent + 1), next).take_while(move |child| *child < nodes[parent].end)
}

pub(super) fn short_id(id: &str) -> &str {
    id.split_once(":id/").map_or(id, |(_, name)| name)
}

#[derive(Default)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// Appium's own figure for the display.
    pub(super) size: Option<Size>,
    pub(super) rotated: bool,
    pub(super) damaged_text: bool,
}

impl Tree {
    pub(crate) fn parse(dump: &[u8]) -> crate::types::Result<Self> {
        super::xml::parse(dump)
    }

    pub(crate) fn of(nodes: Vec<Node>) -> Self {
        Self { nodes, ..Self::default() }
    }

    /// A `ListView` takes the taps for its rows, and older menus mark none of them as clickable.
    pub(super) fn mark_menu_items(&mut self) {
        for list in 0..self.nodes.len() {
            let Node { class, end, focusable, clickable, .. } = &self.nodes[list];
            if (*focusable || *clickable) && (class.ends_with("ListView") || class.ends_with("GridView")) {
                let rows: Vec<_> = children(&self.nodes, list).collect();
                if !self.nodes[list + 1..*end].iter().any(Node::takes_touches) {
                    for row in rows {
                        self.nodes[row].clickable = true;
                    }
                }
            }
        }
    }

    /// Cuts every node to the display, and returns its size. A window cannot exceed its display, so a `reported` size
    /// that one exceeds is not believed.
    pub(super) fn clip(&mut self, reported: Option<Size>) -> Size {
        let shown = || self.nodes.iter().filter(|node| node.is_visible());
        let fits = |size: &Size| {
            let mut windows = shown().filter(|node| node.parent.is_none());
            windows.all(|window| window.bounds.right <= size.width && window.bounds.bottom <= size.height)
        };
        // Up to API 33 a window's bounds stop above the bottom of the display, and its last nodes can lie below them.
        let size = reported.filter(fits).unwrap_or_else(|| {
            shown().fold(self.size.unwrap_or(Size { width: 1, height: 1 }), |size, node| Size {
                width: size.width.max(node.bounds.right),
                height: size.height.max(node.bounds.bottom),
            })
        });
        for node in &mut self.nodes {
            let clipped = node.bounds.intersection(size.rect());
            node.bounds = if clipped.is_empty() { Rect::default() } else { clipped };
        }
        size
    }
}
