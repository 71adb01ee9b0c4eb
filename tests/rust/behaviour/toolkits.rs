//! Screens of virtual nodes, as Compose, Flutter and web pages have.

use android_ctl_core::Verification::*;

use crate::*;

scenarios! {
    #[on(desktop)]
    async fn a_field_whose_selection_lands_a_frame_later_is_filled(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits", "Compose form"]).await;
        for city in ["Porto", "Braga", "Faro", ""] {
            judged(device.fill("City", city).await, TextReadBack);
        }
    }

    #[on(desktop)]
    async fn such_a_field_is_typed_into_at_its_end_and_at_its_cursor(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits", "Compose form"]).await;
        for (text, is_named, holds) in [("!", true, "Lisbon!"), ("é", true, "Lisbon!é"), ("ü", false, "üLisbon!é")] {
            let typing = if is_named { device.type_text(text).target("City") } else { device.type_text(text) };
            let field = typing.await.unwrap().data.element.unwrap();
            assert_eq!(field.value.unwrap(), holds);
            device.press_key("move_home").await.unwrap();
        }
        device.type_text("à").await.unwrap();
        assert_eq!(device.type_text("x").await.unwrap().data.element.unwrap().value.unwrap(), "àxüLisbon!é");
    }

    #[on(desktop)]
    async fn a_text_that_flutter_predicts_and_its_app_rejects_is_not_verified(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits", "Flutter form"]).await;
        failed(device.fill("Code", "abc").await, Code::TextMismatch, "holds \"\"");
        judged(device.fill("Code", "42").await, TextReadBack);
        failed(device.fill("Code", "été").await, Code::Unsupported, "did not accept");
    }

    #[on(desktop)]
    async fn a_tree_that_is_built_on_demand_is_waited_for_after_each_connection(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits"]).await;
        assert!(judged(device.tap("Flutter map").await, UiChanged).contains("button \"Close\""));
        device.release_ui().await.unwrap();
        assert!(judged(device.screen().await, Observed).contains("button \"Close\""));
    }

    #[on(desktop)]
    async fn a_page_that_arrives_late_is_not_taken_for_one_that_keeps_changing(stage) {
        stage.go(LAB, &["Extras", "Toolkits", "Web article"]).await.release_ui().await.unwrap();
        let newcomer = stage.device_with(stage.options()).await;
        assert!(judged(newcomer.tap("96,380").await, UiChanged).contains("Sections"));
    }

    #[on(desktop)]
    async fn a_small_control_is_not_covered_by_a_large_one_that_is_read_after_it(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits", "Flutter map"]).await;
        judged(device.tap("Close").timeout(BRIEFLY * 10).expect("Closed").await, ExpectationMet);
        device.press_key("back").await.unwrap();
        stage.go(LAB, &["Web article"]).await;
        judged(device.tap("Menu").timeout(BRIEFLY * 10).expect("Sections").await, ExpectationMet);
        device.tap("Top story").await.unwrap();
        assert_eq!(stage.inputs(), ["tap Menu", "tap Top story"]);
    }

    #[on(desktop)]
    async fn what_has_a_fixed_place_is_found_inside_a_box_that_is_off_the_screen(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits"]).await;
        assert!(judged(device.tap("Web article").await, UiChanged).contains("button \"Accept cookies\""));
    }
}
