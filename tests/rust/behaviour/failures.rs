use android_ctl_core::{Code, Verification::*, ui::Direction};
use android_ctl_virtual::Fault;

use crate::*;

scenarios! {
    #[on(shell)]
    async fn an_unusable_dump_is_an_error_and_the_next_call_works(stage) {
        for (dump, cause) in [
            (String::new(), "is empty"),
            ("<hierarchy><node text=\"a".to_owned(), "cut off"),
            (format!("<hierarchy>{}", "<node>".repeat(600)), "nested deeper"),
            (format!("<hierarchy>{}", "<n/>".repeat(100_001)), "100000 nodes"),
        ] {
            stage.inject(Fault::Dump(dump));
            failed(stage.device.tap("Shop").await, Code::UnreadableScreen, cause);
            stage.heal();
            assert!(judged(stage.device.screen().await, Observed).contains("Shop"));
        }
        stage.assert_untouched();
    }

    #[on(shell)]
    async fn a_hung_command_is_stopped_and_the_next_call_works(stage) {
        stage.inject(Fault::Hang("uiautomator".into()));
        failed(stage.device.screen().timeout(BRIEFLY).await, Code::Timeout, "uiautomator dump");
        judged(stage.device.press_key("tab").timeout(BRIEFLY).await, StateUnreadable);
        stage.heal();
        stage.inject(Fault::Hang("input".into()));
        failed(stage.device.tap("Shop").timeout(BRIEFLY).await, Code::Timeout, "effect is unknown");
        stage.heal();
        judged(stage.device.tap("Shop").await, UiChanged);
        assert_eq!(stage.inputs(), ["key TAB", "tap shop"]);
    }

    #[on(all)]
    async fn a_vendors_input_block_is_named_and_reading_still_works(stage) {
        stage.inject(Fault::InputBlocked);
        let error = failed(stage.device.press_key("enter").await, Code::InputBlocked, "INJECT_EVENTS");
        assert!(error.hint().unwrap().contains("USB debugging (Security settings)"));
        judged(stage.device.screen().await, Observed);
    }

    #[on(all)]
    async fn another_automation_client_is_named(stage) {
        stage.inject(Fault::AutomationBusy);
        failed(stage.device.tap("Shop").await, Code::Busy, "another UiAutomation client holds the device; Appium is running");
        failed(stage.device.release_ui().await, Code::Busy, "Appium");
        judged(stage.device.press_key("tab").await, StateUnreadable);
        // Up to API 33 the real helper has no other way to a picture.
        let needs_the_slot = stage.desktop.is_some() && stage.api < 34;
        let refusal = stage.device.screenshot().max_size(50).await.err().map(|error| error.code());
        assert_eq!(refusal, needs_the_slot.then_some(Code::Busy));
        assert_eq!(stage.device.foreground_app().await.unwrap().data.package, "com.android.launcher3");
        stage.heal();
        assert_eq!(stage.device.screen().await.unwrap().evidence.route, Some(stage.route.to_string()));
    }

    #[on(shell)]
    async fn a_screen_that_never_settles_is_an_error_but_points_still_work(stage) {
        let device = stage.go("com.example.clock", &["Stopwatch"]).await;
        failed(device.tap("Pause").await, Code::UnreadableScreen, "never stopped changing");
        failed(device.wait_for("Pause").gone(true).timeout_ms(0).await, Code::Timeout, "never stopped changing");
        assert!(judged(device.tap("540,450").await, StateUnreadable).contains("\"Paused\""));
        assert_eq!(stage.inputs(), ["tap pause"]);
    }

    async fn a_dark_or_locked_screen_is_named_and_can_be_opened(stage) {
        let device = stage.go(SHOP, &[]).await;
        judged(device.press_key("sleep").await, StateReadBack);
        failed(device.tap("Sign in").await, Code::Locked, "screen is off");
        failed(device.tap("5,500").await, Code::Locked, "screen is off");
        failed(device.screenshot().await, Code::Locked, "screen is off");
        judged(device.press_key("wakeup").await, StateReadBack);
        failed(device.tap("Sign in").await, Code::Locked, "locked");
        assert!(judged(device.launch_app(SHOP).await, OtherAppInFront).contains("locked"));
        judged(device.swipe(Direction::Up).expect("Sign in").await, ExpectationMet);
        assert_eq!(stage.inputs(), ["key SLEEP", "key WAKEUP"]);
    }
}

#[tokio::test]
async fn input_in_flight_when_the_link_breaks_is_not_sent_again() {
    let stage = Stage::new().await;
    stage.inject(Fault::UnplugDuringInput);
    failed(stage.device.tap("Shop").await, Code::Disconnected, "effect is unknown");
    let unsent = failed(stage.device.tap("Shop").await, Code::NoDevice, "unplugged");
    assert_eq!(unsent.details()["sent"], false);
    stage.heal();
    assert_eq!(stage.device.screen().await.unwrap().data.package, SHOP);
    assert_eq!(stage.inputs(), ["tap shop"]);
}

#[tokio::test(start_paused = true)]
async fn a_halt_or_a_failing_disk_after_input_says_that_it_may_have_been_sent() {
    for is_halted in [true, false] {
        let stage = Stage::new().await;
        let state = stage.path("state");
        let session =
            Session::new(stage.phone.clone(), Options::default().state_folder(&state).route(RouteChoice::Shell));
        let device = session.device().await.unwrap();
        device.screen().await.unwrap();
        let spoil = async {
            while stage.inputs().is_empty() {
                tokio::task::yield_now().await;
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            let mut files =
                fs::read_dir(state.join("devices")).unwrap().map(|folder| folder.unwrap().path().join("refs.json"));
            let refs = files.find(|file| file.exists()).unwrap();
            if is_halted {
                fs::write(state.join("halted"), "")
            } else {
                fs::remove_file(&refs).and_then(|()| fs::create_dir(refs))
            }
            .unwrap();
        };
        let (result, ()) = tokio::join!(device.tap("Shop").expect("Never").into_future(), spoil);
        failed(result, if is_halted { Code::Denied } else { Code::Io }, "may have been carried out");
    }
}
