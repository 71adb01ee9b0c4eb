//! Operations and results of any type, so that the steps of a call are compiled once and not for each operation.

use std::any::Any;

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;

use super::{Context, Operation};
use crate::types::{Code, Error, Image, Info, Outcome, Report, Result};

pub(crate) type AnyOutcome = Outcome<Box<dyn AnyReport>>;

pub(crate) trait AnyOperation: Send + Sync {
    fn info(&self) -> Info;

    fn arguments(&self) -> Value;

    /// It can be called again, as it is after an approval.
    fn attempt<'a>(&self, cx: &'a Context) -> BoxFuture<'a, Result<AnyOutcome>>;
}

impl<O: Operation> AnyOperation for O {
    fn info(&self) -> Info {
        O::INFO
    }

    fn arguments(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn attempt<'a>(&self, cx: &'a Context) -> BoxFuture<'a, Result<AnyOutcome>> {
        Box::pin(self.clone().run(cx).map(erase::<O::Output>))
    }
}

/// A [`Report`], which cannot itself be a trait object.
pub(crate) trait AnyReport: Any + Send {
    fn rendered(&self) -> Rendered;
}

/// All that an envelope needs of a result.
pub(crate) struct Rendered {
    pub(crate) json: Value,
    pub(crate) text: String,
    pub(crate) closing: Option<String>,
    pub(crate) image: Option<Image>,
}

impl<T: Report> AnyReport for T {
    fn rendered(&self) -> Rendered {
        let json = serde_json::to_value(self).unwrap_or_default();
        Rendered { json, text: self.text(), closing: self.closing(), image: self.image().cloned() }
    }
}

pub(crate) fn boxed<T: Report>(data: T) -> Box<dyn AnyReport> {
    Box::new(data)
}

fn erase<T: Report>(result: Result<Outcome<T>>) -> Result<AnyOutcome> {
    Ok(result?.map(boxed))
}

/// Gives an operation's result its own type back.
pub(crate) fn restore<T: Report>(result: Result<AnyOutcome>) -> Result<Outcome<T>> {
    let Outcome { verified, verification, risk, data, evidence, hint } = result?;
    let data = (data as Box<dyn Any>).downcast().map_err(|_| wrong_type())?;
    Ok(Outcome { verified, verification, risk, data: *data, evidence, hint })
}

fn wrong_type() -> Error {
    Error::new(Code::CommandFailed, "an operation gave another's result")
}
