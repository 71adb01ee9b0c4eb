//! The process that keeps a device warm between commands.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use android_ctl_tests::{adb_spy::AdbSpy, rig::RigDevice};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::{Sandbox, dev::wait_until, mcp_client::Client};

struct Bench {
    sandbox: Sandbox,
    rig: RigDevice,
    spy: AdbSpy,
}

impl Bench {
    fn new() -> Self {
        let rig = RigDevice::lease();
        let spy = AdbSpy::before(5037);
        let sandbox = Sandbox::new().with("ANDROID_ADB_SERVER_PORT", spy.port).with("ANDROID_SERIAL", &rig.serial);
        Self { sandbox, rig, spy }
    }

    fn warmed() -> Self {
        let bench = Self::new();
        bench.warm_up();
        assert_ne!(bench.helper_starts(), 0);
        bench
    }

    /// One command is not always enough: it does without a process that is still dying, or is slow to start.
    #[track_caller]
    fn warm_up(&self) -> Pid {
        wait_until(|| {
            let before = self.warm_processes();
            self.on_the_helper(&["screen"]);
            before.len() == 1 && self.warm_processes() == before
        });
        self.warm_process()
    }

    /// Since this was last asked.
    fn helper_starts(&self) -> usize {
        self.spy.take_requests().iter().filter(|request| request.contains("app_process")).count()
    }

    fn inputs(&self) -> Vec<String> {
        self.rig.phone().take_inputs().unwrap()
    }

    fn has_helper(&self) -> bool {
        !self.rig.run(&["pgrep", "-f", "helper[.]Main"]).is_empty()
    }

    fn warm_processes(&self) -> Vec<Pid> {
        let state = self.sandbox.folder.path().to_str().unwrap();
        let is_ours = |pid: &Pid| {
            let line = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
            line.contains("keep-device-warm") && line.contains(state)
        };
        let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.filter_map(Pid::from_raw).filter(is_ours).collect()
    }

    #[track_caller]
    fn warm_process(&self) -> Pid {
        wait_until(|| self.warm_processes().len() == 1);
        self.warm_processes()[0]
    }

