//! A helper that lets a call down never fails one that the shell route could serve.

use android_ctl_core::{Code, Policy, Safety, Verification::*};
use android_ctl_virtual::HelperFailure::{self, *};

use crate::*;

const FAILURES: [HelperFailure; 3] = [Crashes, Hangs, Garbles];
/// The least that a command is given, so that a helper which hangs is not waited for longer than it must be.
const SOON: Duration = Duration::from_secs(3);

impl Stage {
    /// A caller that remembers no failure, with a helper that fails at that moment.
    async fn with_failing_helper(&self, how: HelperFailure, moment: &str) -> Device {
        self.only_fault(Fault::Helper(how, moment.into()));
        self.device_with(self.options().timeout(SOON)).await
    }

    fn helper_starts(&self) -> usize {
        self.phone.take_commands().unwrap().iter().filter(|command| command.contains("app_process")).count()
    }
}

#[track_caller]
fn fell_back<T>(outcome: Result<Outcome<T>>, because: &str) -> Outcome<T> {
    let outcome = outcome.unwrap();
    let (route, why) = (outcome.evidence.route.as_deref(), outcome.evidence.fallback.as_deref().unwrap_or_default());
    assert!(route == Some("shell") && why.contains(because), "{route:?}: {why}");
    outcome
}

scenarios! {
    #[on(auto)]
    async fn a_missing_helper_is_tried_once_and_again_by_doctor(stage) {
        stage.inject(Fault::NoHelper);
        let options = || stage.options().state_folder(stage.path("state"));
        let device = stage.device_with(options()).await;
        assert!(fell_back(device.tap("Shop").await, "ended with code 127").verified);
        failed(device.fill("Email", "é").await, Code::Unsupported, "ended with code 127");
        failed(device.clipboard().await, Code::Unsupported, "ended with code 127");
        fell_back(stage.device_with(options()).await.screen().await, "is not tried on this build");
        assert_eq!(stage.helper_starts(), 1);
        failed(stage.device_on(RouteChoice::Helper, options()).await.screen().await, Code::CommandFailed, "127");

        let doctor = async || judged(stage.session_with(options()).doctor().await, Observed);
        assert!(doctor().await.contains("no    helper  the helper ended with code 127"));
        stage.heal();
        assert!(doctor().await.contains("on the helper route"));
        assert_eq!(stage.device_with(options()).await.screen().await.unwrap().evidence.fallback, None);
    }

    #[on(auto)]
    async fn a_helper_that_hangs_is_killed_before_uiautomator_is_used(stage) {
        let device = stage.with_failing_helper(Hangs, "read").await;
        assert!(fell_back(device.tap("Shop").await, "did not answer").verified);
        assert_eq!(stage.inputs(), ["tap shop"]);
        stage.heal();
        assert_eq!(device.screen().await.unwrap().evidence.route.unwrap(), "helper");
    }

    #[on(auto)]
    async fn input_is_sent_by_the_shell_only_if_the_helper_cannot_have_sent_it(stage) {
        stage.signed_in(&[]).await;
        fell_back(stage.with_failing_helper(Crashes, "tap").await.tap("Offers").await, "ended with code 1");
        let outcome = fell_back(stage.with_failing_helper(Crashes, "after tap").await.tap("Dark mode").await, "not sent again");
        assert_eq!(outcome.verification, UiChanged, "both routes read a switch alike");
        assert_eq!(stage.inputs(), ["tap offers", "tap dark_mode"]);
    }
}

