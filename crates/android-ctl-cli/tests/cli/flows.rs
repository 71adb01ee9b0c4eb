//! The `run` command.

use std::fs;

use crate::Sandbox;

fn with_flows() -> Sandbox {
    let sandbox = Sandbox::with_virtual_phone()
        .with("ANDROID_CTL_SECRET_WORD", "canary-7731")
        .with("MAESTRO_APP", "com.example.shop");
    fs::create_dir_all(sandbox.folder.path().join("flows/sub")).unwrap();
    for (name, text) in [
        ("a.yaml", "appId: ${MAESTRO_APP}\ntags: [smoke]\n---\n- launchApp\n- tapOn: ${FIELD}\n- inputText: ${WORD}"),
        ("b.YML", "tags: [slow]\n---\n- assertVisible: Absent"),
        ("c.yaml", "tags: [ios]\n---\n- back\n- runScript: a.js"),
        ("config.yaml", "flows: ['*']"),
        ("sub/d.yaml", "not a flow"),
    ] {
        fs::write(sandbox.folder.path().join("flows").join(name), text).unwrap();
    }
    sandbox
}

#[test]
fn nothing_runs_while_any_chosen_flow_is_wrong_and_a_dry_run_needs_no_device() {
    let sandbox = with_flows();
    sandbox.fails(&["run", "flows", "-e", "FIELD=Email"], 2, "c.yaml:4: ");
    sandbox.fails(&["run", "flows", "--include-tags", "none"], 2, "no flow");
    assert_eq!(sandbox.phone().take_commands().unwrap(), [""; 0]);
    fs::write(sandbox.folder.path().join("e.yaml"), "tags: [smoke\n---\n- back").unwrap();
    sandbox.fails(&["run", "e.yaml", "flows/b.YML", "--include-tags", "smoke,slow"], 2, "not YAML");
    sandbox.fails(&["run", "flows/b.YML", "--junit", "e.yaml/a.xml"], 1, "cannot write");
    let plan = sandbox.run(&["run", "flows", "--exclude-tags", "IOS", "--dry-run", "--device", "absent"]);
    assert!(plan.stderr.contains("a.yaml:5: FIELD has no value") && plan.stdout.contains("left out: 1"), "{plan:?}");
    let plan = plan.stdout;
    assert!(plan.starts_with("dry run: flows that can run: 2") && plan.contains("inputText: ${WORD}"), "{plan}");
}

#[test]
fn a_run_has_an_exit_code_a_report_traces_and_one_envelope() {
    let sandbox = with_flows();
    let chosen = ["run", "flows", "-e", "FIELD=Password", "--exclude-tags", "ios", "--timeout", "100ms"];
    let ran = sandbox.run(&[&chosen[..], &["--junit", "reports/all.xml", "--trace"]].concat());
    assert!(
        ran.code == 1 && ran.stdout.contains("FAIL         assertVisible: Absent") && ran.stderr.contains("1 of 2"),
        "{ran:?}"
    );
    let report = fs::read_to_string(sandbox.folder.path().join("reports/all.xml")).unwrap();
    assert!(report.contains(r#"tests="2" failures="1""#) && report.contains("b.YML:3"), "{report}");
    assert_eq!(fs::read_dir(sandbox.folder.path().join("android-ctl-output")).unwrap().count(), 3);
    assert!(ran.stdout.contains("report.html"), "{ran:?}");
    assert_eq!(sandbox.json(&chosen)["problem"]["flows"][1]["code"], "expectation_failed");
    assert_eq!(sandbox.json(&["run", "flows/a.yaml", "-e", "FIELD=Password"])["verified"], true);
    assert_eq!(sandbox.run(&["run", "flows/a.yaml", "-e", "FIELD=Password", "--safety", "read-only"]).code, 3);
}

#[test]
fn it_takes_the_command_line_of_maestro_test() {
    let sandbox = with_flows();
    let read = |name| fs::read_to_string(sandbox.folder.path().join(name)).unwrap();
    let test = |flags: &str| {
        let line = format!("test flows --include-tags=smoke --env FIELD=Password --no-ansi -p android {flags}");
        sandbox.run(&Vec::from_iter(line.split_whitespace()))
    };
    assert_eq!(
        test("--udid virtual --format JUNIT --output a/b.xml --test-suite-name Nightly --shard-split 1").code,
        0
    );
    assert!(read("a/b.xml").contains(r#"<testsuite name="Nightly""#));
    for _ in 0..2 {
        assert!(test("--format html --test-output-dir shots --json").stdout.starts_with(r#"{"schema":1,"ok":true"#));
    }
    assert!(read("report.html").contains(r#"href="shots/"#));

    fs::write(sandbox.folder.path().join("report.xml"), "mine").unwrap();
    for (flags, code, saying) in [
        ("--format junit", 2, "not the report of an earlier run"),
        ("--shard-all 2", 4, "2 devices are needed"),
        ("--shard 2/2", 2, "no flow to run"),
        ("--shard 2", 2, "such as 2/3"),
        ("--config absent.yaml", 2, "cannot be read"),
    ] {
        let ran = test(flags);
        assert!(ran.code == code && ran.stderr.contains(saying), "{flags}: {ran:?}");
    }
    assert_eq!(read("report.xml"), "mine");
}
