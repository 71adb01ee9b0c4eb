//! Logs, crashes and events: the operations behind [`Device`](crate::Device)'s and [`Session`](crate::Session)'s
//! methods, and their results.

mod app_feed;
mod bookmark;
mod clear;
mod entry;
mod events;
mod filter;
mod finder;
mod follow;
mod journal;
pub(crate) mod problems;
mod read;
mod trace;

use std::time::Duration;

pub(crate) use self::{
    app_feed::feed,
    bookmark::{Bookmark, read_on},
};
pub use self::{
    clear::ClearLogs,
    entry::{Log, LogEntry},
    events::{EventBatch, Events, FollowEvents},
    follow::FollowLogs,
    journal::Event,
    problems::{ProblemList, Problems},
    read::ReadLogs,
    trace::{Cause, Problem, ProblemKind},
};
pub use crate::android::{
    events::EventKind,
    logcat::{Buffer, Level},
};
use crate::{Context, Error, Result, catalog::Catalog};

const LARGEST_LIMIT: u32 = 10_000;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog
        .add::<ReadLogs>()
        .add::<FollowLogs>()
        .add::<ClearLogs>()
        .add::<Problems>()
        .add::<Events>()
        .add::<FollowEvents>();
}

fn limit(given: Option<u32>, default: u32) -> Result<usize> {
    match given.unwrap_or(default) {
        limit @ 1..=LARGEST_LIMIT => Ok(limit as usize),
        _ => Err(Error::invalid(format!("`limit` must be from 1 to {LARGEST_LIMIT}"))),
    }
}

/// Ends when a call that follows should. One that nobody is watching cannot be told to, so it gets ten seconds.
pub(crate) async fn time_is_up(cx: &Context, duration_ms: Option<u32>, is_expecting: bool) {
    let given =
        duration_ms.map(|ms| Duration::from_millis(ms.into())).or(cx.explicit_timeout().filter(|_| is_expecting));
    match given.or((!cx.is_watched()).then_some(Duration::from_secs(10))) {
        _ if cx.is_dry_run() => {}
        Some(limit) => _ = tokio::time::timeout(limit, cx.finish_is_wanted()).await,
        None => cx.finish_is_wanted().await,
    }
}
