//! The `android.package` of an Expo project.

use std::path::Path;

use android_ctl_support::text::excerpt;
use serde_json::Value;

use super::{
    Candidate, files,
    tokens::{Language, Token, tokens},
};
use crate::{configuration::root::EXPO_SCRIPTS, types::Result};

/// A config script takes precedence over the JSON file, because Expo passes it that file's content to change.
pub(super) fn app(folder: &Path) -> Result<Option<Candidate>> {
    if let Some(script) = files::first_in(folder, EXPO_SCRIPTS)
        && let Some(found) = in_script(&script, &files::read(&script)?)
    {
        return Ok(Some(found));
    }
    let Some(file) = files::first_in(folder, ["app.config.json", "app.json"]) else { return Ok(None) };
    let text = files::read(&file)?;
    // Other tools use this file name too, and their files are not ours to judge.
    if !text.contains("\"android\"") {
        return Ok(None);
    }
    let config: Value = serde_json::from_str(&text)
        .map_err(|cause| files::refusal(&file, &format!("is not JSON: {}", excerpt(&cause.to_string()))))?;
    let package = config.get("expo").unwrap_or(&config).pointer("/android/package");
    Ok(package.map(|package| Candidate::new("expo", &file, None, package.as_str().map(str::to_owned))))
}

/// Only `android: { package: "literal" }` is understood, and only when nothing else sets a `package`.
fn in_script(file: &Path, text: &str) -> Option<Candidate> {
    let (tokens, lines): (Vec<_>, Vec<_>) =
        tokens(text, Language::JavaScript).into_iter().filter(|(token, _)| *token != Token::Newline).unzip();
    // For each open object or list, whether it is the one named `android`.
    let mut open = Vec::new();
    // The depth is that of the innermost open object around the package.
    let mut found = None;
    let mut spread = None;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        depth = depth.min(open.len());
        // A spread replaces what came before it in its object. Expo's own `config` holds what the JSON file says.
        if let [Token::Mark('.'), Token::Mark('.'), Token::Mark('.'), source, ..] = &tokens[index..] {
            let may_set_it = open.last() == Some(&true) && source.name() != Some("config");
            if found.is_some() && depth == open.len() {
                found = Some(Candidate::new("expo", file, Some(lines[index]), None));
            } else if may_set_it {
                spread = Some(Candidate::new("expo", file, Some(lines[index]), None));
            }
        }
        let package = match (token.name(), &tokens[index + 1..]) {
            (Some("package"), [Token::Mark(':'), Token::Text(package), Token::Mark(',' | '}'), ..]) => Some(package),
            (Some("package"), [Token::Mark(':' | '=' | '+' | '?' | '|'), ..]) => None,
            _ => {
                match token {
                    Token::Mark('{' | '[') => open
                        .push(matches!(&tokens[..index], [.., key, Token::Mark(':')] if key.name() == Some("android"))),
                    Token::Mark('}' | ']') => _ = open.pop(),
                    _ => {}
                }
                continue;
            }
        };
        let package = package.filter(|text| found.is_none() && open.last() == Some(&true) && !text.contains('$'));
        found = Some(Candidate::new("expo", file, Some(lines[index]), package.cloned()));
        depth = open.len();
    }
    found.or(spread)
}
