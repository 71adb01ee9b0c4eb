//! What `dumpsys package PACKAGE` says about an app.

use super::{line_after, number_after, section, understood, users, value_after};
use crate::{
    backend::{Command, Output},
    types::{Report, Result, record},
};

record! {
    /// An installed app.
    App {
        /// Its package.
        package: String,
        /// Its version, as people see it.
        version_name: Option<String>,
        /// Its version's number.
        version_code: Option<u64>,
        /// The oldest API level that it runs on.
        min_sdk: Option<u32>,
        /// The API level that it was built for.
        target_sdk: Option<u32>,
        /// The uid that it runs as, for the current user.
        uid: Option<u32>,
        /// The name under which it shares that with other apps.
        shared_user: Option<String>,
        /// Whether it came with the device.
        system: Option<bool>,
        /// Whether its files can be reached, and a debugger attached.
        debuggable: Option<bool>,
        /// Whether it can run.
        enabled: Option<bool>,
        /// The app that installed it.
        installer: Option<String>,
        /// When, in the device's time.
        installed: Option<String>,
        /// When it was last updated.
        updated: Option<String>,
        /// The folder of its APKs.
        code_path: Option<String>,
        /// The names of its APKs.
        splits: Vec<String>,
        /// What it asks for.
        permissions: Vec<Permission>,
    }

    /// A permission that an app asks for.
    Permission {
        /// In full.
        name: String,
        /// Whether the app has it.
        granted: Option<bool>,
        /// Whether it is one that a person can grant while the app runs.
        runtime: bool,
    }
}

impl Report for App {}

impl App {
    /// Its uid, if no other app has it.
    pub(crate) fn own_uid(&self) -> Option<u32> {
        self.uid.filter(|uid| users::is_app_uid(*uid) && self.shared_user.is_none())
    }
}

/// What is printed for a package that Android does not know, which differs by level.
const WITHOUT_PACKAGE: [&str; 4] =
    ["Unable to find package", "Dexopt state:", "Queries:", "Domain verification status:"];

pub(crate) fn command(package: &str) -> Command {
    Command::new("dumpsys").args(["package", package])
}

/// `None` if it is not installed for this user.
pub(crate) fn parse(output: &Output, package: &str, user: u32) -> Result<Option<App>> {
    understood("dumpsys package", output, |dump| {
        // These belong under a user, but several levels print them as far left as that, or further.
        let is_misplaced =
            |line: &&str| ["overlay paths:", "Suspend params:"].iter().any(|end| line.trim_end().ends_with(end));
        let dump = &dump.split_inclusive('\n').filter(|line| !is_misplaced(line)).collect::<String>();
        // An updated system app is listed again, as it came, under "Hidden system packages".
        match section(dump, "Packages:").and_then(|packages| section(packages, &format!("Package [{package}]"))) {
            Some(block) => Some(read(dump, block, package, user)),
            None if dump.trim().is_empty() => output.stderr.is_empty().then_some(None),
            None => WITHOUT_PACKAGE.iter().any(|words| dump.contains(words)).then_some(None),
        }
    })
}

/// The users for whom the app is installed, such as a work profile.
pub(crate) fn users(dump: &str) -> Vec<u32> {
    let lines = section(dump, "Packages:").unwrap_or_default().lines().filter(|line| line.contains(" installed=true"));
    lines.filter_map(|line| line.trim_start().strip_prefix("User ")?.split(':').next()?.parse().ok()).collect()
}

fn read(dump: &str, block: &str, package: &str, user: u32) -> Option<App> {
    let heading = format!("User {user}:");
    let state = line_after(block, &heading).unwrap_or_default();
    if value_after(state, "installed=") == Some("false") || line_after(block, "pkg=") == Some("null") {
        return None;
    }
    let for_user = section(block, &heading).unwrap_or_default();
    let text = |key: &str| {
        [for_user, block]
            .iter()
            .find_map(|part| line_after(part, key))
            .filter(|text| *text != "null")
            .map(str::to_owned)
    };
    let flag = |name: &str| Some(text("pkgFlags=").or(text("flags="))?.split(' ').any(|flag| flag == name));
    let splits = text("splits=").unwrap_or_default();
    // Apps that share a uid share their grants, which are then listed under that uid.
    let holder = section(dump, "Shared users:").filter(|_| block.contains("sharedUser=")).unwrap_or(block);
    let app_id: Option<u32> = number_after(block, " appId=").or(number_after(block, " userId="));
    Some(App {
        package: package.to_owned(),
        version_name: text("versionName="),
        version_code: number_after(block, " versionCode="),
        min_sdk: number_after(block, " minSdk="),
        target_sdk: number_after(block, " targetSdk="),
        uid: app_id.and_then(|id| users::uid(user, id)),
        shared_user: text("sharedUser=").and_then(|setting| Some(setting.split([' ', '/']).nth(1)?.to_owned())),
        system: flag("SYSTEM"),
        debuggable: flag("DEBUGGABLE"),
        enabled: number_after(state, " enabled=").map(|setting: u8| setting <= 1),
        installer: text("installerPackageName="),
        installed: text("firstInstallTime="),
        updated: text("lastUpdateTime="),
        code_path: text("codePath="),
        splits: splits
            .split(['[', ']', ',', ' '])
            .filter_map(|split| split.split(':').next())
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect(),
        permissions: permissions(block, holder, &heading),
    })
}

fn permissions(block: &str, holder: &str, user_heading: &str) -> Vec<Permission> {
    let at_runtime = section(holder, user_heading).and_then(|for_user| section(for_user, "runtime permissions:"));
    let lists: Vec<_> = at_runtime.into_iter().chain(section(holder, "install permissions:")).collect();
    let names = section(block, "requested permissions:").unwrap_or_default().lines();
    let names = names.filter_map(|line| line.trim().split([':', ',']).next()).filter(|name| !name.is_empty());
    let permission = |name: &str| {
        let state = lists.iter().find_map(|list| line_after(list, &format!("{name}: granted=")));
        // Older levels leave out what was never granted.
        let granted = state.map(|state| state.starts_with("true")).or(holder.contains(user_heading).then_some(false));
        let runtime = at_runtime.is_some_and(|list| line_after(list, &format!("{name}: granted=")).is_some());
        Permission { name: name.to_owned(), granted, runtime }
    };
    names.map(permission).collect()
}
