//! Everything that the phone remembers.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::{
    Fault,
    apps::{App, Dialog, Page},
    keyboard::Field,
    view::Area,
};

const LONGEST_JOURNAL: usize = 1000;
/// 09:41 in the morning.
const BOOT_TIME_MS: u64 = (9 * 60 + 41) * 60_000;
const TOAST_MS: u64 = 2000;

/// Which kind of device is simulated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub(crate) api_level: u32,
    pub(crate) television: bool,
}

impl Default for Model {
    /// A phone of 1080x2400 with API level 36.
    fn default() -> Self {
        Self { api_level: 36, television: false }
    }
}

impl Model {
    /// Imitates the commands of this API level, from 26 to 36.
    #[must_use]
    pub fn api_level(self, api_level: u32) -> Self {
        Self { api_level, ..self }
    }

    /// A TV of 1920x1080, with a leanback launcher.
    #[must_use]
    pub fn television(self) -> Self {
        Self { television: true, ..self }
    }
}

/// A page that has been opened, and so has a window.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub(crate) page: Page,
    pub(crate) window: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Phone {
    pub(crate) model: Model,
    /// Time passes only while a command runs, so that tests never race it.
    pub(crate) uptime_ms: u64,
    pub(crate) asleep: bool,
    pub(crate) locked: bool,
    /// `None` is the launcher.
    pub(crate) front: Option<App>,
    pub(crate) tasks: BTreeMap<App, Vec<Activity>>,
    pub(crate) dialog: Option<(Dialog, u32)>,
    last_window: u32,
    toast: Option<(String, u64)>,
    pub(crate) keyboard: bool,
    /// The key of the view that has the focus.
    pub(crate) focus: Option<String>,
    pub(crate) last_tap: Option<(String, u64)>,
    /// What views hold, by their keys.
    pub(crate) fields: BTreeMap<String, Field>,
    pub(crate) numbers: BTreeMap<String, i64>,
    pub(crate) files: BTreeMap<String, String>,
    pub(crate) event_log: VecDeque<String>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) commands: VecDeque<String>,
    pub(crate) inputs: VecDeque<String>,
}

pub(crate) fn record(journal: &mut VecDeque<String>, entry: String) {
    journal.push_back(entry);
    if journal.len() > LONGEST_JOURNAL {
        journal.pop_front();
    }
}

impl Phone {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, ..Self::default() }
    }

    pub(crate) fn api(&self) -> u32 {
        self.model.api_level
    }

    pub(crate) fn display(&self) -> Area {
        if self.model.television { Area::new(0, 0, 1920, 1080) } else { Area::new(0, 0, 1080, 2400) }
    }

    pub(crate) fn has(&self, fault: &Fault) -> bool {
        self.faults.contains(fault)
    }

    /// Hours, minutes and seconds.
    pub(crate) fn time(&self) -> [u64; 3] {
        let seconds = (BOOT_TIME_MS + self.uptime_ms) / 1000;
        [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60]
    }

    pub(crate) fn number(&self, key: &str) -> i64 {
        self.numbers.get(key).copied().unwrap_or(0)
    }

    pub(crate) fn set(&mut self, key: &str, value: i64) {
        self.numbers.insert(key.to_owned(), value);
    }

    pub(crate) fn flip(&mut self, key: &str) {
        self.set(key, 1 - self.number(key));
    }

    pub(crate) fn text(&self, key: &str) -> &str {
        self.fields.get(key).map_or("", |field| &field.text)
    }

    pub(crate) fn show_toast(&mut self, text: &str) {
        self.toast = Some((text.to_owned(), self.uptime_ms + TOAST_MS));
    }

    pub(crate) fn toast(&self) -> Option<&str> {
        self.toast.as_ref().filter(|(_, until)| self.uptime_ms < *until).map(|(text, _)| text.as_str())
    }

    pub(crate) fn activity(&self) -> Activity {
        let top = self.front.and_then(|app| self.tasks.get(&app)?.last());
        top.cloned().unwrap_or(Activity { page: Page::Launcher, window: 0 })
    }

    fn new_window(&mut self) -> u32 {
        self.leave_page();
        self.last_window += 1;
        self.last_window
    }

    fn leave_page(&mut self) {
        (self.keyboard, self.focus, self.dialog) = (false, None, None);
    }

    pub(crate) fn open(&mut self, page: Page) {
        let (app, window) = (page.app(), self.new_window());
        self.front = Some(app);
        self.tasks.entry(app).or_default().push(Activity { page, window });
    }

    /// Opens a page that Back does not return from.
    pub(crate) fn restart_at(&mut self, page: Page) {
        self.tasks.remove(&page.app());
        self.open(page);
    }

    /// Returns whether the app was already running.
    pub(crate) fn launch(&mut self, app: App) -> bool {
        let is_running = self.tasks.contains_key(&app);
        if !is_running {
            self.open(app.first_page());
        } else if self.front != Some(app) {
            self.leave_page();
            self.front = Some(app);
        }
        is_running
    }

    pub(crate) fn show_dialog(&mut self, dialog: Dialog) {
        self.dialog = Some((dialog, self.new_window()));
    }

    pub(crate) fn go_home(&mut self) {
        self.leave_page();
        self.front = None;
    }

    pub(crate) fn go_back(&mut self) {
        if self.keyboard {
            self.keyboard = false;
        } else if let (None, Some(app)) = (self.dialog.take(), self.front) {
            self.leave_page();
            let task = self.tasks.entry(app).or_default();
            task.pop();
            if task.is_empty() {
                self.stop(app);
            }
        }
    }

    pub(crate) fn stop(&mut self, app: App) {
        self.tasks.remove(&app);
        if self.front == Some(app) {
            self.go_home();
        }
    }

    pub(crate) fn crash(&mut self, app: App) {
        let (pid, package) = (4000 + self.last_window, app.package());
        let recoverable = if self.api() >= 34 { ",0" } else { "" };
        self.log_event("am_crash", &format!("{pid},0,{package},550026822,java.lang.IllegalStateException,no cart, no total,Cart.java,42{recoverable}"));
        self.stop(app);
        let key = format!("crashes of {package}");
        self.set(&key, self.number(&key) + 1);
        // Newer Android keeps quiet about a first crash.
        if self.api() < 30 || self.number(&key) > 1 {
            self.show_dialog(Dialog::Crashed(app));
        }
    }

    pub(crate) fn freeze(&mut self, app: App) {
        self.log_event(
            "am_anr",
            &format!("0,{},{},550026822,Input dispatching timed out", 4000 + self.last_window, app.package()),
        );
        self.show_dialog(Dialog::NotResponding(app));
    }

    fn log_event(&mut self, tag: &str, fields: &str) {
        let ([hours, minutes, seconds], ms) = (self.time(), self.uptime_ms % 1000);
        record(
            &mut self.event_log,
            format!("01-01 {hours:02}:{minutes:02}:{seconds:02}.{ms:03}   612   840 I {tag:8}: [{fields}]"),
        );
    }
}
