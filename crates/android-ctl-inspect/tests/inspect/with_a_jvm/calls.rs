use std::time::Duration;

use android_ctl_core::{Code, Verification};
use android_ctl_inspect::{HookMethod, HookSwitch, InvokeMethod, PluginInvoke, PluginList, PluginLoad, ReadField};
use android_ctl_tests::{eventually, jvm::SHOP};
use serde_json::{Value, json};

use super::{ADD, Bench};

fn invoke(method: &str, arguments: Value) -> InvokeMethod {
    InvokeMethod::new(SHOP, method).args(arguments)
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn fields_are_read_without_running_the_apps_code() {
    let (app, bench) = Bench::with_app().await;
    app.ask("add 2 tea");
    let read = async |field| bench.value(ReadField::new(SHOP, field)).await;
    let cart = json!({
        "@": "com.example.shop.Cart", "lines": [{"@": "com.example.shop.Cart$Line", "name": "tea", "count": 2}],
        "stock": {"@": "java.util.HashMap", "tea": 9}, "currency": "EURO", "price": 3,
    });
    assert_eq!(read("com.example.shop.Cart.INSTANCE").await, cart);
    assert_eq!(read("context.cart.lines[0].name").await, "tea");
    assert_eq!(
        bench.value(ReadField::new(SHOP, "context").depth(1)).await,
        json!({"@": "com.example.shop.Shop", "cart": {"@": "com.example.shop.Cart"}})
    );
    // It has to be loaded and initialised first, or it would seem to be 0.
    assert_eq!(read(".Checkout.fee").await, 7);

    for (field, code, saying) in [
        (".Cart.INSTANCE.prise", Code::NotFound, "did you mean price?"),
        (".Cart.price", Code::InvalidInput, "is not static"),
        ("com.example.Cort.INSTANCE", Code::NotFound, "no class \"com.example.Cort\""),
        ("context.cart.lines.elementData[9].name", Code::NotFound, "is null"),
        ("context.cart.lines[1]", Code::NotFound, "no item \"1\" among 1"),
        ("context.cart.empty()", Code::InvalidInput, "can call no method"),
    ] {
        bench.fails(ReadField::new(SHOP, field), code, saying).await;
    }
    eventually(async || !app.has_a_debugger() && app.ask("ourThreads") == "0").await;
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn overloads_are_chosen_by_fit_and_a_tie_is_refused() {
    let (_app, bench) = Bench::with_app().await;
    for (argument, chosen) in [
        (json!(1), "int"),
        (json!(1_u64 << 40), "long"),
        (json!({"long": 1}), "long"),
        (json!(1.5), "double"),
        (json!("😀\0é"), "String 😀\0é"),
        (json!({"path": "context.cart"}), "Cart"),
        (json!({"path": "context"}), "Shop"),
        (json!(true), "Boolean"),
        (json!([1]), "ArrayList"),
    ] {
        assert_eq!(bench.value(invoke(".Prices.kind", json!([argument]))).await, chosen);
    }
    assert_eq!(bench.value(invoke(".Prices.kind(Object)", json!([{"float": 1}]))).await, "Float");
    assert_eq!(
        bench.value(invoke(".Prices.kind(Object)", json!([{"path": "java.lang.Byte.MAX_VALUE"}]))).await,
        "Byte"
    );
    assert_eq!(bench.value(invoke(".Prices.round", json!([200.0]))).await, 2);
    let tie = bench.fails(invoke(".Prices.pair", json!([1, 2])), Code::Ambiguous, "name one, as in pair(").await;
    assert_eq!(
        tie.details()["candidates"],
        json!(["com.example.shop.Prices.pair(int, long)", "com.example.shop.Prices.pair(long, int)"])
    );
    assert_eq!(bench.value(invoke(".Prices.pair(long, int)", json!([1, 2]))).await, "long, int");
    bench.fails(invoke(".Prices.kind", json!([null])), Code::Ambiguous, "several overloads").await;
    bench
        .fails(invoke(".Prices.round", json!([1_u64 << 31])), Code::InvalidInput, "no overload takes (2147483648)")
        .await;
    bench.fails(invoke(".Prices.label", json!(["POUND", [], 1])), Code::InvalidInput, "no overload takes").await;

    let mixed = json!([true, -1, "é", -2, "-9223372036854775808", 0.1, 2, [1, 2], 7]);
    assert_eq!(bench.value(invoke(".Prices.mix", mixed)).await, "true -1 é -2 -9223372036854775808 0.1 2.0 [1, 2] 7");
    assert_eq!(bench.value(invoke(".Prices.label", json!(["YEN", ["a", 1.5, null], 4]))).await, "YEN [a, 1.5, null] 4");
    assert_eq!(bench.value(invoke("com.example.shop.Cart$Line.new", json!(["tea", 1]))).await["name"], "tea");
    assert_eq!(bench.value(invoke("java.util.List.of", json!([]))).await["@"], "java.util.ImmutableCollections$ListN");
    assert_eq!(bench.value(invoke("context.getPackageName().length", json!([]))).await, 16);
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_call_holds_up_nothing_whether_or_not_hooks_have_the_debugger() {
    let (app, bench) = Bench::with_app().await;
    bench.data(HookMethod::new(SHOP, ADD)).await;
    for has_a_hook in [true, false] {
        if !has_a_hook {
            bench.data(HookSwitch::new("h1", false)).await;
        }
        let added = bench.call(invoke(".Cart.INSTANCE.add", json!(["tea", 2]))).await.unwrap();
        assert_eq!(
            (added.data.returned, added.data.pid, added.verification),
            (json!(6), app.pid, Verification::Unobservable)
        );
        let threw = bench.fails(invoke("context.cart.add", json!(["tea", -1])), Code::Threw, "\"too few\"").await;
        assert_eq!(threw.details()["exception"], "java.lang.IllegalArgumentException");
        assert_eq!(bench.value(invoke(".Prices.threadName", json!([]))).await, "android-ctl");
        assert_eq!(bench.value(invoke(".Prices.threadName", json!([])).main_thread(true)).await, "main");

        for on_main_thread in [false, true] {
            let stuck = bench
                .device
                .call(invoke(".Prices.block", json!([])).main_thread(on_main_thread))
                .timeout(Duration::from_secs(3));
            assert_eq!(stuck.await.unwrap_err().code(), Code::Timeout);
            assert_eq!([app.ask("isBlocked"), app.ask("unblock"), app.ask("main 1")], ["true", "done", "3"]);
        }
        eventually(async || app.ask("ourThreads") == "0").await;
    }
    // The agent never learns that a call has ended after its debugger left.
    bench.fails(invoke(".Prices.threadName", json!([])).main_thread(true), Code::Busy, "until the app restarts").await;
    app.ask("animate");
    assert_eq!(bench.value(invoke(".Prices.threadName", json!([]))).await, "android-ctl");
    let records = bench.records().await;
    assert_eq!(
        (&*records[0].thread, &records[0].returned, records[1].threw.is_some()),
        ("android-ctl", &Some(json!(6)), true)
    );
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn an_app_that_cannot_be_debugged_is_named_as_that() {
    let bench = Bench::new().await;
    let read = |package| ReadField::new(package, ".Shop.flavour");
    bench.fails(read("com.example.clock"), Code::Unsupported, "com.example.clock is not debuggable").await;
    bench.fails(HookMethod::new("com.example.clock", ADD), Code::Unsupported, "is not debuggable").await;
    bench.fails(read("com.example.nothing"), Code::NotFound, "").await;
    bench.fails(read(SHOP), Code::NotFound, "is not running").await;

    let (app, sync) = (bench.start(SHOP, None), bench.start("com.example.shop:sync", None));
    assert_eq!(
        [bench.data(read(SHOP)).await.pid, bench.data(read(SHOP).process(":sync")).await.pid],
        [app.pid, sync.pid]
    );
    bench.fails(read(SHOP).process("other"), Code::NotFound, "com.example.shop:sync (").await;
    drop(sync);

    let forward = std::process::Command::new("adb")
        .args(["-s", &bench.rig.serial, "forward", "tcp:0", &format!("jdwp:{}", app.pid)])
        .output();
    let other = std::net::TcpStream::connect(format!(
        "127.0.0.1:{}",
        String::from_utf8(forward.unwrap().stdout).unwrap().trim()
    ))
    .unwrap();
    eventually(async || app.has_a_debugger()).await;
    bench.fails(read(SHOP), Code::Busy, "already has a debugger").await;
    bench.fails(HookMethod::new(SHOP, ADD), Code::Busy, "already has a debugger").await;
    drop(other);
    eventually(async || bench.call(read(SHOP)).await.is_ok()).await;
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_plugin_stays_loaded_between_calls_until_it_is_replaced() {
    let (app, bench) = Bench::with_app().await;
    let class =
        |name| format!(".class public L{name};\n.super Ljava/lang/Object;\n.source \"{}\"", "large ".repeat(20_000));
    let dex = bench.assemble("probe", &class("com/example/probe/Probe")).await;
    assert_eq!(bench.data(PluginList::new(SHOP)).await.total, 0);
    let run =
        || PluginInvoke::new(SHOP, "probe", "com.example.probe.Probe.run").args(json!([{"path": "context"}, "hi"]));
    bench.fails(run(), Code::NotFound, "no plugin probe").await;

    for _ in 0..2 {
        let loaded = bench.call(PluginLoad::new(SHOP, &dex)).await.unwrap();
        assert!(loaded.verified);
        assert_eq!(bench.value(run()).await, "com.example.shop hi 1");
        app.ask("collect");
        assert_eq!(bench.value(run()).await, "com.example.shop hi 2");
        assert_eq!(bench.data(PluginList::new(SHOP)).await.items, [loaded.data]);
    }
    let twin = bench.assemble("twin", &class("com/example/shop/Cart")).await;
    bench.fails(PluginLoad::new(SHOP, &twin), Code::InvalidInput, "cannot replace").await;
    bench.fails(PluginLoad::new(SHOP, dex.with_extension("smali")), Code::InvalidInput, "is not a dex file").await;
}
