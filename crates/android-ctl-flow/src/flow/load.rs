//! Reading a flow and its sub-flows, and finding all that is wrong with them before anything runs.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use android_ctl_core::{Error, Result, catalog::Catalog, quoted};
use android_ctl_support::{FileError, read_file_or_pipe, text::shown};

use super::{
    Body, Flow, Step, Variables,
    command::{Command, Group},
    fields::Fields,
    location, one_line, parse,
    yaml::{self, Content, Fault, Node, Parsed},
};

const LARGEST_FILE: u64 = 1 << 20;
const LARGEST_TOTAL: usize = 32 << 20;
const DEEPEST: usize = 20;
const MOST_STEPS: usize = 20_000;
const MOST_FAULTS: usize = 50;
const LONGEST_TEXT: usize = 120;

struct Loader<'a> {
    catalog: &'a Catalog,
    /// The files that are being read, to find one that runs itself.
    open: Vec<PathBuf>,
    depth: usize,
    steps: usize,
    bytes: usize,
    has_read_tags: bool,
    faults: Vec<String>,
}

/// Why a flow cannot be loaded.
pub(super) enum LoadError {
    /// Its file cannot be read. The message names it.
    Unreadable(String),
    Invalid {
        /// A message for each line that is wrong, with its file and line number.
        faults: Vec<String>,
        /// `None` if the header cannot be read.
        tags: Option<Vec<String>>,
    },
}

/// An error whose message is the first fault, and whose view is the others.
pub(super) fn error_listing(faults: &[String]) -> Error {
    let first = faults.first().cloned().unwrap_or_default();
    let rest = faults.get(1..).unwrap_or_default();
    Error::invalid(first).with_view(rest.join("\n")).with_detail("faults", faults)
}

impl Flow {
    /// Reads a file of at most 1 MiB. The error lists every line that is wrong or not supported.
    pub fn load(path: impl AsRef<Path>, catalog: &Catalog, variables: &Variables) -> Result<Self> {
        Self::read(path.as_ref(), catalog, variables).map_err(|error| match error {
            LoadError::Unreadable(message) => Error::invalid(message),
            LoadError::Invalid { faults, tags } => error_listing(&faults).with_detail("tags", tags),
        })
    }

    pub(super) fn read(path: &Path, catalog: &Catalog, variables: &Variables) -> Result<Self, LoadError> {
        let bytes = read_file(path).map_err(LoadError::Unreadable)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let variables = variables.clone().with("MAESTRO_FILENAME", &stem);
        let mut flow = Self {
            path: path.to_owned(),
            name: one_line(&stem),
            tags: Vec::new(),
            properties: Vec::new(),
            variables: variables.clone(),
            body: Body::default(),
        };
        let mut loader = Loader {
            catalog,
            open: Vec::new(),
            depth: 0,
            steps: 0,
            bytes: 0,
            has_read_tags: false,
            faults: Vec::new(),
        };
        flow.body = loader.file(path, &bytes, &variables, Some(&mut flow));
        if loader.faults.is_empty() {
            return Ok(flow);
        }
        Err(LoadError::Invalid { faults: loader.faults, tags: loader.has_read_tags.then_some(flow.tags) })
    }

