//! Deciding whether an action caused the difference between two screens. When in doubt, it did not.

use super::{ScreenState, SentAction};
use crate::{
    android::windows::{Window, WindowState},
    screen::{Diff, Element, Role, SYSTEM_UI, Screen},
    types::{Point, Verification},
};

impl SentAction {
    /// The verdict that the screens alone support.
    pub(crate) fn verdict(&self, after: &ScreenState) -> Verification {
        if self.new_failure_dialog(after).is_some() {
            return Verification::OtherAppInFront;
        }
        let diff = self.diff(after);
        let stateful = self.stateful_target();
        let has_had_effect = match stateful.and_then(|target| self.has_changed_its_state(target, after)) {
            Some(has_changed) => has_changed,
            None => {
                let is_a_toggle = stateful.is_some_and(|target| matches!(target.role, Role::Switch | Role::Checkbox));
                // A dialog hides the toggle's state, and may be asking whether to change it.
                if is_a_toggle && self.is_still_beneath(after) {
                    return Verification::StateUnreadable;
                }
                self.has_changed_windows(after) || diff.as_ref().is_some_and(|diff| self.explains(diff, after))
            }
        };
        if has_had_effect {
            return Verification::UiChanged;
        }
        match diff {
            None => Verification::StateUnreadable,
            Some(diff) if diff.len() + diff.moves.len() > 0 => Verification::IncidentalChange,
            Some(_) => Verification::UiUnchanged,
        }
    }

    /// What was touched, also when the caller gave a point.
    fn target(&self) -> Option<&Element> {
        self.element.as_ref().or_else(|| {
            let screen = self.before.screen.as_ref().ok()?;
            let point = self.point?;
            let is_slider = |element: &&Element| element.role == Role::Slider && element.bounds.contains(point);
            screen.nameable_at(point).or_else(|| screen.elements().iter().find(is_slider))
        })
    }

    /// A target whose state this kind of input is meant to change.
    fn stateful_target(&self) -> Option<&Element> {
        let is_operated = |role: Role| role == Role::Slider || self.is_tap && (role.is_toggle() || role == Role::Field);
        self.target().filter(|target| is_operated(target.role))
    }

    /// Whether the target has a state, and that has changed.
    pub(super) fn has_operated_it(&self, after: &ScreenState) -> bool {
        self.stateful_target().and_then(|target| self.has_changed_its_state(target, after)) == Some(true)
    }

    /// `None` when the target is no longer to be seen.
    fn has_changed_its_state(&self, target: &Element, after: &ScreenState) -> Option<bool> {
        let now = self.counterpart(target, after)?;
        Some(match target.role {
            Role::Slider => self.point.is_some_and(|finger| self.has_moved_its_slider(after, finger)),
            Role::Field => {
                now.focused && !target.focused || now.value != target.value || self.has_opened_a_window(after)
            }
            _ => now.checked != target.checked,
        })
    }

    /// Whether a new window has opened over the one that had the input.
    fn is_still_beneath(&self, after: &ScreenState) -> bool {
        let own = self.before.windows.focus.as_ref();
        let is_own = |window: &Window| own.is_some_and(|own| own.id == window.id);
        // A menu that has closed is listed while it fades, and the focus is then back in an older window.
        let is_new = |window: &Window| !self.before.windows.visible.iter().any(|old| old.id == window.id);
        after.windows.focus.iter().all(|front| !is_own(front) && is_new(front))
            && after.windows.visible.iter().any(is_own)
    }

    /// The keyboard, a list of suggestions or a picker: what a touch on a field can bring up.
    fn has_opened_a_window(&self, after: &ScreenState) -> bool {
        self.has_changed_windows(after) || after.has_popup() && !self.before.has_popup()
    }

