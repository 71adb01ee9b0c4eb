//! What is on the display, or has happened, besides the elements of the outline.

use std::fmt;

use android_ctl_support::text::{excerpt, printable, word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    android::{
        crashes::Crash,
        windows::{Window, WindowState},
    },
    policy::input_risk,
    screen::{Role, SYSTEM_UI, Screen},
    types::{Code, Error, Reason, Rect, Risk},
};

/// The subject of a [`Notice`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoticeKind {
    /// The display is off.
    ScreenOff,
    /// The lock screen is showing.
    Locked,
    /// An app crashed or ended, or its crash dialog is showing.
    Crash,
    /// An app is not responding.
    NotResponding,
    /// Android is asking whether to grant a permission.
    PermissionDialog,
    /// The keyboard is showing.
    Keyboard,
    /// A toast is showing, and its text is not in the outline.
    Toast,
    /// Another app's window lies over this one.
    Overlay,
    /// The window forbids screenshots.
    SecureWindow,
    /// Some text could not be decoded.
    DamagedText,
    /// An app outside the caller's scope is in front.
    Withheld,
    /// The screen was read while it was still changing.
    Unsettled,
}

/// Something that a caller should know about the screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Notice {
    /// What it is about.
    pub kind: NoticeKind,
    /// The app or process concerned.
    pub package: Option<String>,
    /// The same in words.
    pub message: String,
}

impl Notice {
    fn new(kind: NoticeKind, package: Option<&str>) -> Self {
        let app = package.map_or("an app".into(), word);
        let message = match kind {
            NoticeKind::ScreenOff => "the screen is off".to_owned(),
            NoticeKind::Locked => "the device is locked".to_owned(),
            NoticeKind::Crash => format!("{app} has crashed"),
            NoticeKind::NotResponding => format!("{app} is not responding"),
            NoticeKind::PermissionDialog => "a permission dialog is showing".to_owned(),
            NoticeKind::Keyboard => "the keyboard is showing".to_owned(),
            NoticeKind::Toast => "a toast is showing; only a screenshot has its text".to_owned(),
            NoticeKind::Overlay => format!("a window of {app} lies over this one"),
            NoticeKind::SecureWindow => "this window forbids screenshots".to_owned(),
            NoticeKind::Withheld => "another app is in front, and is withheld".to_owned(),
            NoticeKind::Unsettled => "the screen has not settled".to_owned(),
            NoticeKind::DamagedText => "some text was not valid UTF-8, and is shown as \u{fffd}".to_owned(),
        };
        Self { kind, package: package.map(str::to_owned), message }
    }

    pub(super) fn of_crash(crash: &Crash, frame: Option<&str>) -> Self {
        let kind = if crash.not_responding { NoticeKind::NotResponding } else { NoticeKind::Crash };
        let mut notice = Self::new(kind, Some(&crash.process));
        if let Some(exception) = &crash.exception {
            notice.message += &format!(" with {}", word(exception));
        }
        if let Some(frame) = frame {
            notice.message += &format!(" at {}", printable(frame));
        }
        notice
    }

    pub(super) fn of_ended(package: &str) -> Self {
        Self {
            message: format!("{} is no longer running", word(package)),
            ..Self::new(NoticeKind::Crash, Some(package))
        }
    }

    /// Android's dialog names the app as a person knows it, and in the device's language.
    fn quoting_dialog(mut self, screen: Option<&Screen>) -> Self {
        let texts = screen.into_iter().flat_map(Screen::elements).filter(|element| element.role == Role::Text);
        let title = texts.filter(|element| element.package == "android").find_map(|element| element.labels.first());
        if let Some(title) = title.filter(|_| self.is_failure()) {
            self.message += &format!(", and Android's dialog says {}", excerpt(title));
        }
        self
    }

