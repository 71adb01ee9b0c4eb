//! A state folder that the first release wrote opens whole. Its README says how it was made.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use android_ctl_virtual::{Fault, Model};
use serde_json::{Value, json};

use crate::Sandbox;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/first-release-state/state");
const HELPER: &str = "devices/virtual-3a8bdbd8e17b835c/helper.json";
const HAND_OFF: &str = "hand-offs/devices/virtual-3a8bdbd8e17b835c/hand-off.json";
const HAND_OFF_LOG: &str = "hand-offs/devices/virtual-3a8bdbd8e17b835c/audit/audit.jsonl";
const AUDIT_LOG: &str = "audit/audit.jsonl";
const DELETE: [&str; 2] = ["delete", "/sdcard/older.txt"];

/// Empty files, which mean something only while a process holds them.
const LOCKS: &[&str] = &["lock", "desk", "queue/0", "edit.lock", "virtual-phone.json.lock"];
/// Files that the checks' own commands replace. Any other keeps every byte, though a log may grow.
const REPLACED: &[&str] =
    &["virtual-phone.json", "refs.json", "helper.json", "events.json", "last-device.json", "model.json"];

/// Makes a test of each check, and lists the ends of the paths that the checks account for.
macro_rules! kinds {
    ($($check:ident: [$($file:literal),+ $(,)?],)+) => {
        const CHECKED: &[&str] = &[$($($file,)+)+];

        mod opens {
            $(
                #[test]
                fn $check() {
                    let sandbox = super::sandbox_with_old_state();
                    super::$check(&sandbox);
                    super::assert_nothing_is_lost(&sandbox);
                }
            )+
        }
    };
}

kinds! {
    the_virtual_phone: ["virtual-phone.json"],
    refs: ["refs.json"],
    the_last_picture: ["picture.json"],
    helper_failures: ["helper.json"],
    events: ["events.json"],
    the_last_device: ["last-device.json"],
    the_audit_log: ["audit.jsonl"],
    tasks: ["task.json", "cancel"],
    sessions: ["session.json", "running.lock", "steps-1.ndjson", "lines-1.ndjson"],
    a_trace: ["1b4a7f8cdad3a83534bb.jpg", "465d17e9c02b9107b94c.jpg"],
    the_model: ["model.json"],
    the_token_and_a_dead_server: ["token.json", "server.json", "serve/log"],
    scripts: ["scripts.json"],
    hooks: ["hooks.json", "status.json"],
    hook_records: ["h1-08ba8707b55f07d2.old.jsonl", "h1-08ba8707b55f07d2.jsonl", "h2-08ba8607b55f061f.jsonl"],
    the_configuration: ["android-ctl.toml"],
    a_hand_off: ["hand-off.json"],
    an_agents_output: ["output/note.txt"],
}

/// Each file's content, by its path within the state folder.
fn fixture() -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(FIXTURE).into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| (entry.path().strip_prefix(FIXTURE).unwrap().to_owned(), fs::read(entry.path()).unwrap()))
        .collect()
}

fn is_among(path: &Path, ends: &[&str]) -> bool {
    ends.iter().any(|end| path.ends_with(end))
}

fn stored(sandbox: &Sandbox, name: impl AsRef<Path>) -> PathBuf {
    sandbox.folder.path().join("state").join(name)
}

fn sandbox_with_old_state() -> Sandbox {
    let sandbox = Sandbox::with_virtual_phone();
    for (name, content) in fixture() {
        let path = stored(&sandbox, name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // A copy could keep the file's date, by which old sessions are removed.
        fs::write(&path, content).unwrap();
        // Git does not keep this mode, and a token that others can read is refused.
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        }
    }
    sandbox
}

fn assert_nothing_is_lost(sandbox: &Sandbox) {
    for (name, before) in fixture() {
        // A hand-off whose time is up is removed by whichever call notices.
        if is_among(&name, LOCKS) || name == Path::new(HAND_OFF) {
            continue;
        }
        let now = fs::read(stored(sandbox, &name)).unwrap_or_else(|cause| panic!("{name:?} is lost: {cause}"));
        let is_kept = if name.ends_with("audit.jsonl") { now.starts_with(&before) } else { now == before };
        assert!(is_kept || is_among(&name, REPLACED), "{name:?} has changed");
    }
}

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn old_json(name: &str) -> Value {
    read_json(Path::new(FIXTURE).join(name))
}

#[track_caller]
fn data(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let mut envelope = sandbox.json(arguments);
    assert_eq!(envelope["ok"], true, "{envelope}");
    envelope["data"].take()
}

