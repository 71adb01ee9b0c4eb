//! A build script as a flat list of statements, each with the blocks that it is in.

use std::{path::Path, rc::Rc};

use crate::{
    configuration::project::{
        files,
        tokens::{
            Language,
            Token::{self, Mark, Newline, Text, Word},
            tokens,
        },
    },
    types::Result,
};

/// In a path, stands for a condition, a loop or any other block whose effect is not known.
pub(super) const UNKNOWN: &str = "?";
/// In a path, marks a variable. Local variables count as such too.
pub(super) const EXT: &str = "ext";

const MOST_STATEMENTS: usize = 50_000;
const DEEPEST: usize = 100;
/// As in `create("free")`, which means `free`.
const NAMING_CALLS: [&str; 8] =
    ["create", "register", "maybeCreate", "getByName", "named", "findByName", "get", "getAt"];
const CONTROL: &str = "if else for while when switch try catch finally do fun void class object all each forEach \
    configureEach whenObjectAdded matching filter findAll";
const DECLARING: [&str; 8] = ["def", "val", "var", "const", "final", "private", "static", "String"];

pub(super) struct Statement {
    /// `android { defaultConfig.applicationId = "a.b" }` has android, defaultConfig and applicationId.
    pub(super) path: Vec<Rc<str>>,
    /// The rest, without a leading `=`. For a statement that opens a block it ends in `{`.
    pub(super) value: Vec<Token>,
    pub(super) file: Rc<Path>,
    pub(super) line: usize,
}

impl Statement {
    pub(super) fn names(&self) -> Vec<&str> {
        self.path.iter().map(|name| &**name).collect()
    }
}

pub(super) fn read(file: &Path) -> Result<Vec<Statement>> {
    let language = if file.extension().is_some_and(|it| it == "kts") { Language::Kotlin } else { Language::Groovy };
    let mut tokens = tokens(&files::read(file)?, language).into_iter().peekable();
    let file = Rc::<Path>::from(file);
    let mut statements = Vec::new();
    let mut pending = Vec::new();
    let mut first_line = 1;
    // For each open block, the length of the path and the number of open brackets outside it.
    let mut path = Vec::new();
    let mut brackets = 0_usize;
    let mut blocks = Vec::new();
    loop {
        let next = tokens.next();
        match &next {
            Some((Newline, _))
                if brackets > 0 || continues_on_next_line(&pending, tokens.peek().map(|next| &next.0)) =>
            {
                continue;
            }
            Some((Mark(';'), _)) if brackets > 0 => continue,
            Some((Newline | Mark(';' | '{' | '}'), _)) | None => {}
            Some((token, line)) => {
                match token {
                    Mark('(' | '[') => brackets += 1,
                    Mark(')' | ']') => brackets = brackets.saturating_sub(1),
                    _ => {}
                }
                if pending.is_empty() {
                    first_line = *line;
                }
                pending.push(token.clone());
                continue;
            }
        }
        let opens = matches!(next, Some((Mark('{'), _)));
        if let Some((name, element)) = named_element(&pending).filter(|_| opens) {
            // The variable is declared as well, unless it has the element's own name.
            if element.iter().all(|token| token.name() != Some(&name)) {
                let path = path.iter().cloned().chain([EXT.into(), name.into()]).collect();
                statements.push(Statement { path, value: Vec::new(), file: file.clone(), line: first_line });
            }
            pending = element;
        }
        let (names, value) = split(&pending);
        let mut whole = path.clone();
        whole.extend(names.into_iter().map(Rc::from));
        if whole.len().max(blocks.len()) > DEEPEST {
            return Err(files::refusal(&file, &format!("is nested deeper than the limit of {DEEPEST}")));
        }
        if !pending.is_empty() {
            check_length(&file, &statements)?;
            let value = value.iter().cloned().chain(opens.then_some(Mark('{'))).collect();
            statements.push(Statement { path: whole.clone(), value, file: file.clone(), line: first_line });
        }
        if opens {
            blocks.push((path.len(), std::mem::take(&mut brackets)));
            path = whole;
            if !is_plain_block(&pending, value) {
                path.push(UNKNOWN.into());
            }
        } else if matches!(next, Some((Mark('}'), _)) | None) {
            match (blocks.pop(), next) {
                (Some((length, outside)), Some(_)) => {
                    path.truncate(length);
                    brackets = outside;
                }
                (None, None) => return Ok(statements),
                _ => return Err(files::refusal(&file, "has braces that do not match")),
            }
        }
        pending.clear();
    }
}