    pub(crate) fn all(screen: Option<&Screen>, windows: &WindowState, is_unsettled: bool) -> Vec<Self> {
        let focus = windows.focus.as_ref();
        let has_id =
            |prefix: &str| screen.is_some_and(|screen| screen.nodes.iter().any(|node| node.id.starts_with(prefix)));
        let crashed = focus.and_then(Window::crashed_process);
        let hung = focus.and_then(Window::hung_process);
        let is_hung = hung.is_some() || has_id("android:id/aerr_wait");
        let overlay = overlaying_package(screen, windows);
        let shows_toast = screen.is_some_and(|screen| screen.elements().iter().any(|e| e.role == Role::Toast));
        let facts = [
            (windows.awake == Some(false), NoticeKind::ScreenOff, None),
            (windows.locked == Some(true), NoticeKind::Locked, None),
            (crashed.is_some() || !is_hung && has_id("android:id/aerr_"), NoticeKind::Crash, crashed),
            (is_hung, NoticeKind::NotResponding, hung),
            (screen.is_some_and(is_permission_dialog), NoticeKind::PermissionDialog, None),
            (windows.keyboard_is_shown(), NoticeKind::Keyboard, None),
            (!shows_toast && windows.visible.iter().any(|window| window.is_toast()), NoticeKind::Toast, None),
            (overlay.is_some(), NoticeKind::Overlay, overlay),
            (windows.is_secure(), NoticeKind::SecureWindow, windows.focused_package()),
            (screen.is_some_and(Screen::has_damaged_text), NoticeKind::DamagedText, None),
            (windows.focused_package() == Some(super::scope::WITHHELD), NoticeKind::Withheld, None),
            (is_unsettled, NoticeKind::Unsettled, None),
        ];
        let notices = facts.into_iter().filter(|(holds, ..)| *holds).map(|(_, kind, package)| Self::new(kind, package));
        notices.map(|notice| notice.quoting_dialog(screen)).collect()
    }

    pub(crate) fn is_failure(&self) -> bool {
        matches!(self.kind, NoticeKind::Crash | NoticeKind::NotResponding)
    }

    /// The error for when this keeps a caller from the app.
    pub(crate) fn as_obstacle(&self) -> Option<Error> {
        let (code, hint) = match self.kind {
            NoticeKind::ScreenOff => (Code::Locked, "press the key `wakeup`"),
            NoticeKind::Locked => (Code::Locked, "use `unlock`"),
            NoticeKind::Crash | NoticeKind::NotResponding => {
                (Code::Covered, "read the screen, and answer Android's dialog")
            }
            NoticeKind::PermissionDialog => (Code::Covered, "answer it with answer_permission"),
            _ => return None,
        };
        Some(Error::new(code, &self.message).with_hint(hint).with_detail("obstacle", self).because(Reason::Obstacle))
    }
}

/// The app, other than the one in front, that has a touchable window over the screen.
fn overlaying_package<'a>(screen: Option<&Screen>, windows: &'a WindowState) -> Option<&'a str> {
    let lies_over = |area: &Rect| screen.is_none_or(|screen| screen.window().overlaps(*area));
    let is_foreign = |name: &str| ![windows.focused_package(), Some("android"), Some(SYSTEM_UI)].contains(&Some(name));
    let is_overlay = |window: &&Window| {
        window.package.as_deref().is_some_and(is_foreign)
            && !window.is_toast()
            && !window.is_system_bar()
            && window.touchable.iter().any(lies_over)
    };
    let overlay = windows.covers().into_iter().filter_map(|cover| cover.window).find(is_overlay)?;
    overlay.package.as_deref()
}

/// Up to API 28 the package installer shows this dialog, and later the permission controller. Both apps also have other
/// screens, which fill the display.
fn is_permission_dialog(screen: &Screen) -> bool {
    // The second id is Xiaomi's.
    let has_question =
        screen.nodes.iter().any(|node| ["permission_message", "permission_group_title"].contains(&node.short_id()));
    let is_controller_dialog = screen.package().ends_with(".permissioncontroller") && screen.window().top > 0;
    has_question && input_risk::of_package(Some(screen.package())) > Risk::Interact || is_controller_dialog
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "note: {}", self.message)
    }
}

/// `text`, then a line for each notice.
pub(crate) fn with_notices(text: &str, notices: &[Notice]) -> String {
    let mut text = text.to_owned();
    for notice in notices {
        text += &format!("\n{notice}");
    }
    text
}
