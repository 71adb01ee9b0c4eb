//! Rules that name operations or categories. Each can only take something away.

use crate::{
    Error, Result,
    catalog::{Catalog, Info},
    text::{closest, excerpt},
};

#[derive(Debug, Clone, Default)]
pub(super) struct Rules {
    /// An operation must be in every one of these lists.
    pub(super) allow: Vec<Vec<String>>,
    pub(super) deny: Vec<String>,
    pub(super) ask: Vec<String>,
}

pub(super) fn tidied(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    names.into_iter().map(|name| name.as_ref().trim().to_lowercase().replace('-', "_")).collect()
}

fn means(name: &str, operation: Info) -> bool {
    name == operation.name || name == operation.category.to_string()
}

fn names(list: &[String], operation: Info) -> bool {
    list.iter().any(|name| means(name, operation))
}

impl Rules {
    pub(super) fn bars(&self, operation: Info) -> bool {
        !operation.is_beyond_rules()
            && (names(&self.deny, operation) || !self.allow.iter().all(|list| names(list, operation)))
    }

    pub(super) fn raises(&self, operation: Info) -> bool {
        !operation.is_beyond_rules() && names(&self.ask, operation)
    }

    /// A misspelt name would leave its author believing in a rule that does nothing.
    pub(super) fn check_names(&self, catalog: &Catalog) -> Result<()> {
        let is_known = |name: &&String| catalog.entries().iter().any(|entry| means(name, entry.info));
        let Some(name) = self.allow.iter().flatten().chain(&self.deny).chain(&self.ask).find(|name| !is_known(name))
        else {
            return Ok(());
        };
        let known =
            catalog.entries().iter().flat_map(|entry| [entry.info.name.into(), entry.info.category.to_string()]);
        let known: Vec<String> = known.collect();
        let likely = closest(name, known.iter().map(String::as_str));
        let likely = likely.map(|likely| format!("did you mean {likely}? ")).unwrap_or_default();
        Err(Error::invalid(format!("{} is neither an operation nor a category", excerpt(name)))
            .with_hint(format!("{likely}`android-ctl config show` says which rule has it")))
    }
}
