//! The part that needs none of the virtual phone's apps, and so can run on a real one. It changes no setting.

use android_ctl_core::Verification::*;

use crate::*;

async fn tour(device: &Device) {
    device.press_key("home").await.unwrap();
    judged(device.launch_app(SETTINGS).await, StateReadBack);
    assert_eq!(device.foreground_app().await.unwrap().data.package, SETTINGS);

    let screen = device.screen().await.unwrap().data;
    let control =
        screen.elements.iter().find(|element| element.role.is_control() && !element.labels.is_empty()).unwrap();
    let reference = control.reference.as_ref().unwrap();
    assert_eq!(device.read_element(reference).await.unwrap().data.labels, control.labels);
    assert!(device.tap(reference).dry_run().await.unwrap().data.commands[0].contains(" tap "));
    assert_eq!(device.screenshot().await.unwrap().data.area.right, screen.size.width);

    judged(device.hide_keyboard().await, StateReadBack);
    judged(device.press_key("home").await, UiChanged);
    failed(device.tap(reference).await, Code::StaleRef, reference);
}

scenarios! {
    #[on(all)]
    async fn settings_can_be_opened_read_and_left(stage) {
        tour(&stage.device).await;
    }
}

#[tokio::test]
#[ignore = "needs an unlocked phone, named by ANDROID_CTL_TEST_DEVICE"]
async fn on_a_real_device() {
    let serial = std::env::var("ANDROID_CTL_TEST_DEVICE").expect("ANDROID_CTL_TEST_DEVICE must name a phone");
    for route in [RouteChoice::Helper, RouteChoice::Shell] {
        println!("the {route} route");
        tour(&Device::connect_with(Some(&serial), Options::default().route(route)).await.unwrap()).await;
    }
}
