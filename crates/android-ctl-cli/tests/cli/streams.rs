use serde_json::Value;

use crate::Sandbox;

#[test]
fn ndjson_gives_progress_and_then_the_outcome() {
    let sandbox = Sandbox::with_virtual_phone();
    let printed = sandbox.write("a.bin", [7; 100_000]).ok(&["push", "a.bin", "/sdcard/", "--format", "ndjson"]);
    let lines: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [.., progress, outcome] = &lines[..] else { panic!("{printed}") };
    assert_eq!(
        (&progress["type"], &progress["done"], &outcome["verified"]),
        (&"progress".into(), &100_000.into(), &true.into())
    );
}

#[test]
fn a_pipe_gets_only_what_a_command_printed_and_no_colour() {
    let sandbox = Sandbox::with_virtual_phone();
    assert_eq!(sandbox.run(&["shell", "echo  hi"]).stdout, "hi\n");
    sandbox.fails(&["shell", "rm a"], 3, "must approve");
    let ran = sandbox.run(&["shell", "echo hi; echo oh >&2; exit 3", "--allow-destructive"]);
    assert_eq!(
        (ran.code, ran.stdout.as_str(), ran.stderr.as_str()),
        (1, "hi\n", "oh\nerror (command_failed): the command exited with 3\n")
    );
    assert!(
        sandbox
            .command(&["shell", "screencap -p", "--allow-destructive"])
            .output()
            .unwrap()
            .stdout
            .starts_with(b"\x89PNG")
    );
    sandbox.fails(&["follow-logs", "--expect", "never", "--tags", "None", "--timeout", "1ms"], 1, "no line had");
    assert!(sandbox.ok(&["storage"]).starts_with("PATH "));
    assert!(sandbox.with("CLICOLOR_FORCE", 1).ok(&["wake"]).starts_with("\u{1b}[32mverified"));
}

#[test]
fn a_task_outlives_the_command_that_submitted_it() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.fails(&["--background", "shell", "rm a"], 3, "must approve");
    let submitted = sandbox.json(&["--background", "shell", "echo up; sleep 600", "--allow-destructive"]);
    let id = submitted["data"]["id"].as_str().unwrap();
    while !sandbox.ok(&["task-output", id]).starts_with("| up\nrunning") {
        assert!(sandbox.ok(&["list-tasks"]).contains("running"));
    }
    assert!(sandbox.ok(&["cancel-task", id]).ends_with("(shell on virtual): cancelled\n"));
    assert!(sandbox.ok(&["run-task", "battery"]).contains("percent: 83"));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_recording_with_what_it_has() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };

    let sandbox = Sandbox::with_virtual_phone();
    let mut command = sandbox.command(&["record-screen", "a.mp4", "--seconds", "180", "--format", "ndjson"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.contains("\"done\":1")).unwrap();
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(lines.last().unwrap().contains("\"ok\":true") && child.wait().unwrap().success());
    assert!(sandbox.folder.path().join("a.mp4").is_file());
}

#[test]
fn a_fleets_pull_with_no_name_goes_into_a_folder_for_each_device() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["pull", "/system/build.prop", "--device", "virtual,"]);
    assert!(sandbox.folder.path().join("virtual/build.prop").is_file());
}
