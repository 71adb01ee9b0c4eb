//! `dumpsys notification`.

use super::{number_after, value_after};
use crate::{backend::Command, types::record};

/// Lists that follow, and whose records are not showing.
const LATER_LISTS: [&str; 3] = ["\n  mArchive=", "\n  Enqueued Notification List:", "\n  Snoozed notifications:"];

record! {
    /// A notification that is showing.
    Notification {
        /// Its app.
        package: String,
        /// The app's number for it.
        id: Option<i32>,
        /// When it was posted, in UTC.
        posted: Option<String>,
        /// Its title.
        title: Option<String>,
        /// Its text.
        text: Option<String>,
    }
}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").args(["notification", "--noredact"])
}

pub(crate) fn parse(dump: &str) -> Option<Vec<Notification>> {
    let dump = dump.split_once("Current Notification Manager state")?.1.replace("\r\n", "\n");
    let list = &dump[..LATER_LISTS.iter().filter_map(|heading| dump.find(heading)).min().unwrap_or(dump.len())];
    let notification = |record: &str| {
        Some(Notification {
            package: value_after(record, " pkg=")?.to_owned(),
            id: number_after(record, " id="),
            posted: number_after::<u64>(record, " mCreationTimeMs=")
                .map(|ms| android_ctl_support::clock::utc(ms / 1000)),
            title: extra(record, "android.title"),
            text: extra(record, "android.bigText").or(extra(record, "android.text")),
        })
    };
    Some(list.split("\n    NotificationRecord(").skip(1).filter_map(notification).collect())
}

/// A value is not escaped and can span lines, so it ends at a bracket before the next indented line.
fn extra(record: &str, key: &str) -> Option<String> {
    let own = record.split("publicNotification=").next()?;
    let (kind, value) = own.split_once(&format!("  {key}="))?.1.split_once(" (")?;
    (!kind.contains('\n')).then_some(value.split_once(")\n      ")?.0.to_owned())
}
