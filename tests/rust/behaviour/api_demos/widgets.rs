//! Boxes, spinners, tabs, sliders, pickers, and drag and drop.

use android_ctl_core::{Policy, Safety, Verification::*, expect, ui::Direction};

use super::*;

scenarios! {
    #[on(desktop)]
    async fn boxes_radios_and_toggles_are_set(stage) {
        let device = stage.demo(".view.Controls1").await;
        stage.tap_each(&["Checkbox 2", "RadioButton 1", "RadioButton 2", "id=toggle1"]).await;
        expect(&device.find("checked=true")).to_have_count(3).await.unwrap();
        for line in ["\"Checkbox 2\" checked", "\"RadioButton 2\" checked", "\"ON\" checked"] {
            stage.assert_shows(line);
        }
        failed(device.tap("id=button_disabled").timeout(BRIEFLY).await, Code::Disabled, "Save");
    }

    #[on(desktop)]
    async fn a_spinner_is_set(stage) {
        let device = stage.demo(".view.Spinner1").await;
        judged(device.set_value("id=spinner2", "Jupiter").await, StateReadBack);
        expect(&device.find("id=spinner2")).to_contain_text("Jupiter").await.unwrap();
        assert!(stage.desktop().truth().toasts.last().unwrap().starts_with("Spinner2: position=4"));
    }

    #[on(desktop)]
    async fn a_rating_that_snaps_to_a_star_is_verified(stage) {
        stage.demo(".view.RatingBar1").await;
        stage.tap_each(&["id=ratingbar1", "id=ratingbar2"]).await;
    }

    #[on(desktop)]
    async fn a_tab_is_chosen(stage) {
        let device = stage.demo(".view.Tabs2").await;
        judged(device.tap("tab3").expect("Content for tab with tag tab3").await, ExpectationMet);
        expect(&device.find("tab3")).to_be_selected().await.unwrap();
        stage.assert_shows("\"tab3\" selected");
    }

    #[on(desktop)]
    async fn a_strip_of_tabs_is_scrolled_sideways(stage) {
        let device = stage.demo(".view.Tabs5").await;
        assert!(device.scroll().direction(Direction::Right).until("Tab 12").await.unwrap().verified);
        stage.tap_each(&["Tab 12"]).await;
        stage.assert_shows("Content for tab with tag Tab 12");
    }

    #[on(desktop)]
    async fn frames_keep_coming_while_an_action_has_the_helper(stage) {
        let device = stage.demo(".view.SeekBar1").await;
        let bounds = device.read_element("role=slider").await.unwrap().data.bounds;
        let end = format!("{},{}", bounds.right - 1, bounds.center().y);
        let mut frames = device.follow_screen().max_size(200).rate(20).stream();
        frames.next().await.unwrap();
        let mut count = 0;
        tokio::select! {
            dragged = device.drag("role=slider", end).hold(false).duration_ms(4000).into_future() => assert!(dragged.unwrap().verified),
            () = async { while frames.next().await.is_some() { count += 1 } } => panic!("the frames ended"),
        }
        // A frame is sent only if it differs, so these show the slider on its way.
        assert!(count >= 4, "{count}");
    }

    #[on(desktop)]
    async fn a_slider_is_dragged_to_its_end(stage) {
        let device = stage.demo(".view.SeekBar1").await;
        let bounds = device.read_element("role=slider").await.unwrap().data.bounds;
        let end = format!("{},{}", bounds.right - 1, bounds.center().y);
        assert!(device.drag("role=slider", end).hold(false).duration_ms(400).await.unwrap().verified);
        stage.assert_shows(" at 100");
        expect(&device.find("role=slider")).to_have_text("100").await.unwrap();
        judged(device.set_value("role=slider", "1").await, StateReadBack);
        stage.assert_shows("1 from touch=true");
        failed(device.set_value("role=slider", "101").await, Code::InvalidInput, "range, 0..100");
    }

    #[on(desktop)]
    async fn a_slider_verifies_a_tap_only_when_it_moves(stage) {
        let device = stage.demo(".view.RotatingButton").await;
        assert!(judged(device.tap("id=rotationZ").await, UiChanged).contains("value=\"180\""));
        stage.assert_shows(" at 180");
        judged(device.tap("id=rotationZ").await, UiUnchanged);
    }

    #[on(desktop)]
    async fn a_rating_is_given(stage) {
        let device = stage.demo(".view.RatingBar1").await;
        judged(device.tap("id=ratingbar1").expect("Rating: 2.0/3").await, ExpectationMet);
        stage.assert_shows("Rating: 2.0/3");
    }

    #[on(desktop)]
    async fn a_date_and_a_time_are_set_in_their_dialogs(stage) {
        let device = stage.demo(".view.DateWidgets1").await;
        for (button, picker, value) in [("date", "DatePicker", "2021-03-15"), ("time", "TimePicker", "07:43")] {
            stage.tap_each(&[&format!("change the {button}")]).await;
            judged(device.set_value(format!("class={picker}"), value).await, StateReadBack);
            stage.tap_each(&["OK"]).await;
        }
        stage.assert_shows("3-15-2021 07:43");
    }

    #[on(desktop)]
    async fn wheels_for_a_date_and_a_dial_of_24_hours_are_set(stage) {
        let device = stage.go(LAB, &["Extras", "Pickers"]).await;
        judged(device.set_value("class=DatePicker", "2028-02-29").await, StateReadBack);
        stage.assert_shows("2028-2-29");
        for (time, shown) in [("19:01", "19h1"), ("00:59", "0h59")] {
            judged(device.set_value("class=TimePicker", time).await, StateReadBack);
            stage.assert_shows(shown);
        }
        failed(device.set_value("class=DatePicker", "2027-02-29").await, Code::InvalidInput, "is not a date");
    }

    #[on(desktop)]
    async fn a_value_that_is_refused_or_not_offered_is_not_set(stage) {
        let device = stage.demo(".view.Spinner1").await;
        let reader = stage.device_with(stage.options().policy(Policy::default().safety(Safety::ReadOnly))).await;
        failed(reader.set_value("id=spinner2", "Mars").await, Code::Denied, "");
        drop(reader);
        device.set_value("id=spinner2", "Mars").dry_run().await.unwrap();
        assert!(stage.desktop().truth().touches.is_empty());
        let error = failed(device.set_value("id=spinner2", "Vulcan").await, Code::NotFound, "no choice");
        assert!(error.hint().unwrap().contains("Pluto"));
        // The list fades out.
        android_ctl_tests::eventually(async || !stage.desktop().truth().views.concat().contains("Pluto")).await;
        judged(device.set_value("id=spinner2", "Mars").await, StateReadBack);
    }

    #[on(desktop)]
    async fn a_time_is_typed_into_number_pickers(stage) {
        let device = stage.demo(".view.DateWidgets1").await;
        stage.tap_each(&["change the time (spinner)"]).await;
        judged(device.fill("role=field index=1", "37").await, TextReadBack);
        // A picker takes what was typed only when its field loses the focus.
        device.press_key("enter").await.unwrap();
        stage.tap_each(&["OK"]).await;
        stage.assert_shows(":37");
    }

    #[on(desktop)]
    async fn a_dot_is_dragged_and_dropped(stage) {
        let device = stage.demo(".view.DragAndDropDemo").await;
        judged(device.drag("id=drag_dot_1", "id=drag_dot_2").expect("Dropped!").await, ExpectationMet);
        stage.assert_shows("Dropped!");
    }
}
