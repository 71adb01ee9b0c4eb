//! The extra reads that a trace or a crash report needs. Whatever fails, or is held back by a rule, is left out.

use super::Sighting;
use crate::{
    Context, Device, Size,
    android::crashes::Crash,
    catalog::{Category, Info, Operation},
    device::Settings,
    locked,
    logs::{self, LogEntry, Problem, ProblemKind, Problems, ReadLogs},
    ui::{self, Image, Screenshot},
};

const PICTURE_SIZE: u32 = 900;
const MOST_LINES: u32 = 40;
const MOST_PROBLEMS: u32 = 5;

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

/// The top of the stack of the exception or signal that `crash` names.
pub(crate) async fn first_frame(device: &Device, crash: &Crash) -> Option<String> {
    let exception = crash.exception.as_deref()?;
    let app = crash.process.split(':').next();
    let recent = logs::problems::recent(&reading(device, Problems::INFO)?, app, MOST_PROBLEMS).await.ok()?;
    let cause = recent.problems.iter().find_map(|problem| match problem.kind {
        ProblemKind::JavaCrash => problem.causes.iter().rfind(|cause| cause.name.as_deref() == Some(exception)),
        ProblemKind::NativeCrash if exception == "Native crash" => problem.causes.first(),
        _ => None,
    });
    cause?.frames.first().cloned()
}

pub(super) async fn new_logs(device: &Device, app: Option<&str>) -> Vec<LogEntry> {
    let Some(cx) = reading(device, ReadLogs::INFO) else { return Vec::new() };
    let mut bookmark = locked(device.trace_bookmark()).clone();
    let entries = logs::read_on(&cx, &mut bookmark, app, MOST_LINES).await;
    *locked(device.trace_bookmark()) = bookmark;
    entries.unwrap_or_default()
}
