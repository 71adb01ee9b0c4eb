//! The risk of a caller's own shell command. Only what is known to be harmless is less than destructive.

#[cfg(feature = "shell-parser")]
mod android;
#[cfg(feature = "shell-parser")]
mod judge;
#[cfg(feature = "shell-parser")]
mod programs;
#[cfg(feature = "shell-parser")]
mod syntax;
#[cfg(test)]
mod tests;

use crate::types::Risk;

const ROOT_PROGRAMS: [&str; 4] = ["su", "magisk", "ksud", "apd"];

/// The risk, and the script to run in the caller's place.
///
/// mksh runs code in places where the parser sees none. So a script that is less than destructive is written anew from
/// the literal words that were judged, and the caller's own text never runs.
pub(crate) fn classify(script: &str) -> (Risk, String) {
    #[cfg(feature = "shell-parser")]
    if let Some((risk, rebuilt)) = judge::judge(script, 0)
        && risk < Risk::Destructive
    {
        return (risk, rebuilt);
    }
    let risk = if mentions_su(script) { Risk::Root } else { Risk::Destructive };
    (risk, script.to_owned())
}

/// The script may not have parsed, so any word counts. A name that is computed cannot be seen.
fn mentions_su(script: &str) -> bool {
    let unquoted = script.replace(['\'', '"', '\\'], "");
    unquoted.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).any(|word| ROOT_PROGRAMS.contains(&word))
}
