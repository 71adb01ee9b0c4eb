//! The display's rotation, size, density and theme.

use serde_json::json;

use super::operation_info;
use crate::{
    android::{display, properties, settings, understood, windows},
    backend::Command,
    engine::{Changed, Context, Operation, Probe, gate::Undo, operation},
    types::{Change, Code, Error, Info, Outcome, Result, Risk, Size, choice},
};

choice! {
    /// Which way up the display is.
    Rotation {
        /// Taller than wide.
        Portrait,
        /// Wider than tall.
        Landscape,
        /// Portrait, upside down.
        ReversePortrait,
        /// Landscape, upside down.
        ReverseLandscape,
        /// As the device is held.
        Auto,
    }

    /// Whether the theme is dark.
    DarkMode {
        /// Dark.
        On,
        /// Light.
        Off,
        /// By the time of day.
        Auto,
        /// By the user's schedule, on Android 11 and 12.
        Custom,
        /// The same, from Android 13.
        CustomSchedule,
        /// By the user's bedtime, from Android 13.
        CustomBedtime,
    }
}

operation! {
    /// Lock the display's rotation, or let it follow the device again.
    ///
    /// The result's `before` is the value that restores it.
    ///
    /// Keywords: rotate, orientation, landscape, portrait, sideways, auto-rotate.
    SetRotation as set_rotation {
        /// Which way up.
        rotation: Rotation,
    }
}

impl Operation for SetRotation {
    type Output = Changed;
    const INFO: Info = operation_info("set_rotation", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let lock = settings::get("system", "user_rotation");
        let [level, size, lock] = cx.query([properties::get(properties::API_LEVEL), display::size(None), lock]).await?;
        let natural = understood("wm size", &size, windows::natural_size)?;
        let by_turns = if natural.width > natural.height {
            [Rotation::Landscape, Rotation::ReversePortrait, Rotation::ReverseLandscape, Rotation::Portrait]
        } else {
            [Rotation::Portrait, Rotation::Landscape, Rotation::ReversePortrait, Rotation::ReverseLandscape]
        };
        let commands = display::lock_rotation(
            properties::api_level(&level)?,
            by_turns.iter().position(|way| *way == self.rotation),
        );
        let [listed, displays, _] = windows::commands();
        let probe = Probe::of_all(
            [settings::get("system", display::AUTO_ROTATE), listed, displays],
            move |[auto, listed, displays]| {
                let now = if auto.text().trim() == "1" {
                    Rotation::Auto
                } else {
                    by_turns[display::rotation(&listed.text(), &displays.text())?]
                };
                Some(now.to_string())
            },
        );
        // The app in front may have turned the display another way than the lock does.
        let locked_to = lock.text().trim().parse().ok().and_then(|turns: usize| by_turns.get(turns).copied());
        let probe = probe.undone_with(move |operation, before| {
            let rotation = locked_to.filter(|_| before != "auto").map_or(before.to_owned(), |way| way.to_string());
            Undo::new("rotation", operation, json!({"rotation": rotation}))
        });
        cx.hold_turn().await?;
        let change = Change::new(Risk::Modify, format!("set the rotation to {}", self.rotation), commands);
        cx.apply(change, &probe, &self.rotation.to_string()).await.map_err(|error| match error.code() {
            Code::NotApplied => error.with_hint(
                "the app in front keeps its own rotation; the lock stays for other apps until you set `auto`",
            ),
            _ => error,
        })
    }
}

/// `wanted` is `None` to go back to the panel's own value.
async fn set_override(
    cx: &Context,
    what: &'static str,
    command: fn(Option<&str>) -> Command,
    wanted: Option<String>,
) -> Result<Outcome<Changed>> {
    let [now] = cx.query([command(None)]).await?;
    let physical = understood("wm", &now, |text| display::values(text, what).map(|(_, physical)| physical.to_owned()))?;
    let commands = vec![command(Some(wanted.as_deref().unwrap_or("reset")))];
    let wanted = wanted.unwrap_or(physical);
    let probe = Probe::new(command(None), move |text| display::values(text, what).map(|(value, _)| value.to_owned()));
    cx.hold_turn().await?;
    let action = format!("set the display's {what} to {}", android_ctl_support::text::word(&wanted));
    cx.apply(Change::new(Risk::Modify, action, commands), &probe.undone_by(what), &wanted).await
}

