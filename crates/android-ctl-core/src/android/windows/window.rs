//! One block of `dumpsys window windows`.

use crate::{
    android::{activity::Component, value_after},
    types::Rect,
};

const FLAG_NOT_TOUCHABLE: (&str, u32) = ("NOT_TOUCHABLE", 0x10);
const FLAG_SECURE: (&str, u32) = ("SECURE", 0x2000);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Window {
    /// A new dialog or activity is a new window, with a new id.
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) package: Option<String>,
    pub(crate) visible: bool,
    pub(crate) secure: bool,
    /// Where it takes touches.
    pub(crate) touchable: Vec<Rect>,
    /// Where it can draw.
    pub(crate) frame: Option<Rect>,
}

impl Window {
    /// From text that holds `Window{HASH u0 TITLE}`.
    pub(super) fn named_by(text: &str) -> Option<Self> {
        let mut words = text.split_once("Window{")?.1.rsplit_once('}')?.0.splitn(3, ' ');
        let id = words.next()?.to_owned();
        let title = words.nth(1)?.trim_end_matches(" EXITING").to_owned();
        Some(Self { id, package: Component::parse(&title).map(|found| found.package), title, ..Self::default() })
    }

    pub(crate) fn is_keyboard(&self) -> bool {
        self.title == "InputMethod"
    }

    /// The bars and gesture areas at the display's edges. Some belong to the launcher, as Xiaomi's gesture stubs do.
    pub(crate) fn is_system_bar(&self) -> bool {
        ["StatusBar", "NavigationBar", "Taskbar", "GestureStub", "ScreenDecor"]
            .iter()
            .any(|name| self.title.starts_with(name))
            // Samsung's edge handle.
            || self.title.ends_with("CocktailBarService")
    }

    pub(crate) fn is_toast(&self) -> bool {
        self.title == "Toast"
    }

    /// What Android 13 and later show when an app has copied something.
    pub(crate) fn is_clipboard_preview(&self) -> bool {
        self.title == "ClipboardOverlay"
    }

    /// The process that this crash dialog is about. Titles are not translated.
    pub(crate) fn crashed_process(&self) -> Option<&str> {
        self.title.strip_prefix("Application Error: ")
    }

    pub(crate) fn hung_process(&self) -> Option<&str> {
        self.title.strip_prefix("Application Not Responding: ")
    }
}

/// The windows of one display, from the top down.
pub(super) fn parse_all(dump: &str, display: u32) -> Vec<Window> {
    let is_on_it = |block: &&str| value_after(block, "mDisplayId=").unwrap_or("0").parse() == Ok(display);
    let blocks = dump.split("Window #").skip(1);
    blocks.filter(is_on_it).filter_map(parse).collect()
}

fn parse(block: &str) -> Option<Window> {
    let mut window = Window::named_by(block.lines().next()?)?;
    window.package =
        value_after(block, " package=").filter(|name| *name != "null").map(str::to_owned).or(window.package);
    // API 26 has no `isVisible`.
    window.visible =
        value_after(block, "isVisible=").or_else(|| value_after(block, "isReadyForDisplay()=")) == Some("true");
    window.secure = has_flag(block, FLAG_SECURE);
    let frames_line = || block.lines().find(|line| line.trim_start().starts_with("Frames:"));
    window.frame =
        value_after(block, " mFrame=").or_else(|| value_after(frames_line()?, " frame=")).and_then(Rect::parse);
    let passes_touches = has_flag(block, FLAG_NOT_TOUCHABLE)
        || ["NO_INPUT_CHANNEL", "INPUT_FEATURE_SPY"].iter().any(|f| block.contains(f));
    if !passes_touches {
        window.touchable = touchable_area(block, window.frame, window.is_keyboard());
        window.touchable.retain(|rect| !rect.is_empty());
    }
    Some(window)
}

/// Flags are names from API 28 on, and a hexadecimal number before that and on Samsung's phones.
fn has_flag(block: &str, (name, bit): (&str, u32)) -> bool {
    let line = block.split_once(" fl=").and_then(|(_, rest)| rest.lines().next()).unwrap_or_default();
    let mut words = line.split([' ', '}']);
    match words.clone().next().and_then(|first| u32::from_str_radix(first.trim_start_matches('#'), 16).ok()) {
        Some(flags) => flags & bit != 0,
        None => words.any(|word| word == name),
    }
}

fn touchable_area(block: &str, frame: Option<Rect>, is_keyboard: bool) -> Vec<Rect> {
    if let Some(region) = value_after(block, "touchable region=SkRegion") {
        return region.split(")(").filter_map(Rect::parse).collect();
    }
    // The keyboard's window can fill the screen; the keys start below its content inset.
    let inset = value_after(block, "mGivenContentInsets=").and_then(Rect::parse).filter(|_| is_keyboard);
    frame.map(|frame| Rect { top: frame.top + inset.map_or(0, |inset| inset.top), ..frame }).into_iter().collect()
}
