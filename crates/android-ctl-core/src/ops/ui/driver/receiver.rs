//! Which app input would go to, and so how risky it is.

use super::{ScreenState, scope::WITHHELD};
use crate::{
    ops::ui::route::Input,
    policy::input_risk,
    screen::{LastInput, Role, SYSTEM_UI, Screen},
    types::{Point, Risk},
};

/// How the ids of notifications, of a crash dialog's buttons and of the app chooser's list begin.
const EVERYDAY_SYSTEM_VIEWS: [&str; 4] =
    ["expandableNotificationRow", "status_bar_latest_event_content", "aerr_", "resolver_list"];

/// The app that some input would go to.
#[derive(Clone)]
pub(crate) struct InputReceiver {
    pub(super) package: Option<String>,
    pub(crate) risk: Risk,
    /// Whether it may be an app outside the caller's scope. So may one that cannot be identified.
    pub(crate) is_withheld: bool,
    /// What the screen shows. An approval holds only while that stays the same.
    pub(super) page: String,
    /// Whether the touch is on a control that changes the record on the screen, and does not leave it.
    edits_in_place: bool,
    /// Whether it is the permission dialog of the project's own debuggable app.
    pub(crate) is_routine: bool,
}

impl InputReceiver {
    /// Combines two receivers, for input that goes to both. The riskier one counts.
    pub(crate) fn and(self, other: Self) -> Self {
        let is_withheld = self.is_withheld || other.is_withheld;
        let edits_in_place = self.edits_in_place || other.edits_in_place;
        let riskier = if other.risk > self.risk { other } else { self };
        Self { is_withheld, edits_in_place, ..riskier }
    }

    /// How `input` may change the screen, which decides whether refs survive it.
    pub(super) fn meaning_of(&self, input: &Input) -> LastInput {
        match input {
            Input::Text { .. } | Input::Replacement { .. } | Input::SecretTap(_) => LastInput::Edit,
            Input::Keys(keys) if keys.iter().all(|key| key.edits()) => LastInput::Edit,
            // The arrows with which the focus is moved to a target.
            Input::Keys(_) if self.edits_in_place => LastInput::Edit,
            Input::Tap(_) | Input::Stroke(..) | Input::Drag(..) if self.edits_in_place => LastInput::Edit,
            Input::Tap(at) | Input::DoubleTap(at) => LastInput::Touch(*at),
            _ => LastInput::Other,
        }
    }

    /// For keys that only move the focus to a target. Previews may change on the way, and the target's ref must survive
    /// that.
    pub(crate) fn keeping_refs(self) -> Self {
        Self { edits_in_place: true, ..self }
    }
}

impl ScreenState {
    /// When the sources disagree, because the screen changed between them, the riskiest counts.
    fn riskiest_receiver<'a>(&'a self, touched: Option<&'a str>) -> InputReceiver {
        // While no window has the focus, Android keeps input for the app that is about to get it.
        let focused_app = self.windows.focused_app.as_ref().filter(|_| self.windows.focus.is_none());
        let in_front = [focused_app.map(|app| app.package.as_str()), self.windows.focused_package(), self.package()];
        let packages = touched.into_iter().chain(in_front.into_iter().flatten()).filter(|name| !name.is_empty());
        let is_unidentified = packages.clone().next().is_none();
        let is_withheld = self.is_withheld() || is_unidentified || packages.clone().any(|name| name == WITHHELD);
        let package = packages.max_by_key(|name| input_risk::of_package(Some(name)));
        let risk = input_risk::of_package(package);
        InputReceiver {
            package: package.map(str::to_owned),
            risk,
            is_withheld,
            page: self.page(),
            edits_in_place: false,
            is_routine: false,
        }
    }

    /// A key for the window in front and for what it shows, as far as those can be read.
    pub(crate) fn page(&self) -> String {
        let window = self.windows.focus.as_ref().map_or("", |window| &window.id);
        format!("{window} {}", self.screen.as_ref().map(Screen::state_key).unwrap_or_default())
    }

    pub(crate) fn key_receiver(&self) -> InputReceiver {
        self.riskiest_receiver(None)
    }

    pub(crate) fn touch_receiver(&self, at: Point) -> InputReceiver {
        // The window under the finger need not be the one in front: there are overlays, and split screen.
        let touched = self.windows.visible.iter().find(|window| window.touchable.iter().any(|area| area.contains(at)));
        let touched_app = touched.filter(|window| !window.is_system_bar()).and_then(|window| window.package.as_deref());
        let mut receiver = self.riskiest_receiver(touched_app);
        // Up to API 29, a notification that pops up is part of the status bar.
        receiver.is_withheld |= touched.is_some_and(|window| window.package.as_deref() == Some(WITHHELD));
        receiver.edits_in_place = self.has_editing_control_at(at);
        let is_system = matches!(receiver.package.as_deref(), Some(SYSTEM_UI | "android"));
        if is_system && self.has_everyday_system_view_at(at) {
            receiver.risk = Risk::Interact;
        }
        receiver
    }

    fn has_editing_control_at(&self, at: Point) -> bool {
        let controls = self.screen.iter().flat_map(Screen::elements).filter(|element| element.role.is_control());
        let innermost =
            controls.filter(|control| control.bounds.contains(at)).min_by_key(|control| control.bounds.area());
        innermost.is_some_and(|control| {
            matches!(control.role, Role::Switch | Role::Checkbox | Role::Slider | Role::Field)
                || control.digit().is_some()
        })
    }

    fn has_everyday_system_view_at(&self, at: Point) -> bool {
        let nodes = self.screen.iter().flat_map(|screen| &screen.nodes);
        let mut everyday = nodes.filter(|node| EVERYDAY_SYSTEM_VIEWS.iter().any(|id| node.short_id().starts_with(id)));
        everyday.any(|node| node.bounds.contains(at))
    }
}
