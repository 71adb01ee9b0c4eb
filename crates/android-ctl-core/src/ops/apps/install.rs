//! Installing an app, streamed from this computer with no copy on the device.

use std::path::PathBuf;

use android_ctl_support::text::{excerpt, word};

use crate::{
    android::{display, install, package_dump::App, properties, toybox::Shell},
    apk::{self, Bundle, Target},
    engine::{Context, Operation, TransferProgress, operation},
    host_files,
    ops::{
        files::{FileSource, Upload},
        lookup::look_up,
        own_app,
    },
    types::{Category, Change, Code, Error, Info, Outcome, Report, Result, Risk, Verification, blocking, record},
};

operation! {
    /// Install or update an app: an APK, a base APK with its splits, or an .apks, .xapk or .apkm.
    ///
    /// From a container, the splits that suit the device are chosen, and OBB files are copied too. The app's data is
    /// kept. It is verified when Android lists that version at a new place.
    ///
    /// Keywords: deploy, sideload, APK, reinstall, upgrade, update app, install build, load build, debug build.
    Install as install {
        /// The files on this computer.
        paths: Vec<PathBuf>,
    }
    optional {
        /// Grant every permission that it asks for.
        grant: bool,
        /// Allow an older version of a debuggable app.
        downgrade: bool,
        /// Allow an app that targets a very old Android, which Android 14 and later refuse.
        allow_old_target: bool,
    }
}

record! {
    /// An app that has been installed.
    Installed {
        /// Its package.
        package: String,
        /// Its version, as people see it.
        version_name: Option<String>,
        /// Its version's number.
        version_code: Option<u64>,
        /// The number of the version that it replaced.
        replaced: Option<u64>,
        /// The APKs that were sent.
        splits: Vec<String>,
        /// What Android warned of.
        warnings: Vec<String>,
    }
}

impl Report for Installed {
    fn text(&self) -> String {
        let mut text = format!("install {}", self.package);
        if let Some(name) = &self.version_name {
            text += &format!(" {}", word(name));
        }
        if let Some(code) = self.version_code {
            text += &format!(" ({code})");
        }
        if let Some(code) = self.replaced {
            text += &format!(", replacing {code}");
        }
        if self.splits.len() > 1 {
            text += &format!(", in {} APKs", self.splits.len());
        }
        for warning in &self.warnings {
            text += &format!("\nnote: {}", excerpt(warning));
        }
        text
    }
}

async fn target(cx: &Context) -> Result<Target> {
    let [level, abis, density] = cx
        .query([
            properties::get(properties::API_LEVEL),
            properties::get("ro.product.cpu.abilist"),
            display::density(None),
        ])
        .await?;
    let abis = abis.text().trim().split(',').map(str::to_owned).collect();
    Ok(Target { api_level: properties::api_level(&level)?, abis, density: display::parse_density(&density.text()) })
}

impl Operation for Install {
    type Output = Installed;
    const INFO: Info = Info::new("install", Category::Apps, Risk::Modify).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Installed>> {
        let paths =
            self.paths.iter().map(|path| host_files::readable(cx.policy(), path)).collect::<Result<Vec<_>>>()?;
        let target = target(cx).await?;
        let api_level = target.api_level;
        let Bundle { package, version_code, version_name, has_base, debuggable, apks, obbs } =
            blocking(move || apk::prepare(&paths, &target)).await?;
        let before = look_up(cx, &package).await?.app;
        if !has_base && before.is_none() {
            return Err(Error::invalid(format!("these are only splits of {package}, which is not installed"))
                .with_hint("add its base APK"));
        }
        let mut options = Vec::new();
        if self.grant == Some(true) {
            options.push("-g");
        }
        if self.downgrade == Some(true) {
            options.push("-d");
        }
        if self.allow_old_target == Some(true) && api_level >= 34 {
            options.push("--bypass-low-target-sdk-block");
        }
        if !has_base {
            options.extend(["-p", &package]);
        }

        let size = apks.iter().map(|apk| apk.size).sum();
        let splits = apks.iter().map(|apk| apk.name.clone()).collect();
        let mut commands = vec![install::create(&options, size)];
        commands.extend(apks.iter().map(|apk| install::write(&apk.name, apk.size)).chain([install::commit()]));
        let mut apks: Vec<_> = apks.into_iter().map(|apk| FileSource::open(apk.name, apk.file, apk.size)).collect();
        let obbs = obbs.into_iter().map(|obb| {
            (format!("/sdcard/Android/obb/{package}/{}", obb.name), FileSource::open(obb.name, obb.file, obb.size))
        });
        let mut obbs = Upload::new(Shell::default(), Vec::new(), obbs.collect());
        commands.extend(obbs.commands());
        let digests = FileSource::pin(cx, Risk::Modify, apks.iter_mut().chain(obbs.contents()).collect()).await?;
        let version = version_code.map(|code| format!(" (version {code})")).unwrap_or_default();
        let change = Change::new(Risk::Modify, format!("install {package}{version}"), commands);
        let is_routine = (debuggable || !has_base)
            && before.as_ref().is_none_or(|app| app.debuggable == Some(true))
            && own_app::is_the_projects(cx, &package);
        let mut permit = cx.authorize(change.in_package(Some(&package)).with_remarks(digests).routine(is_routine))?;

        let session = install::session(&permit.run_next().await?.unwrap_or_default())?;
        permit.fill(install::SESSION, &session);
        let abandon_session = permit.unless_done(vec![install::abandon(&session)]);
        let progress = TransferProgress::new("install", size);
        for apk in &apks {
            let (output, _) = apk
                .send(&mut permit, &progress, false)
                .await
                .map_err(|error| error.with_effect("nothing was installed"))?;
            install::check(&output)?;
        }
        let committed = permit.run_next().await?.unwrap_or_default();
        abandon_session.dismiss();
        let warnings = install::check(&committed)?;
        obbs.send(cx, &mut permit, false)
            .await
            .map_err(|error| error.noting("the app is installed, but not its OBB files"))?;

        let replaced = before.as_ref().and_then(|app| app.version_code);
        let mut installed = Installed { package, version_name, version_code, replaced, splits, warnings };
        let verification = match look_up(cx, &installed.package).await?.app {
            Some(App { version_code: None, .. }) => Verification::StateUnreadable,
            Some(now) if is_new(&now, before.as_ref(), version_code) => {
                installed.version_name = now.version_name;
                Verification::StateReadBack
            }
            _ => return Err(Error::new(Code::NotApplied, "Android reported success, but does not list the new app")),
        };
        Ok(Outcome::new(verification, installed))
    }
}

/// Builds in development share a version number, but each install gets a folder of its own.
fn is_new(now: &App, before: Option<&App>, version_code: Option<u64>) -> bool {
    version_code.is_none_or(|code| now.version_code == Some(code))
        && before.is_none_or(|before| (&before.code_path, &before.updated) != (&now.code_path, &now.updated))
}
