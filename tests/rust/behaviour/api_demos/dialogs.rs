//! Dialogs, menus, popups and toasts.

use android_ctl_core::{Verification::*, expect};
use android_ctl_tests::eventually;

use super::*;

scenarios! {
    #[on(desktop)]
    async fn an_alert_is_read_and_accepted(stage) {
        let device = stage.demo(".app.AlertDialogSamples").await;
        stage.tap_each(&["OK Cancel dialog with a message"]).await;
        expect(&device.find("id=alertTitle")).to_contain_text("Lorem ipsum").await.unwrap();
        stage.tap_each(&["OK"]).await;
        stage.assert_does_not_show("Lorem ipsum");
    }

    #[on(desktop)]
    async fn one_dialog_leads_to_another(stage) {
        let device = stage.demo(".app.AlertDialogSamples").await;
        stage.tap_each(&["List dialog"]).await;
        judged(device.tap("Command three").expect("text*=\"You selected: 2\"").await, ExpectationMet);
        stage.assert_shows("2 , Command three");
        judged(device.press_key("back").expect("List dialog").await, ExpectationMet);
    }

    #[on(desktop)]
    async fn a_choice_in_a_dialog_is_changed(stage) {
        let device = stage.demo(".app.AlertDialogSamples").await;
        stage.tap_each(&["Single choice list", "Traffic"]).await;
        expect(&device.find("Map")).not().to_be_checked().await.unwrap();
        stage.assert_shows("\"Traffic\" checked");
    }

    #[on(desktop)]
    async fn a_dialog_is_signed_in_to(stage) {
        let device = stage.demo(".app.AlertDialogSamples").await;
        device.scroll().until("Text Entry dialog").await.unwrap();
        stage.tap_each(&["Text Entry dialog"]).await;
        judged(device.fill("id=username_edit", "Zoë").await, TextReadBack);
        assert!(!judged(device.fill("id=password_edit", "canary").await, LengthReadBack).contains("canary"));
        stage.assert_shows("\"Zoë\"");
        stage.assert_shows("\"canary\"");
        stage.tap_each(&["OK"]).await;
        stage.assert_does_not_show("Zoë");
    }

    #[on(desktop)]
    async fn a_progress_dialog_is_waited_out(stage) {
        let device = stage.demo(".app.AlertDialogSamples").await;
        judged(device.tap("Progress dialog").expect("role=progress").await, ExpectationMet);
        expect(&device.find("role=progress")).to_be_hidden().timeout(Duration::from_secs(120)).await.unwrap();
        stage.assert_does_not_show("ProgressBar");
    }

    #[on(desktop)]
    async fn a_popup_menu_and_its_submenu_are_used(stage) {
        let device = stage.demo(".view.PopupMenu1").await;
        stage.tap_each(&["Make a Popup!", "Edit"]).await;
        judged(device.tap("Share").expect("Clicked popup menu item Share").await, ExpectationMet);
        assert_eq!(stage.desktop().truth().toasts.last().unwrap(), "Clicked popup menu item Share");
    }

    #[on(desktop)]
    async fn the_overflow_menu_is_used(stage) {
        let device = stage.demo(".app.ActionBarMechanics").await;
        stage.tap_each(&["More options"]).await;
        judged(device.tap("Normal item").expect("Selected Item: Normal item").await, ExpectationMet);
        assert_eq!(stage.desktop().truth().toasts, ["Selected Item: Normal item"]);
    }

    #[on(desktop)]
    async fn a_context_menu_is_opened_on_a_button_and_dismissed(stage) {
        let device = stage.demo(".app.FragmentContextMenu").await;
        judged(device.long_press("Long press me").expect("Menu B").await, ExpectationMet);
        stage.assert_shows("\"Menu A\"");
        judged(device.press_key("back").await, UiChanged);
        // It fades out, and meanwhile takes no input.
        eventually(async || !stage.desktop().truth().views.concat().contains("Menu A")).await;
    }

    #[on(desktop)]
    async fn a_toast_verifies_a_tap_and_is_read(stage) {
        let device = stage.demo(".app.NotifyWithText").await;
        stage.tap_each(&["id=long_notify"]).await;
        assert_eq!(stage.desktop().truth().toasts, [device.find("role=toast").text().await.unwrap()]);
    }

    #[on(desktop)]
    async fn an_activity_returns_its_result(stage) {
        let device = stage.demo(".app.ReceiveResult").await;
        stage.tap_each(&["Get Result", "Violet"]).await;
        expect(&device.find("id=results")).to_contain_text("Violet!").await.unwrap();
        stage.assert_shows("(okay -1) Violet!");
    }
}
