//! What only the helper route can do.

use android_ctl_core::{Code, News, Policy, Role, Verification::*, ui::NoticeKind};

use crate::*;

const UNICODE: &str = "שלום! 你好 é 😀";

scenarios! {
    #[on(helper, desktop)]
    async fn any_text_is_typed_and_the_clipboard_is_left_alone(stage) {
        let device = stage.go(LAB, &["Fields"]).await;
        judged(device.set_clipboard("mine").await, StateReadBack);
        judged(device.fill("id=address", UNICODE).await, TextReadBack);
        assert_eq!(stage.field("address"), UNICODE);
        judged(device.type_text(".").target("id=address").await, TextReadBack);
        // To the right edge, where this text starts.
        device.press_key("move_end").await.unwrap();
        for text in ["ü", "x"] {
            judged(device.type_text(text).await, TextReadBack);
        }
        assert_eq!(stage.field("address"), format!("üx{UNICODE}."));
        judged(device.fill("id=notes", "one\n\ttwo").await, TextReadBack);
        assert_eq!(device.clipboard().await.unwrap().data.text.unwrap(), "mine");
    }

    #[on(helper)]
    async fn keys_can_replace_a_short_text_that_runs_from_right_to_left(stage) {
        stage.go(SHOP, &[]).await.fill("id=email", "שלום").await.unwrap();
        judged(stage.device_on(RouteChoice::Shell, stage.options()).await.fill("id=email", "a@b").await, TextReadBack);
    }

    #[on(helper, desktop)]
    async fn a_password_takes_any_text_but_is_never_overwritten_with_its_mask(stage) {
        let device = stage.go(SHOP, &[]).await;
        judged(device.fill("id=password", "pässword").await, LengthReadBack);
        failed(device.type_text("é").await, Code::Unsupported, "nothing was typed");
        assert_eq!(stage.field("password").chars().count(), 8);
    }

    #[on(helper, desktop)]
    async fn a_screen_that_never_settles_is_read_marked_and_tapped(stage) {
        let device = stage.go("com.example.clock", &["Stopwatch"]).await;
        let screen = device.screen().await.unwrap().data;
        assert!(screen.outline.contains("button \"Pause\"") && screen.notices[0].kind == NoticeKind::Unsettled);
        assert!(judged(device.tap("Stopwatch").await, IncidentalChange).contains("has not settled"));
        let paused = judged(device.tap("Pause").await, UiChanged);
        assert!(paused.contains("Resume") && !paused.contains("settled"), "{paused}");
        assert_eq!(stage.inputs(), ["tap nothing", "tap pause"]);
    }

    #[on(helper, desktop)]
    async fn a_toast_can_be_expected_and_not_touched(stage) {
        let device = stage.signed_in(&[]).await;
        judged(device.tap("Save").expect("role=toast text=Saved").await, ExpectationMet);
        failed(device.tap("Saved").timeout(Duration::ZERO).await, Code::Disabled, "takes no input");
        judged(device.wait_for("Saved").gone(true).await, Observed);
    }

    #[on(helper, desktop)]
    async fn a_pinch_zooms_either_way(stage) {
        let device = stage.go(LAB, &["Gestures"]).await;
        judged(device.find("Map").pinch(2.0).expect("Zoomed in").await, ExpectationMet);
        judged(device.pinch(0.5).target("Map").expect("Zoomed out").await, ExpectationMet);
        failed(device.pinch(1.0).await, Code::InvalidInput, "from 0.1 to 10");
        failed(device.pinch(2.0).target("3,3").await, Code::OffScreen, "no room");
        assert_eq!(stage.inputs(), ["pinch map"; 2]);
    }

    #[on(helper, desktop)]
    async fn the_keyboard_and_the_bars_are_read_only_on_request_and_have_no_refs(stage) {
        let device = stage.go(SHOP, &[]).await;
        assert!(judged(device.tap("id=email").await, UiChanged).contains("the keyboard is showing"));
        let (plain, all) = (device.screen().await.unwrap().data, device.screen().all_windows(true).await.unwrap().data);
        let others: Vec<_> = all.elements.iter().filter(|element| element.package != SHOP).collect();
        assert!(plain.elements.iter().all(|element| element.package == SHOP) && all.outline.starts_with(&plain.outline));
        assert!(others.iter().all(|element| element.reference.is_none()));
        assert!(others.iter().any(|element| element.text.contains("9:41")), "{}", all.outline);
        assert!(others.iter().any(|element| element.package.contains("inputmethod")), "{}", all.outline);

        let scoped = stage.device_with(stage.options().policy(Policy::default().only_apps([SHOP]))).await;
        assert!(scoped.screen().all_windows(true).await.unwrap().data.elements.iter().all(|element| element.package == SHOP));
    }

    #[on(helper, desktop)]
    async fn apps_are_found_by_the_name_that_a_person_sees(stage) {
        let apps = stage.device.list_apps().labels(true).search("SHOP").await.unwrap().data.items;
        assert!(apps.iter().any(|app| (&*app.package, app.label.as_deref()) == (SHOP, Some("Shop"))), "{apps:?}");
    }

    #[on(helper, desktop)]
    async fn a_crash_is_seen_without_a_process_for_the_log(stage) {
        let (device, crash) = (stage.signed_in(&[]).await, "com.example.shop has crashed with java.lang.");
        let error = failed(device.tap("Check out").await, Code::AppFailed, crash);
        assert!(!format!("{error:?}").contains("canary"), "{error}");
        failed(device.wait_for("Error").gone(true).await, Code::AppFailed, crash);
    }

    #[on(all)]
    async fn frames_come_when_the_screen_changes(stage) {
        let device = stage.go(SHOP, &[]).await;
        let mut frames = device.follow_screen().max_size(200).stream();
        let mut next = async || match frames.next().await.unwrap().news {
            News::Frame(frame) => (frame.number, image::load_from_memory(frame.image.bytes()).unwrap().height()),
            other => panic!("{other:?}"),
        };
        assert_eq!(next().await, (1, 200));
        device.press_key("home").await.unwrap();
        assert_eq!(next().await, (2, 200));
        frames.finish();
        assert_eq!(frames.outcome().await.unwrap().data.changed, 2);
    }

    #[on(helper)]
    async fn an_overlay_is_in_the_outline_and_can_be_tapped(stage) {
        let device = stage.go(SHOP, &[]).await;
        stage.inject(Fault::Overlay);
        assert_eq!(device.read_element("New message").await.unwrap().data.role, Role::Button);
        device.tap("New message").await.unwrap();
        assert_eq!(stage.inputs(), ["tap overlay"]);
        let scoped = stage.device_with(stage.options().policy(Policy::default().only_apps([SHOP]))).await;
        assert!(!judged(scoped.screen().await, Observed).contains("New message"));
    }

    #[on(helper)]
    async fn a_locked_clipboard_is_not_called_empty_and_an_ignored_copy_is_found_out(stage) {
        assert_eq!(stage.device.clipboard().await.unwrap().data.text, None);
        failed(stage.ignoring("set-clipboard").set_clipboard("x").await, Code::NotApplied, "does not hold");
        stage.device.lock().await.unwrap();
        failed(stage.device.clipboard().await, Code::Locked, "locked");
    }

    #[on(shell)]
    async fn what_needs_the_helper_says_so_and_sends_nothing(stage) {
        let device = stage.go(LAB, &["Gestures"]).await;
        failed(device.pinch(2.0).await, Code::Unsupported, "needs the helper");
        failed(device.clipboard().await, Code::Unsupported, "needs the helper");
        failed(device.screen().all_windows(true).await, Code::Unsupported, "needs the helper");
        failed(device.use_display(4).await, Code::NotFound, "no display 4");
        stage.assert_untouched();
        assert!(!stage.phone.take_commands().unwrap().iter().any(|command| command.contains("helper")));
    }
}

#[tokio::test]
async fn web_pages_are_listed_and_forwarded_only_on_request() {
    let device = Stage::new().await.device;
    assert_eq!(judged(device.webviews().await, Observed), "found no page with WebView debugging on");
    failed(device.webviews().forward(true).await, Code::NotFound, "debugging");
    device.open_url("https://example.com/a").await.unwrap();
    let view = device.webviews().await.unwrap().data.items.remove(0);
    assert_eq!((view.package.unwrap(), view.endpoint), ("com.example.browser".into(), None));
    assert_eq!(view.pages.unwrap().pop().unwrap().url, "https://example.com/a");
    for _ in 0..2 {
        assert!(judged(device.webviews().forward(true).await, StateReadBack).contains("http://127.0.0.1:"));
    }
    assert_eq!(device.list_ports().await.unwrap().data.total, 1);
}
