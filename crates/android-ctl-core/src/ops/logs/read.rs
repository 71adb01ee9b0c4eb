//! Reading the log.

use android_ctl_support::text::excerpt;

use super::{
    Buffer, Log,
    entry::LastLines,
    filter::{self, AppMatcher, Filter},
};
use crate::{
    android::{
        self,
        logcat::{self, Level, Line},
    },
    engine::{Context, Operation, Stream, operation},
    types::{Category, Code, Error, Info, Outcome, Result, Risk},
};

/// Hands over each line of a dump of the log. Output with no line that is understood is not taken for an empty log.
pub(super) async fn scan(mut stream: Stream, mut take: impl FnMut(Line) + Send) -> Result<()> {
    let mut has_lines = false;
    let mut first_unparsed = None;
    while let Some(block) = stream.lines().await? {
        for text in block.lines() {
            match Line::parse(text) {
                Some(line) => {
                    has_lines = true;
                    take(line);
                }
                None if first_unparsed.is_none() && !text.starts_with("-----") && !text.trim().is_empty() => {
                    first_unparsed = Some(excerpt(text))
                }
                None => {}
            }
        }
    }
    android::check("logcat", &stream.ending())?;
    match first_unparsed.filter(|_| !has_lines) {
        Some(text) => {
            Err(Error::new(Code::CommandFailed, format!("`logcat` gave an answer that is not understood: {text}")))
        }
        None => Ok(()),
    }
}

operation! {
    /// Read or search the log (logcat).
    ///
    /// An app's lines are known by its uid, so those from before a restart or a crash are there too.
    ///
    /// Keywords: log, logcat, console.log, console, log output, log lines, log messages, debug output, print
    /// statements, grep log, log tag, Timber.
    ReadLogs as logs {}
    optional {
        /// Only this app's lines.
        package: String,
        /// Only this level and above.
        level: Level,
        /// Only these tags.
        tags: Vec<String>,
        /// Only lines with this, in any case.
        search: String,
        /// The search is a regex.
        regex: bool,
        /// Such as 5m, or 09:41:05 in the device's time.
        since: String,
        /// Likewise.
        until: String,
        /// Default: main, system and crash.
        buffer: Buffer,
        /// How many of the last lines. Default: 100.
        limit: u32,
    }
}

impl Operation for ReadLogs {
    type Output = Log;
    const INFO: Info = Info::new("logs", Category::Logs, Risk::Read).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Log>> {
        let mut tail = LastLines::new(self.limit)?;
        let search = filter::pattern(self.search.as_deref(), self.regex)?;
        let since = filter::parse_time(cx, self.since.as_deref()).await?;
        let until = filter::parse_time(cx, self.until.as_deref()).await?;
        let owner = AppMatcher::of(cx, self.package.as_deref()).await?;
        let mut filter = Filter { owner, level: self.level, tags: self.tags.unwrap_or_default(), search, until };
        let stream = cx.watch(logcat::read(self.buffer, since.as_deref(), false)).await?;
        scan(stream, |line| {
            if filter.accepts(&line) {
                tail.push(line);
            }
        })
        .await?;
        Ok(Outcome::observed(tail.into_log(false)))
    }
}
