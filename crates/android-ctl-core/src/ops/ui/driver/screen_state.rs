//! One read of the display: its elements, windows and crashes, and what can be concluded from them.

use android_ctl_support::text::{excerpt, printable, word};

use super::Notice;
use crate::{
    android::{activity::Component, crashes::Crash, windows::WindowState},
    ops::ui::route::Reading,
    screen::{Blocked, Element, Match, RefStatus, Role, Screen, Secret, Selector},
    types::{Code, Error, Point, Reason, Rect, Result, Size},
};

const MAX_CANDIDATES_SHOWN: usize = 10;
pub(crate) const USE_LABEL: &str = "the screen has that as a description or a hint; use label= in place of text=";

#[derive(Clone)]
pub(crate) struct ScreenState {
    /// The elements, or why they could not be read.
    pub(crate) screen: Result<Screen>,
    pub(crate) windows: WindowState,
    /// `None` when the log was not read.
    pub(crate) crashes: Option<Vec<Crash>>,
    /// Known only if Android reported it: a dialog's dump says little about the display.
    pub(crate) display: Option<Size>,
    pub(super) route: &'static str,
    /// Whether the screen was still changing when it was read.
    is_unsettled: bool,
    /// Whether the screen had been still for less than the usual time.
    pub(super) is_brief: bool,
    /// Whether the screen may change with no input, not counting numbers such as a clock.
    pub(crate) changes_by_itself: bool,
    /// Whether its words changed so soon after input that the input must have caused it.
    pub(super) changed_right_after_input: bool,
    /// A hash of the tree, on a route that can wait for it to change.
    pub(super) digest: Option<i64>,
}

impl ScreenState {
    pub(super) fn of(reading: Reading, secret: Option<&Secret>) -> Self {
        let Reading { route, tree, windows, natural_size, crashes, is_unsettled, changes_by_itself, digest, .. } =
            reading;
        let Reading { changed_right_after_input, is_brief, .. } = reading;
        let reported = |is_rotated: bool| {
            let turned = |size: Size| if is_rotated { Size { width: size.height, height: size.width } } else { size };
            windows.display.or(natural_size.map(turned))
        };
        let screen = tree.map(|tree| Screen::live(tree, reported, secret));
        let display = screen.as_ref().map_or(windows.display, |screen| reported(false).map(|_| screen.size()));
        Self {
            screen,
            windows,
            crashes,
            display,
            route,
            is_unsettled,
            is_brief,
            changes_by_itself,
            changed_right_after_input,
            digest,
        }
    }

    pub(crate) fn of_dump(screen: Screen) -> Self {
        Self::offline(Ok(screen))
    }

    fn offline(screen: Result<Screen>) -> Self {
        let windows = WindowState::default();
        Self {
            screen,
            windows,
            crashes: None,
            display: None,
            route: "",
            is_unsettled: false,
            is_brief: false,
            changes_by_itself: false,
            changed_right_after_input: false,
            digest: None,
        }
    }

    /// A placeholder for the screen before an action on `package`, when that screen was not read.
    pub(super) fn not_read(package: &str, crashes: Vec<Crash>) -> Self {
        let focused_app = Some(Component { package: package.to_owned(), class: String::new() });
        let screen = Err(Error::new(Code::UnreadableScreen, "the screen was not read beforehand"));
        Self {
            windows: WindowState { focused_app, ..WindowState::default() },
            crashes: Some(crashes),
            ..Self::offline(screen)
        }
    }

    pub(crate) fn notices(&self) -> Vec<Notice> {
        Notice::all(self.screen.as_ref().ok(), &self.windows, self.is_unsettled)
    }

    /// What keeps the caller from the app, such as the lock screen or a crash dialog.
    pub(crate) fn obstacle(&self) -> Option<Error> {
        self.notices().iter().find_map(Notice::as_obstacle)
    }

    pub(crate) fn screen(&self) -> Result<&Screen> {
        self.screen.as_ref().map_err(|unreadable| match self.obstacle() {
            Some(obstacle) => obstacle.noting(unreadable),
            None => unreadable.clone(),
        })
    }

