//! Carrying out the commands for apps and the device's state.

use std::path::PathBuf;

use android_ctl_core::{Code, Decision, Error, Result, Verification, catalog::CallOptions};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Runner, calls::part};
use crate::flow::command::{Grant, Launch, PERMISSION_GROUPS};

const ALL_FILES: &str = "MANAGE_EXTERNAL_STORAGE";
/// Android does not let every permission be changed.
const FIXED: [Code; 2] = [Code::NotPermitted, Code::NotApplied];
const FIXED_OR_REFUSED: [Code; 4] = [Code::NotPermitted, Code::NotApplied, Code::Denied, Code::ApprovalRequired];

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

impl Runner<'_> {
    pub(super) async fn launch(&mut self, Launch { app, clears, stops, permissions, extras }: Launch) -> Result<()> {
        let package = app.or(self.step.app.clone());
        self.apps.extend(package.clone());
        if clears {
            self.call("clear_data", json!({"package": package})).await?;
        }
        match permissions {
            Some(permissions) => self.permit(package.clone(), &permissions).await?,
            // The flow did not ask for it in so many words, so a mode that refuses it does not fail the flow.
            None => self.set_permissions(&package, &[("all".to_owned(), Grant::Allow)], &FIXED_OR_REFUSED).await?,
        }
        let arguments = json!({"package": package, "extras": (!extras.is_empty()).then_some(extras)});
        self.call(if stops { "restart_app" } else { "launch_app" }, arguments).await.map(drop)
    }

    pub(super) async fn permit(&mut self, package: Option<String>, wishes: &[(String, Grant)]) -> Result<()> {
        self.set_permissions(&package, wishes, &FIXED).await
    }

    /// As in Maestro, a permission that the app does not ask for is passed over.
    async fn set_permissions(
        &mut self,
        package: &Option<String>,
        wishes: &[(String, Grant)],
        allowed: &'static [Code],
    ) -> Result<()> {
        let asked: Vec<Permission> = part(&self.call("app_info", json!({"package": package})).await?, "/permissions")?;
        let grants_all = matches!(wishes, [(name, Grant::Allow)] if name == "all");
        let mut changes = Vec::new();
        if grants_all && asked.iter().any(|permission| permission.runtime && permission.granted != Some(true)) {
            changes.push(("grant", json!({"package": package, "permission": "all"}), false));
        }
        for permission in &asked {
            let Some((name, grant)) = wishes.iter().rev().find(|(name, _)| name == "all" || permission.is_among(name))
            else {
                continue;
            };
            let (allows, is_named) = (*grant == Grant::Allow, name != "all");
            if permission.short_name() == ALL_FILES {
                let mode = if allows {
                    "allow"
                } else if *grant == Grant::Deny {
                    "deny"
                } else {
                    "default"
                };
                changes.push(("set_app_op", json!({"package": package, "op": ALL_FILES, "mode": mode}), is_named));
            } else if !grants_all && (is_named || permission.runtime) && permission.granted.unwrap_or(false) != allows {
                let arguments = json!({"package": package, "permission": permission.name});
                changes.push((if allows { "grant" } else { "revoke" }, arguments, is_named));
            }
        }
        let (has_changes, mut granted) = (!changes.is_empty(), Vec::new());
        for (operation, arguments, is_named) in changes {
            let allows_all_files = arguments["mode"] == "allow";
            let failure = self.attempt(operation, arguments, allowed).await?;
            granted.extend((allows_all_files && failure.is_none()).then_some(ALL_FILES));
            if let Some(error) = failure.filter(|error| is_named || !FIXED.contains(&error.code())) {
                self.doubt(Verification::StateUnreadable, error.to_string());
            }
        }
        // `all`, which is also what a bare launchApp means, does not say what the app has been given.
        if has_changes && wishes.iter().any(|(name, grant)| name == "all" && *grant == Grant::Allow) {
            let now: Vec<Permission> =
                part(&self.call("app_info", json!({"package": package})).await?, "/permissions")?;
            let had = |name: &str| asked.iter().any(|old| old.name == name && old.granted == Some(true));
            granted.extend(
                now.iter().filter(|new| new.granted == Some(true) && !had(&new.name)).map(Permission::short_name),
            );
            self.step.note = (!granted.is_empty()).then(|| format!("granted {}", granted.join(", ")));
        }
        Ok(())
    }

    pub(super) async fn kill(&mut self, package: Option<String>) -> Result<()> {
        if self.attempt("stop_app", json!({"package": package, "gently": true}), &[Code::NotApplied]).await?.is_some() {
            self.doubt(
                Verification::StateUnreadable,
                "it is still running: Android ends only an app in the background".to_owned(),
            );
        }
        Ok(())
    }

    /// The cursor, and the events since `after`. It is no step, and is left out where a rule holds it back.
    pub(super) async fn events(&self, after: Option<u32>) -> Option<(u32, Vec<Value>)> {
        let (catalog, arguments) = (&self.suite.catalog, json!({"cursor": after, "limit": after.map_or(1, |_| 1000)}));
        let decision = self.session.policy().decide_on(catalog.entry("events").ok()?.info);
        (decision == Decision::Run).then_some(())?;
        let batch = catalog.call(self.session, "events", arguments, CallOptions::default()).await;
        part(&batch, "/cursor").ok().zip(part(&batch, "/events").ok())
    }

    /// A step sees only a crash that follows it at once.
    pub(super) async fn check_for_crashes(&self, cursor: Option<u32>) -> Result<()> {
        let events = if cursor.is_some() && !self.apps.is_empty() { self.events(cursor).await } else { None };
        let crashes = events.into_iter().flat_map(|(_, events)| events).filter(|event| event["kind"] == "crash");
        match crashes.filter_map(|event| self.apps.iter().find(|app| event["package"] == **app)).next() {
            Some(app) => Err(Error::new(Code::AppFailed, format!("{app} crashed while the flow ran"))
                .with_hint(format!("`android-ctl problems {app}` has the cause"))),
            None => Ok(()),
        }
    }

    pub(super) async fn add_media(&mut self, files: &[PathBuf]) -> Result<()> {
        for file in files {
            let is_a_film = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mp4"));
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let path = format!("/sdcard/{}/{name}", if is_a_film { "Movies" } else { "Pictures" });
            self.call("push", json!({"source": file.to_string_lossy(), "path": path})).await?;
            let data = format!("file://{}", path.replace('%', "%25").replace('#', "%23").replace('?', "%3F"));
            self.call("broadcast", json!({"action": "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "data": data}))
                .await?;
        }
        Ok(())
    }

    pub(super) async fn toggle_airplane_mode(&mut self) -> Result<()> {
        let is_on: bool = part(&self.call("network", json!({})).await?, "/airplane_mode")?;
        self.call("set_airplane_mode", json!({"on": !is_on})).await.map(drop)
    }

    async fn is_dark(&mut self) -> Result<bool> {
        match part::<String>(&self.call("device_info", json!({})).await?, "/dark_mode")?.as_str() {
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
