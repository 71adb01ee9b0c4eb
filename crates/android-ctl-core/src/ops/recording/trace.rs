//! The extra reads that a trace or a crash report needs. Whatever fails, or is held back by a rule, is left out.

use android_ctl_support::locked;
use tokio::sync::OnceCell;

use crate::{
    android::{activity, log_entry::LogEntry, problems::Problem},
    engine::{Context, Device, Operation},
    ops::{
        logs::{self, Problems, ReadLogs},
        ui::{self, Screenshot},
    },
    types::{Image, Size},
};

const PICTURE_SIZE: u32 = 900;
const MOST_LINES: u32 = 40;

/// How far the log has been read for the steps before.
#[derive(Default)]
struct LogPosition(std::sync::Mutex<logs::Bookmark>);

#[derive(Default)]
struct Launcher(OnceCell<Option<String>>);

pub(super) async fn launcher(device: &Device) -> Option<String> {
    let ask = async || {
        let [found] =
            Context::standalone(device.clone(), Screenshot::INFO).query([activity::resolve_home()]).await.ok()?;
        // With several launchers and no default, it is Android's chooser that resolves.
        Some(activity::resolved(&found).ok()??.package).filter(|package| package != "android")
    };
    device.extension::<Launcher>().0.get_or_init(ask).await.clone()
}

pub(super) async fn picture(device: &Device) -> Option<(Image, Size)> {
    ui::small_picture(&Context::if_allowed(device, Screenshot::INFO)?, PICTURE_SIZE).await.ok()
}

pub(super) async fn last_problem(device: &Device, app: Option<&str>) -> Option<Problem> {
    logs::problems::recent(&Context::if_allowed(device, Problems::INFO)?, Some(app?), 1).await.ok()?.problems.pop()
}

pub(super) async fn new_logs(device: &Device, app: Option<&str>) -> Vec<LogEntry> {
    let Some(cx) = Context::if_allowed(device, ReadLogs::INFO) else { return Vec::new() };
    let kept = device.extension::<LogPosition>();
    let mut bookmark = locked(&kept.0).clone();
    let entries = logs::read_on(&cx, &mut bookmark, app, MOST_LINES).await;
    *locked(&kept.0) = bookmark;
    entries.unwrap_or_default()
}
