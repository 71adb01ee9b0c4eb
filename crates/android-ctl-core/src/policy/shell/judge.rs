//! Judging a parsed script by its worst part.

use super::{
    android, programs,
    syntax::{self, Part, Word},
};
use crate::types::Risk;

/// How deeply wrappers such as `sh -c` and `timeout` may be nested.
const DEEPEST: usize = 4;

/// The risk and the rebuilt script, or `None` if any part is not understood.
pub(super) fn judge(script: &str, depth: usize) -> Option<(Risk, String)> {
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
