//! Dev sessions. Their commands are `sh` scripts.
#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader, Lines},
    process::{Child, ChildStdout, Stdio},
};

use android_ctl_tests::rig::{OwnServer, RigDevice};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::json;

use crate::{Sandbox, mcp_client::Client};

const SERVER: &str = "sleep 600 & echo $! > pid; echo ready $ANDROID_CTL_SECRET_KEY; wait";

fn project(sandbox: Sandbox, dev: &str) -> Sandbox {
    let config = format!("package = 'com.example.shop'\n[dev]\n{dev}");
    fs::write(sandbox.folder.path().join("android-ctl.toml"), config).unwrap();
    sandbox.with("PATH", std::env::var("PATH").unwrap()).with("ANDROID_CTL_SECRET_KEY", "canary-7731")
}

#[track_caller]
pub(crate) fn wait_until(holds: impl Fn() -> bool) {
    assert!((0..1200).any(|_| holds() || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        false
    }));
}

fn await_the_servers_end(sandbox: &Sandbox) {
    let pid = fs::read_to_string(sandbox.folder.path().join("pid")).unwrap();
    let is_a_zombie =
        || fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| stat.contains(") Z "));
    wait_until(|| test_kill_process(Pid::from_raw(pid.trim().parse().unwrap()).unwrap()).is_err() || is_a_zombie());
}

struct Dev {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    seen: Vec<String>,
}

impl Dev {
    fn start(sandbox: &Sandbox, words: &[&str]) -> Self {
        let mut process =
            sandbox.command(&[&["dev"], words].concat()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { lines: BufReader::new(process.stdout.take().unwrap()).lines(), process, seen: Vec::new() }
    }

    /// Reads on until so many lines have had `text`.
    fn await_lines(&mut self, count: usize, text: &str) {
        while self.seen.iter().filter(|line| line.contains(text)).count() < count {
            self.seen.push(self.lines.next().unwrap_or_else(|| panic!("no {text} in {:#?}", self.seen)).unwrap());
        }
    }

    fn end(&mut self) {
        kill_process(Pid::from_child(&self.process), Signal::INT).unwrap();
        self.seen.extend(self.lines.by_ref().map(Result::unwrap));
        assert!(self.process.wait().unwrap().success(), "{:#?}", self.seen);
    }
}

impl Drop for Dev {
    fn drop(&mut self) {
        _ = self.process.kill();
    }
}

#[test]
fn it_wakes_opens_runs_launches_and_follows_and_then_undoes_only_its_own_part() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let sandbox = project(Sandbox::with_virtual_phone(), "");
    sandbox.ok(&["reverse-port", "81"]);
    sandbox.ok(&["lock"]);
    let mut dev = Dev::start(&sandbox, &["--ports", &format!("{port},81"), "--", "sh", "-c", SERVER]);
    dev.await_lines(1, "com.example.shop is in front");
    dev.await_lines(1, "ready •••");
    assert_eq!(sandbox.json(&["list-ports"])["data"]["total"], 2);
    for words in [&["fill", "Email", "a@b"][..], &["fill", "Password", "c"], &["key", "enter"]] {
        sandbox.ok(words);
    }
    assert_eq!(sandbox.json(&["tap", "Check out"])["problem"]["code"], "app_failed");
    dev.await_lines(1, "java_crash in com.example.shop");
    dev.end();

    await_the_servers_end(&sandbox);
    let left = sandbox.ok(&["list-ports"]);
    assert!(left.contains("tcp:81") && !left.contains(&port.to_string()), "{left}");
    assert!(sandbox.ok(&["sessions", "list"]).contains("\"dev\" ended; steps: 1, problems: 1"));
    assert!(sandbox.ok(&["sessions", "events", "--kind", "output"]).ends_with("output: ready •••\n"));
    assert!(sandbox.ok(&["context"]).contains("The price list is out of date"));
}

