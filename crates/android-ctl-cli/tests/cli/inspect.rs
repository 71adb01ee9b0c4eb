use std::fs;

use android_ctl_tests::apk::Apk;
use serde_json::json;

use crate::{Sandbox, mcp_client::Client};

#[test]
fn agents_get_the_category_only_when_it_is_switched_on() {
    let sandbox = Sandbox::with_virtual_phone();
    fs::write(sandbox.folder.path().join("a.apk"), Apk::new("a.b").bytes()).unwrap();
    let info = |path| json!({"name": "apk_info", "arguments": json!({"path": path}).to_string()});
    let mut plain = Client::start(&sandbox, &["--project", "."]);
    assert!(plain.call("call_tool", info("a.apk")).contains("--allow-inspect"));
    assert!(!plain.call("search_tools", json!({"query": "hook method"})).contains("hook_method ("));

    let mut allowed = Client::start(&sandbox, &["--project", ".", "--allow-inspect"]);
    assert!(allowed.call("call_tool", info("a.apk")).contains("package: a.b"));
    assert!(allowed.call("call_tool", info(env!("CARGO_BIN_EXE_android-ctl"))).starts_with("error (denied)"));
    assert!(allowed.call("search_tools", json!({"query": "hook method"})).contains("hook_method"));
    assert!(Client::start(&sandbox, &["--tools", "inspect"]).tool_names().contains("lua_exec"));
}

#[test]
fn what_is_missing_is_named_with_its_remedy() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("A.smali", ".class LA;");
    sandbox.fails(&["smali-assemble", "A.smali", "a.dex"], 1, "install libsmali-java");
    sandbox.fails(&["apk-info", "com.example.shop"], 1, "--package com.example.shop");
    sandbox.fails(&["lua-exec", "com.example.shop", "--source", "return 1"], 1, "through adb");
    sandbox.fails(&["lua-exec", "com.example.shop", "--source", "check.lua"], 2, "--file check.lua");
    sandbox.fails(&["lua-exec", "com.example.shop", "--source", "return 1 +"], 1, "script:1: unexpected symbol");
}

#[test]
fn a_script_is_the_same_however_it_was_saved() {
    let (sandbox, source) = (Sandbox::new(), "-- café\nreturn 1\n");
    let utf16: Vec<_> = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{feff}{}", source.replace('\n', "\r\n")).into_bytes(),
        source.replace('\n', "\r").into_bytes(),
        utf16,
    ] {
        fs::write(sandbox.folder.path().join("a.LUA"), bytes).unwrap();
        sandbox.ok(&["script-save", "one", "Gives 1", "--file", "a.LUA"]);
        assert_eq!(sandbox.json(&["script-list", "ONE"])["data"]["items"][0]["source"], source);
    }
    fs::write(sandbox.folder.path().join("a.LUA"), b"-- caf\xe9").unwrap();
    sandbox.fails(&["script-save", "one", "Gives 1", "--file", "a.LUA"], 2, "is not UTF-8");
    assert_eq!(sandbox.ok(&["script-list"]), "one \"Gives 1\"\n");
    sandbox.ok(&["script-delete", "one"]);
    sandbox.fails(&["script-list", "one"], 1, "there is no script");
}

#[test]
fn what_version_1_stored_opens() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.ok(&["screen"]);
    let devices = fs::read_dir(sandbox.folder.path().join("state/devices")).unwrap().flatten();
    let device =
        devices.map(|entry| entry.file_name().into_string().unwrap()).find(|name| name.starts_with("virtual")).unwrap();
    let stored = |content| json!({"version": 1, "content": content}).to_string();
    let recipe = json!({
        "method": "a.B.c", "depth": 1, "wants_results": true, "arguments": [[1, 5]], "fields": {"d": 0}, "returns": [null],
        "program": {"source": "function after() end", "withheld": ["db"]},
    });
    let hook =
        json!({"id": "h1", "package": "a.b", "recipe": recipe, "by_agent": false, "on_since": 1, "why_off": null});
    let status =
        json!({"revision": 1, "problem": null, "processes": [], "last_armed": {"h1": "then"}, "last_failure": {}});
    let call = json!({
        "hook": "h1", "time": "2026-01-01T09:41:00.000Z", "process": "a.b", "pid": 7, "thread": "main", "method": "a.B.c(int)",
        "args": [1], "ended": true, "returned": null, "threw": null, "changes": [], "log": [], "errors": [],
    });
    let script = json!({"name": "one", "purpose": "p", "source": "return 1", "last_run": "then", "last_package": "a.b", "last_result": "1", "last_error": null});
    for (name, content) in [
        ("hooks.json", stored(json!({"revision": 1, "last_number": 1, "all": [hook]}))),
        ("a-b-e61d99190466522c/status.json", stored(status)),
        ("records-1/h1-08ba8707b55f07d2.jsonl", call.to_string()),
    ] {
        sandbox.write(&format!("state/devices/{device}/inspect/{name}"), &content);
    }
    sandbox.write("state/inspect/scripts.json", stored(json!([script])));
    let changes = "set argument 2 to 5\n  set the field d to 0\n  skip the body, and return null\n  run a Lua script";
    assert_eq!(sandbox.ok(&["hook-list"]), format!("h1 a.B.c idle, app a.b, last armed then\n  {changes}\n"));
    assert_eq!(sandbox.ok(&["hook-records"]), "09:41:00.000 h1 a.b 7 main B.c(1) = null\n");
    assert_eq!(sandbox.json(&["script-list", "one"])["data"]["items"], json!([script]));
}

