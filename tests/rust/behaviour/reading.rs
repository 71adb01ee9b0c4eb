use android_ctl_core::{Code, Role, Verification::*};

use crate::*;

scenarios! {
    #[on(all)]
    async fn the_outline_can_be_whole_or_controls_or_one_subtree(stage) {
        let device = stage.go(LAB, &["Inbox"]).await;
        let without_refs = |outline: String| outline.replace(char::is_numeric, "");
        let whole = "com.example.lab x\ne \"Inbox\"\ne button \"Fetch mail\"\ne \"Bob\"\ne button \"Delete\"\ne \"Ann\"\ne button \"Delete\"";
        let screen = device.screen().await.unwrap().data;
        assert_eq!((screen.size.to_string(), without_refs(screen.outline)), ("1080x2400".into(), whole.into()));
        let controls = device.screen().controls_only(true).await.unwrap().data.elements;
        assert_eq!(controls.iter().map(|element| element.role).collect::<Vec<_>>(), [Role::Button; 3]);
        let row = device.screen().target("id=row has=Ann").await.unwrap().data.outline;
        assert_eq!(without_refs(row), "com.example.lab x\ne \"Ann\"\ne button \"Delete\"");
        stage.assert_untouched();
    }

    #[on(all)]
    async fn elements_are_found_and_read(stage) {
        let device = stage.signed_in(&[]).await;
        let offers = device.read_element("role=switch text=Offers").await.unwrap().data;
        assert_eq!((offers.checked, offers.id.as_deref()), (Some(true), Some("com.example.shop:id/offers")));
        assert_eq!(device.find_all("role=switch").await.unwrap().data.elements.len(), 2);
        assert_eq!(device.find_all("Nothing").await.unwrap().data.elements, []);
    }

    #[on(all)]
    async fn waiting_ends_when_something_comes_or_goes(stage) {
        let device = stage.go(LAB, &["Load"]).await;
        judged(device.wait_for("Loading").gone(true).await, Observed);
        assert!(judged(device.wait_for("Report").await, Observed).ends_with("button \"Report\""));
        failed(device.wait_for("Sheet").timeout_ms(100).await, Code::Timeout, "did not appear within 100");
        failed(device.wait_for("Report").gone(true).timeout(BRIEFLY).await, Code::Timeout, "did not go");
    }

    #[on(all)]
    async fn a_wait_lets_another_call_act(stage) {
        let device = stage.go(LAB, &[]).await;
        let (waited, _) = tokio::try_join!(device.wait_for("Bin").timeout_ms(60_000).into_future(), device.tap("Gestures").into_future()).unwrap();
        assert_eq!(waited.data.elements[0].labels, ["Bin"]);
    }
}
