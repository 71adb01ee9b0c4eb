//! Android's settings.

use android_ctl_support::{
    redact::is_telling,
    text::{excerpt, quoted},
};

use super::{Property, info::matching, operation_info};
use crate::{
    android::{self, settings, understood},
    backend::Command,
    engine::{Changed, Context, Operation, Probe, gate::Undo, operation},
    policy::protected,
    types::{Change, Error, Info, Listing, Outcome, Report, Result, Risk, choice},
};

const UNSET: &str = "null";

choice! {
    /// One of Android's three tables of settings.
    Namespace {
        /// The user's preferences.
        System,
        /// The user's preferences that apps cannot change.
        Secure,
        /// Those of the whole device.
        Global,
    }
}

impl Report for Property {
    fn text(&self) -> String {
        self.value.as_deref().map_or("it is not set".to_owned(), quoted)
    }
}

fn check_key(key: &str) -> Result<&str> {
    let key = key.trim();
    let is_forbidden = |c: char| c.is_whitespace() || c.is_control() || c == '=';
    if key.is_empty() || key.starts_with('-') || key.contains(is_forbidden) {
        return Err(Error::invalid(format!("{} is not the name of a setting", excerpt(key))));
    }
    Ok(key)
}

async fn change(
    cx: &Context,
    action: String,
    command: Command,
    (namespace, key): (&str, &str),
    wanted: &str,
) -> Result<Outcome<Changed>> {
    let probe = Probe::of_all([settings::get(namespace, key)], |[output]| {
        android::check("settings", output).ok().and(settings::value(&output.text()).map(str::to_owned))
    });
    let (setting, place) = (format!("{namespace}/{key}"), serde_json::json!({"namespace": namespace, "key": key}));
    let probe = probe.undone_with(move |_, before| {
        let mut arguments = place.clone();
        if before != UNSET {
            arguments["value"] = before.into();
        }
        let operation = if before == UNSET { DeleteSetting::INFO } else { PutSetting::INFO }.name.to_owned();
        Undo { setting: setting.clone(), operation, arguments }
    });
    note_if_secret(cx, key, Some(wanted));
    let outcome = cx.apply(Change::new(protected::of_setting(key), action, vec![command]), &probe, wanted).await?;
    note_if_secret(cx, key, outcome.data.before.as_deref());
    Ok(outcome)
}

/// Redaction finds a secret by the name just before it. Here the two are separate fields, so it has to be told.
fn note_if_secret(cx: &Context, key: &str, value: Option<&str>) {
    if let Some(value) = value
        && value != UNSET
        && is_telling(key)
    {
        cx.note_secret(value);
    }
}

operation! {
    /// Read one of Android's settings.
    ///
    /// Keywords: settings get, read setting.
    GetSetting as get_setting {
        /// Its table.
        namespace: Namespace,
        /// Such as screen_off_timeout.
        key: String,
    }
}

impl Operation for GetSetting {
    type Output = Property;
    const INFO: Info = operation_info("get_setting", Risk::Read, 2);

    async fn run(self, cx: &Context) -> Result<Outcome<Property>> {
        let key = check_key(&self.key)?;
        let [output] = cx.query([settings::get(&self.namespace.to_string(), key)]).await?;
        let value = understood("settings get", &output, |text| {
            settings::value(text).filter(|_| output.exit_code == 0).map(str::to_owned)
        })?;
        note_if_secret(cx, key, Some(&value));
        Ok(Outcome::observed(Property { name: key.to_owned(), value: Some(value).filter(|value| value != UNSET) }))
    }
}

operation! {
    /// Change one of Android's settings, such as the brightness or the screen's timeout.
    ///
    /// It is verified when the value reads back, which does not show that anything heeds it: Android stores a misspelt
    /// key too. Settings that govern debugging, locking, accessibility, keyboards or proxies are destructive.
    ///
    /// Keywords: settings put, brightness, screen timeout, global setting, secure setting, system setting, show
    /// touches, developer options.
    PutSetting as put_setting {
        /// Its table.
        namespace: Namespace,
        /// Such as screen_off_timeout.
        key: String,
        /// The new value.
        value: String,
    }
}

impl Operation for PutSetting {
    type Output = Changed;
    const INFO: Info = operation_info("put_setting", Risk::Modify, 3);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let namespace = self.namespace.to_string();
        let key = check_key(&self.key)?;
        if self.value == UNSET {
            return Err(Error::invalid("the value null cannot be told from a setting that is not set")
                .with_hint("use delete_setting"));
        }
        let action = format!("set {namespace} {} to {}", android_ctl_support::text::word(key), quoted(&self.value));
        let outcome =
            change(cx, action, settings::put(&namespace, key, &self.value), (&namespace, key), &self.value).await?;
        let is_new = outcome.data.before.as_deref() == Some(UNSET);
        Ok(if is_new {
            outcome.with_hint("this key was not set before, so check its spelling and its table")
        } else {
            outcome
        })
    }
}

operation! {
    /// Unset one of Android's settings.
    ///
    /// Keywords: settings delete.
    DeleteSetting as delete_setting {
        /// Its table.
        namespace: Namespace,
        /// Its name.
        key: String,
    }
}

impl Operation for DeleteSetting {
    type Output = Changed;
    const INFO: Info = operation_info("delete_setting", Risk::Modify, 2);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let namespace = self.namespace.to_string();
        let key = check_key(&self.key)?;
        let action = format!("unset {namespace} {}", android_ctl_support::text::word(key));
        change(cx, action, settings::delete(&namespace, key), (&namespace, key), UNSET).await
    }
}

operation! {
    /// List a table of Android's settings.
    ///
    /// Keywords: settings list, all settings.
    ListSettings as list_settings {
        /// The table.
        namespace: Namespace,
    }
    optional {
        /// Only names that contain this.
        search: String,
        /// Default: 200.
        limit: u32,
    }
}

impl Operation for ListSettings {
    type Output = Listing<Property>;
    const INFO: Info = operation_info("list_settings", Risk::Read, 2);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let [listed] = cx.query([settings::list(&self.namespace.to_string())]).await?;
        Ok(matching(understood("settings list", &listed, settings::parse_list)?, &self.search, self.limit))
    }
}
