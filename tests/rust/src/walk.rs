//! Recording a random walk through an app, and putting its exported flow to the test. `docs/testing.md` has the method.

use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use android_ctl_core::{
    Code, Device, Element, Error, Fleet, Options, Role, Session, catalog::CallOptions, ui::RouteChoice,
};
use android_ctl_flow::{Flow, Progress, Recorder, Suite, Variables, catalog};
use android_ctl_virtual::{Fault, Model, VirtualPhone};
use fastrand::Rng;
use serde_json::{Value, json};

const PASSWORD: &str = "opensesame";
const MISSING: &str = "Nothing has this label";
const MOVES_IN_THE_SHOP: usize = 16;
const WALK_TIMEOUT: Duration = Duration::from_millis(500);
const FLOW_TIMEOUT: Duration = Duration::from_secs(3);

/// An app on a device, which the walk can break.
pub struct Subject<'a> {
    /// Its options must name `state` as the state folder.
    pub session: Session,
    pub state: &'a Path,
    pub app: &'a str,
    /// With `true`, the app ignores its input until this is called with `false`.
    pub set_broken: &'a (dyn Fn(bool) + Sync),
    /// The steps that this can break.
    pub breakable: &'a [&'a str],
}

pub struct Walked {
    pub flow: String,
    /// Why the first or the second run failed.
    pub failure: Option<String>,
    /// The line at which the app was broken for a third run, and whether that run failed. `None` if no step can be broken.
    pub broken: Option<(usize, bool)>,
}

struct Walker<'a> {
    subject: &'a Subject<'a>,
    options: CallOptions,
    random: Rng,
    /// Each call is an event of the session, until one crashes the app.
    calls: u32,
}

impl Walker<'_> {
    /// Only a crash is an error, since a walk makes mistakes as an agent does.
    async fn call(&mut self, name: &str, arguments: Value) -> Result<(), Error> {
        let mut options = self.options.clone();
        // To `scroll`, a timeout is for all its strokes.
        options.timeout = (name == "tap").then_some(WALK_TIMEOUT);
        let envelope = catalog().call(&self.subject.session, name, arguments, options).await;
        if let Some(crash) = envelope.result().err().filter(|error| error.code() == Code::AppFailed) {
            return Err(crash.clone());
        }
        self.calls += 1;
        Ok(())
    }

    async fn step(&mut self, device: &Device) -> Result<(), Error> {
        let app = self.subject.app;
        let elements = device.screen().await.map(|screen| screen.data.elements).unwrap_or_default();
        let is_usable = |element: &&Element| element.role.is_control() && element.enabled && !element.covered;
        let controls: Vec<_> = elements.iter().filter(is_usable).collect();
        let has_a_list = elements.iter().any(|element| element.role == Role::List);
        let is_elsewhere = |element: &Element| element.package != app && !element.package.contains("permission");
        let sign_in = controls.iter().find(|control| control.labels == ["Sign in"]);
        match self.random.u32(0..100) {
            _ if elements.first().is_some_and(is_elsewhere) => self.call("launch_app", json!({"package": app})).await,
            // Chance alone would seldom get past the form.
            0..60 if sign_in.is_some() => {
                self.call("fill", json!({"target": "Email", "text": "ann@example.com"})).await?;
                self.call("fill", json!({"target": "Password", "text": PASSWORD})).await?;
                self.call("tap", json!({"target": "Sign in"})).await
            }
            0..15 if has_a_list => {
                let direction = if self.random.u32(0..4) == 0 { "up" } else { "down" };
                self.call("scroll", json!({"direction": direction})).await
            }
            15..17 if has_a_list => self.call("scroll", json!({"until": MISSING})).await,
            70..80 => self.call("press_key", json!({"key": "back"})).await,
            80..83 => self.call("tap", json!({"target": MISSING})).await,
            83..85 => self.call("press_key", json!({"key": "home"})).await,
            85 => self.call("startup_time", json!({"package": app, "runs": 1})).await,
            _ => match self.random.choice(controls) {
                Some(control) => self.operate(control).await,
                None => self.call("press_key", json!({"key": "back"})).await,
            },
        }
    }

    async fn operate(&mut self, control: &Element) -> Result<(), Error> {
        let target = match self.random.u32(0..4) {
            0 => control.labels.first().cloned(),
            1 if control.role != Role::Field => Some(control.bounds.center().to_string()),
            _ => None,
        };
        let target = target.or(control.reference.clone());
        if control.role != Role::Field {
            return self.call("tap", json!({"target": target})).await;
        }
        let text =
            if control.password { PASSWORD } else { ["bob@example.com", "42", "Two words"][self.random.usize(0..3)] };
        if control.password || self.random.bool() {
            self.call("fill", json!({"target": target, "text": text})).await
        } else {
            self.call("tap", json!({"target": target})).await?;
            self.call("type_text", json!({"text": text})).await
        }
    }
}

