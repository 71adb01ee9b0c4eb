//! Saved sessions, from the command line and over MCP.

use std::{process::Stdio, thread::sleep, time::Duration};

use serde_json::{Value, json};

use crate::{Sandbox, mcp_client::Client};

#[test]
fn an_mcp_connection_is_a_session_that_its_client_can_page_through() {
    let sandbox = Sandbox::with_virtual_phone();
    Client::start(&sandbox, &["--no-record"]).call("screen", json!({}));
    assert_eq!(sandbox.ok(&["sessions", "list"]), "no session has been saved\n");

    let mut client = Client::start(&sandbox, &[]);
    for _ in 0..3 {
        client.call("batch", json!({"steps": vec!["battery"; 50]}));
    }
    client.call("set_wifi", json!({"on": false}));
    let mut read = |uri: &str| {
        client.request("resources/read", json!({"uri": uri}))["contents"][0]["text"].as_str().map(str::to_owned)
    };
    assert!(read("android-ctl://sessions").unwrap().contains("\"mcp\" running; steps: 151, problems: 1"));
    let first = read("android-ctl://sessions/last/events").unwrap();
    let second = read(first.rsplit_once("\nnext: ").unwrap().1).unwrap();
    assert!(first.lines().count() == 101 && second.starts_with("#101 ") && !second.contains("next: "), "{second}");
    assert!(
        read("android-ctl://sessions/last/problems")
            .unwrap()
            .contains("set_wifi on=false -> error (approval_required)")
    );
    assert!(read("android-ctl://sessions/last/context").unwrap().starts_with("# An android-ctl session"));
    assert_eq!([read("android-ctl://sessions/../audit"), read("android-ctl://sessions/none")], [None, None]);
    assert_eq!(client.request("resources/templates/list", json!({}))["resourceTemplates"].as_array().unwrap().len(), 5);

    drop(client);
    assert!(sandbox.ok(&["sessions", "show"]).contains("interrupted; steps: 151"));
    assert_eq!(sandbox.ok(&["problems", "--session"]), sandbox.ok(&["sessions", "problems", "last"]));
    assert!(sandbox.ok(&["context", "--tokens", "300"]).contains("## Problems"));
}

#[test]
fn commands_are_recorded_between_start_and_end_and_their_flow_passes_twice() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.fails(&["sessions", "end"], 1, "is being recorded");
    sandbox.ok(&["sessions", "start", "Open"]);
    sandbox.fails(&["sessions", "start"], 1, "still being recorded");
    sandbox.fails(&["screen", "--trace"], 2, "not traced");
    sandbox.ok(&["launch", "com.example.lab"]);
    sandbox.ok(&["tap", "Inbox", "--dry-run"]);
    let readers: Vec<_> =
        (0..8).map(|_| sandbox.command(&["battery"]).stdout(Stdio::null()).spawn().unwrap()).collect();
    sandbox.ok(&["tap", "Fields"]);
    readers.into_iter().for_each(|mut reader| assert!(reader.wait().unwrap().success()));
    sandbox.ok(&["sessions", "end"]);
    sandbox.ok(&["battery"]);
    assert!(sandbox.ok(&["sessions", "show"]).contains("\"Open\" ended; steps: 10, problems: 0"));
    assert!(sandbox.ok(&["sessions", "events", "--tail", "--limit", "1"]).starts_with("#11 "));
    sandbox.ok(&["sessions", "export", "--out", "a.yaml"]);
    sandbox.ok(&["run", "a.yaml", "a.yaml"]);
}

