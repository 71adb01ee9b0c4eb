use android_ctl_core::{Code, Risk, Verification::*};

use crate::*;

scenarios! {
    async fn an_app_is_launched_and_comes_back_as_it_was_left(stage) {
        let device = stage.go(LAB, &["Gestures"]).await;
        judged(device.press_key("home").await, UiChanged);
        judged(device.launch_app(LAB).expect("Bin").await, StateReadBack);
        let front = device.foreground_app().await.unwrap().data;
        assert_eq!((front.package.as_str(), front.activity.as_str()), (LAB, "com.example.lab.GesturesActivity"));
    }

    async fn a_missing_app_is_an_error_though_android_exits_with_zero(stage) {
        failed(stage.device.launch_app("com.example.absent").await, Code::NotFound, "not installed");
        failed(stage.device.launch_app("--user").await, Code::NotFound, "--user");
        failed(stage.device.open_url("geo:0,0").await, Code::NotFound, "no app");
        failed(stage.device.open_url("https://example.com").package(SHOP).await, Code::NotFound, "no app");
        failed(stage.device.open_url("example.com/a:b").await, Code::InvalidInput, "no scheme");
    }

    async fn a_link_arrives_whole(stage) {
        let opened = stage.device.open_url("HTTPS://example.com/?a=1&b='2';c=$(id)").await.unwrap();
        assert_eq!((opened.verification, opened.risk), (UiChanged, Risk::Interact));
        assert!(opened.data.text().ends_with("\"https://example.com/?a=1&b='2';c=$(id)\""));
        let deep = stage.device.open_url("shop://products").expect("Item 1").await.unwrap();
        assert_eq!((deep.verification, deep.risk), (ExpectationMet, Risk::Modify));
    }
}
