//! Nested menus, and lists that are long, expandable or have choices.

use android_ctl_core::{Verification::*, expect, ui::Direction};

use super::*;

scenarios! {
    #[on(desktop)]
    async fn nested_menus_are_entered_and_left(stage) {
        let device = &stage.device;
        judged(device.launch_app(API_DEMOS).await, StateReadBack);
        stage.tap_each(&["App", "Activity", "Custom Title"]).await;
        stage.assert_shows("\"Change Left\"");
        device.hide_keyboard().await.unwrap();
        for menu in ["Custom Dialog", "Alert Dialogs", "Accessibility"] {
            judged(device.press_key("back").expect(menu).await, ExpectationMet);
        }
        stage.assert_shows("\"Views\"");
    }

    #[on(desktop)]
    async fn an_entry_at_the_end_of_a_menu_is_scrolled_to(stage) {
        let device = stage.go(API_DEMOS, &["Views"]).await;
        assert!(device.scroll().until("TextFields").await.unwrap().verified);
        judged(device.tap("TextFields").expect("id=edit1").await, ExpectationMet);
        stage.assert_shows("Views/TextFields");
    }

    #[on(desktop)]
    async fn a_long_list_is_searched_down_and_up(stage) {
        let device = stage.demo(".view.List1").await;
        assert!(device.scroll().until("Beaufort").await.unwrap().verified);
        stage.assert_shows("\"Beaufort\"");
        assert!(device.scroll().direction(Direction::Up).until("Abbaye de Belloc").await.unwrap().verified);
        stage.assert_shows("\"Abbaye de Belloc\"");
    }

    #[on(desktop)]
    async fn a_search_stops_at_the_end_of_a_list(stage) {
        let device = stage.demo(".view.List10").await;
        failed(device.scroll().until("Western").await, Code::NotFound, "no further down");
        stage.assert_shows("\"Thriller\"");
    }

    #[on(desktop)]
    async fn a_list_is_flung(stage) {
        judged(stage.demo(".view.List1").await.swipe(Direction::Up).await, UiChanged);
        assert!(stage.desktop().truth().still_ms >= 100);
        stage.assert_does_not_show("\"Abbaye de Belloc\"");
    }

    #[on(desktop)]
    async fn a_group_is_expanded_and_collapsed(stage) {
        let device = stage.demo(".view.ExpandableList1").await;
        judged(device.tap("Dog Names").expect("Bandit").await, ExpectationMet);
        stage.assert_shows("\"Bandit\"");
        judged(device.tap("Dog Names").await, UiChanged);
        expect(&device.find("Bandit")).to_be_hidden().await.unwrap();
        stage.assert_does_not_show("\"Bandit\"");
    }

    #[on(desktop)]
    async fn a_context_menu_is_opened_on_a_row(stage) {
        let device = stage.demo(".view.ExpandableList1").await;
        judged(device.long_press("Cat Names").expect("Sample action").await, ExpectationMet);
        judged(device.tap("Sample action").expect("role=toast text=\"Cat Names: Group 2 clicked\"").await, ExpectationMet);
        assert_eq!(stage.desktop().truth().toasts, ["Cat Names: Group 2 clicked"]);
    }

    #[on(desktop)]
    async fn several_rows_are_ticked(stage) {
        let device = stage.demo(".view.List11").await;
        stage.tap_each(&["Comedy", "Drama", "Comedy"]).await;
        expect(&device.find("checked=true")).to_have_text("Drama").await.unwrap();
        stage.assert_shows("\"Drama\" checked");
        stage.assert_does_not_show("\"Comedy\" checked");
    }

    #[on(desktop)]
    async fn a_row_that_is_only_highlighted_is_selected(stage) {
        let device = stage.demo(".view.List17").await;
        stage.tap_each(&["Acorn"]).await;
        expect(&device.find("selected=true")).to_have_text("Acorn").await.unwrap();
        stage.assert_shows("\"Acorn\" selected");
    }

    #[on(desktop)]
    async fn what_has_scrolled_away_is_not_taken_to_lie_under_a_bar(stage) {
        let device = stage.demo(".view.AutoComplete3").await;
        device.scroll().await.unwrap();
        device.release_ui().await.unwrap();
        let elements = stage.device_with(stage.options()).await.screen().await.unwrap().data.elements;
        let list = elements[1].bounds;
        assert!(elements[2..].iter().all(|element| list.contains(element.bounds.center())), "{elements:#?}");
    }

    #[on(desktop)]
    async fn a_button_far_down_a_scroll_view_gets_the_touch(stage) {
        let device = stage.demo(".view.ScrollView2").await;
        assert!(device.scroll().until("Button 30").await.unwrap().verified);
        stage.desktop().truth();
        let tapped = device.tap("Button 30").await.unwrap();
        assert_eq!(tapped.verification, UiUnchanged);
        assert_eq!(stage.desktop().truth().touches[0].views[0].bounds(), tapped.data.element.unwrap().bounds);
    }
}
