//! The steps of a test, in no language yet.

use android_ctl_core::{
    Code, Error, Result,
    catalog::{Catalog, Category, Entry, Parameter},
};
use serde_json::{Map, Value};

use crate::{
    SECRET_PREFIX,
    sessions::{MASK, Saved, SavedStep, What},
};

const MOST_LINES: usize = 5000;
const EXPECT: &str = "expect_element";
const ASSERTIONS: [&str; 2] = ["wait_for", EXPECT];
/// These measure, or concern this computer, and are no part of what a test does.
const LEFT_OUT: [&str; 8] =
    ["startup_time", "run_tests", "webviews", "release_ui", "forward_port", "reverse_port", "close_port", "reboot"];
const SELF_CHECKING: [&str; 5] = ["fill", "type_text", "clear", "scroll", "hide_keyboard"];
const OPENINGS: [&str; 7] =
    ["launch_app", "restart_app", "open_url", "start_activity", "clear_data", "stop_app", "install"];

pub(super) struct Script<'a> {
    pub(super) name: String,
    pub(super) lines: Vec<Line<'a>>,
    /// For the reader, at the top.
    pub(super) notes: Vec<String>,
    /// Each secret's number in the session, and its name here.
    secrets: Vec<(usize, String)>,
    /// Whether the last line would fail if the app did nothing.
    is_checked: bool,
}

pub(super) struct Line<'a> {
    pub(super) entry: &'a Entry,
    arguments: Map<String, Value>,
    /// The parameter, and the name of its variable without the prefix.
    secret: Option<(String, String)>,
}

pub(super) enum Argument<'a> {
    Value(&'a Value),
    Secret(&'a str),
}

impl Line<'_> {
    /// Every parameter of the operation, in order.
    pub(super) fn arguments(&self) -> impl Iterator<Item = (&Parameter, Option<Argument<'_>>)> {
        self.entry.parameters.iter().map(|parameter| {
            let secret = self.secret.as_ref().filter(|(name, _)| *name == parameter.name);
            let given = self.arguments.get(&parameter.name).map(Argument::Value);
            (parameter, secret.map(|(_, variable)| Argument::Secret(variable)).or(given))
        })
    }

    /// For a plain assertion: its target, the state, and whether that must hold.
    pub(super) fn as_assertion(&self) -> Option<(&Value, &str, bool)> {
        let is_plain = self.arguments.keys().all(|name| ["target", "state", "negated"].contains(&name.as_str()));
        let state = self.arguments.get("state").and_then(Value::as_str).unwrap_or("visible");
        let holds = self.arguments.get("negated") != Some(&true.into());
        Some((self.arguments.get("target")?, state, holds))
            .filter(|_| self.entry.info.name == EXPECT && is_plain && !self.has_secret())
    }

    pub(super) fn has_secret(&self) -> bool {
        self.secret.is_some()
    }
}

fn is_for_a_test(entry: &Entry) -> bool {
    let info = entry.info;
    let acts = matches!(info.category, Category::Input | Category::Apps | Category::System) && !info.only_reads;
    ASSERTIONS.contains(&info.name) || info.name == "use_display" || acts && !LEFT_OUT.contains(&info.name)
}

fn target_of(step: &SavedStep) -> Option<&Value> {
    step.selectors.as_ref().and_then(|selectors| selectors.get("target")).or(step.arguments.get("target"))
}

fn is_a_secret_key(step: &SavedStep) -> bool {
    step.secret.as_ref().is_some_and(|(parameter, _)| parameter == "key")
}

/// Adds `step` to `last` if it only types on in the same field, as a person at the dashboard does.
fn continues_typing(last: &mut SavedStep, step: &SavedStep) -> bool {
    let is_typing = |step: &SavedStep| step.operation == "type_text" && step.error.is_none();
    if !is_typing(last) || !is_typing(step) || step.arguments.contains_key("target") {
        return false;
    }
    match (last.arguments.get_mut("text"), step.arguments.get("text")) {
        (Some(Value::String(text)), Some(Value::String(more))) => {
            text.push_str(more);
            true
        }
        _ => last.is_password && step.is_password,
    }
}

/// The steps that led somewhere.
fn successes<'a>(saved: &Saved, catalog: &'a Catalog) -> Result<Vec<(u64, &'a Entry, SavedStep)>> {
    let mut kept: Vec<(u64, &Entry, SavedStep)> = Vec::new();
    for event in saved.steps() {
        let What::Step(step) = event.what else { continue };
        let Some(entry) = catalog.entry(&step.operation).ok().filter(|entry| is_for_a_test(entry)) else { continue };
        let is_mistyped = step.verdict == Code::TextMismatch.to_string();
        if !(is_mistyped || step.had_effect || entry.info.only_reads && step.error.is_none()) {
            continue;
        }
        // A password that was typed key by key is typed at once.
        if is_a_secret_key(&step) {
            let (operation, secret) =
                ("type_text".to_owned(), step.secret.as_ref().map(|(_, number)| ("text".to_owned(), *number)));
            if kept.last().is_none_or(|(.., last)| last.secret != secret) {
                let typed = SavedStep { operation, secret, arguments: Map::new(), is_password: true, ..*step };
                kept.push((event.number, catalog.entry("type_text")?, typed));
            }
            continue;
        }
        if kept.last_mut().is_some_and(|(.., last)| continues_typing(last, &step)) {
            continue;
        }
        if step.operation == "fill" {
            let fills = kept.iter().rev().take_while(|(.., other)| other.operation == "fill").count();
            let earlier =
                kept[kept.len() - fills..].iter().position(|(.., other)| target_of(other) == target_of(&step));
            earlier.into_iter().for_each(|at| _ = kept.remove(kept.len() - fills + at));
        }
        kept.push((event.number, entry, *step));
        if kept.len() > MOST_LINES {
            return Err(Error::invalid(format!(
                "the session has more than the limit of {MOST_LINES} steps for a test"
            )));
        }
    }
    Ok(kept)
}

