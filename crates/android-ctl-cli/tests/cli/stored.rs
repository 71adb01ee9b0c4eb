//! What is stored holds no secret, replaces nothing, and is read under its reader's rules.

use std::fs;

use serde_json::json;

use crate::{Sandbox, mcp_client::Client};

const FLOW: &str = "appId: com.example.shop\n---\n- launchApp\n";

impl Sandbox {
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn stored_files(&self) -> impl Iterator<Item = std::path::PathBuf> {
        let entries = walkdir::WalkDir::new(self.folder.path().join("state")).into_iter().map(Result::unwrap);
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
    }
}

fn call(client: &mut Client, name: &str, arguments: serde_json::Value) -> String {
    client.call("call_tool", json!({"name": name, "arguments": arguments}))
}

#[test]
fn no_secret_is_in_the_audit_log_a_session_a_task_or_the_debug_log() {
    let sandbox = Sandbox::with_virtual_phone().with("ANDROID_CTL_SECRET_WORD", "canary-1");
    let mut client = Client::start(&sandbox, &["--safety", "permissive", "--allow-shell"]);
    for (name, arguments) in [
        ("open_url", json!({"url": "https://bob:canary-2@example.com/?code=canary-3"})),
        ("launch_app", json!({"package": "com.example.shop"})),
        ("fill", json!({"target": "Password", "text": "canary-4", "reason": "sign in with canary-4"})),
        ("fill", json!({"target": "Email", "text": "canary-5", "secret": true})),
        ("run_task", json!({"operation": "screen"})),
        ("fill", json!({"target": "Email", "text": "canary-1"})),
        ("broadcast", json!({"action": "a.B", "extras": ["password=canary-6 canary-6"]})),
        ("run_task", json!({"operation": "shell", "arguments": {"command": "echo 'Authorization: Bearer canary-7'"}})),
    ] {
        let said = call(&mut client, name, arguments);
        assert!(!said.starts_with("error"), "{said}");
    }
    let files: Vec<_> = sandbox.stored_files().filter(|path| !path.ends_with("virtual-phone.json")).collect();
    assert!(
        ["audit", "sessions", "tasks"]
            .iter()
            .all(|kind| files.iter().any(|path| path.iter().any(|part| part == *kind)))
    );
    for path in files {
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        assert!(!text.contains("canary"), "{path:?}: {text}");
    }
    let logged = sandbox.run(&["--verbose", "open-url", "https://example.com/?token=canary-8"]).stderr;
    assert!(logged.contains("token=•••") && !logged.contains("canary"), "{logged}");
}

#[test]
fn a_task_is_read_under_its_readers_rules_and_only_in_its_project() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("a/android-ctl.toml", "").write("b/android-ctl.toml", "").ok(&["write-file", "/sdcard/n", "private"]);
    let mut owner = Client::start(&sandbox, &["--project", "a", "--allow-shell"]);
    call(&mut owner, "run_task", json!({"operation": "read_file", "arguments": {"path": "/sdcard/n"}}));
    call(&mut owner, "run_task", json!({"operation": "shell", "arguments": {"command": "cat /sdcard/n"}}));
    let tasks = sandbox.json(&["list-tasks"])["data"]["items"].take();
    for (flags, sees) in [
        (&["--project", "a", "--allow-shell"][..], [true, true]),
        (&["--project", "a"], [true, false]),
        (&["--project", "a", "--allow-shell", "--deny", "files"], [false, false]),
        (&["--project", "b", "--allow-shell"], [false, false]),
    ] {
        let mut reader = Client::start(&sandbox, flags);
        let seen = ["read_file", "shell"].map(|operation| {
            let task = tasks.as_array().unwrap().iter().find(|task| task["operation"] == operation).unwrap();
            ["task_status", "task_output"]
                .iter()
                .any(|name| call(&mut reader, name, json!({"id": task["id"]})).contains("private"))
        });
        assert_eq!(seen, sees, "{flags:?}");
    }
}

