//! Rules that name operations or categories. Each can only take something away.

use android_ctl_support::text::{closest, excerpt};

use crate::types::{Category, Error, Info, Result};

#[derive(Debug, Clone, Default)]
pub(super) struct Rules {
    /// An operation must be in every one of these lists.
    pub(super) allow: Vec<Vec<String>>,
    pub(super) deny: Vec<String>,
    pub(super) ask: Vec<String>,
}

pub(crate) fn normalized(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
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
    pub(super) fn check_names(
        &self,
        operations: impl Iterator<Item = Info>,
        is_excused: impl Fn(&str, bool) -> bool,
    ) -> Result<()> {
        let mut names = self.allow.iter().flatten().chain(&self.deny).chain(&self.ask).peekable();
        // Every call by name comes here, and listing the names would take longer than a small one does.
        if names.peek().is_none() {
            return Ok(());
        }
        let operations = operations.map(|info| info.name.to_owned());
        let known: Vec<_> = operations.chain(Category::ALL.map(|category| category.to_string())).collect();
        let is_near_miss = |name: &str| known.iter().any(|other| strsim::damerau_levenshtein(other, name) <= 2);
        let Some(name) = names.find(|name| !known.contains(name) && !is_excused(name, is_near_miss(name))) else {
            return Ok(());
        };
        let likely = closest(name, known.iter().map(String::as_str));
        let likely = likely.map(|likely| format!("did you mean {likely}? ")).unwrap_or_default();
        Err(Error::invalid(format!("{} is neither an operation nor a category", excerpt(name)))
            .with_hint(format!("{likely}`android-ctl config show` says which rule has it")))
    }
}