    fn read_header(&mut self, fields: &mut Fields, variables: &Variables) -> Parsed<()> {
        let text = |node: &Node| variables.resolve(node)?.text().map(|text| one_line(&text));
        self.name = fields.optional("name", text)?.unwrap_or(self.name.clone());
        self.tags = fields.optional("tags", |node| node.items()?.iter().map(text).collect())?.unwrap_or_default();
        let pairs =
            |node: &Node| node.entries()?.iter().map(|(name, value)| Ok((name.clone(), text(value)?))).collect();
        self.properties = fields.optional("properties", pairs)?.unwrap_or_default();
        Ok(())
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    read_file_or_pipe(path, LARGEST_FILE).map_err(|error| match error {
        FileError::Io(_, _, cause) => format!("{}: it cannot be read: {cause}", shown(path)),
        FileError::TooLarge(..) => format!("{}: it is over the limit of 1 MiB", shown(path)),
        other => other.to_string(),
    })
}

impl Loader<'_> {
    /// Keeps a fault for the final error, so that loading can go on and find the others.
    fn collect_fault<T>(&mut self, file: &Path, parsed: Parsed<T>) -> Option<T> {
        let Fault { line, message } = match parsed {
            Ok(value) => return Some(value),
            Err(fault) => fault,
        };
        let fault = format!("{}: {}", location(file, line), one_line(&message));
        if self.faults.len() < MOST_FAULTS && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
        None
    }

    fn file(&mut self, path: &Path, bytes: &[u8], variables: &Variables, top: Option<&mut Flow>) -> Body {
        self.bytes += bytes.len();
        self.open.push(fs::canonicalize(path).unwrap_or_default());
        let body = self.documents(&path.into(), bytes, variables, top);
        self.open.pop();
        self.collect_fault(path, body).unwrap_or_default()
    }

    fn documents(&mut self, file: &Arc<Path>, bytes: &[u8], outer: &Variables, top: Option<&mut Flow>) -> Parsed<Body> {
        let documents = yaml::documents(bytes)?;
        let nothing = Node { line: 1, content: Content::Nothing };
        let (header, steps) = match documents.as_slice() {
            [steps @ Node { content: Content::List(_), .. }] => (&nothing, steps),
            [header, steps] => (header, steps),
            [_, _, third, ..] => return Err(third.fault("a flow has one `---`, between its header and its steps")),
            _ => return Err(nothing.fault("there are no steps: a flow is a header, a line `---`, and a list of steps")),
        };
        let mut fields = Fields::of(header, "")?;
        let app = fields.take("appId");
        let env = fields.take("env");
        let variables = outer.with_env(env.as_ref());
        // The tags are read even if `env` is wrong, since they may leave the flow out.
        if let Some(flow) = top {
            flow.read_header(&mut fields, variables.as_ref().unwrap_or(outer))?;
        }
        self.has_read_tags = true;
        let variables = variables?;
        if let Some(app) = &app {
            variables.resolve(app)?.text()?;
        }
        if let Some(url) = fields.take("url") {
            return Err(url.fault("flows for the web are not supported"));
        }
        let [on_start, on_complete] =
            ["onFlowStart", "onFlowComplete"].map(|hook| fields.take(hook).unwrap_or(nothing.clone()));
        // Maestro lets a header hold anything else.
        for key in ["name", "tags", "properties"] {
            fields.take(key);
        }
        fields.refuse_misspellings()?;
        let [on_start, steps, on_complete] =
            [&on_start, steps, &on_complete].map(|list| self.steps(file, list, &variables));
        Ok(Body { app, env, on_start: on_start?, steps: steps?, on_complete: on_complete? })
    }

