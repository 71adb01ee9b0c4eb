//! A call waits only for what its verdict depends on, and the verdict is no worse for that.

use android_ctl_core::Verification::*;

use crate::*;

const PAGE: [&str; 3] = ["Extras", "Timing", "Second thoughts"];
/// At the lab's first page.
const CALLS_OF_A_LOOK: u64 = 4;

scenarios! {
    #[on(desktop)]
    async fn a_state_that_the_app_takes_back_is_not_verified(stage) {
        let device = stage.go(LAB, &PAGE).await;
        assert!(!device.tap("Refused").await.unwrap().verified);
        let expecting = device.tap("Refused").expect("text=Refused checked=true").timeout(BRIEFLY).await;
        failed(expecting, Code::ExpectationFailed, "did not appear");
        failed(device.fill("Code", "abcd").await, Code::TextMismatch, "holds \"ab\"");
    }

    #[on(desktop)]
    async fn a_state_that_follows_another_change_is_waited_for(stage) {
        judged(stage.go(LAB, &PAGE).await.tap("Late").await, UiChanged);
    }

    #[on(desktop)]
    async fn what_the_last_action_goes_on_to_show_does_not_meet_the_next_ones_expectation(stage) {
        let device = stage.go(LAB, &PAGE).await;
        // On a busy computer the first text can be gone before it is seen.
        _ = device.tap("Order").expect("Ordered").timeout(BRIEFLY).await;
        failed(device.tap("Dead").expect("Shipped").await, Code::ExpectationFailed, "was there beforehand");
    }

    #[on(desktop)]
    async fn a_toggle_is_touched_where_the_last_action_goes_on_to_move_it(stage) {
        let device = stage.go(LAB, &PAGE).await;
        let was_at = device.read_element("Late").await.unwrap().data.bounds;
        device.tap("Offer").expect("Offered").await.unwrap();
        assert!(device.tap("Late").await.unwrap().data.point.unwrap().y >= was_at.bottom);
    }

    #[on(desktop)]
    async fn words_that_start_to_change_after_a_brief_read_verify_nothing(stage) {
        let device = stage.go(LAB, &PAGE).await;
        judged(device.tap("Feed").await, UiChanged);
        judged(device.tap("Dead").await, IncidentalChange);
    }

    #[on(desktop)]
    async fn an_expectation_that_held_before_is_not_met_by_words_that_change_by_themselves(stage) {
        let device = stage.go(LAB, &["Extras", "News"]).await;
        tokio::time::sleep(Duration::from_secs(1)).await;
        failed(device.tap("Dead").expect("id=headline").await, Code::ExpectationFailed, "was there beforehand");
    }

    #[on(desktop)]
    async fn a_screen_that_has_not_changed_costs_one_look_and_one_dump(stage) {
        let device = stage.go(LAB, &[]).await;
        device.screen().await.unwrap();
        let before = stage.desktop().truth();
        for _ in 0..20 {
            device.screen().await.unwrap();
        }
        let after = stage.desktop().truth();
        assert!(after.app_calls - before.app_calls <= CALLS_OF_A_LOOK * 20, "{}", after.app_calls - before.app_calls);
        // The other two sections are renewed now and then.
        assert!(after.window_dumps - before.window_dumps < 3 * 20, "{}", after.window_dumps - before.window_dumps);
    }

    #[on(desktop)]
    async fn waiting_for_a_reaction_takes_few_looks_where_events_would_tell_of_one(stage) {
        let device = stage.go(LAB, &[]).await;
        let before = stage.desktop().truth().app_calls;
        judged(device.tap("Silent toggle").await, UiUnchanged);
        let calls = stage.desktop().truth().app_calls - before;
        assert!(calls <= CALLS_OF_A_LOOK * 15, "{calls}");
    }
}
