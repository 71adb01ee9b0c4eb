//! What can stand in `${...}`: the part of JavaScript that picks and compares variables.

use super::{Variables, yaml::Text};

const LONGEST: usize = 1000;
pub(super) const JAVASCRIPT: &str =
    "JavaScript is not supported: `${...}` takes only names, quoted text, numbers, ==, !=, !, && and ||";

#[derive(Clone)]
enum Value {
    /// With the name that has no value.
    Undefined(String),
    Flag(bool),
    Number(f64),
    Text(Text),
}

impl Value {
    fn is_true(&self) -> bool {
        match self {
            Self::Undefined(_) => false,
            Self::Flag(flag) => *flag,
            Self::Number(number) => *number != 0.0,
            Self::Text(text) => !text.text.is_empty(),
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Undefined(_) => None,
            Self::Flag(flag) => Some(u8::from(*flag).into()),
            Self::Number(number) => Some(*number),
            Self::Text(Text { text, .. }) => {
                if text.trim().is_empty() {
                    Some(0.0)
                } else {
                    text.trim().parse().ok()
                }
            }
        }
    }

    fn equals(&self, other: &Self, is_strict: bool) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.text == b.text,
            (Self::Undefined(_), Self::Undefined(_)) => true,
            _ if is_strict && std::mem::discriminant(self) != std::mem::discriminant(other) => false,
            _ => self.number().is_some() && self.number() == other.number(),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    variables: &'a Variables,
}

impl Parser<'_> {
    fn consume(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn or_expression(&mut self) -> Option<Value> {
        let mut value = self.and_expression()?;
        while self.consume("||") {
            let right = self.and_expression()?;
            if !value.is_true() {
                value = right;
            }
        }
        Some(value)
    }

    fn and_expression(&mut self) -> Option<Value> {
        let mut value = self.comparison()?;
        while self.consume("&&") {
            let right = self.comparison()?;
            if value.is_true() {
                value = right;
            }
        }
        Some(value)
    }

    fn comparison(&mut self) -> Option<Value> {
        let left = self.operand()?;
        let Some(sign) = ["===", "!==", "==", "!="].into_iter().find(|sign| self.consume(sign)) else {
            return Some(left);
        };
        let right = self.operand()?;
        let is_strict = sign.len() == 3;
        let is_negated = sign.starts_with('!');
        Some(Value::Flag(left.equals(&right, is_strict) != is_negated))
    }

    fn operand(&mut self) -> Option<Value> {
        if self.consume("!") {
            return Some(Value::Flag(!self.operand()?.is_true()));
        } else if self.consume("(") {
            return self.or_expression().filter(|_| self.consume(")"));
        } else if let Some(quote) = ["'", "\""].into_iter().find(|quote| self.consume(quote)) {
            let (text, rest) = self.rest.split_once(quote).filter(|(text, _)| !text.contains('\\'))?;
            self.rest = rest;
            return Some(Value::Text(Text { text: text.to_owned(), ..Text::default() }));
        }
        let start = self.rest.trim_start();
        let length = start.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).unwrap_or(start.len());
        let (word, rest) = start.split_at(length);
        self.rest = rest;
        Some(match (word, self.variables.get(word)) {
            (_, Some(text)) => Value::Text(text.clone()),
            ("true" | "false", _) => Value::Flag(word == "true"),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => Value::Number(word.parse().ok()?),
            _ if word.is_empty() || word.contains('.') => return None,
            _ => Value::Undefined(word.to_owned()),
        })
    }
}

/// Where Maestro would go on with the word `undefined`, this is an error, unless the value is only a condition.
pub(super) fn evaluate(source: &str, variables: &Variables, is_a_condition: bool) -> Result<Text, String> {
    let mut parser = Parser { rest: source, variables };
    if source.len() > LONGEST {
        return Err(JAVASCRIPT.to_owned());
    }
    let value = parser.or_expression().filter(|_| parser.rest.trim().is_empty()).ok_or(JAVASCRIPT)?;
    let text = match value {
        Value::Text(text) => return Ok(text),
        Value::Undefined(_) if is_a_condition => "undefined".to_owned(),
        Value::Undefined(name) => {
            let prefix = crate::SECRET_PREFIX;
            return Err(format!(
                "{name} has no value: set it under `env`, with `-e {name}=VALUE`, or as {prefix}{name}"
            ));
        }
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
    };
    Ok(Text { text, ..Text::default() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value(source: &str) -> Result<String, String> {
        let variables = Variables::default().with("A", "5").with("EMPTY", "");
        evaluate(source, &variables, false).map(|text| text.text)
    }

    #[test]
    fn values_are_those_of_javascript() {
        for (source, expected) in [
            (" A ", "5"),
            ("B || EMPTY || 'x y'", "x y"),
            ("A && 1.50", "1.5"),
            ("A == 5", "true"),
            ("A === 5", "false"),
            ("A == '5.0'", "false"),
            ("A == true", "false"),
            ("B != \"\" && !(EMPTY || B)", "true"),
            ("B == undefined", "true"),
            ("maestro.platform == 'android'", "true"),
        ] {
            assert_eq!(value(source).as_deref(), Ok(expected), "{source}");
        }
        for source in ["A + 1", "output.a", "f(A)", "A < 6", "A = 1", "(A", "typeof A", &"!".repeat(100_000)] {
            assert_eq!(value(source), Err(JAVASCRIPT.to_owned()), "{source}");
        }
        assert!(value("B").unwrap_err().starts_with("B has no value"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn brackets_change_nothing(source in "(A|B|é|1|'x'|!|==|!=|&&|\\|\\|| ){1,8}") {
            prop_assert_eq!(value(&source), value(&format!("({source})")));
        }
    }
}
