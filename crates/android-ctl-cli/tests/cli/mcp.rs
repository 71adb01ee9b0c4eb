//! The server's wire, byte by byte. `tests/mcp-client` drives it with the official client.

use serde_json::json;

use crate::{Sandbox, mcp_client::Client};

#[test]
fn the_default_list_is_small_and_needs_no_device() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    let tools = client.tools();
    let cost = android_ctl_tests::tokens(&format!("{}{}", json!(tools), client.instructions));
    println!("{} tools and the instructions: {cost} tokens", tools.len());
    assert!(tools.len() <= 18 && cost <= 2000);
    assert!(client.call("screen", json!({})).starts_with("error (adb_unavailable)"));
}

#[test]
fn every_schema_is_flat_and_every_annotation_follows_the_risk() {
    let sandbox = Sandbox::new();
    let reading = Client::start(&sandbox, &["--tools", "all", "--safety", "read-only"]).tool_names();
    let is_listed = |name: &str| reading.split(' ').any(|other| other == name);
    assert!(
        ["screen", "logs", "pull", "task_status"].map(is_listed) == [true; 4]
            && ["tap", "push", "submit_task"].map(is_listed) == [false; 3]
    );
    for tool in Client::start(&sandbox, &["--tools", "all"]).tools() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        assert_eq!(schema["type"], "object");
        assert!(
            schema.as_object().unwrap().keys().all(|key| ["type", "properties", "required"].contains(&key.as_str()))
        );
        for property in schema["properties"].as_object().unwrap().values() {
            assert!(
                ["string", "integer", "number", "boolean", "array"].contains(&property["type"].as_str().unwrap()),
                "{name}"
            );
            assert_eq!(property["type"] == "array", property["items"] == json!({"type": "string"}), "{name}");
            assert!(
                property
                    .as_object()
                    .unwrap()
                    .keys()
                    .all(|key| ["type", "description", "enum", "items"].contains(&key.as_str()))
            );
        }
        let only_reads = !["batch", "call_tool", "error_box", "frame_stats", "resolve_element", "run_flow", "webviews"]
            .contains(&name)
            && is_listed(name);
        assert_eq!(tool["annotations"]["readOnlyHint"] == true, only_reads, "{name}");
    }
    assert_eq!(
        Client::start(&sandbox, &["--tools", "Files"]).tool_names(),
        "list_files stat read_file write_file push pull delete add_media preferences query_database search_tools call_tool"
    );
}

#[test]
fn everyday_words_find_their_tool_and_no_result_floods_a_model() {
    let sandbox = Sandbox::with_virtual_phone();
    let mut client = Client::start(&sandbox, &[]);
    for (query, name) in [
        ("copy file to phone", "push"),
        ("turn off animations", "set_animations"),
        ("font size", "set_font_scale"),
        ("why did it crash", "problems"),
        ("jank", "frame_stats"),
    ] {
        let found = client.call("search_tools", json!({"query": query}));
        assert!(
            found.lines().filter(|line| !line.starts_with(' ')).take(3).any(|line| line.starts_with(name)),
            "{query}: {found}"
        );
    }
    sandbox.write("large", [b'x'; 100_000]).ok(&["push", "large", "/sdcard/"]);
    let text = client.call("read_file", json!({"path": "/sdcard/large", "limit": 1_000_000}));
    assert!(text.len() < 61_000 && text.ends_with("ask for less"));
}

#[test]
fn an_agent_gets_no_address_and_a_shell_only_when_allowed() {
    let sandbox = Sandbox::with_virtual_phone();
    let mut client = Client::start(&sandbox, &["--tools", "all", "--safety", "permissive"]);
    let names = client.tool_names();
    for name in ["shell", "connect", "pair", "disconnect", "save_profile"] {
        assert!(!names.split(' ').any(|listed| listed == name));
    }
    assert!(client.call("connect", json!({"address": "192.0.2.1"})).starts_with("error (denied)"));
    assert!(
        client
            .call("run_task", json!({"operation": "shell", "arguments": {"command": "true"}}))
            .starts_with("error (denied)")
    );
    let mut client = Client::start(&sandbox, &["--allow-shell", "--safety", "permissive"]);
    assert!(client.call("shell", json!({"command": "echo hi"})).ends_with("\n| hi"));
}

#[test]
fn with_several_devices_each_call_names_those_that_it_is_for() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["--device", "virtual,absent"]);
    assert!(
        client
            .tools()
            .iter()
            .any(|tool| tool["name"] == "tap" && tool["inputSchema"]["properties"]["device"].is_object())
    );
    assert!(
        client.call("screen", json!({})).starts_with("error (ambiguous_device): give `device`: virtual, absent or all")
    );
    assert!(client.call("screen", json!({"device": "virtual"})).starts_with("com.android.launcher3"));
    assert!(client.call("screen", json!({"device": "other"})).starts_with("error (denied)"));
    let both = client.call("call_tool", json!({"name": "battery", "device": "all"}));
    assert!(both.starts_with("error (some_failed)") && both.contains("== virtual\npresent: yes"), "{both}");
}

