//! `dumpsys window` and `wm size`: what is on the display besides the one window that a dump shows.
//!
//! The text varies by level and vendor, so whatever is not recognised is `None`, never a guess.

mod window;

pub(crate) use self::window::Window;
use super::{activity::Component, value_after};
use crate::{
    backend::Command,
    types::{Rect, Size},
};

/// The sections are asked for by name, because the whole dump can open with a stale copy from the last ANR.
pub(crate) fn commands() -> [Command; 3] {
    ["windows", "displays", "policy"].map(|section| Command::new("dumpsys").args(["window", section]))
}

pub(crate) fn policy() -> Command {
    Command::new("dumpsys").args(["window", "policy"])
}

/// Every line that is parsed holds one of these. The helper sends no others, which are nine tenths of the text.
pub(crate) const KEYWORDS: [&str; 22] = [
    "Window #",
    "mDisplayId=",
    " package=",
    "isVisible=",
    "isReadyForDisplay()=",
    " fl=",
    "Frames:",
    " mFrame=",
    "NO_INPUT_CHANNEL",
    "INPUT_FEATURE_SPY",
    "touchable region=",
    "mGivenContentInsets=",
    "mCurrentFocus=",
    "mFocusedApp=",
    "InsetsSource ",
    " cur=",
    "KeyguardServiceDelegate",
    "showing=",
    "occluded=",
    "screenState=",
    "interactiveState=",
    "mGlobalConfiguration=",
];

/// The size of the display when it is not rotated.
pub(crate) fn natural_size(output: &str) -> Option<Size> {
    Size::parse(super::display::values(output, "size")?.0)
}

/// The state of one display.
#[derive(Debug, Clone, Default)]
pub(crate) struct WindowState {
    /// As it is rotated now.
    pub(crate) display: Option<Size>,
    pub(crate) focus: Option<Window>,
    pub(crate) focused_app: Option<Component>,
    /// From the top down.
    pub(crate) visible: Vec<Window>,
    /// The keyboard's area; empty when it is known to be hidden.
    pub(crate) keyboard: Option<Vec<Rect>>,
    /// Whether the lock screen is in front.
    pub(crate) locked: Option<bool>,
    /// Whether it is only behind a call, an alarm or the camera.
    pub(crate) locked_behind: bool,
    pub(crate) awake: Option<bool>,
    pub(crate) television: bool,
}

/// Another window that takes touches meant for the focused one.
pub(crate) struct Cover<'a> {
    /// `None` for the keyboard.
    pub(crate) window: Option<&'a Window>,
    pub(crate) area: &'a [Rect],
}

pub(crate) fn parse(windows: &str, displays: &str, policy: &str) -> WindowState {
    // The helper sends only these lines. Filtering here too makes a missing keyword fail the tests of both routes.
    let [windows, displays, policy] = [windows, displays, policy].map(|dump| {
        let lines = dump.split_inclusive('\n');
        lines.filter(|line| KEYWORDS.iter().any(|keyword| line.contains(keyword))).collect::<String>()
    });
    parse_display(0, &windows, &displays, &policy)
}

pub(crate) fn parse_display(id: u32, windows: &str, displays: &str, policy: &str) -> WindowState {
    let display = if id == 0 { default_display(displays) } else { section_of(id, displays).unwrap_or_default() };
    let listed = window::parse_all(windows, id);
    // The focus moved from one section to the other in API 29.
    let in_either = |key: &'static str| [display, windows].into_iter().flat_map(move |text| lines_after(text, key));
    let focus = in_either("mCurrentFocus=").find_map(Window::named_by);
    let focus = focus.map(|named| listed.iter().find(|window| window.id == named.id).cloned().unwrap_or(named));
    // Only one display has the focus at a time. Input to another goes to its top activity.
    let is_activity = |window: &&Window| window.visible && Component::parse(&window.title).is_some();
    let focus = focus.or_else(|| listed.iter().find(is_activity).filter(|_| id != 0).cloned());
    let keyguard = policy.split_once("KeyguardServiceDelegate").map_or("", |(_, rest)| rest);
    let keyguard_value = |key| lines_after(keyguard, key).next().map(str::trim);
    WindowState {
        display: value_after(display, " cur=").and_then(Size::parse),
        focus,
        focused_app: in_either("mFocusedApp=").find_map(Component::from_record),
        keyboard: keyboard(display, &listed),
        visible: listed.into_iter().filter(|window| window.visible).collect(),
        locked: keyguard_value("showing=")
            .map(|showing| showing == "true" && keyguard_value("occluded=") != Some("true")),
        locked_behind: [keyguard_value("showing="), keyguard_value("occluded=")] == [Some("true"); 2],
        // API 26 and 27 print the number, in which 2 is on. An always-on display is on while the device sleeps.
        awake: keyguard_value("screenState=").map(|state| {
            (state.ends_with("_ON") || state == "2")
                && !keyguard_value("interactiveState=").is_some_and(|state| state.ends_with("_SLEEP"))
        }),
        television: lines_after(windows, "mGlobalConfiguration=").any(|line| line.contains(" television ")),
    }
}

