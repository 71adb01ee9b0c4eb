//! Starting the app under test from a known state.

use android_ctl_support::{locked, text::word};

use super::Test;
use crate::{
    engine::catalog::CallOptions,
    ops::ui::driver::UsedApps,
    types::{Code, Error, Report, Result},
};

/// How a test's app is started. By default its data is erased, and it gets its permissions.
#[derive(Debug, Clone)]
pub struct AppStart {
    package: String,
    clears: bool,
    grants: bool,
    is_inferred: bool,
}

impl AppStart {
    /// For this package.
    pub fn of(package: impl Into<String>) -> Self {
        Self { package: package.into(), clears: true, grants: true, is_inferred: false }
    }

    /// Whether to erase its data. If not, it is only restarted.
    #[must_use]
    pub fn clear(self, clears: bool) -> Self {
        Self { clears, ..self }
    }

    /// Whether to give it every runtime permission that Android will.
    #[must_use]
    pub fn grant(self, grants: bool) -> Self {
        Self { grants, ..self }
    }

    /// Says that nobody named the package for this run. On a physical phone it is then neither erased nor granted anything.
    #[must_use]
    pub fn inferred(self, is_inferred: bool) -> Self {
        Self { is_inferred, ..self }
    }
}

impl Test {
    /// Unlocks the device, switches animations off, and brings the app to the front in a new process.
    pub async fn start_app(&mut self, start: AppStart, options: &CallOptions) -> Result<()> {
        let (device, package) = (self.device.clone(), &start.package);
        let changes_it = start.clears || start.grants;
        if start.is_inferred && changes_it && !device.device_info().on_behalf_of(options).await?.data.emulator {
            let change = if start.clears { "erase the data of" } else { "grant every permission to" };
            let (app, phone) = (word(package), device.identity().device);
            let message = format!("this would {change} {app} on the phone {}, and nothing was done", word(&phone));
            return Err(Error::new(Code::Denied, message)
                .with_detail("inferred", package)
                .with_hint("name the app for this run"));
        }
        if start.clears {
            device.clear_data(package).on_behalf_of(options).await?;
        }
        let unlocked = device.unlock().on_behalf_of(options).await;
        self.unless_refused("unlock the device", unlocked);
        if start.grants {
            // Android keeps some permissions, such as those for SMS, from an app that no store has installed.
            let granted = device.grant(package, "all").on_behalf_of(options).await.map(drop);
            let granted = granted.or_else(|error| if error.code() == Code::NotApplied { Ok(()) } else { Err(error) });
            self.unless_refused("grant every permission", granted);
        }
        let switched = device.set_animations("off").on_behalf_of(options).await;
        self.unless_refused("switch animations off", switched);
        self.started_app = Some(package.clone());
        locked(&device.extension::<UsedApps>().0).insert(package.clone());
        let launched = match start.clears {
            true => device.launch_app(package).on_behalf_of(options).await?,
            false => device.restart_app(package).on_behalf_of(options).await?,
        };
        if !launched.verified {
            return Err(
                Error::new(Code::NotApplied, "the app did not come to the front").with_view(launched.data.text())
            );
        }
        Ok(())
    }
}
