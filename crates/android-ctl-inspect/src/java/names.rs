//! Types and methods as people write them, and as the runtime does.

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::text::excerpt;

pub(crate) const CONSTRUCTOR: &str = "<init>";
const PRIMITIVES: [(&str, &str); 9] = [
    ("Z", "boolean"),
    ("B", "byte"),
    ("C", "char"),
    ("S", "short"),
    ("I", "int"),
    ("J", "long"),
    ("F", "float"),
    ("D", "double"),
    ("V", "void"),
];

/// `[Ljava/lang/String;` is `java.lang.String[]`.
pub(crate) fn type_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match PRIMITIVES.iter().find(|(letter, _)| *letter == element) {
        Some((_, name)) => (*name).to_owned(),
        None => element.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(element).replace('/', "."),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}

pub(crate) fn descriptor(type_name: &str) -> String {
    let element = type_name.trim_end_matches("[]");
    let primitive = PRIMITIVES.iter().find(|(_, name)| *name == element).map(|(letter, _)| (*letter).to_owned());
    "[".repeat((type_name.len() - element.len()) / 2)
        + &primitive.unwrap_or_else(|| format!("L{};", element.replace('.', "/")))
}

/// Of a class as someone wrote it: with dots, with slashes, or as in smali.
pub(crate) fn class_name(written: &str) -> String {
    let written = written.trim();
    if written.ends_with(';') { type_name(written) } else { written.replace('/', ".") }
}

/// A dot at the start stands for the package.
pub(crate) fn within(package: &str, written: &str) -> String {
    let written = written.trim();
    if written.starts_with('.') { format!("{package}{written}") } else { written.to_owned() }
}

/// The descriptors of a signature's parameters.
pub(crate) fn parameters(signature: &str) -> Vec<&str> {
    let mut rest = signature.strip_prefix('(').and_then(|rest| rest.split(')').next()).unwrap_or_default();
    let next = || {
        let element = rest.trim_start_matches('[');
        let length = if element.starts_with('L') { element.find(';')? + 1 } else { 1 };
        let (parameter, after) = rest.split_at_checked(rest.len() - element.len() + length)?;
        rest = after;
        Some(parameter)
    };
    std::iter::from_fn(next).collect()
}

pub(crate) fn result(signature: &str) -> &str {
    signature.split_once(')').map_or("V", |(_, result)| result)
}

/// Such as `(int, java.lang.String)`.
pub(crate) fn parameter_list(signature: &str) -> String {
    format!("({})", parameters(signature).into_iter().map(type_name).collect::<Vec<_>>().join(", "))
}

pub(crate) fn has_ending(name: &str, wanted: &str) -> bool {
    name.strip_suffix(wanted).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

/// A method as someone named it. Without parameters, it is every overload.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MethodName {
    pub(crate) class: String,
    pub(crate) name: String,
    parameters: Option<Vec<String>>,
}

impl MethodName {
    /// `a.Cart.add`, `a.Cart.add(String, int)`, `a.Cart.new` or `La/Cart;->add(Ljava/lang/String;I)V`.
    pub(crate) fn parse(written: &str) -> Result<Self> {
        let written = written.trim();
        let (start, list) = written.split_at(written.find('(').unwrap_or(written.len()));
        let parts = start.split_once("->").or_else(|| start.rsplit_once(['.', '#']));
        // A star would make a pattern of it, to a debugging agent.
        let is_plain =
            |part: &str| !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || c.is_control() || c == '*');
        let parts = parts.filter(|(class, name)| is_plain(class) && is_plain(name.trim()));
        parts.and_then(|(class, name)| Self::of(class_name(class), &format!("{name}{list}"))).ok_or_else(|| {
            Error::invalid(format!("{} does not name a class and a method", excerpt(written)))
                .with_hint("write com.example.Cart.add, or for one overload com.example.Cart.add(String, int)")
        })
    }

    /// `member` is a name, and perhaps parameters.
    pub(crate) fn of(class: String, member: &str) -> Option<Self> {
        let (name, list) = member.split_at(member.find('(').unwrap_or(member.len()));
        let parameters = match list.trim_end().get(1..).map(|list| list.split_once(')')) {
            None => None,
            Some(Some((list, ""))) => Some(
                list.split(',').map(|part| part.trim().replace("...", "[]")).filter(|part| !part.is_empty()).collect(),
            ),
            Some(Some(_)) => Some(parameters(list).into_iter().map(type_name).collect()),
            Some(None) => return None,
        };
        Some(Self { class, name: if name.trim() == "new" { CONSTRUCTOR } else { name.trim() }.to_owned(), parameters })
    }

    pub(crate) fn means(&self, name: &str, signature: &str) -> bool {
        let fits = |wanted: &Vec<String>| {
            let found = parameters(signature);
            found.len() == wanted.len()
                && found.iter().zip(wanted).all(|(found, wanted)| has_ending(&type_name(found), wanted))
        };
        name == self.name && self.parameters.as_ref().is_none_or(fits)
    }

    /// Without its class.
    pub(crate) fn member(&self) -> String {
        match &self.parameters {
            Some(list) => format!("{}({})", self.name, list.join(", ")),
            None => self.name.clone(),
        }
    }

    pub(crate) fn missing(&self) -> Error {
        Error::new(Code::NotFound, format!("{} has no method {}", excerpt(&self.class), excerpt(&self.member())))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_method_can_be_named_as_in_java_or_as_in_smali() {
        let means = |written, signature| MethodName::parse(written).unwrap().means("add", signature);
        for written in [
            "a.Cart.add",
            " a.Cart#add(String , int[]) ",
            "a.Cart.add(java.lang.String,int...)",
            "La/Cart;->add(Ljava/lang/String;[I)V",
        ] {
            assert_eq!(MethodName::parse(written).unwrap().class, "a.Cart");
            assert!(means(written, "(Ljava/lang/String;[I)V"), "{written}");
        }
        assert!(
            means("a.Cart.add()", "()I")
                && !means("a.Cart.add()", "(I)I")
                && !means("a.Cart.add(String)", "(La/MyString;)V")
        );
        assert_eq!(MethodName::parse("a.Cart.new").unwrap().name, "<init>");
        for bad in ["add", "a.Cart.", ".add", "a.Cart.add(int", "a.*.add", "a b.add"] {
            assert_eq!(MethodName::parse(bad).unwrap_err().code(), Code::InvalidInput, "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn parameters_come_back(types in prop::collection::vec(r"\[{0,2}([ZBCSIJFD]|L[A-Zé$]{1,3}(/[a-z]{1,3})?;)", 0..5)) {
            let signature = format!("({})V", types.concat());
            prop_assert_eq!(parameters(&signature), types.clone());
            prop_assert!(types.iter().all(|one| descriptor(&type_name(one)) == *one));
            let written = format!("a.B.c{}", parameter_list(&signature));
            prop_assert!(MethodName::parse(&written).unwrap().means("c", &signature));
        }

        #[test]
        fn any_text_is_a_name_or_an_error(text in r"[a.(),;L\[é>\- ]{0,12}") {
            prop_assert!(MethodName::parse(&text).map_or(true, |name| !name.name.is_empty()));
        }
    }
}
