//! A result describes the screen after a transition, and not one on the way.

use android_ctl_core::Verification::*;

use crate::*;

scenarios! {
    #[on(desktop)]
    async fn a_window_that_slides_in_is_read_where_it_comes_to_rest(stage) {
        let device = stage.go(LAB, &["Extras", "Timing"]).await;
        assert!(judged(device.tap("Corner").await, UiChanged).contains("button \"\u{22ee}\""));
        assert!(!stage.desktop().truth().is_animating);
        let tapped = device.tap("id=more").await.unwrap().data.element.unwrap();
        assert_eq!(stage.desktop().truth().touches[0].views[0].bounds(), tapped.bounds);
    }

    #[on(desktop)]
    async fn an_activity_that_is_slow_to_start_is_waited_for(stage) {
        let device = stage.go(LAB, &["Extras", "Timing"]).await;
        // The second changes its own page first.
        for button in ["Slow page", "Submit"] {
            let text = judged(device.tap(button).await, UiChanged);
            assert!(text.contains("Worth the wait") && !text.contains("Corner"), "{text}");
            device.press_key("back").await.unwrap();
        }
    }

    #[on(desktop)]
    async fn an_activity_that_outlasts_the_wait_still_verifies_the_tap(stage) {
        let device = stage.go(LAB, &["Extras", "Timing"]).await;
        judged(device.tap("Very slow page").await, UiChanged);
        device.wait_for("Worth the wait").await.unwrap();
    }

    #[on(desktop)]
    async fn a_cross_fade_is_not_read_as_both_pages(stage) {
        let device = stage.go(LAB, &["Extras", "Toolkits", "Compose pages"]).await;
        judged(device.tap("Continue").await, UiChanged);
        assert_eq!(device.find_all("Your basket").await.unwrap().data.elements, []);
        judged(device.tap("Continue").expect("Ordered").await, ExpectationMet);
    }

    #[on(desktop)]
    async fn words_that_change_by_themselves_verify_nothing_after_a_reconnection(stage) {
        let device = stage.go(LAB, &["Extras", "News"]).await;
        device.release_ui().await.unwrap();
        tokio::time::sleep(Duration::from_secs(1)).await;
        // Now and then the whole tap fits between two changes.
        let verification = device.tap("Dead").await.unwrap().verification;
        assert!(matches!(verification, IncidentalChange | UiUnchanged), "{verification}");
    }
}
