//! `dumpsys usagestats`.

use super::{number_after, value_after};
use crate::{backend::Command, types::record};

record! {
    /// An app's use in Android's current day, which need not start at midnight.
    AppUse {
        /// The app.
        package: String,
        /// Its time in front.
        seconds: u64,
        /// How often it was opened, from Android 9.
        launches: Option<u32>,
        /// When it was last in front, in the device's time.
        last_used: Option<String>,
    }
}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("usagestats")
}

pub(crate) fn parse(dump: &str, user: u32) -> Option<Vec<AppUse>> {
    let of_user =
        ["\n", " "].iter().find_map(|end| dump.split_once(&format!("user={user}{end}"))).map_or(dump, |(_, rest)| rest);
    let app = |line: &str| {
        // The names gained "Used" in API 29.
        let field = |name: &str| {
            ["Used=\"", "=\""].iter().find_map(|end| line.split_once(&format!(" {name}{end}"))?.1.split('"').next())
        };
        let seconds = field("totalTime")?
            .split(':')
            .try_fold(0u64, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))?;
        let package = value_after(line, "package=")?.to_owned();
        Some(AppUse {
            package,
            seconds,
            launches: number_after(line, " appLaunchCount="),
            last_used: field("lastTime").map(str::to_owned),
        })
    };
    let daily_stats = of_user.split_once("In-memory daily stats")?.1.split("In-memory ").next()?;
    let mut apps: Vec<_> = daily_stats.lines().filter_map(app).filter(|app| app.seconds > 0).collect();
    apps.sort_by_key(|app| std::cmp::Reverse(app.seconds));
    Some(apps)
}
