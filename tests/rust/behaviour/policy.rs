use std::sync::{Arc, Mutex};

use android_ctl_core::{Answer, ApprovalRequest, Approver, Code, Decision, Policy, Risk, Safety, Verification::*};

use crate::*;

#[derive(Clone)]
pub(crate) struct Person {
    answer: Answer,
    pub(crate) asked: Arc<Mutex<Vec<ApprovalRequest>>>,
}

impl Person {
    pub(crate) fn saying(answer: Answer) -> Self {
        Self { answer, asked: Arc::default() }
    }
}

#[async_trait::async_trait]
impl Approver for Person {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        self.asked.lock().unwrap().push(request.clone());
        self.answer
    }
}

fn agent() -> Options {
    Options::default().policy(Policy::agent("unused"))
}

async fn agent_of_one_who_says(stage: &Stage, answer: Answer) -> (Device, Arc<Mutex<Vec<ApprovalRequest>>>) {
    let person = Person::saying(answer);
    (stage.device_with(agent().approver(person.clone())).await, person.asked)
}

scenarios! {
    async fn read_only_refuses_before_the_device_is_touched(stage) {
        let device = stage.device_with(Options::default().policy(Policy::default().safety(Safety::ReadOnly))).await;
        stage.phone.take_commands().unwrap();
        failed(device.tap("Shop").await, Code::Denied, "read-only");
        failed(device.launch_app(SHOP).await, Code::Denied, "read-only");
        assert_eq!(stage.phone.take_commands().unwrap(), [""; 0]);
        judged(device.screen().await, Observed);
    }

    async fn input_is_as_risky_as_the_app_that_gets_it(stage) {
        let strict = stage.device_with(Options::default().policy(Policy::default().safety(Safety::Strict))).await;
        stage.go(SETTINGS, &[]).await;
        failed(strict.tap("Wi-Fi").await, Code::Denied, "in com.android.settings (risk: modify)");
        failed(strict.tap("540,350").await, Code::Denied, "risk: modify");
        failed(strict.press_key("enter").await, Code::Denied, "risk: modify");
        stage.go("com.termux", &[]).await;
        failed(strict.type_text("rm -r *").await, Code::Denied, "risk: destructive");
        judged(strict.press_key("back").await, UiChanged);
        assert_eq!(stage.inputs(), ["key BACK"]);
    }

    async fn an_agent_with_nobody_to_ask_is_refused(stage) {
        let device = stage.device_with(agent()).await;
        for url in ["tel:5550100", "SMS:5550100", "content://x", " intent:#Intent;end"] {
            failed(device.open_url(url).await, Code::ApprovalRequired, "nobody can be asked");
        }
        assert!(!stage.phone.take_commands().unwrap().iter().any(|command| command.starts_with("am ")));
        assert_eq!(device.pending_approvals(), []);
    }

    async fn a_dry_run_gives_the_exact_commands_and_asks_nobody(stage) {
        stage.go(SETTINGS, &[]).await;
        let (device, asked) = agent_of_one_who_says(&stage, Answer::Approve).await;
        let outcome = device.tap("Wi-Fi").dry_run().await.unwrap();
        assert_eq!((outcome.verified, outcome.risk, outcome.data.decision), (false, Risk::Modify, Decision::Ask));
        assert!(asked.lock().unwrap().is_empty());
        stage.assert_untouched();

        judged(device.tap("Wi-Fi").reason("to go offline").await, UiChanged);
        let sent: Vec<_> = stage.phone.take_commands().unwrap().into_iter().filter(|command| command.contains(" tap ")).collect();
        let asked = asked.lock().unwrap();
        assert_eq!((&sent, &sent, asked.len()), (&outcome.data.commands, &asked[0].commands, 1));
        assert!(asked[0].to_string().ends_with("the caller's reason: \"to go offline\""));
    }

    async fn approving_a_first_step_shows_what_it_leads_to(stage) {
        stage.phone.reset(Model::default().api_level(stage.api).television()).unwrap();
        stage.go(SETTINGS, &[]).await;
        let (device, asked) = agent_of_one_who_says(&stage, Answer::Approve).await;
        judged(device.tap("Aeroplane mode").await, UiChanged);
        let asked = asked.lock().unwrap();
        assert!(asked.len() == 1 && asked[0].action.ends_with("with arrow keys, then tap \"Aeroplane mode\""), "{asked:?}");
    }

    async fn what_a_person_declines_is_not_done(stage) {
        stage.go(SETTINGS, &[]).await;
        let (device, _) = agent_of_one_who_says(&stage, Answer::Decline).await;
        failed(device.tap("Wi-Fi").await, Code::Denied, "declined");
        stage.assert_untouched();
    }

    async fn a_pending_approval_holds_input_and_is_good_for_one_action_once(stage) {
        stage.go(SETTINGS, &[]).await;
        let (device, _) = agent_of_one_who_says(&stage, Answer::Defer).await;
        failed(device.tap("Wi-Fi").await, Code::ApprovalRequired, "must approve");
        failed(device.press_key("back").await, Code::ApprovalRequired, "is being asked");
        judged(device.screen().await, Observed);
        let answer = |approve| device.answer_approval(&device.pending_approvals()[0].id, approve).unwrap();
        answer(true);

        failed(device.tap("Aeroplane mode").await, Code::ApprovalRequired, "must approve");
        answer(false);
        judged(device.tap("Wi-Fi").await, UiChanged);
        failed(device.tap("Wi-Fi").await, Code::ApprovalRequired, "must approve");
        assert_eq!(stage.inputs(), ["tap wifi"]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_approval_expires() {
    let stage = Stage::new().await;
    let (device, _) = agent_of_one_who_says(&stage, Answer::Defer).await;
    let call = async || failed(device.open_url("tel:1").await, Code::ApprovalRequired, "must approve");
    call().await;
    device.answer_approval(&device.pending_approvals()[0].id, true).unwrap();
    tokio::time::advance(Duration::from_secs(121)).await;
    call().await;
}

#[cfg(unix)]
#[tokio::test]
async fn an_agent_writes_only_new_files_in_its_output_folder() {
    let (stage, home) = (Stage::new().await, tempfile::tempdir().unwrap());
    let output = home.path().join("output");
    let device = stage.device_with(Options::default().policy(Policy::agent(&output))).await;
    let save = |name: &str| device.screenshot().max_size(32).out(name);
    assert_eq!(save("a.png").await.unwrap().data.file.unwrap().path, output.join("a.png").to_str().unwrap());
    std::os::unix::fs::symlink(home.path(), output.join("link")).unwrap();
    std::os::unix::fs::symlink(home.path().join("x.png"), output.join("dangling.png")).unwrap();

    failed(save("../x.png").await, Code::Denied, "outside");
    failed(save(home.path().join("x.png").to_str().unwrap()).await, Code::Denied, "outside");
    failed(save("link/x.png").await, Code::Denied, "symbolic link");
    failed(save("dangling.png").await, Code::Denied, "symbolic link");
    failed(save("a.png").force(true).await, Code::Denied, "cannot replace");
    assert_eq!(std::fs::read_dir(home.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn a_misspelt_rule_is_an_error_in_a_typed_call() {
    let phone = VirtualPhone::default();
    let device =
        |name| Device::new(phone.clone(), Options::default().policy(android_ctl_core::Policy::default().deny([name])));
    let error =
        failed(device("uninstal").uninstall(SHOP).await, Code::InvalidInput, "neither an operation nor a category");
    assert!(error.hint().unwrap().starts_with("did you mean uninstall?"));
    device("inspect").app_info(SHOP).await.unwrap();

    let configured = |name| {
        let mut config = android_ctl_core::config::Config::of_project(".").unwrap();
        config.set("deny", name, "the test").unwrap();
        Device::new(phone.clone(), Options::default().config(config).configured().unwrap())
    };
    failed(configured("clear_dta").app_info(SHOP).await, Code::InvalidInput, "clear_dta");
    configured("hook_method").app_info(SHOP).await.unwrap();
}