    fn steps(&mut self, file: &Arc<Path>, list: &Node, variables: &Variables) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        for item in list.items()? {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Err(list.fault(format!("with its sub-flows, the flow is over the limit of {MOST_STEPS} steps")));
            }
            let step = self.step(file, item, variables);
            steps.extend(self.collect_fault(file, step));
        }
        Ok(steps)
    }

    fn step(&mut self, file: &Arc<Path>, item: &Node, variables: &Variables) -> Parsed<Step> {
        let (name, arguments) = match &item.content {
            Content::Text(name) => (name.text.clone(), Node { line: item.line, content: Content::Nothing }),
            Content::Map(entries) if let [only] = entries.as_slice() => only.clone(),
            Content::Map(entries) if let [(name, _), (key, value), ..] = entries.as_slice() => {
                return Err(value.fault(format!(
                    "a step is one command: indent {} under {}",
                    quoted(key),
                    quoted(name)
                )));
            }
            _ => return Err(item.fault("a step is a command, such as `- tapOn: OK`")),
        };
        parse::check_name(self.catalog, &name, item)?;
        let mut step = Step {
            file: file.clone(),
            text: describe(&name, &arguments),
            name,
            arguments,
            operations: Vec::new(),
            body: None,
        };
        let command = step.instruction(self.catalog, variables)?.command;
        step.operations = command.operations();
        let Command::Group(group) = command else { return Ok(step) };
        // What never runs here need not be supported.
        if group.condition.is_for_another_platform {
            return Ok(step);
        } else if self.depth >= DEEPEST {
            return Err(item.fault(format!("steps and sub-flows are nested over {DEEPEST} deep")));
        }
        let inner = variables.with_env(group.env.as_ref())?;
        self.depth += 1;
        let body = self.group_body(file, item, &step, &group, &inner);
        self.depth -= 1;
        Ok(Step { body: Some(body?), ..step })
    }

    /// The steps inside `runFlow`, `repeat` or `retry`: those of its file, or its `commands`.
    fn group_body(
        &mut self,
        file: &Arc<Path>,
        item: &Node,
        step: &Step,
        group: &Group,
        variables: &Variables,
    ) -> Parsed<Body> {
        let Some(path) = &group.file else {
            let steps = self.steps(file, step.arguments.get("commands").unwrap_or(item), variables)?;
            return Ok(Body { steps, ..Body::default() });
        };
        if fs::canonicalize(path).is_ok_and(|path| self.open.contains(&path)) {
            return Err(item.fault("a flow cannot run itself"));
        }
        if self.bytes > LARGEST_TOTAL {
            return Err(item.fault("with its sub-flows, the flow is over the limit of 32 MiB"));
        }
        let bytes = read_file(path).map_err(|message| item.fault(message))?;
        Ok(self.file(path, &bytes, variables, None))
    }
}

impl Step {
    pub(super) fn instruction(&self, catalog: &Catalog, variables: &Variables) -> Parsed<super::command::Instruction> {
        parse::instruction(catalog, &self.name, &variables.resolve_under(&self.name, &self.arguments)?, self.folder())
    }
}

/// A step's arguments on one line, without the nested steps and the keys that may hold a secret.
fn compact(node: &Node, types: bool) -> String {
    let is_shown = |key: &str| {
        !(["commands", "env", "arguments", "steps", "pin", "code"].contains(&key) || types && key == "text")
    };
    match &node.content {
        Content::Nothing => String::new(),
        Content::Text(text) => text.text.clone(),
        Content::List(items) => {
            let items: Vec<_> = items.iter().map(|item| compact(item, types)).collect();
            format!("[{}]", items.join(", "))
        }
        Content::Map(entries) => {
            let visible = entries.iter().filter(|(key, _)| is_shown(key));
            let pairs: Vec<_> = visible.map(|(key, value)| format!("{key}: {}", compact(value, types))).collect();
            format!("{{{}}}", pairs.join(", "))
        }
    }
}

/// A step as it is shown. The text that it types is left out, since it may turn out to be a password.
fn describe(name: &str, arguments: &Node) -> String {
    let typing = ["inputText", "setClipboard", "type_text", "fill", "set_clipboard", "unlock", "write_file", "batch"];
    let types = typing.contains(&&*name.replace('-', "_"));
    let is_a_variable = |text: &str| {
        text.strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    match compact(arguments, types) {
        given if given.is_empty() || given == "{}" => name.to_owned(),
        given if types && !matches!(arguments.content, Content::Map(_)) && !is_a_variable(&given) => name.to_owned(),
        given if given.len() > LONGEST_TEXT => {
            one_line(&format!("{name}: {}…", &given[..given.floor_char_boundary(LONGEST_TEXT)]))
        }
        given => one_line(&format!("{name}: {given}")),
    }
}
