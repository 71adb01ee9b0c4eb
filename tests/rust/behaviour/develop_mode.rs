//! The mode `develop`: whose app it is, and when settings come back.

use android_ctl_core::{Policy, Safety, Verification::*, config::Config, system::DarkMode, ui::PermissionAnswer};
use android_ctl_tests::apk::Apk;

use crate::*;

fn developing(stage: &Stage, package: &str) -> Session {
    let mut config = Config::default();
    config.set("package", package, "the test").unwrap();
    let policy = Policy::agent(stage.path("out")).project(stage.path("")).safety(Safety::Develop);
    stage.session_with(Options::default().config(config).policy(policy).state_folder(stage.path("state")))
}

#[track_caller]
fn asks<T: Debug>(result: Result<T>) {
    failed(result, Code::ApprovalRequired, "");
}

scenarios! {
    #[on(memory)]
    async fn only_the_projects_own_debuggable_app_is_changed_unasked(stage) {
        let session = developing(&stage, LAB);
        let device = session.device().await.unwrap();
        judged(device.write_file("files/a", "a").package(LAB).await, StateReadBack);
        device.open_url("lab://react").await.unwrap();
        asks(device.write_file("/data/local/tmp/a", "a").package(LAB).await);
        asks(device.grant(SHOP, "CAMERA").await);
        asks(device.open_url("shop://products").await);
        asks(device.clear_data(LAB).await);
        asks(device.start_activity().component("com.example.lab/.LabActivity").flags(1).await);
        asks(device.install(stage.file("a.apk", Apk::new(LAB).version(99, "9").target_sdk(34).bytes())).await);
        stage.signed_in(&["Scan a code"]).await;
        asks(device.answer_permission(PermissionAnswer::Allow).await);

        for (package, op) in [("com.example.clock", "CAMERA"), (SETTINGS, "CAMERA"), ("com.termux", "CAMERA")] {
            let session = developing(&stage, package);
            asks(session.device().await.unwrap().set_app_op(package, op, android_ctl_core::apps::AppOpMode::Allow).await);
        }
    }

    #[on(auto)]
    async fn settings_come_back_with_the_last_connection_and_a_halt_only_puts_that_off(stage) {
        let (first, second) = (developing(&stage, SHOP), developing(&stage, SHOP));
        let before = stage.sh("cmd uimode night; settings get system font_scale").await;
        let is_back = async || stage.sh("cmd uimode night; settings get system font_scale").await == before;
        first.device().await.unwrap().set_dark_mode(DarkMode::On).await.unwrap();
        second.device().await.unwrap().set_font_scale(1.5).await.unwrap();
        first.close().await;
        assert!(stage.sh("cmd uimode night").await.ends_with("yes"));

        let operator = stage.session_with(Options::default().state_folder(stage.path("state")));
        operator.halt().await.unwrap();
        second.close().await;
        assert!(!is_back().await);
        operator.resume().await.unwrap();
        developing(&stage, SHOP).device().await.unwrap().battery().await.unwrap();
        assert!(is_back().await);
    }
}