    fn has_changed_windows(&self, after: &ScreenState) -> bool {
        let (before, now) = (&self.before.windows, &after.windows);
        let keyboard_changed = before.keyboard.is_some()
            && now.keyboard.is_some()
            && before.keyboard_is_shown() != now.keyboard_is_shown();
        let focus_changed = before.focus.as_ref().zip(now.focus.as_ref()).is_some_and(|(old, new)| old.id != new.id);
        // While an activity starts, no window has the focus.
        let activity_is_starting = now.focus.is_none()
            && before.focused_app.as_ref().zip(now.focused_app.as_ref()).is_some_and(|(old, new)| old != new);
        let has_preview = |state: &WindowState| state.visible.iter().any(Window::is_clipboard_preview);
        let has_copied = has_preview(now) && !has_preview(before) && !self.before.changes_by_itself;
        keyboard_changed || focus_changed || activity_is_starting || has_copied
    }

    /// Whether `diff` holds a change that the action is likely to have caused.
    fn explains(&self, diff: &Diff, after: &ScreenState) -> bool {
        // Plain text takes no input, so a change in it says nothing about the action.
        let control = self.target().filter(|target| target.role.is_control());
        if diff.is_another_page() || control.is_some_and(|control| diff.has_changed(control)) {
            return true;
        }
        // On a screen that was changing anyway, nothing else can be put down to the action.
        if self.before.changes_by_itself {
            return false;
        }
        // A touch can focus a button without pressing it. For a field, and for a key, the focus is the effect.
        let has_moved_focus = diff.focused.is_some_and(|now| self.point.is_none() || now.role == Role::Field);
        diff.controls_differ()
            || after.changed_right_after_input && diff.words_differ()
            || self.has_raised_a_toast(diff, after)
            || has_moved_focus
    }

    /// Android queues toasts, so one that follows another may belong to an earlier action.
    fn has_raised_a_toast(&self, diff: &Diff, after: &ScreenState) -> bool {
        let is_toast = |element: &Element| element.role == Role::Toast;
        if self.before.windows.visible.iter().any(Window::is_toast)
            || self.before.screen.iter().flat_map(Screen::elements).any(is_toast)
        {
            return false;
        }
        let app = self.element.as_ref().map(|target| &*target.package).or(self.before.package());
        match diff.added.iter().find(|element| is_toast(element)) {
            Some(toast) => Some(&*toast.package) == app,
            // The shell route has only its window, which from API 30 the system UI shows for the app.
            None => {
                let mut toasts = after.windows.visible.iter().filter(|window| window.is_toast());
                toasts.any(|window| {
                    window.package.is_some() && [app, Some(SYSTEM_UI)].contains(&window.package.as_deref())
                })
            }
        }
    }

    /// Whether the slider has moved at least half of the way to the finger. Less proves nothing, since a seek bar moves
    /// by itself as a song plays.
    pub(crate) fn has_moved_its_slider(&self, after: &ScreenState, finger: Point) -> bool {
        let Some(slider) = self.target() else { return false };
        let position = |state: &ScreenState, slider: &Element| state.screen.as_ref().ok()?.nodes[slider.node].position;
        let now = self.counterpart(slider, after).and_then(|now| position(after, now));
        let (Some(old), Some(new)) = (position(&self.before, slider), now) else { return false };
        let area = slider.bounds;
        let fraction = if area.width() >= area.height() {
            (finger.x - area.left) as f32 / area.width() as f32
        } else {
            (finger.y - area.top) as f32 / area.height() as f32
        };
        // The slider may count from either end.
        let goals = [fraction, 1.0 - fraction].map(|goal| goal.clamp(0.0, 1.0));
        // A slider with few steps, such as a row of stars, snaps to the next step and does not move by itself.
        let range = self.before.screen.as_ref().ok().and_then(|screen| screen.nodes[slider.node].range);
        let steps = range.map(|[least, most]| most - least).filter(|steps| (3.0..=20.0).contains(steps));
        let snap = steps.map_or(0.0, |steps| 1.5 / steps);
        new != old && goals.iter().any(|goal| (new - goal).abs() <= snap.max((old - goal).abs() / 2.0))
    }
}
