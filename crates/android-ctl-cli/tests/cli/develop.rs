//! The mode `develop`, over MCP.

use serde_json::{Value, json};

use crate::{Sandbox, mcp_client::Client};

fn project() -> Sandbox {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("android-ctl.toml", "package = 'com.example.shop'");
    sandbox
}

fn call(client: &mut Client, name: &str, arguments: Value) -> String {
    client.call("call_tool", json!({"name": name, "arguments": arguments.to_string()}))
}

/// Nobody can be asked, so a question would be an error.
fn pass_over_the_app(client: &mut Client) {
    let steps = json!([
        ["launch_app", {}], ["fill", {"target": "Email", "text": "a@b"}], ["fill", {"target": "Password", "text": "x"}],
        ["tap", {"target": "Sign in"}], ["tap", {"target": "Scan a code"}], ["answer_permission", {"answer": "allow"}],
        ["open_url", {"url": "shop://products"}], ["set_dark_mode", {"mode": "on"}],
        ["put_setting", {"namespace": "system", "key": "font_scale", "value": "1.3"}], ["set_font_scale", {"scale": 2}],
        ["set_app_locale", {"locale": "fr"}], ["set_airplane_mode", {"on": true}], ["set_offline", {"on": true}],
        ["set_rotation", {"rotation": "landscape"}], ["reverse_port", {"to": 8081}],
    ]);
    for step in steps.as_array().unwrap() {
        let answer = call(client, step[0].as_str().unwrap(), step[1].clone());
        assert!(answer.starts_with("verified"), "{step}: {answer}");
    }
}

fn settings(sandbox: &Sandbox) -> String {
    let script = "settings get system font_scale; settings get system accelerometer_rotation; cmd uimode night; \
        settings get global wifi_on; cmd connectivity airplane-mode; cmd locale get-app-locales com.example.shop";
    sandbox.run(&["shell", script, "--allow-destructive"]).stdout + &sandbox.ok(&["list-ports"])
}

#[test]
fn a_pass_asks_nothing_and_its_settings_come_back_also_after_a_kill() {
    for is_killed in [false, true] {
        let sandbox = project();
        let before = settings(&sandbox);
        assert!(before.contains("Night mode: no"));
        let mut client = Client::start(&sandbox, &["--safety", "develop"]);
        pass_over_the_app(&mut client);
        assert_ne!(settings(&sandbox), before);
        if is_killed {
            drop(client);
        } else {
            drop(client.server.stdin.take());
            client.server.wait().unwrap();
            assert_eq!(settings(&sandbox), before);
        }
        let is_pending = || android_ctl_core::host::has_settings_to_put_back(&sandbox.folder.path().join("state"));
        let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
        (0..1200).take_while(|_| is_pending()).for_each(|_| pause());
        assert_eq!(settings(&sandbox), before);
    }
}

#[test]
fn a_projects_file_cannot_switch_it_on_and_the_refusal_names_it() {
    let sandbox = project();
    sandbox.write("android-ctl.toml", "package = 'com.example.shop'\nsafety = 'develop'");
    let refusal = call(&mut Client::start(&sandbox, &[]), "set_dark_mode", json!({"mode": "on"}));
    assert!(refusal.starts_with("error (approval_required)") && refusal.contains("safety = \"develop\""), "{refusal}");
    let refusal = call(&mut Client::start(&sandbox, &[]), "set_doze", json!({"on": true}));
    assert!(refusal.starts_with("error (approval_required)") && !refusal.contains("develop"), "{refusal}");
}

#[test]
fn a_font_scale_beyond_what_can_be_asked_for_comes_back() {
    let sandbox = project();
    sandbox.ok(&["put-setting", "system", "font_scale", "3.5"]);
    let mut client = Client::start(&sandbox, &["--safety", "develop"]);
    assert!(call(&mut client, "set_font_scale", json!({"scale": 1})).starts_with("verified"));
    drop(client.server.stdin.take());
    client.server.wait().unwrap();
    assert!(settings(&sandbox).starts_with("3.5"));
}

#[test]
fn a_new_file_of_the_app_is_written_unasked_and_replacing_one_asks() {
    let sandbox = project();
    sandbox.write("seed/a.db", "new");
    let mut client = Client::start(&sandbox, &["--safety", "develop"]);
    let package = "com.example.shop";
    let writes = [
        ("write_file", json!({"path": "databases/a.db", "text": "a", "package": package})),
        ("push", json!({"source": "seed/a.db", "path": "files/a.db", "package": package})),
        ("push", json!({"source": "seed/.", "path": "cache", "package": package})),
    ];
    for (name, arguments) in writes {
        for start in ["verified", "error (approval_required)"] {
            let answer = call(&mut client, name, arguments.clone());
            assert!(answer.starts_with(start), "{arguments}: {answer}");
        }
    }
}
