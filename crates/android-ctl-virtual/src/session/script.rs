//! The little of the shell's language that the phone knows: quotes, `"$1"`, `;`, `&&`, `>FILE` and `>&2`.

use std::{iter::Peekable, str::Chars};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Redirect {
    Stderr,
    File(String),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Statement {
    pub(super) words: Vec<String>,
    /// Whether it follows `&&`.
    pub(super) needs_success: bool,
    pub(super) target: Option<Redirect>,
}

/// `arguments` begin with `$0`. Whatever else a real shell gives a meaning to is refused, not taken as text.
pub(super) fn parse(script: &str, arguments: &[&str]) -> Option<Vec<Statement>> {
    let mut rest = script.chars().peekable();
    let mut statements = Vec::new();
    let mut statement = Statement::default();
    loop {
        match rest.next_if(|next| " \t\n;&>".contains(*next)) {
            Some(' ' | '\t') => {}
            Some('\n') if statement.words.is_empty() => {}
            Some('>') if rest.next_if_eq(&'&').is_some() => {
                statement.target = Some(rest.next_if_eq(&'2').map(|_| Redirect::Stderr)?)
            }
            Some('>') => {
                while rest.next_if_eq(&' ').is_some() {}
                statement.target = Some(Redirect::File(word(&mut rest, arguments).filter(|path| !path.is_empty())?));
            }
            Some(separator) => {
                let needs_success = separator == '&';
                if statement.words.is_empty() || needs_success && rest.next() != Some('&') {
                    return None;
                }
                statements.push(std::mem::replace(&mut statement, Statement { needs_success, ..Statement::default() }));
            }
            None if rest.peek().is_some() => {
                let word = word(&mut rest, arguments)?;
                // As in `2>FILE`.
                if rest.peek() == Some(&'>') && word.parse::<u8>().is_ok() {
                    return None;
                }
                statement.words.push(word);
            }
            None if statement.words.is_empty() => return (statement == Statement::default()).then_some(statements),
            None => return Some(statements.into_iter().chain([statement]).collect()),
        }
    }
}

fn word(rest: &mut Peekable<Chars>, arguments: &[&str]) -> Option<String> {
    let mut word = String::new();
    let mut quote = None;
    while let Some(character) = rest.next_if(|next| quote.is_some() || !" \t\n;&>".contains(*next)) {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (Some('"'), '$') => word += arguments.get(rest.next()?.to_digit(10)? as usize).unwrap_or(&""),
            (None, '\\') => word.push(rest.next()?),
            (None, _) if "$`|<(){}*?[#~".contains(character) => return None,
            (Some('"'), '`' | '\\') => return None,
            _ => word.push(character),
        }
    }
    quote.is_none().then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_stays_one_word_whatever_it_holds() {
        let statements = parse(r#"cat >"$1" && echo 'a;'"b $1" '' >&2;"#, &["sh", "x; $y"]).unwrap();
        let statement = |words: &[&str], needs_success, target| Statement {
            words: words.iter().map(|word| (*word).to_owned()).collect(),
            needs_success,
            target: Some(target),
        };
        let file = Redirect::File("x; $y".to_owned());
        assert_eq!(
            statements,
            [statement(&["cat"], false, file), statement(&["echo", "a;b x; $y", ""], true, Redirect::Stderr)]
        );
    }

    #[test]
    fn what_it_does_not_know_is_refused() {
        for script in ["a | b", "a &", "a &&", "; a", "a 'b", "a $1", "a \"$(b)\"", "a >", "a >>b", "a 2>b", "a *"] {
            assert_eq!(parse(script, &[]), None, "{script}");
        }
    }
}
