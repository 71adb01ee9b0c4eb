//! Who has a lease, as the phone and other computers see it.

use std::{
    fmt,
    time::{SystemTime, UNIX_EPOCH},
};

use android_ctl_support::{random_token, text::excerpt};

use crate::types::Result;

#[derive(Clone, PartialEq)]
pub(super) struct Holder {
    /// Counts the leases of one phone.
    number: u64,
    /// Unique. That of an earlier request sorts first.
    token: String,
    /// How many devices it asked for at once.
    count: usize,
    name: String,
}

impl Holder {
    pub(super) fn this_process(count: usize) -> Result<Self> {
        let ms = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let user =
            std::env::var("USER").or_else(|_| std::env::var("USERNAME")).map(|user| user + "@").unwrap_or_default();
        let name =
            format!("{user}{}, process {}", sysinfo::System::host_name().unwrap_or_default(), std::process::id());
        Ok(Self {
            number: 0,
            token: format!("{ms:015}-{}", random_token(4)?),
            count,
            name: name.replace(char::is_control, ""),
        })
    }

    /// This holder, as the next of a phone.
    pub(super) fn after(&self, last: &Self) -> Self {
        Self { number: last.number.saturating_add(1), ..self.clone() }
    }

    pub(super) fn is_after(&self, other: &Self) -> bool {
        self.number > other.number
    }

    pub(super) fn line(&self) -> String {
        format!("{} {} {} {}", self.number, self.token, self.count, self.name)
    }

    pub(super) fn parse(line: &str) -> Self {
        let mut words = line.trim().splitn(4, ' ').map(str::to_owned);
        let mut next = || words.next().unwrap_or_default();
        Self { number: next().parse().unwrap_or(0), token: next(), count: next().parse().unwrap_or(1), name: next() }
    }

    /// Of two requests for several devices that each have some, the later lets go, or both would wait for ever.
    pub(super) fn gives_way_to(&self, other: &Self) -> bool {
        other.count > 1 && other.token < self.token
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&excerpt(&self.name))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_holder_is_read_back_and_no_line_reaches_a_terminal_raw(count in 1..9usize, line in any::<String>()) {
            let holder = Holder::this_process(count).unwrap();
            prop_assert!(Holder::parse(&holder.line()) == holder);
            prop_assert!(!Holder::parse(&line).to_string().contains(char::is_control));
        }
    }
}
