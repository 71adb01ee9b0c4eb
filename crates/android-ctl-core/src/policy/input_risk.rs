//! The risk of input depends on the app that receives it: a tap in Settings can do what a command can.

/// Terminals, and the managers of root and Shizuku. A trailing dot also matches add-ons.
const DESTRUCTIVE: [&str; 12] = [
    "com.termux",
    "com.termux.",
    "jackpal.androidterm",
    "com.android.terminal",
    "com.android.virtualization.terminal",
    "com.topjohnwu.magisk",
    "io.github.huskydg.magisk",
    "me.weishu.kernelsu",
    "com.rifsxd.ksunext",
    "me.bmax.apatch",
    "eu.chainfire.supersu",
    "moe.shizuku.privileged.api",
];

/// Every vendor renames these, but keeps one part of the name: `com.amazon.tv.settings.v2`.
const SYSTEM_NAME_PARTS: [&str; 3] = ["settings", "packageinstaller", "permissioncontroller"];

/// It has the quick settings, the power menu, and the consent to USB debugging and screen capture.
use crate::{screen::SYSTEM_UI, types::Risk};

/// Besides that: Android's own dialogs, stores, and vendors' own permission managers.
const MODIFYING: [&str; 10] = [
    SYSTEM_UI,
    "android",
    "com.android.vending",
    "com.android.certinstaller",
    "com.android.vpndialogs",
    "com.lbe.security.miui",
    "com.miui.securitycenter",
    "com.huawei.systemmanager",
    "com.coloros.safecenter",
    "com.vivo.permissionmanager",
];

/// The risk of input to `package`. An app that cannot be identified might be Settings.
pub(crate) fn of_package(package: Option<&str>) -> Risk {
    let Some(package) = package.filter(|package| !package.is_empty()) else { return Risk::Modify };
    if DESTRUCTIVE.iter().any(|name| package == *name || name.ends_with('.') && package.starts_with(name)) {
        Risk::Destructive
    } else if MODIFYING.contains(&package) || package.split('.').any(|part| SYSTEM_NAME_PARTS.contains(&part)) {
        Risk::Modify
    } else {
        Risk::Interact
    }
}

/// Stopping a terminal ends whatever runs in it, and stopping Shizuku's manager can cut a link.
pub(crate) fn of_stopping(package: &str) -> Risk {
    Some(of_package(Some(package))).filter(|risk| *risk == Risk::Destructive).unwrap_or(Risk::Interact)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendors_names_are_recognised_and_lookalikes_are_not() {
        for (package, risk) in [
            ("com.amazon.tv.settings.v2", Risk::Modify),
            ("com.google.android.permissioncontroller", Risk::Modify),
            ("com.miui.packageinstaller", Risk::Modify),
            ("", Risk::Modify),
            ("com.termux.x11", Risk::Destructive),
            ("com.termuxide.app", Risk::Interact),
            ("com.example.shop", Risk::Interact),
        ] {
            assert_eq!(of_package(Some(package)), risk, "{package}");
        }
    }
}
