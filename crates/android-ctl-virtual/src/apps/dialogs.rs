//! Dialogs, the shop's and Android's own.

use serde::{Deserialize, Serialize};

use super::{App, Page, react};
use crate::{
    packages::CAMERA,
    phone::Phone,
    view::{Area, Column, View},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Dialog {
    SignOut,
    Permission,
    Crashed(App),
    NotResponding(App),
    DevMenu,
    RedBox,
    LogBox,
}

impl Dialog {
    /// Its window's title, unless that is the activity's, and its package.
    pub(crate) fn owner(self, phone: &Phone) -> (Option<String>, &'static str) {
        match self {
            Self::SignOut => (None, App::Shop.package()),
            Self::DevMenu | Self::RedBox | Self::LogBox => (None, App::Lab.package()),
            Self::Permission => {
                let package =
                    if phone.api() < 29 { "com.android.packageinstaller" } else { "com.android.permissioncontroller" };
                (Some(format!("{package}/{package}.permission.ui.GrantPermissionsActivity")), package)
            }
            Self::Crashed(app) => (Some(format!("Application Error: {}", app.package())), "android"),
            Self::NotResponding(app) => (Some(format!("Application Not Responding: {}", app.package())), "android"),
        }
    }

    pub(crate) fn lay_out(self, phone: &Phone) -> View {
        let area = Area { top: phone.display().bottom / 3, ..phone.app_area().inset(70, 0) };
        let mut dialog = Column::new(phone, area);
        let close = |phone: &mut Phone| phone.dialog = None;
        dialog.take(30);
        match self {
            Self::SignOut => {
                dialog.text("android:id/message", "Sign out of Shop?");
                dialog.button("android:id/button2", "Cancel", close);
                dialog.button("android:id/button1", "Sign out", |phone| phone.restart_at(Page::SignIn));
            }
            Self::Permission => permission(&mut dialog),
            Self::DevMenu => react::dev_menu(&mut dialog),
            Self::RedBox => react::red_box(&mut dialog),
            Self::LogBox => react::log_box(&mut dialog),
            Self::Crashed(_) => {
                dialog.text("android:id/alertTitle", "The app keeps stopping");
                dialog.button("android:id/aerr_close", "Close app", close);
            }
            Self::NotResponding(app) => {
                dialog.text("android:id/alertTitle", "The app isn't responding");
                dialog.button("android:id/aerr_close", "Close app", move |phone| phone.stop(app));
                dialog.button("android:id/aerr_wait", "Wait", close);
            }
        }
        let bottom = dialog.take(30).bottom;
        dialog.finish(Area { bottom, ..area })
    }
}

fn permission(dialog: &mut Column) {
    let grants: &[_] = match dialog.phone.api() {
        ..30 => &[("permission_allow_button", "Allow")],
        _ => &[
            ("permission_allow_foreground_only_button", "While using the app"),
            ("permission_allow_one_time_button", "Only this time"),
        ],
    };
    dialog.text("permission_message", "Allow Shop to take pictures?");
    let denial = (("permission_deny_button", "Don\u{2019}t allow"), false);
    for ((id, text), answer) in grants.iter().map(|grant| (*grant, true)).chain([denial]) {
        dialog.button(id, text, move |phone| {
            if let Some(shop) = phone.package_mut(App::Shop.package()) {
                shop.answers.insert(CAMERA.to_owned(), answer);
            }
            phone.dialog = None;
        });
    }
}
