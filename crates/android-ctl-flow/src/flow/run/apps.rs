//! Carrying out the commands for apps and the device's state.

use std::path::PathBuf;

use android_ctl_core::{Code, Decision, Error, Result, catalog::CallOptions};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Runner, calls::result_field};
use crate::flow::command::{Grant, Launch, PERMISSION_GROUPS};

const ALL_FILES: &str = "MANAGE_EXTERNAL_STORAGE";
/// Android does not let every permission be changed.
const UNCHANGEABLE: [Code; 2] = [Code::NotPermitted, Code::NotApplied];
const UNCHANGEABLE_OR_REFUSED: [Code; 4] = [Code::NotPermitted, Code::NotApplied, Code::Denied, Code::ApprovalRequired];

#[derive(Deserialize)]
struct Permission {
    name: String,
    granted: Option<bool>,
    runtime: bool,
}

impl Permission {
    fn short_name(&self) -> &str {
        self.name.trim_start_matches("android.permission.")
    }

    fn is_among(&self, given: &str) -> bool {
        let group =
            PERMISSION_GROUPS.iter().filter(|(name, _)| *name == given).flat_map(|(_, members)| members.split(' '));
        group.chain([given]).any(|name| name == self.name || name == self.short_name())
    }
}

/// A call that changes one permission, or all of them.
struct PermissionChange {
    operation: &'static str,
    arguments: Value,
    /// Whether the flow named the permission, as opposed to `all`.
    is_named: bool,
    allows_all_files: bool,
}

/// The part of a device's event that tells a crash.
#[derive(Deserialize)]
pub(super) struct DeviceEvent {
    kind: String,
    package: Option<String>,
}

/// The calls that take an app from its `current` permissions to what the flow asks for.
fn permission_changes(
    package: &Option<String>,
    current: &[Permission],
    requested: &[(String, Grant)],
) -> Vec<PermissionChange> {
    let grants_all = matches!(requested, [(name, Grant::Allow)] if name == "all");
    let mut changes = Vec::new();
    if grants_all && current.iter().any(|permission| permission.runtime && permission.granted != Some(true)) {
        let arguments = json!({"package": package, "permission": "all"});
        changes.push(PermissionChange { operation: "grant", arguments, is_named: false, allows_all_files: false });
    }
    for permission in current {
        let last_mention = requested.iter().rev().find(|(name, _)| name == "all" || permission.is_among(name));
        let Some((name, grant)) = last_mention else { continue };
        let allows = *grant == Grant::Allow;
        let is_named = name != "all";
        if permission.short_name() == ALL_FILES {
            let mode = match grant {
                Grant::Allow => "allow",
                Grant::Deny => "deny",
                Grant::Unset => "default",
            };
            let arguments = json!({"package": package, "op": ALL_FILES, "mode": mode});
            changes.push(PermissionChange { operation: "set_app_op", arguments, is_named, allows_all_files: allows });
        } else if !grants_all && (is_named || permission.runtime) && permission.granted.unwrap_or(false) != allows {
            let operation = if allows { "grant" } else { "revoke" };
            let arguments = json!({"package": package, "permission": permission.name});
            changes.push(PermissionChange { operation, arguments, is_named, allows_all_files: false });
        }
    }
    changes
}

