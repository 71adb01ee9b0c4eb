//! Reads that operations of several subjects need: the API level, an installed app and its processes.

use android_ctl_support::text::closest;

use crate::{
    android::{
        self, activity,
        package_dump::{self, App},
        packages, properties, ps,
    },
    engine::Context,
    types::{Code, Error, Result},
};

/// An app, if it is installed for the current user.
pub(crate) struct Lookup {
    pub(crate) app: Option<App>,
    pub(crate) user: u32,
    pub(crate) dump: String,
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

impl Lookup {
    pub(crate) async fn require(self, cx: &Context, package: &str) -> Result<(App, u32)> {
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
            .find(|name| name.to_lowercase().contains(&package.to_lowercase()))
            .or_else(|| closest(package, names).filter(|name| strsim::levenshtein(name, package) <= 2));
        let hint = likely.map_or("list_apps gives the installed ones".to_owned(), |name| {
            format!("did you mean {}?", android_ctl_support::text::word(name))
        });
        Err(Error::new(Code::NotFound, format!("{package} is not installed")).with_hint(hint))
    }
}

pub(crate) async fn api_level(cx: &Context) -> Result<u32> {
    properties::api_level(&cx.query([properties::get(properties::API_LEVEL)]).await?[0])
}

pub(crate) async fn require_api_level(cx: &Context, needed: u32, what: &str, otherwise: &str) -> Result<()> {
    match api_level(cx).await? {
        level if level >= needed => Ok(()),
        level => {
            Err(Error::new(Code::Unsupported, format!("{what} needs API level {needed}, and this device has {level}"))
                .with_hint(otherwise))
        }
    }
}

pub(crate) async fn processes(cx: &Context) -> Result<Vec<ps::Process>> {
    android::understood("ps", &cx.query([ps::command()]).await?[0], ps::parse)
}

pub(crate) async fn pids_of(cx: &Context, app: &App) -> Result<Vec<u32>> {
    Ok(ps::pids_of(app, &processes(cx).await?))
}
