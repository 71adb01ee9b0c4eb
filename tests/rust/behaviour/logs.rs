use android_ctl_core::{
    Code, News,
    Verification::*,
    logs::{Buffer, Level, Log, ProblemKind::*},
};

use crate::*;

fn messages(log: Result<Outcome<Log>>) -> Vec<String> {
    log.unwrap().data.entries.into_iter().map(|entry| entry.message).collect()
}

scenarios! {
    async fn an_apps_lines_are_found_across_its_restarts(stage) {
        let device = stage.go(SHOP, &[]).await;
        stage.go(LAB, &[]).await.restart_app(SHOP).await.unwrap();
        let starts = device.logs().package(SHOP).search("STARTED").await.unwrap().data.entries;
        assert!(starts.len() == 2 && starts[0].pid != starts[1].pid && starts.iter().all(|entry| entry.tag == "Shop"));
        // Settings shares the system's uid, so it is known by its pids.
        let settings = stage.go(SETTINGS, &[]).await.logs().package(SETTINGS).await.unwrap().data.entries;
        assert!(!settings.is_empty() && settings.iter().all(|entry| entry.pid == settings[0].pid && entry.tag != "ActivityManager"));
        failed(device.logs().package("com.absent").await, Code::NotFound, "not installed");
    }

    async fn lines_are_chosen_by_level_tag_text_and_time(stage) {
        let device = &stage.device;
        stage.sh("log -p d -t Mine 'one (a)'; log -p w -t Mine 'two: \u{1b}[2J'").await;
        stage.go(SHOP, &[]).await.screen().await.unwrap();
        let between = device.logs().limit(1).await.unwrap().data.entries.remove(0).time;
        stage.sh("log -p e -t Mine three").await;
        let mine = || device.logs().tags("mine");
        assert_eq!(messages(mine().level(Level::Error).await), ["three"]);
        assert_eq!(messages(mine().search("(A)").await), ["one (a)"]);
        assert_eq!(messages(mine().search("^t.r").regex(true).await), ["three"]);
        assert_eq!((messages(mine().since(&between).await), messages(mine().until(&between).await).len()), (vec!["three".into()], 2));
        assert_eq!(messages(mine().since("1h").await).len(), 3);
        let text = mine().limit(2).await.unwrap().data.text();
        assert!(text.starts_with("1 earlier lines") && text.contains(" W Mine: two: \\u001b[2J"), "{text}");
        assert!(!messages(device.logs().buffer(Buffer::Events).tags("am_proc_start").await).is_empty());

        failed(mine().search("(").regex(true).await, Code::InvalidInput, "regular expression");
        failed(mine().since("yesterday").await, Code::InvalidInput, "not a time");
        failed(stage.garbling("logcat").logs().await, Code::CommandFailed, "not understood");
        failed(device.problems().await, Code::CommandFailed, "not understood");
        failed(stage.ignoring("-c").clear_logs().await, Code::NotApplied, "still there");
        stage.heal();
        judged(device.clear_logs().await, StateReadBack);
        assert_eq!(mine().await.unwrap().data.text(), "no line matches");
    }

    async fn following_gives_lines_as_they_come_until_it_is_told_to_end(stage) {
        let device = stage.go(SHOP, &[]).await;
        let (mut running, mut pids) = (device.follow_logs().package(SHOP).search("Started").since("1h").stream(), Vec::new());
        while let Some(update) = running.next().await {
            let News::Log(entry) = update.news else { panic!("{update:?}") };
            pids.push(entry.pid);
            if pids.len() == 1 { _ = device.restart_app(SHOP).await.unwrap() } else { assert!(running.finish()) }
        }
        assert_eq!(running.outcome().await.unwrap().data.total, 2);
        assert_ne!(pids[0], pids[1]);

        let mut running = device.follow_logs().search("last words").stream();
        running.begun().await;
        stage.sh("log last words").await;
        running.finish();
        assert_eq!(running.outcome().await.unwrap().data.total, 1, "a line on its way is not missed");

        let (seen, _) = tokio::join!(device.follow_logs().since("1m").expect("ready").into_future(), stage.sh("log ready"));
        assert_eq!(messages(seen).last().unwrap(), "ready");
        failed(device.follow_logs().expect("never").duration_ms(200).await, Code::ExpectationFailed, "never");
        failed(stage.garbling("logcat").follow_logs().await, Code::CommandFailed, "logcat");
    }

    async fn each_kind_of_problem_is_read_with_its_cause(stage) {
        let device = &stage.device;
        assert_eq!(device.problems().await.unwrap().data.text(), "the log has no problems");
        failed(stage.signed_in(&[]).await.tap("Check out").await, Code::AppFailed, "has crashed");
        device.stop_app(SHOP).await.unwrap();
        for link in ["error/react", "error/react", "error/flutter"] {
            device.open_url(format!("lab://{link}")).await.unwrap();
        }
        failed(device.open_url("lab://crash/native").await, Code::AppFailed, "has crashed");
        stage.go(LAB, &[]).await.tap("Freeze").await.unwrap_err();

        let all = device.problems().await.unwrap().data.problems;
        let facts: Vec<_> = all.iter().map(|one| (one.kind, one.count, one.causes.last().unwrap().name.as_deref())).collect();
        let java = (JavaCrash, 1, Some("java.lang.NullPointerException"));
        assert_eq!(facts, [(Anr, 1, None), (NativeCrash, 1, Some("SIGABRT")), (Flutter, 1, None), (ReactNative, 2, Some("TypeError")), java]);
        assert_eq!((all[4].causes.len(), all[4].causes[0].frames[0].as_str()), (3, "com.example.shop.Cart.total(Cart.java:42)"));
        assert!(all[1..].iter().all(|one| !one.causes[0].frames.is_empty()));

        let of_lab = device.problems().package(LAB).limit(1).await.unwrap().data;
        assert_eq!((of_lab.total, of_lab.problems[0].kind, of_lab.problems[0].process.as_deref()), (4, Anr, Some(LAB)));
    }
}
