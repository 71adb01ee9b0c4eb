//! Gaining root through adb, and what the gate makes of it. Each `su` is a stand-in, but its uid 0 is real.

mod on_the_rig {
    use std::{
        fs,
        sync::{Arc, Mutex},
        time::Duration,
    };

    use android_ctl_core::{
        Answer, ApprovalRequest, Approver, Code, Device, Options, Policy, Result, Risk, Safety, Session, Standing,
        backend::{BackendKind, Privilege},
        catalog::{CallOptions, Catalog},
    };
    use android_ctl_tests::rig::{self, RigDevice};
    use serde_json::json;

    const CLOCK: &str = "com.example.clock";

    /// Gives one answer, and notes the risk of each question.
    #[derive(Clone)]
    struct Person(Answer, Arc<Mutex<Vec<Risk>>>);

    impl Person {
        fn saying(answer: Answer) -> Self {
            Self(answer, Arc::default())
        }

        fn questions(&self) -> Vec<Risk> {
            std::mem::take(&mut self.1.lock().unwrap())
        }
    }

    #[async_trait::async_trait]
    impl Approver for Person {
        async fn ask(&self, request: &ApprovalRequest) -> Answer {
            self.1.lock().unwrap().push(request.risk);
            self.0
        }
    }

    fn rooted(maker: &str, answer: &str) -> RigDevice {
        let mut rig = RigDevice::lease();
        rig.install_su(maker, answer);
        rig
    }

    fn session(rig: &RigDevice, backends: &str, options: Options) -> Session {
        rig::session(backends, Some(&rig.serial), options)
    }

    async fn connect(rig: &RigDevice, backends: &str, options: Options) -> Result<Device> {
        session(rig, backends, options).device().await.cloned()
    }

    fn approving() -> Options {
        Options::default().approver(Person::saying(Answer::Approve))
    }

