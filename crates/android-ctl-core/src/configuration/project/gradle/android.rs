//! What the `android` block says about ids, and the id that each variant gets from it.

use std::collections::BTreeMap;

use super::{
    build_logic::is_a_copy,
    script::{EXT, Statement, UNKNOWN},
    values::Values,
};
use crate::configuration::project::{
    Candidate,
    tokens::Token::{self, Mark, Word},
    variant::{BUILD_TYPES, Variant},
};

pub(super) const MOST_VARIANTS: usize = 20_000;
pub(super) const MOST_DIMENSIONS: usize = 8;

/// `defaultConfig`, a flavor or a build type.
#[derive(Default, Clone)]
struct Section<'a> {
    id: Option<&'a Statement>,
    suffix: Option<&'a Statement>,
    dimension: Option<&'a Statement>,
    is_default: bool,
}

#[derive(Default)]
pub(super) struct Android<'a> {
    defaults: Section<'a>,
    namespace: Option<&'a Statement>,
    dimensions: Vec<&'a Token>,
    flavors: BTreeMap<&'a str, Section<'a>>,
    build_types: BTreeMap<&'a str, Section<'a>>,
    /// Something that may change the id of any variant.
    obstacle: Option<&'a Statement>,
    /// A variable can stand for any build type or flavor.
    variables: Vec<&'a str>,
}

type Flavor<'a> = (&'a str, &'a Section<'a>);

impl<'a> Android<'a> {
    pub(super) fn read(script: &'a [Statement]) -> Self {
        let mut android = Self::default();
        android.build_types.extend(BUILD_TYPES.map(|name| (name, Section::default())));
        for statement in script {
            android.take(statement);
        }
        android
    }

    pub(super) fn has_application_id(&self) -> bool {
        self.flavors.values().chain([&self.defaults]).any(|section| section.id.is_some())
    }

    fn take(&mut self, statement: &'a Statement) {
        let names = statement.names();
        let is_named = |name: &str, rest: &[&str]| {
            let is_element = !rest.is_empty() || statement.value == [Mark('{')] || statement.value.is_empty();
            is_element && ![UNKNOWN, EXT].contains(&name)
        };
        if let [.., EXT, name] = names[..] {
            self.variables.push(name);
        }
        match &names[..] {
            [.., "applicationId" | "set"] if is_a_copy(&statement.value) => {}
            ["android", _, name, ..] if self.variables.contains(name) && sets_id(&names) => {
                self.obstacle = Some(statement)
            }
            [.., "android", "namespace"] | ["android", .., UNKNOWN, "namespace"] => self.namespace = Some(statement),
            ["android", "flavorDimensions", ..] | ["android", "defaultConfig", "flavorDimensions", ..] => {
                self.dimensions.extend(&statement.value);
            }
            ["android", "defaultConfig", rest @ ..] => self.defaults.take(rest, statement),
            ["android", kind @ ("productFlavors" | "buildTypes"), name, rest @ ..] if is_named(name, rest) => {
                let sections = if *kind == "buildTypes" { &mut self.build_types } else { &mut self.flavors };
                if rest == ["initWith"] {
                    let model = statement.value.iter().rev().find_map(Token::name).and_then(|it| sections.get(it));
                    let unknown = Section { suffix: Some(statement), ..Section::default() };
                    sections.insert(name, Section { is_default: false, ..model.cloned().unwrap_or(unknown) });
                }
                sections.entry(name).or_default().take(rest, statement);
            }
            _ if sets_id(&names) => self.obstacle = Some(statement),
            _ => {}
        }
    }

    /// For an app whose id is set where it cannot be read, so that no variant's is known.
    pub(super) fn unknown_variants(&self, candidate: Candidate) -> Vec<Variant> {
        let variant =
            |name: &&str| Variant { flavors: Vec::new(), build_type: name.to_string(), candidate: candidate.clone() };
        self.build_types.keys().map(variant).collect()
    }

    /// `None` when there are too many. `fallback` is the id to use when the block gives none.
    pub(super) fn variants(&self, values: &Values, fallback: &Candidate) -> Option<Vec<Variant>> {
        let (dimensions, obstacle) = self.flavors_by_dimension(values);
        let count = dimensions.iter().try_fold(self.build_types.len(), |count, it| count.checked_mul(it.len()))?;
        if count > MOST_VARIANTS || dimensions.len() > MOST_DIMENSIONS {
            return None;
        }
        let combinations = combine(&dimensions);
        let mut variants = Vec::new();
        for (combination, (build_type, section)) in
            combinations.iter().flat_map(|combination| self.build_types.iter().map(move |it| (combination, it)))
        {
            let found = self.obstacle.or(obstacle).map_or_else(|| self.id(combination, section, values, fallback), Err);
            let mut variant = Variant {
                flavors: combination.iter().map(|(name, flavor)| (name.to_string(), flavor.is_default)).collect(),
                build_type: build_type.to_string(),
                candidate: found.unwrap_or_else(|unclear| candidate_at(unclear, None, fallback)),
            };
            variant.candidate.variant = Some(variant.name());
            variants.push(variant);
        }
        Some(variants)
    }

