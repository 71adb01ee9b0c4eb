//! What a step is to do.

use std::path::PathBuf;

use android_ctl_core::ui::Direction;
use serde_json::Value;

use super::{
    selector::Position,
    yaml::{Node, Text},
};

/// Maestro's names for permissions.
pub(super) const PERMISSION_GROUPS: [(&str, &str); 11] = [
    ("bluetooth", "BLUETOOTH_CONNECT BLUETOOTH_SCAN"),
    ("calendar", "READ_CALENDAR WRITE_CALENDAR"),
    ("camera", "CAMERA"),
    ("contacts", "READ_CONTACTS WRITE_CONTACTS"),
    ("location", "ACCESS_FINE_LOCATION ACCESS_COARSE_LOCATION"),
    (
        "medialibrary",
        "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE READ_MEDIA_AUDIO READ_MEDIA_IMAGES READ_MEDIA_VIDEO",
    ),
    ("microphone", "RECORD_AUDIO"),
    ("notifications", "POST_NOTIFICATIONS"),
    ("phone", "CALL_PHONE ANSWER_PHONE_CALLS"),
    ("sms", "READ_SMS RECEIVE_SMS SEND_SMS"),
    ("storage", "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE"),
];

pub(super) struct Instruction {
    pub(super) command: Command,
    pub(super) label: Option<String>,
    pub(super) is_optional: bool,
    pub(super) must_change: bool,
}

pub(super) enum Command {
    /// An operation, and its arguments.
    Call(String, Value),
    /// One that takes the flow's app where it is given none.
    CallOnApp(String, Value),
    Nothing,
    Touch(Touch),
    /// Each selector with whether it is to be visible, and the time for that.
    Expect(Vec<(String, bool)>, Option<u32>),
    AssertTrue(bool),
    /// An `assertVisible` with no selector, which always passes in Maestro.
    AssertNothing,
    Swipe(Swipe),
    ScrollUntil {
        selector: String,
        direction: Direction,
        timeout_ms: u32,
        centres: bool,
    },
    Launch(Launch),
    SetPermissions(Option<String>, Vec<(String, Grant)>),
    Kill(Option<String>),
    Type(Text),
    TypeRandom(Random),
    Copy(String),
    SetCopied(Text),
    Paste,
    TakeScreenshot(PathBuf, Option<String>),
    Compare(Comparison),
    AwaitStillness(u32),
    StartRecording(PathBuf),
    StopRecording,
    AddMedia(Vec<PathBuf>),
    ToggleAirplaneMode,
    ToggleDarkMode,
    AssertDarkMode(bool),
    /// Along these points, at so many metres a second.
    Travel(Vec<Location>, f64),
    Script(Script),
    Group(Group),
}

#[derive(Clone, Copy)]
pub(super) struct Location {
    pub(super) latitude: f64,
    pub(super) longitude: f64,
}

pub(super) struct Script {
    pub(super) file: PathBuf,
    pub(super) env: Option<Node>,
    pub(super) condition: Condition,
}

pub(super) struct Touch {
    pub(super) operation: &'static str,
    pub(super) selector: Option<String>,
    pub(super) position: Option<Position>,
    pub(super) times: u16,
    pub(super) delay_ms: u32,
    pub(super) retries: bool,
}

pub(super) struct Swipe {
    /// The element that `start` is a point of, if not the screen.
    pub(super) within: Option<String>,
    pub(super) start: Position,
    pub(super) end: SwipeEnd,
    pub(super) duration_ms: u32,
}

pub(super) enum SwipeEnd {
    At(Position),
    /// A tenth of the screen from that edge.
    Towards(Direction),
}

