//! `agent setup` on clients' files as people keep them, and the skill file.

use std::fs;

use serde_json::{Value, json};

use crate::Sandbox;

fn at_home() -> Sandbox {
    let sandbox = Sandbox::new();
    let home = sandbox.folder.path().join("home");
    sandbox.with("HOME", home.display())
}

fn content(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.folder.path().join(file)).unwrap()
}

#[test]
fn each_client_gets_an_entry_that_starts_the_server_as_chosen() {
    let sandbox = at_home();
    let mut clients = vec![
        ("claude-code", ".mcp.json", "mcpServers"),
        ("Cursor", ".cursor/mcp.json", "mcpServers"),
        ("vscode", ".vscode/mcp.json", "servers"),
        ("devin", ".devin/mcp_config.json", "mcpServers"),
    ];
    if cfg!(target_os = "linux") {
        clients.push(("claude-desktop", "home/.config/Claude/claude_desktop_config.json", "mcpServers"));
        clients.push(("windsurf", "home/.codeium/windsurf/mcp_config.json", "mcpServers"));
    }
    sandbox.write("app/x", "");
    for (client, file, key) in clients {
        let file = if file.starts_with("home") { file.to_owned() } else { format!("app/{file}") };
        let setup = ["agent", "setup", client, "--project=app", "--safety", "read-only", "--device", "virtual"];
        assert!(sandbox.ok(&[&setup[..], &["--dry-run"]].concat()).contains("would add"));
        assert!(!sandbox.folder.path().join(&file).exists());
        assert_eq!([(); 2].map(|()| sandbox.json(&setup)["data"]["changed"].clone()), [true, false]);

        let entry = serde_json::from_str::<Value>(&content(&sandbox, &file)).unwrap()[key]["android"].take();
        let arguments: Vec<_> = entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        assert!(
            std::path::Path::new(arguments[2]).is_absolute() && fs::exists(entry["command"].as_str().unwrap()).unwrap()
        );
        assert!(entry["env"]["ANDROID_CTL_HOME"].as_str().unwrap().ends_with("state"));
        let tools = crate::mcp_client::Client::start(&sandbox, &arguments[1..]).tool_names();
        assert!(tools.contains("screen") && !tools.contains("tap"), "{tools}");
    }
    let printed: Value = serde_json::from_str(&sandbox.ok(&["agent", "setup", "generic", "--project", "app"])).unwrap();
    assert_eq!(printed["mcpServers"]["android"]["args"][0], json!("mcp"));
}

#[test]
fn other_content_is_kept_and_a_conflict_or_a_broken_file_is_left_alone() {
    let sandbox = at_home();
    let json =
        "\u{feff}{\r\n\t// mine\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"command\": \"x\"}, /* too */\r\n\t},\r\n}\r\n";
    let toml = "\u{feff}# mine\r\nmodel = 'x' # too\r\n\r\n[mcp_servers.db]\r\ncommand = \"x\"\r\n";
    for (client, file, before) in [("claude-code", "app/.mcp.json", json), ("codex", "app/.codex/config.toml", toml)] {
        let setup = ["agent", "setup", client, "--project", "app"];
        sandbox.write(file, before).ok(&setup);
        let after = content(&sandbox, file);
        assert!(
            before.lines().all(|line| after.contains(line)) && !after.replace("\r\n", "").contains('\n'),
            "{after:?}"
        );
        sandbox.fails(&[&setup[..], &["--allow-shell"]].concat(), 2, "a different server named \"android\"");
        assert_eq!(content(&sandbox, file), after);
        for broken in
            ["{\"key\": \"s3cret", "[1]", "mcp_servers = 1", r#"{"a": 1 "b": 2}"#, "{'a': 1}", &"[".repeat(100_000)]
        {
            let ran = sandbox.write(file, broken).run(&setup);
            assert!(
                ran.code == 2 && ran.stderr.contains("was not changed") && !ran.stderr.contains("s3cret")
                    || (client, broken) == ("codex", "[1]"),
                "{ran:?}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn home_is_the_project_only_when_it_is_named() {
    let sandbox = at_home();
    sandbox.write("home/x", "").fails(&["agent", "setup", "cursor"], 2, "could read every file");
    sandbox.ok(&["agent", "setup", "cursor", "--project", "home"]);
}

#[test]
fn the_skills_commands_run() {
    let sandbox = Sandbox::with_virtual_phone();
    let skill = sandbox.ok(&["agent", "skill"]);
    let commands: Vec<_> = skill.lines().filter_map(|line| shlex::split(line.strip_prefix("android-ctl ")?)).collect();
    assert!(commands.len() > 5);
    commands.iter().for_each(|words| _ = sandbox.ok(&words.iter().map(String::as_str).collect::<Vec<_>>()));
}

#[test]
fn an_entry_leads_to_the_same_state_rules_device_and_adb_server_as_the_shell() {
    let kept = [("ANDROID_SERIAL", "R5"), ("ADB_SERVER_SOCKET", "tcp:localhost:5999"), ("ANDROID_CTL_ROUTE", "shell")];
    let sandbox = kept.into_iter().fold(at_home(), |sandbox, (name, value)| sandbox.with(name, value));
    let sandbox =
        sandbox.with("XDG_DATA_HOME", "data").with("ADB_PATH", "adb").with("ANDROID_CTL_SECRET_WORD", "canary");
    sandbox.write("app/x", "").ok(&["agent", "setup", "claude-code", "--project=app"]);
    let text = content(&sandbox, "app/.mcp.json");
    let env = serde_json::from_str::<Value>(&text).unwrap()["mcpServers"]["android"]["env"].take();
    assert!(kept.iter().all(|(name, value)| env[name] == *value) && !text.contains("canary"), "{text}");
    assert!(std::path::Path::new(env["ADB_PATH"].as_str().unwrap()).is_absolute() && env["XDG_DATA_HOME"].is_null());
    sandbox.with("ANDROID_SERIAL", "").fails(
        &["agent", "setup", "claude-code", "--project=app"],
        2,
        "a different server",
    );
}

#[test]
fn codex_leaves_approvals_to_the_gate_and_an_older_entry_is_completed() {
    let (sandbox, file) = (at_home().with("ANDROID_CTL_SECRET_PIN", "canary"), "app/.codex/config.toml");
    let setup = ["agent", "setup", "codex", "--project", "app"];
    sandbox.write("app/x", "").ok(&setup);
    let whole = content(&sandbox, file);
    assert!(whole.contains("approval_mode = \"approve\"") && whole.contains("SECRET_PIN") && !whole.contains("canary"));
    sandbox.write(file, whole.split("default_tools").next().unwrap()).ok(&setup);
    assert_eq!(content(&sandbox, file), whole);
    let stricter = whole.replace("\"approve\"", "\"prompt\"");
    sandbox.write(file, &stricter).ok(&setup);
    assert_eq!(content(&sandbox, file), stricter);
}

#[test]
#[cfg(target_os = "linux")]
fn a_packaged_claude_desktop_has_a_folder_of_its_own() {
    let (sandbox, folder) = (at_home(), "home/.local/share/Packages/Claude_abc/LocalCache/Roaming/Claude");
    sandbox.write(&format!("{folder}/x"), "").write("app/x", "").ok(&[
        "agent",
        "setup",
        "claude-desktop",
        "--project=app",
    ]);
    assert!(content(&sandbox, &format!("{folder}/claude_desktop_config.json")).contains("android"));
}
