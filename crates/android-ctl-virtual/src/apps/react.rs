//! The lab's page that stands for a React Native app's debug build.

use super::{App, Dialog, Page};
use crate::{phone::Phone, view::Column};

const ERRORS: &str = "errors in LogBox";
const CALLS: [&str; 4] = [
    "--> GET https://lab.example.com/basket?id=7",
    "<-- 200 OK https://lab.example.com/basket?id=7 (41ms, 18-byte body)",
    "--> POST https://lab.example.com/pay (2-byte body)",
    "<-- HTTP FAILED: java.net.SocketTimeoutException: timeout",
];

impl Phone {
    /// It listens for the menu's key and for a reload only while it is in front.
    pub(crate) fn shows_react(&self) -> bool {
        self.activity().page == Page::React && !self.locked
    }

    pub(crate) fn toggle_dev_menu(&mut self) {
        if self.dialog.take().is_none() {
            self.show_dialog(Dialog::DevMenu);
        }
    }

    pub(crate) fn reload_bundle(&mut self) {
        self.dialog = None;
        self.log("main", self.writer(App::Lab), 'I', "ReactNativeJS", "Running \"lab\" with {\"rootTag\":11}");
    }
}

pub(super) fn page(page: &mut Column) {
    page.title("Basket");
    page.button("fetch", "Fetch", |phone| {
        for line in CALLS {
            phone.log("main", phone.writer(App::Lab), 'I', "okhttp.OkHttpClient", line);
        }
    });
    page.button("red_box", "Lose the bundle", |phone| phone.show_dialog(Dialog::RedBox));
    page.button("log_box", "Throw twice", |phone| {
        phone.set(ERRORS, 2);
        phone.show_dialog(Dialog::LogBox);
    });
}

pub(super) fn dev_menu(dialog: &mut Column) {
    dialog.button("android:id/text1", "Reload", Phone::reload_bundle);
    dialog.button("android:id/text1", "Disable Fast Refresh", Phone::toggle_dev_menu);
}

pub(super) fn red_box(dialog: &mut Column) {
    dialog.text("catalyst_redbox_title", "Unable to load script.");
    dialog.text("rn_frame_method", "loadScriptFromAssets");
    dialog.button("rn_redbox_dismiss_button", "DISMISS\n(ESC)", |phone| phone.dialog = None);
}

pub(super) fn log_box(dialog: &mut Column) {
    let count = dialog.phone.number(ERRORS);
    let message = format!("Cannot read property 'price' of item {count}");
    for text in [&format!("Log {count} of {count}"), "Render Error", &message, "Basket.tsx (12:9)"] {
        dialog.text("", text);
    }
    dialog.button("", "Dismiss", move |phone| {
        phone.set(ERRORS, count - 1);
        phone.dialog = phone.dialog.filter(|_| count > 1);
    });
    dialog.button("", "Minimize", |phone| phone.dialog = None);
}