pub(super) struct Launch {
    pub(super) app: Option<String>,
    pub(super) clears: bool,
    pub(super) stops: bool,
    /// `None` grants all.
    pub(super) permissions: Option<Vec<(String, Grant)>>,
    pub(super) extras: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grant {
    Allow,
    Deny,
    Unset,
}

pub(super) enum Random {
    Text(u16),
    Number(u16),
    Email,
    Person,
    City,
    Country,
    Colour,
}

pub(super) struct Comparison {
    pub(super) path: PathBuf,
    pub(super) crop: Option<String>,
    /// How many pixels in a hundred must match.
    pub(super) threshold: f64,
    /// How far a pixel's colour may be off, from 0 to 1.
    pub(super) tolerance: f64,
    pub(super) masks: Vec<Mask>,
}

pub(super) enum Mask {
    Element(String),
    /// Two corners, on the screen.
    Area(Position, Position),
}

pub(super) struct Group {
    pub(super) file: Option<PathBuf>,
    pub(super) env: Option<Node>,
    pub(super) condition: Condition,
    pub(super) rounds: Rounds,
}

#[derive(Clone, Copy)]
pub(super) enum Rounds {
    Once,
    /// While the condition holds, up to so many times.
    Repeat(Option<u32>),
    /// After a failure, up to so many more times.
    Retry(u32),
}

#[derive(Clone, Default)]
pub(super) struct Condition {
    pub(super) is_for_another_platform: bool,
    pub(super) is_false: bool,
    pub(super) visibility: Vec<(String, bool)>,
}

impl Command {
    /// Whether it acts on the app that the flow's header names.
    pub(super) fn needs_the_flows_app(&self) -> bool {
        match self {
            Self::CallOnApp(_, arguments) => arguments["package"].is_null(),
            Self::Launch(Launch { app, .. }) | Self::SetPermissions(app, _) | Self::Kill(app) => app.is_none(),
            _ => false,
        }
    }

    /// The operations by which it changes something, or else one by which it reads.
    pub(super) fn operations(&self) -> Vec<String> {
        let permitting = |list: &[(String, Grant)]| {
            let names = list.iter().map(|(_, grant)| if *grant == Grant::Allow { "grant" } else { "revoke" });
            names.collect::<Vec<_>>()
        };
        let names = match self {
            Self::Call(name, _) | Self::CallOnApp(name, _) => vec![name.as_str()],
            Self::Touch(touch) => vec![touch.operation],
            Self::Expect(..) => vec!["expect_element"],
            Self::Swipe(_) => vec!["drag"],
            Self::ScrollUntil { .. } => vec!["scroll"],
            Self::Launch(launch) => {
                let start = if launch.stops { "restart_app" } else { "launch_app" };
                let start = if launch.extras.is_empty() { start } else { "start_activity" };
                let mut names = Vec::new();
                if launch.clears {
                    names.push("clear_data");
                }
                if let Some(permissions) = &launch.permissions {
                    names.extend(permitting(permissions));
                }
                names.push(start);
                names
            }
            Self::SetPermissions(_, list) => permitting(list),
            Self::Kill(_) => vec!["stop_app"],
            Self::Type(_) | Self::TypeRandom(_) | Self::Paste => vec!["type_text"],
            Self::Copy(_) => vec!["read_element"],
            Self::TakeScreenshot(..) | Self::Compare(_) | Self::AwaitStillness(_) => vec!["screenshot"],
            Self::StartRecording(_) => vec!["record_screen"],
            Self::AddMedia(_) => vec!["add_media"],
            Self::ToggleAirplaneMode => vec!["set_airplane_mode"],
            Self::ToggleDarkMode => vec!["set_dark_mode"],
            Self::AssertDarkMode(_) => vec!["device_info"],
            Self::Travel(..) => vec!["set_location"],
            Self::Script(_) | Self::AssertNothing => Vec::new(),
            Self::Nothing | Self::AssertTrue(_) | Self::SetCopied(_) | Self::StopRecording | Self::Group(_) => {
                Vec::new()
            }
        };
        names.into_iter().map(str::to_owned).collect()
    }
}
