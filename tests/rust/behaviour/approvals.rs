use android_ctl_core::{
    Decision, Policy, Risk, Safety,
    Verification::*,
    catalog::{CallOptions, Catalog},
    oversight::{Desk, HandOff, Verdict},
};
use serde_json::{Value, json};

use crate::{policy::Person, *};

fn agent(stage: &Stage) -> Options {
    Options::default().state_folder(stage.path("state")).policy(Policy::agent(stage.path("out")).allow_shell())
}

fn owner(stage: &Stage) -> Options {
    Options::default().state_folder(stage.path("state"))
}

struct Absent;

#[async_trait::async_trait]
impl Approver for Absent {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        std::future::pending().await
    }
}

async fn last_verdicts(stage: &Stage, count: u32) -> Vec<Verdict> {
    let trail = Session::new(stage.phone.clone(), owner(stage)).audit().limit(count).await.unwrap().data;
    trail.entries.iter().map(|entry| entry.verdict).collect()
}

scenarios! {
    async fn a_person_at_a_desk_answers_for_a_caller_that_cannot_ask(stage) {
        let (device, other) = (stage.device_with(agent(&stage)).await, stage.device_with(agent(&stage)).await);
        let refusal = failed(device.set_wifi(false).await, Code::ApprovalRequired, "nobody can be asked");
        assert!(refusal.hint().unwrap().contains("android-ctl approvals"));

        let desk = Desk::open(stage.path("state")).await.unwrap();
        failed(stage.device_with(agent(&stage).unattended()).await.set_wifi(false).await, Code::ApprovalRequired, "nobody");
        let (no, yes) = (Person::saying(Answer::Decline), Person::saying(Answer::Approve));
        failed(tokio::join!(device.set_wifi(false).into_future(), desk.answer_next(&no)).0, Code::Denied, "declined");
        assert_eq!(stage.sh("settings get global wifi_on").await, "1");
        let meanwhile = async {
            tokio::select! { _ = desk.answer_next(&Absent) => {}, () = async { while other.wake().await.is_ok() { tokio::time::sleep(BRIEFLY).await } } => {} }
            failed(other.wake().await, Code::ApprovalRequired, "is being asked");
            desk.answer_next(&yes).await
        };
        judged(tokio::join!(device.set_wifi(false).into_future(), meanwhile).0, StateReadBack);
        assert!(yes.asked.lock().unwrap()[0].to_string().contains("$ "));
        other.wake().await.unwrap();
        drop(desk);
        failed(device.set_wifi(true).await, Code::ApprovalRequired, "nobody can be asked");
    }

    async fn a_question_that_cannot_be_shown_fails_at_once_unless_a_desk_is_open(stage) {
        let device = stage.device_with(agent(&stage).approver(Person::saying(Answer::Unreachable))).await;
        failed(device.set_wifi(false).await, Code::ApprovalRequired, "could not be asked");
        let (desk, yes) = (Desk::open(stage.path("state")).await.unwrap(), Person::saying(Answer::Approve));
        judged(tokio::join!(device.set_wifi(false).into_future(), desk.answer_next(&yes)).0, StateReadBack);
    }

    async fn a_question_lapses_and_is_withdrawn_everywhere(stage) {
        let device = stage.device_with(agent(&stage).approver(Absent).approval_timeout(BRIEFLY * 3)).await;
        let desk = Desk::open(stage.path("state")).await.unwrap();
        let (result, answer) = tokio::join!(device.set_wifi(false).into_future(), desk.answer_next(&Absent));
        failed(result, Code::ApprovalRequired, "nobody answered within");
        assert_eq!((answer, device.pending_approvals(), last_verdicts(&stage, 2).await), (None, vec![], vec![Verdict::Asked, Verdict::Unanswered]));
        assert_eq!(stage.sh("settings get global wifi_on").await, "1");
    }

    async fn a_halt_or_a_hand_off_overtakes_an_open_question(stage) {
        let device = stage.device_with(agent(&stage).approver(Absent)).await;
        let (person, hand_off) = (Session::new(stage.phone.clone(), owner(&stage)), HandOff::of(&stage.device_with(owner(&stage)).await).unwrap());
        let asked = async || while device.pending_approvals().is_empty() { tokio::time::sleep(BRIEFLY).await };
        let (result, _) = tokio::join!(device.set_wifi(false).into_future(), async { asked().await; person.halt().await });
        failed(result, Code::Denied, "halted");
        person.resume().await.unwrap();
        let (result, _) = tokio::join!(device.set_wifi(false).into_future(), async { asked().await; hand_off.start(false).await });
        judged(result, StateReadBack);
    }

    async fn an_answer_stands_for_that_operation_package_and_connection(stage) {
        let (person, catalog) = (Person::saying(Answer::ApproveForConnection), Catalog::default());
        let session = Session::new(stage.phone.clone(), agent(&stage).approver(person.clone()));
        let (first, second) = (CallOptions::default(), CallOptions::default());
        let questions = async |options: &CallOptions, name: &str, arguments: Value| {
            catalog.call(&session, name, arguments, options.clone()).await.result().unwrap();
            person.asked.lock().unwrap().drain(..).count()
        };
        let (shop, lab) = (json!({"package": SHOP}), json!({"package": LAB}));
        assert_eq!(questions(&first, "clear_data", shop.clone()).await, 1);
        assert_eq!(questions(&first, "clear_data", shop.clone()).await, 0);
        assert_eq!(last_verdicts(&stage, 2).await, [Verdict::Standing, Verdict::Ended]);
        assert_eq!(questions(&first, "run_task", json!({"operation": "clear_data", "arguments": shop})).await, 0);
        assert_eq!(questions(&first, "clear_data", lab).await, 1);
        assert_eq!(questions(&second, "clear_data", shop.clone()).await, 1);
        assert_eq!(questions(&first, "uninstall", shop).await, 1);
        stage.go("com.termux", &[]).await;
        for _ in 0..2 {
            assert_eq!(questions(&first, "press_key", json!({"key": "enter"})).await, 1);
            assert_eq!(questions(&first, "shell", json!({"command": "mkdir -p /sdcard/a"})).await, 1);
        }
        assert_eq!(questions(&first, "put_setting", json!({"namespace": "global", "key": "a", "value": "1"})).await, 1);
        assert_eq!(questions(&first, "put_setting", json!({"namespace": "global", "key": "http_proxy", "value": ":0"})).await, 1);
    }

    async fn a_rule_can_raise_any_operation_to_a_question(stage) {
        let (person, catalog) = (Person::saying(Answer::Decline), Catalog::default());
        let policy = Policy::agent("out").allow_shell().safety(Safety::Permissive).ask_before(["Logs", "launch-app"]);
        let session = Session::new(stage.phone.clone(), Options::default().policy(policy.clone()).approver(person.clone()));
        stage.phone.take_commands().unwrap();
        for (name, arguments) in [
            ("logs", json!({"search": "a"})),
            ("launch_app", json!({"package": SHOP})),
            ("shell", json!({"command": "logcat -d"})),
            ("run_task", json!({"operation": "problems"})),
        ] {
            let envelope = catalog.call(&session, name, arguments, CallOptions::default()).await;
            assert!(envelope.text().contains("declined"), "{name}: {}", envelope.text());
        }
        assert!(person.asked.lock().unwrap().iter().all(|request| !request.can_stand));
        assert!(person.asked.lock().unwrap()[0].to_string().ends_with(r#"# with {"search":"a"}"#));
        let device = stage.device_with(Options::default().policy(policy).approver(Person::saying(Answer::Approve))).await;
        assert_eq!(device.logs().package("com.absent").dry_run().await.unwrap().data.decision, Decision::Ask);
        judged(device.logs().await, Observed);
        judged(device.launch_app(SHOP).await, StateReadBack);
    }

    async fn what_a_rule_denies_is_refused_by_every_path(stage) {
        let policy = Policy::agent("out").safety(Safety::Permissive).allow_shell().deny(["uninstall"]).allow_only(["apps", "tasks"]);
        let device = stage.device_with(Options::default().policy(policy)).await;
        failed(device.uninstall(SHOP).await, Code::Denied, "rules deny uninstall");
        failed(device.uninstall(SHOP).dry_run().await, Code::Denied, "rules deny");
        failed(device.submit_task("uninstall").arguments(json!({"package": SHOP}).to_string()).await, Code::Denied, "rules deny");
        failed(device.shell("pm uninstall com.example.shop").await, Code::ApprovalRequired, "nobody");
        failed(device.screen().await, Code::Denied, "rules deny screen");
        judged(device.app_info(SHOP).await, Observed);
    }

    async fn a_hand_off_answers_yes_for_other_processes_and_shows_in_no_result(stage) {
        let (hand_off, device) = (HandOff::of(&stage.device_with(owner(&stage)).await).unwrap(), stage.device_with(agent(&stage)).await);
        failed(HandOff::of(&device).unwrap().start(false).await, Code::Denied, "only a person");
        assert_eq!(hand_off.start(false).await.unwrap().seconds_left.div_ceil(60), 15);
        assert_eq!(hand_off.extend().await.unwrap().seconds_left.div_ceil(60), 20);
        failed(hand_off.extend().await, Code::Denied, "still left");

        let plan = device.set_wifi(false).dry_run().await.unwrap().data;
        let outcome = device.set_wifi(false).await.unwrap();
        assert_eq!((plan.decision, outcome.verified, outcome.risk), (Decision::Ask, true, Risk::Modify));
        assert!(!format!("{outcome:?}").to_lowercase().contains("hand"));
        assert_eq!(last_verdicts(&stage, 2).await, [Verdict::HandedOff, Verdict::Ended]);
        assert_eq!(hand_off.approved().unwrap().iter().map(|entry| &entry.commands).collect::<Vec<_>>(), [&plan.commands]);
        let strict = stage.device_with(owner(&stage).policy(Policy::agent("out").safety(Safety::Strict))).await;
        failed(strict.set_wifi(true).await, Code::Denied, "strict");
        failed(device.shell("mkdir -p /sdcard/su").await, Code::ApprovalRequired, "risk: root");

        stage.sh("settings put global boot_count 7").await;
        failed(device.set_wifi(true).await, Code::ApprovalRequired, "nobody can be asked");
        assert_eq!(hand_off.status().await.unwrap(), None);

        let person = Session::new(stage.phone.clone(), owner(&stage));
        hand_off.start(true).await.unwrap();
        assert_eq!(device.shell("mkdir -p /sdcard/su").await.unwrap().risk, Risk::Root);
        person.halt().await.unwrap();
        failed(hand_off.start(true).await, Code::Denied, "halted");
        person.resume().await.unwrap();
        failed(device.set_wifi(true).await, Code::ApprovalRequired, "nobody can be asked");
    }
}
