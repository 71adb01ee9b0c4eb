//! The gate, as an operation from another crate meets it.

use android_ctl_core::{
    Answer, ApprovalRequest, Approver, Change, Changed, Code, Context, Options, Outcome, Policy, Result, Risk, Safety,
    Session,
    backend::Command,
    catalog::{Batch, CallOptions, Catalog, Category, Info, Operation},
    operation,
    ui::PressKey,
};
use android_ctl_virtual::VirtualPhone;

operation! {
    /// Changes a setting, and reports success whatever the gate says.
    Careless {}
}

impl Operation for Careless {
    type Output = Changed;
    const INFO: Info = Info::new("careless", Category::System, Risk::Modify);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let put = Command::new("settings").args(["put", "system", "show_touches", "1"]);
        if let Ok(mut permit) = cx.authorize(Change::new(Risk::Modify, "show touches", vec![put])) {
            permit.run_next().await?;
        }
        Ok(Outcome::observed(Changed::new("show touches", None, None)))
    }
}

struct Yes;

#[async_trait::async_trait]
impl Approver for Yes {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        Answer::Approve
    }
}

#[tokio::test]
async fn one_that_swallows_the_gates_stop_fails_and_leaves_no_question_open() {
    let options = Options::default().policy(Policy::default().safety(Safety::Confirm)).approver(Yes);
    let session = Session::new(VirtualPhone::default(), options);
    let device = session.device().await.unwrap();
    for error in
        [device.call(Careless::new()).await.unwrap_err(), device.call(Careless::new()).dry_run().await.unwrap_err()]
    {
        assert_eq!(error.message(), "careless went on after the gate had stopped it");
    }
    assert_eq!(device.pending_approvals(), []);
}

#[tokio::test]
async fn a_typed_batch_takes_the_steps_of_its_catalog() {
    let batch = Batch::default().step(PressKey::new("home")).step(Careless::new());
    let run = async |options| {
        Session::new(VirtualPhone::default(), options).batch(batch.clone(), CallOptions::default()).await
    };
    assert_eq!(run(Options::default()).await.result().unwrap_err().code(), Code::InvalidInput);

    let mut catalog = Catalog::default();
    catalog.add::<Careless>();
    let envelope = run(Options::default().catalog(catalog)).await;
    let steps = &envelope.result().unwrap().data["steps"];
    assert_eq!([&steps[0]["name"], &steps[1]["name"]], ["press_key", "careless"]);
}
