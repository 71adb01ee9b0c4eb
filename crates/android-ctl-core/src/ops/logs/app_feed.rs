//! An app's log lines and problems as they come, for as long as it takes, across lost links.

use std::{convert::Infallible, time::Duration};

use super::{Bookmark, filter::AppMatcher, finder::ProblemFinder};
use crate::{
    android::{self, logcat::Line},
    engine::{Context, News},
    types::Result,
};

/// A problem has ended when it has got no line for this long.
const PAUSE: Duration = Duration::from_millis(300);
const MOST_AT_ONCE: usize = 100;

/// Ends only with an error, after which it can be called again with the same bookmark.
pub(crate) async fn feed(
    cx: &Context,
    bookmark: &mut Bookmark,
    app: &str,
    on_start: impl FnOnce(),
) -> Result<Infallible> {
    let mut owner = AppMatcher::of(cx, Some(app)).await?;
    let mut finder = ProblemFinder::new(owner.clone(), false, MOST_AT_ONCE);
    let mut pauses = tokio::time::interval(PAUSE);
    pauses.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut stream = bookmark.open(cx, "0s", true).await?.however_quiet();
    on_start();
    let ending = loop {
        tokio::select! {
            block = stream.lines() => match block {
                Ok(Some(block)) => {
                    for line in block.lines().filter_map(Line::parse).filter(|line| bookmark.pass(line)) {
                        // An app that has been installed anew has another uid.
                        if line.started_process().is_some_and(|(_, name)| name == app) {
                            owner = AppMatcher::of(cx, Some(app)).await.unwrap_or(owner);
                            finder.owner.clone_from(&owner);
                        }
                        finder.take(line);
                        if owner.as_mut().is_none_or(|owner| owner.wrote(&line)) {
                            cx.tell_and_keep(News::Log(line.into())).await;
                        }
                    }
                }
                Ok(None) => break android::failure("logcat", &stream.ending()),
                Err(error) => break error,
            },
            _ = pauses.tick() => {
                for problem in finder.take_ended() {
                    cx.tell_and_keep(News::Problem(problem)).await;
                }
            }
        }
    };
    for problem in finder.finish().0.into_iter().rev() {
        cx.tell_and_keep(News::Problem(problem)).await;
    }
    Err(ending)
}
