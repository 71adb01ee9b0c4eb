//! What Android's accessibility says of a view.

use crate::{
    keyboard::Filter,
    phone::Phone,
    view::{Gesture, Kind, View},
};

pub(crate) struct NodeInfo<'a> {
    pub(crate) class: &'static str,
    pub(crate) id: String,
    pub(crate) text: String,
    pub(crate) hint: &'a str,
    /// In the order of `uiautomator`'s attributes.
    pub(crate) states: [(&'static str, bool); 10],
}

impl Phone {
    pub(crate) fn describe<'a>(&self, view: &'a View, package: &str) -> NodeInfo<'a> {
        let is_whole = view.id.is_empty() || view.id.contains(':');
        NodeInfo {
            class: match view.kind {
                Kind::Layout => "android.widget.LinearLayout",
                Kind::Title | Kind::Text => "android.widget.TextView",
                Kind::Button => "android.widget.Button",
                Kind::Field(_) => "android.widget.EditText",
                Kind::Switch(_) => "android.widget.Switch",
                Kind::List(_) => "androidx.recyclerview.widget.RecyclerView",
            },
            id: if is_whole { view.id.clone() } else { format!("{package}:id/{}", view.id) },
            text: self.shown_text(view),
            hint: if view.is_field() { &view.text } else { "" },
            states: [
                ("checkable", matches!(view.kind, Kind::Switch(_))),
                ("checked", matches!(view.kind, Kind::Switch(true))),
                ("clickable", view.is_clickable()),
                ("enabled", !view.disabled),
                ("focusable", view.is_clickable()),
                ("focused", self.focus.as_ref() == Some(&view.key)),
                ("scrollable", matches!(view.kind, Kind::List(1..))),
                ("long-clickable", view.is_field() || view.reaction(Gesture::LongPress).is_some()),
                ("password", matches!(view.kind, Kind::Field(Filter::Password))),
                ("selected", false),
            ],
        }
    }
}
