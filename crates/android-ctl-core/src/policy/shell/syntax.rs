//! Reducing a script to literal commands and the signs between them. Whatever is computed makes that fail.

use brush_parser::{
    Parser, ParserOptions,
    ast::{
        AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundListItem, IoFileRedirectKind as Kind,
        IoFileRedirectTarget as Target, IoRedirect, Pipeline, SeparatorOperator,
    },
    word::{self, WordPiece, WordPieceWithSource},
};

const LONGEST: usize = 4096;
const MOST_OPENINGS: usize = 8;

pub(super) enum Part {
    Command(Vec<Word>),
    /// A file to read from.
    Input(Word),
    /// A sign between commands, or a redirection that writes nothing.
    Syntax(&'static str),
}

/// A word with its quotes removed.
#[derive(Default)]
pub(super) struct Word {
    pub(super) text: String,
    /// The offsets of each `*` and `?` that was not quoted.
    wildcards: Vec<usize>,
}

impl Word {
    pub(super) fn has_wildcard(&self) -> bool {
        !self.wildcards.is_empty()
    }

    pub(super) fn quoted(&self) -> Option<String> {
        let mut out = String::new();
        let mut start = 0;
        for end in self.wildcards.iter().copied().chain([self.text.len()]) {
            if start < end || self.text.is_empty() {
                out += &shlex::try_quote(&self.text[start..end]).ok()?;
            }
            out += self.text.get(end..=end).unwrap_or_default();
            start = end + 1;
        }
        Some(out)
    }

    fn read(raw: &str) -> Option<Self> {
        let mut word = Self::default();
        word.add(&word::parse(raw, &options()).ok()?, false).map(|()| word)
    }

    fn add(&mut self, pieces: &[WordPieceWithSource], is_quoted: bool) -> Option<()> {
        for WordPieceWithSource { piece, .. } in pieces {
            match piece {
                // mksh would expand these, so as plain text they would mean something else.
                WordPiece::Text(text)
                    if !is_quoted && text.contains(['{', '[', '$', '~', '(']) || text.contains("${") =>
                {
                    return None;
                }
                WordPiece::Text(text) if !is_quoted => {
                    self.wildcards.extend(text.match_indices(['*', '?']).map(|(at, _)| self.text.len() + at));
                    self.text += text;
                }
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => self.text += text,
                WordPiece::EscapeSequence(escape) => {
                    self.text += escape.strip_prefix('\\').filter(|rest| *rest != "\n")?
                }
                WordPiece::DoubleQuotedSequence(inner) => self.add(inner, true)?,
                _ => return None,
            }
        }
        Some(())
    }
}

fn options() -> ParserOptions {
    ParserOptions { sh_mode: true, posix_mode: true, enable_extended_globbing: false, ..ParserOptions::default() }
}

/// The parser recurses without limit, takes exponential time over nested brackets, and panics at a huge number.
fn is_fit_for_parser(script: &str) -> bool {
    let words = script.split(|c: char| !c.is_alphanumeric());
    let keywords =
        words.filter(|word| ["if", "while", "until", "for", "case", "function", "coproc"].contains(word)).count();
    let has_huge_number =
        |signs: &str| signs.trim_end_matches(['<', '>']).bytes().rev().take_while(u8::is_ascii_digit).count() > 4;
    script.len() <= LONGEST
        && keywords + script.matches(['(', '{', '`']).count() <= MOST_OPENINGS
        && !script.split_inclusive(['<', '>']).filter(|part| part.ends_with(['<', '>'])).any(has_huge_number)
        && !["<<", "\\\n", "$[", "$(", "${"].iter().any(|sign| script.contains(sign))
}

pub(super) fn parse(script: &str) -> Option<Vec<Part>> {
    if !is_fit_for_parser(script) {
        return None;
    }
    let program = Parser::new(script.as_bytes(), &options()).parse_program().ok()?;
    let mut parts = Vec::new();
    for CompoundListItem(list, end) in program.complete_commands.iter().flat_map(|commands| &commands.0) {
        if matches!(end, SeparatorOperator::Async) {
            return None;
        }
        if !parts.is_empty() {
            parts.push(Part::Syntax(";"));
        }
        add_pipeline(&list.first, &mut parts)?;
        for next in &list.additional {
            let (sign, pipeline) = match next {
                AndOr::And(pipeline) => ("&&", pipeline),
                AndOr::Or(pipeline) => ("||", pipeline),
            };
            parts.push(Part::Syntax(sign));
            add_pipeline(pipeline, &mut parts)?;
        }
    }
    (!parts.is_empty()).then_some(parts)
}

fn add_pipeline(pipeline: &Pipeline, parts: &mut Vec<Part>) -> Option<()> {
    if pipeline.timed.is_some() || pipeline.bang || pipeline.seq.is_empty() {
        return None;
    }
    for (at, command) in pipeline.seq.iter().enumerate() {
        // A prefix can set a variable such as PATH or LD_PRELOAD.
        let Command::Simple(command @ brush_parser::ast::SimpleCommand { prefix: None, .. }) = command else {
            return None;
        };
        let mut words = vec![Word::read(&command.word_or_name.as_ref()?.value)?];
        let mut redirections = Vec::new();
        for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
            match item {
                Item::Word(word) | Item::AssignmentWord(_, word) => words.push(Word::read(&word.value)?),
                Item::IoRedirect(redirect) => redirections.push(redirection(redirect)?),
                Item::ProcessSubstitution(..) => return None,
            }
        }
        if at > 0 {
            parts.push(Part::Syntax("|"));
        }
        parts.push(Part::Command(words));
        parts.extend(redirections);
    }
    Some(())
}

fn redirection(redirect: &IoRedirect) -> Option<Part> {
    let IoRedirect::File(descriptor, kind, Target::Filename(target) | Target::Duplicate(target)) = redirect else {
        return None;
    };
    let target = Word::read(&target.value)?;
    Some(Part::Syntax(match (descriptor, kind, target.text.as_str()) {
        (None | Some(0), Kind::Read, _) => return Some(Part::Input(target)),
        (None | Some(1), Kind::Write, "/dev/null") => ">/dev/null",
        (Some(2), Kind::Write, "/dev/null") => "2>/dev/null",
        (Some(2), Kind::DuplicateOutput, "1") => "2>&1",
        (None | Some(1), Kind::DuplicateOutput, "2") => ">&2",
        _ => return None,
    }))
}
