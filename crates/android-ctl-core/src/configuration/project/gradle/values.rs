//! Working out the few kinds of expression that need no Gradle: strings, variables, properties and `+`.

use std::{collections::HashMap, path::Path};

use super::script::{EXT, Statement, UNKNOWN};
use crate::{
    configuration::project::{
        files,
        tokens::{
            Language,
            Token::{self, Mark, Text, Word},
            is_word_part, tokens,
        },
    },
    types::Result,
};

/// Ends a cycle of variables.
const MOST_STEPS: u32 = 100;
const LONGEST_VALUE: usize = 1_000;
/// The words around a name that only say where to look it up, as in `project.property("id") as String`.
const LOOKUP_WORDS: &str =
    "project rootProject ext extra properties property findProperty providers gradleProperty get toString as String";

/// By name. A variable that is set twice, or under a condition, has no tokens and so no value.
#[derive(Default)]
pub(super) struct Values(HashMap<String, Vec<Token>>);

impl Values {
    pub(super) fn of_constants(constants: HashMap<String, Vec<Token>>) -> Self {
        Self(constants)
    }

    /// Adds what `folder` defines to what the folders above it did.
    pub(super) fn add(&mut self, folder: &Path, script: &[Statement]) -> Result<()> {
        if let Some(file) = files::first_in(folder, ["gradle.properties"]) {
            let text = files::read(&file)?;
            let pairs = text.lines().filter_map(|line| line.split_once(['=', ':']));
            self.0.extend(pairs.map(|(name, value)| (name.trim().to_owned(), vec![Text(value.trim().into())])));
        }
        if let Some(file) = files::first_in(folder, ["gradle/libs.versions.toml"]) {
            // A catalog that cannot be parsed matters only if the id needs it, and then the id is unknown.
            let catalog: toml_edit::DocumentMut = files::read(&file)?.parse().unwrap_or_default();
            for (name, value) in catalog.get("versions").and_then(toml_edit::Item::as_table).into_iter().flatten() {
                let name = format!("libs.versions.{}", name.replace(['-', '_'], "."));
                self.0.insert(name, value.as_str().map(|text| Text(text.into())).into_iter().collect());
            }
        }
        // Which of two values a name means depends on how it is written, and on who can see a local variable.
        for (name, value) in variables(script) {
            let is_contested = self.0.get(&name).is_some_and(|earlier| *earlier != value);
            self.0.insert(name, if is_contested { Vec::new() } else { value });
        }
        Ok(())
    }

    pub(super) fn text(&self, expression: &[Token]) -> Option<String> {
        let mut steps_left = MOST_STEPS;
        self.evaluate(expression, &mut steps_left)
    }

    fn evaluate(&self, expression: &[Token], steps: &mut u32) -> Option<String> {
        let expression = match expression {
            [Mark('('), inner @ .., Mark(')')] => inner,
            whole => whole,
        };
        let terms = expression.split(|token| *token == Mark('+')).map(|term| {
            *steps = steps.checked_sub(1)?;
            match term {
                _ if term.len() > LONGEST_VALUE => None,
                [Text(template)] if template.len() <= LONGEST_VALUE => self.interpolate(template, steps),
                [Word(_), ..] => self.evaluate(self.0.get(&referenced_name(term)?)?, steps),
                _ => None,
            }
        });
        terms.collect::<Option<String>>().filter(|text| text.len() <= LONGEST_VALUE)
    }

    /// With `$name` and `${expression}` replaced.
    fn interpolate(&self, mut template: &str, steps: &mut u32) -> Option<String> {
        let mut text = String::new();
        while let Some((before, after)) = template.split_once('$') {
            let (code, rest) = match after.strip_prefix('{') {
                Some(braced) => braced.split_once('}')?,
                None => after.split_at(after.find(|c| !is_word_part(c)).unwrap_or(after.len())),
            };
            let code: Vec<_> = tokens(code, Language::Kotlin).into_iter().map(|(token, _)| token).collect();
            text = text + before + &self.evaluate(&code, steps)?;
            template = rest;
        }
        Some(text + template)
    }
}

fn variables(script: &[Statement]) -> HashMap<String, Vec<Token>> {
    let mut found = HashMap::<String, Vec<Token>>::new();
    for statement in script {
        let (name, value) = match (&statement.names()[..], &statement.value[..]) {
            // `val id: String by project` only gives a property a local name.
            (_, [Word(delegate)] | [_, Mark('.'), Word(delegate)]) if is_lookup_word(delegate) => continue,
            ([.., EXT, name], value) if referenced_name(value).as_deref() == Some(name) => continue,
            ([.., EXT, name], [Word(call), value @ ..]) if call == "extra" && value.first() == Some(&Mark('(')) => {
                (*name, value)
            }
            ([.., EXT, name] | ["android", name @ "namespace"], value) => (*name, value),
            // Inside `android`, this sets the id and not a variable of the same name.
            ([.., "applicationId" | "applicationIdSuffix"], _) if statement.names().contains(&"android") => continue,
            ([.., name], _) if found.contains_key(*name) => (*name, &[][..]),
            ([name] | [UNKNOWN, .., name], _) => (*name, &[][..]),
            _ => continue,
        };
        let is_certain = !statement.names().contains(&UNKNOWN) && !found.contains_key(name);
        found.insert(name.to_owned(), if is_certain { value.to_vec() } else { Vec::new() });
    }
    found
}

fn is_lookup_word(word: &str) -> bool {
    LOOKUP_WORDS.split(' ').any(|lookup| lookup == word)
}

/// `id` for `rootProject.ext["id"]`, and `libs.versions.id` for `libs.versions.id.get()`.
fn referenced_name(term: &[Token]) -> Option<String> {
    let mut parts = Vec::new();
    for token in term {
        match token {
            Word(word) if is_lookup_word(word) => {}
            Word(name) | Text(name) => parts.push(name.as_str()),
            Mark('.' | '(' | ')' | '[' | ']' | '!') => {}
            _ => return None,
        }
    }
    matches!(term, [Word(_), ..]).then(|| parts.join("."))
}
