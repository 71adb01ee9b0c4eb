//! One operation on several devices at once.

use std::path::{Path, PathBuf};

use android_ctl_support::{
    file_name_for,
    text::{excerpt, word},
};
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{
    engine::{Catalog, Device, Envelope, Operation, Session, catalog::CallOptions},
    ops::{batch, files::Pull},
    types::{Code, Error, Outcome, Report, Result, Risk, Verification},
};

/// The name that stands for every attached device.
pub(super) const ALL: &str = "all";

/// Named sessions that take a call together. One device's failure does not stop the others.
///
/// [`SessionBuilder::fleet`](super::SessionBuilder::fleet) makes one from `all`, a group or a list.
#[derive(Clone)]
pub struct Fleet(Vec<(String, Session)>);

#[derive(Serialize, JsonSchema)]
struct Outcomes {
    outcomes: Vec<Member>,
}

#[derive(Serialize, JsonSchema)]
struct Member {
    device: String,
    #[serde(flatten)]
    #[schemars(skip)]
    envelope: Envelope,
}

impl Report for Outcomes {
    fn text(&self) -> String {
        let sections =
            self.outcomes.iter().map(|member| format!("== {}\n{}", word(&member.device), member.envelope.text()));
        sections.collect::<Vec<_>>().join("\n")
    }
}

impl Fleet {
    /// A fleet of at least one session, each with the name that its outcome carries. A repeated name counts once.
    pub fn new(sessions: impl IntoIterator<Item = (String, Session)>) -> Result<Self> {
        let mut members: Vec<(String, Session)> = Vec::new();
        for (name, session) in sessions {
            if !members.iter().any(|(other, _)| *other == name) {
                members.push((name, session));
            }
        }
        if members.is_empty() {
            return Err(
                Error::new(Code::NoDevice, "that names no device").with_hint("`android-ctl devices` lists them")
            );
        }
        Ok(Self(members))
    }

    /// Its sessions, with their names.
    pub fn members(&self) -> &[(String, Session)] {
        &self.0
    }

    /// The members that a list such as `tv,pixel`, or `all`, names.
    pub fn only(&self, names: &str) -> Result<Self> {
        if names.trim().eq_ignore_ascii_case(ALL) {
            return Ok(self.clone());
        }
        let member = |name: &str| {
            self.0.iter().find(|(other, _)| other.eq_ignore_ascii_case(name.trim())).cloned().ok_or_else(|| {
                let known: Vec<_> = self.0.iter().map(|(name, _)| word(name)).collect();
                Error::new(Code::Denied, format!("{} is not one of the devices allowed here", excerpt(name)))
                    .with_hint(format!("use {} or all", known.join(", ")))
            })
        };
        Self::new(names.split(',').map(member).collect::<Result<Vec<_>>>()?)
    }

    /// Makes a call on each device, such as `fleet.each(|device| device.battery())`.
    pub async fn each<T, C: IntoFuture<Output = Result<T>>>(
        &self,
        call: impl Fn(&Device) -> C,
    ) -> Vec<(String, Result<T>)> {
        let call = &call;
        let calls = self.0.iter().map(|(name, session)| async move {
            let result = match session.device().await {
                Ok(device) => call(device).await,
                Err(error) => Err(error),
            };
            (name.clone(), result)
        });
        join_all(calls).await
    }

    /// Runs an operation by name on each device. The envelope holds one for each in `outcomes`, and is an error if any
    /// of them is. Each device's `out` goes in a folder of its name. What concerns no device runs once.
    pub async fn call(&self, catalog: &Catalog, name: &str, arguments: Value, options: CallOptions) -> Envelope {
        let concerns_a_device = catalog.entry(name).is_ok_and(|entry| entry.info.concerns_a_device());
        if !concerns_a_device && let Some((_, first)) = self.0.first() {
            return catalog.call(first, name, arguments, options).await;
        }
        let calls = self.0.iter().map(|(device, session)| async {
            let arguments = with_own_output(name, arguments.clone(), device);
            let envelope = catalog.call(session, name, arguments, options.clone()).await;
            Member { device: device.clone(), envelope }
        });
        summarise(Outcomes { outcomes: join_all(calls).await })
    }
}

/// Rewrites `out`, so that devices do not overwrite each other's files.
fn with_own_output(operation: &str, mut arguments: Value, device: &str) -> Value {
    // A task carries another operation's arguments.
    if let Some(Value::String(name)) = arguments.get("operation").cloned()
        && let Some(inner) = arguments.get_mut("arguments")
    {
        let parsed = inner.as_str().and_then(|text| serde_json::from_str(text).ok());
        *inner = with_own_output(&name, parsed.unwrap_or(inner.take()), device);
    }
    if let Some(steps) = arguments.get_mut("steps").filter(|_| operation == batch::INFO.name) {
        batch::rewrite_steps(steps, &|name, arguments| with_own_output(name, arguments, device));
    }
    // A pulled file's default name is the same for every device.
    if operation == Pull::INFO.name && arguments.is_object() && arguments["out"].is_null() {
        arguments["out"] = "./".into();
    }
    if let Some(Value::String(out)) = arguments.get_mut("out") {
        *out = in_device_folder(out, device).to_string_lossy().into_owned();
    }
    arguments
}

/// `shots/a.png` becomes `shots/DEVICE/a.png`, and the folder `shots/` becomes `shots/DEVICE/`.
fn in_device_folder(out: &str, device: &str) -> PathBuf {
    let path = Path::new(out);
    let is_folder = path.is_dir() || out.ends_with(std::path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !is_folder => folder.join(file_name_for(device)).join(name),
        _ => path.join(file_name_for(device)).join(""),
    }
}

/// The error for the whole fleet, if any device failed. It has the devices' own code only if all failed alike.
fn combined_error(all: &Outcomes) -> Option<Error> {
    let failures = all.outcomes.iter().filter(|member| member.envelope.result().is_err());
    let failed: Vec<_> = failures.map(|member| word(&member.device)).collect();
    if failed.is_empty() {
        return None;
    }
    let codes: Vec<_> = all.outcomes.iter().map(|member| member.envelope.result().err().map(Error::code)).collect();
    let code = match codes.first() {
        Some(&Some(first)) if codes.iter().all(|code| *code == Some(first)) => first,
        _ => Code::SomeFailed,
    };
    let message = format!("it failed on {} of {} devices: {}", failed.len(), codes.len(), failed.join(", "));
    Some(Error::new(code, message).with_view(all.text()).with_detail("outcomes", &all.outcomes))
}

fn summarise(all: Outcomes) -> Envelope {
    if let Some(error) = combined_error(&all) {
        return error.into();
    }
    let outcomes: Vec<_> = all.outcomes.iter().filter_map(|member| member.envelope.result().ok()).collect();
    let weakest = outcomes.iter().min_by_key(|outcome| outcome.verified);
    let verification = weakest.map_or(Verification::Observed, |outcome| outcome.verification);
    let risk = outcomes.iter().map(|outcome| outcome.risk).max().unwrap_or(Risk::Read);
    let elapsed_ms = outcomes.iter().map(|outcome| outcome.evidence.elapsed_ms).max().unwrap_or(0);
    let mut outcome = Outcome { risk, ..Outcome::new(verification, all) };
    outcome.evidence.elapsed_ms = elapsed_ms;
    Envelope::without_verdict(outcome)
}
