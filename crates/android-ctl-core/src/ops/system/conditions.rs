//! Conditions under which an app is tested: a low battery, and Doze.

use serde_json::json;

use super::{on_or_off, operation_info};
use crate::{
    android::{battery, deviceidle},
    engine::{Changed, Context, Operation, Probe, gate::Undo, operation},
    ops::lookup,
    types::{Change, Code, Error, Info, Outcome, Result, Risk},
};

const REAL: &str = "real";

operation! {
    /// Make the battery seem unplugged and at some level, or give it its real state back.
    ///
    /// It lasts until it is reset or the device restarts.
    ///
    /// Keywords: low battery, fake battery, simulate battery, mock battery, pretend battery, pretend charge, battery
    /// percent, charge percent, unplug, drain, set battery level.
    SetBattery as set_battery {
        /// From 1 to 100, or `reset`.
        level: String,
    }
}

impl Operation for SetBattery {
    type Output = Changed;
    const INFO: Info = operation_info("set_battery", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let given = self.level.trim().trim_end_matches('%').to_lowercase();
        let (action, commands, wanted) = match given.parse::<u32>() {
            Ok(level @ 1..=100) => {
                (format!("make the battery seem at {level}%"), battery::simulate(level), level.to_string())
            }
            _ if ["reset", REAL].contains(&&*given) => {
                ("reset the battery".to_owned(), vec![battery::reset()], REAL.to_owned())
            }
            _ => return Err(Error::invalid("`level` is from 1 to 100, or `reset`; at 0 Android would shut down")),
        };
        let probe = Probe::new(battery::command(), |dump| {
            let battery = battery::parse(dump)?;
            Some(if battery.simulated { battery.percent?.to_string() } else { REAL.to_owned() })
        });
        cx.apply(Change::new(Risk::Modify, action, commands), &probe.undone_by("level"), &wanted).await
    }
}

operation! {
    /// Force the device into Doze, in which apps lose the network and their alarms and jobs wait, or end that.
    ///
    /// Keywords: doze, deviceidle, idle mode, force idle, standby, power saving, deep sleep.
    SetDoze as set_doze {
        /// On or off.
        on: bool,
    }
}

impl Operation for SetDoze {
    type Output = Changed;
    const INFO: Info = operation_info("set_doze", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        if self.on && cx.query([deviceidle::is_enabled()]).await?[0].text().trim() == "0" {
            return Err(Error::new(Code::Unsupported, "this device has Doze switched off")
                .with_hint("`dumpsys deviceidle enable deep` switches it on until the next restart"));
        }
        let probe = Probe::of_all(deviceidle::state_queries(), |[is_forced, deep]| {
            deviceidle::parse_state(&is_forced.text(), &deep.text()).map(str::to_owned)
        });
        let wanted = on_or_off(self.on);
        let commands = deviceidle::force(lookup::api_level(cx).await?, self.on);
        let change = Change::new(Risk::Modify, format!("turn Doze {wanted}"), commands);
        let probe = probe.undone_with(|operation, before| Undo::new("doze", operation, json!({"on": before == "on"})));
        cx.apply(change, &probe, wanted).await.map_err(|error| match error.code() {
            Code::NotApplied if self.on => error.with_hint("Android does not doze while an alarm clock is due soon"),
            Code::NotApplied => error.with_hint("waking the screen ends it"),
            _ => error,
        })
    }
}