/// Equality, except that an object may have fields that a later release added.
fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, field)| has(&actual[name], field)),
        (Value::Array(items), Value::Array(wanted)) => {
            items.len() == wanted.len() && items.iter().zip(wanted).all(|(item, wanted)| has(item, wanted))
        }
        _ => actual == expected,
    }
}

#[track_caller]
fn assert_data(sandbox: &Sandbox, arguments: &[&str], expected: Value) {
    let actual = data(sandbox, arguments);
    assert!(has(&actual, &expected), "{arguments:?} gave {actual:#}\nwhich lacks some of {expected:#}");
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Asserts that `audit` gives just the entries of this log of the fixture.
#[track_caller]
fn assert_audit_gives(sandbox: &Sandbox, log: &str, total: usize) {
    let text = fs::read_to_string(Path::new(FIXTURE).join(log)).unwrap();
    let entries: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_data(sandbox, &["audit", "--limit", "100"], json!({"entries": entries, "total": total, "unreadable": 0}));
}

fn seconds_since_1970() -> u64 {
    UNIX_EPOCH.elapsed().unwrap().as_secs()
}

fn move_hand_off(sandbox: &Sandbox, wall: u64, uptime: u64) {
    let mut hand_off = old_json(HAND_OFF);
    hand_off["content"]["start"]["wall"] = json!(wall);
    hand_off["content"]["start"]["uptime"] = json!(uptime);
    fs::write(stored(sandbox, HAND_OFF), hand_off.to_string()).unwrap();
}

#[test]
fn every_file_of_the_fixture_is_accounted_for() {
    let files = fixture();
    for (name, content) in &files {
        let is_lock = is_among(name, LOCKS) && content.is_empty();
        assert!(is_lock || is_among(name, CHECKED), "no check accounts for {name:?}");
    }
    for end in CHECKED.iter().chain(LOCKS) {
        assert!(files.keys().any(|name| name.ends_with(end)), "the fixture has no {end}");
    }
    assert_eq!(files.len(), 55);
}

#[test]
fn a_halt_still_holds() {
    let sandbox = sandbox_with_old_state();
    // The first release's marker is an empty file. In the fixture it would stop the other tests.
    sandbox.write("state/halted", "").fails(&["key", "home"], 3, "halted");
    sandbox.ok(&["resume"]);
    sandbox.ok(&["key", "home"]);
}

fn the_virtual_phone(sandbox: &Sandbox) {
    assert_data(sandbox, &["read-file", "/sdcard/note.txt"], json!({"text": "milk and eggs"}));
    assert_data(sandbox, &["get-setting", "system", "screen_brightness"], json!({"value": "77"}));
    sandbox.fails(&["stat", "/sdcard/old.txt"], 1, "does not exist");
    assert_says(&sandbox.ok(&["screen"]), &["com.example.shop", "ann@example.com", r#"switch "Offers" off"#]);
}

fn refs(sandbox: &Sandbox) {
    // Refs that started again would end at e11.
    assert_says(&sandbox.ok(&["tap", "e14"]), &[r#"tap e14 switch "Dark mode""#]);
    assert_says(
        &sandbox.ok(&["screen"]),
        &[r#"e13 switch "Offers" off"#, r#"e14 switch "Dark mode" on"#, r#"e20 button "Sign out""#],
    );
}

fn the_last_picture(sandbox: &Sandbox) {
    sandbox.fails(&["tap", "image:300,100"], 1, "outside the screenshot, which is 270x600");
    // The first release did not store which page a picture showed, so a point in it cannot be trusted.
    sandbox.fails(&["tap", "image:135,100"], 1, "the screenshot is out of date");
}

fn helper_failures(sandbox: &Sandbox) {
    // A record counts for ten minutes, and for one build of the helper. A new failure tells today's build.
    sandbox.phone().inject(Fault::NoHelper).unwrap();
    data(sandbox, &["screen"]);
    sandbox.phone().heal().unwrap();
    let mut record = old_json(HELPER);
    record["content"]["build"] = read_json(stored(sandbox, HELPER))["content"]["build"].clone();
    record["content"]["last_strike"]["secs_since_epoch"] = json!(seconds_since_1970() - 1);
    fs::write(stored(sandbox, HELPER), record.to_string()).unwrap();

    let envelope = sandbox.json(&["screen"]);
    let why = envelope["evidence"]["fallback"].as_str().unwrap_or_else(|| panic!("{envelope}"));
    assert_says(why, &["is not tried on this build of Android, where it ended with code 127"]);
}

fn events(sandbox: &Sandbox) {
    // So that the events cannot come from the phone's own log again.
    sandbox.phone().reset(Model::default()).unwrap();
    let shop = "com.example.shop";
    assert_data(
        sandbox,
        &["events", "2", "--limit", "3"],
        json!({"dropped": 0, "events": [
            {"id": 3, "time": "2026-01-01T08:41:02Z", "kind": "foreground", "package": "com.android.launcher3"},
            {"id": 4, "time": "2026-01-01T08:41:02Z", "package": shop, "detail": ".SignInActivity"},
            {"id": 5, "time": "2026-01-01T08:41:05Z", "package": shop, "detail": ".AccountActivity"},
        ]}),
    );
}

fn the_last_device(sandbox: &Sandbox) {
    let output = sandbox.command(&["--json", "--last", "battery"]).env_remove("ANDROID_CTL_DEVICE").output().unwrap();
    let envelope: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(has(&envelope, &json!({"ok": true, "evidence": {"device": "virtual"}})), "{envelope}");
}

fn the_audit_log(sandbox: &Sandbox) {
    assert_audit_gives(sandbox, AUDIT_LOG, 46);
    sandbox.ok(&["write-file", "/sdcard/new.txt", "new"]);
    assert_says(&sandbox.ok(&["audit", "--limit", "100"]), &["the user's rules deny reboot", "new.txt"]);
}

fn tasks(sandbox: &Sandbox) {
    assert_data(
        sandbox,
        &["list-tasks"],
        json!({"items": [
            {"id": "c0a3ff47", "operation": "shell", "state": "done"},
            {"id": "ae0ce847", "operation": "battery", "state": "done"},
            {"id": "a547465d", "operation": "follow_logs", "state": "done"},
            {"id": "6f62337b", "operation": "wait_for", "state": "failed"},
        ]}),
    );
    assert_data(sandbox, &["task-output", "c0a3ff47"], json!({"text": "milk and eggs", "dropped_bytes": 0}));
    for id in ["c0a3ff47", "ae0ce847", "a547465d", "6f62337b"] {
        let task = old_json(&format!("tasks/{id}/task.json"))["content"]["task"].take();
        assert!(task["summary"].is_string() && task["result"].is_object(), "{task}");
        assert_data(sandbox, &["task-status", id], task);
    }
}

fn sessions(sandbox: &Sandbox) {
    assert_data(
        sandbox,
        &["sessions", "list"],
        json!({"items": [
            {"name": "No offers", "state": "ended", "steps": 1, "problems": 0, "traced": true},
            {"name": "Sign in", "state": "ended", "steps": 9, "problems": 0, "started": "2027-01-01T22:38:37.646Z"},
            {"name": "dev", "state": "ended", "steps": 1, "problems": 0},
            {"name": "mcp", "state": "ended", "steps": 6, "problems": 1, "devices": ["virtual"]},
        ]}),
    );
    assert_says(&sandbox.ok(&["sessions", "problems", "cd85"]), &["e99 is not a ref that was given out"]);
    assert_says(&sandbox.ok(&["sessions", "events", "32e6"]), &["output: bundler ready", "it ended"]);
    assert_says(&sandbox.ok(&["sessions", "show", "7f5d"]), &["assertVisible: Welcome [sign-in.yaml:10]"]);
    assert_says(
        &sandbox.ok(&["sessions", "export", "7f5d", "--to", "flow"]),
        &["restart_app: com.example.shop", "type_text: ann@example.com", "${PASSWORD}", "Sign in", "Welcome"],
    );
    // A new session makes room for itself, which must cost none of these.
    sandbox.write("new.yaml", "- battery").ok(&["run", "new.yaml"]);
    assert_data(sandbox, &["sessions", "list"], json!({"total": 5}));
}

fn a_trace(sandbox: &Sandbox) {
    sandbox.ok(&["sessions", "trace", "ba21", "--out", "trace.html"]);
    let page = fs::read_to_string(sandbox.folder.path().join("trace.html")).unwrap();
    assert_says(&page, &["tapOn: Offers", "Camera allowed", "The price list is out of date"]);
    assert_eq!(page.matches("data:image/jpeg;base64,/9j/").count(), 2);
}

fn the_model(sandbox: &Sandbox) {
    let url = "http://127.0.0.1:9/v1/";
    let model = json!({"provider": "compatible", "name": "tiny-model", "url": url, "timeout_seconds": 45});
    assert_data(sandbox, &["model", "show"], json!({"model": model}));
    // No command shows the key, but another model at the same address inherits it.
    sandbox.ok(&["model", "set", "compatible", "other-model", "--url", url]);
    assert_says(&fs::read_to_string(stored(sandbox, "model.json")).unwrap(), &["other-model", "fake-key-for-a-test"]);
}

fn the_token_and_a_dead_server(sandbox: &Sandbox) {
    assert_eq!(old_json("token.json")["token"], sandbox.ok(&["serve", "token"]).trim());
    sandbox.fails(&["serve", "status"], 1, "no server is running");
}

fn scripts(sandbox: &Sandbox) {
    assert_data(sandbox, &["script-list"], json!({"total": 2}));
    let greet = json!({"purpose": "Say hello", "source": "return \"héllo \" .. (...)", "last_run": null});
    assert_data(sandbox, &["script-list", "greet"], json!({"items": [greet]}));
    assert_data(
        sandbox,
        &["script-list", "total"],
        json!({"items": [{
            "purpose": "Add up the basket",
            "source": "return 40 + 2",
            "last_run": "2027-01-01T22:31:00Z",
            "last_package": "com.example.shop",
            "last_result": "42",
        }]}),
    );
}

fn hooks(sandbox: &Sandbox) {
    let changing = json!({
        "id": "h1",
        "method": "com.example.shop.Cart.total",
        "state": "idle",
        "last_armed": "2027-01-01T22:30:00Z",
        "changes": ["set argument 1 to 5", "set the field discount to 10", "skip the body, and return null"],
    });
    let scripted = json!({
        "id": "h2",
        "method": "com.example.shop.Cart.add",
        "state": "off",
        "problem": "it was called too often",
        "source": "function before(call) app.log(\"adding\") end",
    });
    assert_data(sandbox, &["hook-list"], json!({"items": [changing, scripted]}));
}

fn hook_records(sandbox: &Sandbox) {
    assert_data(
        sandbox,
        &["hook-records"],
        json!({"items": [
            {"hook": "h1", "time": "2027-01-01T22:30:01.000Z", "pid": 4003, "args": [2], "returned": 1250},
            {"hook": "h1", "args": [3], "changes": ["set argument 1 to 5"]},
            {"hook": "h2", "args": ["tea"], "threw": "java.lang.IllegalStateException: sold out", "log": ["adding"]},
        ]}),
    );
}

fn the_configuration(sandbox: &Sandbox) {
    assert_data(
        sandbox,
        &["config", "show"],
        json!({
            "profiles": [{"name": "pixel", "serial": "1A2B3C4D"}, {"name": "tablet", "avd": "Pixel_Tablet"}],
            "groups": [{"name": "desk", "members": ["pixel", "tablet"]}],
        }),
    );
    let shown = data(sandbox, &["config", "show"]);
    let timeout = json!({"name": "timeout", "value": "7s", "in_effect": true});
    assert!(shown["settings"].as_array().unwrap().iter().any(|setting| has(setting, &timeout)), "{shown}");
    sandbox.fails(&["reboot"], 3, "the user's rules deny reboot");
    sandbox.ok(&["clear-data", "com.example.shop"]);
    assert_says(&sandbox.ok(&["audit", "clear_data"]), &["(destructive) standing"]);
}

/// A hand-off lasts 15 minutes, so this moves its start and keeps its other terms.
fn a_hand_off(sandbox: &Sandbox) {
    // What it approved is otherwise shown only at a terminal, and has the audit log's format.
    let reader = Sandbox::new();
    reader.write("state/audit/audit.jsonl", fs::read(stored(sandbox, HAND_OFF_LOG)).unwrap());
    assert_audit_gives(&reader, HAND_OFF_LOG, 1);

    move_hand_off(sandbox, 0, 0);
    sandbox.fails(&DELETE, 3, "nobody can be asked");

    if cfg!(target_os = "linux") {
        let uptime = fs::read_to_string("/proc/uptime").unwrap();
        move_hand_off(sandbox, seconds_since_1970(), uptime.split('.').next().unwrap().parse().unwrap());
        sandbox.ok(&DELETE);
        assert_says(&fs::read_to_string(stored(sandbox, HAND_OFF_LOG)).unwrap(), &["old.txt", "older.txt"]);
    }
}

fn an_agents_output(sandbox: &Sandbox) {
    sandbox.ok(&["push", "state/output/note.txt", "/sdcard/copy.txt"]);
    assert_data(sandbox, &["read-file", "/sdcard/copy.txt"], json!({"text": "milk and eggs"}));
}
