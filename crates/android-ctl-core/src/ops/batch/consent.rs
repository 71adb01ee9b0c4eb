//! The question about a batch as a whole, where a rule says to ask.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    engine::{Call, Context, Invocation, Operation, Session},
    types::{Info, Outcome, Report, Result},
};

/// Does nothing, under the batch's name. The gate asks about such a call before it starts.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Start;

impl Report for Start {}

impl Operation for Start {
    type Output = Self;
    const INFO: Info = Info::new(super::INFO.name, super::INFO.category, super::INFO.risk).keeps_to_apps();

    async fn run(self, _: &Context) -> Result<Outcome<Self>> {
        Ok(Outcome::observed(self))
    }
}

/// Only the steps' names are shown, as their arguments may hold a password.
pub(super) async fn obtain(session: &Session, steps: &[Info], invocation: &Invocation) -> Result<()> {
    if invocation.options.dry_run || !session.policy().raises(super::INFO) {
        return Ok(());
    }
    let names: Vec<_> = steps.iter().map(|step| step.name).collect();
    let mut invocation = invocation.clone();
    invocation.options.shown_arguments = Some(names.join(", "));
    Call::new(session.device().await?.clone(), Start, invocation).await.map(drop)
}
