//! What an app may do, and its language.

use android_ctl_support::text::{excerpt, word};

use super::info::find_runtime_permissions;
use crate::{
    android::{
        self,
        appops::{self, AppOp},
        package_dump::{self, App},
        packages,
    },
    engine::{Changed, Context, Operation, Probe, gate::Undo, operation},
    ops::{
        lookup::{self, installed},
        own_app,
    },
    policy::develop::LANGUAGE_OF,
    types::{Category, Change, Code, Error, Info, Listing, Outcome, Result, Risk, Verification, choice},
};

const APP_LOCALES_SINCE: u32 = 33;
const PERMISSION_FLAGS_SINCE: u32 = 33;
const RESTRICTED: &str = "the permission is restricted, or fixed by the system or a device policy";

const fn changing(name: &'static str, positional: usize) -> Info {
    Info::new(name, Category::Apps, Risk::Modify).positional(positional).for_app()
}

/// The full name of the permission that `given` means, among those that the app asks for.
fn requested_permission(app: &App, given: &str) -> Result<String> {
    let names = app.permissions.iter().map(|permission| &permission.name);
    let spellings = [given.to_owned(), format!("android.permission.{given}")];
    let is_meant = |name: &&String| spellings.iter().any(|spelling| name.eq_ignore_ascii_case(spelling));
    if let Some(name) = names.clone().find(is_meant) {
        return Ok(name.clone());
    }
    let asked: Vec<_> = names.take(30).map(|name| word(name.trim_start_matches("android.permission."))).collect();
    let hint =
        if asked.is_empty() { "it asks for none".to_owned() } else { format!("it asks for {}", asked.join(", ")) };
    let message = format!("{} does not ask for the permission {}", app.package, excerpt(given));
    Err(Error::new(Code::NotFound, message).with_hint(hint))
}

async fn set_permission(cx: &Context, package: &str, given: &str, granted: bool) -> Result<Outcome<Changed>> {
    let (app, user) = installed(cx, package).await?;
    let name = requested_permission(&app, given.trim())?;
    let package = app.package;
    let state = |granted| if granted { "granted" } else { "denied" };
    let action = format!("{} {}", if granted { "grant" } else { "revoke" }, word(&name));
    let change = Change::new(Risk::Modify, action, vec![packages::set_permission(&package, user, &name, granted)]);
    let change = own_app::within(cx, &package, change).await?;
    let probe = Probe::of_all([package_dump::command(&package)], move |[dump]| {
        let permissions = package_dump::parse(dump, &package, user).ok()??.permissions;
        permissions.iter().find(|permission| permission.name == name)?.granted.map(|granted| state(granted).to_owned())
    });
    cx.apply(change, &probe, state(granted)).await.map_err(|error| match error.code() {
        Code::NotApplied => error.with_hint(RESTRICTED),
        _ if packages::is_no_runtime_permission(error.message()) => Error::new(Code::NotPermitted, error.message())
            .with_hint("it is no runtime permission; for special access, use set_app_op"),
        _ => error,
    })
}

/// `pm grant` would also give development permissions, such as that to write secure settings.
async fn grant_all(cx: &Context, package: &str) -> Result<Outcome<Changed>> {
    let (mut app, user) = installed(cx, package).await?;
    find_runtime_permissions(cx, &mut app).await?;
    let lacking = app.permissions.iter().filter(|permission| permission.runtime && permission.granted != Some(true));
    let commands = lacking.clone().map(|lacking| packages::set_permission(&app.package, user, &lacking.name, true));
    let change = Change::new(Risk::Modify, "grant every runtime permission", commands.collect());
    let change = own_app::within(cx, &app.package, change).await?;
    let action = change.to_string();
    let mut permit = cx.authorize(change)?;
    let mut accepted = Vec::new();
    for permission in lacking {
        let output = permit.run_next().await?.unwrap_or_default();
        if !packages::is_no_runtime_permission(&output.both_streams()) {
            android::check("pm grant", &output)?;
            accepted.push(&permission.name);
        }
    }
    let before = Some(if accepted.is_empty() { "granted" } else { "denied" });
    let now = installed(cx, &app.package).await?.0.permissions;
    let state = |name: &str| now.iter().find(|permission| permission.name == name).and_then(|found| found.granted);
    let refused: Vec<_> = accepted.iter().filter(|name| state(name) == Some(false)).collect();
    if !refused.is_empty() {
        let names: Vec<_> = refused.iter().map(|name| word(name)).collect();
        let message = format!("{} has every runtime permission but {}", app.package, names.join(", "));
        return Err(Error::new(Code::NotApplied, message).with_hint(RESTRICTED).with_detail("refused", refused));
    }
    Ok(if accepted.iter().all(|name| state(name).is_some()) {
        Outcome::new(Verification::StateReadBack, Changed::new(action, before, Some("granted")))
    } else {
        Outcome::new(Verification::StateUnreadable, Changed::new(action, None, None))
    })
}

