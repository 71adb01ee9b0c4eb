//! Conditions, repeats, sub-flows, hooks, and runs on several devices.

use android_ctl_core::{Code, Fleet, Options, Policy, Safety, Session, catalog::Envelope};
use android_ctl_flow::{Flow, Suite, SuiteResult, Variables, catalog};
use android_ctl_virtual::{Fault, VirtualPhone};

use crate::{CANARY, SHOP, SIGN_IN, Stage};

#[tokio::test(start_paused = true)]
async fn conditions_choose_and_repeats_end() {
    let stage = Stage::new();
    let flow = "
- launchApp: com.example.shop
- tapOn: Email
- runFlow: {when: {visible: Email}, commands: [inputText: a]}
- runFlow: {when: {notVisible: Password}, commands: [inputText: X]}
- runFlow: {when: {platform: iOS}, commands: [evalScript: '${1 + 1}']}
- runFlow: {when: {platform: android, true: '${UNSET}'}, commands: [inputText: X]}
- repeat: {times: 2, commands: [inputText: b]}
- repeat: {while: {notVisible: .*ccc}, commands: [inputText: c]}
- repeat: {times: 2, while: {true: 1}, commands: [inputText: d]}
- repeat: {times: 0, commands: [inputText: X]}
- retry: {maxRetries: 2, commands: [inputText: e, assertVisible: .*eee]}";
    let ran = stage.passes(flow).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "abbcccddeee");
    assert_eq!((ran.lines.matches("skipped").count(), ran.result.warnings), (4, 2), "{}", ran.lines);
    stage
        .fails("- retry:\n    maxRetries: 99\n    commands:\n      - inputText: f\n      - assertVisible: no", 5, "no")
        .await;
    assert!(stage.phone.field_text("email").unwrap().ends_with("effff"));
    stage.fails("- repeat: {while: {true: 1}, commands: []}", 1, "10000 times").await;
}

#[tokio::test(start_paused = true)]
async fn a_sub_flow_has_its_own_app_folder_and_variables() {
    let stage = Stage::new();
    stage.write("sub/open.yaml", "appId: ${APP}\nenv: {B: '${B || \"2\"}'}\n---\n- launchApp\n- runFlow: type.yaml");
    stage.write("sub/type.yaml", "- tapOn: Email\n- inputText: ${A}${B}");
    let flow = format!(
        "appId: com.example.lab\nenv: {{A: 1}}\n---\n- runFlow: {{file: sub/open.yaml, env: {{APP: {SHOP}}}}}\n- inputText: ${{B || '-'}}
- copyTextFrom: {{id: email}}\n- runFlow: {{env: {{A: '${{maestro.copiedText}}'}}, commands: [inputText: '${{A}}']}}\n- inputText: ${{A}}"
    );
    stage.passes(&flow).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "12-12-1");
}

