//! The way to a value: a class or `context`, then fields, indices and calls with no arguments.

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::text::excerpt;

use super::{Argument, Caller, Target, Value};

const MOST_STEPS: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ValuePath(Vec<String>);

impl ValuePath {
    /// Such as `com.example.Shop.INSTANCE.carts[0].total()`.
    pub(crate) fn parse(written: &str) -> Result<Self> {
        let mut steps = Vec::new();
        let mut step = String::new();
        let mut is_in_brackets = false;
        for c in written.trim().chars() {
            is_in_brackets = c == '(' || is_in_brackets && c != ')';
            match c {
                '.' | '#' | '[' if !is_in_brackets => steps.push(std::mem::take(&mut step)),
                ']' if !is_in_brackets => {}
                c => step.push(c),
            }
        }
        steps.push(step);
        // A dot at the start stands for the package.
        if is_in_brackets
            || steps.len() > MOST_STEPS
            || steps.iter().skip(usize::from(steps.len() > 1)).any(|step| step.trim().is_empty())
        {
            return Err(Error::invalid(format!("{} is not a path", excerpt(written)))
                .with_hint("write such as com.example.Shop.INSTANCE.items[0], or context.getPackageName()"));
        }
        Ok(Self(steps))
    }

    pub(crate) fn has_calls(&self) -> bool {
        self.0.iter().any(|step| step.contains('('))
    }

    /// What has the last step, and that step.
    pub(crate) fn split_last(&self) -> Result<(Self, &str)> {
        let split = self.0.split_last().filter(|(_, start)| !start.is_empty());
        split.map(|(last, start)| (Self(start.to_vec()), last.as_str())).ok_or_else(|| {
            Error::invalid(format!("{} names no class or object", excerpt(&self.0.join("."))))
                .with_hint("write such as com.example.Prices.total, or context.getPackageName")
        })
    }
}

impl Caller {
    pub(crate) fn follow(&self, path: &ValuePath) -> Result<Target> {
        let (mut target, steps) = self.start_of(&path.0)?;
        for step in steps {
            let value = if step.contains('(') { self.call(&target, step, &[])? } else { self.get(&target, step)? };
            target = Target::Value(value);
        }
        Ok(target)
    }

    pub(crate) fn invoke(&self, path: &ValuePath, arguments: &[Argument]) -> Result<Value> {
        let (owner, method) = path.split_last()?;
        self.call(&self.follow(&owner)?, method, arguments)
    }

    fn start_of<'a>(&self, steps: &'a [String]) -> Result<(Target, &'a [String])> {
        if let Some((_, rest)) = steps.split_first().filter(|(first, _)| *first == "context") {
            return Ok((Target::Value(self.context()?), rest));
        }
        let plain = steps.iter().take_while(|step| !step.contains('(')).count();
        let named =
            |(name, rest): (&[String], _)| (super::names::within(self.process.app.package(), &name.join(".")), rest);
        let mut guesses: Vec<_> = (1..=plain).filter_map(|length| steps.split_at_checked(length)).map(named).collect();
        // Each costs a search of the app's classes, so the customary spelling goes first.
        guesses
            .sort_by_key(|(name, _)| !name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase)));
        for (name, rest) in &guesses {
            if let Some(class) = self.find_class(name, true)? {
                return Ok((Target::Class(class), rest));
            }
        }
        let likeliest = guesses.first().map(|(name, _)| name.as_str()).unwrap_or_default();
        Err(Error::new(Code::NotFound, format!("the app has no class {}", excerpt(likeliest)))
            .with_hint("start with `context`, or with a class's full name, which dex_search gives"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn dots_among_parameters_do_not_end_a_step() {
        assert_eq!(
            ValuePath::parse(" a.B.items[0].put(java.lang.String, int[])").unwrap().0,
            ["a", "B", "items", "0", "put(java.lang.String, int[])"]
        );
        assert_eq!(ValuePath::parse(".B.c").unwrap().0, ["", "B", "c"]);
        for bad in ["", "a..b", "a.b(", "a.", "a[]"] {
            assert!(ValuePath::parse(bad).is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn steps_come_back(steps in prop::collection::vec(r"[aé$]{1,3}(\([a.,\[\] ]{0,5}\))?", 1..6)) {
            prop_assert_eq!(ValuePath::parse(&steps.join(".")).unwrap().0, steps);
        }
    }
}