    /// In the order of priority. With several dimensions, also a flavor's dimension that has no place in that order.
    fn flavors_by_dimension(&self, values: &Values) -> (Vec<Vec<Flavor<'_>>>, Option<&'a Statement>) {
        let order: Vec<_> = self.dimensions.iter().filter_map(|it| values.text(std::slice::from_ref(it))).collect();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        let mut unplaced = Vec::new();
        for (name, flavor) in &self.flavors {
            let dimension = flavor.dimension.and_then(|statement| values.text(&statement.value));
            let rank = order.iter().position(|declared| Some(declared) == dimension.as_ref());
            unplaced.extend(flavor.dimension.filter(|_| rank.is_none()));
            groups.entry(rank.unwrap_or(0)).or_default().push((*name, flavor));
        }
        let differ = groups.len() > 1 || unplaced.windows(2).any(|pair| pair[0].value != pair[1].value);
        (groups.into_values().collect(), unplaced.first().copied().filter(|_| differ))
    }

    /// The error is the statement that is not understood.
    fn id(
        &self,
        combination: &[Flavor<'a>],
        build_type: &Section<'a>,
        values: &Values,
        fallback: &Candidate,
    ) -> Result<Candidate, &'a Statement> {
        let text = |statement: &'a Statement| match &statement.value[..] {
            _ if statement.names().iter().any(|name| [UNKNOWN, "initWith"].contains(name)) => Err(statement),
            [Word(word)] if word == "null" => Ok(String::new()),
            value => values.text(value).ok_or(statement),
        };
        let flavors = || combination.iter().map(|(_, flavor)| *flavor);
        let mut found = match flavors().find_map(|flavor| flavor.id).or(self.defaults.id).or(self.namespace) {
            Some(statement) => candidate_at(statement, Some(text(statement)?), fallback),
            None => fallback.clone(),
        };
        for statement in [&self.defaults].into_iter().chain(flavors()).chain([build_type]).filter_map(|it| it.suffix) {
            let suffix = text(statement)?;
            let dot = if suffix.is_empty() || suffix.starts_with('.') { "" } else { "." };
            found.package = found.package.map(|package| package + dot + &suffix);
        }
        Ok(found)
    }
}

/// Every way to choose one flavor from each dimension.
fn combine<'a>(dimensions: &[Vec<Flavor<'a>>]) -> Vec<Vec<Flavor<'a>>> {
    let mut combinations: Vec<Vec<Flavor>> = vec![Vec::new()];
    for flavors in dimensions {
        combinations = combinations
            .iter()
            .flat_map(|combination| flavors.iter().map(move |flavor| [&combination[..], &[*flavor]].concat()))
            .collect();
    }
    combinations
}

impl<'a> Section<'a> {
    fn take(&mut self, names: &[&str], statement: &'a Statement) {
        match names {
            ["dimension" | "setDimension"] => self.dimension = Some(statement),
            ["isDefault" | "getIsDefault" | "setIsDefault", ..] => {
                self.is_default = statement.value.contains(&Word("true".into()));
            }
            [.., "applicationId" | "setApplicationId"] if sets_id(names) => self.id = Some(statement),
            _ if sets_id(names) => self.suffix = Some(statement),
            _ => {}
        }
    }
}

/// Not true of a variable or a map's entry that merely has such a name.
fn sets_id(names: &[&str]) -> bool {
    let names = names.strip_suffix(&["set"]).unwrap_or(names);
    matches!(names, [.., "applicationId" | "applicationIdSuffix" | "setApplicationId" | "setApplicationIdSuffix"])
        && !matches!(names, [.., EXT, _] | [EXT, ..])
        && !names.iter().any(|name| ["manifestPlaceholders", "arguments"].contains(name))
}

/// For a statement of a script further up.
pub(super) fn sets_the_id_of_modules(statement: &Statement) -> bool {
    let names = statement.names();
    // `project(":app") { … }` and `configure(apps) { … }` are blocks of unknown effect.
    matches!(names[..], ["subprojects" | "allprojects" | "configure" | UNKNOWN, ..])
        && sets_id(&names)
        && !is_a_copy(&statement.value)
}

fn candidate_at(statement: &Statement, package: Option<String>, fallback: &Candidate) -> Candidate {
    Candidate::new(fallback.kind, &statement.file, Some(statement.line), package)
}
