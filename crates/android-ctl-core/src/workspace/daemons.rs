//! Restarting adbd with other rights, and starting Shizuku's server.

use std::time::Duration;

use android_ctl_support::Wait;

use super::switch::{check_is_allowed, risk_of_root};
use crate::{
    android::{self, packages, ps, shizuku, toybox::Shell},
    backend::{BackendKind, Command, Privilege},
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Verification},
};

const RESTART_TIMEOUT: Duration = Duration::from_secs(30);

operation! {
    /// Restart adbd as root, or as the shell user again (adb root, adb unroot).
    ///
    /// Only emulators without Google Play and userdebug builds allow it. It breaks every adb connection to the device,
    /// and holds for all of them until the device restarts. An agent needs the root backend to be allowed.
    ///
    /// Keywords: unroot, adbd.
    AdbRoot as adb_root {
        /// Whether it is to run as root.
        on: bool,
    }
}

impl Operation for AdbRoot {
    type Output = Changed;
    const INFO: Info = Info::new("adb_root", Category::Devices, Risk::Modify).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (privilege, risk, verb, wanted) = if self.on {
            (Privilege::Root, risk_of_root(cx), "root", "root")
        } else {
            (Privilege::Shell, Risk::Modify, "unroot", "shell")
        };
        if self.on {
            check_is_allowed(cx, BackendKind::Root)?;
        }
        let user = Probe::new(Command::new("id").arg("-u"), |uid| {
            uid.trim().parse().ok().map(|uid: u32| if uid == 0 { "root" } else { "shell" })
        });
        let before = user.read(cx).await?;
        let action = format!("restart adbd as {wanted}, for everyone who uses the device");
        let change = Change::new(risk, &action, vec![Command::new("adb").arg(verb)]);
        cx.authorize(change)?.restart_daemon(privilege).await?;
        let wait = Wait::up_to(cx.explicit_timeout().unwrap_or(RESTART_TIMEOUT));
        loop {
            let failure = match user.read(cx).await {
                Ok(Some(now)) if now == wanted => {
                    return Ok(Outcome::new(Verification::StateReadBack, Changed { action, before, now: Some(now) }));
                }
                Ok(_) => Error::new(Code::NotApplied, format!("adbd does not run as {wanted}")),
                Err(error) if error.is_link_failure() => {
                    Error::new(Code::Timeout, format!("adbd is not back: {error}"))
                }
                Err(error) => return Err(error),
            };
            if !wait.again().await {
                return Err(failure);
            }
        }
    }
}

operation! {
    /// Start Shizuku's server, so that android-ctl on the phone can work without a computer.
    ///
    /// The Shizuku app must be installed. The server has this backend's rights, gives them to every app that Shizuku
    /// has authorized, and lasts until the phone restarts. One that is running is left alone.
    ///
    /// Keywords: activate Shizuku.
    StartShizuku as start_shizuku {}
}

impl Operation for StartShizuku {
    type Output = Changed;
    const INFO: Info = Info::new("start_shizuku", Category::Devices, Risk::Modify);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let action = "start Shizuku";
        let server = Probe::of_all([shizuku::find_server()], |[found]| {
            ps::found(found).map(|pids| if pids.is_empty() { "stopped" } else { "running" }).map(str::to_owned)
        });
        let [paths] = cx.query([packages::path(shizuku::PACKAGE, None)]).await?;
        let mut starters = shizuku::starters(&paths.text()).ok_or_else(|| {
            Error::new(Code::NotFound, format!("Shizuku ({}) is not installed", shizuku::PACKAGE))
                .with_hint("install it, and open it once")
        })?;
        let before = server.read(cx).await?;
        // The starter would kill it, with every app's shells.
        if before.as_deref() == Some("running") {
            return Ok(Outcome::new(
                Verification::StateReadBack,
                Changed::new(action, Some("running"), Some("running")),
            ));
        }
        // An older app has that library too, but it then needs the arguments that the script gives it.
        starters.insert(0, shizuku::start_script());
        let found = cx.query_all(&starters.iter().map(|path| Shell::default().stat(path)).collect::<Vec<_>>()).await?;
        let command = match found.iter().position(|output| output.exit_code == 0) {
            Some(0) => Command::new("sh").arg(&starters[0]),
            Some(at) => Command::new(&starters[at]),
            None => {
                return Err(Error::new(Code::NotFound, "Shizuku's starter is not on the device")
                    .with_hint("open the Shizuku app once, or update it"));
            }
        };
        let is_root = cx.device.identity().privilege == Privilege::Root;
        let change = Change::new(if is_root { Risk::Root } else { Risk::Modify }, action, vec![command]);
        let output = cx.authorize(change.in_package(Some(shizuku::PACKAGE)))?.spawn_next().await?.finish().await?;
        if output.exit_code != 0 {
            // Its progress is on the other stream, and would hide the cause.
            return Err(android::failure(
                "Shizuku's starter",
                &crate::backend::Output { stdout: Vec::new(), ..output },
            ));
        }
        cx.confirm(Changed::new(action, before.as_deref(), None), &server, |now| now == "running").await
    }
}