#[test]
fn arguments_are_taken_as_models_send_them() {
    let sandbox = Sandbox::with_virtual_phone();
    let mut client = Client::start(&sandbox, &[]);
    assert_eq!(client.request("tools/call", json!({"name": "devices"}))["isError"], false);
    assert!(client.call("devices", json!({})).contains("\nvirtual  device"));
    assert!(client.call("tap", json!({"x": "300", "y": 784.5, "expect": null})).contains("tap 300,785"));
    assert!(client.call("tap", json!({"x": "abc", "y": 1})).contains("`x` must be a number"));
    assert!(client.call("screen", json!({"reason": "to see"})).starts_with("com.android"));
    assert!(client.call("tap", json!({"target": "Shop", "reason": "a".repeat(501)})).contains("at most 500"));
    assert!(client.call("tap", json!({"targett": "Shop"})).contains("did you mean `target`?"));
}

#[test]
fn unlisted_tools_are_found_and_called_through_the_same_gate() {
    let sandbox = Sandbox::with_virtual_phone();
    let mut client = Client::start(&sandbox, &[]);
    assert!(
        client
            .call("search_tools", json!({"query": "answer a permission dialog"}))
            .starts_with("answer_permission (modify)")
    );
    assert!(client.call("search_tools", json!({"query": "drag"})).contains("\n  hold?: boolean."));
    for arguments in [json!({"selector": "Shop"}), json!(r#"{"selector": "Shop"}"#)] {
        assert_eq!(client.call("call_tool", json!({"name": "find_all", "arguments": arguments})), "e2 button \"Shop\"");
    }
    let call = json!({"name": "open_url", "arguments": {"url": "tel:5550100"}});
    assert!(client.call("call_tool", call).starts_with("error (approval_required)"));
    let plan = client.call("call_tool", json!({"name": "tap", "arguments": {"target": "Shop"}, "dry_run": true}));
    assert!(plan.contains("$ helper tap "), "{plan}");
    assert!(client.call("tap", json!({"target": "Shop", "dry_run": true})).contains("has no parameter"));

    let mut read_only = Client::start(&sandbox, &["--safety", "read-only"]);
    assert!(!read_only.call("search_tools", json!({"query": "tap"})).contains("tap (interact)"));
    assert!(read_only.call("tap", json!({"target": "Shop"})).starts_with("error (denied)"));
    assert!(
        read_only
            .call("call_tool", json!({"name": "tap", "arguments": {"target": "Shop"}}))
            .starts_with("error (denied)")
    );
    assert_eq!(sandbox.phone().take_inputs().unwrap(), [""; 0]);
}

#[test]
fn a_cancelled_call_gives_the_device_back() {
    let sandbox = Sandbox::with_virtual_phone();
    let mut client = Client::start(&sandbox, &["--timeout", "1h"]);
    client.ask("tools/call", json!({"name": "tap", "arguments": {"target": "Never there"}}));
    while sandbox.phone().take_commands().unwrap().is_empty() {
        std::thread::yield_now();
    }
    client
        .send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": client.last_id}}));
    assert!(client.call("tap", json!({"target": "Shop"})).starts_with("verified"));
}

#[test]
fn it_exits_when_its_client_goes_during_a_long_wait() {
    let sandbox = Sandbox::with_virtual_phone();
    let mut client = Client::start(&sandbox, &[]);
    client.ask(
        "tools/call",
        json!({"name": "wait_for", "arguments": {"selector": "Never there", "timeout_ms": 600_000}}),
    );
    client.server.stdin = None;
    assert!(client.server.wait().unwrap().success());
    assert!(client.replies.by_ref().all(|line| !line.unwrap().contains("(timeout)")));
}

#[cfg(unix)]
#[test]
fn neither_logging_nor_adbs_banner_reaches_stdout() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let stub = sandbox.folder.path().join("adb");
    std::fs::write(&stub, "#!/bin/sh\necho '* daemon started successfully'\necho \"$@\" > started\n").unwrap();
    std::fs::set_permissions(&stub, PermissionsExt::from_mode(0o755)).unwrap();
    let sandbox = sandbox.with("ADB_PATH", stub.display());
    assert!(Client::start(&sandbox, &["--verbose"]).call("devices", json!({})).contains("cannot be reached"));
    assert!(std::fs::read_to_string(sandbox.folder.path().join("started")).unwrap().ends_with("start-server\n"));
}
