//! The extra reads that a trace or a crash report needs. Whatever fails, or is held back by a rule, is left out.

use android_ctl_support::locked;

use crate::{
    android::{log_entry::LogEntry, problems::Problem},
    engine::{Context, Device, Operation, observe::RecordedCall},
    ops::{
        logs::{self, Problems, ReadLogs},
        ui::{self, Screenshot},
    },
    types::{Category, Image, Size},
};

const PICTURE_SIZE: u32 = 900;
const MOST_LINES: u32 = 40;

impl RecordedCall {
    pub(crate) fn is_worth_pictures(&self) -> bool {
        let may_show = match self.info.category {
            Category::Screen | Category::Input => true,
            Category::Apps | Category::System => !self.info.only_reads,
            _ => false,
        };
        self.is_tracing && may_show && self.info.needs_a_device()
    }
}

pub(crate) async fn picture(device: &Device) -> Option<(Image, Size)> {
    ui::small_picture(&Context::if_allowed(device, Screenshot::INFO)?, PICTURE_SIZE).await.ok()
}

pub(crate) async fn last_problem(device: &Device, app: Option<&str>) -> Option<Problem> {
    logs::problems::recent(&Context::if_allowed(device, Problems::INFO)?, Some(app?), 1).await.ok()?.problems.pop()
}

pub(crate) async fn new_logs(device: &Device, app: Option<&str>) -> Vec<LogEntry> {
    let Some(cx) = Context::if_allowed(device, ReadLogs::INFO) else { return Vec::new() };
    let mut bookmark = locked(device.trace_bookmark()).clone();
    let entries = logs::read_on(&cx, &mut bookmark, app, MOST_LINES).await;
    *locked(device.trace_bookmark()) = bookmark;
    entries.unwrap_or_default()
}