    fn start(&self, arguments: &[&str]) -> Child {
        self.sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// Returns once the command's wait has reached the helper.
    fn start_waiting(&self, selector: &str) -> Child {
        let waiting = self.start(&["wait", selector, "--timeout-ms", "60000"]);
        wait_until(|| self.spy.take_requests().iter().any(|request| request.contains("watch")));
        waiting
    }

    #[track_caller]
    fn on_the_helper(&self, arguments: &[&str]) -> Value {
        let envelope = self.sandbox.json(arguments);
        assert!(envelope["ok"] == true && envelope["evidence"]["route"] == "helper", "{envelope}");
        envelope
    }
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_warm_command_sends_no_more_than_an_mcp_call() {
    let steps: [(&[&str], &str, Value); 6] = [
        (&["launch", "com.example.shop"], "launch_app", json!({"package": "com.example.shop"})),
        (&["screen"], "screen", json!({})),
        (&["fill", "Email", "a@b.c"], "fill", json!({"target": "Email", "text": "a@b.c"})),
        (&["launch", "com.example.lab"], "launch_app", json!({"package": "com.example.lab"})),
        (&["scroll"], "scroll", json!({})),
        (&["tap", "Fields"], "tap", json!({"target": "Fields"})),
    ];
    let (command_line, server) = (Bench::warmed(), Bench::new());
    let mut client = Client::start(&server.sandbox, &[]);
    client.call("screen", json!({}));
    server.spy.take_requests();
    for (arguments, tool, parameters) in steps {
        let envelope = command_line.sandbox.json(arguments);
        assert_eq!(client.call(tool, parameters).starts_with("error"), envelope["ok"] == false, "{envelope}");
        let (ours, theirs) = (command_line.spy.take_requests(), server.spy.take_requests());
        assert!((1..=theirs.len()).contains(&ours.len()), "{tool}: {ours:#?} against {theirs:#?}");
    }
    assert_eq!(command_line.inputs(), server.inputs());
    assert_eq!(server.warm_processes(), []);

    // Finding the phone by its own serial costs nothing more, once it has been done.
    command_line.sandbox.ok(&["config", "add", "pixel"]);
    command_line.sandbox.ok(&["screen", "--device", "pixel"]);
    command_line.spy.take_requests();
    command_line.sandbox.ok(&["screen", "--device", "pixel"]);
    assert_eq!(command_line.spy.take_requests_to(&command_line.rig.serial).len(), 1);
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_killed_or_stopped_process_is_replaced() {
    let bench = Bench::warmed();
    kill_process(bench.warm_process(), Signal::KILL).unwrap();
    bench.on_the_helper(&["tap", "Shop"]);

    let stopped = bench.warm_up();
    kill_process(stopped, Signal::STOP).unwrap();
    bench.on_the_helper(&["key", "home"]);
    bench.on_the_helper(&["screen"]);
    kill_process(stopped, Signal::CONT).unwrap();
    assert_ne!(bench.warm_up(), stopped);
    bench.helper_starts();
    bench.on_the_helper(&["screen"]);
    assert_eq!((bench.helper_starts(), bench.inputs()), (0, vec!["tap shop".into(), "key HOME".into()]));
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_call_outlives_the_process_and_repeats_no_input() {
    let bench = Bench::warmed();
    for (signal, request, command, inputs) in [
        (Signal::KILL, "dumpsys", &["battery"][..], &[][..]),
        (Signal::KILL, "read", &["--route", "helper", "tap", "Shop"], &["tap shop"]),
        (Signal::KILL, "keys", &["key", "home"], &["key HOME"]),
        (Signal::STOP, "tap", &["tap", "Shop"], &["tap shop"]),
    ] {
        let process = bench.warm_process();
        bench.spy.before_request(request, move || kill_process(process, signal).unwrap());
        bench.sandbox.ok(command);
        _ = kill_process(process, Signal::CONT);
        wait_until(|| !bench.warm_processes().contains(&process));
        bench.warm_up();
        assert_eq!(bench.inputs(), inputs, "{signal:?} at {request}");
    }
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_thirty_commands_at_once_each_send_their_input_once() {
    let bench = Bench::new();
    let commands: Vec<_> = (0..30).map(|_| bench.start(&["key", "home", "--timeout", "60s"])).collect();
    assert!(commands.into_iter().all(|mut command| command.wait().unwrap().success()));
    assert_eq!(bench.inputs(), ["key HOME"; 30]);
    bench.warm_up();
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_another_build_has_a_process_of_its_own() {
    let bench = Bench::warmed();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let other = folder.path().join("android-ctl");
    fs::hard_link(env!("CARGO_BIN_EXE_android-ctl"), &other).unwrap();
    let template = bench.sandbox.command(&[]);
    let variables = template.get_envs().filter_map(|(name, value)| Some((name, value?)));
    assert!(Command::new(other).args(["tap", "Shop"]).envs(variables).output().unwrap().status.success());
    assert_eq!((bench.warm_processes().len(), bench.helper_starts()), (2, 1));
    bench.on_the_helper(&["key", "home"]);
    assert_eq!((bench.helper_starts(), bench.inputs()), (0, vec!["tap shop".into(), "key HOME".into()]));
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_what_was_known_of_a_phone_ends_with_its_link() {
    let mut bench = Bench::warmed();
    bench.rig.restart_as_root();
    bench.sandbox.fails(&["shell", "id"], 3, "risk: root");

    // This command is bound to the first phone, while another starts a helper on the second.
    let mut waiting = bench.start_waiting("Email");
    kill_process(Pid::from_child(&waiting), Signal::STOP).unwrap();
    bench.rig.unplug();
    fs::write(bench.rig.root.join("data/serialno"), "OTHER").unwrap();
    bench.rig.plug_in();
    assert_eq!(bench.on_the_helper(&["tap", "Shop"])["verified"], true);
    kill_process(Pid::from_child(&waiting), Signal::CONT).unwrap();
    assert_eq!(waiting.wait().unwrap().code(), Some(4));

    bench.rig.unplug();
    wait_until(|| bench.warm_processes().is_empty());
    assert_eq!(bench.inputs(), ["tap shop"]);
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_wait_lets_others_in_and_takes_the_helper_with_it_if_it_dies() {
    let bench = Bench::warmed();
    let mut waiting = bench.start_waiting("Email");
    bench.on_the_helper(&["tap", "Shop"]);
    assert!(waiting.wait().unwrap().success());
    bench.sandbox.ok(&["release-ui"]);
    bench.on_the_helper(&["screen"]);
    assert_eq!(bench.helper_starts(), 0);

    let mut waiting = bench.start_waiting("Never");
    waiting.kill().unwrap();
    waiting.wait().unwrap();
    wait_until(|| !bench.has_helper());
    assert_eq!(bench.on_the_helper(&["key", "home"])["verified"], true);
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_caller_leaves_no_more_than_it_asked_for() {
    let bench = Bench::new();
    for flags in [&["--dry-run"][..], &["--safety", "read-only"]] {
        bench.sandbox.ok(&[&["screen"], flags].concat());
        assert_eq!((bench.warm_processes(), bench.rig.run(&["ls", "/data/local/tmp"])), (vec![], String::new()));
    }
    bench.on_the_helper(&["screen", "--no-warm"]);
    assert_eq!((bench.warm_processes(), bench.helper_starts()), (vec![], 3));
    wait_until(|| !bench.has_helper());

    bench.sandbox.ok(&["screen", "--route", "shell"]);
    assert_eq!((bench.warm_processes().len(), bench.helper_starts()), (1, 0));
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_it_is_private_holds_nothing_of_its_caller_sleeps_and_ends_with_its_state() {
    // The command's pipes have reached their end, or this would not have returned.
    let bench = Bench::warmed();
    let process = Path::new("/proc").join(bench.warm_process().to_string());
    assert_eq!(fs::read_link(process.join("cwd")).unwrap(), Path::new("/"));
    let state = bench.sandbox.folder.path().join("state");
    for entry in walkdir::WalkDir::new(state.join("warm")) {
        assert_eq!(fs::metadata(entry.unwrap().path()).unwrap().permissions().mode() & 0o77, 0);
    }

    let status = |name: &str| -> u64 {
        let status = fs::read_to_string(process.join("status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok()).unwrap()
    };
    // The rest is pages of the program's file, which is many times larger in a debug build.
    assert!(status("RssAnon:") < 10_000, "{} kB", status("RssAnon:"));
    wait_until(|| {
        let wake_ups = status("voluntary_ctxt_switches:");
        std::thread::sleep(Duration::from_secs(1));
        status("voluntary_ctxt_switches:") == wake_ups
    });

    assert!(bench.has_helper());
    fs::remove_dir_all(state).unwrap();
    wait_until(|| bench.warm_processes().is_empty() && !bench.has_helper());
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_it_does_not_keep_a_lock_that_the_command_ran_under() {
    let bench = Bench::new();
    let lock = bench.sandbox.folder.path().join("phone.lock");
    let command = bench.sandbox.command(&["screen"]);
    let mut locked = std::process::Command::new("flock");
    locked.arg(&lock).arg(command.get_program()).args(command.get_args());
    locked.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    assert!(locked.output().unwrap().status.success());
    bench.warm_process();
    fs::File::open(lock).unwrap().try_lock().unwrap();
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_command_does_without_a_process_that_cannot_start() {
    let bench = Bench::new();
    bench.sandbox.write("state/warm", "not a folder");
    bench.on_the_helper(&["tap", "Shop"]);
    assert_eq!((bench.warm_processes(), bench.inputs()), (vec![], vec!["tap shop".into()]));
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_it_keeps_no_secret_of_the_command_that_started_it() {
    let bench = Bench::new();
    let sandbox = bench.sandbox.with("ANDROID_CTL_SECRET_WORD", "canary").with("API_TOKEN", "canary");
    let bench = Bench { sandbox, ..bench };
    let environment = fs::read_to_string(format!("/proc/{}/environ", bench.warm_up())).unwrap();
    assert!(!environment.contains("canary"), "{environment}");
}