    /// The app whose window is in front.
    pub(crate) fn package(&self) -> Option<&str> {
        self.screen.as_ref().ok().map(Screen::package).or_else(|| self.windows.focused_package())
    }

    /// The one element that `selector` means.
    pub(crate) fn locate(&self, selector: &Selector) -> Result<Match> {
        let screen = self.screen()?;
        match screen.visible(selector)?.as_slice() {
            [only] => Ok(*only),
            [] => Err(self.absence(screen, selector)),
            several => Err(ambiguity(screen, selector, several)),
        }
    }

    /// As [`Self::locate`], but a caption's label means its control, if that has one of the wanted roles.
    pub(crate) fn locate_control(&self, selector: &Selector, is_wanted: impl Fn(Role) -> bool) -> Result<Match> {
        let found = self.locate(selector)?;
        if !selector.is_a_label() {
            return Ok(found);
        }
        Ok(self.screen()?.control_for_caption(found, is_wanted).unwrap_or(found))
    }

    fn absence(&self, screen: &Screen, selector: &Selector) -> Error {
        let missing = format!("nothing on the screen of {} matches {selector}", word(screen.package()));
        if let Some(obstacle) = self.obstacle() {
            obstacle.noting(missing)
        } else if let Some(name) = selector.reference() {
            let why = match screen.ref_status(name) {
                RefStatus::NeverGiven => "is not a ref that was given out for this device",
                RefStatus::Uncertain => "has changed, or cannot be told from a twin",
                RefStatus::Gone => "is no longer on the screen",
            };
            Error::new(Code::StaleRef, format!("{name} {why}")).with_hint("read the screen again for current refs")
        } else if let Some(node) = screen.hidden_match(selector) {
            match node.covered_by {
                Some(_) => Error::new(Code::Covered, format!("{selector} is on a page under the one that shows"))
                    .with_hint("go back to it"),
                None => Error::new(Code::OffScreen, format!("{selector} is outside the visible area"))
                    .with_hint("scroll until it shows"),
            }
        } else {
            Error::new(Code::NotFound, missing).with_hint(hint_for_no_match(screen, selector))
        }
    }

    /// The part of an element that a finger can reach.
    pub(crate) fn free_area(&self, found: Match) -> Result<Rect> {
        let screen = self.screen()?;
        let covers = self.windows.covers();
        // A window that is not the one in front does not cover its own content.
        let node = &screen.nodes[found.head];
        let package = (node.root != 0).then_some(&*node.package);
        let covers: Vec<_> = covers
            .iter()
            .filter(|cover| package.is_none() || cover.window.and_then(|window| window.package.as_deref()) != package)
            .collect();
        let areas: Vec<_> =
            covers.iter().flat_map(|cover| cover.area).copied().chain(screen.windows_over(found)).collect();
        screen.free_area(found, &areas).map_err(|blocked| {
            let target = screen.describe(found);
            let cover = covers.iter().find(|cover| cover.area.iter().any(|area| area.overlaps(target.bounds)));
            match (blocked, cover.and_then(|cover| cover.window)) {
                (Blocked::FromOutside, _) if cover.is_none() => covered(&target, "another window"),
                (Blocked::ByALayer, _) => covered(&target, "a sheet or another page"),
                (Blocked::By(other), _) => covered(&target, &mention(other)).with_detail("cover", other),
                (Blocked::FromOutside, Some(window)) => {
                    let owner = window.package.as_deref().map_or("another app".into(), word);
                    covered(&target, &format!("the window {} of {owner}", excerpt(&window.title)))
                }
                (Blocked::FromOutside, None) => {
                    covered(&target, "the keyboard").with_detail("keyboard", true).because(Reason::Keyboard)
                }
            }
        })
    }

