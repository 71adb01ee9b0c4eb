//! Which apps there are, and what Android knows about one.

use android_ctl_support::text::has_words;

use crate::{
    android::{
        self, activity,
        filters::{self, IntentFilter},
        package_dump::App,
        packages::{self, ListedApp},
    },
    engine::{Context, Operation, helper::steps, operation},
    ops::{
        lookup::{self, installed, look_up},
        ui::route::require_helper,
    },
    types::{Category, Info, Listing, Outcome, Result, Risk},
};

const ALL_RUNTIME_PERMISSIONS_LISTED_SINCE: u32 = 29;

/// An older dump lists only the runtime permissions that have been granted or refused.
pub(super) async fn find_runtime_permissions(cx: &Context, app: &mut App) -> Result<()> {
    let may_be_incomplete =
        app.permissions.iter().any(|permission| !permission.runtime && permission.granted != Some(true));
    if may_be_incomplete && lookup::api_level(cx).await? < ALL_RUNTIME_PERMISSIONS_LISTED_SINCE {
        let [listed] = cx.query([packages::runtime_permissions()]).await?;
        let names = android::understood("pm list permissions", &listed, packages::parse_permissions)?;
        for permission in &mut app.permissions {
            permission.runtime |= names.contains(&permission.name);
        }
    }
    Ok(())
}

operation! {
    /// List installed apps.
    ///
    /// Keywords: apps, packages, pm list, installed apps, installed packages, third-party, package name, is installed.
    ListApps as list_apps {}
    optional {
        /// Only packages, or labels, that contain this.
        search: String,
        /// Add the names that a person sees. It needs the helper route, and takes a moment.
        labels: bool,
        /// Include the apps that came with the device. Default: only when searching.
        system: bool,
        /// Default: 200.
        limit: u32,
    }
}

impl Operation for ListApps {
    type Output = Listing<ListedApp>;
    const INFO: Info = Info::new("list_apps", Category::Apps, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let user = activity::user(&cx.query([activity::current_user()]).await?[0])?;
        let lists = cx.query(packages::lists(user)).await?;
        let mut apps = android::understood("cmd package list", &lists[0], |_| packages::parse_lists(&lists))?;
        apps.retain(|app| {
            cx.policy().reaches(&app.package) && (!app.system || self.system.unwrap_or(self.search.is_some()))
        });
        if self.labels == Some(true) {
            // Each costs the device a read of that app's resources.
            let needed =
                self.limit.filter(|_| self.search.is_none()).map_or(apps.len(), |limit| apps.len().min(limit as usize));
            add_labels(cx, &mut apps[..needed]).await?;
        }
        apps.retain(|app| app.label.iter().chain([&app.package]).any(|name| has_words(name, &self.search)));
        Ok(Outcome::observed(Listing::first(apps, self.limit)))
    }
}

/// An app that has none gets an empty one.
pub(super) async fn labels(cx: &Context, packages: &[String]) -> Result<Vec<String>> {
    require_helper(cx, "reading the names of apps")?;
    Ok(cx.ask_helper(&[steps::labels(&packages.iter().map(String::as_str).collect::<Vec<_>>())]).await?.texts)
}

async fn add_labels(cx: &Context, apps: &mut [ListedApp]) -> Result<()> {
    let labels = labels(cx, &apps.iter().map(|app| app.package.clone()).collect::<Vec<_>>()).await?;
    for (app, label) in apps.iter_mut().zip(labels) {
        app.label = Some(label).filter(|label| !label.is_empty());
    }
    Ok(())
}

operation! {
    /// Show an app's version, flags and permissions.
    ///
    /// Keywords: version, versionCode, versionName, app version, build number, dumpsys package, permissions granted,
    /// list permissions, target sdk, debuggable.
    AppInfo as app_info {
        /// The app.
        package: String,
    }
}

impl Operation for AppInfo {
    type Output = App;
    const INFO: Info = Info::new("app_info", Category::Apps, Risk::Read).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<App>> {
        let (mut app, _) = installed(cx, &self.package).await?;
        let hint = match find_runtime_permissions(cx, &mut app).await {
            Err(lost) if lost.is_link_failure() => return Err(lost),
            found => found.err().map(|error| format!("more permissions may be `runtime` ones: {error}")),
        };
        Ok(Outcome { hint, ..Outcome::observed(app) })
    }
}

operation! {
    /// List the intents and deep links that an app takes.
    ///
    /// Keywords: schemes, supported links, list deep links, handles links, exported.
    IntentFilters as intent_filters {
        /// The app.
        package: String,
    }
    optional {
        /// Default: 200.
        limit: u32,
    }
}

impl Operation for IntentFilters {
    type Output = Listing<IntentFilter>;
    const INFO: Info = Info::new("intent_filters", Category::Apps, Risk::Read).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let found = look_up(cx, self.package.trim()).await?;
        let filters = filters::parse(&found.dump);
        found.require(cx, self.package.trim()).await?;
        Ok(Outcome::observed(Listing::first(filters, self.limit)))
    }
}
