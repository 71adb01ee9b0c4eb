use android_ctl_core::{Code, Verification::*, ui::Direction};

use crate::*;

scenarios! {
    #[on(all)]
    async fn each_gesture_is_recognised_as_itself(stage) {
        let device = stage.go(LAB, &["Gestures"]).await;
        judged(device.double_tap("Card").expect("Double tapped").await, ExpectationMet);
        judged(device.long_press("Card").expect("Held").await, ExpectationMet);
        judged(device.swipe(Direction::Left).target("Card").expect("Swiped").await, ExpectationMet);
        judged(device.drag("Card", "Bin").expect("Dropped").await, ExpectationMet);
        judged(device.swipe(Direction::Right).target("Card").await, UiUnchanged);
        assert_eq!(stage.inputs(), ["tap card", "tap card", "long-press card", "swipe card", "drop bin", "swipe nothing"]);
    }

    #[on(all)]
    async fn a_scroll_goes_as_far_as_asked_and_does_not_fling(stage) {
        let device = stage.signed_in(&["Products"]).await;
        let top = async || device.read_element("Item 12").await.unwrap().data.bounds.top;
        let before = top().await;
        let text = judged(device.scroll().pixels(900).await, UiChanged);
        let moved = before - top().await;
        assert!((850..=950).contains(&moved), "{moved}");
        assert!(text.contains(&format!("moved {moved} px")), "{text}");
    }

    #[on(all)]
    async fn scrolling_until_a_row_shows_skips_none_and_leaves_it_whole(stage) {
        let device = stage.signed_in(&["Products"]).await;
        for (row, direction) in [(37, Direction::Down), (100, Direction::Down), (50, Direction::Up), (49, Direction::Up)] {
            let outcome = device.scroll().until(format!("Item {row}")).direction(direction).await.unwrap();
            let element = outcome.data.element.unwrap();
            assert_eq!((outcome.verification, element.bounds.bottom - element.bounds.top), (StateReadBack, 150), "{row}");
            stage.inputs();
            device.tap(element.reference.unwrap()).await.unwrap();
            assert_eq!(stage.inputs(), [format!("tap item {row}")]);
            device.press_key("back").await.unwrap();
        }
    }

    #[on(all)]
    async fn the_end_of_a_list_is_reported(stage) {
        let device = stage.signed_in(&["Products"]).await;
        let at_top = device.scroll().direction(Direction::Up).await.unwrap();
        assert!(!at_top.verified && at_top.hint.unwrap().contains("nothing further up"));
        failed(device.scroll().until("Item 101").await, Code::NotFound, "no further down");
        assert_eq!(device.find_all("Item 100").await.unwrap().data.elements.len(), 1);
    }

    #[on(all)]
    async fn a_swipe_flings_and_a_plain_drag_follows_its_ends(stage) {
        let device = stage.signed_in(&["Products"]).await;
        judged(device.drag("540,1500", "540,1200").hold(false).await, UiChanged);
        judged(device.swipe(Direction::Up).await, UiChanged);
        assert_eq!(device.find_all("Item 16").await.unwrap().data.elements, []);
    }
}
