//! The displays of a device that has several, such as a foldable or a car.

use std::sync::Mutex;

use android_ctl_support::locked;

use crate::{
    android::{self, windows},
    engine::{Context, Device, Operation, operation},
    types::{Category, Code, Error, Info, Listing, Outcome, Report, Result, Risk, Size, Verification, record},
};

/// The display that `use_display` has chosen.
#[derive(Default)]
struct ChosenDisplay(Mutex<Option<u32>>);

impl Device {
    /// The display that is read and touched.
    pub(crate) fn display(&self) -> u32 {
        let chosen = *locked(&self.extension::<ChosenDisplay>().0);
        chosen.or(self.options().config.display()).unwrap_or(0)
    }

    fn set_display(&self, id: u32) {
        *locked(&self.extension::<ChosenDisplay>().0) = Some(id);
    }
}

record! {
    /// A physical or virtual display.
    Display {
        /// Android's number for it. The default one is 0.
        id: u32,
        /// As it is rotated now.
        size: Size,
        /// Whether it is the one that is read and touched.
        in_use: bool,
    }
}

impl Report for Display {
    fn text(&self) -> String {
        format!("display {}, {}, is now read and touched", self.id, self.size)
    }
}

async fn all(cx: &Context) -> Result<Vec<Display>> {
    let [_, command, _] = windows::commands();
    let [dump] = cx.query([command]).await?;
    let found = android::understood("dumpsys window", &dump, |dump| {
        Some(windows::displays(dump)).filter(|all| !all.is_empty())
    })?;
    Ok(found.into_iter().map(|(id, size)| Display { id, size, in_use: id == cx.device.display() }).collect())
}

pub(super) fn missing(id: u32) -> Error {
    Error::new(Code::NotFound, format!("there is no display {id}"))
        .with_hint("`displays` lists them, and show_config says whether a setting chose that one")
}

async fn find(cx: &Context, id: u32) -> Result<Display> {
    all(cx).await?.into_iter().find(|display| display.id == id).ok_or_else(|| missing(id))
}

/// The display in use, if the device has it.
pub(crate) async fn existing_display(cx: &Context) -> Result<u32> {
    match cx.device.display() {
        0 => Ok(0),
        id => find(cx, id).await.map(|display| display.id),
    }
}

operation! {
    /// List the device's displays, such as a foldable's or a car's second screen.
    ///
    /// Keywords: screens, monitors, foldable.
    Displays as displays {}
}

impl Operation for Displays {
    type Output = Listing<Display>;
    const INFO: Info = Info::new("displays", Category::Screen, Risk::Read).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        all(cx).await.map(Listing::all).map(Outcome::observed)
    }
}

operation! {
    /// Read, touch, picture and launch on another display, for the rest of this connection.
    ///
    /// It needs the helper route and API level 30, or 34 for pictures. A command line ends with its one call, so there
    /// use `--display`.
    ///
    /// Keywords: second screen, switch display, external display.
    UseDisplay as use_display {
        /// Its number, from `displays`.
        id: u32,
    }
}

impl Operation for UseDisplay {
    type Output = Display;
    const INFO: Info = Info::new("use_display", Category::Screen, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Display>> {
        let display = find(cx, self.id).await?;
        if !cx.is_dry_run() {
            // Not in the middle of another call's action.
            cx.hold_turn().await?;
            cx.device.set_display(self.id);
        }
        Ok(Outcome::new(Verification::StateReadBack, Display { in_use: true, ..display }))
    }
}
