//! YAML as a tree that knows its lines. A scalar stays as it was typed, so that `007` and `1.50` do.

use std::collections::{HashMap, HashSet};

use android_ctl_core::quoted;
use android_ctl_support::decode;
use saphyr_parser::{Event, Parser, ScalarStyle};

const DEEPEST: usize = 64;
/// Counted in nodes and bytes, after aliases have been expanded.
const LARGEST: usize = 4 << 20;

/// What is wrong with a line. It never repeats a value, which could be a password.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) message: String,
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
}

impl Node {
    pub(super) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { line: self.line, message: message.into() }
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
    fn close(self) -> Parsed<Node> {
        if !self.is_map {
            return Ok(Node { line: self.line, content: Content::List(self.items) });
        }
        let mut entries = Vec::new();
        let mut keys = HashSet::new();
        let mut items = self.items.into_iter();
        while let Some((key, value)) = items.next().zip(items.next()) {
            let Content::Text(Text { text, .. }) = &key.content else {
                return Err(key.fault("a key must be plain text"));
            };
            if !keys.insert(text.clone()) {
                return Err(key.fault(format!("the key {} is given twice", quoted(text))));
            }
            entries.push((text.clone(), Node { line: key.line, ..value }));
        }
        Ok(Node { line: self.line, content: Content::Map(entries) })
    }
}

fn decode_yaml(bytes: &[u8]) -> Parsed<String> {
    let not_utf8 = |line| Fault { line, message: "this is not UTF-8; save the file in that encoding".to_owned() };
    let text = decode(bytes).map_err(|cause| not_utf8(cause.line))?;
    // UTF-16 without a byte order mark decodes as UTF-8 with NULs.
    match text.split_once('\0') {
        Some((before, _)) => Err(not_utf8(before.matches('\n').count() + 1)),
        None => Ok(text),
    }
}

/// The documents that are not empty.
pub(super) fn documents(bytes: &[u8]) -> Parsed<Vec<Node>> {
    let text = decode_yaml(bytes)?;
    let mut documents = Vec::new();
    let mut open = Vec::<OpenCollection>::new();
    let mut anchors = HashMap::new();
    let mut size = 0;
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|cause| Fault {
            line: cause.marker().line(),
            message: format!("this is not YAML: {}", cause.info()),
        })?;
        let line = span.start.line();
        let mut depth = open.len();
        let fault = |message: &str| Fault { line, message: message.to_owned() };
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
                    Some((last.close()?, anchor))
                }
                None => None,
            },
            Event::Scalar(text, style, anchor, _) => {
                let is_quoted = style != ScalarStyle::Plain;
                let content = match &*text {
                    "" | "~" | "null" if !is_quoted => Content::Nothing,
                    _ => Content::Text(Text { text: text.into_owned(), is_quoted, is_secret: false }),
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
            assert!(documents(text.as_bytes()).is_err());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_fault_names_a_line_of_the_text(text in r#"([-a&*\[\]{}:,"'#|> \t\r\n]|: |- |\n  |---\n|&a |\*a|é){0,30}"#) {
            if let Err(fault) = documents(text.as_bytes()) {
                prop_assert!((1..=text.matches(['\n', '\r']).count() + 2).contains(&fault.line));
            }
        }
    }
}
