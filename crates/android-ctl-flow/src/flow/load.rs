//! Reading a flow and its sub-flows, and finding all that is wrong with them before anything runs.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use android_ctl_core::{Error, Result, catalog::Catalog, quoted};

use super::{
    Body, Flow, Step, Variables,
    command::Command,
    fields::Fields,
    one_line, parse, place,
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

impl Flow {
    /// Reads a file of at most 1 MiB. The error lists every line that is wrong or not supported.
    pub fn load(path: impl AsRef<Path>, catalog: &Catalog, variables: &Variables) -> Result<Self> {
        let (path, stem) = (path.as_ref(), path.as_ref().file_stem().unwrap_or_default().to_string_lossy());
        let bytes = read(path).map_err(|why| Error::invalid(format!("{}: {why}", quoted(&path.to_string_lossy()))))?;
        let (name, variables) = (one_line(&stem), variables.clone().with("MAESTRO_FILENAME", &stem));
        let (tags, properties, body) = Default::default();
        let mut flow = Self { path: path.to_owned(), name, tags, properties, variables: variables.clone(), body };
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
        match loader.faults.split_first() {
            None => Ok(flow),
            Some((first, rest)) => Err(Error::invalid(first)
                .with_view(rest.join("\n"))
                .with_detail("faults", &loader.faults)
                .with_detail("tags", loader.has_read_tags.then_some(flow.tags))),
        }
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

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let reading = File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    match reading.map_err(|cause| format!("it cannot be read: {cause}"))? as u64 {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err("it is over the limit of 1 MiB".to_owned()),
    }
}

impl Loader<'_> {
    fn note<T>(&mut self, file: &Path, parsed: Parsed<T>) -> Option<T> {
        let note = |Fault { line, message }| {
            let fault = format!("{}: {}", place(file, line), one_line(&message));
            self.faults.extend((self.faults.len() < MOST_FAULTS && !self.faults.contains(&fault)).then_some(fault));
        };
        parsed.map_err(note).ok()
    }

    fn file(&mut self, path: &Path, bytes: &[u8], variables: &Variables, top: Option<&mut Flow>) -> Body {
        self.bytes += bytes.len();
        self.open.push(fs::canonicalize(path).unwrap_or_default());
        let body = self.documents(&path.into(), bytes, variables, top);
        self.open.pop();
        self.note(path, body).unwrap_or_default()
    }

    fn documents(&mut self, file: &Arc<Path>, bytes: &[u8], outer: &Variables, top: Option<&mut Flow>) -> Parsed<Body> {
        let (documents, nothing) = (yaml::documents(bytes)?, Node { line: 1, content: Content::Nothing });
        let (header, steps) = match documents.as_slice() {
            [steps @ Node { content: Content::List(_), .. }] => (&nothing, steps),
            [header, steps] => (header, steps),
            [_, _, third, ..] => return Err(third.fault("a flow has one `---`, between its header and its steps")),
            _ => return Err(nothing.fault("there are no steps: a flow is a header, a line `---`, and a list of steps")),
        };
        let mut fields = Fields::of(header, "")?;
        let (app, env) = (fields.take("appId"), fields.take("env"));
        let variables = outer.and(env.as_ref());
        top.map(|flow| flow.read_header(&mut fields, variables.as_ref().unwrap_or(outer))).transpose()?;
        self.has_read_tags = true;
        let variables = variables?;
        app.iter().try_for_each(|app| variables.resolve(app)?.text().map(drop))?;
        if let Some(url) = fields.take("url") {
            return Err(url.fault("flows for the web are not supported"));
        }
        let [on_start, on_complete] =
            ["onFlowStart", "onFlowComplete"].map(|hook| fields.take(hook).unwrap_or(nothing.clone()));
        // Maestro lets a header hold anything else.
        _ = ["name", "tags", "properties"].map(|key| fields.take(key));
        fields.finish_likely()?;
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
            steps.extend(self.note(file, step));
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
        let inner = variables.and(group.env.as_ref())?;
        self.depth += 1;
        let body = match (&group.file, step.arguments.get("commands")) {
            (Some(path), _) if fs::canonicalize(path).is_ok_and(|path| self.open.contains(&path)) => {
                Err(item.fault("a flow cannot run itself"))
            }
            (Some(_), _) if self.bytes > LARGEST_TOTAL => {
                Err(item.fault("with its sub-flows, the flow is over the limit of 32 MiB"))
            }
            (Some(path), _) => match read(path) {
                Ok(bytes) => Ok(self.file(path, &bytes, &inner, None)),
                Err(why) => Err(item.fault(format!("{}: {why}", quoted(&path.to_string_lossy())))),
            },
            (None, list) => {
                self.steps(file, list.unwrap_or(item), &inner).map(|steps| Body { steps, ..Body::default() })
            }
        };
        self.depth -= 1;
        Ok(Step { body: Some(body?), ..step })
    }
}

impl Step {
    pub(super) fn instruction(&self, catalog: &Catalog, variables: &Variables) -> Parsed<super::command::Instruction> {
        parse::instruction(catalog, &self.name, &variables.resolve_under(&self.name, &self.arguments)?, self.folder())
    }
}

/// What a step types may be a password, which only the screen will tell.
fn describe(name: &str, arguments: &Node) -> String {
    fn compact(node: &Node, types: bool) -> String {
        let is_shown = |key: &str| {
            !(["commands", "env", "arguments", "steps", "pin", "code"].contains(&key) || types && key == "text")
        };
        match &node.content {
            Content::Nothing => String::new(),
            Content::Text(text) => text.text.clone(),
            Content::List(items) => {
                format!("[{}]", items.iter().map(|item| compact(item, types)).collect::<Vec<_>>().join(", "))
            }
            Content::Map(entries) => {
                let shown = entries.iter().filter(|(key, _)| is_shown(key));
                format!(
                    "{{{}}}",
                    shown
                        .map(|(key, value)| format!("{key}: {}", compact(value, types)))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
        }
    }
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