impl<'a> Script<'a> {
    pub(super) fn of(saved: &Saved, catalog: &'a Catalog, name: Option<&str>) -> Result<Self> {
        if saved.has_lost_steps() {
            return Err(Error::new(Code::Unsupported, "the session grew so long that its first steps were dropped"));
        }
        let mut steps = successes(saved, catalog)?;
        let (_, _, first) = steps.first().ok_or_else(|| {
            Error::new(Code::NotFound, format!("the session {} did nothing that a test could repeat", saved.id))
        })?;
        let (device, app, is_opened) = (first.device.clone(), first.app.clone(), OPENINGS.contains(&&*first.operation));
        let name = name.unwrap_or("recorded session").to_owned();
        let mut script = Self { name, lines: Vec::new(), notes: Vec::new(), secrets: Vec::new(), is_checked: true };
        if steps.extract_if(.., |(.., step)| step.device != device).count() > 0 {
            script.notes.push("The steps on other devices than the first are left out.".to_owned());
        }
        // The session began on whatever was in front.
        match app.filter(|_| !is_opened) {
            Some(app) if app.contains("launcher") => script.push(catalog.entry("press_key")?, one("key", "home")),
            Some(app) => script.push(catalog.entry("launch_app")?, one("package", &app)),
            None => {}
        }
        for (number, entry, step) in steps {
            script.add(catalog, number, entry, step)?;
        }
        if !script.is_checked {
            script.notes.push("Nothing checks the last step: add an assertion, or record with --trace.".to_owned());
        }
        let variables = script.variables();
        script.notes.extend(
            (!variables.is_empty()).then(|| format!("It needs {} in the environment.", variables.join(" and "))),
        );
        Ok(script)
    }

    pub(super) fn variables(&self) -> Vec<String> {
        self.secrets.iter().map(|(_, name)| format!("{SECRET_PREFIX}{name}")).collect()
    }

    fn push(&mut self, entry: &'a Entry, arguments: Map<String, Value>) {
        let is_repeated =
            |last: &Line| entry.info.only_reads && last.entry.info.only_reads && last.arguments == arguments;
        if !self.lines.last().is_some_and(is_repeated) {
            self.lines.push(Line { entry, arguments, secret: None });
        }
    }

    fn add(&mut self, catalog: &'a Catalog, number: u64, entry: &'a Entry, step: SavedStep) -> Result<()> {
        let lacks_text = step.operation == "type_text" && step.secret.is_none() && !step.arguments.contains_key("text");
        let (name, mut arguments) = (entry.info.name, step.lasting_arguments());
        let would_fail_again = step.error.is_some() && SELF_CHECKING.contains(&name);
        if lacks_text || step.selectors.is_none() || would_fail_again {
            let why = if would_fail_again { "it changed the screen, but failed" } else { "it cannot be repeated" };
            self.notes.push(format!("Event {number} ({name}) is left out: {why}."));
            return Ok(());
        }
        // An expectation that failed, or held already, says nothing about the action.
        if !step.verified && arguments.shift_remove("expect").is_some() && step.error.is_some() {
            self.notes.push(format!("Event {number} ({name}) has lost its `expect`, which failed."));
        }
        // A flow gives what is left of its wait.
        if step.label.is_some() {
            arguments.shift_remove("timeout_ms");
        }
        if arguments.values().any(|value| value.to_string().contains(MASK)) {
            self.notes.push(format!("Replace {MASK} in {}: a secret was there.", entry.info.name));
        }
        let is_self_checking =
            ["expect", "until"].iter().any(|name| arguments.contains_key(*name)) || SELF_CHECKING.contains(&name);
        self.push(entry, arguments);
        let variable = step.secret.map(|(parameter, secret)| {
            let kind = if parameter == "pin" {
                "PIN"
            } else if step.is_password {
                "PASSWORD"
            } else {
                "TEXT"
            };
            (parameter, self.name_secret(secret, kind))
        });
        self.lines.last_mut().into_iter().for_each(|line| line.secret.clone_from(&variable));
        if let Some(check) =
            step.check.filter(|check| !is_self_checking && !Value::from(check.clone()).to_string().contains(MASK))
        {
            self.push(catalog.entry(EXPECT)?, check);
        }
        self.is_checked = entry.info.category != Category::Input
            || is_self_checking
            || self.lines.last().is_some_and(|line| line.entry.info.only_reads);
        Ok(())
    }

    fn name_secret(&mut self, number: usize, kind: &str) -> String {
        if let Some((_, name)) = self.secrets.iter().find(|(other, _)| *other == number) {
            return name.clone();
        }
        let name = match self.secrets.iter().filter(|(_, name)| name.starts_with(kind)).count() {
            0 => kind.to_owned(),
            earlier => format!("{kind}_{}", earlier + 1),
        };
        self.secrets.push((number, name.clone()));
        name
    }
}

fn one(name: &str, value: &str) -> Map<String, Value> {
    Map::from_iter([(name.to_owned(), value.into())])
}
