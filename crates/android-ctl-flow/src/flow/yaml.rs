//! YAML as a tree that knows its lines. A scalar stays as it was typed, so that `007` and `1.50` do.

use std::collections::HashMap;

use android_ctl_core::{Error, quoted};
use android_ctl_support::decode;
use regex::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

const DEEPEST: usize = 64;
/// Counted in nodes and bytes, after aliases have been expanded.
const LARGEST: usize = 4 << 20;
const MOST_WRAPPED_QUOTES: usize = 50;

/// What is wrong with a line. It never repeats a value, which could be a password.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) error: Error,
}

impl Fault {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, error: Error::invalid(message) }
    }
}

pub(super) type Parsed<T> = Result<T, Fault>;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Node {
    /// For the value of a key, the key's.
    pub(super) line: usize,
    pub(super) content: Content,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    Nothing,
    Text(Text),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Text {
    pub(super) text: String,
    pub(super) is_quoted: bool,
    pub(super) is_secret: bool,
    pub(super) gap: Option<Gap>,
}

/// Why an expression has given no real value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Gap {
    /// It will have one only when the flow runs.
    Unknown,
    Undefined,
}

impl Text {
    /// What stands in for the value passes for text and for a number.
    pub(super) fn unknown() -> Self {
        Self { text: "1".to_owned(), gap: Some(Gap::Unknown), ..Self::default() }
    }

    pub(super) fn undefined() -> Self {
        Self { text: "undefined".to_owned(), gap: Some(Gap::Undefined), ..Self::default() }
    }
}

