//! Putting the value of each `${...}` into a step.

use android_ctl_core::{Code, Error, Result};

use super::{
    Variables,
    script::{Scripts, is_a_name},
    yaml::{Content, Fault, Gap, Node, Parsed, Text},
};
use crate::SECRET_PREFIX;

/// In bytes, into one step.
const MOST_INSERTED: usize = 1 << 20;

/// What a value is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// It must be defined. Maestro would go on to type or look for the word `undefined`.
    Argument,
    /// It may be `undefined`, as an optional argument of a sub-flow is.
    Optional,
    /// Only its effect is wanted.
    Effect,
}

impl Purpose {
    fn under(self, key: &str) -> Self {
        match key {
            "evalScript" => Self::Effect,
            "assertTrue" | "when" | "while" | "label" => Self::Optional,
            _ => self,
        }
    }
}

pub(super) struct Resolver<'a> {
    variables: &'a Variables,
    scripts: &'a mut Scripts,
    bytes_left: usize,
    /// While a flow is only checked: the arguments that have no value.
    pub(super) undefined: Vec<Fault>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(variables: &'a Variables, scripts: &'a mut Scripts) -> Self {
        Self { variables, scripts, bytes_left: MOST_INSERTED, undefined: Vec::new() }
    }

    /// The value of `key`, such as a command's arguments. Its `commands` and its `env` are resolved when they are used.
    pub(super) fn resolve(&mut self, key: &str, node: &Node) -> Parsed<Node> {
        self.node(node, Purpose::Argument.under(key))
    }

    /// The variables, and over them those of an `env`. As in Maestro, its values cannot use each other.
    pub(super) fn with_env(&mut self, env: Option<&Node>) -> Parsed<Variables> {
        let mut all = self.variables.clone();
        for (name, value) in env.map(Node::entries).transpose()?.unwrap_or_default() {
            all.set(&name, self.node(&value, Purpose::Optional)?.typed()?);
        }
        Ok(all)
    }

    fn node(&mut self, node: &Node, purpose: Purpose) -> Parsed<Node> {
        let content = match &node.content {
            Content::Nothing => Content::Nothing,
            Content::Text(text) => Content::Text(self.text(text, node, purpose).map_err(|error| node.failure(error))?),
            Content::List(items) => {
                Content::List(items.iter().map(|item| self.node(item, purpose)).collect::<Parsed<_>>()?)
            }
            Content::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| {
                    let value = match key.as_str() {
                        "env" => value.clone(),
                        "commands" => Node { line: value.line, content: Content::List(Vec::new()) },
                        _ => self.node(value, purpose.under(key))?,
                    };
                    Ok((key.clone(), value))
                });
                Content::Map(entries.collect::<Parsed<_>>()?)
            }
        };
        Ok(Node { line: node.line, content })
    }

    /// `\${` stands for `${`. What an expression gives is not read again.
    fn text(&mut self, given: &Text, at: &Node, purpose: Purpose) -> Result<Text> {
        let mut result = Text { text: String::new(), ..given.clone() };
        let mut rest = given.text.as_str();
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('\\') {
                result.text.extend([before, "${"]);
                rest = after;
                continue;
            }
            let Some((source, after)) = self.scripts.split(after, self.variables)? else { break };
            rest = after;
            let value = self.value(source, at, purpose)?;
            let is_whole = result.text.is_empty() && before.is_empty() && rest.is_empty();
            result.gap = value.gap.filter(|gap| is_whole || *gap == Gap::Unknown).or(result.gap);
            result.text.extend([before, &value.text]);
            result.is_secret |= value.is_secret;
            result.is_quoted = true;
            let left = self.bytes_left.checked_sub(value.text.len());
            self.bytes_left =
                left.ok_or_else(|| Error::invalid("with its variables, this is over the limit of 1 MiB"))?;
        }
        result.text += rest;
        Ok(result)
    }

    fn value(&mut self, source: &str, at: &Node, purpose: Purpose) -> Result<Text> {
        if purpose == Purpose::Effect {
            return self.scripts.execute(source, self.variables).map(|()| Text::default());
        }
        let value = self.scripts.evaluate(source, self.variables)?;
        if value.gap != Some(Gap::Undefined) || purpose == Purpose::Optional {
            return Ok(value);
        }
        let message = if let Some(name) = source.strip_prefix(SECRET_PREFIX).filter(|name| is_a_name(name)) {
            format!("{source} has no value: a flow calls that secret {name}")
        } else if is_a_name(source) {
            format!("{source} has no value: set it in `env` or with `-e`, or as the variable {SECRET_PREFIX}{source}")
        } else {
            format!("`{source}` is undefined")
        };
        if !self.scripts.is_checking() {
            return Err(Error::new(Code::NotFound, message));
        }
        self.undefined.push(at.fault(message));
        Ok(Text::unknown())
    }
}

#[cfg(all(test, feature = "javascript"))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn resolved(text: &str) -> Parsed<String> {
        let node = Node { line: 1, content: Content::Text(Text { text: text.to_owned(), ..Text::default() }) };
        let variables = Variables::default().with("A", "5").with("EMPTY", "");
        Resolver::new(&variables, &mut Scripts::default()).resolve("label", &node)?.text()
    }

    #[test]
    fn an_expression_ends_at_the_first_brace_that_can_end_it() {
        for (text, expected) in [
            ("${ A } of ${A * 2}", "5 of 10"),
            (r#"{"a": "${A}"}"#, r#"{"a": "5"}"#),
            ("${({a: {b: A}}).a.b}}", "5}"),
            ("${'}' + A.replace(/\\d{1}$/, `${A}}`)}", "}5}"),
            ("${B || EMPTY || 'x y'}", "x y"),
            ("${A == 5} ${A === 5} ${maestro.platform}", "true false android"),
            ("${}|${B}|${null}", "|undefined|null"),
            (r"\${A} $A ${A", "${A} $A ${A"),
        ] {
            assert_eq!(resolved(text).unwrap(), expected, "{text}");
        }
        assert!(resolved("${A +}").unwrap_err().error.message().starts_with("SyntaxError"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_string_in_an_expression_comes_back_whole(text in r#"[a${}'"`\\/é \n]{0,20}"#) {
            prop_assert_eq!(resolved(&format!("<${{{}}}>", serde_json::json!(text))).unwrap(), format!("<{text}>"));
        }
    }
}
