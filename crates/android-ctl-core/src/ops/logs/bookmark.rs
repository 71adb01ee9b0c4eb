//! Reading on from where an earlier read of the log ended, with no line twice.

use std::hash::{BuildHasher, BuildHasherDefault};

use super::{
    entry::LastLines,
    filter::{self, AppMatcher, Filter},
    read::scan,
};
use crate::{
    android::{
        log_entry::LogEntry,
        logcat::{self, Level, Line},
    },
    engine::{Context, Stream},
    types::Result,
};

/// How far back the first read for a trace goes.
const FIRST_LOOKBACK: &str = "5s";

/// `logcat` can start only at a time, and many lines share one.
#[derive(Clone, Default)]
pub(crate) struct Bookmark {
    time: Option<String>,
    /// The lines of that time that have been read.
    read: Vec<u64>,
    /// Those of them that the present read has yet to pass.
    to_skip: Vec<u64>,
    /// Where the present read began.
    start: String,
}

impl Bookmark {
    pub(super) fn at(time: String) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// After the last line that the log has now.
    pub(crate) async fn at_the_end(cx: &Context) -> Result<Self> {
        let mut bookmark = Self::default();
        let stream = bookmark.open(cx, "1s", false).await?;
        scan(stream, |line| _ = bookmark.pass(&line)).await?;
        Ok(bookmark)
    }

    /// Starts `logcat` here, or the first time `lookback` ago.
    pub(crate) async fn open(&mut self, cx: &Context, lookback: &str, follow: bool) -> Result<Stream> {
        if self.time.is_none() {
            self.time = filter::parse_time(cx, Some(lookback)).await?;
        }
        cx.watch(logcat::read(None, Some(self.rewind()), follow)).await
    }

    /// Gives the time at which the next read must start.
    pub(super) fn rewind(&mut self) -> &str {
        (self.start, self.to_skip) = (self.time.clone().unwrap_or_default(), self.read.clone());
        &self.start
    }

    /// Moves past a line, and says whether it is new.
    pub(crate) fn pass(&mut self, line: &Line) -> bool {
        let hash = BuildHasherDefault::<fnv::FnvHasher>::default().hash_one((line.tid, line.tag, line.message));
        if line.time == self.start
            && let Some(at) = self.to_skip.iter().position(|other| *other == hash)
        {
            self.to_skip.swap_remove(at);
            return false;
        }
        if self.time.as_deref() < Some(line.time) {
            self.time = Some(line.time.to_owned());
            self.read.clear();
        }
        if self.time.as_deref() == Some(line.time) {
            self.read.push(hash);
        }
        true
    }
}

/// The last new lines of an app, or with none the last warnings and errors.
pub(crate) async fn read_on(
    cx: &Context,
    bookmark: &mut Bookmark,
    app: Option<&str>,
    most: u32,
) -> Result<Vec<LogEntry>> {
    let mut tail = LastLines::new(Some(most))?;
    let owner = AppMatcher::of(cx, app).await?;
    let mut filter = Filter { level: owner.is_none().then_some(Level::Warn), owner, ..Filter::default() };
    let stream = bookmark.open(cx, FIRST_LOOKBACK, false).await?;
    scan(stream, |line| {
        if bookmark.pass(&line) && filter.accepts(&line) {
            tail.push(line);
        }
    })
    .await?;
    Ok(tail.into_log(false).entries)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn each_line_comes_once_wherever_the_reads_break_off(
            mut log in prop::collection::vec(("[1-4]", "[ab]"), 0..20),
            mut breaks in prop::collection::vec(0..20usize, 0..5),
        ) {
            log.sort_by(|a, b| a.0.cmp(&b.0));
            breaks.sort_unstable();
            let (mut bookmark, mut got) = (Bookmark::default(), Vec::new());
            for end in breaks.into_iter().chain([usize::MAX]) {
                bookmark.rewind();
                let start = bookmark.start.clone();
                for (time, message) in log.iter().take(end).filter(|(time, _)| *time >= start) {
                    let line = Line { time, user: None, pid: 1, tid: 1, level: Level::Info, tag: "", message };
                    got.extend(bookmark.pass(&line).then(|| (time.clone(), message.clone())));
                }
            }
            prop_assert_eq!(got, log);
        }
    }
}
