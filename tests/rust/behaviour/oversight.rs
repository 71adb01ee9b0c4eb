use android_ctl_core::{Code, Policy, Risk, Safety, Verification::*, oversight::Verdict::*};

use crate::*;

/// A person at the same state folder, and an agent.
async fn pair(stage: &Stage, policy: Policy) -> (Session, Device) {
    let options = Options::default().state_folder(stage.path("state"));
    (
        Session::new(stage.phone.clone(), options.clone()),
        stage.device_with(options.policy(policy).approver(Later)).await,
    )
}

scenarios! {
    async fn each_decision_is_logged_without_its_secrets(stage) {
        let (person, agent) = pair(&stage, Policy::agent("out")).await;
        stage.go(SHOP, &[]).await;
        agent.screen().await.unwrap();
        agent.wake().dry_run().await.unwrap();
        agent.fill("id=password", "canary-9f3").await.unwrap();
        failed(agent.shell("id").await, Code::Denied, "cannot use");
        for approve in [false, true] {
            failed(agent.set_wifi(false).reason("to test offline").await, Code::ApprovalRequired, "");
            agent.answer_approval(&agent.pending_approvals()[0].id, approve).unwrap();
        }
        agent.set_wifi(false).await.unwrap();

        let log = person.audit().await.unwrap().data.entries;
        assert_eq!(log.iter().map(|entry| entry.verdict).collect::<Vec<_>>(), [Allowed, Ended, Refused, Asked, Declined, Asked, Approved, Ended]);
        assert!(log.iter().all(|entry| entry.agent) && log[0].commands.last().unwrap().contains(" <hidden>"));
        assert_eq!((log[3].reason.as_deref(), log[7].risk, log[7].result.as_deref()), (Some("to test offline"), Risk::Modify, Some("state-read-back")));
        let file = stage.path("state/audit/audit.jsonl");
        assert!(!fs::read_to_string(&file).unwrap().contains("canary"));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&file).unwrap()) & 0o777, 0o600);

        fs::write(&file, "{\"version\": 1, \"ti").unwrap();
        agent.wake().await.unwrap();
        let trail = person.audit().search("ALLOWED").await.unwrap().data;
        assert_eq!((trail.total, trail.unreadable), (1, 1));
    }

    async fn a_change_that_cannot_be_logged_is_not_made(stage) {
        let (person, device) = pair(&stage, Policy::default()).await;
        stage.file("state/audit", "a file where the folder should be");
        failed(device.launch_app(SHOP).await, Code::Io, "audit log");
        assert_ne!(device.foreground_app().await.unwrap().data.package, SHOP);
        judged(person.halt().await, StateReadBack);
    }

    async fn a_halt_ends_what_runs_and_refuses_all_but_reads(stage) {
        let options = stage.options().state_folder(stage.path("state"));
        let person = Session::new(stage.phone.clone(), options.clone());
        let agent = stage.device_with(options.policy(Policy::agent("out").safety(Safety::Permissive).allow_shell())).await;
        let mut running = agent.shell("echo up; sleep 30; mkdir -p /sdcard/late").stream();
        running.next().await.unwrap();
        judged(person.halt().await, StateReadBack);
        failed(running.outcome().await, Code::Denied, "halted");
        failed(agent.launch_app(SHOP).await, Code::Denied, "halted");
        failed(agent.shell("mkdir -p /sdcard/late").await, Code::Denied, "halted");
        assert_eq!(agent.wake().dry_run().await.unwrap().data.decision.to_string(), "refuse");
        // As root, no command of a caller's is a read.
        assert_eq!(agent.shell("getprop ro.serialno").await.is_ok(), !stage.is_root());
        failed(stage.device.stat("/sdcard/late").await, Code::NotFound, "does not exist");

        failed(Session::new(stage.phone.clone(), Options::default().policy(Policy::agent("out"))).resume().await, Code::Denied, "an agent cannot");
        judged(person.resume().await, StateReadBack);
        judged(agent.launch_app(SHOP).await, StateReadBack);
    }
}