    fn was_su_run(rig: &RigDevice) -> bool {
        rig.root.join("data/su.log").exists()
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_move_to_root_holds_only_for_the_client_that_was_approved() {
        let (rig, out) = (rooted("magisk", "grant"), tempfile::tempdir().unwrap());
        let session = session(&rig, "adb,root", approving().policy(Policy::agent(out.path())));
        let call = async |client: &Standing, name: &str, arguments| {
            let mut options = CallOptions::default();
            options.standing = client.clone();
            Catalog::default().call(&session, name, arguments, options).await
        };
        let clients = [Standing::of_a_client(), Standing::of_a_client(), Standing::of_one_request()];
        for (client, may_move) in [(&clients[2], false), (&clients[0], true)] {
            assert_eq!(call(client, "set_backend", json!({"name": "root"})).await.result().is_ok(), may_move);
        }
        for (client, is_root) in clients.iter().zip([true, false, false]) {
            assert_eq!(call(client, "backend", json!({})).await.result().unwrap().data["root"], is_root);
        }
        let intent = call(&clients[0], "broadcast", json!({"action": "a.B"})).await;
        assert_eq!(intent.result().unwrap().risk, Risk::Root);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn each_makers_su_gives_uid_0_and_is_not_run_for_each_call() {
        // Once for commands, and once for the helper.
        for (maker, starts) in [("magisk", 2), ("kernelsu", 2), ("userdebug", 3)] {
            let rig = rooted(maker, "grant");
            let device = connect(&rig, "root", approving()).await.unwrap();
            let tapped = device.tap("Shop").await.unwrap();
            assert_eq!(
                (tapped.verified, tapped.risk, tapped.evidence.backend),
                (true, Risk::Interact, Some("root".into()))
            );
            assert_eq!(fs::read_to_string(rig.root.join("data/su.log")).unwrap().lines().count(), starts, "{maker}");
            assert_eq!(device.shell("id -u").await.unwrap().data.stdout, "0\n", "{maker}");
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn missing_denied_and_waiting_are_told_apart() {
        let mut rig = RigDevice::lease();
        let cases = [
            (None, Code::Unsupported, "missing", "missing or hidden"),
            (Some("deny"), Code::NotPermitted, "denied", "root was denied"),
            (Some("limit"), Code::NotPermitted, "denied", "uid 2000"),
            (Some("wait"), Code::Timeout, "prompt", "waiting on its prompt"),
        ];
        for (answer, code, reason, saying) in cases {
            answer.iter().for_each(|answer| rig.install_su("magisk", answer));
            let limit = Duration::from_secs(if answer == Some("wait") { 5 } else { 60 });
            let error = connect(&rig, "root", Options::default().timeout(limit)).await.unwrap_err();
            assert_eq!((error.code(), &error.details()["reason"]), (code, &json!(reason)), "{error}");
            assert!(error.message().contains(saying) && error.hint().is_some(), "{error}");
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_callers_own_command_or_path_has_the_risk_root() {
        let (rig, folder, person) =
            (rooted("kernelsu", "grant"), tempfile::tempdir().unwrap(), Person::saying(Answer::Decline));
        let (file, path) = (rig.root.join("data/local/tmp/a"), "/data/local/tmp/a");
        for place in [&file, &folder.path().join("b")] {
            fs::write(place, "canary").unwrap();
        }
        let calls = [
            ("shell", json!({"command": format!("cat {path}")})),
            ("shell", json!({"command": format!("rm {path}")})),
            ("read_file", json!({"path": path})),
            ("stat", json!({"path": path})),
            ("list_files", json!({"path": "/data/local/tmp"})),
            ("list_files", json!({"path": ".", "package": CLOCK})),
            ("pull", json!({"path": path, "out": folder.path().join("copy")})),
            ("push", json!({"source": folder.path().join("b"), "path": "/data/local/tmp/b"})),
            ("write_file", json!({"path": path, "text": ""})),
            ("delete", json!({"path": path})),
        ];
        let as_tasks =
            calls.clone().map(|(name, arguments)| ("run_task", json!({"operation": name, "arguments": arguments})));
        for (safety, questions) in [(Safety::Permissive, vec![Risk::Root]), (Safety::Strict, vec![])] {
            let options = Options::default().policy(Policy::default().safety(safety)).approver(person.clone());
            let (session, catalog) = (session(&rig, "root", options), Catalog::default());
            for (name, arguments) in calls.iter().chain(&as_tasks) {
                let envelope = catalog.call(&session, name, arguments.clone(), CallOptions::default()).await;
                let case = format!("{name} {arguments}: {}", envelope.text());
                assert_eq!(
                    (envelope.result().err().map(|error| error.code()), person.questions()),
                    (Some(Code::Denied), questions.clone()),
                    "{case}"
                );
                assert!(!case.contains("canary"), "{case}");
            }
        }
        assert_eq!(fs::read_to_string(&file).unwrap(), "canary");
        assert_eq!([folder.path(), file.parent().unwrap()].map(|folder| fs::read_dir(folder).unwrap().count()), [1, 1]);

        let in_advance =
            connect(&rig, "root", Options::default().policy(Policy::person().allow_destructive())).await.unwrap();
        assert_eq!(in_advance.shell("id").await.unwrap_err().code(), Code::ApprovalRequired);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn an_app_that_is_not_debuggable_is_reached_and_is_given_what_root_writes() {
        let rig = rooted("magisk", "grant");
        let home = format!("/data/user/0/{CLOCK}");
        rig.run(&["sh", "-c", "mkdir $0 && echo 07:00 >$0/alarm && chmod 0 $0", &home]);
        let shell = connect(&rig, "adb", Options::default()).await.unwrap();
        assert_eq!(shell.read_file(format!("{home}/alarm")).await.unwrap_err().code(), Code::NotPermitted);

        let device = connect(&rig, "root", approving()).await.unwrap();
        let read = device.read_file("alarm").package(CLOCK).await.unwrap();
        assert_eq!((read.risk, read.data.text.as_deref()), (Risk::Root, Some("07:00\n")));
        let write = || device.write_file("files/a", "new").package(CLOCK);
        let paths = format!("{home}/files {home}/files/a");
        let plan = write().dry_run().await.unwrap().data.commands;
        assert!(
            plan.iter().any(|command| command.starts_with(&format!("find {paths} ")) && command.contains("chown")),
            "{plan:?}"
        );
        assert!(write().await.unwrap().verified);
        assert_eq!(fs::read_to_string(rig.root.join("data/restorecon.log")).unwrap(), format!("-D {paths}\n"));
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn an_agent_changes_only_to_a_listed_backend_and_su_waits_for_a_persons_yes() {
        let rig = rooted("magisk", "grant");
        let agent = async |backends, person: &Person| {
            let policy = Policy::agent("out").safety(Safety::Permissive).allow_shell();
            connect(&rig, backends, Options::default().policy(policy).approver(person.clone())).await.unwrap()
        };
        let (yes, no) = (Person::saying(Answer::Approve), Person::saying(Answer::Decline));
        let unlisted = agent("auto", &yes).await;
        assert_eq!(unlisted.backend().await.unwrap().data.backend, "adb");
        for refusal in
            [unlisted.set_backend(BackendKind::Root).await.unwrap_err(), unlisted.adb_root(true).await.unwrap_err()]
        {
            assert!(refusal.code() == Code::Denied && refusal.message().contains("operator"), "{refusal}");
        }
        let declined = agent("adb,root", &no).await;
        declined.set_backend(BackendKind::Root).dry_run().await.unwrap();
        assert_eq!(declined.set_backend(BackendKind::Root).await.unwrap_err().code(), Code::Denied);
        assert_eq!((yes.questions(), no.questions(), was_su_run(&rig)), (vec![], vec![Risk::Root], false));

        let device = agent("adb,root", &yes).await;
        for (backend, uid, questions) in [(BackendKind::Root, "0\n", 2), (BackendKind::Adb, "2000\n", 0)] {
            assert_eq!(device.set_backend(backend).await.unwrap().data.backend, backend.to_string());
            assert_eq!(
                (device.shell("id -u").await.unwrap().data.stdout.as_str(), yes.questions().len()),
                (uid, questions)
            );
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_failed_change_keeps_the_backend_and_a_call_under_way_keeps_its_own() {
        let mut rig = rooted("magisk", "deny");
        let device = connect(&rig, "auto", Options::default()).await.unwrap();
        assert_eq!(device.set_backend(BackendKind::Root).await.unwrap_err().code(), Code::NotPermitted);
        assert_eq!(device.set_backend(BackendKind::Shizuku).await.unwrap_err().code(), Code::Unsupported);
        assert_eq!(device.identity().backend, "adb");

        rig.install_su("magisk", "grant");
        let mut running = device.shell("echo up; until [ -e /data/go ]; do sleep 0.01; done; id -u").stream();
        running.next().await.unwrap();
        assert!(device.set_backend(BackendKind::Root).await.unwrap().data.root);
        fs::write(rig.root.join("data/go"), "").unwrap();
        let ended = running.outcome().await.unwrap();
        assert_eq!((ended.data.stdout.as_str(), ended.evidence.backend), ("up\n2000\n", Some("adb".into())));
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn an_adbd_that_became_root_gets_nothing_that_was_judged_before() {
        let mut rig = RigDevice::lease();
        let device = connect(&rig, "auto", Options::default()).await.unwrap();
        assert_eq!(device.adb_root(true).await.unwrap_err().code(), Code::NotPermitted);
        rig.restart_as_root();
        let error = device.shell("touch /data/made").await.unwrap_err();
        assert!(error.message().contains("now runs as root") && !rig.root.join("data/made").exists(), "{error}");
        assert_eq!(device.shell("id").await.unwrap_err().code(), Code::ApprovalRequired);
        // It then needs no su.
        assert_eq!(connect(&rig, "root", Options::default()).await.unwrap().identity().privilege, Privilege::Root);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn doctor_asks_for_root_only_when_the_session_starts_with_it() {
        let rig = rooted("magisk", "deny");
        let checks = session(&rig, "auto,root", Options::default()).doctor().await.unwrap().data.checks;
        let finding = |name: &str| &checks.iter().find(|check| check.name == name).unwrap().finding;
        assert!(finding("root").contains("/debug_ramdisk/su is there") && !was_su_run(&rig), "{checks:?}");
        assert!(finding("shizuku").contains("only when android-ctl runs on the phone"), "{checks:?}");
        let error = session(&rig, "root", Options::default()).doctor().await.unwrap_err();
        assert_eq!((error.code(), error.message()), (Code::NotPermitted, "the root check failed"));
    }
}
