//! What `doctor` says about Android's limits on a program that runs in Termux.

use super::Dialog;
use crate::{
    android::{
        self, appops,
        background::{self, PHANTOM_SWITCH, PhantomKiller},
        shizuku,
    },
    backend::BackendKind,
    engine::Context,
    transport::{Termux, relay::THIS_PHONE},
    types::{Check, Code, Error, Result},
};

/// None unless the device is the phone that this runs on. They are optional, since foreground calls work anyway.
pub(crate) async fn checks(cx: &Context) -> Vec<Check> {
    let identity = cx.device.identity();
    let Some(termux) = Termux::find().filter(|_| identity.device == THIS_PHONE) else { return Vec::new() };
    let mut apps = vec![termux.package.as_str()];
    if identity.backend == BackendKind::Shizuku.to_string() {
        apps.push(shizuku::PACKAGE);
    }
    let dialog = Dialog::available().map(|_| "termux-dialog is installed; it needs the Termux:API app too".to_owned());
    let dialog = dialog.ok_or_else(|| {
        Error::new(Code::Unsupported, "termux-dialog is missing, so no approval can be asked for in a dialog")
            .with_hint("install the Termux:API app, and run `pkg install termux-api`")
    });
    let findings = [("battery", battery(cx, &apps).await), ("phantom", phantom_killer(cx).await), ("dialog", dialog)];
    findings.into_iter().map(|(name, finding)| Check::new(name, finding).optional()).collect()
}

async fn battery(cx: &Context, apps: &[&str]) -> Result<String> {
    let [list] = cx.query([background::battery_exemptions()]).await?;
    let mut limited = Vec::new();
    for app in apps {
        let [mode] = cx.query([appops::get(app, Some("RUN_ANY_IN_BACKGROUND"))]).await?;
        let is_restricted = appops::effective(&mode.text()).is_some_and(|mode| ["ignore", "deny"].contains(&&*mode));
        let is_exempt = android::understood("dumpsys deviceidle", &list, |list| background::is_exempt(list, app))?;
        if is_restricted || !is_exempt {
            limited.push(*app);
        }
    }
    if limited.is_empty() {
        return Ok(format!("Android does not limit {}; the phone's maker still may", apps.join(" or ")));
    }
    Err(Error::new(Code::NotPermitted, format!("Android limits {} in the background", limited.join(" and ")))
        .with_hint("in Settings, Apps, set the battery use of each to Unrestricted"))
}

async fn phantom_killer(cx: &Context) -> Result<String> {
    let answers = cx.query(background::phantom_killer()).await?;
    match android::understood("getprop", &answers[0], |_| background::parse_phantom_killer(&answers))? {
        PhantomKiller::Absent => Ok("this Android has no phantom-process killer".to_owned()),
        PhantomKiller::Off => Ok("the phantom-process killer is off".to_owned()),
        PhantomKiller::On { most, has_switch } => {
            let message = format!("Android kills apps' child processes when there are over {most}, or one is busy");
            Err(Error::new(Code::NotPermitted, message).with_hint(if has_switch {
                format!("android-ctl put-setting global {PHANTOM_SWITCH} false")
            } else {
                "Android 12 has no switch; `device_config put activity_manager max_phantom_processes 2147483647` \
                          in a shell lifts the count"
                    .to_owned()
            }))
        }
    }
}
