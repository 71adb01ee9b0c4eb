//! A list that is cut to a limit, and says so.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Report, render};

const DEFAULT_LIMIT: u32 = 200;

/// Some or all of the things that matched.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Listing<T> {
    /// As many as the limit allows.
    pub items: Vec<T>,
    /// How many there are.
    pub total: usize,
}

impl<T> Listing<T> {
    pub(crate) fn first(all: impl IntoIterator<Item = T>, limit: Option<u32>) -> Self {
        let mut all = all.into_iter();
        let items: Vec<_> = all.by_ref().take(limit.unwrap_or(DEFAULT_LIMIT) as usize).collect();
        Self { total: items.len() + all.count(), items }
    }

    /// For a list that is short by nature.
    pub(crate) fn all(items: Vec<T>) -> Self {
        Self { total: items.len(), items }
    }
}

impl<T: Serialize + JsonSchema + Send + 'static> Report for Listing<T> {
    fn text(&self) -> String {
        match self.total - self.items.len() {
            0 => render::lines(&self.items),
            more => format!("{}\n{more} more: narrow the search, or raise `limit`", render::lines(&self.items)),
        }
    }
}
