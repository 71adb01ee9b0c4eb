//! The risk of a caller's own shell command. Only what is known to be harmless is less than destructive.

mod android;
mod programs;
mod syntax;
#[cfg(test)]
mod tests;

use self::syntax::{Part, Word};
use crate::types::Risk;

/// How deeply wrappers such as `sh -c` and `timeout` may be nested.
const DEEPEST: usize = 4;
const ROOT_PROGRAMS: [&str; 4] = ["su", "magisk", "ksud", "apd"];

/// The risk, and the script to run in the caller's place.
///
/// mksh runs code in places where the parser sees none. So a script that is less than destructive is written anew from
/// the literal words that were judged, and the caller's own text never runs.
pub(crate) fn classify(script: &str) -> (Risk, String) {
    match judge(script, 0) {
        Some((risk, rebuilt)) if risk < Risk::Destructive => (risk, rebuilt),
        _ if mentions_su(script) => (Risk::Root, script.to_owned()),
        _ => (Risk::Destructive, script.to_owned()),
    }
}

/// The script may not have parsed, so any word counts. A name that is computed cannot be seen.
fn mentions_su(script: &str) -> bool {
    let unquoted = script.replace(['\'', '"', '\\'], "");
    unquoted.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).any(|word| ROOT_PROGRAMS.contains(&word))
}

fn judge(script: &str, depth: usize) -> Option<(Risk, String)> {
    let mut worst = Risk::Read;
    let mut rebuilt = Vec::new();
    for part in syntax::parse(script)? {
        match part {
            Part::Syntax(text) => rebuilt.push(text.to_owned()),
            Part::Input(file) => {
                if file.has_wildcard() || !programs::is_safe_to_open(&file) {
                    return None;
                }
                rebuilt.push(format!("<{}", file.quoted()?));
            }
            Part::Command(words) => {
                let (risk, text) = judge_command(&words, depth)?;
                worst = worst.max(risk);
                rebuilt.push(text);
            }
        }
    }
    Some((worst, rebuilt.join(" ")))
}

fn judge_command(words: &[Word], depth: usize) -> Option<(Risk, String)> {
    let (name, arguments) = words.split_first().filter(|(name, _)| !name.has_wildcard() && depth <= DEEPEST)?;
    let name = name.text.strip_prefix("/system/bin/").unwrap_or(&name.text);
    let texts: Vec<_> = arguments.iter().map(|word| word.text.as_str()).collect();
    let quoted = |words: &[Word]| Some(words.iter().map(Word::quoted).collect::<Option<Vec<_>>>()?.join(" "));
    let wrapper_words = match (name, texts.as_slice()) {
        ("sh", ["-c", script]) if !arguments[1].has_wildcard() => {
            let (risk, inner) = judge(script, depth + 1)?;
            return Some((risk, format!("sh -c {}", shlex::try_quote(&inner).ok()?)));
        }
        ("toybox", [_, ..]) => 1,
        ("timeout", [limit, _, ..])
            if limit.trim_end_matches(['s', 'm']).parse::<f32>().is_ok_and(|limit| limit > 0.0) =>
        {
            2
        }
        ("run-as", [package, _, ..]) if crate::android::activity::check_package(package).is_ok() => 2,
        // A wildcard can stand for a file whose name is an option.
        _ if arguments.iter().any(Word::has_wildcard) && !programs::takes_anything(name) => return None,
        _ if !arguments.iter().all(programs::is_safe_to_open) => return None,
        _ => return Some((programs::risk(name, &texts).or_else(|| android::risk(name, &texts))?, quoted(words)?)),
    };
    let (risk, inner) = judge_command(&words[wrapper_words..], depth + 1)?;
    Some((risk, format!("{} {inner}", quoted(&words[..wrapper_words])?)))
}
