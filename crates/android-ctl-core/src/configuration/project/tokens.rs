//! Splitting Groovy, Kotlin or JavaScript into tokens, so that nothing in a comment or a string is taken for code.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Groovy,
    Kotlin,
    JavaScript,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Word(String),
    /// What is between a string's quotes, as written.
    Text(String),
    Mark(char),
    Newline,
}

impl Token {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Word(name) | Self::Text(name) => Some(name),
            _ => None,
        }
    }
}

pub(super) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each token with its line.
pub(super) fn tokens(mut rest: &str, language: Language) -> Vec<(Token, usize)> {
    let mut found = Vec::new();
    let mut line = 1;
    while let Some(first) = rest.chars().next() {
        let expects_value = matches!(found.last(), Some((Token::Mark('(' | '=' | '~' | ',' | ':'), _)));
        let (token, length) = match first {
            '\n' => (Some(Token::Newline), 1),
            '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => (None, comment_length(rest, language)),
            '/' if expects_value && language != Language::Kotlin => string(rest, language),
            '"' | '\'' | '`' => string(rest, language),
            _ if is_word_part(first) => {
                let length = rest.find(|c| !is_word_part(c)).unwrap_or(rest.len());
                (Some(Token::Word(rest[..length].into())), length)
            }
            _ => ((!first.is_whitespace()).then_some(Token::Mark(first)), first.len_utf8()),
        };
        if let Some(token) = token {
            found.push((token, line));
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    found
}

fn comment_length(text: &str, language: Language) -> usize {
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 && at < text.len() {
        (depth, at) = match &text.as_bytes()[at..] {
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', ..] if language == Language::Kotlin => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A string, or a pattern between slashes. One that is never closed becomes a mark, so it is no value.
fn string(text: &str, language: Language) -> (Option<Token>, usize) {
    let triple = ["\"\"\"", "'''"].into_iter().find(|quote| text.starts_with(quote));
    let quote = triple.unwrap_or(&text[..1]);
    let has_escapes = triple.is_none() || language != Language::Kotlin;
    let has_code = quote.starts_with(if language == Language::JavaScript { '`' } else { '"' });
    let mut at = quote.len();
    let mut open_braces = 0;
    let mut in_inner_string = false;
    while at < text.len() {
        let rest = &text.as_bytes()[at..];
        match rest {
            // In `""""` the first quote belongs to the text.
            [b'"', b'"', b'"', b'"', ..] if triple.is_some() => {}
            _ if open_braces == 0 && rest.starts_with(quote.as_bytes()) => {
                return (Some(Token::Text(text[quote.len()..at].into())), at + quote.len());
            }
            [b'\n', ..] if open_braces == 0 && triple.is_none() && quote != "`" => break,
            [b'\\', _, ..] if has_escapes => at += 1,
            [b'$', b'{', ..] if has_code && open_braces == 0 => (open_braces, at) = (1, at + 1),
            [b'"', ..] if open_braces > 0 => in_inner_string = !in_inner_string,
            _ if in_inner_string => {}
            [b'{', ..] if open_braces > 0 => open_braces += 1,
            [b'}', ..] if open_braces > 0 => open_braces -= 1,
            _ => {}
        }
        at += 1;
    }
    (Some(Token::Mark('"')), at)
}