pub(super) fn check_length(file: &Path, statements: &[Statement]) -> Result<()> {
    if statements.len() > MOST_STATEMENTS {
        return Err(files::refusal(file, &format!("has more than the limit of {MOST_STATEMENTS} statements")));
    }
    Ok(())
}

/// The variable's name and the call, in `val name = getByName("debug")`.
fn named_element(tokens: &[Token]) -> Option<(String, Vec<Token>)> {
    let [Word(keyword), Word(name), Mark('='), call @ ..] = tokens else { return None };
    let names_one =
        matches!(call, [.., Word(how), Mark('('), Text(_), Mark(')')] if NAMING_CALLS.contains(&how.as_str()));
    (DECLARING.contains(&keyword.as_str()) && names_one).then(|| (name.clone(), call.to_vec()))
}

/// Whether a statement continues on the next line.
fn continues_on_next_line(so_far: &[Token], next: Option<&Token>) -> bool {
    matches!(next, Some(Newline | Mark('{' | '.' | '?' | ':' | '+')))
        || matches!(so_far.last(), Some(Mark('=' | '+' | ',' | '.' | '?' | ':')))
        || after_condition(so_far).is_some_and(<[_]>::is_empty)
}

/// What follows `if (…)`, `else` or `else if (…)`.
fn after_condition(tokens: &[Token]) -> Option<&[Token]> {
    let is = |token: &Token, word| token.name() == Some(word);
    let condition = match tokens {
        [first, second, rest @ ..] if is(first, "else") && is(second, "if") => rest,
        [first, rest @ ..] if is(first, "if") => rest,
        [first, rest @ ..] if is(first, "else") => return Some(rest),
        _ => return None,
    };
    let mut depth = 0;
    let end = condition.iter().position(|token| {
        depth += i32::from(*token == Mark('(')) - i32::from(*token == Mark(')'));
        depth == 0
    })?;
    condition.get(end + 1..)
}

fn is_plain_block(header: &[Token], value: &[Token]) -> bool {
    !header.is_empty() && value.is_empty() && !header.contains(&Mark('='))
}

fn is_control(token: &Token) -> bool {
    matches!(token, Word(word) if CONTROL.split(' ').any(|control| control == word))
}

/// The names that a statement starts with, and its value.
fn split(tokens: &[Token]) -> (Vec<&str>, &[Token]) {
    let mut names = Vec::new();
    let mut rest = tokens;
    if let Some(body) = after_condition(tokens) {
        names.push(UNKNOWN);
        rest = body;
    }
    let modifiers = rest.iter().take_while(|token| token.name().is_some_and(|word| DECLARING.contains(&word))).count();
    if let [Word(name), after @ ..] = &rest[modifiers..]
        && modifiers > 0
    {
        let value = after.iter().position(|token| *token == Mark('=') || token.name() == Some("by"));
        let value = &after[value.map_or(after.len(), |at| at + 1)..];
        // `val free by creating { }` declares a flavor, not a variable.
        let is_element = matches!(value, [Word(how)] if ["creating", "getting", "registering"].contains(&how.as_str()));
        if is_element {
            names.push(name);
            return (names, &[]);
        }
        names.extend([EXT, name]);
        return (names, value);
    }
    loop {
        let (name, after): (&str, _) = match rest {
            [Word(call), Mark('('), Text(name), Mark(')'), after @ ..] if NAMING_CALLS.contains(&call.as_str()) => {
                (name, after)
            }
            [Word(call), Mark('('), Text(name), Mark(','), value @ .., Mark(')')] if call == "set" => {
                names.push(name);
                return (names, value);
            }
            [Word(call), Mark('<'), .., Word(kind), Mark('>')] if call == "configure" && kind.contains("App") => {
                ("android", &[])
            }
            [Mark('['), Text(name), Mark(']'), after @ ..] | [Word(name) | Text(name), after @ ..] => (name, after),
            _ => break,
        };
        match name {
            "project" | "rootProject" | "extensions" | "this" => {}
            "apply" | "configure" if after.is_empty() && !names.is_empty() => {}
            "extra" => names.push(EXT),
            _ if name.contains('$') || is_control(&rest[0]) => names.push(UNKNOWN),
            _ => names.push(name),
        }
        rest = after.strip_prefix(&[Mark('.')]).unwrap_or(after);
        if !matches!(after, [Mark('.'), ..] | [Mark('['), Text(_), Mark(']'), ..]) {
            break;
        }
    }
    (names, rest.strip_prefix(&[Mark('=')]).unwrap_or(rest))
}
