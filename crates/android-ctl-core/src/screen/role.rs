//! What kind of thing a node is, in the words that the outline uses.

use std::{fmt, str::FromStr};

use android_ctl_support::text::excerpt;
use schemars::JsonSchema;
use serde::Serialize;

use super::Node;
use crate::types::{Error, Result};

/// What an element is to a person, whatever class implements it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Takes taps: a button, a link, a tab or a row.
    Button,
    /// Takes text.
    Field,
    /// On or off.
    Switch,
    /// Ticked or not.
    Checkbox,
    /// One of several choices.
    Radio,
    /// A value on a scale.
    Slider,
    /// Opens a list of choices.
    Select,
    /// Scrolls.
    List,
    /// A web page.
    Web,
    /// A progress bar or spinner.
    Progress,
    /// A picture with a description.
    Image,
    /// Only to be read.
    Text,
    /// Video or graphics, whose content only a screenshot shows.
    Surface,
    /// A message that shows for a moment, and takes no input.
    Toast,
    /// A layout. It has no line in the outline, but a selector can match it.
    Group,
}

const NAMES: [(Role, &str); 15] = [
    (Role::Button, "button"),
    (Role::Field, "field"),
    (Role::Switch, "switch"),
    (Role::Checkbox, "checkbox"),
    (Role::Radio, "radio"),
    (Role::Slider, "slider"),
    (Role::Select, "select"),
    (Role::List, "list"),
    (Role::Web, "web"),
    (Role::Progress, "progress"),
    (Role::Image, "image"),
    (Role::Text, "text"),
    (Role::Surface, "surface"),
    (Role::Toast, "toast"),
    (Role::Group, "group"),
];

impl Role {
    /// The role of a node by itself. `None` for a layout.
    pub(super) fn of(node: &Node) -> Option<Self> {
        let class = node.short_class();
        Some(match class {
            _ if node.is_field() => Self::Field,
            _ if node.is_slider() => Self::Slider,
            "RadioButton" if node.checkable => Self::Radio,
            "CheckBox" | "CheckedTextView" | "CompoundButton" if node.checkable => Self::Checkbox,
            // Compose and Flutter give a switch no class of its own.
            _ if node.checkable => Self::Switch,
            "Toast" => Self::Toast,
            "Spinner" => Self::Select,
            "WebView" => Self::Web,
            _ if node.is_list() => Self::List,
            "ProgressBar" => Self::Progress,
            // A list is "clickable" when its rows are.
            _ if node.takes_touches() && !node.holds_rows() || class.ends_with("Button") => Self::Button,
            _ if class.ends_with("SurfaceView") || class == "TextureView" => Self::Surface,
            _ if node.labels().next().is_none() => return None,
            "ImageView" | "Image" => Self::Image,
            _ => Self::Text,
        })
    }

    /// Whether it is operated by touching it.
    pub fn is_control(self) -> bool {
        self.is_toggle() || matches!(self, Self::Button | Self::Field | Self::Slider | Self::Select)
    }

    pub(crate) fn is_toggle(self) -> bool {
        matches!(self, Self::Switch | Self::Checkbox | Self::Radio)
    }

    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|(role, _)| *role == self).map_or("", |(_, name)| name)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self> {
        NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(given)).map(|(role, _)| *role).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::invalid(format!("{} is not a role", excerpt(given))).with_hint(format!("the roles are {names}"))
        })
    }
}
