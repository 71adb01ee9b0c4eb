use std::fs;

use android_ctl_virtual::Fault;
use serde_json::json;

use crate::Sandbox;

#[test]
fn the_demo_needs_nothing_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    let text = sandbox.ok(&["demo"]);
    for part in ["simulated phone", "\nverified (expectation-met)", "\nNOT verified (ui-unchanged)", "\nerror (denied)"]
    {
        assert!(text.contains(part), "{part}");
    }
    assert_eq!(sandbox.json(&["demo"])["data"]["steps"][3]["verification"], "expectation-met");
    assert_eq!(fs::read_dir(&sandbox.folder).unwrap().count(), 0);
}

#[test]
fn the_phone_and_its_refs_last_from_one_call_to_the_next() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok(&["--device", "virtual", "screen"]).contains("e2 button \"Shop\""));
    assert!(sandbox.ok(&["tap", "e2", "-s", "Virtual"]).contains("field \"Email\""));
    sandbox.fails(&["tap", "e2", "--device=virtual"], 1, "error (stale_ref)");
    assert_eq!(sandbox.phone().take_inputs().unwrap(), ["tap shop"]);
}

#[test]
fn the_virtual_phone_is_never_a_fallback() {
    Sandbox::new().fails(&["screen"], 4, "adb is not there");
    Sandbox::new().with("ANDROID_CTL_DEVICE", "").fails(&["doctor"], 4, "FAIL  adb");
}

#[test]
fn the_envelope_has_one_shape_for_success_failure_and_bad_usage() {
    let sandbox = Sandbox::with_virtual_phone();
    let [done, failed, misused] =
        [&["tap", "Shop", "--expect", "Email"][..], &["tap", "e99"], &["tap", "--nope"]].map(|call| sandbox.json(call));
    for envelope in [&done, &failed, &misused] {
        let keys: Vec<_> = envelope.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["schema", "ok", "verified", "verification", "risk", "data", "evidence", "hint", "problem"]);
    }
    let facts = json!([
        done["schema"],
        done["ok"],
        done["verified"],
        done["risk"],
        done["evidence"]["backend"],
        done["problem"]
    ]);
    assert_eq!(facts, json!([1, true, true, "interact", "virtual", null]));
    assert_eq!(
        json!([failed["ok"], failed["problem"]["code"], misused["problem"]["code"]]),
        json!([false, "stale_ref", "invalid_input"])
    );
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.fails(&["tap", "Nothing", "--timeout", "0s"], 1, "not_found");
    sandbox.fails(&["fill", "Email"], 2, "fill needs `text`");
    sandbox.fails(&["tap", "--x", "abc", "--y", "1"], 2, "`x` must be a number");
    sandbox.fails(&["screen", "--timeout", "5"], 2, "with its unit");
    sandbox.fails(&["call", "tapp"], 2, "did you mean tap?");
    sandbox.fails(&["call", "tap", "{target"], 2, "not a JSON object");
    sandbox.fails(&["mcp", "--tools", "screen,typo"], 2, "\"typo\" is not a category");
    sandbox.fails(&["mcp", "--dry-run"], 2, "takes none of");
    sandbox.fails(&["screen", "--backend", "root"], 1, "no root backend");
    sandbox.fails(&["tap", "Shop", "--safety", "READ-ONLY"], 3, "denied");
    sandbox.phone().inject(Fault::Unplugged).unwrap();
    sandbox.fails(&["screen"], 4, "no_device");
}

#[test]
fn a_person_may_modify_but_must_allow_what_is_destructive() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.ok(&["launch", "com.android.settings"]);
    assert!(sandbox.ok(&["tap", "Wi-Fi"]).starts_with("verified"));
    sandbox.ok(&["launch_app", "com.termux"]);
    sandbox.fails(&["type", "ls"], 3, "--allow-destructive");
    assert!(sandbox.ok(&["type", "ls", "--dry-run"]).ends_with("risk: destructive, decision: ask\n$ helper type ls\n"));
    sandbox.ok(&["type", "ls", "--allow-destructive"]);
    assert_eq!(sandbox.phone().take_inputs().unwrap(), ["tap wifi", "text"]);
}

#[test]
fn a_password_reaches_no_stream_and_no_file() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.ok(&["launch", "com.example.shop"]);
    let ran = sandbox.run(&["-v", "call", "fill", r#"{"target": "Password", "text": "canary-9f3"}"#]);
    assert!(ran.stderr.contains("helper fill <hidden>") && !format!("{ran:?}").contains("canary"), "{ran:?}");
    let (mut unread, mut files) = (vec![sandbox.folder.path().to_owned()], 0);
    while let Some(path) = unread.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => unread.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                assert!(!fs::read_to_string(&path).unwrap().contains("canary"), "{path:?}");
                files += 1;
            }
        }
    }
    assert!(files >= 2);
}

#[test]
fn text_may_start_with_a_hyphen_and_flags_still_count() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.ok(&["launch", "com.example.shop"]);
    sandbox.ok(&["fill", "Email", "-hunter2"]);
    sandbox.ok(&["fill", "Email", "--dry-run", "other"]);
    assert_eq!(sandbox.phone().field_text("email").unwrap(), "-hunter2");
}