impl Node {
    pub(super) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.line, message)
    }

    pub(super) fn failure(&self, error: Error) -> Fault {
        Fault { line: self.line, error }
    }

    /// Whether any part of it has a value only when the flow runs.
    pub(super) fn is_unknown(&self) -> bool {
        match &self.content {
            Content::Nothing => false,
            Content::Text(text) => text.gap == Some(Gap::Unknown),
            Content::List(items) => items.iter().any(Self::is_unknown),
            Content::Map(entries) => entries.iter().any(|(_, value)| value.is_unknown()),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Content::Map(entries) = &self.content else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// Its size, and how deep it is.
    fn measure(&self) -> (usize, usize) {
        let sum = |inner: &mut dyn Iterator<Item = (usize, &Self)>| {
            let mut size = 16;
            let mut depth = 1;
            for (key_size, node) in inner {
                let (node_size, node_depth) = node.measure();
                size += key_size + node_size;
                depth = depth.max(node_depth + 1);
            }
            (size, depth)
        };
        match &self.content {
            Content::Nothing => (16, 0),
            Content::Text(text) => (16 + text.text.len(), 0),
            Content::List(items) => sum(&mut items.iter().map(|item| (0, item))),
            Content::Map(entries) => sum(&mut entries.iter().map(|(key, value)| (key.len(), value))),
        }
    }
}

/// A list or a map that is being read.
struct OpenCollection {
    line: usize,
    anchor: usize,
    is_map: bool,
    items: Vec<Node>,
}

impl OpenCollection {
    fn close(self, warnings: &mut Vec<Fault>) -> Parsed<Node> {
        if !self.is_map {
            return Ok(Node { line: self.line, content: Content::List(self.items) });
        }
        let mut entries = Vec::new();
        let mut places = HashMap::new();
        let mut items = self.items.into_iter();
        while let Some((key, value)) = items.next().zip(items.next()) {
            let Content::Text(Text { text, .. }) = &key.content else {
                return Err(key.fault("a key must be plain text"));
            };
            let entry = (text.clone(), Node { line: key.line, ..value });
            let place = *places.entry(text.clone()).or_insert(entries.len());
            match entries.get_mut(place) {
                Some(earlier) => {
                    warnings
                        .push(key.fault(format!("the key {} is given twice, and only this one counts", quoted(text))));
                    *earlier = entry;
                }
                None => entries.push(entry),
            }
        }
        Ok(Node { line: self.line, content: Content::Map(entries) })
    }
}

pub(super) fn decode_text(bytes: &[u8]) -> Parsed<String> {
    let not_utf8 = |line| Fault::new(line, "this is not UTF-8; save the file in that encoding");
    let text = decode(bytes).map_err(|cause| not_utf8(cause.line))?;
    // UTF-16 without a byte order mark decodes as UTF-8 with NULs.
    match text.split_once('\0') {
        Some((before, _)) => Err(not_utf8(before.matches('\n').count() + 1)),
        None => Ok(text),
    }
}

/// YAML 1.1, which Maestro reads, lets quoted text go on at any indentation. This indents the one that `error` is about.
fn with_quote_indented(text: &str, error: &ScanError) -> Option<String> {
    let (start, quote) = text.char_indices().nth(error.marker().index())?;
    let pattern = if quote == '"' { r#"(?s)^"(\\.|[^"\\])*""# } else { r"^'(''|[^'])*'" };
    let end = start + Regex::new(pattern).ok()?.find(&text[start..])?.end();
    let new_line = format!("\n{}", " ".repeat(error.marker().col().min(200)));
    let indented = text[start..end].replace("\r\n", "\n").replace(['\r', '\n'], &new_line);
    Some([&text[..start], &indented, &text[end..]].concat()).filter(|text| text.len() <= LARGEST)
}

fn not_yaml(text: &str, cause: &ScanError) -> Fault {
    let line = cause.marker().line();
    let has_a_script = text.lines().nth(line.saturating_sub(1)).is_some_and(|line| line.contains("${"));
    let hint = if has_a_script { "; quote a `${...}` that holds `: ` or stands within brackets" } else { "" };
    Fault::new(line, format!("this is not YAML: {}{hint}", cause.info()))
}

/// The documents that are not empty.
pub(super) fn documents(bytes: &[u8], warnings: &mut Vec<Fault>) -> Parsed<Vec<Node>> {
    let mut text = decode_text(bytes)?;
    for _ in 0..MOST_WRAPPED_QUOTES {
        let error = Parser::new_from_str(&text).find_map(Result::err);
        let error = error.filter(|error| error.info() == "invalid indentation in quoted scalar");
        let Some(indented) = error.and_then(|error| with_quote_indented(&text, &error)) else { break };
        text = indented;
    }
    let mut documents = Vec::new();
    let mut open = Vec::<OpenCollection>::new();
    let mut anchors = HashMap::new();
    let mut size = 0;
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|cause| not_yaml(&text, &cause))?;
        let line = span.start.line();
        let mut depth = open.len();
        let fault = |message: &str| Fault::new(line, message);
        let ended = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(OpenCollection {
                    line,
                    anchor,
                    is_map: matches!(event, Event::MappingStart(..)),
                    items: Vec::new(),
                });
                None
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                Some(last) => {
                    let anchor = last.anchor;
                    Some((last.close(warnings)?, anchor))
                }
                None => None,
            },
            Event::Scalar(text, style, anchor, _) => {
                let is_quoted = style != ScalarStyle::Plain;
                let content = match &*text {
                    "" | "~" | "null" if !is_quoted => Content::Nothing,
                    _ => Content::Text(Text { text: text.into_owned(), is_quoted, ..Text::default() }),
                };
                Some((Node { line, content }, anchor))
            }
            Event::Alias(anchor) => {
                let node: &Node = anchors.get(&anchor).ok_or_else(|| fault("an alias cannot be inside its anchor"))?;
                let (node_size, node_depth) = node.measure();
                size += node_size;
                depth += node_depth;
                Some((node.clone(), 0))
            }
            _ => None,
        };
        if let Some((node, anchor @ 1..)) = &ended {
            size += node.measure().0;
            anchors.insert(*anchor, node.clone());
        }
        if depth > DEEPEST || size > LARGEST {
            return Err(fault("this is nested over 64 deep, or its aliases stand for over 4 MiB"));
        }
        if let Some((node, _)) = ended {
            match open.last_mut() {
                Some(parent) => parent.items.push(node),
                None => documents.push(node),
            }
        }
    }
    documents.retain(|document| document.content != Content::Nothing);
    Ok(documents)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_would_take_all_memory_or_the_stack_is_refused() {
        let laughs = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect::<String>();
        let tower = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect::<String>();
        for text in
            [format!("a0: &a0 x\n{laughs}"), format!("a0: &a0 x\n{tower}"), "- ".repeat(100_000), "&a [*a]".into()]
        {
            assert!(documents(text.as_bytes(), &mut Vec::new()).is_err());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_fault_names_a_line_of_the_text(text in r#"([-a&*\[\]{}:,"'#|> \t\r\n]|: |- |\n  |---\n|&a |\*a|é){0,30}"#) {
            if let Err(fault) = documents(text.as_bytes(), &mut Vec::new()) {
                prop_assert!((1..=text.matches(['\n', '\r']).count() + 2).contains(&fault.line));
            }
        }
    }
}
