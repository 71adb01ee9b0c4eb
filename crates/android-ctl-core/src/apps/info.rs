//! Which apps there are, and what Android knows about one.

use crate::{
    Code, Context, Error, Outcome, Result, Risk,
    android::{
        self, activity,
        filters::{self, IntentFilter},
        package_dump::{self, App},
        packages::{self, ListedApp},
        properties,
    },
    catalog::{Category, Info, Listing, Operation, operation},
    helper::steps,
    text::{closest, has_words},
    ui::route::require_helper,
};

const ALL_RUNTIME_PERMISSIONS_LISTED_SINCE: u32 = 29;

/// An app, if it is installed for the current user.
pub(crate) struct Lookup {
    pub(crate) app: Option<App>,
    pub(crate) user: u32,
    dump: String,
}

pub(crate) async fn look_up(cx: &Context, package: &str) -> Result<Lookup> {
    activity::check_package(package)?;
    cx.policy().check_app(package)?;
    let [user, dump] = cx.query([activity::current_user(), package_dump::command(package)]).await?;
    let user = activity::user(&user)?;
    Ok(Lookup { app: package_dump::parse(&dump, package, user)?, user, dump: dump.text().into_owned() })
}

/// The app and the current user. Most of Android's commands say nothing about a package that does not exist.
pub(crate) async fn installed(cx: &Context, package: &str) -> Result<(App, u32)> {
    look_up(cx, package.trim()).await?.require(cx, package.trim()).await
}

/// An older dump lists only the runtime permissions that have been granted or refused.
pub(super) async fn find_runtime_permissions(cx: &Context, app: &mut App) -> Result<()> {
    let is_in_doubt = app.permissions.iter().any(|permission| !permission.runtime && permission.granted != Some(true));
    if is_in_doubt && properties::level(cx).await? < ALL_RUNTIME_PERMISSIONS_LISTED_SINCE {
        let [listed] = cx.query([packages::runtime_permissions()]).await?;
        let names = android::understood("pm list permissions", &listed, packages::parse_permissions)?;
        app.permissions.iter_mut().for_each(|permission| permission.runtime |= names.contains(&permission.name));
    }
    Ok(())
}

impl Lookup {
    async fn require(self, cx: &Context, package: &str) -> Result<(App, u32)> {
        if let Some(app) = self.app {
            return Ok((app, self.user));
        }
        if let Some(other) = package_dump::users(&self.dump).into_iter().find(|other| *other != self.user) {
            let message = format!("{package} is not installed for user {}, but only for user {other}", self.user);
            return Err(Error::new(Code::NotFound, message).with_hint(
                "that is a work profile or another person; install it for this user, or switch to that one",
            ));
        }
        let listed = packages::parse_lists(&cx.query(packages::lists(self.user)).await?).unwrap_or_default();
        let names = listed.iter().map(|app| app.package.as_str()).filter(|name| cx.policy().reaches(name));
        let likely = names
            .clone()
            .find(|name| name.contains(package))
            .or_else(|| closest(package, names).filter(|name| strsim::levenshtein(name, package) <= 2));
        let hint = likely.map_or("list_apps gives the installed ones".to_owned(), |name| {
            format!("did you mean {}?", crate::text::word(name))
        });
        Err(Error::new(Code::NotFound, format!("{package} is not installed")).with_hint(hint))
    }
}

operation! {
    /// List installed apps.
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

async fn add_labels(cx: &Context, apps: &mut [ListedApp]) -> Result<()> {
    require_helper(cx, "reading the names of apps")?;
    let step = steps::labels(&apps.iter().map(|app| app.package.as_str()).collect::<Vec<_>>());
    for (app, label) in apps.iter_mut().zip(cx.ask_helper(&[step]).await?.texts) {
        app.label = Some(label).filter(|label| !label.is_empty());
    }
    Ok(())
}

operation! {
    /// Show an app's version, flags and permissions.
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
