//! Running a suite: its order, retries, leases and reports.

use std::{sync::Mutex, time::Duration};

use android_ctl_core::{Code, Fleet, Lease, Policy, Safety, Session, catalog::Envelope};
use android_ctl_flow::{Progress, Selection, Suite, SuiteResult, catalog};
use android_ctl_virtual::VirtualPhone;

use crate::Stage;

/// It passes once the field has had two letters.
const FLAKY: &str = "- tapOn: {id: email}\n- inputText: a\n- assertVisible: aa+";

impl Stage {
    fn suite(&self) -> Suite {
        let workspace = self.workspace(Selection::default()).unwrap();
        Suite::of_workspace(catalog(), workspace, self.path("out")).recorded(self.path("state"), None)
    }

    async fn run_suite(&self, suite: Suite) -> SuiteResult {
        suite.run(&Fleet::new([("phone".to_owned(), self.session())]).unwrap(), &|_| {}).await
    }
}

#[tokio::test(start_paused = true)]
async fn a_failure_ends_the_ordered_flows_only_if_the_workspace_says_so() {
    let stage = Stage::new();
    for (name, step) in [("a", "battery"), ("b", "battery"), ("c", "assertTrue: false")] {
        stage.write(&format!("flows/{name}.yaml"), format!("- {step}"));
    }
    for (goes_on, names, left_out) in [(true, "cba", 0), (false, "ca", 1)] {
        stage.write(
            "flows/config.yaml",
            format!("executionOrder: {{flowsOrder: [c, b], continueOnFailure: {goes_on}}}"),
        );
        let run = stage.run_suite(stage.suite()).await;
        assert_eq!(String::from_iter(run.flows.iter().map(|flow| flow.name.as_str())), names);
        assert_eq!(run.junit().matches("<skipped").count(), left_out);
        assert_eq!(Envelope::from(run).text().matches("left out: 1 (\"c\" failed before it").count(), left_out);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pass_on_a_retry_is_flaky_and_the_page_links_every_try() {
    let stage = Stage::new();
    stage.device().launch_app(crate::SHOP).await.unwrap();
    stage.write("flows/a.yaml", format!("name: '<i>#1 é'\n---\n{FLAKY}"));
    let run = stage.run_suite(stage.suite().retries(3).traced()).await;
    assert_eq!((run.flows[0].flaky, run.flows[0].failed_attempts.len()), (true, 1));
    assert!(run.junit().contains(r#"name="flaky" value="true""#) && run.junit().contains(r#"failures="0""#));

    let page = run.html(&stage.path("reports/page.html"));
    assert!(page.contains("&lt;i&gt;#1") && page.contains(">Flaky<") && SuiteResult::is_report(page.as_bytes()));
    let links: Vec<_> = page.split("href=\"../").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(links.len() == 2 && links[0] != links[1], "{page}");
    assert!(links.iter().all(|link| stage.path(&link.replace("%C3%A9", "é")).is_file()), "{links:?}");
    assert!(Envelope::from(run).text().contains("flaky: <i>#1 é passed on try 2"));
}

#[tokio::test(start_paused = true)]
async fn retries_end_and_a_refusal_gets_none() {
    let mut stage = Stage::new();
    stage.options = stage.options.policy(Policy::default().safety(Safety::Strict));
    stage.write("flows/a.yaml", "- assertTrue: false");
    stage.write("flows/b.yaml", "- clearState: com.example.shop");
    let run = stage.run_suite(stage.suite().retries(2)).await;
    let endings = Vec::from_iter(run.flows.iter().map(|flow| (flow.code, flow.flaky, flow.failed_attempts.len())));
    assert_eq!(endings, [(Some(Code::ExpectationFailed), false, 2), (Some(Code::Denied), false, 0)]);
}

#[tokio::test(start_paused = true)]
async fn a_suite_that_passes_is_verified_and_counts_the_steps_that_were_not() {
    let stage = Stage::new();
    stage.write("flows/a.yaml", "- launchApp: com.example.lab\n- tapOn: Silent toggle");
    let envelope = Envelope::from(stage.run_suite(stage.suite()).await);
    assert!(envelope.result().unwrap().verified && envelope.text().contains("could be seen: 1"), "{}", envelope.text());
}

#[tokio::test(start_paused = true)]
async fn a_leased_device_is_waited_for_unless_another_does_the_work() {
    let stage = Stage::new();
    stage.write("flows/a.yaml", "- battery");
    let lease = Lease::of(&stage.session(), Duration::ZERO).await.unwrap().unwrap();
    assert_eq!(stage.run_suite(stage.suite().without_leases()).await.flows[0].code, None);
    assert_eq!(stage.run_suite(stage.suite()).await.flows[0].code, Some(Code::Busy));

    let other = Session::new(VirtualPhone::default(), Stage::new().options.state_folder(stage.path("other")));
    let fleet = Fleet::new([("held".to_owned(), stage.session()), ("free".to_owned(), other)]).unwrap();
    let lines = Mutex::new(String::new());
    let started = tokio::time::Instant::now();
    let run = stage.suite().run(&fleet, &|progress: Progress| *lines.lock().unwrap() += &progress.to_string()).await;
    assert!(run.flows[0].code.is_none() && started.elapsed() < Duration::from_secs(60));
    assert!(lines.into_inner().unwrap().contains("waiting for"));

    let release = async {
        tokio::time::sleep(Duration::from_secs(30)).await;
        drop(lease);
    };
    assert_eq!(tokio::join!(stage.run_suite(stage.suite()), release).0.flows[0].code, None);
}
