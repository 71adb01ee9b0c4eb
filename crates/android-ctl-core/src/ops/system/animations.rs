//! The three animation scales of the developer options, as one.

use android_ctl_support::text::excerpt;

use super::operation_info;
use crate::{
    android::{self, settings},
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Change, Error, Info, Outcome, Result, Risk},
};

const KEYS: [&str; 3] = ["window_animation_scale", "transition_animation_scale", "animator_duration_scale"];
/// Android's own limit.
const SLOWEST: f32 = 20.0;

operation! {
    /// Switch animations off or on, or change their speed.
    ///
    /// To restore them, give the result's `before` as the scale.
    ///
    /// Keywords: animation, transitions, animation scale, reduce motion, flaky.
    SetAnimations as set_animations {
        /// off, on, a factor such as 0.5, or three with commas: for windows, transitions and animators.
        scale: String,
    }
}

fn parse(scale: &str) -> Option<[f32; 3]> {
    let factor = |text: &str| match text.trim().to_lowercase().as_str() {
        "off" | "false" => Some(0.0),
        "on" | "true" => Some(1.0),
        number => number.parse().ok().filter(|factor| (0.0..=SLOWEST).contains(factor)).map(f32::abs),
    };
    match *scale.split(',').map(factor).collect::<Option<Vec<_>>>()? {
        [all] => Some([all; 3]),
        [windows, transitions, animators] => Some([windows, transitions, animators]),
        _ => None,
    }
}

fn written(scales: [f32; 3]) -> String {
    match scales {
        [first, ..] if scales == [first; 3] => first.to_string(),
        _ => scales.map(|scale| scale.to_string()).join(","),
    }
}

impl Operation for SetAnimations {
    type Output = Changed;
    const INFO: Info = operation_info("set_animations", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let scales = parse(&self.scale).ok_or_else(|| {
            Error::invalid(format!("{} is not a scale", excerpt(&self.scale)))
                .with_hint(format!("give off, on, a factor from 0 to {SLOWEST}, or three with commas"))
        })?;
        let commands = KEYS.iter().zip(scales).map(|(key, scale)| settings::put("global", key, &scale.to_string()));
        let probe = Probe::of_all(KEYS.map(|key| settings::get("global", key)), |outputs| {
            let values = outputs.iter().map(|output| {
                android::check("settings", output).ok()?;
                // Unset is 1. It is restored as 1 too, since Android keeps its present scale when the key is deleted.
                settings::value(&output.text()).map(|value| if value == "null" { "1" } else { value }.to_owned())
            });
            parse(&values.collect::<Option<Vec<_>>>()?.join(",")).map(written)
        });
        let wanted = written(scales);
        let change = Change::new(Risk::Modify, format!("set the animation scale to {wanted}"), commands.collect());
        cx.apply(change, &probe.undone_by("scale"), &wanted).await
    }
}
