//! `dumpsys fingerprint`.

use serde_json::Value;

use crate::backend::Command;

/// How often a finger has been accepted and rejected since the boot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Attempts {
    pub(crate) accepted: u64,
    pub(crate) rejected: u64,
}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("fingerprint")
}

/// Each sensor has a line of JSON, with an entry for each user. Attempts that unlock a key are counted apart.
pub(crate) fn parse(dump: &str) -> Option<Attempts> {
    let sensors: Vec<Value> = dump.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let users: Vec<_> = sensors.iter().filter_map(|sensor| sensor["prints"].as_array()).flatten().collect();
    let total = |names: [&str; 2]| {
        users.iter().flat_map(|user| names.map(|name| user[name].as_u64().unwrap_or(0))).fold(0, u64::saturating_add)
    };
    let attempts =
        Attempts { accepted: total(["accept", "acceptCrypto"]), rejected: total(["reject", "rejectCrypto"]) };
    (!users.is_empty()).then_some(attempts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_user_and_both_kinds_of_attempt_count() {
        let dump = "Dumping for sensorId: 0\n{\"prints\":[{\"accept\":1,\"reject\":2,\"acceptCrypto\":4},{\"accept\":8}]}\r\n7";
        assert_eq!(parse(dump), Some(Attempts { accepted: 13, rejected: 2 }));
        assert_eq!(parse("Can't find service: fingerprint"), None);
    }
}
