use android_ctl_core::{
    Code, Risk,
    Verification::*,
    apps::{AppOpMode, TestStatus},
};

use crate::*;

scenarios! {
    async fn apps_are_listed_and_described(stage) {
        let device = &stage.device;
        let own = device.list_apps().await.unwrap().data;
        assert!(own.items.iter().any(|app| app.package == SHOP && app.version_code == Some(12)) && own.items.iter().all(|app| !app.system));
        assert!(!device.list_apps().search("TRACEUR").await.unwrap().data.items[0].enabled);
        assert!(device.list_apps().limit(1).await.unwrap().data.text().ends_with("5 more: narrow the search, or raise `limit`"));

        let shop = device.app_info(SHOP).await.unwrap().data;
        assert_eq!((shop.version_name.as_deref(), shop.debuggable, shop.system, shop.uid), (Some("1.2.0"), Some(true), Some(false), Some(10100)));
        let filters = device.intent_filters(SHOP).await.unwrap().data.items;
        let link = filters.iter().find(|filter| filter.schemes == ["https"]).unwrap();
        assert_eq!((link.hosts[0].as_str(), link.paths[0].as_str()), ("shop.example.com", "PREFIX: /item/"));

        let absent = failed(device.app_info("com.example.shpo").await, Code::NotFound, "not installed");
        assert_eq!(absent.hint(), Some("did you mean com.example.shop?"));
        failed(device.intent_filters("com.absent").await, Code::NotFound, "not installed");
        failed(stage.garbling("dumpsys").app_info(SHOP).await, Code::CommandFailed, "not understood");
        failed(stage.garbling("list").list_apps().await, Code::CommandFailed, "not understood");
    }

    async fn an_app_is_stopped_restarted_and_cleared(stage) {
        let device = stage.go(SHOP, &[]).await;
        failed(stage.ignoring("force-stop").stop_app(SHOP).timeout(BRIEFLY).await, Code::NotApplied, "running");
        failed(device.restart_app(SHOP).await, Code::NotApplied, "old process");
        failed(stage.ignoring("clear").clear_data(SHOP).timeout(BRIEFLY).await, Code::NotApplied, "filled");
        stage.heal();

        judged(device.restart_app(SHOP).expect("Sign in").await, StateReadBack);
        assert_eq!(judged(device.stop_app(SHOP).await, StateReadBack), "stop com.example.shop; it was running, and is stopped");
        assert!(!stage.sh("ps -A").await.contains(SHOP));
        judged(device.stop_app("android").await, StateUnreadable);
        failed(device.stop_app("com.absent").await, Code::NotFound, "not installed");
        assert_eq!(device.stop_app("com.termux").dry_run().await.unwrap().risk, Risk::Destructive);

        judged(device.clear_data(SHOP).await, StateReadBack);
        failed(device.stat("shared_prefs/session.xml").package(SHOP).await, Code::NotFound, "does not exist");
        judged(device.clear_data("com.example.clock").await, StateUnreadable);
    }

    async fn permissions_and_app_ops_are_read_back(stage) {
        let device = &stage.device;
        assert!(judged(device.grant(SHOP, "camera").await, StateReadBack).ends_with("it was denied, and is granted"));
        assert!(stage.sh("dumpsys package com.example.shop").await.contains("CAMERA: granted=true"));
        judged(device.revoke(SHOP, "android.permission.CAMERA").await, StateReadBack);
        assert!(failed(device.grant(SHOP, "RECORD_AUDIO").await, Code::NotFound, "does not ask").hint().unwrap().contains("CAMERA"));
        failed(device.revoke(SHOP, "INTERNET").await, Code::NotPermitted, "not a changeable");
        if stage.api >= 29 {
            failed(device.grant(SHOP, "READ_SMS").timeout(BRIEFLY).await, Code::NotApplied, "denied");
        }

        judged(device.set_app_op(SHOP, "android:system_alert_window", AppOpMode::Allow).await, StateReadBack);
        let ops = device.app_ops(SHOP).await.unwrap().data.items;
        assert_eq!((ops[0].op.as_str(), ops[0].mode.as_str()), ("SYSTEM_ALERT_WINDOW", "allow"));
        failed(device.set_app_op(SHOP, "NONSENSE", AppOpMode::Deny).await, Code::CommandFailed, "Error: ");
        failed(device.set_app_op(SHOP, "--uid", AppOpMode::Deny).await, Code::InvalidInput, "app-op");
        let ignored = stage.ignoring("set").set_app_op(SHOP, "SYSTEM_ALERT_WINDOW", AppOpMode::Deny).timeout(BRIEFLY).await;
        failed(ignored, Code::NotApplied, "allow");
        failed(stage.garbling("appops").app_ops(SHOP).await, Code::CommandFailed, "not understood");
    }

    async fn an_apps_language_needs_android_13(stage) {
        let device = &stage.device;
        failed(device.set_app_locale(SHOP, "French").await, Code::InvalidInput, "language tag");
        if stage.api < 33 {
            failed(device.set_app_locale(SHOP, "fr").await, Code::Unsupported, "API level 33");
            return;
        }
        assert!(judged(device.set_app_locale(SHOP, "fr_FR").await, StateReadBack).ends_with("it was system, and is fr-FR"));
        judged(device.set_app_locale(SHOP, "system").await, StateReadBack);
        failed(stage.ignoring("set-app-locales").set_app_locale(SHOP, "de").timeout(BRIEFLY).await, Code::NotApplied, "system");
    }

    async fn intents_arrive_with_their_extras(stage) {
        let device = &stage.device;
        let start = device.start_activity().component("com.example.shop/.ProductsActivity").extras(["a=x y=z", "n:int=-3"]);
        judged(start.expect("Item 1").await, ExpectationMet);
        assert!(stage.phone.take_commands().unwrap().iter().any(|line| line.contains(r#"--es a "x y=z" --ei n -3 -n"#)));
        failed(device.start_activity().component("com.example.shop/.Absent").await, Code::NotFound, "does not exist");
        failed(device.start_activity().component("com.example.lab/.VaultActivity").await, Code::NotPermitted, "not exported");
        failed(device.start_activity().action("a.B").extras("n:int=010").await, Code::InvalidInput, "is no int");
        failed(device.start_activity().await, Code::InvalidInput, "needs");

        let answered = device.broadcast("com.example.shop.PING").component(SHOP).await;
        assert!(judged(answered, Unobservable).ends_with("result 1, data \"pong\""));
        failed(device.broadcast("a.B").component("com.absent").await, Code::NotFound, "not installed");
        assert_eq!(device.broadcast("android.intent.action.MASTER_CLEAR").dry_run().await.unwrap().risk, Risk::Destructive);
    }

    async fn each_timed_start_is_a_cold_one(stage) {
        let times = stage.go(SHOP, &[]).await.startup_time(SHOP).runs(2).await.unwrap();
        assert_eq!((times.verified, times.data.median_ms, times.data.runs.len()), (true, 290, 2));
        failed(stage.device.startup_time("com.absent").await, Code::NotFound, "not installed");
        failed(stage.ignoring("force-stop").startup_time(SHOP).await, Code::NotApplied, "does not stay stopped");
    }

    async fn a_test_run_fails_unless_it_ends_with_every_test_passed(stage) {
        let (device, report) = (&stage.device, stage.path("report.xml"));
        let passed = device.run_tests(SHOP).tests("com.example.shop.CartTest").await.unwrap().data;
        assert_eq!(passed.tests.iter().map(|test| test.status).collect::<Vec<_>>(), [TestStatus::Passed, TestStatus::Passed, TestStatus::Ignored]);

        let failing = device.run_tests("com.example.shop.test").tests("com.example.shop.PriceTest").out(&report).await;
        let error = failed(failing, Code::TestsFailed, "0 passed, 1 failed, 1 skipped");
        assert!(error.details()["run"]["tests"][0]["stack"].as_str().unwrap().contains("PriceTest.java:21"));
        assert!(fs::read_to_string(&report).unwrap().contains("<failure"));

        let crashing = device.run_tests(SHOP).tests("com.example.shop.CrashTest").out(&report).force(true).await;
        failed(crashing, Code::TestsFailed, "Process crashed");
        assert!(fs::read_to_string(&report).unwrap().contains("<error"));
        failed(device.run_tests(SHOP).tests("com.example.Absent").await, Code::TestsFailed, "1 failed");
        failed(device.run_tests(LAB).await, Code::NotFound, "runner");
        failed(stage.garbling("instrument").run_tests(SHOP).await, Code::TestsFailed, "0 passed");
    }
}
