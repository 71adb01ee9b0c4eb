//! Emptying the log.

use std::time::Duration;

use super::{Buffer, filter};
use crate::{
    android::logcat::{self, Line},
    engine::{Changed, Context, Operation, operation},
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Verification},
};

operation! {
    /// Empty the log.
    ///
    /// It is verified when no older line is left.
    ///
    /// Keywords: clear logcat, flush log, wipe log, wipe logcat, reset log, log buffer.
    ClearLogs as clear_logs {}
    optional {
        /// Default: main, system and crash.
        buffer: Buffer,
    }
}

impl Operation for ClearLogs {
    type Output = Changed;
    const INFO: Info = Info::new("clear_logs", Category::Logs, Risk::Modify);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let start = filter::now(cx).await?.before(Duration::ZERO);
        let changed = Changed::new("clear the log", None, None);
        let [before] = cx.query([logcat::oldest(self.buffer)]).await?;
        cx.carry_out(Change::new(Risk::Modify, &changed.action, vec![logcat::clear(self.buffer)])).await?;
        let [after] = cx.query([logcat::oldest(self.buffer)]).await?;
        let before = before.text();
        let text = after.text();
        let is_empty = after.exit_code == 0 && text.lines().all(|line| line.starts_with("-----"));
        match text.lines().find_map(Line::parse) {
            // A full log loses its oldest line by itself, and the clock is read only to the second.
            Some(oldest) if oldest.time < start.as_str() || before.lines().find_map(Line::parse) == Some(oldest) => {
                Err(Error::new(Code::NotApplied, "older lines are still there")
                    .with_hint("read the log with `since` instead"))
            }
            None if !is_empty => Ok(Outcome::new(Verification::StateUnreadable, changed)),
            _ => Ok(Outcome::new(Verification::StateReadBack, changed)),
        }
    }
}
