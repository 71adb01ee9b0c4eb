//! Reading a dump's XML. Stock and uiautomator2 dumps call every element `node`; Appium names each by its class.

use std::{borrow::Cow, sync::Arc};

use android_ctl_support::text::excerpt;
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{
    Screen,
    tree::{Node, Tree},
};
use crate::types::{Error, Rect, Result, Size};

const MAX_NODES: usize = 100_000;
const MAX_DEPTH: usize = 500;
/// In bytes. Android writes more than this for a node, so the list of nodes seldom has to grow.
const SMALLEST_USUAL_NODE: usize = 300;

/// Looking back this far finds most repeats, and costs less than hashing.
const NAMES_COMPARED: usize = 24;

type Names = Vec<Arc<str>>;

pub(super) fn parse(dump: &[u8]) -> Result<Tree> {
    if dump.len() > Screen::LARGEST_DUMP {
        return Err(invalid_dump("is over the limit of 32 MiB"));
    }
    let (text, _, damaged_text) = encoding_rs::UTF_8.decode(dump);
    // `uiautomator` prints a status line that ends up before or after the XML.
    let start = text.find("<hierarchy").ok_or_else(|| match text.trim() {
        "" => invalid_dump("is empty"),
        other => invalid_dump(&format!("has no <hierarchy> element; it starts with {}", excerpt(other))),
    })?;
    let start = text[..start].find("<displays").unwrap_or(start);
    let mut tree = read(&text[start..])?;
    if tree.nodes.is_empty() {
        return Err(invalid_dump("holds no window"));
    }
    tree.move_bars_last();
    Ok(Tree { damaged_text, ..tree })
}

fn invalid_dump(why: &str) -> Error {
    Error::invalid(format!("the screen dump {why}"))
}

fn read(xml: &str) -> Result<Tree> {
    let mut reader = Reader::from_str(xml);
    let mut tree = Tree { nodes: Vec::with_capacity(xml.len() / SMALLEST_USUAL_NODE), ..Tree::default() };
    let mut names = Names::new();
    // One entry for each open tag: the innermost node at that point, and whether the tag is that node's.
    let mut open: Vec<(Option<usize>, bool)> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|cause| match cause {
            quick_xml::Error::Syntax(_) if !xml.contains("</hierarchy>") => invalid_dump("is cut off"),
            _ => malformed(&cause),
        })?;
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            if open.len() > MAX_DEPTH {
                return Err(invalid_dump(&format!("is nested deeper than the limit of {MAX_DEPTH}")));
            }
            let parent = open.last().and_then(|(node, _)| *node);
            let node = add(&mut tree, &mut names, tag, parent)?;
            open.push((node.or(parent), node.is_some()));
        }
        match event {
            Event::End(_) | Event::Empty(_) => {
                if let Some((Some(node), true)) = open.pop() {
                    tree.nodes[node].end = tree.nodes.len();
                }
                if open.is_empty() {
                    return Ok(tree);
                }
            }
            Event::Eof => return Err(invalid_dump("is cut off")),
            _ => {}
        }
    }
}

fn malformed(cause: &dyn std::error::Error) -> Error {
    invalid_dump(&format!("is not well-formed XML: {}", excerpt(&cause.to_string())))
}

/// Returns the node's index, if the tag is one.
fn add(tree: &mut Tree, names: &mut Names, tag: &BytesStart, parent: Option<usize>) -> Result<Option<usize>> {
    match tag.name().0 {
        "displays" | "display" | "window" if parent.is_none() => return Ok(None),
        "hierarchy" => {
            let number = |name| tag.try_get_attribute(name).ok()??.value.parse::<i32>().ok();
            tree.rotated = number("rotation").is_some_and(|turns| turns % 2 == 1);
            tree.size = number("width").zip(number("height")).and_then(|(width, height)| Size::checked(width, height));
            return Ok(None);
        }
        _ => {}
    }
    let index = tree.nodes.len();
    if index == MAX_NODES {
        return Err(invalid_dump(&format!("has more than the limit of {MAX_NODES} nodes")));
    }
    let root = parent.map_or(index, |parent| tree.nodes[parent].root);
    tree.nodes.push(Node { parent, root, ..node(names, tag)? });
    Ok(Some(index))
}

fn node(names: &mut Names, tag: &BytesStart) -> Result<Node> {
    let mut node = Node::default();
    let mut hidden = false;
    let mut showing_hint = None;
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|cause| malformed(&cause))?;
        let value = attribute.value;
        let yes = value == "true";
        match attribute.key.0 {
            "text" => node.text = unescaped(&value).into_owned(),
            "content-desc" => node.description = unescaped(&value).into_owned(),
            "hint" => node.hint = Some(unescaped(&value).into_owned()),
            "resource-id" => node.id = shared(names, &value),
            "class" => node.class = shared(names, &value),
            "package" => node.package = shared(names, &value),
            "bounds" => node.bounds = Rect::parse(&value).unwrap_or_default(),
            "drawing-order" => node.drawing_order = value.parse().unwrap_or(0),
            "checkable" => node.checkable = yes,
            "checked" => node.checked = yes,
            "clickable" => node.clickable = yes,
            "long-clickable" => node.long_clickable = yes,
            "enabled" => node.disabled = !yes,
            "focusable" => node.focusable = yes,
            "focused" => node.focused = yes,
            "scrollable" => node.scrollable = yes,
            "selected" => node.selected = yes,
            "password" => node.password = yes,
            "displayed" | "visible-to-user" => hidden |= !yes,
            "showing-hint" => showing_hint = Some(yes),
            _ => {}
        }
    }
    match showing_hint {
        Some(true) => node.hint = Some(node.text.clone()),
        Some(false) => _ = node.hint.get_or_insert_default(),
        None => {}
    }
    if hidden {
        node.bounds = Rect::default();
    }
    node.mask_password();
    Ok(node)
}

/// Android writes references that XML forbids, such as half of an emoji. One label must not cost the whole screen.
fn unescaped(value: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(value).unwrap_or(Cow::Borrowed(value))
}

fn shared(recent: &mut Names, value: &str) -> Arc<str> {
    if let Some(name) = recent.iter().rev().take(NAMES_COMPARED).find(|name| ***name == *value) {
        return name.clone();
    }
    recent.push_mut(unescaped(value).into()).clone()
}