fn lines_after<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| line.trim_start().strip_prefix(key))
}

/// Display 0 is not always listed first.
pub(super) fn default_display(displays: &str) -> &str {
    section_of(0, displays).unwrap_or(displays)
}

fn sections(displays: &str) -> impl Iterator<Item = (u32, &str)> {
    let sections = displays.split("Display: mDisplayId=").skip(1);
    sections.filter_map(|section| Some((section.split_whitespace().next()?.parse().ok()?, section)))
}

fn section_of(id: u32, displays: &str) -> Option<&str> {
    sections(displays).find(|(found, _)| *found == id).map(|(_, section)| section)
}

/// The number and size of each display.
pub(crate) fn displays(dump: &str) -> Vec<(u32, Size)> {
    let mut all: Vec<_> =
        sections(dump).filter_map(|(id, section)| Some((id, Size::parse(value_after(section, " cur=")?)?))).collect();
    all.sort_by_key(|(id, _)| *id);
    all.dedup_by_key(|(id, _)| *id);
    all
}

fn keyboard(display: &str, listed: &[Window]) -> Option<Vec<Rect>> {
    let inset = lines_after(display, "InsetsSource ")
        .find(|line| line.contains("type=ime ") || line.contains("type=ITYPE_IME "));
    let window = listed.iter().find(|window| window.is_keyboard());
    // A floating keyboard lies outside the inset, so its window's own area counts too.
    let window_area = window.filter(|window| window.visible).map(|window| window.touchable.clone()).unwrap_or_default();
    match inset {
        Some(line) if value_after(line, " visible=") == Some("true") => {
            let frame = value_after(line, " frame=").and_then(Rect::parse).filter(|frame| !frame.is_empty());
            Some(frame.into_iter().chain(window_area).collect())
        }
        Some(_) => Some(Vec::new()),
        None => (!listed.is_empty()).then_some(window_area),
    }
}

impl WindowState {
    /// For a permission dialog, the window of the app that asks. The dialog does not say, but that app shows through it.
    pub(crate) fn asker_of(&self, dialog: &Window) -> Option<&Window> {
        let mut beneath = self.visible.iter().skip_while(|other| other.id != dialog.id).skip(1);
        let asker = beneath.find(|other| Component::parse(&other.title).is_some() && other.package != dialog.package);
        asker.filter(|_| dialog.title.ends_with(".GrantPermissionsActivity"))
    }

    pub(crate) fn keyboard_is_shown(&self) -> bool {
        self.keyboard.as_ref().is_some_and(|area| !area.is_empty())
    }

    /// The app that keys go to.
    pub(crate) fn focused_package(&self) -> Option<&str> {
        self.focus.as_ref()?.package.as_deref()
    }

    /// A menu or dialog can have the focus while the secure window is under it.
    pub(crate) fn is_secure(&self) -> bool {
        self.focus
            .iter()
            .chain(&self.visible)
            .any(|window| window.secure && window.package.as_deref() == self.focused_package())
    }

    pub(crate) fn covers(&self) -> Vec<Cover<'_>> {
        let depth = self.focus.as_ref().and_then(|focus| self.visible.iter().position(|window| window.id == focus.id));
        let (above, below) = self.visible.split_at(depth.unwrap_or(0));
        let keyboard_is_below = depth.is_some() && below.iter().any(Window::is_keyboard);
        let keyboard = self.keyboard.as_deref().filter(|_| !keyboard_is_below).map(|area| Cover { window: None, area });
        let others = above.iter().filter(|window| !window.is_keyboard());
        let others = others.map(|window| Cover { window: Some(window), area: &window.touchable });
        keyboard.into_iter().chain(others).filter(|cover| !cover.area.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests;
