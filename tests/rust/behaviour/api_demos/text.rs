//! Text fields.

use android_ctl_core::{Verification::*, expect, system::Rotation};

use super::*;

scenarios! {
    #[on(desktop)]
    async fn a_field_is_filled_added_to_and_cleared(stage) {
        let device = stage.demo(".view.TextFields").await;
        judged(device.fill("id=edit", "Grüße, 世界 🙂").await, TextReadBack);
        judged(device.type_text(" & more").await, TextReadBack);
        stage.assert_shows("\"Grüße, 世界 🙂 & more\"");
        judged(device.clear().await, TextReadBack);
        stage.assert_does_not_show("more");
    }

    #[on(desktop)]
    async fn a_text_that_was_there_is_replaced(stage) {
        let device = stage.demo(".app.CustomTitle").await;
        judged(device.fill("id=left_text_edit", "Port side").await, TextReadBack);
        stage.tap_each(&["id=left_text_button"]).await;
        expect(&device.find("id=left_text")).to_have_text("Port side").await.unwrap();
        stage.assert_does_not_show("Left is best\"");
    }

    #[on(desktop)]
    async fn a_suggestion_is_chosen(stage) {
        let device = stage.demo(".view.AutoComplete1").await;
        judged(device.type_text("Por").target("id=edit").await, TextReadBack);
        stage.tap_each(&["Portugal"]).await;
        expect(&device.find("id=edit")).to_have_text("Portugal").await.unwrap();
        stage.assert_shows("\"Portugal\" focused");
    }

    #[on(desktop)]
    async fn the_keyboard_is_hidden_though_suggestions_take_the_first_back(stage) {
        let device = stage.demo(".view.AutoComplete1").await;
        judged(device.type_text("Por").target("id=edit").await, TextReadBack);
        expect(&device.find("Portugal")).to_be_visible().await.unwrap();
        judged(device.hide_keyboard().await, StateReadBack);
        stage.assert_shows("\"Por\" focused");
        assert!(judged(device.tap("id=edit").await, UiChanged).contains("the keyboard is showing"));
    }

    #[on(desktop)]
    async fn a_list_is_filtered_by_a_search(stage) {
        let device = stage.demo(".view.SearchViewFilterMode").await;
        judged(device.fill("role=field", "Roque").await, TextReadBack);
        expect(&device.find("Roquefort")).to_be_visible().await.unwrap();
        stage.assert_does_not_show("Abbaye de Belloc");
    }

    #[on(desktop)]
    async fn a_text_is_copied(stage) {
        let device = stage.demo(".content.ClipboardSample").await;
        let copied = device.find("Copy Text").first().tap().await.unwrap();
        // Before API 33 Android shows no preview.
        assert!(copied.verified || stage.api < 33);
        assert!(judged(device.clipboard().await, Observed).contains("Plain, bold, italic"));
    }

    #[on(desktop)]
    async fn a_text_outlasts_a_rotation(stage) {
        let device = stage.demo(".app.SaveRestoreState").await;
        judged(device.fill("id=saved", "Upright").await, TextReadBack);
        judged(device.set_rotation(Rotation::Landscape).await, StateReadBack);
        assert!(judged(device.screen().await, Observed).starts_with("io.appium.android.apis 2400x1080"));
        expect(&device.find("id=saved")).to_have_text("Upright").await.unwrap();
        judged(device.fill("id=saved", "Sideways").await, TextReadBack);
        judged(device.set_rotation(Rotation::Portrait).await, StateReadBack);
        expect(&device.find("id=saved")).to_have_text("Sideways").await.unwrap();
        stage.assert_shows("\"Sideways\"");
    }
}
