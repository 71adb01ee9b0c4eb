//! What the virtual phone does not have, or what only the helper's own code can show.

use android_ctl_core::{Code, Verification::*};

use crate::*;

impl Stage {
    pub(crate) fn desktop(&self) -> &Desktop {
        self.desktop.as_ref().unwrap()
    }

    /// Lets this runtime go on meanwhile, so that what was dropped is closed.
    async fn await_state(&self, wanted: &str) {
        tokio::task::yield_now().await;
        self.desktop().await_state(wanted);
    }
}

scenarios! {
    #[on(desktop)]
    async fn a_popup_that_takes_no_focus_is_listed_tapped_and_not_tapped_through(stage) {
        let device = stage.go(LAB, &["Extras"]).await;
        assert!(judged(device.tap("Menu").await, UiChanged).contains("button \"Option 1\""));
        failed(device.tap("Under the menu").timeout(BRIEFLY).await, Code::Covered, "PopupWindow");
        judged(device.tap("Option 1").expect("Option 1 chosen").await, ExpectationMet);
        assert_eq!(stage.inputs(), ["tap menu", "tap option 1"]);
    }

    #[on(desktop)]
    async fn a_snackbar_is_reported_and_tapped_in_time(stage) {
        let device = stage.go(LAB, &["Extras"]).await;
        assert!(judged(device.tap("Delete").await, UiChanged).contains("Message deleted"));
        judged(device.tap("Undo").expect("Restored").await, ExpectationMet);
    }

    #[on(desktop)]
    async fn a_change_with_no_event_is_not_hidden_by_the_cache(stage) {
        let device = stage.go(LAB, &["Extras"]).await;
        judged(device.tap("Next").expect("Screen 3").await, ExpectationMet);
    }

    #[on(desktop)]
    async fn words_that_change_by_themselves_do_not_verify_a_dead_button(stage) {
        stage.go(LAB, &["Extras", "News"]).await;
        // One that has seen the screen before, and one that has not.
        tokio::time::sleep(Duration::from_secs(1)).await;
        for device in [stage.device.clone(), stage.device_with(stage.options()).await] {
            judged(device.tap("Dead").await, IncidentalChange);
        }
    }

    #[on(desktop)]
    async fn a_field_is_filled_only_with_what_a_person_could_type(stage) {
        let device = stage.go(LAB, &["Extras"]).await;
        judged(device.fill("Age", "42").await, TextReadBack);
        stage.inputs();
        judged(device.fill("Age", "5").await, TextReadBack);
        // Some vendors' fields delete one character, and not the selection.
        assert_eq!(stage.inputs(), ["key MOVE_END", "key DEL", "text", "key DEL", "text"]);
        failed(device.fill("Age", "7x").await, Code::TextMismatch, "holds \"7\"");
        failed(device.fill("Country", "Peru").await, Code::TextMismatch, "holds \"\"");
    }

    #[on(desktop)]
    async fn a_sensitive_clip_is_withheld(stage) {
        let device = stage.go(LAB, &["Extras", "Copy password"]).await;
        failed(device.clipboard().await, Code::Unsupported, "marked as sensitive");
        assert!(!judged(device.set_clipboard("canary").secret(true).await, StateReadBack).contains("canary"));
    }

    #[on(desktop)]
    async fn setting_the_clipboard_shows_no_preview_and_suits_samsungs_second_service(stage) {
        let device = stage.go(LAB, &[]).await;
        device.set_clipboard("canary").await.unwrap();
        judged(device.tap("Silent toggle").await, UiUnchanged);
        assert!(!stage.desktop().truth().views.concat().contains("canary"));
        stage.desktop().ask(&["inject", "SamsungClipboard"]);
        judged(device.set_clipboard("again").await, StateReadBack);
    }

    #[on(desktop)]
    async fn a_large_screen_is_fetched_in_batches(stage) {
        let device = stage.go(LAB, &["Extras", "Timing", "Grid"]).await;
        let before = stage.desktop().truth().app_calls;
        assert_eq!(device.screen().await.unwrap().data.elements.len(), 271);
        let calls = stage.desktop().truth().app_calls - before;
        // Before API 33 a client has no say in what is fetched ahead.
        assert!(calls <= if stage.api < 33 { 310 } else { 40 }, "{calls} calls for 306 nodes");
    }

    #[on(desktop)]
    async fn a_new_process_takes_over_what_the_last_one_knew_of_the_screen(stage) {
        let mut looks = Vec::new();
        stage.go(LAB, &[]).await.release_ui().await.unwrap();
        for _ in 0..2 {
            let device = stage.device_with(stage.options().state_folder(stage.path("state"))).await;
            let before = stage.desktop().truth().app_calls;
            device.tap("Inbox").dry_run().await.unwrap();
            looks.push(stage.desktop().truth().app_calls - before);
            device.screen().await.unwrap();
            device.release_ui().await.unwrap();
        }
        // That is what fits into the 150 ms for which any first read waits.
        assert!(looks[1] <= 30, "{looks:?}");
    }

    #[on(desktop)]
    async fn a_stream_of_frames_from_another_process_does_not_take_the_screen_away(stage) {
        let watcher = stage.device_on(RouteChoice::Auto, stage.options()).await;
        let mut frames = watcher.follow_screen().max_size(200).rate(20).stream();
        frames.next().await.unwrap();
        let work = async {
            let device = stage.go(LAB, &[]).await;
            judged(device.tap("Inbox").await, UiChanged);
            let before = stage.desktop().truth().app_calls;
            for _ in 0..10 {
                device.screen().await.unwrap();
            }
            stage.desktop().truth().app_calls - before
        };
        // A helper that had to connect again would look several times for each read.
        tokio::select! {
            calls = work => assert!(calls <= 4 * 10 + 8, "{calls}"),
            () = async { while frames.next().await.is_some() {} } => panic!("the frames ended"),
        }
    }

    #[on(desktop)]
    async fn an_action_reads_the_event_log_once(stage) {
        let device = stage.go(LAB, &[]).await;
        let before = stage.desktop().truth().log_reads;
        judged(device.tap("Inbox").await, UiChanged);
        assert_eq!(stage.desktop().truth().log_reads - before, 1);
    }

    #[on(desktop)]
    async fn an_app_that_is_slow_with_each_key_gets_all_of_a_long_text(stage) {
        let (device, digits) = (stage.go(LAB, &["Extras", "Timing", "Slow keys"]).await, "1234567890".repeat(13));
        judged(device.fill("Digits", &digits).await, TextReadBack);
        assert_eq!(stage.field("digits"), digits);
    }

    #[on(desktop)]
    async fn a_web_page_that_describes_itself_late_is_waited_for(stage) {
        let outcome = stage.go(LAB, &["Extras"]).await.tap("Web page").await.unwrap();
        assert!(outcome.data.text().contains("Late heading") && outcome.evidence.screen_reads == 2, "{}", outcome.data.text());
    }

    #[on(desktop)]
    async fn tree_picture_and_touch_all_use_the_chosen_display(stage) {
        let device = stage.go(LAB, &["Extras", "Cast"]).await;
        let ids: Vec<_> = device.displays().await.unwrap().data.items.iter().map(|display| display.id).collect();
        assert_eq!(ids, [0, 1]);
        let is_red = async || {
            let picture = device.screenshot().max_size(100).await.unwrap().data;
            image::load_from_memory(picture.image.bytes()).unwrap().into_rgb8()[(20, 95)].0 == [255, 0, 0]
        };
        judged(device.use_display(1).await, StateReadBack);
        assert!((stage.api < 34 || is_red().await) && judged(device.screen().await, Observed).contains("Second display"));
        assert_eq!(device.tap("Play").expect("Playing there").await.unwrap().evidence.display, Some(1));
        assert_eq!(stage.inputs(), ["tap play there"]);

        device.use_display(0).await.unwrap();
        assert!(!is_red().await);
        judged(device.tap("Play").expect("Playing here").await, ExpectationMet);
    }

    #[on(desktop)]
    async fn the_slot_is_taken_late_shared_and_given_up(stage) {
        let (first, second) = (&stage.device, stage.device_with(stage.options()).await);
        first.clipboard().await.unwrap();
        assert_eq!(stage.desktop().ask(&["state"]), "helpers 1, slot free, fingers 0, services running");
        for device in [first, &second, first] {
            judged(device.screen().await, Observed);
        }
        assert_eq!(stage.desktop().ask(&["state"]), "helpers 2, slot held, fingers 0, services running");

        let (waited, _) = tokio::try_join!(first.wait_for("Email").timeout_ms(60_000).into_future(), second.tap("Shop").into_future()).unwrap();
        assert_eq!(waited.data.elements.len(), 1);
        second.screen().await.unwrap();
        judged(second.release_ui().await, StateReadBack);
        assert!(stage.desktop().ask(&["state"]).contains("slot free"));

        // A screenshot reads the screen too, so that its points can be checked later.
        second.screenshot().max_size(50).await.unwrap();
        assert!(stage.desktop().ask(&["state"]).contains("slot held"));

        first.screen().await.unwrap();
        judged(stage.device_on(RouteChoice::Shell, stage.options()).await.screen().await, Observed);
        first.screen().await.unwrap();
        first.run_tests(SHOP).await.unwrap_err();
        assert!(stage.desktop().ask(&["state"]).contains("slot free"));
    }

    #[on(desktop)]
    async fn a_helper_frees_the_slot_when_idle_and_ends_with_its_host(stage) {
        let device = stage.device_with(stage.options()).await;
        device.screen().await.unwrap();
        stage.await_state("helpers 1, slot free").await;
        device.screen().await.unwrap();
        drop(device);
        stage.await_state("helpers 0, slot free").await;
        assert_eq!(stage.sh("ls /data/local/tmp | grep -c slot; true").await, "0");
    }

    #[on(desktop)]
    async fn a_host_that_goes_in_mid_gesture_leaves_no_finger_down_and_no_click(stage) {
        let device = stage.go(LAB, &[]).await;
        let finger_is_down = async {
            while !stage.desktop().ask(&["state"]).contains("fingers 1") {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::select! {
            ended = device.long_press("Inbox").duration_ms(60_000).into_future() => panic!("{ended:?}"),
            () = finger_is_down => {}
        }
        stage.await_state("helpers 0, slot free, fingers 0").await;
        stage.assert_untouched();
        judged(device.tap("Inbox").await, UiChanged);
    }
}
