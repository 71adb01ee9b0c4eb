//! Putting the apps of a test into a known state, so that it does not depend on what ran before it.

use android_ctl_core::{Result, catalog::Catalog, choice, quoted};
use serde_json::Value;

use super::selection::SelectedStep;
use crate::sessions::{
    SavedStep,
    apps::{self, is_a_permission_dialog},
};

choice! {
    /// How an exported test begins.
    TestStart {
        /// It stops each app before it opens it, and keeps the app's data.
        Restart,
        /// It also erases the data of the first app that it opens.
        Clear,
        /// It begins on whatever is showing, as a sub-flow does.
        Here,
    }
}

/// Each of these leaves its `package` stopped, or newly started.
const END_THE_PROCESS: [&str; 3] = ["restart_app", "stop_app", "clear_data"];
/// These can open an app that they do not name.
const OPEN_AN_APP: [&str; 2] = ["open_url", "start_activity"];

/// What a test does before its recorded steps.
#[derive(Default)]
pub(super) struct Start {
    /// Each an operation, with its first argument.
    pub(super) calls: Vec<(&'static str, String)>,
    pub(super) notes: Vec<String>,
}

pub(super) fn goes_home(step: &SavedStep) -> bool {
    let key = step.arguments.get("key").and_then(Value::as_str).unwrap_or_default().to_lowercase();
    step.operation == "press_key" && ["home", "keycode_home"].contains(&&*key)
}

/// What the steps tell of the apps that they use.
#[derive(Default)]
struct Apps {
    /// Those that the steps open or name, in order.
    used: Vec<String>,
    /// The one that happened to be open when the recording began.
    found_in_front: Option<String>,
    /// Those that a link, an intent or an icon opens.
    to_stop: Vec<String>,
    /// Those whose permission dialog is answered.
    to_reset: Vec<String>,
    /// The call that brings up what was in front when the recording began.
    opening: Option<(&'static str, String)>,
}

impl Apps {
    /// It also turns each app's first `launch_app` into `restart_app`.
    fn of<'a>(steps: &mut [SelectedStep<'a>], catalog: &'a Catalog) -> Result<Self> {
        let launcher = steps.iter().find_map(|it| it.step.launcher.clone());
        let is_a_launcher = |app: &str| apps::is_a_launcher(app, launcher.as_deref());
        let is_an_app = |app: &str| apps::is_an_app(app, launcher.as_deref());
        let mut apps = Self::default();
        let mut has_chosen_a_screen = false;
        let mut has_just_opened = false;
        let mut in_front = None;
        for SelectedStep { entry, step, .. } in steps {
            let name = entry.info.name;
            if name == "launch_app" || END_THE_PROCESS.contains(&name) {
                let package = step.arguments.get("package").and_then(Value::as_str).unwrap_or_default().to_owned();
                if apps.is_first_use(&package) && name == "launch_app" {
                    *entry = catalog.entry("restart_app")?;
                }
                has_chosen_a_screen |= name.ends_with("_app") && name != "stop_app";
                has_just_opened = false;
                in_front = Some(package);
                continue;
            }
            if OPEN_AN_APP.contains(&name) || step.app.as_deref().is_some_and(is_a_launcher) {
                apps.note_opened(step.opened_app.as_deref().filter(|app| is_an_app(app)));
            }
            if OPEN_AN_APP.contains(&name) || goes_home(step) {
                has_chosen_a_screen = true;
                has_just_opened = true;
                continue;
            }
            let Some(app) = step.app.clone() else { continue };
            if is_a_permission_dialog(&app) {
                apps.to_reset.extend(in_front.clone().filter(|app| !apps.to_reset.contains(app)));
            } else if is_an_app(&app) {
                in_front = Some(app.clone());
                if has_just_opened {
                    apps.note_opened(Some(&app));
                }
            }
            has_just_opened = is_a_launcher(&app);
            if !std::mem::replace(&mut has_chosen_a_screen, true) {
                let home = is_a_launcher(&app).then(|| ("press_key", "home".to_owned()));
                apps.found_in_front = is_an_app(&app).then(|| app.clone());
                apps.opening = home.or(is_an_app(&app).then_some(("restart_app", app)));
            }
        }
        Ok(apps)
    }

    fn note_opened(&mut self, app: Option<&str>) {
        if let Some(app) = app
            && self.is_first_use(app)
        {
            self.to_stop.push(app.to_owned());
        }
    }

    fn is_first_use(&mut self, app: &str) -> bool {
        let is_new = !self.used.iter().any(|other| other == app);
        self.used.extend(is_new.then(|| app.to_owned()));
        is_new && self.found_in_front.as_deref() != Some(app)
    }
}

impl Start {
    pub(super) fn of<'a>(steps: &mut [SelectedStep<'a>], catalog: &'a Catalog, kind: TestStart) -> Result<Self> {
        let mut start = Self::default();
        if kind == TestStart::Here {
            return Ok(start);
        }
        let Apps { used, found_in_front, to_stop, to_reset, opening } = Apps::of(steps, catalog)?;
        let first_step_for =
            |app: &str| steps.iter().find(|it| it.step.arguments.get("package").is_some_and(|it| it == app));
        let is_cleared_anyway = |app: &str| first_step_for(app).is_some_and(|it| it.entry.info.name == "clear_data");
        let first = used.first().or(found_in_front.as_ref()).filter(|app| !is_cleared_anyway(app));
        let cleared = first.filter(|_| kind == TestStart::Clear);
        start.calls.extend(cleared.map(|app| ("clear_data", app.clone())));
        let is_kept = |app: &String| Some(app) != cleared && !is_cleared_anyway(app);
        start.calls.extend(to_reset.into_iter().filter(is_kept).map(|app| ("reset_permissions", app)));
        start.calls.extend(to_stop.into_iter().filter(is_kept).map(|app| ("stop_app", app)));
        start.notes.extend(cleared.map(|app| format!("It erases the data of {}.", quoted(app))));
        if first.is_some() && cleared.is_none() {
            start.notes.push(
                "It keeps the app's data. If a second run finds itself signed in, export with `start` set to clear."
                    .to_owned(),
            );
        }
        if matches!(opening, Some(("restart_app", _))) {
            start.notes.push(
                "The steps began with the app open. If that was not on its first page, add the way there.".to_owned(),
            );
        }
        start.calls.extend(opening);
        Ok(start)
    }
}
