//! Showing the configuration and the project's app, and saving a profile.

use android_ctl_support::text::{printable, shown, word};
use toml_edit::{Item, Table, value};

use crate::{
    backend::Command,
    configuration::{
        Config, Group, Setting,
        app::ProjectApp,
        file::{self, Source},
        profile,
    },
    engine::{Catalog, Context, Operation, operation},
    host_files::Destination,
    types::{
        Audience, Category, Change, Code, Error, Info, Outcome, Profile, Report, Result, Risk, Scope, Verification,
        is_network_address, record,
    },
};

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<ShowConfig>().add::<SaveProfile>().add::<FindProjectApp>();
}

record! {
    /// The configuration, with where each part came from.
    ShownConfig {
        /// The project's folder.
        project: Option<String>,
        /// Where the user's file is, or would be.
        user_file: Option<String>,
        /// Every value that some source gives, from the strongest source.
        settings: Vec<Setting>,
        /// The named devices.
        profiles: Vec<Profile>,
        /// The named lists of them.
        groups: Vec<Group>,
    }

}

impl Report for ShownConfig {}

impl Report for Profile {
    fn text(&self) -> String {
        format!("saved the profile {self} at {}", printable(&self.source))
    }
}

operation! {
    /// Show each setting, profile and group, and where it came from.
    ///
    /// Keywords: configuration, toml, effective settings.
    ShowConfig as Session::show_config {}
}

impl Operation for ShowConfig {
    type Output = ShownConfig;
    const INFO: Info = Info::new("show_config", Category::Devices, Risk::Read).scope(Scope::Host);

    async fn run(self, cx: &Context) -> Result<Outcome<ShownConfig>> {
        let Config { project, user_file, mut settings, profiles, groups, .. } = cx.session()?.config().clone();
        settings.reverse();
        settings.sort_by(|a, b| a.name.cmp(&b.name));
        let [project, user_file] = [project, user_file].map(|path| Some(path?.to_string_lossy().into_owned()));
        Ok(Outcome::observed(ShownConfig { project, user_file, settings, profiles, groups }))
    }
}

operation! {
    /// Say which app the project builds, and how that is known. It needs no device.
    ///
    /// It is `package` in android-ctl.toml, or else it is read from Gradle, Expo, Flutter or manifest files. No build is
    /// run, so an id that is computed is an error, and so is a tie.
    ///
    /// Keywords: application id, applicationId, project package, gradle.
    FindProjectApp as Session::project_app {}
}

impl Operation for FindProjectApp {
    type Output = ProjectApp;
    const INFO: Info = Info::new("project_app", Category::Apps, Risk::Read).scope(Scope::Host).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<ProjectApp>> {
        cx.session()?.config().app().map(Outcome::observed)
    }
}

operation! {
    /// Give the chosen device a name, in the user's android-ctl.toml.
    ///
    /// The file's comments and other content are kept. A name that is taken is an error.
    ///
    /// Keywords: name device, alias, nickname, rename device.
    SaveProfile as Session::save_profile {
        /// Letters, digits, hyphens and underscores.
        name: String,
    }
    optional {
        /// Write the project's file instead.
        in_project: bool,
    }
}

impl Operation for SaveProfile {
    type Output = Profile;
    const INFO: Info = Info::new("save_profile", Category::Devices, Risk::Modify)
        .positional(1)
        .scope(Scope::Session)
        .only_for(Audience::People);

    async fn run(self, cx: &Context) -> Result<Outcome<Profile>> {
        let session = cx.session()?;
        let name = self.name.trim();
        let config = session.config();
        profile::check_name(name)?;
        let in_project = config.project().map(|folder| folder.join(file::NAME));
        let path = if self.in_project == Some(true) { in_project } else { config.user_file.clone() };
        let path = path.ok_or_else(|| {
            Error::invalid("there is no such file to save it in").with_hint("name a project with `--project`")
        })?;
        let source = Source::read_to_edit(&path)?;
        let path = source.path.clone();
        let mut taken = config.names().into_iter().chain(source.content()?.devices.into_keys());
        if taken.any(|other| other.eq_ignore_ascii_case(name)) {
            return Err(
                Error::invalid(format!("the name {name} is taken")).with_hint("`android-ctl config show` says where")
            );
        }

        let identity = session.device().await?.identity();
        let listed = session.connector().devices().await?;
        let entry =
            listed.into_iter().find(|entry| entry.serial == identity.device || entry.also.contains(&identity.device));
        let key = match (entry.and_then(|entry| entry.avd), identity.hardware) {
            (Some(avd), _) => ("avd", avd),
            (None, Some(serial)) => ("serial", serial),
            (None, None) => {
                return Err(Error::new(
                    Code::Unsupported,
                    format!("{} has no serial of its own", word(&identity.device)),
                ));
            }
        };
        let address = is_network_address(&identity.device).then_some(("address", identity.device));
        let server =
            session.adb_server().ok().filter(|server| !server.is_local()).map(|server| ("server", server.address()));
        let fields = [Some(key), address, server];
        let table: Table = fields.into_iter().flatten().map(|(key, text)| (key, value(text))).collect();

        let text = source.edited(|document| {
            let mut implicit = Table::new();
            implicit.set_implicit(true);
            if let Some(devices) = document.entry("devices").or_insert(Item::Table(implicit)).as_table_like_mut() {
                devices.insert(name, Item::Table(table));
            }
        });
        let change = Change::new(
            Risk::Modify,
            format!("add the profile {name} to {}", shown(&path)),
            vec![Command::new("android-ctl").args(["config", "add", name])],
        );
        cx.authorize(change)?
            .on_host(async { Destination::check(cx.policy(), &path, true)?.write(text.as_bytes()) })
            .await?;

        let saved = Source::read(&path)?;
        let device = saved
            .content()?
            .devices
            .remove(name)
            .ok_or_else(|| Error::new(Code::NotApplied, "the file does not hold the profile"))?;
        Ok(Outcome::new(Verification::StateReadBack, Profile::read(name, device, &saved)?))
    }
}
