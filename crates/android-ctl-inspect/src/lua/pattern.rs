//! Trying a Lua pattern first, while counting. Lua's own matcher can backtrack for years, and cannot be interrupted.

use android_ctl_core::{Error, Result};

/// Where Lua gives up.
const DEEPEST: u32 = 200;
const CHECK_INTERVAL: u64 = 10_000;

enum Abort {
    /// Lua will raise an error at the same point.
    Malformed,
    Spent(Error),
}

type Found = Result<Option<usize>, Abort>;

struct Matcher<'a> {
    text: &'a [u8],
    /// Where each starts, and where it ends once it is closed.
    captures: Vec<(usize, Option<usize>)>,
    steps: u64,
    spend: &'a mut dyn FnMut(u64) -> Result<()>,
}

/// `start` is as Lua counts. With `repeats`, every match is looked for.
pub(super) fn rehearse(
    text: &[u8],
    pattern: &[u8],
    start: i64,
    repeats: bool,
    spend: &mut dyn FnMut(u64) -> Result<()>,
) -> Result<()> {
    let from = if start < 0 {
        text.len().saturating_sub(start.unsigned_abs() as usize)
    } else {
        (start as usize).saturating_sub(1)
    };
    let mut matcher = Matcher { text, captures: Vec::new(), steps: 0, spend };
    // To gmatch, a caret is no anchor.
    let anchored = pattern.strip_prefix(b"^").map_or(Ok(None), |rest| matcher.attempt(from, rest));
    let scanned = if repeats || !pattern.starts_with(b"^") { matcher.scan(from, pattern, repeats) } else { Ok(None) };
    match (anchored, scanned) {
        (Err(Abort::Spent(error)), _) | (_, Err(Abort::Spent(error))) => Err(error),
        _ => (matcher.spend)(matcher.steps),
    }
}

impl Matcher<'_> {
    fn count(&mut self, steps: usize) -> Result<(), Abort> {
        self.steps += steps as u64;
        if self.steps < CHECK_INTERVAL {
            Ok(())
        } else {
            (self.spend)(std::mem::take(&mut self.steps)).map_err(Abort::Spent)
        }
    }

    /// Gives the end of the last match that it looked for.
    fn scan(&mut self, mut at: usize, pattern: &[u8], repeats: bool) -> Found {
        let mut last = None;
        while at <= self.text.len() && (repeats || last.is_none()) {
            match self.attempt(at, pattern)?.filter(|end| last != Some(*end)) {
                Some(end) => (at, last) = (end, Some(end)),
                None => at += 1,
            }
        }
        Ok(last)
    }

    fn attempt(&mut self, at: usize, pattern: &[u8]) -> Found {
        self.captures.clear();
        self.matches(at, pattern, 0)
    }

    fn matches(&mut self, mut at: usize, mut pattern: &[u8], depth: u32) -> Found {
        if depth > DEEPEST {
            return Err(Abort::Malformed);
        }
        loop {
            self.count(1)?;
            let rest = self.text.get(at..).unwrap_or_default();
            let (length, after) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok(rest.is_empty().then_some(at)),
                [b'(' | b')', ..] => return self.capture(at, pattern, depth),
                [b'%', b'b', open, close, after @ ..] => (self.balanced(rest, *open, *close)?, after),
                [b'%', b'f', after @ ..] => {
                    let (set, after) =
                        split_class(after).filter(|(set, _)| set.starts_with(b"[")).ok_or(Abort::Malformed)?;
                    self.count(set.len())?;
                    let has = |at: Option<usize>| is_in(set, at.and_then(|at| self.text.get(at)).copied().unwrap_or(0));
                    ((!has(at.checked_sub(1)) && has(Some(at))).then_some(0), after)
                }
                [b'%', digit @ b'0'..=b'9', after @ ..] => {
                    let capture = digit.checked_sub(b'1').and_then(|index| self.captures.get(usize::from(index)));
                    let Some(&(start, Some(end))) = capture else { return Err(Abort::Malformed) };
                    let earlier = self.text.get(start..end);
                    self.count(earlier.map_or(0, |earlier| earlier.len() / 64))?;
                    (earlier.filter(|earlier| rest.starts_with(earlier)).map(<[u8]>::len), after)
                }
                _ => {
                    let (class, after) = split_class(pattern).ok_or(Abort::Malformed)?;
                    self.count(class.len() - 1)?;
                    let fits = rest.first().is_some_and(|byte| is_in(class, *byte));
                    match after {
                        [b'*' | b'?' | b'-', after @ ..] if !fits => (Some(0), after),
                        [b'?', after @ ..] => match self.matches(at + 1, after, depth + 1)? {
                            None => (Some(0), after),
                            found => return Ok(found),
                        },
                        [kind @ (b'*' | b'+' | b'-'), after @ ..] if fits => {
                            return self.repeated(at, class, *kind, after, depth + 1);
                        }
                        _ => (fits.then_some(1), after),
                    }
                }
            };
            let Some(length) = length else { return Ok(None) };
            at += length;
            pattern = after;
        }
    }

    fn repeated(&mut self, start: usize, class: &[u8], kind: u8, after: &[u8], depth: u32) -> Found {
        let mut end = start;
        loop {
            if kind == b'-'
                && let Some(found) = self.matches(end, after, depth)?
            {
                return Ok(Some(found));
            }
            self.count(class.len())?;
            if !self.text.get(end).is_some_and(|byte| is_in(class, *byte)) {
                break;
            }
            end += 1;
        }
        let shorter = (start + usize::from(kind == b'+')..=end).rev().take_while(|_| kind != b'-');
        shorter.into_iter().find_map(|end| self.matches(end, after, depth).transpose()).transpose()
    }

    fn capture(&mut self, at: usize, pattern: &[u8], depth: u32) -> Found {
        let before = self.captures.clone();
        let after = match pattern {
            // A position, which no back-reference matches.
            [b'(', b')', after @ ..] => {
                self.captures.push((1, Some(0)));
                after
            }
            [b'(', after @ ..] => {
                self.captures.push((at, None));
                after
            }
            _ => {
                self.captures.iter_mut().rfind(|(_, end)| end.is_none()).ok_or(Abort::Malformed)?.1 = Some(at);
                pattern.get(1..).unwrap_or_default()
            }
        };
        self.matches(at, after, depth + 1).inspect(|found| {
            if found.is_none() {
                self.captures = before;
            }
        })
    }

    fn balanced(&mut self, text: &[u8], open: u8, close: u8) -> Found {
        let Some(inner) = text.strip_prefix(&[open]) else { return Ok(None) };
        let mut depth = 1_usize;
        let end = inner.iter().position(|byte| {
            depth = if *byte == close { depth - 1 } else { depth + usize::from(*byte == open) };
            depth == 0
        });
        self.count(end.unwrap_or(inner.len())).map(|()| end.map(|end| end + 2))
    }
}

