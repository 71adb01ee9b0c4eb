//! Choosing the flows of a run from files and folders, as `maestro test` does.

mod config;
mod files;
mod glob;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use android_ctl_core::{Error, Policy, Result, catalog::Catalog, quoted};

use self::{config::Config, files::Found};
use super::{
    Flow, LeftOut, Variables,
    load::{LoadError, error_listing},
};

/// Which flows to choose, beside what a workspace's own file says. The default chooses all.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    included: Vec<String>,
    excluded: Vec<String>,
    config: Option<PathBuf>,
    shard: Option<(usize, usize)>,
    policy: Policy,
}

impl Selection {
    /// Chooses only the flows that have one of these tags, in any letter case. An empty list changes nothing.
    #[must_use]
    pub fn include_tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.included.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Leaves out the flows that have one of these tags, even if they are included.
    #[must_use]
    pub fn exclude_tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.excluded.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Reads this file in place of a folder's `config.yaml`.
    #[must_use]
    pub fn config(self, file: impl Into<PathBuf>) -> Self {
        Self { config: Some(file.into()), ..self }
    }

    /// Deals the flows into `count` shards, and keeps the one with this `number`, which counts from 1.
    #[must_use]
    pub fn shard(self, number: usize, count: usize) -> Self {
        Self { shard: Some((number, count)), ..self }
    }

    /// Reads only the files that this policy's caller may.
    pub(super) fn readable_under(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Why a flow with these tags is not chosen.
    fn objection(&self, tags: &[String]) -> Option<String> {
        let has = |wanted: &&String| tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted.trim()));
        if let Some(tag) = self.excluded.iter().find(has) {
            return Some(format!("the tag {} is excluded", quoted(tag)));
        }
        let is_included = self.included.is_empty() || self.included.iter().any(|tag| has(&tag));
        (!is_included).then(|| format!("none of the tags {}", quoted(&self.included.join(", "))))
    }
}

/// The flows of a run, in their order, and those that were left out.
#[derive(Default)]
pub struct Workspace {
    pub(super) flows: Vec<Flow>,
    /// How many of the first flows must run one after another, on one device.
    pub(super) ordered: usize,
    /// Whether a failure among those ends them.
    pub(super) stops_on_failure: bool,
    pub(super) shard_index: Option<usize>,
    pub(super) left_out: Vec<LeftOut>,
    warnings: Vec<String>,
    output: Option<PathBuf>,
}

impl From<Vec<Flow>> for Workspace {
    fn from(flows: Vec<Flow>) -> Self {
        Self { flows, ..Self::default() }
    }
}

impl Workspace {
    /// Loads the flows that `paths` stand for. A folder stands for those that its `config.yaml` names, or else for its
    /// own YAML files.
    ///
    /// The error lists every wrong line of every chosen flow. A flow that is left out may be wrong, as long as its tags
    /// can be read. It is also an error if no flow is chosen.
    ///
    /// ```no_run
    /// # use android_ctl_flow::{Selection, Variables, Workspace, catalog};
    /// let selection = Selection::default().include_tags(["smoke"]).exclude_tags(["ios"]);
    /// let workspace = Workspace::load(&[".maestro"], &selection, &catalog(), &Variables::from_environment())?;
    /// # Ok::<_, android_ctl_core::Error>(())
    /// ```
    pub fn load(
        paths: &[impl AsRef<Path>],
        selection: &Selection,
        catalog: &Catalog,
        variables: &Variables,
    ) -> Result<Self> {
        let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
        let config_file = selection.config.clone().or_else(|| paths.iter().find_map(|path| files::config_in(path)));
        let mut config =
            config_file.map(|file| Config::read(&file, &selection.policy)).transpose()?.unwrap_or_default();
        // As in Maestro, a workspace does not keep a flow that is named alone from running.
        if matches!(paths[..], [only] if !only.is_dir()) {
            config = config.without_choices();
        }
        let mut found = Found::default();
        for path in &paths {
            if path.is_dir() {
                found.add_folder(path, &config)?;
            } else if paths.len() == 1 || !files::is_named_config(path) {
                found.taken.push(path.to_path_buf());
            }
        }
        let mut workspace = Self {
            stops_on_failure: config.stops_on_failure,
            warnings: config.warnings.clone(),
            output: config.output.clone(),
            ..Self::default()
        };
        let selection = selection.clone().include_tags(&config.include_tags).exclude_tags(&config.exclude_tags);
        let used = workspace.load_files(&found.taken, &selection, catalog, variables)?;
        for (file, reason) in found.passed_over {
            if !file.canonicalize().is_ok_and(|file| used.contains(&file)) && files::has_a_header(&file) {
                workspace.left_out.push(LeftOut { file, reason: reason.to_owned(), skipped_on: None });
            }
        }
        workspace.put_in_order(&config.order)?;
        workspace.check_has_flows("a folder's `config.yaml` can name subfolders, as in `flows: [\"**\"]`")?;
        if let Some((number, count)) = selection.shard {
            workspace.keep_shard(number, count)?;
            workspace.check_has_flows("use fewer shards")?;
        }
        Ok(workspace)
    }

