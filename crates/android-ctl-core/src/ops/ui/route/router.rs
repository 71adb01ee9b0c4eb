//! Choosing a route for a call, and falling back to the shell when the helper fails.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering},
};

use android_ctl_support::locked;
use futures_util::future::BoxFuture;

use super::{Route, helper::HelperRoute, shell::ShellRoute};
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
    let is_on_helper = Router::new(cx).current().name() == HelperRoute.name();
    if is_on_helper { Ok(()) } else { Err(needs_helper(what)) }
}

/// The route of one call.
pub(crate) struct Router<'a> {
    cx: &'a Context,
    is_on_shell: AtomicBool,
    /// The failure that caused the fallback to the shell.
    failure: Mutex<Option<Error>>,
    /// Whether the current route has read the screen in this call.
    has_succeeded: AtomicBool,
    /// Whether there has been a fallback that [`Self::take_new_fallback`] has not yet reported.
    has_new_fallback: AtomicBool,
}

impl<'a> Router<'a> {
    pub(crate) fn new(cx: &'a Context) -> Self {
        let is_on_shell = AtomicBool::new(cx.route_choice() == RouteChoice::Shell);
        Self { cx, is_on_shell, failure: Mutex::default(), has_succeeded: false.into(), has_new_fallback: false.into() }
    }

    pub(crate) fn current(&self) -> &'static dyn Route {
        let route: &dyn Route = if self.is_on_shell.load(Ordering::Relaxed) { &ShellRoute } else { &HelperRoute };
        self.cx.note(|evidence| evidence.route = Some(route.name().to_owned()));
        route
    }

    /// Runs work that changes nothing, and runs it again on the shell route if the helper fails.
    pub(crate) async fn with_fallback<'w, T>(
        &self,
        work: impl Fn(&'static dyn Route) -> BoxFuture<'w, Result<T>>,
    ) -> Result<T> {
        // A disconnection may be only of the helper's own channel.
        let may_be_the_helper =
            |error: &Error| HelperFailure::of(error).is_some() || error.code() == Code::Disconnected;
        let result = match work(self.current()).await {
            Err(error) if may_be_the_helper(&error) && self.fall_back_to_shell(&error) => work(self.current()).await,
            result => result,
        };
        result.map_err(|error| match &*locked(&self.failure) {
            Some(failure) if error.code() == Code::Unsupported => {
                error.noting(failure).with_hint("`doctor` tries the helper again")
            }
            _ => error,
        })
    }

    /// Changes to the shell route for the rest of the call. Returns false if the caller chose a route, or the call is
    /// on the shell route already.
    pub(crate) fn fall_back_to_shell(&self, failure: &Error) -> bool {
        if self.cx.route_choice() != RouteChoice::Auto || self.is_on_shell.swap(true, Ordering::Relaxed) {
            return false;
        }
        log::debug!("using the shell route: {failure}");
        let is_new = HelperFailure::of(failure) != Some(HelperFailure::Skipped);
        self.cx.note(|evidence| {
            evidence.fallback = Some(failure.to_string());
            evidence.is_fallback_new = is_new;
        });
        *locked(&self.failure) = Some(failure.clone());
        self.has_succeeded.store(false, Ordering::Relaxed);
        self.has_new_fallback.store(is_new, Ordering::Relaxed);
        true
    }

    /// Returns true once after the helper has failed in this call.
    pub(crate) fn take_new_fallback(&self) -> bool {
        self.has_new_fallback.swap(false, Ordering::Relaxed)
    }

    /// Records that the current route has read the screen. A failure counts against the helper only if the shell then
    /// succeeds, since a frozen app defeats both.
    pub(crate) fn note_success(&self) {
        self.has_succeeded.store(true, Ordering::Relaxed);
    }
}

impl Drop for Router<'_> {
    /// Only at the end of a call is it known that the helper did all of it.
    fn drop(&mut self) {
        if !*self.has_succeeded.get_mut() {
            return;
        }
        match &*locked(&self.failure) {
            Some(failure) => self.cx.remember_helper_failure(failure),
            None if self.cx.route_choice() == RouteChoice::Auto => self.cx.forgive_helper(),
            None => {}
        }
    }
}
