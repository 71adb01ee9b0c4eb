use android_ctl_core::{Code, Verification, catalog::Report};
use android_ctl_inspect::{HookClear, HookList, HookMethod, HookRecords, HookState, HookSwitch, MethodCall};
use android_ctl_tests::{eventually, jvm::SHOP};
use serde_json::{Value, json};

use super::{ADD, Bench};

fn hook(method: &str) -> HookMethod {
    HookMethod::new(SHOP, method)
}

fn gist(call: &MethodCall) -> Value {
    assert!(call.ended && call.errors.is_empty(), "{call:?}");
    json!([call.args, call.threw.clone().map(Value::from).or(call.returned.clone())])
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn calls_are_recorded_with_their_results_and_exceptions() {
    let (app, bench) = Bench::with_app().await;
    let armed = bench.call(hook(".Cart.add")).await.unwrap();
    assert_eq!((armed.verified, armed.data.state, armed.data.overloads.len()), (true, HookState::Armed, 2));
    assert_eq!(app.ask("main 2"), "6");
    let call = bench.last_record().await;
    assert_eq!((&*call.hook, &*call.process, call.pid, &*call.thread), ("h1", SHOP, app.pid, "main"));
    let text = bench.data(HookRecords::new()).await.text();
    assert_eq!(text[13..], format!("h1 com.example.shop {} main Cart.add(\"on main\", 2) = 6", app.pid));

    for method in [
        ".Cart.addOrNothing",
        ".Basket.owner",
        ".Prices.mix",
        ".Prices.factorial",
        ".Prices.countDown",
        ".Cart$Line.new",
    ] {
        bench.data(hook(method)).await;
    }
    let (too_few, line) = (
        "java.lang.IllegalArgumentException: too few",
        json!({"@": "com.example.shop.Cart$Line", "name": "x", "count": -1}),
    );
    let mixed = json!([true, -1, "é", -2, "-9223372036854775808", 0.1, 2.5, [1, 2], 7]);
    for (request, expected) in [
        ("addOrNothing -1 x", json!([[["x", -1], 0], [["x", -1], too_few]])),
        ("addLine -1 x", json!([[["x", -1], null], [[line], too_few], [["x", -1], too_few]])),
        ("owner", json!([[[], null]])),
        ("mix", json!([[mixed, "true -1 é -2 -9223372036854775808 0.1 2.5 [1, 2] 7"]])),
        ("factorial 3", json!([[[3], 6], [[2], 2], [[1], 1]])),
        ("countDown 3", json!([[[3], 0]])),
    ] {
        bench.data(HookClear::new().only_records(true)).await;
        app.ask(request);
        assert_eq!(bench.records().await.iter().map(gist).collect::<Value>(), expected, "{request}");
    }
    app.ask("owner");
    assert!(bench.data(HookRecords::new().limit(1)).await.text().contains("Basket.owner() = null"));
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_hook_sets_an_argument_a_field_or_the_result() {
    let (app, bench) = Bench::with_app().await;
    for (hook, answer, changes) in [
        (hook(ADD).set_arguments(json!({"1": "rice", "2": 5})), "15", &["argument 1 = \"rice\"", "argument 2 = 5"][..]),
        (hook(ADD).returns(json!(-4)), "-4", &["body skipped"]),
        (hook(ADD).set_fields(json!({"price": 10, "currency": "YEN"})), "20", &["price = 10", "currency = \"YEN\""]),
    ] {
        bench.data(hook).await;
        assert_eq!(app.ask("add 2 tea"), answer);
        let call = bench.last_record().await;
        assert_eq!(
            (gist(&call), call.changes),
            (json!([["tea", 2], answer.parse::<i32>().unwrap()]), changes.iter().map(|c| c.to_string()).collect())
        );
        assert!(bench.call(HookClear::new()).await.unwrap().verified);
    }
    bench.data(hook(".Basket.owner").returns("nobody")).await;
    assert_eq!(app.ask("owner"), "nobody");

    let id = bench.data(hook(ADD).returns(json!(1))).await.id;
    assert_eq!(bench.data(hook(ADD).returns(json!(2))).await.id, id);
    bench.fails(hook(ADD).returns("some"), Code::InvalidInput, "does not fit the type int").await;
    assert_eq!(app.ask("add 2 tea"), "2");

    bench.data(hook(ADD).set_arguments(json!({"2": {"path": "context"}}))).await;
    assert_eq!(app.ask("add 2 tea"), "20");
    let call = bench.last_record().await;
    assert!(call.changes.is_empty() && call.errors[0].ends_with("the type int; argument 2 is unchanged"), "{call:?}");
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_hook_that_cannot_be_set_says_why_and_is_not_kept() {
    let (app, bench) = Bench::with_app().await;
    for (hook, code, saying) in [
        (hook(".Cart.ad"), Code::NotFound, "did you mean add?"),
        (hook(".Cart.add(int)"), Code::NotFound, "has no method \"add(int)\""),
        (hook(".Cart.owner"), Code::NotFound, "hook com.example.shop.Basket.owner()"),
        (hook(".Basket.empty"), Code::Unsupported, "has no body"),
        (hook(".Basket.weigh"), Code::Unsupported, "native code"),
        (hook(".Cart.add").set_arguments(json!({"2": 1})), Code::InvalidInput, "has no argument 2"),
        (hook(ADD).set_arguments(json!({"2": "five"})), Code::InvalidInput, "does not fit the type int"),
        (hook(ADD).set_fields(json!({"prize": 1})), Code::NotFound, "did you mean price?"),
        (hook(ADD).set_fields(json!({"currency": "POUND"})), Code::InvalidInput, "does not fit"),
        (hook(".Cart.new").returns(json!(null)), Code::InvalidInput, "constructor"),
    ] {
        bench.fails(hook, code, saying).await;
    }
    assert_eq!(bench.data(HookList::new()).await.total, 0);
    eventually(async || !app.has_a_debugger()).await;

    assert_eq!(bench.call(hook(".Checkout.refund")).await.unwrap().verification, Verification::Waiting);
    assert_eq!(bench.call(hook(".Checkout.pay")).await.unwrap().verification, Verification::Waiting);
    assert_eq!(app.ask("pay 1"), "8");
    assert_eq!(gist(&bench.last_record().await), json!([[1], 8]));
    assert!(
        bench.hook_when(|hook| hook.state == HookState::Failed).await.problem.unwrap().contains("no method \"refund\"")
    );
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_hook_follows_restarts_processes_and_the_link_until_it_is_switched_off() {
    let mut bench = Bench::new().await;
    let waiting = bench.call(hook(ADD).set_arguments(json!({"2": 5}))).await.unwrap();
    assert_eq!((waiting.verified, waiting.data.state, waiting.data.last_armed), (false, HookState::Waiting, None));
    drop(bench.start(SHOP, None));
    let (app, sync) = (bench.start(SHOP, None), bench.start("com.example.shop:sync", None));
    bench.hook_when(|hook| hook.processes == [SHOP, "com.example.shop:sync"]).await;
    assert_eq!([app.ask("add 1 a"), sync.ask("add 1 b")], ["15", "15"]);
    let places: Vec<_> = bench.records().await.into_iter().map(|call| (call.process, call.pid)).collect();
    assert_eq!(places, [(SHOP.to_owned(), app.pid), ("com.example.shop:sync".to_owned(), sync.pid)]);

    drop((app, sync));
    assert!(bench.hook_when(|hook| hook.state == HookState::Waiting).await.last_armed.is_some());
    let app = bench.start(SHOP, None);
    bench.hook_when(|hook| hook.state == HookState::Armed).await;
    assert_eq!(app.ask("add 1 a"), "15");

    bench.rig.unplug();
    assert_eq!(app.ask("add 1 a"), "3");
    bench.rig.plug_in();
    std::process::Command::new("adb").args(["connect", &bench.rig.serial]).output().unwrap();
    eventually(async || app.ask("add 1 a") == "15").await;

    // With another hook the debugger stays, so this one must really be taken out.
    bench.data(hook(".Prices.mix")).await;
    assert_eq!(bench.data(HookSwitch::new("h1", false)).await.state, HookState::Off);
    let commands = app.commands();
    assert_eq!((app.ask("add 1 a"), app.commands()), ("3".to_owned(), commands));
    assert!(bench.call(HookSwitch::new("h1", true)).await.unwrap().verified);
    assert_eq!(app.ask("add 1 a"), "15");
    bench.data(HookClear::new().id("H1")).await;
    assert_eq!((app.ask("add 1 a"), bench.records().await.len()), ("3".to_owned(), 0));

    bench.session.close().await;
    eventually(async || !app.has_a_debugger()).await;
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_hot_method_has_its_hook_switched_off() {
    let (app, bench) = Bench::with_app().await;
    for results in [true, false] {
        bench.data(hook(".Prices.round").record_results(results)).await;
        // With the hook on, it would take hours.
        assert_eq!(app.ask("hot 10000000"), "10000000");
        assert!(
            bench.hook_when(|hook| hook.state == HookState::Off).await.problem.unwrap().contains("held the app up")
        );
        assert!(bench.data(HookRecords::new()).await.next_offset.is_some());
        bench.data(HookClear::new()).await;
    }
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_halt_takes_hooks_out_and_a_call_that_never_ends_is_still_recorded() {
    let (app, bench) = Bench::with_app().await;
    bench.data(hook(".Prices.block")).await;
    std::thread::scope(|scope| {
        let blocked = scope.spawn(|| app.ask("block"));
        while app.ask("isBlocked") != "true" {}
        std::fs::write(bench.state.path().join("halted"), "").unwrap();
        while app.has_a_debugger() {}
        app.ask("unblock");
        assert_eq!(blocked.join().unwrap(), "passed");
    });
    bench.hook_when(|hook| hook.state == HookState::Idle).await;
    let call = bench.last_record().await;
    assert!(!call.ended && call.errors[0].contains("its end was not seen"), "{call:?}");
}
