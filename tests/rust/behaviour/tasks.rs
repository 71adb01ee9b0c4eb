use android_ctl_core::{Code, Policy, Risk, Safety, Verification::*, tasks::TaskState};
use android_ctl_tests::apk::Apk;
use serde_json::json;

use crate::*;

fn command(text: &str) -> String {
    json!({"command": text}).to_string()
}

async fn await_output(device: &Device, id: &str) {
    while device.task_output(id).await.unwrap().data.text.is_empty() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

scenarios! {
    async fn a_shell_command_is_bounded_and_a_change_is_never_verified(stage) {
        let device = &stage.device;
        let done = device.shell("echo é; echo no >&2").await.unwrap();
        assert_eq!((done.verification, done.risk, done.data.stdout.as_str(), done.data.stderr.as_str()), (Observed, stage.or_root(Risk::Read), "é\n", "no\n"));
        let changing = device.shell("echo a > /sdcard/a").await.unwrap();
        assert_eq!((changing.verification, changing.risk), (Unobservable, stage.or_root(Risk::Destructive)));
        let error = failed(device.shell("echo so far; exit 3").await, Code::CommandFailed, "exited with 3");
        assert_eq!(error.details()["output"]["stdout"], "so far\n");
        failed(device.shell("sleep 100").timeout(BRIEFLY).await, Code::Timeout, "was stopped");

        let agent = Policy::agent("out").safety(Safety::Permissive);
        let without = stage.device_with(Options::default().policy(agent.clone())).await;
        failed(without.shell("true").await, Code::Denied, "cannot use shell");
        failed(without.submit_task("shell").arguments(command("true")).await, Code::Denied, "cannot use shell");
        let long = stage.device_with(stage.options().policy(agent.allow_shell())).await.shell("seq 20000").await.unwrap().data;
        assert_eq!((long.stdout.len(), long.dropped_bytes, long.stdout.ends_with("\n20000\n")), (16 * 1024, 92_510, true));
    }

    async fn a_task_gives_its_operations_result(stage) {
        let (device, apk) = (&stage.device, stage.file("a.apk", Apk::new("com.example.notes").version(1, "1").target_sdk(34).bytes()));
        let installed = device.run_task("install").arguments(json!({"paths": [apk]}).to_string()).await.unwrap();
        assert_eq!((installed.verification, installed.risk, installed.data.state), (StateReadBack, Risk::Modify, TaskState::Done));
        device.run_task("bug_report").arguments(json!({"out": stage.path("r.zip")}).to_string()).await.unwrap();
        assert!(stage.path("r.zip").is_file());
        failed(device.run_task("shell").arguments(command("exit 7")).await, Code::CommandFailed, "exited with 7");

        let id = device.run_task("shell").arguments(command("seq 60000")).await.unwrap().data.id;
        let (start, end) = (device.task_output(&id).offset(0).limit(4).await.unwrap().data, device.task_output(&id).limit(6).await.unwrap().data);
        assert_eq!((start.dropped_bytes, end.text.as_str(), end.next_offset), (348_894 - 256 * 1024, "60000\n", 348_894));
        assert_eq!(device.list_tasks().await.unwrap().data.total, 4);

        failed(device.submit_task("instal").await, Code::InvalidInput, "no operation");
        failed(device.submit_task("submit_task").await, Code::InvalidInput, "cannot be a task");
        failed(device.submit_task("app_info").arguments(r#"{"package": "com.absent"}"#).await, Code::NotFound, "not installed");
        failed(device.task_status("../x").await, Code::NotFound, "no task");
        failed(device.cancel_task("abc").await, Code::NotFound, "no task");
    }

    async fn ten_tasks_run_at_once_and_cancelling_ends_their_processes(stage) {
        let device = &stage.device;
        // A real shell's child can ignore the hang-up, and outlive its parent.
        let script = if stage.has_real_shell() { "trap '' HUP TERM; sleep 4321 & echo up; sleep 4321" } else { "echo up; sleep 4321" };
        let mut ids = Vec::new();
        for _ in 0..10 {
            ids.push(device.submit_task("shell").arguments(command(script)).await.unwrap().data.id);
        }
        failed(device.submit_task("battery").await, Code::Busy, "10 tasks");
        assert_eq!(device.task_status(&ids[0]).wait_ms(200).await.unwrap().data.state, TaskState::Running);
        for id in &ids {
            await_output(device, id).await;
            let cancelled = device.cancel_task(id).await.unwrap();
            assert_eq!((cancelled.verified, cancelled.data.state), (true, TaskState::Cancelled));
            assert_eq!(cancelled.data.processes_ended, stage.has_real_shell().then_some(true));
        }
        failed(device.shell("pgrep -f 'slee[p] 4321'").await, Code::CommandFailed, "exited with 1");

        if stage.has_real_shell() {
            let escaping = device.submit_task("shell").arguments(command("setsid -w sh -c 'echo up; sleep 4321'")).await.unwrap().data.id;
            await_output(device, &escaping).await;
            assert!(judged(device.cancel_task(&escaping).await, StateUnreadable).ends_with("may still be running"));
        }

        let unfinished = device.run_task("follow_logs").arguments(r#"{"since": "1h"}"#).wait_ms(0).await.unwrap();
        assert_eq!(unfinished.verification, StillRunning);
        await_output(device, &unfinished.data.id).await;
        assert_eq!(device.cancel_task(&unfinished.data.id).await.unwrap().data.state, TaskState::Done);
    }

    async fn a_task_is_gated_as_its_caller_and_approved_once(stage) {
        let put = json!({"namespace": "system", "key": "a", "value": "1"}).to_string();
        let options = Options::default().state_folder(stage.path("state"));
        let strict = stage.device_with(options.clone().policy(Policy::person().safety(Safety::Strict))).await;
        failed(strict.run_task("put_setting").arguments(&put).await, Code::Denied, "strict");
        let private = strict.run_task("battery").await.unwrap().data.id;

        let agent = stage.device_with(options.policy(Policy::agent("out")).approver(Later)).await;
        failed(agent.task_status(&private).await, Code::NotFound, "no task");
        failed(agent.run_task("put_setting").arguments(&put).await, Code::ApprovalRequired, "as a task");
        let request = agent.pending_approvals().remove(0);
        assert_eq!((request.commands, stage.sh("settings get system a").await), (vec!["settings put system a 1".into()], "null".into()));
        agent.answer_approval(&request.id, true).unwrap();
        judged(agent.run_task("put_setting").arguments(&put).await, StateReadBack);
    }
}
