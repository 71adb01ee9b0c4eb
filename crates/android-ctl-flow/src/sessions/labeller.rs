//! Telling an observer which line of a flow or a test each call is for.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use android_ctl_core::{
    Code, Update,
    observe::{Observer, Step},
};

use crate::{Redactor, locked};

pub(crate) struct Labeller {
    observer: Arc<dyn Observer>,
    /// That of the flow's own output.
    redactor: Redactor,
    label: Mutex<Option<String>>,
    allowed: Mutex<&'static [Code]>,
}

impl Labeller {
    pub(crate) fn new(observer: Arc<dyn Observer>, redactor: Redactor) -> Self {
        Self { observer, redactor, label: Mutex::default(), allowed: Mutex::default() }
    }

    pub(crate) fn set_label(&self, label: String) {
        *locked(&self.label) = Some(label);
    }

    pub(crate) fn label(&self) -> Option<String> {
        locked(&self.label).clone()
    }

    /// Sets the errors that the flow allows for, and returns those from before.
    pub(crate) fn allow(&self, codes: &'static [Code]) -> &'static [Code] {
        std::mem::replace(&mut *locked(&self.allowed), codes)
    }

    pub(crate) fn allows(&self, code: Code) -> bool {
        locked(&self.allowed).contains(&code)
    }
}

impl Observer for Labeller {
    fn is_tracing(&self) -> bool {
        self.observer.is_tracing()
    }

    fn hide(&self, secret: &str) {
        self.redactor.learn(secret);
        self.observer.hide(secret);
    }

    fn masked(&self, text: &str) -> String {
        self.observer.masked(text)
    }

    fn step(&self, mut step: Step) {
        step.label = self.label();
        step.is_allowed = step.envelope.result().is_err_and(|error| self.allows(error.code()));
        self.observer.step(step);
    }

    fn update(&self, update: &mut Update) {
        self.observer.update(update);
    }
}

impl fmt::Debug for Labeller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.observer.fmt(f)
    }
}