#[test]
fn a_recorded_command_masks_the_password_that_another_has_typed() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.ok(&["sessions", "start", "--trace"]);
    sandbox.ok(&["launch", "com.example.shop"]);
    sandbox.ok(&["fill", "Password", "canary-7731"]);
    sandbox.ok(&["fill", "Email", "canary-7731"]);
    sandbox.ok(&["expect-element", "id=email", "--text", "canary-7731"]);
    sandbox.ok(&["expect-element", "id=email", "--matches", "^canary-7731$"]);
    let flow = sandbox.ok(&["sessions", "export"]);
    assert!(flow.matches("${PASSWORD}").count() >= 2 && !flow.contains("${TEXT}"), "{flow}");
    let files = || walkdir::WalkDir::new(sandbox.folder.path()).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files().filter(|file| file.is_file() && file.iter().any(|part| part == "sessions")) {
        assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("canary"), "{file:?}");
    }

    // As a keeper that was killed leaves it.
    let socket = files().find(|file| file.ends_with("secrets")).unwrap();
    std::fs::remove_file(&socket).unwrap();
    std::fs::write(socket, "").unwrap();
    let lost = sandbox.command(&["fill", "Email", "canary-7731"]).output().unwrap();
    assert!(String::from_utf8_lossy(&lost.stderr).contains("the recording has ended"));
    assert!(sandbox.ok(&["sessions", "show"]).contains("steps: 5"));
    sandbox.fails(&["sessions", "end"], 1, "is being recorded");
}

#[test]
fn an_agents_flow_gets_the_servers_variables_only_by_approval() {
    let sandbox =
        Sandbox::with_virtual_phone().with("ANDROID_CTL_SECRET_KEY", "canary-1").with("MAESTRO_USER", "canary-2");
    sandbox.write("key.yaml", "- evalScript: ${console.log(KEY.split('').join('.'))}");
    sandbox.write("all.yaml", "- evalScript: ${console.log(this['K' + 'EY'], this['MAESTRO_' + 'USER'])}");
    let run = |mode: &str, arguments: Value| {
        Client::start(&sandbox, &["--project", ".", "--safety", mode]).call("run_flow", arguments)
    };
    let refused = run("confirm", json!({"path": "key.yaml"}));
    assert!(refused.contains("approval_required") && refused.contains("ANDROID_CTL_SECRET_KEY"), "{refused}");
    assert!(run("confirm", json!({"path": "all.yaml"})).contains("undefined undefined"));
    assert!(run("confirm", json!({"path": "key.yaml", "env": ["KEY=own"]})).contains("o.w.n"));
    assert!(run("permissive", json!({"path": "key.yaml"})).contains("c.a.n"));
}

#[test]
fn a_kill_at_any_moment_leaves_sessions_that_can_be_read() {
    let sandbox = Sandbox::with_virtual_phone();
    std::fs::write(sandbox.folder.path().join("a.yaml"), "- repeat: {times: 9999, commands: [battery]}").unwrap();
    for attempt in 0..25 {
        let trace = if attempt % 2 == 0 { "--trace" } else { "--json" };
        let mut run = sandbox.command(&["run", "a.yaml", trace]).stdout(Stdio::piped()).spawn().unwrap();
        if attempt % 2 == 0 {
            // Its first line comes just before the session's folder is made.
            std::io::Read::read_exact(run.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        }
        if attempt == 24 {
            let lines = std::io::BufRead::lines(std::io::BufReader::new(run.stdout.as_mut().unwrap()));
            assert!(lines.map_while(Result::ok).any(|line| line.contains("battery")));
        }
        sleep(Duration::from_micros(attempt * attempt * 100));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    let sessions = sandbox.json(&["sessions", "list", "--limit", "99"])["data"]["items"].as_array().unwrap().clone();
    assert!(sessions.iter().any(|session| session["steps"] != 0));
    for session in sessions {
        let id = session["id"].as_str().unwrap();
        let events = sandbox.json(&["sessions", "events", id, "--limit", "10000"])["data"]["events"].take();
        let numbers: Vec<_> = events.as_array().unwrap().iter().map(|event| event["number"].clone()).collect();
        assert_eq!(numbers, (1..=session["steps"].as_u64().unwrap()).map(Value::from).collect::<Vec<_>>());
        assert_eq!(session["state"], "interrupted");
    }
    assert!(sandbox.ok(&["sessions", "trace", "--out", "a.html"]).contains("saved as"));
}