#[tokio::test(start_paused = true)]
async fn the_last_hook_runs_after_a_failure_and_an_optional_step_only_warns() {
    let stage = Stage::new();
    let flow = "onFlowStart: [launchApp: com.example.shop, tapOn: Email]
onFlowComplete: [inputText: end]
---
- tapOn: {text: Absent, optional: true, label: Maybe}
- runFlow: {optional: true, commands: [assertVisible: Absent, inputText: X]}
- assertVisible: Absent
- inputText: X";
    let ran = stage.fails(flow, 6, "Absent").await;
    assert_eq!((stage.phone.field_text("email").unwrap().as_str(), ran.result.warnings), ("end", 2));
    assert!(ran.lines.contains("warning      Maybe"), "{}", ran.lines);
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_neither_optional_nor_tried_again_and_a_plan_foresees_it() {
    let mut stage = Stage::new();
    let strict = Policy::default().safety(Safety::Strict);
    stage.options = stage.options.policy(strict.clone());
    let flow = format!("- retry: {{optional: true, commands: [clearState: {{appId: {SHOP}, optional: true}}]}}");
    let ran = stage.fails(&flow, 1, "denied").await;
    assert_eq!((ran.result.code, ran.result.steps), (Some(Code::Denied), 1));
    let plan = Suite::new(catalog(), vec![stage.load(&flow).unwrap()], "").plan(&strict);
    assert!(plan.text().contains("(risk: destructive, decision: refuse)"), "{}", plan.text());
    assert!(stage.phone.take_commands().unwrap().iter().all(|sent| sent.starts_with("logcat")));
}

#[tokio::test(start_paused = true)]
async fn a_password_is_in_no_line_and_no_file_wherever_it_is_typed() {
    let stage = Stage::new();
    let literal = SIGN_IN.replace("${PASSWORD}", CANARY);
    let open = "- launchApp: com.example.shop\n- tapOn: Email\n- inputText: ${PASSWORD}\n- tapOn: Password\n- tapOn: {id: email}\n- assertNotVisible: .*7731";
    for flow in [SIGN_IN, &literal, open] {
        let ran = stage.run_with(flow, Suite::traced).await;
        assert!(!format!("{}{:?}", ran.lines, ran.result).contains(CANARY), "{}", ran.lines);
    }
    assert_eq!(
        [stage.files_with("state/sessions", CANARY), stage.files_with("out", CANARY)].concat(),
        [] as [std::path::PathBuf; 0]
    );
    assert_eq!(stage.files_with("state/audit", CANARY).len(), 0);
    assert_eq!(stage.files_with("out", "ann@example.com").len(), 3);
}

async fn on_phones(phones: &[VirtualPhone], prepare: fn(Suite) -> Suite) -> SuiteResult {
    let stage = Stage::new();
    let flows = [
        "- launchApp: com.example.shop",
        "- launchApp: com.example.lab",
        "name: '<&\u{1b}>'\n---\n- assertVisible: No",
    ];
    let flows = flows.map(|text| {
        Flow::load(stage.write("a.yaml", text.replace('\u{1b}', "\"")), &catalog(), &Variables::default()).unwrap()
    });
    let members =
        phones.iter().zip(1..).map(|(phone, at)| (format!("p{at}"), Session::new(phone.clone(), Options::default())));
    prepare(Suite::new(catalog(), flows.into(), stage.path("out"))).run(&Fleet::new(members).unwrap(), &|_| {}).await
}

#[tokio::test(start_paused = true)]
async fn flows_are_spread_over_the_devices_that_answer_or_run_on_each() {
    let phones = [(); 3].map(|()| VirtualPhone::default());
    phones[0].inject(Fault::Unplugged).unwrap();
    let spread = on_phones(&phones, |suite| suite).await;
    assert!(
        phones[1..].iter().all(|phone| phone.take_commands().unwrap().iter().any(|sent| sent.starts_with("am start")))
    );
    let xml = spread.junit();
    assert!(
        xml.contains(r#"tests="3" failures="1" errors="0""#) && xml.contains(r#"name="&lt;&amp;&quot;&gt;""#),
        "{xml}"
    );
    assert_eq!(Envelope::from(spread).result().unwrap_err().code(), Code::TestsFailed);

    let each = on_phones(&phones, Suite::on_every_device).await;
    assert!(each.junit().contains(r#"tests="9" failures="2" errors="3""#), "{}", each.junit());
    let none = Envelope::from(on_phones(&phones[..1], |suite| suite).await);
    assert!(none.result().unwrap_err().code() == Code::NoDevice && none.text().contains("0 of 3"));
}

#[tokio::test(start_paused = true)]
async fn a_screen_that_cannot_be_read_decides_no_condition() {
    let stage = Stage::new();
    stage.device().lock().await.unwrap();
    for condition in ["visible", "notVisible"] {
        stage
            .fails(&format!("- runFlow: {{when: {{{condition}: Email}}, commands: [back]}}"), 1, "screen is off")
            .await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_crash_that_no_step_saw_fails_the_flow() {
    let stage = Stage::new();
    let crash = async {
        tokio::time::sleep(std::time::Duration::from_secs(10)).await;
        stage.device().tap("Check out").await.unwrap_err();
    };
    let flow = format!("{SIGN_IN}- wait_for: {{selector: package~=launcher}}");
    let (ran, ()) = tokio::join!(stage.run(&flow), crash);
    assert!(ran.result.failure.unwrap().contains("crashed while the flow ran"), "{}", ran.lines);
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_run_still_reports_every_flow() {
    let stage = Stage::new();
    let flows = ["- battery", "- assertVisible: Absent", "- battery"].map(|text| stage.load(text).unwrap());
    let (fleet, stop) = (
        Fleet::new([("a".to_owned(), stage.session())]).unwrap(),
        tokio::time::sleep(std::time::Duration::from_secs(5)),
    );
    let run = Suite::new(catalog(), flows.into(), "").run_until(&fleet, &|_| {}, stop).await;
    assert_eq!(
        Vec::from_iter(run.flows.iter().map(|flow| flow.code)),
        [None, Some(Code::Cancelled), Some(Code::Cancelled)]
    );
}
