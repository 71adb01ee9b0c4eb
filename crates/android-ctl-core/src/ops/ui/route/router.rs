//! Choosing a route for a call, and changing to the shell when the helper lets it down.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering},
};

use android_ctl_support::locked;
use futures_util::future::BoxFuture;

use super::{Route, helper::Helper, shell::Shell};
use crate::{
    engine::Context,
    types::{Code, Error, HelperFailure, Result, RouteChoice},
};

pub(crate) fn needs_helper(what: &str) -> Error {
    Error::new(Code::Unsupported, format!("{what} needs the helper, and this call is on the shell route"))
        .with_hint("the user's `--route` setting must be auto or helper; `doctor` says whether the helper works")
}

/// For an operation that only the helper can serve.
pub(crate) fn require_helper(cx: &Context, what: &str) -> Result<()> {
    match Router::new(cx).current().name() == Helper.name() {
        true => Ok(()),
        false => Err(needs_helper(what)),
    }
}

/// The route of one call.
pub(crate) struct Router<'a> {
    cx: &'a Context,
    is_on_shell: AtomicBool,
    /// Why the helper was left.
    failure: Mutex<Option<Error>>,
    has_been_served: AtomicBool,
    is_unmentioned: AtomicBool,
}

impl<'a> Router<'a> {
    pub(crate) fn new(cx: &'a Context) -> Self {
        let is_on_shell = AtomicBool::new(cx.route_choice() == RouteChoice::Shell);
        Self { cx, is_on_shell, failure: Mutex::default(), has_been_served: false.into(), is_unmentioned: false.into() }
    }

    pub(crate) fn current(&self) -> &'static dyn Route {
        let route: &dyn Route = if self.is_on_shell.load(Ordering::Relaxed) { &Shell } else { &Helper };
        self.cx.note(|evidence| evidence.route = Some(route.name().to_owned()));
        route
    }

    /// Does work that changes nothing, and does it again on the shell route if the helper lets it down.
    pub(crate) async fn attempt<'w, T>(
        &self,
        work: impl Fn(&'static dyn Route) -> BoxFuture<'w, Result<T>>,
    ) -> Result<T> {
        let result = match work(self.current()).await {
            // It may be only the helper's own channel that has gone.
            Err(error)
                if (HelperFailure::of(&error).is_some() || error.code() == Code::Disconnected)
                    && self.leave_helper(&error) =>
            {
                work(self.current()).await
            }
            result => result,
        };
        result.map_err(|error| match &*locked(&self.failure) {
            Some(failure) if error.code() == Code::Unsupported => {
                error.noting(failure).with_hint("`doctor` tries the helper again")
            }
            _ => error,
        })
    }

    /// Changes to the shell route for the rest of the call, if the caller allows that and it is a change.
    pub(crate) fn leave_helper(&self, failure: &Error) -> bool {
        if self.cx.route_choice() != RouteChoice::Auto || self.is_on_shell.swap(true, Ordering::Relaxed) {
            return false;
        }
        log::debug!("using the shell route: {failure}");
        self.cx.note(|evidence| {
            evidence.fallback = Some(failure.to_string());
            evidence.is_fallback_new = HelperFailure::of(failure) != Some(HelperFailure::Skipped);
        });
        *locked(&self.failure) = Some(failure.clone());
        self.has_been_served.store(false, Ordering::Relaxed);
        self.is_unmentioned.store(HelperFailure::of(failure) != Some(HelperFailure::Skipped), Ordering::Relaxed);
        true
    }

    /// Says once that the helper has failed in this call.
    pub(crate) fn has_just_left(&self) -> bool {
        self.is_unmentioned.swap(false, Ordering::Relaxed)
    }

    /// A failure counts against the helper only once the shell has done better, as it would not with a frozen app.
    pub(crate) fn served(&self) {
        self.has_been_served.store(true, Ordering::Relaxed);
    }
}

impl Drop for Router<'_> {
    /// Only at the end of a call is it known that the helper did all of it.
    fn drop(&mut self) {
        match &*locked(&self.failure) {
            _ if !*self.has_been_served.get_mut() => {}
            Some(failure) => self.cx.remember_helper_failure(failure),
            None if self.cx.route_choice() == RouteChoice::Auto => self.cx.forgive_helper(),
            None => {}
        }
    }
}
