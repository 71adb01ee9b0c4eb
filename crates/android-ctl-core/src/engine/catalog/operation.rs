//! How an operation is defined: once, beside the code that does it.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    engine::Context,
    types::{Info, Outcome, Report, Result},
};

/// Something that can be done with a device.
///
/// Define the type with [`operation!`](crate::operation), whose fields are the parameters.
pub trait Operation: Serialize + DeserializeOwned + JsonSchema + Clone + Send + Sync + 'static {
    /// The outcome's `data`.
    type Output: Report;

    /// Its name, category and risk.
    const INFO: Info;

    /// Does it. After a person approves, it is run again from the start.
    fn run(self, cx: &Context) -> impl Future<Output = Result<Outcome<Self::Output>>> + Send;
}
