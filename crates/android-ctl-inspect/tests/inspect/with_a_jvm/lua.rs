use std::{fs, time::Duration};

use android_ctl_core::Code;
use android_ctl_inspect::{HookClear, HookLua, HookState, InvokeMethod, LuaExec, ScriptList, ScriptSave};
use android_ctl_tests::{eventually, jvm::SHOP};
use serde_json::json;

use super::{ADD, Bench};

fn lua(source: &str) -> LuaExec {
    LuaExec::new(SHOP).source(source)
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_script_reaches_classes_objects_and_hooks() {
    let (app, bench) = Bench::with_app().await;
    let script = r#"
        local name, count = ...
        local cart = app.get(app.context(), "cart")
        assert(cart == app.get(".Cart.INSTANCE") and tostring(cart) == "com.example.shop.Cart")
        app.set(cart, "price", 4)
        app.set(app.class(".Shop"), "flavour", "paid")
        app.hook(".Cart.add(String, int)", function(call) call.args[2] = call.args[2] + 1 end, function(call) print("gave", call.result) end)
        local total = app.call(cart, "add", app.new(".Cart$Line", name, count))
        local ok, why = pcall(app.call, cart, "add", name, -9)
        app.log(ok, why:match("too few"), nil, {1, 2})
        return {total = total, line = app.call(app.get(cart, "lines"), "get", 0), flavour = app.get(".Shop", "flavour"), methods = app.methods(".Checkout")}
    "#;
    let ran = bench.data(lua(script).args(json!(["tea", 2]))).await;
    let line = json!({"@": "com.example.shop.Cart$Line", "name": "tea", "count": 3});
    assert_eq!(
        ran.returned,
        json!({"flavour": "paid", "line": line, "methods": ["void new()", "static int pay(int)"], "total": 12})
    );
    assert_eq!(ran.log, ["gave 12", "gave nil", "false too few nil [1,2]"]);
    assert_eq!(app.ask("add 1 a"), "4");

    let waiting = "local seen app.hook('.Basket.owner', function(call) seen = call.thread end) return app.wait(60, function() return seen end), seen";
    let asking = eventually(async || app.ask("owner").is_empty());
    tokio::select! {
        seen = bench.value(lua(waiting)) => assert_eq!(seen, json!([true, "binder"])),
        () = asking => panic!("the app gave no answer"),
    }
    let failed = bench
        .fails(
            lua("print('first')\napp.call('.Prices', 'pair', 1, 2)"),
            Code::ScriptFailed,
            "script:2: app.call: several overloads",
        )
        .await;
    assert_eq!(failed.details()["log"], json!(["first"]));
    let kinds = "local map = app.new('java.util.LinkedHashMap')
        for _, key in ipairs {'zebra', 'mango', 'apple'} do app.call(map, 'put', key, 1) end
        return map, app.call('.Prices', 'kind(Object)', app.new('java.lang.Long', 5)), app.call(app.class('.Cart'), 'getSimpleName')";
    let expected = r#"[{"@":"java.util.LinkedHashMap","zebra":1,"mango":1,"apple":1},"Long","Cart"]"#;
    assert_eq!(bench.value(lua(kinds)).await.to_string(), expected);
    let tail_call = "local function total()\nreturn app.get('context.cart.empty()') end\ntotal()";
    bench.fails(lua(tail_call), Code::ScriptFailed, "script:2: app.get: in a script, a path cannot call").await;
    let caught = "local _, why = pcall(function() return app.set() end) return why:upper()";
    assert_eq!(bench.value(lua(caught)).await, "SCRIPT:1: APP.SET: IT TAKES (TARGET, FIELD, VALUE)");
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn files_and_databases_are_only_read() {
    let (_app, bench) = Bench::with_app().await;
    let home = bench.rig.root.join("data/user/0").join(SHOP);
    ["databases", "locked", "empty"].iter().for_each(|folder| fs::create_dir_all(home.join(folder)).unwrap());
    fs::write(home.join("a b\n.bin"), b"\0\xff\r\n").unwrap();
    fs::set_permissions(home.join("locked"), std::os::unix::fs::PermissionsExt::from_mode(0o000)).unwrap();
    // It stays open, as an app's does, so its rows are only in the log.
    let db = rusqlite::Connection::open(home.join("databases/shop.db")).unwrap();
    db.execute_batch(
        "pragma journal_mode = wal; create table t(name, price); insert into t values ('tea', 2.5), ('rice', null)",
    )
    .unwrap();

    let found = bench.value(lua("local file = app.files()[1] return file.name, file.kind, file.bytes, {app.read(file.name):byte(1, -1)}, app.files('empty')")).await;
    assert_eq!(found, json!(["a b\n.bin", "file", 4, [0, 255, 13, 10], []]));
    assert_eq!(
        bench.value(lua("return app.db('shop.db', 'select * from t where name != ?', 'x')")).await,
        json!([{"name": "tea", "price": 2.5}, {"name": "rice"}])
    );
    for (source, saying) in [
        ("return app.files('locked')", "app.files: "),
        ("return app.files('nowhere')", "app.files: "),
        ("return app.files('databases/shop.db')", "is not a folder"),
        ("return app.read('databases')", "is not a file"),
        ("return app.db('other.db', 'select 1')", "app.db: "),
        ("return app.db('shop.db', 'delete from t')", "read-only"),
    ] {
        bench.fails(lua(source), Code::ScriptFailed, saying).await;
    }
    assert_eq!(db.query_row("select count(*) from t", [], |row| row.get(0)), Ok(2));
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_runaway_script_ends_and_lets_the_app_go() {
    let (app, bench) = Bench::with_app().await;
    for source in [
        "app.context() while true do pcall(app.context) end",
        "app.hook('.Cart.add', print) app.context() while true do end",
        "app.wait(1e9)",
    ] {
        let runaway = bench.device.call(lua(source).main_thread(true)).timeout(Duration::from_secs(2));
        assert!(runaway.await.unwrap_err().message().contains("the script went over its limit of 2"), "{source}");
        assert_eq!(app.ask("main 1"), "3");
    }
    bench
        .fails(
            lua("local all = {} while true do all[#all + 1] = ('x'):rep(1 << 20) .. #all end"),
            Code::ScriptFailed,
            "64 MiB",
        )
        .await;
    bench.fails(lua("return io.open('/etc/passwd')"), Code::ScriptFailed, "global 'io'").await;
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_hooks_body_changes_calls_and_its_errors_never_reach_the_app() {
    let (app, bench) = Bench::with_app().await;
    let body = r#"
        local calls = 0
        function before(call)
            calls = calls + 1
            local name = call.args[1]
            if name == "double" then call.args[2] = call.args[2] * 2
            elseif name == "free" then call.result = 0
            elseif name == "again" then call.result = app.call(call.this, "add", "again", 10)
            elseif name == "broken" then call.args[2] = 100 error("oops")
            elseif name == "throw" then app.call(call.this, "add", "x", -1)
            elseif name == "spin" then while true do end
            elseif name == "block" then app.call(".Prices", "block")
            elseif name == "dear" then app.set(call.this, "price", 4)
            end
        end
        function after(call)
            app.log(calls, call.result, call.threw, app.get(call.this, "price"))
            if call.args[1] == "late" then call.result = 1 end
        end"#;
    let set = || bench.data(HookLua::new(SHOP, ADD).source(body));
    set().await;
    for (name, answer, said) in [
        ("double", "12", "1 12 nil 3"),
        ("free", "0", "2 0 nil 3"),
        ("again", "30", "3 30 nil 3"),
        ("broken", "6", "script:9: oops"),
        ("throw", "6", "too few"),
        ("late", "6", "only in before"),
    ] {
        bench.data(HookClear::new().only_records(true)).await;
        assert_eq!(app.ask(&format!("add 2 {name}")), answer, "{name}");
        let call = bench.records().await.remove(0);
        assert!(
            [&call.log[..], &call.errors].concat().join("\n").contains(said) && call.returned == answer.parse().ok(),
            "{call:?}"
        );
    }
    // Anew, since two long bodies within 5 s would switch it off.
    set().await;
    assert_eq!(app.ask("add 2 spin"), "6");
    assert!(bench.last_record().await.errors[0].contains("over its limit of 2"));
    set().await;
    assert_eq!(bench.value(InvokeMethod::new(SHOP, ".Cart.INSTANCE.add").args(json!(["again", 1]))).await, 30);
    std::thread::scope(|scope| {
        let blocked = scope.spawn(|| app.ask("add 2 block"));
        while app.ask("isBlocked") != "true" {}
        assert_eq!(app.ask("add 2 double"), "12");
        app.ask("unblock");
        assert_eq!(blocked.join().unwrap(), "6");
    });
    assert_eq!(bench.call(HookClear::new()).await.unwrap().hint, None);

    set().await;
    assert_eq!(
        (app.ask("add 2 dear"), bench.last_record().await.changes),
        ("8".to_owned(), vec!["price = 4".to_owned()])
    );
    let app = std::sync::Arc::new(app);
    let asker = app.clone();
    let blocked = std::thread::spawn(move || asker.ask("add 2 block"));
    while app.ask("isBlocked") != "true" {}
    let hint = bench.call(HookClear::new()).await.unwrap().hint.unwrap();
    assert!(hint.starts_with("still inside a method") && hint.ends_with('"'), "{hint}");
    app.ask("unblock");
    assert_eq!(blocked.join().unwrap(), "8");

    set().await;
    drop(app);
    let app = bench.start(SHOP, None);
    eventually(async || app.ask("add 2 free") == "0").await;
    bench.hook_when(|hook| hook.state == HookState::Armed).await;
    bench.fails(HookLua::new(SHOP, ADD).source("x = 1"), Code::ScriptFailed, "needs a function before").await;
    bench
        .fails(HookLua::new(SHOP, ADD).source("app.hook('.Cart.add', print)"), Code::ScriptFailed, "cannot set another")
        .await;
}

#[tokio::test]
#[ignore = "needs the rig and Java"]
async fn a_saved_script_keeps_its_last_result() {
    let (_app, bench) = Bench::with_app().await;
    let save = |source| bench.session.call(ScriptSave::new("Flavour", "Which build is this?").source(source));
    let last = async || bench.session.call(ScriptList::new()).await.unwrap().data.items.remove(0);
    save("return app.get('.Shop', ...)").await.unwrap();
    let run = |field| LuaExec::new(SHOP).script("flavour").args(json!([field]));
    bench.data(run("flavour")).await;
    let script = last().await;
    assert_eq!((script.last_result.as_deref(), script.last_package.as_deref()), (Some("\"free\""), Some(SHOP)));
    bench.fails(run("flavor"), Code::ScriptFailed, "did you mean flavour?").await;
    assert!(last().await.last_error.is_some() && last().await.last_result.is_none());
    save("return 1").await.unwrap();
    assert_eq!(last().await.last_run, None);
}
