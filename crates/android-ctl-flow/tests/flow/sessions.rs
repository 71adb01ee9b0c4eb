//! What is recorded, and reading it back.

use std::fs;

use android_ctl_core::{Code, Device, Options, Policy};
use android_ctl_flow::Recorder;
use serde_json::json;

use crate::{CANARY, SHOP, Stage};

pub(crate) async fn sign_in(device: &Device) {
    device.launch_app(SHOP).await.unwrap();
    device.fill("Passwrod", CANARY).await.unwrap_err();
    device.fill("id=email", "ann@example.com").await.unwrap();
    device.fill("id=password", CANARY).await.unwrap();
    device.tap("id=sign_in").await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_session_has_calls_and_problems_and_the_screen_only_when_traced() {
    for is_traced in [false, true] {
        let stage = Stage::new();
        let recorder = if is_traced { stage.recorder().tracing() } else { stage.recorder() };
        let device = stage.recording(&recorder);
        sign_in(&device).await;
        device.screen().await.unwrap();
        device.tap("Produts").await.unwrap_err();
        device.tap("id=check_out").dry_run().await.unwrap();
        device.tap("id=check_out").await.unwrap_err();
        device.unlock().pin("918273").await.unwrap();
        assert!(stage.text("list_sessions", json!({})).await.contains("\"test\" running; steps: 9, problems: 4"));
        let id = recorder.finish(None).unwrap().unwrap().id;

        let shown = stage.text("show_session", json!({"id": &id[id.len() - 4..]})).await;
        assert!(shown.contains(r#"fill target="id=password" text=(secret) -> verified (length-read-back)"#), "{shown}");
        let problems = stage.text("session_problems", json!({})).await;
        assert!(problems.contains("matches \"Produts\"") && problems.contains("no cart, no total"), "{problems}");
        for secret in [CANARY, "918273"] {
            assert_eq!(stage.files_with("state", secret).len(), 0);
        }
        assert_eq!(stage.files_with("state/sessions", "Welcome").len(), 1, "a new page's title is kept for export");
        for seen in ["Dark mode", "Forgot password", "Products", "JFIF", "Reading preferences"] {
            assert_eq!(stage.files_with("state/sessions", seen).is_empty(), !is_traced, "{seen}");
        }
        #[cfg(unix)]
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&fs::metadata(stage.path("state/sessions")).unwrap()) & 0o77,
            0
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_trace_has_no_picture_that_shows_a_secret_or_that_a_rule_holds_back() {
    let pictures = async |policy: Policy, secret: bool| {
        let mut stage = Stage::new();
        stage.device().launch_app(SHOP).await.unwrap();
        stage.options = stage.options.policy(policy);
        let device = stage.recording(&stage.recorder().tracing());
        device.fill("Email", CANARY).secret(secret).await.unwrap();
        device.hide_keyboard().await.unwrap();
        (stage.files_with("state/sessions", "JFIF").len(), stage.files_with("state/sessions", CANARY).len())
    };
    assert_eq!(pictures(Policy::default(), false).await, (3, 1));
    assert_eq!(pictures(Policy::default(), true).await, (1, 0));
    assert_eq!(pictures(Policy::default().deny(["screenshot"]), false).await, (0, 1));
}

#[tokio::test(start_paused = true)]
async fn tracing_leaves_the_callers_own_screenshot_as_the_one_that_points_refer_to() {
    let stage = Stage::new();
    let device = stage.recording(&stage.recorder().tracing());
    let icon = device.read_element("Shop").await.unwrap().data.bounds.center();
    device.screenshot().max_size(240).await.unwrap();
    assert!(device.tap(format!("image:{},{}", icon.x / 10, icon.y / 10)).expect("Email").await.unwrap().verified);
}

#[tokio::test(start_paused = true)]
async fn events_come_in_pages_and_an_agent_sees_only_its_projects_sessions() {
    let mut stage = Stage::new();
    let theirs = Recorder::new(stage.path("state"), "theirs").project(Some("elsewhere".as_ref()));
    let device = stage.recording(&theirs);
    for _ in 0..5 {
        device.battery().await.unwrap();
    }
    let id = theirs.finish(Some("it broke")).unwrap().unwrap().id;
    let numbers = async |arguments| {
        let page = serde_json::to_value(stage.call("session_events", arguments).await).unwrap()["data"].take();
        (
            page["events"].as_array().unwrap().iter().map(|event| event["number"].to_string()).collect::<String>(),
            page["more"] == true,
        )
    };
    assert_eq!(numbers(json!({"limit": 2, "cursor": 1})).await, ("23".into(), true));
    assert_eq!(numbers(json!({"limit": 2, "cursor": 4})).await, ("56".into(), false));
    assert_eq!(numbers(json!({"limit": 2, "tail": true, "kind": "step"})).await, ("45".into(), false));
    assert_eq!(numbers(json!({"search": "BROKE"})).await, ("6".into(), false));

    stage.options = stage.options.clone().policy(Policy::agent(stage.path("out")));
    for operation in
        ["show_session", "session_events", "session_problems", "session_context", "save_trace", "export_session"]
    {
        assert_eq!(stage.call(operation, json!({"id": id})).await.result().unwrap_err().code(), Code::NotFound);
    }
    drop(stage.recording(&stage.recorder().tracing()).battery().await);
    drop(stage.recording(&Recorder::new(stage.path("state"), "a person's")).battery().await);
    assert_eq!(stage.call("save_trace", json!({"out": "../a.html"})).await.result().unwrap_err().code(), Code::Denied);
    assert!(stage.text("list_sessions", json!({})).await.ends_with("\"test\" ended; steps: 1, problems: 0, traced"));
    stage.options = stage.options.clone().policy(Policy::agent(stage.path("out")).deny(["screenshot"]));
    assert!(stage.text("session_context", json!({})).await.contains("hold back screenshot"));
}

#[tokio::test(start_paused = true)]
async fn the_first_format_is_read_and_a_later_one_is_refused() {
    let stage = Stage::new();
    let write = |id: &str, version: u32| {
        let header = json!({"version": version, "name": "dev", "started": "2026-01-01T00:00:00.000Z", "project": null, "traced": false});
        stage.write(&format!("state/sessions/{id}/session.json"), header.to_string());
        stage.write(&format!("state/sessions/{id}/running.lock"), "");
    };
    write("1", 1);
    write("2", 2);
    let step = r#"{"number":2,"at_ms":100,"kind":"step","operation":"tap","arguments":{"target":"e1"},"verdict":"ui-changed","verified":true}"#;
    stage.write(
        "state/sessions/1/steps-1.ndjson",
        format!("{step}\n{{\"number\":3,\"at_ms\":0,\"kind\":\"later\"}}\n{{\"numb"),
    );
    stage.write(
        "state/sessions/1/lines-1.ndjson",
        r#"{"number":1,"at_ms":0,"kind":"log","text":"a\nb\u001b","level":"warn"}"#,
    );
    let events = "#1 0.0s log: a\n    b\\u001b\n#2 0.1s step: tap target=\"e1\" -> verified (ui-changed)";
    assert_eq!(stage.text("session_events", json!({"id": "1"})).await, events);
    assert!(stage.text("session_events", json!({})).await.contains("newer android-ctl"), "the last is not passed over");
    assert!(stage.text("list_sessions", json!({})).await.starts_with("1 \"dev\" interrupted"));
    assert!(stage.text("show_session", json!({"id": "2"})).await.contains("newer android-ctl"));
}

#[tokio::test(start_paused = true)]
async fn a_brief_stays_within_its_budget_whatever_it_holds() {
    let stage = Stage::new();
    let recorder = stage.recorder().tracing();
    let device = stage.recording(&recorder);
    sign_in(&device).await;
    device.tap("Check out").await.unwrap_err();
    let folder = stage.path("state/sessions").join(recorder.finish(None).unwrap().unwrap().id);
    let brief = async |tokens: usize| {
        let text = stage.text("session_context", json!({"tokens": tokens})).await;
        let counted = android_ctl_tests::tokens(&text);
        assert!(counted <= tokens, "{counted} of {tokens}: {text}");
        (text, counted)
    };
    let (whole, _) = brief(4000).await;
    assert!(
        ["## Problems", "crashed", "## Steps", "## The last screen", "FATAL EXCEPTION"]
            .iter()
            .all(|part| whole.contains(part)),
        "{whole}"
    );

    let mut random = fastrand::Rng::with_seed(1);
    for alphabet in [
        "0123456789abcdef",
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/",
        "日本語鬱龘🦀é ",
        "{}\":,.\n`#",
        "abcdefghijklmnopqrstuvwxyz ",
    ] {
        let letters: Vec<_> = alphabet.chars().collect();
        let mut line = |number| {
            let text: String = (0..150).map(|_| letters[random.usize(..letters.len())]).collect();
            format!("{}\n", json!({"number": number, "at_ms": 0, "kind": "output", "text": text}))
        };
        fs::write(folder.join("lines-1.ndjson"), (100..400).map(&mut line).collect::<String>()).unwrap();
        for tokens in [300, 1000, 8000] {
            let (text, counted) = brief(tokens).await;
            assert!(counted > tokens / 4 && text.contains("crashed"), "{counted} of {tokens}: {text}");
            assert!(
                text.lines().skip(4).all(|line| line.is_empty() || line.starts_with("## ") || line.starts_with("    "))
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_session_that_cannot_be_written_fails_no_call_and_says_so_at_its_end() {
    let stage = Stage::new();
    let recorder = Recorder::new(stage.write("file", ""), "test");
    stage.recording(&recorder).battery().await.unwrap();
    assert_eq!(recorder.finish(None).unwrap_err().code(), Code::Io);
    assert!(stage.recorder().finish(None).unwrap().is_none());
}

#[tokio::test(start_paused = true)]
async fn a_secret_stays_out_when_it_is_typed_by_keys_or_the_app_changes_it() {
    let stage = Stage::new();
    let device = stage.recording(&stage.recorder().tracing());
    device.launch_app("com.example.lab").await.unwrap();
    device.tap("Fields").await.unwrap();
    device.fill("id=phone", "7351928").secret(true).await.unwrap();
    device.fill("id=short", "86420975").secret(true).await.unwrap_err();
    let held = device.read_element("id=short").await.unwrap().data.text;
    let formatted = device.read_element("id=phone").await.unwrap().data.text;
    device.launch_app(SHOP).await.unwrap();
    device.tap("Password").await.unwrap();
    for key in ["keycode_7", "x"] {
        device.press_key(key).await.unwrap();
    }
    assert_eq!(stage.phone.field_text("password").unwrap(), "••");
    for trace in [&held, &formatted, "KEYCODE_7", "keycode_7"] {
        assert_eq!(
            stage.files_with("state/sessions", trace).len() + stage.files_with("state/audit", trace).len(),
            0,
            "{trace}"
        );
    }
    let flow = stage.text("export_session", json!({})).await;
    let last = "- type_text:\n    text: ${PASSWORD}\n    target: id=password";
    assert!(flow.ends_with(last) && flow.matches("type_text").count() == 1, "{flow}");
    assert!(flow.contains("(fill) failed but changed the screen"), "{flow}");
}

#[tokio::test(start_paused = true)]
async fn a_trace_blames_the_last_action_for_a_crash_that_a_later_step_finds() {
    let stage = Stage::new();
    let device = stage.recording(&stage.recorder());
    sign_in(&device).await;
    // Another caller stands in for a crash that comes late.
    Device::new(stage.phone.clone(), Options::default()).tap("Check out").await.unwrap_err();
    device.expect_element("Welcome").await.unwrap_err();
    stage.call("save_trace", json!({"out": stage.path("a.html")})).await.result().unwrap();
    let page = fs::read_to_string(stage.path("a.html")).unwrap();
    assert!(page.contains(r#""cause":5"#) && page.contains("died after this step, as #6 found"));
}