#[test]
fn processes_that_start_together_take_turns() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.ok(&["launch", "com.android.settings"]);
    sandbox.phone().take_commands().unwrap();
    let taps: Vec<_> = (0..4)
        .map(|_| sandbox.command(&["tap", "Wi-Fi"]).stdout(std::process::Stdio::null()).spawn().unwrap())
        .collect();
    assert!(taps.into_iter().all(|mut tap| tap.wait().unwrap().success()));
    let commands = sandbox.phone().take_commands().unwrap();
    let programs =
        commands.iter().filter_map(|command| command.split(' ').nth(1)).filter(|verb| ["read", "tap"].contains(verb));
    assert_eq!(programs.collect::<Vec<_>>(), ["read", "tap", "read"].repeat(4));
}

#[test]
fn a_saved_dump_is_read_with_no_device() {
    let sandbox = Sandbox::new();
    let dump = "\u{feff}<hierarchy>\r\n<node package='a.b' text='Title' bounds='[0,0][9,9]'><node text='OK' clickable='true' bounds='[0,0][5,5]'/></node></hierarchy>";
    fs::write(sandbox.folder.path().join("d.xml"), dump).unwrap();
    fs::write(sandbox.folder.path().join("cut.xml"), &dump[..50]).unwrap();
    assert_eq!(sandbox.ok(&["screen", "--file", "d.xml", "--controls-only"]), "a.b 9x9\ne2 button \"OK\"\n");
    sandbox.fails(&["screen", "--file", "cut.xml"], 2, "\"cut.xml\": the screen dump is cut off");
    sandbox.fails(&["screen", "--file", "absent.xml"], 1, "cannot read \"absent.xml\"");
}

#[test]
fn a_screenshot_with_no_name_gets_a_new_one() {
    let sandbox = Sandbox::with_virtual_phone();
    let saved = sandbox.json(&["screenshot", "--max-size", "100", "--image-format", "JPEG"]);
    let path = saved["data"]["file"]["path"].as_str().unwrap();
    assert!(path.ends_with(".jpeg") && fs::read(path).unwrap().starts_with(b"\xff\xd8"), "{saved}");
}

#[cfg(windows)]
#[test]
fn no_path_is_printed_in_its_verbatim_form() {
    let sandbox = Sandbox::with_virtual_phone();
    let folder = sandbox.folder.path().file_name().unwrap().to_str().unwrap();
    // `\\?\` ends in this, whether or not its backslashes are escaped.
    let check = |said: String| assert!(said.contains(folder) && !said.contains(r"\?\"), "{said}");
    sandbox.write("app/android-ctl.toml", "").write("app/note.txt", "").write("app/.mcp.json", "{");
    for arguments in [
        &["push", "app/note.txt", "/sdcard/note.txt", "--dry-run"][..],
        &["install", "app/note.txt"],
        &["screenshot", "--max-size", "100"],
        &["agent", "setup", "generic", "--project", "app"],
        &["agent", "setup", "claude-code", "--project", "app"],
        &["config", "show", "--project", "app"],
    ] {
        check(sandbox.json(arguments).to_string());
    }
    let mut agent = crate::mcp_client::Client::start(&sandbox, &["--project", "app"]);
    check(agent.call("call_tool", json!({"name": "install", "arguments": {"paths": ["note.txt"]}})));
}

#[test]
fn every_operation_has_help_and_is_completed() {
    let sandbox = Sandbox::new();
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| sandbox.ok(&["completions", shell]));
    for entry in android_ctl_cli::catalog().entries() {
        let name = entry.info.name.replace('_', "-");
        assert!(sandbox.ok(&[&name, "--help"]).starts_with(entry.summary.split(' ').next().unwrap()));
        assert!(scripts.iter().all(|script| script.contains(&name)));
        assert!(entry.parameters.iter().all(|parameter| !parameter.description.is_empty()), "{name}");
    }
}

#[test]
fn doctor_goes_from_the_state_folder_to_the_screen() {
    let sandbox = Sandbox::with_virtual_phone();
    let ending =
        "ok    helper  runs on this device\nok    screen  8 elements of com.android.launcher3, on the helper route\n";
    assert!(sandbox.ok(&["doctor"]).ends_with(&format!("API level 36\n{ending}")));
    assert!(sandbox.ok(&["doctor", "--route", "Shell"]).ends_with("on the shell route\n"));
    sandbox.fails(&["screen", "--display", "4"], 1, "there is no display 4");
    sandbox.phone().take_commands().unwrap();
    sandbox.fails(&["restart", "com.example.shop", "--display", "4"], 1, "there is no display 4");
    assert!(sandbox.ok(&["doctor", "--self-test", "--route", "shell"]).contains("the route is set to shell"));
    let sent = sandbox.phone().take_commands().unwrap().join("\n");
    assert!(!sent.contains("force-stop") && !sent.contains("helper"), "{sent}");
    assert!(sandbox.ok(&["doctor", "--self-test", "--safety", "read-only"]).contains("Shift key: not tried"));
    sandbox.fails(&["webviews", "--forward", "--deny", "forward_port"], 3, "deny forward_port");
    for words in
        [&["launch", "com.example.shop"][..], &["fill", "Email", "a@b"], &["fill", "Password", "c"], &["key", "enter"]]
    {
        sandbox.ok(words);
    }
    sandbox.fails(&["tap", "Save", "--expect", "Saved", "--route", "shell", "--timeout", "1ms"], 1, "a toast showed");
    sandbox.fails(&["screen", "--display", "left"], 2, "not the number of a display");
    sandbox.phone().inject(Fault::AutomationBusy).unwrap();
    sandbox.fails(&["doctor"], 1, "to mend it: stop Appium");
}
