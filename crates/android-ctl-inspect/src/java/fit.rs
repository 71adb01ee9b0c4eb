//! How well what a caller gave fits a Java type, and so which overload they mean.

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::text::{excerpt, printable};

use super::{Caller, Method, Object, Value, names, value::BOXES};
use crate::jdwp::Raw;

pub(super) const OBJECT: &str = "Ljava/lang/Object;";
pub(super) const STRING: &str = "Ljava/lang/String;";
const TEXTS: [&str; 2] = [STRING, "Ljava/lang/CharSequence;"];
const LISTS: [&str; 4] =
    ["Ljava/util/ArrayList;", "Ljava/util/List;", "Ljava/util/Collection;", "Ljava/lang/Iterable;"];
const ABOVE_BOXES: [&str; 2] = ["Ljava/lang/Comparable;", "Ljava/io/Serializable;"];
/// What JSON readers keep exactly.
pub(super) const LARGEST_EXACT: u64 = 1 << 53;

// The lower, the better.
const AS_ENUM: u32 = 5;
const BOXED: u32 = 10;
const AS_LIST: u32 = 30;
const AS_INTERFACE: u32 = 40;
const AS_OBJECT: u32 = 1000;

/// A value from JSON or Lua, which has no Java type yet.
#[derive(Clone)]
pub(crate) enum Argument {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    List(Vec<Argument>),
    Object(Object),
    /// A primitive whose Java type is known.
    Exact(Raw),
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Raw> for Argument {
    fn from(Raw { tag, bits }: Raw) -> Self {
        match tag {
            b'Z' => Self::Boolean(bits != 0),
            b'B' => Self::Integer((bits as i8).into()),
            b'S' => Self::Integer((bits as i16).into()),
            b'I' => Self::Integer((bits as i32).into()),
            b'J' => Self::Integer(bits as i64),
            b'C' => Self::Text(String::from_utf16_lossy(&[bits as u16])),
            // By way of its digits, so that 0.1f stays 0.1.
            b'F' => Self::Real(f32::from_bits(bits as u32).to_string().parse().unwrap_or(f64::NAN)),
            b'D' => Self::Real(f64::from_bits(bits)),
            _ => Self::Null,
        }
    }
}

impl From<Value> for Argument {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Primitive(raw) => raw.into(),
            Value::Object(object) => Self::Object(object),
        }
    }
}

impl Argument {
    /// Converts a value of the app. A string becomes text, and a boxed primitive is unboxed.
    pub(crate) fn plain(value: Value) -> Result<Self> {
        let object = match &value {
            Value::Null => return Ok(Self::Null),
            Value::Primitive(raw) => return Ok(Self::Exact(*raw)),
            Value::Object(object) => object,
        };
        Ok(match object.text()? {
            Some(text) => Self::Text(text),
            None => object.unboxed(&object.class()?)?.map_or_else(|| value.clone().into(), Self::Exact),
        })
    }

    /// Its cost and its bits as a primitive, if no whole number is changed by that.
    pub(super) fn as_primitive(&self, tag: u8) -> Option<(u32, u64)> {
        Some(match (self, tag) {
            (Self::Exact(raw), _) if raw.tag == tag => (0, raw.bits),
            (Self::Exact(raw), _) => Self::from(*raw).as_primitive(tag).map(|(cost, bits)| (cost + 1, bits))?,
            (Self::Boolean(truth), b'Z') => (0, u64::from(*truth)),
            (Self::Integer(n), b'I') => (0, i32::try_from(*n).ok()? as u32 as u64),
            (Self::Integer(n), b'J') => (1, *n as u64),
            (Self::Integer(n), b'S') => (2, i16::try_from(*n).ok()? as u16 as u64),
            (Self::Integer(n), b'B') => (3, i8::try_from(*n).ok()? as u8 as u64),
            (Self::Integer(n), b'D') if n.unsigned_abs() <= LARGEST_EXACT => (4, (*n as f64).to_bits()),
            (Self::Integer(n), b'F') if n.unsigned_abs() <= 1 << 24 => (5, (*n as f32).to_bits().into()),
            (Self::Real(x), b'D') => (0, x.to_bits()),
            (Self::Real(x), b'F') if (*x as f32).is_finite() == x.is_finite() => (1, (*x as f32).to_bits().into()),
            // Lua's division gives no integers.
            (Self::Real(x), _) if x.fract() == 0.0 && x.abs() <= LARGEST_EXACT as f64 => {
                Self::Integer(*x as i64).as_primitive(tag).map(|(cost, bits)| (cost + 2, bits))?
            }
            (Self::Text(text), b'C') => {
                (2, <[u16; 1]>::try_from(text.encode_utf16().take(2).collect::<Vec<_>>()).ok()?[0].into())
            }
            // Results show a very large long as a string, so that form is accepted back.
            (Self::Text(text), b'J') => {
                (3, text.parse::<i64>().ok().filter(|n| n.unsigned_abs() > LARGEST_EXACT)? as u64)
            }
            _ => return None,
        })
    }

    pub(super) fn shown(&self) -> String {
        match self {
            Self::Exact(raw) => Self::from(*raw).shown(),
            Self::Null => "null".to_owned(),
            Self::Boolean(truth) => truth.to_string(),
            Self::Integer(n) => n.to_string(),
            Self::Real(x) => format!("{x:?}"),
            Self::Text(text) => excerpt(text),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Object(object) => {
                object.class().map_or("an object".to_owned(), |class| format!("a {}", printable(&class.name)))
            }
        }
    }
}

