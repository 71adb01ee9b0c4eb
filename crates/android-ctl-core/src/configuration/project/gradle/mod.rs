//! A Gradle application module, in Groovy or Kotlin, as far as it can be read without running it.

mod android;
mod build_logic;
mod script;
mod values;

use std::path::{Path, PathBuf};

use self::{
    android::{Android, MOST_DIMENSIONS, MOST_VARIANTS},
    build_logic::BuildLogic,
    script::{Statement, UNKNOWN},
    values::Values,
};
use super::{Candidate, files, manifest, tokens::Token, variant::Variant};
use crate::types::Result;

const MOST_APPLIED: usize = 100;
const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

pub(super) fn script_in(folder: &Path) -> Option<PathBuf> {
    files::first_in(folder, ["build.gradle", "build.gradle.kts"])
}

/// The variants of the module in `folder`, if it is an application.
pub(super) fn app(root: &Path, folder: &Path) -> Result<Option<Vec<Variant>>> {
    let Some(file) = script_in(folder) else { return Ok(None) };
    // Most modules are libraries, and a flaw in one should not hide the app.
    if !files::read(&file)?.to_ascii_lowercase().contains("application") {
        return Ok(None);
    }
    let script = with_applied_scripts(root, folder)?;
    let android = Android::read(&script);
    // A project's own plugin can have any name, but only an application has an id.
    if !applies(&script, "androidapplication") && (!android.has_application_id() || applies(&script, "androidlibrary"))
    {
        return Ok(None);
    }
    if is_left_out(root, folder)? {
        return Ok(None);
    }
    let logic = BuildLogic::read(build_root(root, folder))?;
    let mut values = Values::of_constants(logic.constants());
    let mut set_elsewhere = logic.where_id_is_set(&script).map(|(file, line)| (file.to_owned(), line));
    let above: Vec<_> = folder.ancestors().skip(1).take_while(|above| above.starts_with(root)).collect();
    for above in above.into_iter().rev() {
        let outer = with_applied_scripts(root, above)?;
        let for_modules = outer.iter().find(|statement| android::sets_the_id_of_modules(statement));
        set_elsewhere = set_elsewhere.or(for_modules.map(|statement| (statement.file.to_path_buf(), statement.line)));
        values.add(above, &outer)?;
    }
    values.add(folder, &script)?;

    let is_flutter =
        folder.ancestors().take(3).any(|it| it.ends_with("android") && it.with_file_name("pubspec.yaml").is_file());
    let kind = if is_flutter { "flutter" } else { "gradle" };
    if let Some((file, line)) = set_elsewhere {
        return Ok(Some(android.unknown_variants(Candidate::new(kind, &file, Some(line), None))));
    }
    let fallback = Candidate { kind, ..manifest::app(folder)?.unwrap_or(Candidate::new(kind, &file, None, None)) };
    let too_many = format!("has more than the limit of {MOST_VARIANTS} variants or {MOST_DIMENSIONS} dimensions");
    android.variants(&values, &fallback).map(Some).ok_or_else(|| files::refusal(&file, &too_many))
}

/// Whether a plugin's id or alias holds `plugin`, whatever the punctuation and letter case.
fn applies(script: &[Statement], plugin: &str) -> bool {
    script.iter().filter(|it| matches!(it.names()[..], ["plugins" | "apply", ..] | [UNKNOWN, "apply"])).any(|it| {
        let words = it.names().into_iter().chain(it.value.iter().filter_map(Token::name));
        let letters = words.collect::<String>().replace(|c: char| !c.is_ascii_alphabetic(), "").to_lowercase();
        letters.contains(plugin) && !letters.ends_with("applyfalse")
    })
}

/// The folder's script, with each `apply from: "file"` replaced by that file's statements.
fn with_applied_scripts(root: &Path, folder: &Path) -> Result<Vec<Statement>> {
    let Some(file) = script_in(folder) else { return Ok(Vec::new()) };
    let mut statements = Vec::new();
    let mut applied = 0;
    let mut ahead = script::read(&file)?;
    ahead.reverse();
    while let Some(statement) = ahead.pop() {
        let Some(other) = applied_script(&statement, root, folder) else {
            statements.push(statement);
            continue;
        };
        applied += 1;
        if applied > MOST_APPLIED {
            return Err(files::refusal(&file, &format!("applies more than the limit of {MOST_APPLIED} scripts")));
        }
        // What is applied under a condition holds under that condition.
        let outside = &statement.path[..statement.path.len() - 1];
        let inner = script::read(&other)?.into_iter().rev();
        ahead.extend(inner.map(|it| Statement { path: [outside, &it.path].concat(), ..it }));
        script::check_length(&file, &statements)?;
        script::check_length(&file, &ahead)?;
    }
    Ok(statements)
}

/// Whether the build's settings list its modules one by one, and the one in `folder` is not among them.
fn is_left_out(root: &Path, folder: &Path) -> Result<bool> {
    let build_root = build_root(root, folder);
    let Some(file) = files::first_in(build_root, SETTINGS).filter(|_| build_root != folder) else { return Ok(false) };
    let settings = script::read(&file)?;
    let includes: Vec<_> = settings.iter().filter(|it| it.names().last() == Some(&"include")).collect();
    let is_literal = |token: &Token| match token {
        Token::Text(text) => !text.contains('$'),
        other => matches!(other, Token::Mark(_)),
    };
    let is_a_list = includes.iter().all(|it| it.path.len() == 1 && it.value.iter().all(is_literal))
        && !settings.iter().any(|it| it.value.iter().any(|token| token.name() == Some("from")));
    let texts = settings.iter().flat_map(|it| &it.value).filter_map(Token::name);
    let mut names = texts.flat_map(|text| text.split([':', '/']));
    Ok(!includes.is_empty() && is_a_list && !names.any(|name| folder.file_name().is_some_and(|own| own == name)))
}

fn build_root<'a>(root: &'a Path, folder: &'a Path) -> &'a Path {
    let has_settings = |it: &&Path| files::first_in(it, SETTINGS).is_some();
    folder.ancestors().take_while(|above| above.starts_with(root)).find(has_settings).unwrap_or(root)
}

fn applied_script(statement: &Statement, root: &Path, folder: &Path) -> Option<PathBuf> {
    let words: Vec<_> = statement.value.iter().filter_map(Token::name).collect();
    let ([.., "apply"], ["from", how @ .., name]) = (&statement.names()[..], &words[..]) else { return None };
    let build_root = build_root(root, folder);
    let (base, name) = match name.split_once('/') {
        Some((variable, name)) if variable.starts_with('$') && variable.contains("root") => (build_root, name),
        Some((variable, name)) if variable.starts_with('$') && variable.contains("projectDir") => (folder, name),
        _ => (if how.contains(&"rootProject") { build_root } else { folder }, *name),
    };
    // Scripts of dependencies, such as React Native's, are long and set no id.
    files::first_in(base, [name]).filter(|_| !name.contains("node_modules"))
}
