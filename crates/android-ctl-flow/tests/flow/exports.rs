//! From a session to a flow. The other languages are run by the packages' suite.

use android_ctl_virtual::Fault;
use serde_json::json;

use crate::{CANARY, SHOP, Stage};

#[tokio::test(start_paused = true)]
async fn refs_and_points_become_selectors_effects_become_assertions_and_failed_tries_go() {
    let stage = Stage::new();
    stage.device().launch_app(SHOP).await.unwrap();
    let device = stage.recording(&stage.recorder());
    let element = async |selector: &str| device.read_element(selector).await.unwrap().data;
    let by_ref = async |selector: &str| element(selector).await.reference.unwrap();
    device.fill(by_ref("Email").await, "typo").await.unwrap();
    device.fill(by_ref("Password").await, "wrong").await.unwrap();
    device.fill(by_ref("id=email").await, "ann@${example}.com").await.unwrap();
    device.fill(by_ref("id=password").await, CANARY).await.unwrap();
    device.tap("Log in").await.unwrap_err();
    device.tap(by_ref("Sign in").await).await.unwrap();
    device.tap("Rate us").await.unwrap();
    device.tap(element("Offers").await.bounds.center()).await.unwrap();
    let products = element("Products").await.bounds.center();
    device.tap("").x(f64::from(products.x)).y(f64::from(products.y)).expect("Goodbye").await.unwrap_err();
    device.scroll().until("Item 30").await.unwrap();
    device.tap(by_ref("Item 30").await).expect("Add to basket").await.unwrap();
    device.wait_for(by_ref("id=price").await).await.unwrap();

    let flow = stage.text("export_session", json!({"name": "Buy: one"})).await;
    let expected = r#"# Event 16 (tap) has lost its `expect`, which failed.
# It needs ANDROID_CTL_SECRET_PASSWORD in the environment.
name: "Buy: one"
---
- launch_app: com.example.shop
- fill:
    target: id=email
    text: "ann@\\${example}.com"
- fill:
    target: id=password
    text: ${PASSWORD}
- tap: id=sign_in
- expect_element: id=account
- tap: id=offers
- expect_element:
    target: id=offers
    state: checked
    negated: true
- tap: id=products
- scroll:
    until: Item 30
    direction: down
- tap:
    target: Item 30
    expect: Add to basket
- wait_for: id=price"#;
    assert_eq!(flow, expected);

    for fault in [None, Some(Fault::ShopAdvertises)] {
        let fresh = Stage::new();
        fault.into_iter().for_each(|fault| fresh.phone.inject(fault).unwrap());
        fresh.passes(&flow).await;
        assert_eq!(fresh.phone.field_text("email").unwrap(), "ann@${example}.com");
    }
    let broken = Stage::new();
    broken.phone.inject(Fault::ShopIsBroken).unwrap();
    broken.fails(&flow, 13, "id=account").await;
}

#[tokio::test(start_paused = true)]
async fn a_session_that_only_read_is_no_test() {
    let stage = Stage::new();
    drop(stage.recording(&stage.recorder()).screen().await);
    assert!(stage.text("export_session", json!({})).await.contains("nothing that a test could repeat"));
}

#[tokio::test(start_paused = true)]
async fn a_session_is_read_and_exported_with_types() {
    use android_ctl_flow::{ExportSession, Language, ListSessions, SessionEventKind, SessionEvents, SessionState};

    let stage = Stage::new();
    let id = stage.passes("- launchApp: com.example.shop").await.result.session.unwrap();
    let session = stage.session();

    let list = session.call(ListSessions::new().limit(1)).await.unwrap().data;
    assert_eq!((&list.items[0].id, list.items[0].state), (&id, SessionState::Ended));
    let page = session.call(SessionEvents::new().id(&id).kind(SessionEventKind::Step)).await.unwrap().data;
    assert!(!page.events.is_empty() && page.events.iter().all(|event| event.kind == "step"));
    let test = session.call(ExportSession::new().to(Language::Pytest).name("start")).await.unwrap().data;
    assert!(test.source.contains("def test_start("), "{}", test.source);
}