#[cfg(target_os = "linux")]
#[test]
fn bad_archives_are_refused_within_100_mib() {
    use android_ctl_tests::apk::{zip, zip_with};

    let (sandbox, manifest) = (Sandbox::new(), Apk::new("a.b").manifest());
    let huge = [&b"dex\n035\0"[..], &vec![0; 120 << 20]].concat();
    let deflated =
        |name| zip_with(zip::CompressionMethod::Deflated, &[("AndroidManifest.xml", &manifest), (name, &huge)]);
    let bomb = deflated("classes.dex");
    let mut understated = bomb.clone();
    for at in (0..bomb.len() - 4).filter(|at| bomb[*at..][..4] == (huge.len() as u32).to_le_bytes()) {
        understated[at + 3] = 0;
    }
    let whole = zip(&[("AndroidManifest.xml", &manifest), ("classes.dex", &huge[..1000])]);
    let mut flipped = whole.clone();
    flipped[whole.len() / 2 + 200] ^= 1;
    for (command, bytes, why) in [
        ("dex-classes", &bomb, "100 times its size"),
        ("dex-classes", &understated, "classes.dex"),
        ("dex-classes", &zip(&[("base.apk", &bomb)]), "100 times its size"),
        ("apk-info", &deflated("resources.arsc"), "100 times its size"),
        ("apk-list", &whole[..whole.len() - 30].to_vec(), "cut off or damaged"),
        ("dex-classes", &flipped, "cannot be unpacked"),
        ("dex-classes", &whole, "is cut off"),
    ] {
        fs::write(sandbox.folder.path().join("bad.apk"), bytes).unwrap();
        let ours = sandbox.command(&[command, "bad.apk"]);
        let mut capped = std::process::Command::new("/bin/sh");
        capped.args(["-c", r#"ulimit -d 102400 && exec "$@""#, "sh"]).arg(ours.get_program()).args(ours.get_args());
        let ran = capped
            .envs(ours.get_envs().flat_map(|(name, value)| Some((name, value?))))
            .current_dir(&sandbox.folder)
            .output()
            .unwrap();
        assert!(ran.status.code() == Some(2) && String::from_utf8_lossy(&ran.stderr).contains(why), "{why}: {ran:?}");
    }
}

#[cfg(target_os = "linux")]
mod with_a_jvm {
    use std::{process::Stdio, time::Duration};

    use android_ctl_tests::{
        jvm::{Jvm, SHOP},
        rig::RigDevice,
    };

    use super::*;

    const ADD: &str = ".Cart.add(String, int)";

    fn start() -> (Jvm, Sandbox, RigDevice) {
        let rig = RigDevice::lease();
        (
            Jvm::start(&rig, SHOP, None),
            Sandbox::new().with("ANDROID_ADB_SERVER_PORT", 5037).with("ANDROID_SERIAL", &rig.serial),
            rig,
        )
    }

    fn until(holds: impl Fn() -> bool) {
        assert!((0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            holds()
        }));
    }

    #[test]
    #[ignore = "needs the rig and Java"]
    fn nothing_attaches_unasked_and_the_question_shows_the_script() {
        let (app, sandbox, _rig) = start();
        let dex = concat!(env!("CARGO_MANIFEST_DIR"), "/../android-ctl-core/src/engine/helper/helper.dex");
        for (words, shown) in [
            (&["hook-method", SHOP, ADD, "--returns", "5"][..], "skip the body, and return 5"),
            (&["hook-lua", SHOP, ADD, "--source", "-- one\rfunction after() end"], "| function after() end"),
            (&["lua-exec", SHOP, "--source", "return 7 --\x1b]0;"], "| return 7 --\\u001b]0;"),
            (&["invoke-method", SHOP, ".Prices.round", "--args", "[250]"], "call .Prices.round with [250]"),
            (&["read-field", SHOP, ".Shop.flavour"], "read .Shop.flavour"),
            (&["plugin-load", SHOP, dex], "sha256"),
            (&["plugin-invoke", SHOP, "helper", "a.B.c"], "call a.B.c with []"),
            (&["plugin-list", SHOP], "attach a debugger"),
        ] {
            let plan = sandbox.ok(&[words, &["--dry-run"]].concat());
            assert!(plan.contains("risk: destructive, decision: ask") && plan.contains(shown), "{plan}");
            sandbox.fails(words, 3, "a person must approve");
            sandbox.fails(&[words, &["--safety", "strict"]].concat(), 3, "destructive");
        }
        assert_eq!((app.commands(), sandbox.ok(&["hook-list"])), (0, "none\n".to_owned()));

        let mut agent = Client::start_with(&sandbox, &["--tools", "inspect"], json!({"elicitation": {}}));
        agent.ask("tools/call", json!({"name": "lua_exec", "arguments": {"package": SHOP, "source": "local a = ...\nreturn a + 1", "args": [6]}}));
        let question = agent.next();
        assert!(
            question["params"]["message"].as_str().unwrap().contains("| return a + 1") && app.commands() == 0,
            "{question}"
        );
        agent.send(json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "accept", "content": {"allow": "once"}}}));
        assert!(agent.next()["result"]["content"][0]["text"].as_str().unwrap().contains('7'));

        let ruled = sandbox.with("ANDROID_CTL_DENY", "read_file,invoke_method");
        let by_a_path =
            ["hook-method", SHOP, ADD, "--returns", r#"{"path": "context.hashCode()"}"#, "--allow-destructive"];
        ruled.fails(&by_a_path, 3, "hold back invoke_method");
        assert!(ruled.ok(&["hook-method", SHOP, ADD, "--allow-destructive"]).contains("armed"));
        ruled.ok(&["hook-clear"]);
        ruled.fails(
            &["lua-exec", SHOP, "--source", "app.db('a', 'select 1')", "--allow-destructive"],
            1,
            "the user's rules",
        );
    }

    #[test]
    #[ignore = "needs the rig and Java"]
    fn a_hook_outlives_its_command_as_a_task() {
        let (app, sandbox, rig) = start();
        let allowed = |words: &[&str]| sandbox.ok(&[words, &["--allow-destructive"]].concat());
        assert!(
            allowed(&["hook-method", SHOP, ADD, "--set-arguments", r#"{"2": 5}"#])
                .contains("armed in com.example.shop")
        );
        assert!(allowed(&["invoke-method", SHOP, ".Cart.INSTANCE.add", "--args", r#"["tea", 1]"#]).contains("15"));
        drop(app);
        let app = Jvm::start(&rig, SHOP, None);
        until(|| app.ask("add 1 rice") == "15");
        assert!(sandbox.ok(&["hook-records"]).contains("Cart.add(\"rice\", 1) = 15\n  argument 2 = 5"));

        let mut agent = Client::start(&sandbox, &["--tools", "inspect"]);
        assert!(agent.call("hook_clear", json!({})).starts_with("error (approval_required)"));
        sandbox.ok(&["cancel-task", sandbox.json(&["list-tasks"])["data"]["items"][0]["id"].as_str().unwrap()]);
        assert!(sandbox.ok(&["hook-list"]).contains(" idle, "));
        assert_eq!(app.ask("add 1 a"), "3");
        allowed(&["hook-switch", "h1", "on"]);
        assert_eq!(app.ask("add 1 a"), "15");
        sandbox.ok(&["hook-clear"]);
        until(|| !app.has_a_debugger() && !sandbox.ok(&["list-tasks"]).contains("running"));
    }

    #[test]
    #[ignore = "needs the rig and Java"]
    fn killing_us_leaves_no_thread_waiting() {
        let (app, sandbox, _rig) = start();
        // The script stops the main thread, and says so through the price.
        let holding = [
            "lua-exec",
            SHOP,
            "--source",
            "app.set('context.cart', 'price', ...) app.wait(600)",
            "--main-thread",
            "--timeout",
            "10m",
            "--allow-destructive",
        ];
        let kill_a_script = |price: &str| {
            let mut ours = sandbox
                .command(&[&holding[..], &["--args", &format!("[{price}]")]].concat())
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            until(|| app.ask("add 1 a") == price);
            ours.kill().and_then(|()| ours.wait()).unwrap();
            assert_eq!(app.ask("main 1"), price);
        };
        kill_a_script("4");

        let mut keeper = Client::start(&sandbox, &["--tools", "inspect", "--safety", "permissive"]);
        let body = "function before(call) app.set('context.cart', 'price', 6) app.wait(1.5) call.result = 'us' end";
        assert!(
            keeper
                .call("hook_lua", json!({"package": SHOP, "method": ".Basket.owner", "source": body}))
                .contains("armed")
        );
        kill_a_script("5");
        std::thread::scope(|scope| {
            let held = scope.spawn(|| app.ask("owner"));
            until(|| app.ask("add 1 a") == "6");
            drop(keeper);
            assert_eq!(held.join().unwrap(), "null");
        });
        until(|| !app.has_a_debugger() && app.ask("ourThreads") == "0");
        assert!(sandbox.ok(&["read-field", SHOP, "context.cart.price", "--allow-destructive"]).contains('6'));
    }
}