    /// The chosen flows, in the order in which they are started.
    pub fn flows(&self) -> &[Flow] {
        &self.flows
    }

    /// The flows that were found and not chosen.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The warnings of its `config.yaml` and of its flows, each once.
    pub fn warnings(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let all = self.warnings.iter().chain(self.flows.iter().flat_map(Flow::warnings));
        all.map(String::as_str).filter(|warning| seen.insert(*warning)).collect()
    }

    /// The `testOutputDir` of its `config.yaml`.
    pub fn output_folder(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    fn check_has_flows(&self, hint: &str) -> Result<()> {
        if self.flows.is_empty() {
            return Err(Error::invalid("there is no flow to run")
                .with_view(LeftOut::summary(&self.left_out))
                .with_hint(hint));
        }
        Ok(())
    }

    /// Returns the sub-flows of all the files that could be read.
    fn load_files(
        &mut self,
        files: &[PathBuf],
        selection: &Selection,
        catalog: &Catalog,
        variables: &Variables,
    ) -> Result<HashSet<PathBuf>> {
        let mut sub_flows = HashSet::new();
        let mut all_faults = Vec::new();
        for file in files {
            let reason = match Flow::read(file, catalog, variables, &selection.policy) {
                Ok(flow) => {
                    sub_flows.extend(flow.sub_flows.iter().cloned());
                    let objection = selection.objection(flow.tags());
                    self.flows.extend(objection.is_none().then_some(flow));
                    objection
                }
                Err(LoadError::Invalid { is_for_the_web: true, .. }) => Some("for the web".to_owned()),
                Err(LoadError::Invalid { faults, tags, .. }) => {
                    let objection = tags.and_then(|tags| selection.objection(&tags));
                    all_faults.extend(faults.into_iter().filter(|_| objection.is_none()));
                    objection
                }
                Err(LoadError::Unreadable(message)) => {
                    all_faults.push(message);
                    None
                }
            };
            self.left_out.extend(reason.map(|reason| LeftOut { file: file.clone(), reason, skipped_on: None }));
        }
        let mut seen = HashSet::new();
        all_faults.retain(|fault| seen.insert(fault.clone()));
        if all_faults.is_empty() { Ok(sub_flows) } else { Err(error_listing(&all_faults)) }
    }

    /// As in Maestro, the order holds up to the first name that no chosen flow has, and that must not be the first.
    fn put_in_order(&mut self, names: &[String]) -> Result<()> {
        for name in names {
            match self.flows.iter().position(|flow| flow.name == *name) {
                Some(at) if at < self.ordered => {}
                Some(at) => {
                    self.flows[self.ordered..=at].rotate_right(1);
                    self.ordered += 1;
                }
                None => {
                    let message = format!("`flowsOrder` names {}, which is not among the chosen flows", quoted(name));
                    let hint = "it takes a flow's `name`, or else its file's without the extension";
                    if self.ordered == 0 && self.flows.iter().any(|flow| names.contains(&flow.name)) {
                        return Err(Error::invalid(message).with_hint(hint));
                    }
                    self.warnings.push(format!("{message}, so the order ends there; {hint}"));
                    break;
                }
            }
        }
        Ok(())
    }

    /// The ordered flows stay together, in the first shard.
    fn keep_shard(&mut self, number: usize, count: usize) -> Result<()> {
        if !(1..=count).contains(&number) {
            return Err(Error::invalid(format!("there is no shard {number} of {count}; they count from 1")));
        }
        for (at, flow) in std::mem::take(&mut self.flows).into_iter().enumerate() {
            if at.saturating_sub(self.ordered.saturating_sub(1)) % count == number - 1 {
                self.flows.push(flow);
            } else {
                self.left_out.push(LeftOut {
                    file: flow.path,
                    reason: "in another shard".to_owned(),
                    skipped_on: None,
                });
            }
        }
        self.ordered = if number == 1 { self.ordered } else { 0 };
        self.shard_index = Some(number - 1);
        Ok(())
    }
}