#[test]
fn a_command_that_fails_ends_it_and_a_build_that_succeeds_does_not() {
    let sandbox = project(Sandbox::with_virtual_phone(), "");
    fs::write(sandbox.folder.path().join("package.json"), r#"{"dependencies": {"expo": "1"}}"#).unwrap();
    assert!(sandbox.ok(&["dev", "--dry-run"]).contains("adb reverse --no-rebind tcp:8081 tcp:8081"));
    let failed = sandbox.run(&["dev", "--", "sh", "-c", "echo oops; exit 7"]);
    assert!(
        failed.code == 1 && failed.stdout.contains("oops\n") && failed.stderr.contains("exit status: 7"),
        "{failed:?}"
    );
    assert!(sandbox.run(&["dev", "--", "npm start"]).stderr.contains("each of its arguments separately"));
    assert_eq!(sandbox.json(&["list-ports"])["data"]["total"], 0);
    sandbox.fails(&["dev", "--deny", "reverse_port"], 3, "reverse_port");

    let mut dev = Dev::start(&sandbox, &["--", "sh", "-c", "sleep 600 & echo $! > pid"]);
    dev.await_lines(1, "is in front");
    dev.end();
    await_the_servers_end(&sandbox);
}

#[test]
fn an_agent_runs_only_the_configured_command_and_only_once_a_person_has_agreed() {
    let sandbox = project(Sandbox::with_virtual_phone(), &format!("command = ['sh', '-c', '{SERVER}']\nports = [81]"));
    let start = json!({"operation": "dev"});
    let mut unasked = Client::start(&sandbox, &["--safety", "permissive"]);
    assert!(unasked.call("dev", json!({})).contains("submit_task"));
    assert!(unasked.call("submit_task", start.clone()).starts_with("error (approval_required)"));
    for own in [json!({"command": ["sh"]}), json!({"ports": ["22"]})] {
        assert!(
            unasked.call("submit_task", json!({"operation": "dev", "arguments": own})).starts_with("error (denied)")
        );
    }
    assert!(!sandbox.folder.path().join("pid").exists());

    for is_cancelled in [true, false] {
        let mut client = Client::start_with(&sandbox, &[], json!({"elicitation": {}}));
        client.ask("tools/call", json!({"name": "submit_task", "arguments": start}));
        let question = client.next();
        assert!(question["params"]["message"].as_str().unwrap().contains("sleep 600"), "{question}");
        client.send(json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "accept", "content": {"allow": "once"}}}));
        assert_ne!(client.next()["result"]["isError"], true);
        let id = sandbox.json(&["list-tasks"])["data"]["items"]
            .as_array()
            .unwrap()
            .iter()
            .find(|task| task["state"] == "running")
            .unwrap()["id"]
            .clone();
        wait_until(|| sandbox.ok(&["task-output", id.as_str().unwrap()]).contains("ready •••"));
        assert!(client.call("session_events", json!({"kind": "output"})).contains("ready •••"));
        if is_cancelled {
            assert!(client.call("cancel_task", json!({"id": id})).contains("ports closed: 81"));
        } else {
            drop(client.server.stdin.take());
            client.server.wait().unwrap();
        }
        await_the_servers_end(&sandbox);
        assert_eq!(sandbox.json(&["list-ports"])["data"]["total"], 0);
    }
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_it_outlasts_another_port_and_a_new_server_and_repeats_no_line() {
    let (mut rig, bystander) = (RigDevice::lease(), RigDevice::lease());
    let server = OwnServer::connected_to(&[&rig.serial, &bystander.serial]);
    let sandbox = Sandbox { variables: Vec::new(), ..Sandbox::new() }.with("ANDROID_ADB_SERVER_PORT", server.port);
    let sandbox = project(sandbox, "ports = [18081]");
    let reversed = |serial: &str| server.adb(&["-s", serial, "reverse", "--list"]).contains("tcp:18081 tcp:18081");
    // With no adb server, so that the app also logs while the link is down.
    let phone = android_ctl_core::Device::new(rig.phone(), android_ctl_core::Options::default());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let restart = || drop(runtime.block_on(phone.restart_app("com.example.shop").into_future()).unwrap());

    let mut dev = Dev::start(&sandbox, &["--device", &rig.serial]);
    dev.await_lines(1, "is in front");
    assert!(reversed(&rig.serial));

    rig.move_to_another_port();
    dev.await_lines(1, "waiting for the device");
    restart();
    // As adb does by itself when a paired phone announces its new port.
    server.adb(&["connect", &rig.serial]);
    dev.await_lines(1, &format!("the device is back, as {}", rig.serial));
    assert!(reversed(&rig.serial) && !reversed(&bystander.serial));

    // Until the log is being followed again, a new server is started without anything having been lost.
    dev.await_lines(2, "Opened");
    server.kill();
    restart();
    dev.await_lines(2, "the device is back");
    assert!(reversed(&rig.serial));
    restart();
    dev.await_lines(4, "Opened");
    dev.end();
    assert!(!reversed(&rig.serial));

    let logged = runtime.block_on(phone.logs().package("com.example.shop").into_future()).unwrap().data.entries;
    dev.seen.retain(|line| !line.starts_with("note: ") && !line.starts_with("warning: "));
    assert_eq!(dev.seen, logged.iter().map(ToString::to_string).collect::<Vec<_>>());
}

#[test]
fn a_hang_up_ends_the_command_and_closes_the_ports() {
    let sandbox = project(Sandbox::with_virtual_phone(), "ports = [8081]");
    let mut dev = Dev::start(&sandbox, &["--", "sh", "-c", &format!("sleep 1; {SERVER}")]);
    dev.await_lines(1, "ready");
    kill_process(Pid::from_child(&dev.process), Signal::HUP).unwrap();
    dev.process.wait().unwrap();
    await_the_servers_end(&sandbox);
    assert_eq!(sandbox.json(&["list-ports"])["data"]["total"], 0);
}

#[test]
fn a_project_opens_no_other_services_port_unasked() {
    let service = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for port in [5037, 22, service.local_addr().unwrap().port()] {
        let sandbox = project(Sandbox::with_virtual_phone(), &format!("ports = [{port}]"));
        sandbox.fails(&["dev"], 3, &format!("opening port {port}, which another service has"));
        assert_eq!(sandbox.json(&["dev", "--dry-run", "--ports", &port.to_string()])["data"]["decision"], "run");
    }
}

#[test]
fn flutter_is_reloaded_from_another_process_and_its_failure_is_one() {
    let sandbox = project(Sandbox::with_virtual_phone(), "");
    let flutter = "echo Flutter run key commands.; read key; echo Reloaded 1 of 9 libraries by $key; \
        read key; echo lib/a.dart:3: Error by $key; echo Try again after fixing the above errors.; read key";
    let mut dev = Dev::start(&sandbox, &["--", "sh", "-c", flutter, "flutter", "run"]);
    dev.await_lines(1, "key commands");
    assert!(sandbox.ok(&["reload-app"]).contains("9 libraries by r"));
    sandbox.fails(&["reload-app", "--restart"], 1, "lib/a.dart:3: Error by R");
    dev.end();
    sandbox.fails(&["reload-app"], 1, "not listening");
}