fn unless_reset(given: &str) -> Option<String> {
    Some(given.trim().to_lowercase()).filter(|value| value != "reset")
}

operation! {
    /// Make the display act as one of another size. It stays so after a restart.
    ///
    /// Keywords: wm size, change resolution, tablet, small screen, resize, change screen size.
    SetDisplaySize as set_display_size {
        /// Such as 720x1600, or `reset`.
        size: String,
    }
}

impl Operation for SetDisplaySize {
    type Output = Changed;
    const INFO: Info = operation_info("set_display_size", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let is_usable = |size: &Size| [size.width, size.height].iter().all(|side| (200..=8192).contains(side));
        let wrong = || Error::invalid("`size` is WIDTHxHEIGHT, each from 200 to 8192, or `reset`");
        let size =
            unless_reset(&self.size).map(|size| Size::parse(&size).filter(is_usable).ok_or_else(wrong)).transpose()?;
        set_override(cx, "size", display::size, size.map(|size| size.to_string())).await
    }
}

operation! {
    /// Make the display act as one of another density. It stays so after a restart.
    ///
    /// Keywords: wm density, dpi, display zoom.
    SetDensity as set_density {
        /// In dots per inch, or `reset`.
        density: String,
    }
}

impl Operation for SetDensity {
    type Output = Changed;
    const INFO: Info = operation_info("set_density", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        // Far more than this leaves too little room for the system's own interface, which then crashes at each start.
        let parse = |given: String| given.parse::<u32>().ok().filter(|density| (72..=1000).contains(density));
        let wrong = || Error::invalid("`density` is from 72 to 1000, or `reset`");
        let density = unless_reset(&self.density).map(|given| parse(given).ok_or_else(wrong)).transpose()?;
        set_override(cx, "density", display::density, density.map(|density| density.to_string())).await
    }
}

operation! {
    /// Turn the dark theme on or off.
    ///
    /// Keywords: dark, night, light mode, theme, appearance, uimode.
    SetDarkMode as set_dark_mode {
        /// Which.
        mode: DarkMode,
    }
}

impl Operation for SetDarkMode {
    type Output = Changed;
    const INFO: Info = operation_info("set_dark_mode", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let word = match self.mode {
            DarkMode::On => "yes",
            DarkMode::Off => "no",
            other => &other.to_string(),
        };
        let change =
            Change::new(Risk::Modify, format!("set dark mode to {}", self.mode), vec![display::night_mode(Some(word))]);
        let probe = Probe::new(display::night_mode(None), |text| display::parse_night_mode(text).map(str::to_owned));
        cx.apply(change, &probe.undone_by("mode"), &self.mode.to_string()).await
    }
}

operation! {
    /// Set the size of text in every app, as Settings' font size does.
    ///
    /// Keywords: font, font size, text size, large text, larger text, bigger text, big text, huge text, text scaling,
    /// accessibility text, dynamic type.
    SetFontScale as set_font_scale {
        /// From 0.5 to 3. Normal is 1, and Settings offers up to 1.3, or 2 from Android 14.
        scale: f64,
    }
}

const FONT_SCALES: std::ops::RangeInclusive<f64> = 0.5..=3.0;

/// Something else may have set a scale that this operation refuses.
fn undoing_font_scale(operation: &str, before: &str) -> Undo {
    let (operation, arguments) = match before.parse() {
        Ok(scale) if FONT_SCALES.contains(&scale) => (operation, json!({"scale": before})),
        _ => ("put_setting", json!({"namespace": "system", "key": "font_scale", "value": before})),
    };
    Undo::new("system/font_scale", operation, arguments)
}

impl Operation for SetFontScale {
    type Output = Changed;
    const INFO: Info = operation_info("set_font_scale", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        if !FONT_SCALES.contains(&self.scale) {
            return Err(Error::invalid("`scale` is from 0.5 to 3"));
        }
        let wanted = (self.scale as f32).to_string();
        let [listed, ..] = windows::commands();
        let probe = Probe::new(listed, |dump| display::font_scale(dump).map(|scale| scale.to_string()));
        let probe = probe.undone_with(undoing_font_scale);
        let commands = vec![settings::put("system", "font_scale", &format!("{:?}", self.scale as f32))];
        cx.hold_turn().await?;
        cx.apply(Change::new(Risk::Modify, format!("set the font scale to {wanted}"), commands), &probe, &wanted).await
    }
}
