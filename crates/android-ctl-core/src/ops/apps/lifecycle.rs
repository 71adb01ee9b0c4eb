//! Stopping an app, clearing its data and removing it.

use android_ctl_support::Wait;

use crate::{
    android::{activity, input, keys::Key, package_dump, packages, ps, toybox::Shell},
    engine::{Changed, Context, Operation, Probe, operation},
    ops::{lookup::installed, ui::driver::forget_driven_app},
    policy::input_risk,
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Verification},
};

operation! {
    /// End all of an app's processes, or with `gently` cause a process death in the background.
    ///
    /// Keywords: force-stop, kill, terminate, close app, quit, exit app, kill app, am kill, process death, low memory
    /// kill, state restoration.
    StopApp as stop_app {
        /// The app.
        package: String,
    }
    optional {
        /// Only as Android does when short of memory, to test restoring state. An app in front is first left with Home.
        gently: bool,
    }
}

impl Operation for StopApp {
    type Output = Changed;
    const INFO: Info = Info::new("stop_app", Category::Apps, Risk::Interact).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (app, user) = installed(cx, &self.package).await?;
        let package = app.package.clone();
        let risk = input_risk::of_stopping(&package);
        let has_own_uid = app.own_uid().is_some();
        let running = Probe::new(ps::command(), move |table| {
            Some(if ps::pids_of(&app, &ps::parse(table)?).is_empty() { "stopped" } else { "running" })
        });
        cx.hold_turn().await?;
        let outcome = if self.gently == Some(true) {
            let before = running.read(cx).await?;
            let action = stop_gently(cx, &package, user, risk).await?;
            cx.confirm(Changed { action, before, now: None }, &running, |now| now == "stopped").await?
        } else {
            let change = Change::new(risk, format!("stop {package}"), vec![activity::force_stop(&package, user)]);
            cx.apply(change.in_package(Some(&package)), &running, "stopped").await?
        };
        forget_driven_app(cx, self.package.trim())?;
        if has_own_uid || outcome.data.before.as_deref() == Some("running") {
            return Ok(outcome);
        }
        Ok(Outcome::new(Verification::StateUnreadable, Changed::new(outcome.data.action, None, None))
            .with_hint("no process had its name, but it shares its uid and may run in another's"))
    }
}

/// Returns what was done.
async fn stop_gently(cx: &Context, package: &str, user: u32, risk: Risk) -> Result<String> {
    let [activities] = cx.query([activity::activities()]).await?;
    let is_in_front = activity::resumed(&activities.text()).is_some_and(|activity| activity.package == package);
    let mut commands = if is_in_front { input::keys(&[Key::HOME]) } else { Vec::new() };
    commands.push(activity::kill(package, user));
    let action = format!("{}stop {package} gently", if is_in_front { "press home and " } else { "" });
    let mut permit = cx.authorize(Change::new(risk, &action, commands).in_package(Some(package)))?;
    if is_in_front {
        input::check(&permit.run_next().await?.unwrap_or_default())?;
    }
    // Android spares an app until its activity has stopped and saved its state.
    let wait = Wait::up_to(cx.patience());
    loop {
        let [processes] = cx.query([activity::processes_of(package)]).await?;
        if activity::are_expendable(&processes.text()).unwrap_or(!is_in_front) || !wait.again().await {
            return permit.run_all().await.map(|()| action);
        }
    }
}

operation! {
    /// Delete an app's data, as if it had just been installed.
    ///
    /// Only a debuggable app's files can be seen, so only for one is this verified.
    ///
    /// Keywords: pm clear, clear state, wipe, reset app, fresh install, first run, first launch, clean slate, clear
    /// storage, clear cache, app storage, app data, log out.
    ClearData as clear_data {
        /// The app.
        package: String,
    }
}

impl Operation for ClearData {
    type Output = Changed;
    const INFO: Info =
        Info::new("clear_data", Category::Apps, Risk::Destructive).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (app, user) = installed(cx, &self.package).await?;
        let action = format!("clear the data of {}", app.package);
        let change = Change::new(Risk::Destructive, &action, vec![packages::clear(&app.package, user)])
            .in_package(Some(&app.package));
        if app.debuggable != Some(true) {
            cx.carry_out(change).await?;
            forget_driven_app(cx, &app.package)?;
            return Ok(Outcome::new(Verification::StateUnreadable, Changed::new(action, None, None))
                .with_hint("Android said that it was cleared, but only a debuggable app's files can be seen"));
        }
        let files = Probe::of_all([Shell::of_app(&app.package, user).files_below(".")], |[listing]| {
            (listing.exit_code == 0).then(|| if listing.stdout.is_empty() { "empty" } else { "filled" }.to_owned())
        });
        let outcome = cx.apply(change, &files, "empty").await?;
        forget_driven_app(cx, &app.package)?;
        Ok(outcome)
    }
}

operation! {
    /// Remove an app and its data, for every user.
    ///
    /// Keywords: remove app, delete app, remove package.
    Uninstall as uninstall {
        /// The app.
        package: String,
    }
    optional {
        /// Leave its data for a later install.
        keep_data: bool,
    }
}

impl Operation for Uninstall {
    type Output = Changed;
    const INFO: Info =
        Info::new("uninstall", Category::Apps, Risk::Destructive).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (app, user) = installed(cx, &self.package).await?;
        let package = app.package;
        // Android would remove only its updates, and call that success.
        if app.system == Some(true) {
            return Err(Error::new(
                Code::NotPermitted,
                format!("{package} came with the device, and cannot be uninstalled"),
            ));
        }
        let command = packages::uninstall(&package, self.keep_data == Some(true));
        let change =
            Change::new(Risk::Destructive, format!("uninstall {package}"), vec![command]).in_package(Some(&package));
        let presence = Probe::of_all([package_dump::command(&package)], move |[dump]| {
            let is_installed = package_dump::parse(dump, &package, user).ok()?.is_some();
            Some(if is_installed { "installed" } else { "gone" }.to_owned())
        });
        let outcome = cx.apply(change, &presence, "gone").await?;
        forget_driven_app(cx, self.package.trim())?;
        Ok(outcome)
    }
}