impl Runner<'_> {
    pub(super) async fn launch(&mut self, Launch { app, clears, stops, permissions, extras }: Launch) -> Result<()> {
        let package = app.or(self.step.app.clone());
        self.apps.extend(package.clone());
        if clears {
            self.call("clear_data", json!({"package": package})).await?;
        }
        match permissions {
            Some(permissions) => self.permit(package.clone(), &permissions).await?,
            // Granting all is only Maestro's default, so the flow does not fail if the policy refuses it.
            None => {
                self.set_permissions(&package, &[("all".to_owned(), Grant::Allow)], &UNCHANGEABLE_OR_REFUSED).await?
            }
        }
        let arguments = json!({"package": package, "extras": (!extras.is_empty()).then_some(extras)});
        self.call(if stops { "restart_app" } else { "launch_app" }, arguments).await.map(drop)
    }

    pub(super) async fn permit(&mut self, package: Option<String>, requested: &[(String, Grant)]) -> Result<()> {
        self.set_permissions(&package, requested, &UNCHANGEABLE).await
    }

    /// As in Maestro, a permission that the app does not ask for is passed over.
    async fn set_permissions(
        &mut self,
        package: &Option<String>,
        requested: &[(String, Grant)],
        allowed: &'static [Code],
    ) -> Result<()> {
        let before: Vec<Permission> =
            result_field(&self.call("app_info", json!({"package": package})).await?, "/permissions")?;
        let changes = permission_changes(package, &before, requested);
        let has_changes = !changes.is_empty();
        let mut granted = Vec::new();
        for PermissionChange { operation, arguments, is_named, allows_all_files } in changes {
            let failure = self.attempt(operation, arguments, allowed).await?;
            if allows_all_files && failure.is_none() {
                granted.push(ALL_FILES);
            }
            if let Some(error) = failure.filter(|error| is_named || !UNCHANGEABLE.contains(&error.code())) {
                self.mark_unverified(error.to_string());
            }
        }
        // `all`, which is also what a bare launchApp means, does not say what the app has been given.
        if has_changes && requested.iter().any(|(name, grant)| name == "all" && *grant == Grant::Allow) {
            let now: Vec<Permission> =
                result_field(&self.call("app_info", json!({"package": package})).await?, "/permissions")?;
            let had = |name: &str| before.iter().any(|old| old.name == name && old.granted == Some(true));
            granted.extend(
                now.iter().filter(|new| new.granted == Some(true) && !had(&new.name)).map(Permission::short_name),
            );
            self.step.note = (!granted.is_empty()).then(|| format!("granted {}", granted.join(", ")));
        }
        Ok(())
    }

    pub(super) async fn kill(&mut self, package: Option<String>) -> Result<()> {
        if self.attempt("stop_app", json!({"package": package, "gently": true}), &[Code::NotApplied]).await?.is_some() {
            self.mark_unverified("it is still running: Android spares an app that is still in use".to_owned());
        }
        Ok(())
    }

    /// The cursor, and the events since `after`. The call is not recorded, and is skipped unless the policy allows it.
    pub(super) async fn events(&self, after: Option<u32>) -> Option<(u32, Vec<DeviceEvent>)> {
        let catalog = &self.suite.catalog;
        let arguments = json!({"cursor": after, "limit": if after.is_some() { 1000 } else { 1 }});
        let decision = self.session.policy().decide_on(catalog.entry("events").ok()?.info);
        if decision != Decision::Run {
            return None;
        }
        let batch = catalog.call(self.session, "events", arguments, CallOptions::default()).await;
        result_field(&batch, "/cursor").ok().zip(result_field(&batch, "/events").ok())
    }

    /// Finds the crashes that no step noticed. A step notices only one that follows it at once.
    pub(super) async fn check_for_crashes(&self, cursor: Option<u32>) -> Result<()> {
        if cursor.is_none() || self.apps.is_empty() {
            return Ok(());
        }
        let Some((_, events)) = self.events(cursor).await else { return Ok(()) };
        let mut crashed = events.into_iter().filter(|event| event.kind == "crash").filter_map(|event| event.package);
        match crashed.find(|app| self.apps.contains(app)) {
            Some(app) => Err(Error::new(Code::AppFailed, format!("{app} crashed while the flow ran"))
                .with_hint(format!("`android-ctl problems {app}` has the cause"))),
            None => Ok(()),
        }
    }

    pub(super) async fn add_media(&mut self, files: &[PathBuf]) -> Result<()> {
        for file in files {
            self.call("add_media", json!({"source": file.to_string_lossy()})).await?;
        }
        Ok(())
    }

    pub(super) async fn toggle_airplane_mode(&mut self) -> Result<()> {
        let is_on: bool = result_field(&self.call("network", json!({})).await?, "/airplane_mode")?;
        self.call("set_airplane_mode", json!({"on": !is_on})).await.map(drop)
    }

    async fn is_dark(&mut self) -> Result<bool> {
        match result_field::<String>(&self.call("device_info", json!({})).await?, "/dark_mode")?.as_str() {
            mode @ ("on" | "off") => Ok(mode == "on"),
            _ => {
                Err(Error::new(Code::ExpectationFailed, "dark mode follows a schedule")
                    .with_hint("use setDarkMode first"))
            }
        }
    }

    pub(super) async fn toggle_dark_mode(&mut self) -> Result<()> {
        let mode = if self.is_dark().await? { "off" } else { "on" };
        self.call("set_dark_mode", json!({"mode": mode})).await.map(drop)
    }

    pub(super) async fn assert_dark_mode(&mut self, wanted: bool) -> Result<()> {
        let wrong = Error::new(Code::ExpectationFailed, format!("dark mode is {}", if wanted { "off" } else { "on" }));
        if self.is_dark().await? == wanted { Ok(()) } else { Err(wrong) }
    }
}