operation! {
    /// Give an app a runtime permission, or all that it asks for.
    ///
    /// Keywords: grant permission, allow permission, give permission, pm grant, pre-approve, pre-grant, give access,
    /// camera access, without prompt, setPermissions.
    Grant as grant {
        /// The app.
        package: String,
        /// Such as CAMERA, or in full; or `all`.
        permission: String,
    }
}

impl Operation for Grant {
    type Output = Changed;
    const INFO: Info = changing("grant", 2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        if self.permission.trim().eq_ignore_ascii_case("all") {
            grant_all(cx, &self.package).await
        } else {
            set_permission(cx, &self.package, &self.permission, true).await
        }
    }
}

operation! {
    /// Take a runtime permission from an app, which ends its process.
    ///
    /// Keywords: remove permission, deny permission, take permission, take away, pm revoke, withdraw.
    Revoke as revoke {
        /// The app.
        package: String,
        /// Such as CAMERA, or in full.
        permission: String,
    }
}

impl Operation for Revoke {
    type Output = Changed;
    const INFO: Info = changing("revoke", 2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        set_permission(cx, &self.package, &self.permission, false).await
    }
}

operation! {
    /// Take back all of an app's runtime permissions, so that it asks again. That can end its process.
    ///
    /// It is verified when none is granted. From Android 13, the user's refusals are forgotten too.
    ///
    /// Keywords: ask again, forget permissions.
    ResetPermissions as reset_permissions {
        /// The app.
        package: String,
    }
}

impl Operation for ResetPermissions {
    type Output = Changed;
    const INFO: Info = changing("reset_permissions", 1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (app, user) = installed(cx, &self.package).await?;
        let package = app.package;
        let forgets_answers = lookup::api_level(cx).await? >= PERMISSION_FLAGS_SINCE;
        let mut commands = Vec::new();
        for permission in app.permissions.iter().filter(|permission| permission.runtime) {
            let is_granted = permission.granted == Some(true);
            commands.extend(is_granted.then(|| packages::set_permission(&package, user, &permission.name, false)));
            commands.extend(forgets_answers.then(|| packages::forget_answer(&package, user, &permission.name)));
        }
        let change = Change::new(Risk::Modify, "reset every runtime permission", commands);
        let change = own_app::within(cx, &package, change).await?;
        let probe = Probe::of_all([package_dump::command(&package)], move |[dump]| {
            let permissions = package_dump::parse(dump, &package, user).ok()??.permissions;
            let has_one = permissions.iter().any(|permission| permission.runtime && permission.granted == Some(true));
            Some(if has_one { "granted" } else { "denied" }.to_owned())
        });
        let explained =
            |error: Error| if error.code() == Code::NotApplied { error.with_hint(RESTRICTED) } else { error };
        cx.apply(change, &probe, "denied").await.map_err(explained)
    }
}

operation! {
    /// List an app's app-ops: special access, and the modes behind its permissions.
    ///
    /// Keywords: appops, special access.
    AppOps as app_ops {
        /// The app.
        package: String,
    }
}

