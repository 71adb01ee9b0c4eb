//! XPath 1.0 over the raw nodes, for selectors brought from other tools.

use std::collections::HashSet;

use android_ctl_support::text::excerpt;
use sxd_document::Package;
use sxd_xpath::{Context, Factory, Value, XPath};

use crate::{
    screen::Node,
    types::{Error, Result},
};

/// The parser and the evaluator recurse on brackets and on chains of operators.
const MAX_LENGTH: usize = 1000;
const MAX_DEPTH: usize = 16;
const MAX_STEPS: usize = 4_000_000;
const POSITION: &str = "android-ctl-node";

/// Refuses what would otherwise fail, or panic, only once a screen has been read.
pub(super) fn checked(path: String) -> Result<String> {
    let mut depth = 0usize;
    let mut deepest = 0;
    let syntax = outside_quotes(&path);
    for c in syntax.chars() {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    if path.len() > MAX_LENGTH || deepest > MAX_DEPTH || syntax.contains("---") {
        return Err(Error::invalid(format!(
            "an XPath has at most {MAX_LENGTH} bytes, nested at most {MAX_DEPTH} deep"
        )));
    }
    if syntax.replace("::", "").contains([':', '$']) {
        return Err(invalid(&path, "namespaces and variables are not supported"));
    }
    compile(&path)?;
    Ok(path)
}

fn outside_quotes(path: &str) -> String {
    let mut quote = None;
    let is_outside = |c: &char| {
        match quote {
            Some(open) if open == *c => quote = None,
            None if "'\"".contains(*c) => quote = Some(*c),
            _ => return quote.is_none() && !c.is_whitespace(),
        }
        false
    };
    path.chars().filter(is_outside).collect()
}

fn invalid(path: &str, why: &str) -> Error {
    Error::invalid(format!("the XPath {} cannot be used: {}", excerpt(path), excerpt(why)))
}

fn compile(path: &str) -> Result<XPath> {
    let compiled = Factory::new().build(path).map_err(|cause| invalid(path, &cause.to_string()))?;
    compiled.ok_or_else(|| invalid(path, "it is empty"))
}

/// Evaluating can take up to (number of nodes)^degree steps, since a search within a predicate runs for every node.
fn degree(syntax: &str) -> u32 {
    let mut depth = 0u32;
    let mut searches = 0;
    let mut degree = 1;
    for (at, c) in syntax.char_indices() {
        match c {
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if ["//", "descendant", "following", "preceding"].iter().any(|step| syntax[at..].starts_with(step)) {
            searches += 1;
            degree = degree.max(depth + 1).max(searches.min(2));
        }
    }
    degree
}

pub(super) fn select(nodes: &[Node], path: &str) -> Result<HashSet<usize>> {
    let syntax = outside_quotes(path);
    // Once begun, an evaluation cannot be stopped.
    if nodes.len().saturating_pow(degree(&syntax)) > MAX_STEPS {
        return Err(invalid(
            path,
            &format!("it searches within searches, which is too slow for {} nodes", nodes.len()),
        ));
    }
    // A path is written either for Appium's and uiautomator2's tags, which are class names, or for the dump's own.
    let syntax = syntax.replace("node()", "");
    let uses_plain_tags = syntax.split(|c: char| !c.is_alphanumeric() && c != '.').any(|name| name == "node");

    let package = Package::new();
    let document = package.as_document();
    let hierarchy = document.create_element("hierarchy");
    document.root().append_child(hierarchy);
    let mut copies: Vec<sxd_document::dom::Element> = Vec::with_capacity(nodes.len());
    let mut children = vec![0usize; nodes.len() + 1];
    for (at, node) in nodes.iter().enumerate() {
        let copy = document.create_element(if uses_plain_tags || node.class.is_empty() { "node" } else { &node.class });
        let index = &mut children[node.parent.unwrap_or(nodes.len())];
        copy.set_attribute_value(POSITION, &at.to_string());
        copy.set_attribute_value("index", &index.to_string());
        *index += 1;
        node.attributes(|name, value| _ = copy.set_attribute_value(name, value));
        node.parent.map_or(hierarchy, |parent| copies[parent]).append_child(copy);
        copies.push(copy);
    }
    match compile(path)?.evaluate(&Context::new(), document.root()) {
        Ok(Value::Nodeset(found)) => {
            Ok(found.iter().filter_map(|node| node.element()?.attribute_value(POSITION)?.parse().ok()).collect())
        }
        Ok(_) => Err(invalid(path, "it gives a value, and not elements")),
        Err(cause) => Err(invalid(path, &cause.to_string())),
    }
}
