//! What a developer does to an app: names, reloads, error boxes, stored values, calls, pushes and profiles.

use android_ctl_core::Verification::*;

use crate::*;

async fn in_react<'a>(stage: &'a Stage, buttons: &[&str]) -> &'a Device {
    stage.device.open_url("lab://react").await.unwrap();
    stage.go(LAB, buttons).await
}

scenarios! {
    #[on(auto)]
    async fn an_app_is_opened_by_its_name(stage) {
        judged(stage.device.launch_app("shop").await, StateReadBack);
        assert_eq!(stage.device.foreground_app().await.unwrap().data.package, SHOP);
        let near = failed(stage.device.launch_app("Shopp").await, Code::NotFound, "no app is named");
        assert_eq!(near.hint().unwrap(), r#"did you mean "Shop" (com.example.shop)?"#);
        let near = failed(stage.device.launch_app("com.example.shopp").await, Code::NotFound, "");
        assert!(near.hint().unwrap().contains("com.example.shop?"), "{near:?}");
        let without_helper = stage.device_on(RouteChoice::Shell, stage.options()).await;
        assert!(failed(without_helper.launch_app("Lab").await, Code::NotFound, "helper").hint().unwrap().contains(LAB));
    }

    #[on(auto)]
    async fn an_app_in_front_is_left_before_its_process_is_ended(stage) {
        let device = stage.signed_in(&[]).await;
        failed(stage.ignoring("kill").stop_app(SHOP).gently(true).timeout(BRIEFLY).await, Code::NotApplied, "running");
        stage.heal();
        stage.go(SHOP, &[]).await;
        judged(device.stop_app(SHOP).gently(true).await, StateReadBack);
        assert_eq!(stage.inputs(), ["key HOME"]);
        judged(device.launch_app(SHOP).expect("Welcome").await, StateReadBack);
        assert!(stage.sh("ps -A").await.contains(SHOP));
    }

    #[on(auto)]
    async fn react_native_is_reloaded_and_its_menu_opened(stage) {
        let device = stage.go(LAB, &[]).await;
        failed(device.reload_app(LAB).await, Code::Unsupported, "not listening");
        failed(device.dev_menu().timeout(BRIEFLY).await, Code::NotApplied, "no developer menu");
        in_react(&stage, &[]).await;
        judged(device.reload_app(LAB).await, StateReadBack);
        judged(stage.ignoring("broadcast").reload_app(LAB).timeout(BRIEFLY).await, StateUnreadable);
        stage.heal();
        for _ in 0..2 {
            assert!(judged(device.dev_menu().await, StateReadBack).contains("developer menu"));
        }
        assert_eq!(stage.inputs(), ["key MENU"]);
    }

    #[on(auto)]
    async fn an_error_box_is_read_and_dismissed(stage) {
        let device = in_react(&stage, &[]).await;
        assert_eq!(judged(device.error_box().dismiss(true).await, Observed), "no error box is showing");
        stage.go(LAB, &["Throw twice"]).await;
        let error = device.error_box().await.unwrap().data;
        assert_eq!((error.title.unwrap(), error.details, error.showing), ("Render Error".into(), vec!["Basket.tsx (12:9)".into()], 2));
        stage.assert_untouched();
        assert!(!stage.only_fault(Fault::AppIgnoresInput).error_box().dismiss(true).await.unwrap().verified);
        stage.heal();
        for left in [1, 0] {
            let error = device.error_box().dismiss(true).await.unwrap().data;
            assert!(error.dismissed && error.showing == left && error.message.unwrap().ends_with(&format!("item {}", left + 1)));
        }
        stage.go(LAB, &["Lose the bundle"]).await;
        assert!(judged(device.error_box().dismiss(true).await, StateReadBack).contains("Unable to load script."));
        assert_eq!(stage.inputs(), ["tap rn_redbox_dismiss_button"]);
    }

    #[on(auto)]
    async fn http_calls_are_one_apps_own(stage) {
        let device = in_react(&stage, &["Fetch"]).await;
        let calls = device.http_calls(LAB).await.unwrap().data.items;
        let rows: Vec<_> = calls.iter().map(|call| (call.method.as_deref(), call.status, call.error.is_some())).collect();
        assert_eq!(rows, [(Some("GET"), Some(200), false), (Some("POST"), None, true)]);
        assert_eq!(device.http_calls(LAB).search("pay").await.unwrap().data.total, 1);
        let none = device.http_calls(SHOP).await.unwrap();
        assert!(none.data.items.is_empty() && none.hint.unwrap().contains("OkHttp"));
        failed(device.http_calls("a.b").await, Code::NotFound, "a.b");
    }

    #[on(auto)]
    async fn preferences_are_listed_and_a_damaged_file_is_named(stage) {
        let device = stage.go(SHOP, &[]).await;
        device.write_file("shared_prefs/cut.xml", "<map><int name=").package(SHOP).await.unwrap();
        let listed = device.preferences(SHOP).await.unwrap();
        let [only] = &listed.data.items[..] else { panic!("{listed:?}") };
        assert_eq!([&only.file, &only.key, &only.kind, &only.value], ["session", "welcomed", "boolean", "true"]);
        assert!(listed.hint.unwrap().ends_with("cut.xml"));
        assert_eq!(device.preferences(LAB).await.unwrap().data.total, 0);
        failed(device.preferences("com.example.clock").await, Code::NotPermitted, "debuggable");
    }

    #[on(auto)]
    async fn a_push_message_is_verified_by_its_receiver(stage) {
        let device = &stage.device;
        device.stop_app(SHOP).await.unwrap();
        judged(device.send_push(SHOP).title("It's -here; $x").data(["id=7"]).await, StateReadBack);
        assert!(stage.sh("logcat -d").await.contains("A push message has come"));
        judged(device.send_push(LAB).body("a").await, Unobservable);
        failed(device.send_push("com.example.clock").body("a").await, Code::NotPermitted, "not debuggable");
        failed(device.send_push(SHOP).await, Code::InvalidInput, "needs");
        failed(device.send_push(SHOP).data(["a"]).await, Code::InvalidInput, "key=value");
    }

    #[on(auto)]
    async fn a_heap_dump_and_a_trace_arrive_whole_or_not_at_all(stage) {
        let (device, out) = (&stage.device, |name| stage.path(name));
        failed(device.heap_dump(SHOP).out(out("a.hprof")).await, Code::NotFound, "not running");
        stage.go("com.example.clock", &[]).await;
        assert!(device.heap_dump("com.example.clock").out(out("a.hprof")).await.unwrap_err().message().contains("not debuggable"));
        stage.go(SHOP, &[]).await;
        failed(stage.only_fault(Fault::FullDisk).heap_dump(SHOP).out(out("a.hprof")).timeout(BRIEFLY).await, Code::NotApplied, "did not finish");
        if stage.api >= 29 {
            failed(device.system_trace().seconds(1).out(out("a.pftrace")).await, Code::CommandFailed, "cut off");
        }
        stage.heal();
        judged(device.heap_dump(SHOP).out(out("heap.hprof")).await, Observed);
        assert!(!out("a.hprof").exists() && !out("a.pftrace").exists() && fs::read(out("heap.hprof")).unwrap().starts_with(b"JAVA PROFILE"));

        failed(device.system_trace().categories(["-o"]).await, Code::InvalidInput, "category");
        let trace = device.system_trace().seconds(1).package(SHOP).out(out("b.pftrace")).await;
        if stage.api < 29 {
            failed(trace, Code::Unsupported, "a system trace");
        } else {
            judged(trace, Observed);
            device.tidied().await;
            assert_eq!(device.list_files("/data/misc/perfetto-traces").await.unwrap().data.total, 0);
        }
    }

    #[on(memory)]
    async fn positions_are_in_the_outline_on_request(stage) {
        let device = stage.go(SHOP, &[]).await;
        let bounds = device.read_element("Sign in").await.unwrap().data.bounds.to_string();
        assert!(device.screen().positions(true).await.unwrap().data.outline.contains(&format!("\"Sign in\" {bounds}")));
        assert!(!device.screen().await.unwrap().data.outline.contains(&bounds));
    }
}

#[tokio::test(start_paused = true)]
async fn two_screenshots_are_compared() {
    let stage = Stage::new().await;
    let (device, session) = (stage.go(SHOP, &[]).await, stage.session());
    device.screenshot().max_size(300).out(stage.path("a.png")).await.unwrap();
    device.screenshot().max_size(200).out(stage.path("small.png")).await.unwrap();
    device.fill("Email", "ann@example.com").await.unwrap();
    device.screenshot().max_size(300).out(stage.path("b.png")).await.unwrap();
    let compare = |other| session.compare_screenshots(stage.path("a.png"), stage.path(other));
    assert!(compare("a.png").await.unwrap().data.same);
    let difference = compare("b.png").out(stage.path("diff.png")).await.unwrap().data;
    assert!(!difference.same && stage.path("diff.png").is_file());
    assert!(compare("b.png").mask([&difference.area.unwrap().to_string()]).await.unwrap().data.same);
    assert_eq!(judged(compare("small.png").await, Observed), "they differ in size");
    stage.file("text.png", "a");
    failed(compare("text.png").await, Code::InvalidInput, "");
}
