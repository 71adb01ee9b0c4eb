//! What a runner has done around each test.

use android_ctl_core::{
    Session,
    catalog::CallOptions,
    system::{DarkMode, Namespace, Rotation},
    test::{AppStart, Test},
};

use crate::*;

const STATE: &str = "settings get global airplane_mode_on; settings get system accelerometer_rotation; cmd uimode night; \
    settings get global window_animation_scale; settings get system font_scale; settings get global own; wm density";

fn session_of(stage: &Stage) -> Session {
    Session::new(stage.phone.clone(), Options::default())
}

scenarios! {
    #[on(memory)]
    async fn settings_are_put_back_by_each_test_and_after_a_kill_by_the_next_run(stage) {
        stage.device.set_animations("0.5").await.unwrap();
        let (options, before) = (CallOptions::default(), stage.sh(STATE).await);
        let session = session_of(&stage);
        let device = session.device().await.unwrap();
        let killed = Test::begin(&session, &options).await.unwrap();
        device.set_dark_mode(DarkMode::On).await.unwrap();
        device.put_setting(Namespace::Global, "own", "fixture").await.unwrap();
        let of_the_fixture = stage.sh(STATE).await;

        let mut test = Test::begin(&session, &options).await.unwrap();
        test.start_app(AppStart::of(SHOP), &options).await.unwrap();
        device.set_rotation(Rotation::Landscape).await.unwrap();
        device.set_density("300").await.unwrap();
        _ = device.set_airplane_mode(true).await;
        for value in ["1.5", "2"] {
            device.put_setting(Namespace::System, "font_scale", value).await.unwrap();
            device.put_setting(Namespace::Global, "own", value).await.unwrap();
        }
        assert_eq!(test.end(&options).await, [""; 0]);
        assert_eq!(stage.sh(STATE).await, of_the_fixture);

        drop(killed);
        Test::begin(&session_of(&stage), &options).await.unwrap();
        assert!(before != of_the_fixture && stage.sh(STATE).await == before);
    }

    #[on(memory)]
    async fn a_test_hears_once_of_its_own_apps_problems_with_their_stacks(stage) {
        let (options, session) = (CallOptions::default(), session_of(&stage));
        let device = session.device().await.unwrap();
        stage.signed_in(&[]).await.tap("Check out").await.unwrap_err();
        let mut test = Test::begin(&session, &options).await.unwrap();
        failed(test.start_app(AppStart::of(SHOP).inferred(true), &options).await, Code::Denied, "nothing was done");
        test.start_app(AppStart::of(SHOP).clear(false), &options).await.unwrap();
        device.open_url("lab://error/react").await.unwrap();
        let found = test.new_problems().await;
        assert!(found.crashes.is_empty() && found.errors.concat().contains("TypeError"), "{found:?}");

        stage.signed_in(&[]).await.tap("Check out").await.unwrap_err();
        let found = test.new_problems().await;
        assert!(found.errors.is_empty() && found.crashes.concat().contains("CartStore.java:17"), "{found:?}");
        assert!(test.new_problems().await.crashes.is_empty());
        let saved = test.save_evidence(&stage.path("failure"), &options).await;
        assert_eq!(saved.iter().filter(|each| each.file.as_ref().is_ok_and(|file| file.exists())).count(), 4);
    }
}