    /// Refuses one point of an element, unless a finger can reach the element there.
    pub(crate) fn check_reaches(&self, found: Match, at: Point) -> Result<()> {
        let screen = self.screen()?;
        self.check_point(at)?;
        let is_in_front = screen.nodes[found.head].root == 0;
        let cover = match screen.control_over(found, at) {
            Some(control) => mention(control),
            None if screen.nodes[found.head].covered_by.is_some() => "a sheet or another page".to_owned(),
            None if is_in_front && self.is_under_another_window(Rect::pixel(at)) => "another window".to_owned(),
            None if screen.windows_over(found).any(|window| window.contains(at)) => "another window".to_owned(),
            None => return Ok(()),
        };
        Err(covered(&screen.describe(found), &format!("{cover} at {at}")))
    }

    pub(crate) fn is_under_another_window(&self, area: Rect) -> bool {
        area.largest_part_outside(self.windows.covers().iter().flat_map(|cover| cover.area).copied()).is_none()
    }

    pub(crate) fn is_partly_under_keyboard(&self, area: Rect) -> bool {
        // The keyboard is the only cover that has no window.
        let covers = self.windows.covers();
        covers.iter().filter(|cover| cover.window.is_none()).flat_map(|cover| cover.area).any(|it| it.overlaps(area))
    }

    pub(crate) fn is_on_the_shell_route(&self) -> bool {
        self.route == "shell"
    }

    /// Refuses a point where a touch would not reach the app.
    pub(crate) fn check_point(&self, at: Point) -> Result<()> {
        if at.x < 0 || at.y < 0 || self.display.is_some_and(|size| !size.rect().contains(at)) {
            let size = self.display.map(|size| format!(", which is {size}")).unwrap_or_default();
            return Err(Error::new(Code::OffScreen, format!("{at} is outside the display{size}")));
        }
        if self.is_partly_under_keyboard(Rect::pixel(at)) {
            return Err(Error::new(Code::Covered, format!("the keyboard is at {at}"))
                .with_hint("use hide_keyboard first, or type_text and press_key for its keys"));
        }
        Ok(())
    }

    /// Touches are dropped while the display is off.
    pub(crate) fn check_awake(&self) -> Result<()> {
        if self.windows.awake == Some(false)
            && let Some(obstacle) = self.obstacle()
        {
            return Err(obstacle);
        }
        Ok(())
    }
}

/// An element as a message names it: `e3 button "OK"`.
pub(crate) fn mention(element: &Element) -> String {
    match &element.reference {
        Some(reference) => format!("{reference} {}", element.name()),
        None => element.name(),
    }
}

fn hint_for_no_match(screen: &Screen, selector: &Selector) -> String {
    if screen.has_it_as_a_description(selector) {
        USE_LABEL.to_owned()
    } else if screen.visible(&selector.clone().with_typed_text()).is_ok_and(|found| !found.is_empty()) {
        "only the field with the focus holds that; to mean the field, use text=".to_owned()
    } else if let Some(likely) = screen.near_id(selector) {
        format!("did you mean the id {}?", excerpt(likely))
    } else if let Some(likely) = screen.near_miss(selector) {
        format!("did you mean {}?", excerpt(likely))
    } else if screen.nodes.iter().any(|node| node.scrollable) {
        "read the screen, or scroll until it shows".to_owned()
    } else {
        "read the screen to see what is there".to_owned()
    }
}

fn covered(target: &Element, cover: &str) -> Error {
    Error::new(Code::Covered, format!("{} is covered by {cover}", mention(target))).with_hint("dismiss that, or scroll")
}

fn ambiguity(screen: &Screen, selector: &Selector, several: &[Match]) -> Error {
    let shown = several.iter().enumerate().take(MAX_CANDIDATES_SHOWN);
    let shown: Vec<_> =
        shown.map(|(at, found)| (screen.describe(*found), screen.unique_selector(selector, at, *found))).collect();
    let lines = shown.iter().map(|(element, selector)| {
        format!("{} at {}  selector: {}", mention(element), element.bounds.center(), printable(selector))
    });
    let candidates =
        shown.iter().map(|(element, selector)| serde_json::json!({"selector": selector, "element": element}));
    Error::new(Code::Ambiguous, format!("{} elements match {selector}", several.len()))
        .with_hint("use the ref or the selector of the one that you mean")
        .with_view(lines.collect::<Vec<_>>().join("\n"))
        .with_detail("candidates", candidates.collect::<Vec<_>>())
}