impl Subject<'_> {
    /// Makes so many moves. The flow then runs on the device as the walk has left it.
    pub async fn walk(&self, seed: u64, moves: usize) -> Walked {
        let mut random = Rng::with_seed(seed);
        let flow = self.record(random.fork(), moves).await;
        let file = self.state.join("walk.yaml");
        fs::write(&file, &flow).unwrap();
        for run in ["first", "second"] {
            if let Some(failure) = self.run(&file, None).await {
                return Walked { flow, failure: Some(format!("{run} run: {failure}")), broken: None };
            }
        }
        let broken = match random.choice(self.breakable_steps(&flow)) {
            Some((step, line)) => Some((line, self.run(&file, Some(step)).await.is_some())),
            None => None,
        };
        Walked { flow, failure: None, broken }
    }

    async fn record(&self, random: Rng, moves: usize) -> String {
        let recorder = Recorder::new(self.state, "mcp");
        let mut options = CallOptions::default();
        options.observer = Some(std::sync::Arc::new(recorder.clone()));
        let mut walker = Walker { subject: self, options, random, calls: 0 };
        walker.call("launch_app", json!({"package": self.app})).await.unwrap();
        for _ in 0..moves {
            // The flow of a walk that crashes the app is meant to fail, so the walk is cut before that.
            if walker.step(self.session.device().await.unwrap()).await.is_err() {
                break;
            }
        }
        let arguments = json!({"id": recorder.finish(None).unwrap().unwrap().id, "to_event": walker.calls});
        let test = catalog().call(&self.session, "export_session", arguments, CallOptions::default()).await;
        test.result().unwrap().data["source"].as_str().unwrap().to_owned()
    }

    /// Each as its position among the steps, and its line. Home is left out, since an app cannot ignore it.
    fn breakable_steps(&self, flow: &str) -> Vec<(usize, usize)> {
        let mut steps: Vec<(usize, String)> = Vec::new();
        for (line, text) in (1..).zip(flow.lines()) {
            match (text.strip_prefix("- "), steps.last_mut()) {
                (Some(step), _) => steps.push((line, step.to_owned())),
                (None, Some((_, step))) => step.push_str(text),
                (None, None) => {}
            }
        }
        let is_breakable = |step: &str| {
            self.breakable.iter().any(|name| step.starts_with(&format!("{name}:")))
                && !step.contains("optional: true")
                && !step.contains("key: home")
        };
        steps
            .iter()
            .enumerate()
            .filter(|(_, (_, step))| is_breakable(step))
            .map(|(at, (line, _))| (at, *line))
            .collect()
    }

    /// Why it failed. The app ignores the input of the step at `broken`.
    async fn run(&self, file: &Path, broken: Option<usize>) -> Option<String> {
        let variables = Variables::default().with_secret("PASSWORD", PASSWORD);
        let flow = Flow::load(file, &catalog(), &variables).unwrap();
        let suite = Suite::new(catalog(), vec![flow], self.state).without_leases().timeout(FLOW_TIMEOUT);
        let fleet = Fleet::new([("the device".to_owned(), self.session.clone())]).unwrap();
        let ended = AtomicUsize::new(0);
        let on_progress = |progress: Progress| {
            if matches!(progress, Progress::Step(_)) && broken.is_some() {
                (self.set_broken)(broken == Some(ended.fetch_add(1, Ordering::Relaxed) + 1));
            }
        };
        let failure = suite.run(&fleet, &on_progress).await.flows.remove(0).failure;
        (self.set_broken)(false);
        failure
    }
}

/// The seed also chooses the API level and the route.
pub async fn walk_the_virtual_shop(seed: u64) -> Walked {
    let phone = VirtualPhone::new(Model::default().api_level(26 + (seed % 11) as u32));
    let route = if seed.is_multiple_of(2) { RouteChoice::Helper } else { RouteChoice::Shell };
    let state = tempfile::tempdir().unwrap();
    let session = Session::new(phone.clone(), Options::default().route(route).state_folder(state.path()));
    let set_broken = |is_broken| if is_broken { phone.inject(Fault::AppIgnoresInput) } else { phone.heal() }.unwrap();
    let breakable = &["tap", "scroll", "press_key", "fill", "type_text"];
    let subject = Subject { session, state: state.path(), app: "com.example.shop", set_broken: &set_broken, breakable };
    subject.walk(seed, MOVES_IN_THE_SHOP).await
}
