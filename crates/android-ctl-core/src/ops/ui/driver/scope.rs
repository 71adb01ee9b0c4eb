//! Removing from a screen whatever belongs to apps outside the caller's scope.

use super::ScreenState;
use crate::{
    android::{
        activity::Component,
        ps,
        windows::{Window, WindowState},
    },
    policy::{Policy, input_risk},
    screen::{SYSTEM_UI, Screen},
    types::{Error, Reason, Rect, Result, Risk},
};

/// Replaces the name of a withheld app. It is not a valid package name.
pub(super) const WITHHELD: &str = "another-app";

fn is_activity(window: &Window) -> bool {
    Component::parse(&window.title).is_some()
}

fn is_allowed(policy: &Policy, window: &Window, windows: &WindowState) -> bool {
    let is_own = |window: &Window| window.package.as_deref().is_some_and(|package| policy.reaches(package));
    let is_androids = input_risk::of_package(window.package.as_deref()) == Risk::Modify;
    let failed = window.crashed_process().or(window.hung_process());
    let asks_for_own = windows.asker_of(window).is_some_and(is_own);
    let reports_own =
        policy.apps().into_iter().flatten().any(|app| failed.is_some_and(|name| ps::belongs_to(name, app)));
    is_own(window) || window.is_keyboard() || is_androids && (asks_for_own || reports_own)
}

pub(crate) fn another_app_in_front(policy: &Policy) -> Error {
    policy
        .out_of_scope("another app is in front, and is withheld")
        .with_hint("return with launch_app, or press `back`")
        .with_detail("withheld", true)
        .because(Reason::Withheld)
}

impl WindowState {
    pub(crate) fn restrict_to(&mut self, policy: &Policy) {
        if policy.apps().is_none() {
            return;
        }
        let unrestricted = self.clone();
        for window in self.focus.iter_mut().chain(&mut self.visible) {
            if is_allowed(policy, window, &unrestricted) {
                continue;
            }
            window.package = Some(WITHHELD.to_owned());
            if !window.is_system_bar() && !window.is_toast() {
                window.title.clear();
            }
        }
        let is_dialog_in_front = self.focused_package().is_some_and(|package| package != WITHHELD);
        if let Some(app) = &mut self.focused_app
            && !policy.reaches(&app.package)
            && !is_dialog_in_front
        {
            *app = Component { package: WITHHELD.to_owned(), class: String::new() };
        }
    }

    /// The areas to black out of a picture. It fails if another app's window shows, and its area is unknown or may be
    /// the whole display.
    pub(crate) fn foreign_areas(&self, policy: &Policy) -> Result<Vec<Rect>> {
        if policy.apps().is_none() {
            return Ok(Vec::new());
        }
        if self.visible.is_empty() || !self.focus.as_ref().is_some_and(|focus| is_allowed(policy, focus, self)) {
            return Err(another_app_in_front(policy));
        }
        let display = self.display.map(|size| size.rect());
        let mut areas = Vec::new();
        let mut is_behind = false;
        for window in &self.visible {
            is_behind |= self.focus.as_ref().is_some_and(|focus| focus.id == window.id);
            let is_blank_bar =
                window.is_system_bar() && !["StatusBar", "Taskbar"].iter().any(|bar| window.title.starts_with(bar));
            let is_wallpaper = is_behind && window.title.contains("Wallpaper") && !is_activity(window);
            if is_blank_bar || is_wallpaper || is_allowed(policy, window, self) {
                continue;
            }
            // The shade and other layers of the system fill the display, and draw where they can be touched.
            let is_system = window.package.as_deref().is_none_or(|package| [SYSTEM_UI, "android"].contains(&package));
            let frame = window.frame.filter(|frame| display.is_none_or(|all| frame.intersection(all) != all));
            let may_fill_it = frame.is_none() && (window.is_toast() || !is_system && !window.is_system_bar());
            if is_activity(window) || window.frame.is_none() || may_fill_it {
                return Err(policy
                    .out_of_scope("a window of another app would be in the picture")
                    .with_hint("read the outline with `screen`, or try again when it has gone"));
            }
            areas.extend(window.touchable.iter().copied().chain(frame));
        }
        Ok(areas)
    }
}

impl ScreenState {
    pub(super) fn restrict_to(&mut self, policy: &Policy) {
        if policy.apps().is_none() {
            return;
        }
        self.windows.restrict_to(policy);
        if let Some(crashes) = &mut self.crashes {
            crashes.retain(|crash| policy.apps().into_iter().flatten().any(|app| crash.is_of(app)));
        }
        // The dump is older than the list of windows, so both must agree.
        let focused = self.windows.focused_package();
        let is_shown = |package: &str| package.is_empty() || policy.reaches(package) || Some(package) == focused;
        let is_foreign =
            |screen: &Screen| screen.package().is_empty() || !screen.nodes.iter().all(|node| is_shown(&node.package));
        if focused == Some(WITHHELD) || self.screen.as_ref().is_ok_and(is_foreign) {
            self.screen = Err(another_app_in_front(policy));
        }
    }

    pub(crate) fn is_withheld(&self) -> bool {
        self.screen.as_ref().is_err_and(|error| error.is(Reason::Withheld))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::windows;

    const DIALOG: &str = "com.android.permissioncontroller/.GrantPermissionsActivity";

    /// What is blacked out for the app `a.a`. Each window is its package, its title and its details, from the top down.
    fn hidden(focus: usize, windows: &[(&str, &str, &str)]) -> Option<Vec<String>> {
        let blocks = windows.iter().enumerate().map(|(id, (package, title, details))| {
            format!("Window #{id} Window{{{id} u0 {title}}}:\n package={package} isVisible=true\n{details}\n")
        });
        let display = format!("init=1x1 cur=100x200\nmCurrentFocus=Window{{{focus} u0 x}}");
        let areas = windows::parse(&blocks.collect::<String>(), &display, "")
            .foreign_areas(&Policy::default().only_apps(["a.a"]));
        areas.ok().map(|areas| areas.iter().map(Rect::to_string).collect())
    }

    #[test]
    fn a_window_that_takes_no_touches_is_hidden_by_its_frame_or_refuses_the_picture() {
        let under = |package, title, frame| {
            hidden(1, &[(package, title, &format!(" fl=NOT_TOUCHABLE\n {frame}")), ("a.a", "a.a/.A", "")])
        };
        assert_eq!(under("b.b", "Lyrics", "mFrame=[0,50][100,80]").unwrap(), ["[0,50][100,80]"]);
        assert_eq!(under("b.b", "Filter", "mFrame=[0,0][100,200]"), None);
        assert_eq!(under(SYSTEM_UI, "StatusBar", ""), None);
    }

    #[test]
    fn a_permission_dialog_of_two_windows_belongs_to_the_app_beneath_both() {
        let dialog = ("com.android.permissioncontroller", DIALOG, "");
        assert_eq!(hidden(0, &[dialog, dialog, ("a.a", "a.a/.A", "")]), Some(Vec::new()));
        assert_eq!(hidden(0, &[dialog, dialog, ("b.b", "b.b/.B", ""), ("a.a", "a.a/.A", "")]), None);
    }
}
