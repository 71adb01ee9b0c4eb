//! Loading an app's new code without installing it.

use std::time::Duration;

use android_ctl_support::{
    Wait,
    local_socket::Stream,
    text::{barred, excerpt, word},
};

use super::flutter::{self, Reloaded};
use crate::{
    android::intent::{self, Intent},
    backend::Command,
    engine::{Changed, Context, Operation, operation},
    ops::{
        logs::{self, Bookmark},
        lookup,
    },
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Verification},
};

/// Metro may have to build the bundle first.
const BUNDLE_TIME: Duration = Duration::from_secs(30);
const LOG_POLL: Duration = Duration::from_millis(200);

operation! {
    /// Reload a React Native or Expo app's JavaScript, or hot reload a Flutter app.
    ///
    /// React Native's debug build must be in front, and it is verified when the app logs that it runs again. Flutter
    /// needs a dev session whose command is `flutter run`, and it is verified by Flutter's own report.
    ///
    /// Keywords: hot reload, hot restart, refresh, JS bundle, Metro reload, reload JavaScript, code changes.
    ReloadApp as reload_app {
        /// The app.
        package: String,
    }
    optional {
        /// For Flutter, a hot restart, which loses the app's state.
        restart: bool,
    }
}

impl Operation for ReloadApp {
    type Output = Changed;
    const INFO: Info = Info::new("reload_app", Category::Apps, Risk::Interact).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let package = lookup::installed(cx, &self.package).await?.0.package;
        match flutter::connect(cx, &package).await {
            Some(session) => in_flutter(cx, &package, session, self.restart == Some(true)).await,
            None => in_react_native(cx, &package).await,
        }
    }
}

async fn in_flutter(cx: &Context, package: &str, session: Stream, restarts: bool) -> Result<Outcome<Changed>> {
    let (verb, key) = if restarts { ("restart", "R") } else { ("reload", "r") };
    let action = format!("hot {verb} {package}");
    let shown = Command::new("flutter").arg(key).lasting(flutter::LONGEST_RELOAD);
    let mut permit = cx.authorize(Change::new(Risk::Interact, &action, vec![shown]).in_package(Some(package)))?;
    let ended = |_| Error::new(Code::CommandFailed, "the dev session ended before Flutter answered");
    match permit.on_host(async { flutter::ask(session, restarts).await.map_err(ended) }).await? {
        Reloaded::Yes(line) => Ok(Outcome::new(
            Verification::StateReadBack,
            Changed::new(format!("{action}: {}", excerpt(&line)), None, None),
        )),
        Reloaded::No(printed) => {
            Err(Error::new(Code::NotApplied, format!("Flutter did not {action}")).with_view(barred(&printed)))
        }
        Reloaded::StillStarting => Err(Error::new(Code::Busy, "`flutter run` has not started the app yet")
            .with_hint("call again when it lists its key commands")),
    }
}

async fn in_react_native(cx: &Context, package: &str) -> Result<Outcome<Changed>> {
    let reload = format!("{package}.RELOAD_APP_ACTION");
    let [receivers] = cx.query([intent::receivers(package)]).await?;
    if intent::is_listened_for(&receivers.text(), &reload) == Some(false) {
        return Err(Error::new(Code::Unsupported, format!("{} is not listening for a reload", word(package)))
            .with_hint(
                "React Native's debug build must be in front; for Flutter, start `dev` with the command `flutter run`",
            ));
    }
    let mut bookmark = Bookmark::at_the_end(cx).await?;
    let command = Intent { receiver: Some(package), action: Some(&reload), ..Intent::default() }.broadcast()?;
    let action = format!("reload {package}");
    cx.carry_out(Change::new(Risk::Interact, &action, vec![command]).in_package(Some(package))).await?;
    let wait = Wait::up_to(cx.explicit_timeout().unwrap_or(BUNDLE_TIME)).pausing(LOG_POLL);
    loop {
        let lines = logs::read_on(cx, &mut bookmark, Some(package), 10_000).await?;
        if lines.iter().any(|line| line.tag == "ReactNativeJS" && line.message.starts_with("Running \"")) {
            return Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, None, Some("running"))));
        } else if !wait.again().await {
            return Ok(Outcome::new(Verification::StateUnreadable, Changed::new(action, None, None))
                .with_hint("the app has not logged that it runs again; error_box may say why"));
        }
    }
}
