//! The extra reads that a trace needs. Whatever fails, or is held back by a rule, is left out.

use super::Sighting;
use crate::{
    Context, Device, Size,
    catalog::{Category, Info, Operation},
    device::Settings,
    locked,
    logs::{self, LogEntry, Problem, Problems, ReadLogs},
    ui::{self, Image, Screenshot},
};

const PICTURE_SIZE: u32 = 900;
const MOST_LINES: u32 = 40;

impl Sighting {
    pub(super) fn is_worth_pictures(&self) -> bool {
        let may_show = match self.info.category {
            Category::Screen | Category::Input => true,
            Category::Apps | Category::System => !self.info.only_reads,
            _ => false,
        };
        self.is_tracing && may_show && self.info.needs_a_device()
    }
}

fn reading(device: &Device, info: Info) -> Option<Context> {
    let cx = Context::new(device.clone(), info, Settings::default());
    (cx.policy().admit(info).is_ok() && !cx.policy().raises(info)).then_some(cx)
}

pub(super) async fn picture(device: &Device) -> Option<(Image, Size)> {
    ui::small_picture(&reading(device, Screenshot::INFO)?, PICTURE_SIZE).await.ok()
}

pub(super) async fn last_problem(device: &Device, app: Option<&str>) -> Option<Problem> {
    logs::problems::recent(&reading(device, Problems::INFO)?, Some(app?), 1).await.ok()?.problems.pop()
}

pub(super) async fn new_logs(device: &Device, app: Option<&str>) -> Vec<LogEntry> {
    let Some(cx) = reading(device, ReadLogs::INFO) else { return Vec::new() };
    let mut bookmark = locked(device.trace_bookmark()).clone();
    let entries = logs::read_on(&cx, &mut bookmark, app, MOST_LINES).await;
    *locked(device.trace_bookmark()) = bookmark;
    entries.unwrap_or_default()
}