pub(super) fn box_of(descriptor: &str) -> Option<u8> {
    BOXES.iter().find(|(_, boxed)| *boxed == descriptor).map(|(tag, _)| *tag)
}

impl Caller {
    /// `None` if it does not fit. A JVM checks nothing itself, and would crash.
    pub(super) fn cost(&self, argument: &Argument, descriptor: &str) -> Result<Option<u32>> {
        let as_primitive = |tag| argument.as_primitive(tag).map(|(cost, _)| cost);
        let among = |descriptors: &[&str]| descriptors.iter().position(|one| *one == descriptor).map(|at| at as u32);
        Ok(match (argument, descriptor.as_bytes()) {
            (_, [tag]) => as_primitive(*tag),
            (Argument::List(items), [b'[', ..]) => self.cost_of_all(items, descriptor.get(1..).unwrap_or_default())?,
            (Argument::List(items), _) => {
                let cost = among(&LISTS).map(|at| AS_LIST + at).or(among(&[OBJECT]).map(|_| AS_OBJECT));
                self.cost_of_all(items, OBJECT)?.and(cost)
            }
            _ if descriptor == OBJECT => Some(AS_OBJECT),
            (Argument::Null, _) => Some(0),
            (Argument::Object(object), _) => {
                let class = object.class()?;
                let found =
                    self.process.ancestors(&class)?.into_iter().find(|(ancestor, _)| ancestor.descriptor == descriptor);
                let holds_objects = class.descriptor.starts_with("[L") || class.descriptor.starts_with("[[");
                found
                    .map(|(_, steps)| steps)
                    .or((holds_objects && descriptor == "[Ljava/lang/Object;").then_some(AS_INTERFACE))
            }
            _ if ABOVE_BOXES.contains(&descriptor) => Some(AS_INTERFACE + 1),
            (_, b"Ljava/lang/Number;") if !matches!(argument, Argument::Text(_)) => {
                b"JD".iter().find_map(|tag| as_primitive(*tag)).map(|_| AS_INTERFACE)
            }
            (Argument::Text(_), _) if TEXTS.contains(&descriptor) => among(&TEXTS),
            (Argument::Text(name), _) if box_of(descriptor).is_none() => {
                self.constant(descriptor, name)?.map(|_| AS_ENUM)
            }
            _ => box_of(descriptor).and_then(as_primitive).map(|cost| cost + BOXED),
        })
    }

    fn cost_of_all(&self, items: &[Argument], descriptor: &str) -> Result<Option<u32>> {
        let mut worst = Some(0);
        for item in items {
            let cost = self.cost(item, descriptor)?;
            worst = worst.zip(cost).map(|(worst, cost)| worst.max(cost));
        }
        Ok(worst)
    }

    /// The one that no other fits better in any argument.
    pub(super) fn choose(&self, overloads: Vec<Method>, arguments: &[Argument]) -> Result<Method> {
        let mut fitting = Vec::new();
        for method in overloads.iter().filter(|method| method.parameters().len() == arguments.len()) {
            let costs =
                arguments.iter().zip(method.parameters()).map(|(argument, parameter)| self.cost(argument, parameter));
            if let Some(costs) = costs.collect::<Result<Option<Vec<_>>>>()? {
                fitting.push((costs, method));
            }
        }
        let beats = |a: &Vec<u32>, b: &Vec<u32>| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
        let best: Vec<_> = fitting
            .iter()
            .filter(|(own, _)| !fitting.iter().any(|(other, _)| beats(other, own)))
            .map(|(_, method)| *method)
            .collect();
        let given = || arguments.iter().map(Argument::shown).collect::<Vec<_>>().join(", ");
        match best[..] {
            [method] => Ok(method.clone()),
            [] => Err(listing(Error::invalid(format!("no overload takes ({})", given())), &overloads)),
            [first, ..] => {
                let example = first.member.name.replace(names::CONSTRUCTOR, "new")
                    + &names::parameter_list(&first.member.signature);
                let error = Error::new(Code::Ambiguous, format!("several overloads fit ({}) equally", given()));
                Err(listing(error.with_hint(format!("name one, as in {}", printable(&example))), best))
            }
        }
    }
}

pub(crate) fn listing<'a>(error: Error, methods: impl IntoIterator<Item = &'a Method>) -> Error {
    let titles: Vec<_> = methods.into_iter().map(Method::title).collect();
    error
        .with_view(titles.iter().map(|title| printable(title)).collect::<Vec<_>>().join("\n"))
        .with_detail("candidates", titles)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_whole_number_fits_only_where_it_stays_the_same(n: i64, shift in 0..64_u32, tag in prop::sample::select(b"BSIJFD")) {
            let n = n >> shift;
            match Argument::Integer(n).as_primitive(tag) {
                Some((_, bits)) if tag == b'F' => prop_assert_eq!(f32::from_bits(bits as u32) as i64, n),
                Some((_, bits)) if tag == b'D' => prop_assert_eq!(f64::from_bits(bits) as i64, n),
                Some((_, bits)) => prop_assert_eq!(Argument::from(Raw { tag, bits }).shown(), n.to_string()),
                None => prop_assert!(tag != b'J' && i8::try_from(n).is_err()),
            }
        }
    }
}
