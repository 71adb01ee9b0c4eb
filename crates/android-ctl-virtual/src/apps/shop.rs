//! The shop: an ordinary app, with a sign-in form, switches, a long list and the usual bugs.

use super::{App, Dialog, Page};
use crate::{
    Fault,
    keyboard::{Filter, WRONG_PASSWORD},
    packages::CAMERA,
    phone::Phone,
    view::{Area, Column, Gesture, Kind, MARGIN, ROW, View},
};

const REFUSED: &str = "sign-in refused";

fn start(page: &mut Column, title: &str) {
    if page.phone.has(&Fault::ShopAdvertises) {
        page.button("advertisement", "Half price today", |_| {});
    }
    page.title(title);
}

pub(super) fn sign_in(page: &mut Column) {
    start(page, "Shop");
    page.field("email", "Email", Filter::Plain);
    page.field("password", "Password", Filter::Password).on(Gesture::Submit, submit);
    page.button("forgot", "Forgot password", |_| {});
    if page.phone.number(REFUSED) == 1 {
        page.text("error", "Wrong email or password");
    }
    // At the bottom, where the keyboard covers it.
    page.free.top = page.free.bottom - ROW - MARGIN;
    page.button("sign_in", "Sign in", submit);
}

fn submit(phone: &mut Phone) {
    let is_accepted = phone.text("email").contains('@') && !["", WRONG_PASSWORD].contains(&phone.text("password"));
    let is_accepted = is_accepted && !phone.has(&Fault::ShopIsBroken);
    phone.set(REFUSED, (!is_accepted).into());
    if is_accepted {
        phone.fields.remove("password");
        phone.restart_at(Page::Account);
    }
}

/// What a force-stop erases. Like many apps, it remembers what was typed into its form.
pub(crate) fn forget_screens(phone: &mut Phone) {
    for key in [REFUSED, "list"] {
        phone.set(key, 0);
    }
}

/// What clearing its data, or uninstalling it, erases.
pub(crate) fn forget(phone: &mut Phone) {
    forget_screens(phone);
    phone.fields.retain(|id, _| !["email", "password"].contains(&id.as_str()));
    for key in ["offers", "dark_mode"] {
        phone.set(key, 0);
    }
}

pub(super) fn account(page: &mut Column) {
    let phone = page.phone;
    start(page, "Welcome");
    page.text("account", phone.text("email"));
    page.switch("offers", "Offers", true);
    page.switch("dark_mode", "Dark mode", false);
    page.button("products", "Products", |phone| phone.open(Page::Products));
    page.button("save", "Save", |phone| phone.show_toast("Saved"));
    page.button("scan", "Scan a code", |phone| {
        if camera_answer(phone) != Some(true) {
            phone.show_dialog(Dialog::Permission);
        }
    });
    page.button("rate", "Rate us", |_| {});
    page.button("check_out", "Check out", |phone| phone.crash(App::Shop));
    page.button("sign_out", "Sign out", |phone| phone.show_dialog(Dialog::SignOut));
    if let Some(is_allowed) = camera_answer(phone) {
        page.text("camera", if is_allowed { "Camera allowed" } else { "Camera denied" });
    }
}

fn camera_answer(phone: &Phone) -> Option<bool> {
    phone.package(App::Shop.package())?.answers.get(CAMERA).copied()
}

fn price(number: i32) -> String {
    format!("${}.{:02}", 3 + number * 7 % 40, number * 37 % 100)
}

pub(super) fn products(page: &mut Column) {
    start(page, "Products");
    page.list("list", 100, |at, area| {
        let number = at + 1;
        let inner = area.inset(MARGIN, 30);
        let mut row = View { key: format!("item {number}"), ..View::new(Kind::Layout, "row", "", area) };
        row.children = vec![
            View::new(Kind::Text, "name", &format!("Item {number}"), Area { right: 700, ..inner }),
            View::new(Kind::Text, "price", &price(number), Area { left: 840, ..inner }),
        ];
        row.on(Gesture::Tap, move |phone| phone.open(Page::Product(number)));
        row
    });
}

pub(super) fn product(page: &mut Column, number: i32) {
    page.title(&format!("Item {number}"));
    page.text("price", &price(number));
    page.button("add", "Add to basket", |phone| phone.show_toast("Added"));
}