#[tokio::test(start_paused = true)]
async fn no_failure_at_any_moment_fails_a_call_or_repeats_its_input() {
    let moments = ["check", "read", "windows", "crashes", "watch", "picture", "tap", "fill", "keys", "slide"];
    let moments = moments.into_iter().flat_map(|verb| [verb.to_owned(), format!("after {verb}")]);
    for (how, moment) in moments.flat_map(|moment| FAILURES.map(|how| (how, moment.clone()))) {
        println!("{how:?} at {moment}");
        let stage = Stage::new().await;
        let device = async || stage.with_failing_helper(how, &moment).await;
        let at_most = |wanted: &[&str]| {
            let inputs = stage.inputs();
            // Garbage may hide the helper's word that it has begun, so its input is not sent again, even if it was lost.
            let may_be_lost = how == Garbles && ["tap", "fill", "keys", "slide"].contains(&&*moment);
            assert!(
                inputs == wanted
                    || may_be_lost && wanted.starts_with(&inputs.iter().map(String::as_str).collect::<Vec<_>>()),
                "{inputs:?}"
            );
            inputs == wanted
        };
        device().await.launch_app(LAB).await.unwrap();
        assert_eq!(device().await.screenshot().max_size(240).await.unwrap().data.image.size.height, 240);
        let outcome = device().await.tap("Load").await.unwrap();
        if at_most(&["tap load"]) {
            device().await.wait_for("Report").await.unwrap();
        } else {
            assert!(!outcome.verified);
        }
        stage.heal();
        stage.go(LAB, &["Fields"]).await;
        let filled = device().await.fill("Phone", "555").await;
        assert_eq!(filled.is_ok(), stage.field("phone") == "555");
        assert!(at_most(&["tap phone", "text"]) == filled.is_ok());
        device().await.press_key("back").await.unwrap();
        at_most(&["key BACK"]);
        stage.heal();
        stage.signed_in(&["Products"]).await;
        device().await.scroll().until("Item 30").await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn failures_last_only_when_they_repeat_and_the_shell_does_better() {
    let stage = Stage::new().await;
    let device = stage.with_failing_helper(Crashes, "read").await;
    stage.inject(Fault::AutomationBusy);
    for _ in 0..4 {
        failed(device.screen().await, Code::Busy, "Appium");
    }
    assert_eq!(stage.helper_starts(), 4);
    stage.only_fault(Fault::Helper(Crashes, "read".into()));
    for _ in 0..5 {
        fell_back(device.screen().await, "OutOfMemoryError");
    }
    assert_eq!(stage.helper_starts(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_the_helper_serves_clears_its_failures() {
    let stage = Stage::new().await;
    let device = stage.device_with(stage.options()).await;
    for _ in 0..4 {
        stage.inject(Fault::Helper(Crashes, "read".into()));
        fell_back(device.screen().await, "OutOfMemoryError");
        stage.heal();
        assert_eq!(device.screen().await.unwrap().evidence.route.unwrap(), "helper");
    }
}

#[tokio::test]
async fn a_dry_run_leaves_no_compiled_code() {
    let stage = Stage::in_memory(26, RouteChoice::Helper).await;
    stage.device.tap("Shop").dry_run().await.unwrap();
    assert_eq!(stage.device.list_files("/data/local/tmp/oat/arm64").await.unwrap().data.items.len(), 0);
}

#[tokio::test]
async fn the_file_is_pushed_once_read_only_and_mended_and_a_dry_run_or_a_reader_leaves_none() {
    let stage = Stage::new().await;
    let files = async || stage.device.list_files("/data/local/tmp").await.unwrap().data.items;
    let pushes = || stage.phone.take_commands().unwrap().iter().filter(|command| command.starts_with("mv ")).count();
    let start = async || stage.device_with(stage.options()).await.screen().await.unwrap().evidence.route.unwrap();
    assert_eq!(stage.device.tap("Shop").dry_run().await.unwrap().data.commands, ["helper tap 196 410"]);
    assert_eq!((files().await.len(), pushes()), (0, 0));
    stage.device_with(stage.options().policy(Policy::default().safety(Safety::ReadOnly))).await.screen().await.unwrap();
    assert_eq!(files().await.len(), 0);

    assert_eq!([start().await, start().await], ["helper"; 2]);
    let path = files().await.remove(0).path;
    assert_eq!((stage.sh(&format!("stat -c %f {path}")).await, pushes()), ("8124".into(), 1));
    stage.sh(&format!("rm -f {path}; echo other >{path}")).await;
    assert_eq!((start().await, pushes()), ("helper".into(), 1));

    stage.sh(&format!("rm -f {path}")).await;
    stage.inject(Fault::FullDisk);
    fell_back(stage.device_with(stage.options()).await.screenshot().await, "could not be installed");
}

#[tokio::test]
async fn the_self_test_tries_both_routes_and_reports_nothing_personal() {
    let stage = Stage::new().await;
    stage.signed_in(&[]).await.set_clipboard("canary").await.unwrap();
    let report = judged(stage.session().doctor().self_test(true).await, Observed);
    assert!(
        ["helper  clipboard: answers, ", "shell   screen: ", " ms"].iter().all(|part| report.contains(part)),
        "{report}"
    );
    assert!(
        ["canary", "a@b", "example.", "VIRTUAL0001", "Welcome"].iter().all(|word| !report.contains(word)),
        "{report}"
    );
    assert_eq!(stage.inputs(), ["key SHIFT_LEFT"; 2]);

    stage.inject(Fault::InputBlocked);
    let error = stage.session().doctor().self_test(true).await.unwrap_err();
    assert!(error.code() == Code::InputBlocked && error.details()["checks"].to_string().contains("Security settings"));
}
