//! Gathering what a call sees on its way.

use std::{
    sync::{Arc, Mutex},
    time::SystemTime,
};

use android_ctl_support::locked;
use serde_json::{Map, Value};

use super::{Observer, Step, View};
use crate::{
    engine::{Context, Device, Envelope, Operation},
    ops::{
        recording::{replay, trace},
        tasks::{RunTask, SubmitTask},
        ui::{Fill, TypeText},
    },
    screen::Screen,
    types::{Code, Image, Info, Size},
};

pub(crate) const ALWAYS_SECRET: [&str; 2] = ["pin", "code"];
const TEXT: &str = "text";

pub(crate) struct RecordedCall {
    pub(crate) info: Info,
    started: SystemTime,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) is_tracing: bool,
    secret: Option<&'static str>,
    /// Text is taken for a password until its field has been seen not to be one.
    is_text_in_doubt: bool,
    is_on_a_pin_pad: bool,
    pub(crate) has_acted: bool,
    /// The last screen that was read before the first change.
    pub(crate) before: Option<Screen>,
    pub(crate) after: Option<Screen>,
    pub(crate) picture: Option<(Image, Size)>,
}

impl RecordedCall {
    pub(crate) fn new(info: Info, arguments: Value, is_tracing: bool) -> Self {
        let mut arguments = if let Value::Object(arguments) = arguments { arguments } else { Map::new() };
        arguments.retain(|_, value| !value.is_null());
        // The task's own step has them, with any secret left out.
        if [SubmitTask::INFO.name, RunTask::INFO.name].contains(&info.name) {
            arguments.shift_remove("arguments");
        }
        let declared = (arguments.get("secret") == Some(&true.into())).then_some(TEXT);
        Self {
            secret: declared.or(ALWAYS_SECRET.into_iter().find(|name| arguments.contains_key(*name))),
            is_text_in_doubt: [Fill::INFO.name, TypeText::INFO.name].contains(&info.name),
            info,
            started: SystemTime::now(),
            arguments,
            is_tracing,
            is_on_a_pin_pad: false,
            has_acted: false,
            before: None,
            after: None,
            picture: None,
        }
    }

    fn secret_text(&self) -> Option<&str> {
        self.arguments.get(self.secret?)?.as_str()
    }

    pub(crate) fn into_step(mut self, envelope: Envelope) -> Step {
        let secret = self.secret.zip(self.secret_text().map(str::to_owned));
        for name in self.secret.into_iter().chain(self.is_text_in_doubt.then_some(TEXT)) {
            self.arguments.shift_remove(name);
        }
        let outline = |screen: &Option<Screen>| screen.as_ref().filter(|_| self.is_tracing).map(Screen::outline);
        Step {
            info: self.info,
            started: self.started,
            secret,
            envelope,
            app: self.before.as_ref().or(self.after.as_ref()).map(|screen| screen.package().to_owned()),
            selectors: None,
            check: None,
            before: View { outline: outline(&self.before), picture: self.picture },
            after: View { outline: outline(&self.after), picture: None },
            arguments: self.arguments,
            logs: Vec::new(),
            problem: None,
        }
    }
}

/// One call that has an observer.
#[derive(Clone)]
pub(crate) struct Observation {
    pub(crate) observer: Arc<dyn Observer>,
    sighting: Arc<Mutex<Option<RecordedCall>>>,
}

impl Observation {
    pub(crate) async fn begin(observer: Arc<dyn Observer>, device: &Device, info: Info, arguments: Value) -> Self {
        let mut sighting = RecordedCall::new(info, arguments, observer.is_tracing());
        sighting.secret_text().into_iter().for_each(|secret| observer.hide(secret));
        if sighting.is_worth_pictures() && !info.only_reads {
            sighting.picture = trace::picture(device).await;
        }
        Self { observer, sighting: Arc::new(Mutex::new(Some(sighting))) }
    }

    pub(crate) async fn end(self, device: &Device, envelope: Envelope) {
        let Some(sighting) = locked(&self.sighting).take() else { return };
        let (selectors, check) = match sighting.is_on_a_pin_pad {
            true => (None, None),
            false => (replay::selectors(&sighting, device), replay::check(&sighting, &envelope)),
        };
        let failure = envelope.result().err().filter(|error| error.code() == Code::AppFailed);
        let failed_process = failure.and_then(|error| Some(error.details().get("package")?.as_str()?.to_owned()));
        let is_reachable = !envelope.result().is_err_and(|error| error.is_lost_device());
        let is_traced = sighting.is_worth_pictures() && is_reachable && !sighting.is_on_a_pin_pad;
        let mut step = Step { selectors, check, ..sighting.into_step(envelope) };
        if let Some(process) = failed_process {
            step.problem = trace::last_problem(device, process.split(':').next()).await;
        }
        if is_traced {
            let app = step.arguments.get("package").and_then(Value::as_str).or(step.app.as_deref());
            step.logs = trace::new_logs(device, app).await;
            step.after.picture = trace::picture(device).await;
        }
        self.observer.step(step);
    }
}

impl Context {
    fn with_sighting<T>(&self, work: impl FnOnce(&mut RecordedCall) -> T) -> Option<T> {
        locked(&self.settings.observation.as_ref()?.sighting).as_mut().map(work)
    }

    pub(crate) fn note_screen(&self, screen: &Screen) {
        self.with_sighting(|sighting| sighting.after = Some(screen.clone()));
    }

    pub(crate) fn note_change(&self) {
        self.with_sighting(|sighting| {
            if !std::mem::replace(&mut sighting.has_acted, true) {
                sighting.before = sighting.after.take();
            }
        });
    }

    pub(crate) fn note_typing(&self, text: &str, is_secret: bool) {
        self.with_sighting(|sighting| {
            (sighting.secret, sighting.is_text_in_doubt) = (is_secret.then_some(TEXT), false)
        });
        is_secret.then(|| self.note_secret(text));
    }

    pub(crate) fn note_secret(&self, text: &str) {
        self.device.options().redactor.learn(text);
        self.settings.observation.iter().for_each(|call| call.observer.hide(text));
    }

    pub(crate) fn note_key_of_a_password(&self) {
        self.with_sighting(|sighting| sighting.secret = Some("key"));
    }

    pub(crate) fn note_key_of_a_pin_pad(&self) {
        self.with_sighting(|sighting| {
            sighting.secret = Some("target");
            ["x", "y"].into_iter().for_each(|name| _ = sighting.arguments.shift_remove(name));
            sighting.arguments.insert("target".to_owned(), "".into());
            // A picture could show the key pressed.
            sighting.picture = None;
            sighting.is_on_a_pin_pad = true;
        });
    }

    /// For when the screen has changed since the call began, as it does while a target is waited for.
    pub(crate) async fn renew_picture(&self) {
        if self.with_sighting(|sighting| sighting.is_worth_pictures()) == Some(true) {
            let picture = trace::picture(&self.device).await;
            self.with_sighting(|sighting| sighting.picture = picture);
        }
    }
}
