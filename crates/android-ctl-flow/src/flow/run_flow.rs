//! Running flows as an operation, under the caller's own policy.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Mutex,
};

use android_ctl_core::{
    Change, Context, Error, Fleet, Outcome, Result, Risk, blocking,
    catalog::{Category, Info, Operation, Report},
    operation, quoted, record,
};
use android_ctl_support::{decode_lossy, random_token, text::shown};

use super::{
    FlowResult, LeftOut, Progress, Selection, Suite, SuiteResult, Variables, Workspace, load::read_file,
    outputs::OWN_FOLDER, plan::Plans,
};
use crate::locked;

const MOST_NOTES: usize = 30;

tokio::task_local! {
    /// Set while the operation runs, since a flow can call it again through a batch.
    static IS_RUNNING: ();
}

operation! {
    /// Run a test that is written as a flow, in Maestro's syntax or as export_session writes it, or a folder of them.
    ///
    /// Each step is judged, approved and recorded as if it had been called alone. It fails with `tests_failed` if a flow does,
    /// and names the line. An agent's flow reads only the project's files. If it names a variable of the server's
    /// environment, the call is destructive.
    ///
    /// Keywords: Maestro, YAML, replay, play flow, e2e, run script.
    RunFlow {
        /// A YAML file, or a folder.
        path: PathBuf,
    }
    optional {
        /// Variables, each as NAME=VALUE. ANDROID_CTL_SECRET_NAME=VALUE sets the secret NAME.
        env: Vec<String>,
        /// Only the flows that have one of these tags.
        include_tags: Vec<String>,
        /// Not the flows that have one of these.
        exclude_tags: Vec<String>,
    }
}

record! {
    /// Flows that have all passed.
    FlowRun {
        /// In the order in which they ran.
        flows: Vec<FlowResult>,
        /// The flows that were not run.
        left_out: Vec<LeftOut>,
        /// The first warnings, steps that were not verified, and lines that scripts printed.
        notes: Vec<String>,
    }
}

impl Report for FlowRun {
    fn text(&self) -> String {
        let suite = SuiteResult { flows: self.flows.clone(), left_out: self.left_out.clone() };
        [&[suite.text()], &self.notes[..]].concat().join("\n")
    }
}

impl Operation for RunFlow {
    type Output = FlowRun;
    const INFO: Info = Info::new("run_flow", Category::Sessions, Risk::Read)
        .may_change()
        .with_or_without_a_device()
        .positional(1)
        .open_ended()
        .keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<FlowRun>> {
        if IS_RUNNING.try_with(|()| ()).is_ok() {
            return Err(Error::invalid("a flow cannot call run_flow").with_hint("use `runFlow`"));
        }
        let workspace = self.load_once_allowed(cx).await?;
        let output = if cx.policy().is_agent() {
            // An agent replaces no file, so each of its runs needs a folder of its own.
            cx.writable_path(format!("flow-{}", random_token(4)?).as_ref())?
        } else {
            workspace.output_folder().unwrap_or(OWN_FOLDER.as_ref()).to_owned()
        };
        let notes = Mutex::new(workspace.warnings().iter().map(|text| format!("warning: {text}")).collect::<Vec<_>>());
        let on_progress = |progress: Progress| {
            let mut notes = locked(&notes);
            if matches!(progress, Progress::Step(step) if step.detail.is_some()) && notes.len() < MOST_NOTES {
                notes.push(progress.to_string());
            }
        };
        let (session, options) = cx.caller();
        // As for any other call, the caller takes a lease if it wants one.
        let mut suite = Suite::of_workspace(cx.catalog(), workspace, output).without_leases();
        suite.options = options;
        let fleet = Fleet::new([("the device".to_owned(), session)])?;
        let result = IS_RUNNING.scope((), suite.run(&fleet, &on_progress)).await;
        let notes = std::mem::take(&mut *locked(&notes));
        Ok(result.into_outcome(usize::MAX)?.map(|SuiteResult { flows, left_out }| FlowRun { flows, left_out, notes }))
    }
}

impl RunFlow {
    /// All that a person may be asked about the call itself comes here, since a yes starts the call over.
    async fn load_once_allowed(&self, cx: &Context) -> Result<Workspace> {
        let is_an_agents = cx.policy().is_agent();
        let path = if is_an_agents { self.agents_path(cx)? } else { self.path.clone() };
        let given = self.given_variables()?;
        let mut inherited = Variables::environment();
        inherited.retain(|(name, _)| given.iter().all(|(own, _)| Variables::name_of(own) != Variables::name_of(name)));
        let first = if is_an_agents { given.clone() } else { [&inherited[..], &given].concat() };
        let workspace = self.load(cx, &path, first).await?;

        // A flow could show an agent any variable that it gets, such as by typing it into a field.
        let words = if is_an_agents && !inherited.is_empty() { words_in(&workspace) } else { HashSet::new() };
        inherited.retain(|(name, _)| words.contains(Variables::name_of(name)));
        let names: Vec<_> = inherited.iter().map(|(name, _)| quoted(name)).collect();
        let mut action = format!("run the flows of {}", shown(&path));
        let mut risk = Risk::Read;
        if !names.is_empty() {
            action += &format!(" with {} of the environment, which the agent could then read", names.join(" and "));
            risk = Risk::Destructive;
        }
        if cx.is_dry_run() {
            risk = risk.max(Plans::of(&workspace, &cx.catalog(), cx.policy()).risk);
        }
        drop(cx.authorize(Change::new(risk, action, Vec::new()))?);
        if inherited.is_empty() { Ok(workspace) } else { self.load(cx, &path, [inherited, given].concat()).await }
    }

    /// In the project, or else in the output folder, which is where `export_session` saves for an agent.
    fn agents_path(&self, cx: &Context) -> Result<PathBuf> {
        let saved =
            |error: Error| cx.writable_path(&self.path).and_then(|path| cx.readable_path(&path)).map_err(|_| error);
        cx.readable_path(&self.path).or_else(saved)
    }

    fn given_variables(&self) -> Result<Vec<(String, String)>> {
        let pair = |text: &String| text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned()));
        let pairs = self.env.iter().flatten().map(pair).collect::<Option<_>>();
        pairs.ok_or_else(|| Error::invalid("`env` takes NAME=VALUE"))
    }

    async fn load(&self, cx: &Context, path: &Path, variables: Vec<(String, String)>) -> Result<Workspace> {
        let selection = Selection::default()
            .include_tags(self.include_tags.iter().flatten())
            .exclude_tags(self.exclude_tags.iter().flatten())
            .readable_under(cx.policy().clone());
        let path = path.to_owned();
        let catalog = cx.catalog();
        blocking(move || Workspace::load(&[path], &selection, &catalog, &Variables::of(variables))).await
    }
}

/// Every word in the flows' files.
fn words_in(workspace: &Workspace) -> HashSet<String> {
    let files = workspace.flows.iter().flat_map(|flow| flow.sub_flows.iter().chain(&flow.scripts).chain([&flow.path]));
    let mut words = HashSet::new();
    for bytes in files.flat_map(|file| read_file(file)) {
        words.extend(decode_lossy(&bytes).split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned));
    }
    words
}
