//! Calling a method of a running app, and reading a field.

use android_ctl_core::{
    Context, Error, Outcome, Result,
    catalog::{Info, Operation},
    operation,
};
use android_ctl_support::text::printable;
use serde_json::Value;

use super::{Job, JobTarget, Returned};
use crate::{
    Json,
    define::{attaching, check_argument, depth},
    java::ValuePath,
};

operation! {
    /// Call a method in a running, debuggable app, and give its result.
    ///
    /// Among overloads, the one that the arguments fit best is called, and a tie is refused.
    ///
    /// Keywords: call method, call function, reflection.
    InvokeMethod {
        /// The app.
        package: String,
        /// Such as `com.example.Prices.total`, `com.example.Cart.INSTANCE.add(String, int)` or `context.getPackageName`.
        method: String,
    }
    optional {
        /// A JSON array. `{"path": "context"}` is an object of the app.
        args: Json,
        /// A process's name or id. Default: the main one.
        process: String,
        /// Call it on the main thread, as views need.
        main_thread: bool,
        /// How many levels of objects to show. Default: 3.
        depth: u32,
    }
}

pub(super) fn arguments(cx: &Context, within: Info, given: Option<&Json>) -> Result<Vec<Value>> {
    let arguments = Json::list(given, "args")?;
    for argument in &arguments {
        check_argument(cx, within, argument)?;
    }
    Ok(arguments)
}

pub(super) fn shown_call(method: &str, arguments: &[Value]) -> String {
    format!("call {} with {}", printable(method), Value::from(arguments))
}

impl Operation for InvokeMethod {
    type Output = Returned;
    const INFO: Info = attaching("invoke_method").positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Returned>> {
        ValuePath::parse(&self.method)?.split_last()?;
        let arguments = arguments(cx, Self::INFO, self.args.as_ref())?;
        let shown = vec![shown_call(&self.method, &arguments)];
        let job = Job::Invoke { path: self.method, arguments, depth: depth(self.depth, 3)? };
        let target =
            JobTarget { package: self.package, process: self.process, on_main_thread: self.main_thread == Some(true) };
        target.run(cx, "call a method", shown, job).await.map(Returned::unverified)
    }
}

operation! {
    /// Read a field of a running, debuggable app.
    ///
    /// Keywords: variable, static field, runtime value.
    ReadField {
        /// The app.
        package: String,
        /// Such as `com.example.BuildConfig.FLAVOR` or `context.cart.lines[0]`.
        field: String,
    }
    optional {
        /// A process's name or id. Default: the main one.
        process: String,
        /// How many levels of objects to show. Default: 3.
        depth: u32,
    }
}

impl Operation for ReadField {
    type Output = Returned;
    const INFO: Info = attaching("read_field").positional(2);

    async fn run(self, cx: &Context) -> Result<Outcome<Returned>> {
        if ValuePath::parse(&self.field)?.has_calls() {
            return Err(Error::invalid("`field` can call no method").with_hint("invoke_method does that"));
        }
        let shown = vec![format!("read {}", printable(&self.field))];
        let job = Job::Read { path: self.field, depth: depth(self.depth, 3)? };
        let target = JobTarget { package: self.package, process: self.process, on_main_thread: false };
        target.run(cx, "read a field", shown, job).await.map(Outcome::observed)
    }
}
