//! Crashes, ANRs and errors, from the log.

use super::{
    Bookmark,
    filter::{self, AppMatcher},
    finder::ProblemFinder,
    read::scan,
};
use crate::{
    android::{logcat, problems::Problem, ps},
    engine::{Context, Operation, operation},
    types::{Category, Info, Outcome, Report, Result, Risk, record},
};

operation! {
    /// List recent crashes with their causes, ANRs, and React Native and Flutter errors.
    ///
    /// They are read from the log, so they reach back as far as it does. Repeats are counted as one.
    ///
    /// Keywords: crash, stack trace, stacktrace, backtrace, exception, fatal, ANR, not responding, tombstone, crash
    /// log, why crash, freeze, hang, died, error.
    Problems as problems {}
    optional {
        /// Only this app's.
        package: String,
        /// Such as 5m, or 09:41:05 in the device's time.
        since: String,
        /// Include exceptions that were caught and logged.
        logged: bool,
        /// Default: 10.
        limit: u32,
    }
}

record! {
    /// The problems in the log.
    ProblemList {
        /// Newest first.
        problems: Vec<Problem>,
        /// How many different ones there are.
        total: usize,
    }
}

impl Report for ProblemList {
    fn text(&self) -> String {
        let mut blocks: Vec<_> = self.problems.iter().map(Problem::to_string).collect();
        let earlier = self.total.saturating_sub(self.problems.len());
        if earlier > 0 {
            blocks.push(format!("{earlier} earlier: raise `limit`"));
        }
        if blocks.is_empty() { "the log has no problems".to_owned() } else { blocks.join("\n") }
    }
}

pub(crate) async fn recent(cx: &Context, package: Option<&str>, limit: u32) -> Result<ProblemList> {
    let problems = Problems { package: package.map(str::to_owned), since: None, logged: None, limit: Some(limit) };
    Ok(problems.run(cx).await?.data)
}

impl Operation for Problems {
    type Output = ProblemList;
    const INFO: Info = Info::new("problems", Category::Logs, Risk::Read).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<ProblemList>> {
        let limit = super::limit(self.limit, 10)?;
        let since = filter::parse_time(cx, self.since.as_deref()).await?;
        let mut finder =
            ProblemFinder::new(AppMatcher::of(cx, self.package.as_deref()).await?, self.logged == Some(true), limit);
        scan(cx.watch(logcat::read(None, since.as_deref(), false)).await?, |line| finder.take(line)).await?;
        finished(cx, finder).await.map(Outcome::observed)
    }
}

/// Every app's problems in the lines after `bookmark`, which moves to the end of the log.
pub(crate) async fn after(cx: &Context, bookmark: &mut Bookmark) -> Result<Vec<Problem>> {
    let mut finder = ProblemFinder::new(None, false, 100);
    let stream = bookmark.open(cx, "1s", false).await?;
    scan(stream, |line| {
        if bookmark.pass(&line) {
            finder.take(line);
        }
    })
    .await?;
    Ok(finished(cx, finder).await?.problems)
}

async fn finished(cx: &Context, finder: ProblemFinder) -> Result<ProblemList> {
    let (mut problems, total) = finder.finish();
    if problems.iter().any(|problem| problem.process.is_none()) {
        let running = ps::parse(&cx.query([ps::command()]).await?[0].text()).unwrap_or_default();
        for problem in problems.iter_mut().filter(|problem| problem.process.is_none()) {
            problem.process =
                running.iter().find(|process| Some(process.pid) == problem.pid).map(|process| process.name.clone());
        }
    }
    Ok(ProblemList { problems, total })
}
