//! The patterns of a workspace's `flows`, which are Java's globs.

use regex::Regex;

/// It matches a whole path whose parts are joined by `/`. `None` if a bracket is not closed.
///
/// Unlike in a shell, `**` matches any text, so `**/a` needs a folder before `a`, and `**.yaml` does not.
pub(super) fn to_regex(glob: &str) -> Option<Regex> {
    let mut pattern = String::from("(?s)^");
    let mut rest = glob.trim_start_matches("./").chars().peekable();
    let mut is_in_braces = false;
    while let Some(c) = rest.next() {
        match c {
            '*' if rest.next_if_eq(&'*').is_some() => pattern += ".*",
            '*' => pattern += "[^/]*",
            '?' => pattern += "[^/]",
            '{' | '}' if is_in_braces == (c == '}') => {
                is_in_braces = !is_in_braces;
                pattern += if is_in_braces { "(?:" } else { ")" };
            }
            ',' if is_in_braces => pattern += "|",
            '[' => {
                pattern += if rest.next_if_eq(&'!').is_some() { "[^/" } else { "[" };
                while let Some(member) = rest.next_if(|member| *member != ']') {
                    pattern += &if member == '-' { "-".to_owned() } else { escaped(member) };
                }
                pattern.push(rest.next()?);
            }
            '\\' => pattern += &escaped(rest.next()?),
            _ => pattern += &escaped(c),
        }
    }
    Regex::new(&(pattern + "$")).ok()
}

fn escaped(c: char) -> String {
    regex::escape(&c.to_string())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn globs_mean_what_they_do_in_java() {
        let paths = ["a.yaml", "b.yml", "1-x/a.yaml", "1-x/y/c.yaml"];
        for (glob, expected) in [
            ("*", "a.yaml b.yml"),
            ("**", "a.yaml b.yml 1-x/a.yaml 1-x/y/c.yaml"),
            ("**/a.yaml", "1-x/a.yaml"),
            ("**.yaml", "a.yaml 1-x/a.yaml 1-x/y/c.yaml"),
            ("./*-*/*", "1-x/a.yaml"),
            ("[!a].{yaml,yml}", "b.yml"),
            ("[0-9]-?/y/**", "1-x/y/c.yaml"),
        ] {
            let regex = to_regex(glob).unwrap();
            assert_eq!(Vec::from_iter(paths.into_iter().filter(|path| regex.is_match(path))).join(" "), expected);
        }
        assert!(["{a", "[a", "a\\"].iter().all(|glob| to_regex(glob).is_none()));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_escaped_name_matches_only_itself(name in r"[a*?{},\[\]!^$.|()é\\-]{1,12}") {
            let regex = to_regex(&name.chars().flat_map(|c| ['\\', c]).collect::<String>()).unwrap();
            prop_assert!(regex.is_match(&name) && !regex.is_match(&(name + "a")));
        }
    }
}