impl Operation for AppOps {
    type Output = Listing<AppOp>;
    const INFO: Info = Info::new("app_ops", Category::Apps, Risk::Read).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let [listed] = cx.query([appops::get(&installed(cx, &self.package).await?.0.package, None)]).await?;
        Ok(Outcome::observed(Listing::all(android::understood("cmd appops", &listed, appops::parse)?)))
    }
}

choice! {
    /// What happens when an app tries an operation.
    AppOpMode {
        /// It may.
        Allow,
        /// It fails silently.
        Ignore,
        /// It gets an exception.
        Deny,
        /// It may while it is in front.
        Foreground,
        /// Its permissions decide.
        Default,
    }
}

operation! {
    /// Set an app-op, such as SYSTEM_ALERT_WINDOW or MANAGE_EXTERNAL_STORAGE.
    ///
    /// Keywords: appops set, overlay permission, draw over, all files access.
    SetAppOp as set_app_op {
        /// The app.
        package: String,
        /// The operation's name.
        op: String,
        /// Its mode.
        mode: AppOpMode,
    }
}

impl Operation for SetAppOp {
    type Output = Changed;
    const INFO: Info = changing("set_app_op", 3).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let op = self.op.trim().to_lowercase().trim_start_matches("android:").to_uppercase();
        let mode = self.mode.to_string();
        if op.is_empty() || !op.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Err(Error::invalid(format!("{} is not the name of an app-op", excerpt(&self.op))));
        }
        let package = installed(cx, &self.package).await?.0.package;
        let op = appops::switch_of(&op, lookup::api_level(cx).await?);
        let change = Change::new(Risk::Modify, format!("set {op} to {mode}"), vec![appops::set(&package, op, &mode)]);
        let probe = Probe::new(appops::get(&package, Some(op)), appops::effective);
        cx.apply(own_app::within(cx, &package, change).await?, &probe, &mode).await.map_err(|error| {
            match error.code() {
                Code::NotApplied => error.with_hint("a permission decides this operation: use grant or revoke"),
                _ => error,
            }
        })
    }
}

operation! {
    /// Set an app's own language (Android 13 and later).
    ///
    /// Keywords: language, locale, translation, localization, i18n, RTL, right-to-left, Arabic, Chinese, French,
    /// German, Japanese, Spanish.
    SetAppLocale as set_app_locale {
        /// The app.
        package: String,
        /// Such as fr-FR; several with commas; or `system`.
        locale: String,
    }
}

impl Operation for SetAppLocale {
    type Output = Changed;
    const INFO: Info = changing("set_app_locale", 2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let wanted = self.locale.replace('_', "-").replace(' ', "");
        let is_tag = |tag: &str| {
            let is_part =
                |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
            tag.split('-').all(is_part)
                && tag.split('-').next().is_some_and(|language| (2..=3).contains(&language.len()))
        };
        let tags = if wanted.eq_ignore_ascii_case("system") { "" } else { &wanted };
        if wanted.is_empty() || !tags.is_empty() && !tags.split(',').all(is_tag) {
            return Err(Error::invalid(format!("{} is not a language tag such as fr-FR", excerpt(&self.locale))));
        }
        lookup::require_api_level(
            cx,
            APP_LOCALES_SINCE,
            "an app's own language",
            "change the device's language in Settings",
        )
        .await?;
        let (app, user) = installed(cx, &self.package).await?;
        let change = Change::new(
            Risk::Modify,
            format!("set the language to {wanted}"),
            vec![packages::set_locales(&app.package, user, tags)],
        );
        let probe = Probe::new(packages::locales(&app.package, user), |text| {
            packages::parse_locales(text).map(|tags| if tags.is_empty() { "system" } else { tags }.to_owned())
        });
        let change = own_app::within(cx, &app.package, change).await?;
        let probe = probe.undone_with(move |operation, before| {
            let arguments = serde_json::json!({"package": app.package, "locale": before});
            Undo::new(format!("{LANGUAGE_OF}{}", app.package), operation, arguments)
        });
        // Android spells a tag in its own letter case.
        cx.apply_until(change, &probe, |now| now.eq_ignore_ascii_case(&wanted)).await
    }
}
