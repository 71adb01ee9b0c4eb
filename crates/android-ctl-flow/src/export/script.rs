//! The steps of a test, in no language yet.

use android_ctl_core::{
    Code, Error, Result,
    catalog::{Catalog, Category, Entry, Parameter},
};
use serde_json::{Map, Value};

use super::selection::{SelectedStep, select_steps};
use crate::{
    SECRET_PREFIX,
    sessions::{MASK, SavedSession, SavedStep},
};

const EXPECT: &str = "expect_element";
const SELF_CHECKING: [&str; 5] = ["fill", "type_text", "clear", "scroll", "hide_keyboard"];
const OPENS_AN_APP: [&str; 7] =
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
        let target = self.arguments.get("target")?;
        (self.entry.info.name == EXPECT && is_plain && !self.has_secret()).then_some((target, state, holds))
    }

    pub(super) fn has_secret(&self) -> bool {
        self.secret.is_some()
    }
}

impl<'a> Script<'a> {
    pub(super) fn of(saved: &SavedSession, catalog: &'a Catalog, name: Option<&str>) -> Result<Self> {
        if saved.has_lost_steps() {
            return Err(Error::new(Code::Unsupported, "the session grew so long that its first steps were dropped"));
        }
        if saved.has_damaged_steps() {
            return Err(Error::new(Code::Io, "the session's file is damaged, so a test made from it would lack steps"));
        }
        let mut steps = select_steps(saved, catalog)?;
        let SelectedStep { step: first, .. } = steps.first().ok_or_else(|| {
            Error::new(Code::NotFound, format!("the session {} did nothing that a test could repeat", saved.id))
        })?;
        let device = first.device.clone();
        let app = first.app.clone();
        let is_opened = OPENS_AN_APP.contains(&&*first.operation);
        let name = name.unwrap_or("recorded session").to_owned();
        let mut script = Self { name, lines: Vec::new(), notes: Vec::new(), secrets: Vec::new(), is_checked: true };
        if steps.extract_if(.., |selected| selected.step.device != device).count() > 0 {
            script.notes.push("The steps on other devices than the first are left out.".to_owned());
        }
        // The session began on whatever was in front.
        match app.filter(|_| !is_opened) {
            Some(app) if app.contains("launcher") => {
                script.push(catalog.entry("press_key")?, single_argument("key", "home"))
            }
            Some(app) => script.push(catalog.entry("launch_app")?, single_argument("package", &app)),
            None => {}
        }
        for SelectedStep { number, entry, step } in steps {
            script.add(catalog, number, entry, step)?;
        }
        if !script.is_checked {
            script.notes.push("Nothing checks the last step: add an assertion, or record with --trace.".to_owned());
        }
        let variables = script.variables();
        if !variables.is_empty() {
            script.notes.push(format!("It needs {} in the environment.", variables.join(" and ")));
        }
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
        let name = entry.info.name;
        let mut arguments = step.replayable_arguments();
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
        // A flow's step has a timeout that is only what was left of its wait.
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
        if let Some(line) = self.lines.last_mut() {
            line.secret = variable;
        }
        if let Some(check) = step.check
            && !is_self_checking
            && !Value::from(check.clone()).to_string().contains(MASK)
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

fn single_argument(name: &str, value: &str) -> Map<String, Value> {
    Map::from_iter([(name.to_owned(), value.into())])
}
