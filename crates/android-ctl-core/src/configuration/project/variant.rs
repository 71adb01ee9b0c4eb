//! Which of an app's variants a name means.

use std::collections::BTreeSet;

use android_ctl_support::text::{excerpt, shown, word};

use super::{Candidate, MOST_LISTED};
use crate::types::{Code, Error, Result};

pub(super) const BUILD_TYPES: [&str; 2] = ["debug", "release"];

pub(super) struct Variant {
    /// One of each dimension, and whether it is marked as the default.
    pub(super) flavors: Vec<(String, bool)>,
    pub(super) build_type: String,
    pub(super) candidate: Candidate,
}

impl Variant {
    /// For an app whose id is the same in every build.
    pub(super) fn each_build_type(candidate: Candidate) -> Vec<Self> {
        BUILD_TYPES.map(|name| Self { flavors: vec![], build_type: name.into(), candidate: candidate.clone() }).into()
    }

    /// Such as `freeDebug`.
    pub(super) fn name(&self) -> String {
        let mut name = String::new();
        for part in self.flavors.iter().map(|(flavor, _)| flavor).chain([&self.build_type]) {
            let start = name.len();
            name += part;
            if let Some(initial) = name.get_mut(start..=start).filter(|_| start > 0) {
                initial.make_ascii_uppercase();
            }
        }
        name
    }

    fn matches(&self, request: &str) -> bool {
        let flavors = request.strip_suffix(&self.build_type.to_lowercase());
        flavors
            .or((self.build_type == "debug").then_some(request))
            .is_some_and(|rest| is_made_of_flavors(rest, &self.flavors))
    }
}

/// Whether `request` is some of the flavors' names, in order.
fn is_made_of_flavors(request: &str, flavors: &[(String, bool)]) -> bool {
    let [(first, _), later @ ..] = flavors else { return request.is_empty() };
    request.strip_prefix(&first.to_lowercase()).is_some_and(|rest| is_made_of_flavors(rest, later))
        || is_made_of_flavors(request, later)
}

/// The variants that `request` could mean, with those of one app that share their id merged.
pub(super) fn select(apps: &[Vec<Variant>], request: Option<&str>) -> Result<Vec<Candidate>> {
    let lowered = request.unwrap_or_default().to_lowercase();
    let selected: Vec<_> = apps.iter().flat_map(|variants| select_in(variants, &lowered)).collect();
    let Some(request) = request.filter(|_| selected.is_empty() && !apps.is_empty()) else { return Ok(selected) };
    let names: BTreeSet<_> = apps.iter().flatten().map(Variant::name).collect();
    let names: Vec<_> = names.iter().take(MOST_LISTED).map(|name| word(name)).collect();
    let source = apps.iter().flatten().next().map(|first| shown(&first.candidate.file));
    Err(Error::new(Code::NotFound, format!("no variant {} in {}", excerpt(request), source.unwrap_or_default()))
        .with_hint(format!("choose one of {}, or {}", names.join(", "), super::SET_PACKAGE)))
}

fn select_in(variants: &[Variant], request: &str) -> Vec<Candidate> {
    let mut matching: Vec<_> = variants.iter().filter(|variant| variant.matches(request)).collect();
    for dimension in 0..matching.first().map_or(0, |first| first.flavors.len()) {
        let is_default = |variant: &&Variant| matches!(variant.flavors.get(dimension), Some((_, true)));
        if matching.iter().any(is_default) {
            matching.retain(is_default);
        }
    }
    match &matching[..] {
        [first, _, ..] if matching.iter().all(|other| other.candidate.package == first.candidate.package) => {
            vec![Candidate { variant: Some(first.build_type.clone()), ..first.candidate.clone() }]
        }
        _ => matching.iter().map(|variant| variant.candidate.clone()).collect(),
    }
}
