//! Following the log.

use std::{pin::pin, time::Duration};

use android_ctl_support::text::excerpt;
use regex::Regex;

use super::{
    Bookmark, Buffer, Log,
    entry::LastLines,
    filter::{self, AppMatcher, Filter},
};
use crate::{
    android::{
        self,
        logcat::{self, Level, Line},
    },
    engine::{Context, News, Operation, Stream, operation},
    types::{Category, Code, Error, Info, Outcome, Report, Result, Risk},
};

operation! {
    /// Follow the log as it is written.
    ///
    /// On the command line, in a task and as a stream it runs until it is told to end; otherwise for ten seconds.
    ///
    /// Keywords: tail, stream logs, stream logcat, live logs, live logcat, watch logs, watch logcat, tail logcat, real
    /// time, monitor logs.
    FollowLogs as follow_logs {}
    optional {
        /// Only this app's lines, across its restarts.
        package: String,
        /// Only this level and above.
        level: Level,
        /// Only these tags.
        tags: Vec<String>,
        /// Only lines that contain this, in any letter case.
        search: String,
        /// End at the first line that contains this, and fail if none comes.
        expect: String,
        /// The search and the expectation are regexes.
        regex: bool,
        /// Start earlier, such as 5m. Default: the present second.
        since: String,
        /// Default: main, system and crash.
        buffer: Buffer,
        /// For how long. With `expect`, the default is the timeout, if one is set.
        duration_ms: u32,
        /// How many of the last lines the result holds. Default: 100.
        limit: u32,
    }
}

impl Operation for FollowLogs {
    type Output = Log;
    const INFO: Info = Info::new("follow_logs", Category::Logs, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Log>> {
        let search = filter::pattern(self.search.as_deref(), self.regex)?;
        let expected = filter::pattern(self.expect.as_deref(), self.regex)?;
        let since = match filter::parse_time(cx, self.since.as_deref()).await? {
            Some(since) => since,
            None => filter::now(cx).await?.before(Duration::ZERO),
        };
        let tail = LastLines::new(self.limit)?;
        let owner = AppMatcher::of(cx, self.package.as_deref()).await?;
        let filter = Filter { owner, level: self.level, tags: self.tags.unwrap_or_default(), search, until: None };
        let mut reader = Reader { cx, buffer: self.buffer, bookmark: Bookmark::at(since), filter, expected, tail };
        let time_is_up = cx.time_is_up(self.duration_ms, self.expect.is_some());
        let ending = reader.follow(time_is_up).await.and_then(|found| match self.expect {
            Some(text) if !found && !cx.is_dry_run() => {
                Err(Error::new(Code::ExpectationFailed, format!("no line had {}", excerpt(&text))))
            }
            _ => Ok(()),
        });
        let log = reader.tail.into_log(true);
        match ending {
            Ok(()) => Ok(Outcome::observed(log)),
            Err(error) => Err(error.with_streamed_view(log.text()).with_detail("log", log)),
        }
    }
}

struct Reader<'a> {
    cx: &'a Context,
    buffer: Option<Buffer>,
    bookmark: Bookmark,
    filter: Filter,
    expected: Option<Regex>,
    tail: LastLines,
}

impl Reader<'_> {
    async fn open(&mut self, follow: bool) -> Result<Stream> {
        self.cx.watch(logcat::read(self.buffer, Some(self.bookmark.rewind()), follow)).await
    }

    /// Returns whether the expected line came.
    async fn follow(&mut self, end: impl Future<Output = ()>) -> Result<bool> {
        let mut stream = self.open(true).await?.however_quiet();
        let mut end = pin!(end);
        loop {
            let block = tokio::select! {
                biased;
                () = &mut end => break,
                block = stream.lines() => block?,
            };
            let Some(block) = block else {
                return Err(android::failure("logcat", &stream.ending())
                    .with_hint("it ends when it cannot keep up, or logd restarts; follow again"));
            };
            if self.take(&block).await {
                return Ok(true);
            }
        }
        // Lines can still be on their way, and must not be taken for absent.
        stream = self.open(false).await?;
        while let Some(block) = stream.lines().await? {
            if self.take(&block).await {
                return Ok(true);
            }
        }
        android::check("logcat", &stream.ending()).map(|()| false)
    }

    /// Stops at the expected line, and returns whether there was one.
    async fn take(&mut self, block: &str) -> bool {
        for line in block.lines().filter_map(Line::parse) {
            if !self.bookmark.pass(&line) || !self.filter.accepts(&line) {
                continue;
            }
            self.tail.push(line);
            if self.cx.is_watched() {
                self.cx.tell(News::Log(line.into())).await;
            }
            if self.expected.as_ref().is_some_and(|expected| expected.is_match(line.message)) {
                return true;
            }
        }
        false
    }
}
