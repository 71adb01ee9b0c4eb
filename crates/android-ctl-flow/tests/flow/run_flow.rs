//! `run_flow`, above all for an agent.

use std::sync::{Arc, Mutex};

use android_ctl_core::{
    Answer, ApprovalRequest, Approver, Code, Policy,
    catalog::{CallOptions, Envelope},
};
use android_ctl_flow::{RunFlow, catalog};
use serde_json::{Value, json};

use crate::{CANARY, SIGN_IN, Stage};

#[derive(Debug)]
struct Person {
    answer: Answer,
    asked: Mutex<Vec<String>>,
}

#[async_trait::async_trait]
impl Approver for Person {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        self.asked.lock().unwrap().push(request.action.clone());
        self.answer
    }
}

fn agents_stage() -> Stage {
    let mut stage = Stage::new();
    stage.write("project/.keep", "");
    stage.options = stage.options.clone().policy(Policy::agent(stage.path("out")).project(stage.path("project")));
    stage
}

/// The result, and what the person was asked.
async fn run_asking(stage: &Stage, flow: &str, answer: Answer) -> (Envelope, Vec<String>) {
    stage.write("project/a.yaml", flow);
    let person = Arc::new(Person { answer, asked: Mutex::default() });
    let mut options = CallOptions::default();
    options.approver = Some(person.clone());
    let envelope = catalog().call(&stage.session(), "run_flow", json!({"path": "a.yaml"}), options).await;
    (envelope, person.asked.lock().unwrap().clone())
}

async fn run(stage: &Stage, flow: &str) -> Envelope {
    run_asking(stage, flow, Answer::Decline).await.0
}

fn code(envelope: &Envelope) -> Code {
    envelope.result().err().unwrap_or_else(|| panic!("{}", envelope.text())).code()
}

#[tokio::test(start_paused = true)]
async fn its_steps_join_the_callers_session_and_a_failure_names_its_line() {
    let mut stage = Stage::new();
    stage.options = stage.options.clone().observer(stage.recorder());
    let path = stage
        .write("a.yaml", format!("{SIGN_IN}- tapOn: {{text: Advert, optional: true}}\n- assertVisible: ${{TITLE}}"));
    let call = |title| {
        RunFlow::new(&path).env(vec![format!("ANDROID_CTL_SECRET_PASSWORD={CANARY}"), format!("TITLE={title}")])
    };
    let session = stage.session();
    let passed = session.call(call("Welcome")).await.unwrap();
    assert_eq!((passed.verified, passed.data.flows[0].steps, passed.data.notes.len()), (true, 8, 2));
    let flow = stage.text("export_session", json!({})).await;
    assert!(flow.contains("${PASSWORD}") && flow.contains("Welcome") && !flow.contains("Advert"), "{flow}");

    let failed = Envelope::from(session.call(call("Goodbye")).await.unwrap_err());
    assert!(code(&failed) == Code::TestsFailed && failed.text().contains("a.yaml:9: "), "{}", failed.text());
    assert_eq!(stage.files_with("state", CANARY).len(), 0);
}

#[tokio::test(start_paused = true)]
async fn an_agent_runs_its_export_by_the_same_name_and_a_second_export_is_no_longer() {
    let mut stage = agents_stage();
    stage.options = stage.options.clone().observer(stage.recorder());
    stage.device().launch_app(crate::SHOP).await.unwrap();
    let first = stage.text("export_session", json!({})).await;
    stage.call("export_session", json!({"out": "b.yaml"})).await.result().unwrap();
    stage.call("run_flow", json!({"path": "b.yaml"})).await.result().unwrap();
    let second = stage.text("export_session", json!({})).await;
    assert_eq!(second.replace("# The flows that were run after event 1 are left out.\n", ""), first);
}

#[tokio::test(start_paused = true)]
async fn a_step_is_approved_alone_and_no_earlier_one_is_repeated() {
    for (answer, inputs) in [(Answer::Approve, 2), (Answer::Decline, 1)] {
        let stage = agents_stage();
        let (result, asked) = run_asking(&stage, "- tap: Shop\n- set_wifi: false\n- tap: Email", answer).await;
        assert_eq!((asked.len(), stage.phone.take_inputs().unwrap().len()), (1, inputs), "{}", result.text());
        assert_eq!(
            result.result().err().map(|error| error.code()),
            (answer == Answer::Decline).then_some(Code::Denied)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_agents_flow_reads_only_the_project_and_writes_only_new_files() {
    let stage = agents_stage();
    let outside = stage.write("outside.yaml", format!("- {CANARY}"));
    assert_eq!(code(&stage.call("run_flow", json!({"path": outside})).await), Code::Denied);
    for step in ["runFlow", "runScript", "addMedia"] {
        let refused = run(&stage, &format!("- {step}: ../outside.yaml")).await;
        assert!(refused.result().is_err() && !refused.text().contains(CANARY), "{}", refused.text());
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, stage.path("project/config.yaml")).unwrap();
        assert!(stage.call("run_flow", json!({"path": "."})).await.text().contains("outside the project"));
    }
    for _ in 0..2 {
        run(&stage, "- takeScreenshot: ../../shot").await.result().unwrap();
    }
    assert_eq!(stage.files_with("out", "IHDR").len(), 2);
    let picture = stage.files_with("out", "IHDR").remove(0);
    std::fs::copy(&picture, stage.path("outside.png")).unwrap();
    std::fs::copy(&picture, stage.path("project/inside.png")).unwrap();
    run(&stage, "- assertScreenshot: inside").await.result().unwrap();
    assert!(run(&stage, "- assertScreenshot: ../outside").await.text().contains("there is no screenshot"));
}

#[cfg(feature = "javascript")]
#[tokio::test]
async fn an_agents_request_reaches_the_network_only_after_approval() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let flow = format!("- evalScript: ${{http.get('http://{}/a')}}", server.local_addr().unwrap());
    let (refused, asked) = run_asking(&agents_stage(), &flow, Answer::Decline).await;
    assert!(refused.result().is_err() && asked[0].starts_with("send GET to"), "{asked:?}");
    assert!(server.accept().is_err());
}

#[tokio::test(start_paused = true)]
async fn a_flow_cannot_run_itself_through_a_batch() {
    let step = Value::from(r#"run_flow {"path": "a.yaml"}"#);
    let endless = run(&agents_stage(), &format!("- batch: {{steps: [{step}]}}")).await;
    assert!(endless.text().contains("a flow cannot call run_flow"), "{}", endless.text());
}
