//! Telling the gate that a change concerns only the project's own debuggable app, which the mode `develop` lets run.

use std::sync::OnceLock;

use super::lookup::look_up;
use crate::{
    engine::Context,
    policy::input_risk,
    types::{Change, Result, Risk},
};

/// Read once, so that editing the project does not turn a connection to another app.
#[derive(Default)]
struct ProjectsApp(OnceLock<Option<String>>);

/// Whether that is the project's app, and a change to it would otherwise ask. A project that names Termux or Settings
/// has none.
pub(crate) fn is_the_projects(cx: &Context, package: &str) -> bool {
    let find = || cx.device.options().config.app().ok().map(|app| app.package);
    cx.would_ask(Risk::Modify)
        && input_risk::of_package(Some(package)) == Risk::Interact
        && cx.device.extension::<ProjectsApp>().0.get_or_init(find).as_deref() == Some(package)
}

pub(crate) async fn is_own(cx: &Context, package: &str) -> Result<bool> {
    Ok(is_the_projects(cx, package) && look_up(cx, package).await?.app.is_some_and(|app| app.debuggable == Some(true)))
}

/// For a change that reaches nothing but this app.
pub(crate) async fn within(cx: &Context, package: &str, change: Change) -> Result<Change> {
    let is_routine = change.risk == Risk::Modify && is_own(cx, package).await?;
    Ok(change.in_package(Some(package)).routine(is_routine))
}
