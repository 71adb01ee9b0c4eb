//! Listing and searching a build's code.

mod classes;
mod search;
mod uses;

use android_ctl_core::Result;
use android_ctl_support::text::regex;
use regex::Regex;

pub use self::{
    classes::{DexClass, DexClasses},
    search::{CodeKind, CodeMatch, DexSearch},
};

/// What contains `text`, in any letter case.
pub(crate) fn containing(text: Option<&str>) -> Result<Regex> {
    Ok(regex(&::regex::escape(text.unwrap_or_default()), true)?)
}
