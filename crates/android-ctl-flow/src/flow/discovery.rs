//! Finding the flows in a folder, and choosing among them by tag.

use std::{
    fs,
    path::{Path, PathBuf},
};

use android_ctl_core::{Error, Result, catalog::Catalog};
use android_ctl_support::text::shown;

use super::{
    Flow, Variables,
    load::{LoadError, error_listing},
};

/// The flow files that `path` stands for: the path itself, or the YAML files of a folder in the order of their names.
///
/// Subfolders hold sub-flows, so they are not searched. Hidden files and Maestro's `config.yaml` are left out. A folder
/// with no flows is an error.
pub fn find_flows(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).map_err(|cause| Error::io("read", path, &cause))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|file| is_flow_file(file)).collect();
    if files.is_empty() {
        return Err(Error::invalid(format!("the folder {} has no flows", shown(path))));
    }
    files.sort();
    Ok(files)
}

fn is_flow_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"));
    file.is_file() && stem.is_some_and(|stem| stem != "config" && !stem.starts_with('.'))
}

/// Chooses flows by the tags in their headers, in any letter case. The default chooses every flow.
#[derive(Debug, Clone, Default)]
pub struct TagFilter {
    included: Vec<String>,
    excluded: Vec<String>,
}

impl TagFilter {
    /// Chooses only the flows that have one of these tags. An empty list changes nothing.
    #[must_use]
    pub fn include(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.included.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Leaves out the flows that have one of these tags, even if they are included.
    #[must_use]
    pub fn exclude(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.excluded.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Whether a flow with these tags is chosen.
    pub fn matches(&self, tags: &[String]) -> bool {
        let has = |wanted: &String| tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted.trim()));
        (self.included.is_empty() || self.included.iter().any(has)) && !self.excluded.iter().any(has)
    }
}

impl Flow {
    /// Loads the flows among `files` that `filter` chooses.
    ///
    /// The error lists every wrong line of every chosen flow. A flow that is left out may be wrong, as long as its tags
    /// can be read. It is also an error if no flow is chosen.
    ///
    /// ```no_run
    /// # use android_ctl_flow::{Flow, TagFilter, Variables, catalog, find_flows};
    /// let filter = TagFilter::default().include(["smoke"]).exclude(["ios"]);
    /// let flows = Flow::load_all(&find_flows("flows")?, &filter, &catalog(), &Variables::from_environment())?;
    /// # Ok::<_, android_ctl_core::Error>(())
    /// ```
    pub fn load_all(
        files: &[PathBuf],
        filter: &TagFilter,
        catalog: &Catalog,
        variables: &Variables,
    ) -> Result<Vec<Self>> {
        let mut flows = Vec::new();
        let mut all_faults = Vec::new();
        for file in files {
            match Self::read(file, catalog, variables) {
                Ok(flow) if filter.matches(flow.tags()) => flows.push(flow),
                Ok(_) => {}
                Err(LoadError::Invalid { tags: Some(tags), .. }) if !filter.matches(&tags) => {}
                Err(LoadError::Invalid { faults, .. }) => all_faults.extend(faults),
                Err(LoadError::Unreadable(message)) => all_faults.push(message),
            }
        }
        if !all_faults.is_empty() {
            return Err(error_listing(&all_faults));
        }
        if flows.is_empty() {
            return Err(Error::invalid("the tags leave no flow to run"));
        }
        Ok(flows)
    }
}