/// What matches one byte, and the rest of the pattern.
fn split_class(pattern: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut end = match pattern {
        [b'[', b'^', ..] => 2,
        [b'[', ..] => 1,
        _ => return pattern.split_at_checked(1 + usize::from(pattern.starts_with(b"%"))),
    };
    loop {
        end += 1 + usize::from(*pattern.get(end)? == b'%');
        if *pattern.get(end)? == b']' {
            return pattern.split_at_checked(end + 1);
        }
    }
}

fn is_in(class: &[u8], byte: u8) -> bool {
    match class {
        [b'.'] => true,
        [b'%', letter] => is_of_kind(*letter, byte),
        [b'[', b'^', set @ .., _] => !is_in_set(set, byte),
        [b'[', set @ .., _] => is_in_set(set, byte),
        _ => class == [byte],
    }
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (has_it, rest) = match set {
            [] => return false,
            [b'%', letter, rest @ ..] => (is_of_kind(*letter, byte), rest),
            [b'%'] => return byte == b']',
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [one, rest @ ..] => (*one == byte, rest),
        };
        if has_it {
            return true;
        }
        set = rest;
    }
}

fn is_of_kind(letter: u8, byte: u8) -> bool {
    let is_of_it = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_of_it != letter.is_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 5000, ..crate::seeded() })]

        /// A trial that went another way would say nothing about Lua's time.
        #[test]
        fn it_finds_what_lua_finds(text in r"[ab1 ()\]]{0,8}", pattern in r"([ab.*+?()$\[\]^%-]|%[aDs1]|%b\(\)|%f\[%w\]|\[\^?a-b\]){1,6}") {
            prop_assume!(!pattern.starts_with('^'));
            let lua = mlua::Lua::new();
            // The optional byte keeps Lua from taking it for plain text.
            let theirs = lua.load("local text, pattern = ... return (select(2, text:find('\\0?' .. pattern)))").call::<Option<usize>>((&*text, &*pattern));
            let mut matcher = Matcher { text: text.as_bytes(), captures: vec![], steps: 0, spend: &mut |_| Ok(()) };
            if let Ok(theirs) = theirs {
                prop_assert_eq!(matcher.scan(0, pattern.as_bytes(), false).ok(), Some(theirs));
            }
        }
    }
}
