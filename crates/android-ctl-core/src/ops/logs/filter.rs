//! Which lines of the log are wanted.

use std::collections::HashSet;

use android_ctl_support::text::{self, excerpt};
use regex::Regex;

use crate::{
    android::{
        self,
        clock::{self, LocalTime},
        logcat::{Level, Line},
        ps,
    },
    engine::Context,
    ops::lookup::{self, installed},
    types::{Error, Result},
};

/// Tells an app's lines from others, across its restarts.
#[derive(Clone)]
pub(super) struct AppMatcher {
    pub(super) package: String,
    /// Where the uid is the app's alone.
    uid: Option<u32>,
    /// Otherwise its processes, as far as they are known.
    pids: HashSet<u32>,
}

impl AppMatcher {
    pub(super) async fn of(cx: &Context, package: Option<&str>) -> Result<Option<Self>> {
        let Some(package) = cx.policy().app_or_only(package)? else { return Ok(None) };
        let (app, _) = installed(cx, package).await?;
        let uid = app.own_uid();
        Ok(Some(Self { pids: lookup::pids_of(cx, &app).await?.into_iter().collect(), package: app.package, uid }))
    }

    pub(super) fn wrote(&mut self, line: &Line) -> bool {
        if let Some((ours, theirs)) = self.uid.zip(line.uid()) {
            return ours == theirs;
        }
        match line.started_process() {
            Some((pid, name)) if ps::belongs_to(name, &self.package) => _ = self.pids.insert(pid),
            Some((pid, _)) => _ = self.pids.remove(&pid),
            None => {}
        }
        self.pids.contains(&line.pid)
    }
}

#[derive(Default)]
pub(super) struct Filter {
    pub(super) owner: Option<AppMatcher>,
    pub(super) level: Option<Level>,
    pub(super) tags: Vec<String>,
    pub(super) search: Option<Regex>,
    pub(super) until: Option<String>,
}

impl Filter {
    pub(super) fn accepts(&mut self, line: &Line) -> bool {
        self.owner.as_mut().is_none_or(|owner| owner.wrote(line))
            && self.level.is_none_or(|level| line.level >= level)
            && self.allows_tag(line.tag)
            && self.until.as_deref().is_none_or(|until| line.time <= until)
            && self.search.as_ref().is_none_or(|search| search.is_match(line.message) || search.is_match(line.tag))
    }

    fn allows_tag(&self, tag: &str) -> bool {
        let mut wanted = self.tags.iter().flat_map(|tags| tags.split(','));
        self.tags.is_empty() || wanted.any(|wanted| wanted.trim().eq_ignore_ascii_case(tag))
    }
}

pub(super) fn pattern(text: Option<&str>, is_regex: Option<bool>) -> Result<Option<Regex>> {
    let compile = |source: &str| match is_regex {
        Some(true) => text::regex(source, false),
        _ => text::regex(&regex::escape(source), true),
    };
    Ok(text.map(compile).transpose()?)
}

pub(super) async fn now(cx: &Context) -> Result<LocalTime> {
    android::understood("date", &cx.query([clock::command()]).await?[0], LocalTime::parse)
}

/// A time that a caller gave, as the device's log writes it.
pub(super) async fn parse_time(cx: &Context, given: Option<&str>) -> Result<Option<String>> {
    let Some(given) = given else { return Ok(None) };
    let wrong = || {
        Error::invalid(format!("{} is not a time", excerpt(given))).with_hint("write 5m, 09:41:05 or 2026-01-31 09:41")
    };
    now(cx).await?.parse_time(given).map(Some).ok_or_else(wrong)
}
