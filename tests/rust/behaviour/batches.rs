use std::sync::{Arc, Mutex};

use android_ctl_core::{
    Fleet, News, Policy, Risk, Safety,
    catalog::{CallOptions, Catalog, Envelope},
};
use serde_json::{Value, json};

use crate::*;

async fn batch(session: &Session, steps: Value, options: CallOptions) -> Envelope {
    Catalog::default().call(session, "batch", json!({"steps": steps}), options).await
}

fn briefly() -> CallOptions {
    let mut options = CallOptions::default();
    options.timeout = Some(BRIEFLY);
    options
}

scenarios! {
    async fn steps_run_in_order_and_the_verdict_is_the_weakest(stage) {
        let session = stage.session();
        let steps = json!([r#"launch_app {"package": "com.example.shop"}"#, {"name": "fill", "arguments": {"target": "id=email", "text": "a@b"}}, "screen"]);
        let mut running = CallOptions::default().stream_progress(|options| batch(&session, steps, options));
        let mut heard = Vec::new();
        while let Some(update) = running.next().await {
            let News::Progress { done, total, .. } = update.news else { panic!("{update:?}") };
            heard.push((done, total));
        }
        let done = running.outcome().await;
        assert!(done.text().starts_with("verified: 3 of 3 steps\n== 1 launch_app\nverified"), "{}", done.text());
        assert_eq!((heard, stage.field("email")), (vec![(1, 3), (2, 3), (3, 3)], "a@b".to_owned()));
        assert_eq!(done.result().unwrap().risk, Risk::Interact);

        let steps = json!([r#"fill {"target": "id=password", "text": "hunter2"}"#, r#"fill {"target": "id=password", "text": "hunter2"}"#, r#"screenshot {"max_size": 32}"#]);
        let masked = batch(&session, steps, CallOptions::default()).await;
        assert!(masked.text().starts_with("NOT verified (text-masked): step 2 of 3") && masked.image().is_some());
        assert!(!masked.result().unwrap().verified && !json!(masked).to_string().contains("hunter2"));
    }

    async fn it_stops_at_the_first_failure_and_a_slip_in_any_step_runs_none(stage) {
        let session = stage.session();
        stage.go(SHOP, &[]).await;
        let tap = r#"tap {"target": "id=email"}"#;
        for (last, saying) in [(r#"tap {"targett": "a"}"#, "no parameter"), ("tapp", "no operation"), ("tap OK", "not a name"), (r#"batch {"steps": ["screen"]}"#, "cannot hold")] {
            let refused = batch(&session, json!([tap, last]), briefly()).await;
            assert!(failed(refused.result().map_err(Error::clone), Code::InvalidInput, saying).message().ends_with("step 2, and no step was run"));
        }
        for count in [0, 51] {
            failed(batch(&session, json!(vec![tap; count]), briefly()).await.result().map_err(Error::clone), Code::InvalidInput, "1 to 50 steps");
        }
        let mut planning = briefly();
        planning.dry_run = true;
        let plan = batch(&session, json!(["screen", tap, "reboot"]), planning).await;
        assert!(plan.text().starts_with("dry run: the steps after 2 depend on it") && plan.result().unwrap().risk == Risk::Destructive);
        stage.assert_untouched();

        let stopped = batch(&session, json!([tap, r#"tap {"target": "Never there"}"#, r#"press_key {"key": "home"}"#]), briefly()).await;
        let error = failed(stopped.result().map_err(Error::clone), Code::NotFound, "step 2 of 3 failed");
        assert_eq!((&error.details()["not_run"], stage.inputs()), (&json!(["press_key"]), vec!["tap email".to_owned(), "key BACK".to_owned()]));
    }
}

struct Person(Arc<Mutex<Vec<Answer>>>);

#[async_trait::async_trait]
impl Approver for Person {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        self.0.lock().unwrap().remove(0)
    }
}

#[tokio::test(start_paused = true)]
async fn each_step_is_judged_as_the_caller_and_an_approval_repeats_no_earlier_one() {
    let stage = Stage::new().await;
    let answers = Arc::new(Mutex::new(vec![Answer::Approve, Answer::Decline]));
    let agent = |safety| {
        let policy = Policy::agent(stage.path("out")).safety(safety);
        Session::new(stage.phone.clone(), Options::default().policy(policy).approver(Person(answers.clone())))
    };
    let (home, dark) = (r#"press_key {"key": "home"}"#, r#"set_dark_mode {"mode": "on"}"#);
    for (safety, step) in [(Safety::Strict, dark), (Safety::Permissive, r#"shell {"command": "true"}"#)] {
        let refused = batch(&agent(safety), json!([home, step]), CallOptions::default()).await;
        failed(refused.result().map_err(Error::clone), Code::Denied, "no step was run");
    }
    stage.assert_untouched();

    let steps = json!([home, dark, r#"set_dark_mode {"mode": "off"}"#, home]);
    let declined = batch(&agent(Safety::Confirm), steps, CallOptions::default()).await;
    failed(declined.result().map_err(Error::clone), Code::Denied, "step 3 of 4 failed: a person declined");
    assert_eq!(stage.inputs(), ["key HOME"]);
    assert_eq!(stage.sh("cmd uimode night").await, "Night mode: yes");
}

#[tokio::test(start_paused = true)]
async fn a_rule_can_make_the_batch_itself_ask() {
    let (stage, mut options) = (Stage::new().await, CallOptions::default());
    options.approver = Some(Arc::new(Person(Arc::new(Mutex::new(vec![Answer::Decline, Answer::Approve])))));
    let session = Session::new(stage.phone.clone(), Options::default().policy(Policy::default().ask_before(["batch"])));
    let steps = json!([r#"press_key {"key": "home"}"#]);
    failed(
        batch(&session, steps.clone(), options.clone()).await.result().map_err(Error::clone),
        Code::Denied,
        "to use batch",
    );
    stage.assert_untouched();
    assert!(batch(&session, steps, options).await.result().is_ok());
    assert_eq!(stage.inputs(), ["key HOME"]);
}

#[tokio::test(start_paused = true)]
async fn each_step_keeps_to_the_app_scope() {
    let stage = Stage::new().await;
    let session = Session::new(stage.phone.clone(), Options::default().policy(Policy::default().only_apps([SHOP])));
    let steps = [SHOP, LAB].map(|package| format!("launch_app {}", json!({"package": package})));
    let stopped = batch(&session, json!(steps), CallOptions::default()).await;
    failed(stopped.result().map_err(Error::clone), Code::Denied, "step 2 of 2 failed");
    assert_eq!(stage.device.foreground_app().await.unwrap().data.package, SHOP);
}

#[tokio::test(start_paused = true)]
async fn on_a_fleet_each_device_keeps_its_own_files() {
    let (one, other) = (Stage::new().await, Stage::new().await);
    let fleet = Fleet::new([("a".to_owned(), one.session()), ("b".to_owned(), other.session())]).unwrap();
    let steps = json!({"steps": [format!("screenshot {}", json!({"out": one.path("s.png"), "max_size": 32}))]});
    assert!(fleet.call(&Catalog::default(), "batch", steps, CallOptions::default()).await.result().is_ok());
    assert!(one.path("a/s.png").is_file() && one.path("b/s.png").is_file());
}