#[test]
fn a_damaged_or_newer_session_or_task_is_reported_as_that() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("f.yaml", FLOW).ok(&["run", "f.yaml"]);
    sandbox.ok(&["run-task", "battery"]);
    for (text, said) in [(r#"{"version":99,"content":0}"#, "newer android-ctl"), (r#"{"vers"#, "is damaged")] {
        let files = sandbox.stored_files().filter(|path| path.ends_with("session.json") || path.ends_with("task.json"));
        files.for_each(|path| fs::write(path, text).unwrap());
        assert!(sandbox.ok(&["sessions", "list"]).contains(said) && sandbox.ok(&["list-tasks"]).contains(said));
        sandbox.fails(&["sessions", "show"], 1, said);
    }
}

#[test]
fn a_damaged_step_is_a_problem_of_its_session_which_is_not_exported() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("f.yaml", FLOW).ok(&["run", "f.yaml"]);
    let path = sandbox.stored_files().find(|path| path.ends_with("steps-1.ndjson")).unwrap();
    let whole = fs::read_to_string(&path).unwrap();
    for damaged in [whole.replacen("number", "\"", 1), "\0".repeat(whole.len())] {
        fs::write(&path, damaged).unwrap();
        assert!(sandbox.ok(&["sessions", "problems"]).contains("is damaged"));
        sandbox.fails(&["sessions", "export", "--to", "flow"], 1, "is damaged");
    }
}

#[test]
fn a_run_replaces_only_what_an_earlier_run_wrote() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("a.yaml", FLOW).write("b.yaml", "- takeScreenshot: shot").write("art/shot.png", "mine");
    sandbox.fails(&["run", "--junit", "a.yaml", "b.yaml"], 2, "not the report of an earlier run");
    assert_eq!(sandbox.run(&["run", "b.yaml", "--output", "art"]).code, 1);
    assert_eq!([sandbox.read("a.yaml"), sandbox.read("art/shot.png")], [FLOW, "mine"]);
    for output in ["out", "out", "android-ctl-output", "android-ctl-output"] {
        sandbox.ok(&["run", "b.yaml", "--junit", "report.xml", "--output", output]);
    }
    assert_eq!(sandbox.write("b.yaml", "- tapOnn: a").run(&["run", "b.yaml", "--junit", "report.xml"]).code, 2);
    assert_eq!(sandbox.read("report.xml"), "");
}

#[test]
fn no_flow_or_batch_lifts_a_halt() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("f.yaml", "- resume").ok(&["halt"]);
    sandbox.fails(&["run", "f.yaml"], 2, "resume cannot be a step");
    sandbox.fails(&["batch", "resume"], 3, "resume cannot be a step");
    sandbox.fails(&["key", "home"], 3, "halt");
}

#[cfg(unix)]
#[test]
fn a_link_leads_no_write_out_of_the_project_and_hides_no_rule() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::with_virtual_phone();
    let path = |name: &str| sandbox.folder.path().join(name);
    sandbox.write("outside/mcp.json", "{}").write("app/x", "").write("shot.png", "").write("state/x", "");
    symlink(path("outside/mcp.json"), path("app/.mcp.json")).unwrap();
    symlink(path("outside"), path("app/.cursor")).unwrap();
    for client in ["claude-code", "cursor"] {
        sandbox.fails(&["agent", "setup", client, "--project", "app"], 2, "leads out of the project");
    }
    assert_eq!(sandbox.read("outside/mcp.json"), "{}");

    fs::set_permissions(path("shot.png"), fs::Permissions::from_mode(0o600)).unwrap();
    sandbox.ok(&["screenshot", "shot.png", "--force"]);
    assert_eq!(fs::metadata(path("shot.png")).unwrap().permissions().mode() & 0o777, 0o600);

    symlink(path("moved.toml"), path("state/android-ctl.toml")).unwrap();
    sandbox.fails(&["key", "home"], 1, "is a link to nothing");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let sandbox = Sandbox::with_virtual_phone();
    for words in [&["shell", "echo a"][..], &["--format", "ndjson", "shell", "echo a"], &["screen"]] {
        let ran = sandbox.command(words).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert!(ran.status.code() == Some(1) && String::from_utf8_lossy(&ran.stderr).contains("No space"), "{ran:?}");
    }
}
