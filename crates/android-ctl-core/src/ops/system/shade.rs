//! The notification shade.

use super::operation_info;
use crate::{
    android::{statusbar, windows},
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Change, Code, Error, Info, Outcome, Result, Risk, choice},
};

choice! {
    /// Whether the notification shade is pulled down.
    ShadeState {
        /// It is.
        Open,
        /// It is not.
        Closed,
    }
}

operation! {
    /// Pull the notification shade down, so that a notification can be tapped, or close it.
    ///
    /// Keywords: shade, notification drawer, notification panel, notification tray, status bar, pull down, expand
    /// notifications, open notifications, quick settings, tap notification.
    NotificationShade as notification_shade {}
    optional {
        /// Default: open.
        state: ShadeState,
    }
}

impl Operation for NotificationShade {
    type Output = Changed;
    const INFO: Info = operation_info("notification_shade", Risk::Interact, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let wanted = self.state.unwrap_or(ShadeState::Open);
        cx.hold_turn().await?;
        let [listed, displays, policy] = cx.query(windows::commands()).await?;
        let now = windows::parse(&listed.text(), &displays.text(), &policy.text());
        if now.locked == Some(true) || now.awake == Some(false) {
            return Err(
                Error::new(Code::Locked, "the device is locked, or its screen is off").with_hint("use `unlock`")
            );
        } else if now.television {
            return Err(Error::new(Code::Unsupported, "a TV has no notification shade").with_hint("use notifications"));
        }
        let probe = Probe::of_all(windows::commands(), |[listed, displays, policy]| {
            let is_open = statusbar::is_shade_open(&windows::parse(&listed.text(), &displays.text(), &policy.text()))?;
            Some(if is_open { ShadeState::Open } else { ShadeState::Closed }.to_string())
        });
        let is_open = wanted == ShadeState::Open;
        let action = format!("{} the notification shade", if is_open { "open" } else { "close" });
        cx.apply(Change::new(Risk::Interact, action, vec![statusbar::set_shade(is_open)]), &probe, &wanted.to_string())
            .await
    }
}
