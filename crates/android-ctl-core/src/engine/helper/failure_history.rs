//! Remembering that the helper fails on a build of Android, so that every call does not wait to find out.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::{
    engine::Store,
    types::{Error, HelperFailure, Result},
};

const FILE: &str = "helper.json";
/// One crash or hang may be a phone that is starting, or short of memory.
const MAX_STRIKES: u32 = 3;
const STRIKES_EXPIRE_AFTER: Duration = Duration::from_secs(10 * 60);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FailureHistory {
    build: String,
    strikes: u32,
    last_strike: Option<SystemTime>,
    reason: String,
    /// Whether the helper cannot work on this build at all. Any other failure is forgotten in time.
    #[serde(default)]
    is_certain: bool,
}

impl FailureHistory {
    /// A file that cannot be read costs only another try.
    pub(super) fn load(store: &Store, build: &str) -> Self {
        let stored = store.load::<Self>(FILE).ok().flatten().filter(|stored| stored.build == build);
        stored.unwrap_or_else(|| Self { build: build.to_owned(), ..Self::default() })
    }

    pub(super) fn is_for(&self, build: &str) -> bool {
        self.build == build
    }

    /// Fails if the helper should not be tried. It reloads the file first, since another process may have found that
    /// the helper works.
    pub(super) fn recheck(&mut self, store: &Store) -> Result<()> {
        if self.check().is_err() {
            *self = Self::load(store, &self.build);
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        let keeps_failing = self.strikes >= MAX_STRIKES && self.is_recent();
        if self.is_certain || keeps_failing {
            let why = format!("is not tried on this build of Android, where {}", self.reason);
            return Err(HelperFailure::Skipped.error(why));
        }
        Ok(())
    }

    fn is_recent(&self) -> bool {
        self.last_strike.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < STRIKES_EXPIRE_AFTER)
    }

    pub(super) fn add(&mut self, store: &Store, failure: &Error) {
        self.is_certain |= HelperFailure::of(failure) == Some(HelperFailure::Incompatible);
        self.strikes = match HelperFailure::of(failure) {
            Some(HelperFailure::Incompatible) => MAX_STRIKES,
            Some(HelperFailure::Failed) if self.is_recent() => self.strikes.saturating_add(1),
            Some(HelperFailure::Failed) => 1,
            _ => return,
        };
        self.last_strike = Some(SystemTime::now());
        self.reason = failure.message().replacen("the helper", "it", 1);
        _ = store.save(FILE, self);
    }

    pub(super) fn clear(&mut self, store: &Store) {
        self.is_certain = false;
        if std::mem::take(&mut self.strikes) > 0 {
            _ = store.save(FILE, self);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_repeated_or_certain_failures_last_and_only_for_their_build() {
        let store = Store::new(None, "");
        let lasts_after = |build: &str, failure: Error| {
            FailureHistory::load(&store, build).add(&store, &failure);
            FailureHistory::load(&store, build).check().is_err()
        };
        assert!((0..5).all(|_| !lasts_after("a", crate::android::uiautomator::busy())));
        assert_eq!([(); 3].map(|()| lasts_after("a", HelperFailure::Failed.error("hung"))), [false, false, true]);
        assert!(FailureHistory::load(&store, "b").check().is_ok());
        assert!(lasts_after("b", HelperFailure::Incompatible.error("is missing")));

        let mut of_a_server = FailureHistory::load(&store, "b");
        assert!(of_a_server.recheck(&store).is_err());
        FailureHistory::load(&store, "b").clear(&store);
        assert!(of_a_server.recheck(&store).is_ok());

        let long_ago = Some(SystemTime::now() - STRIKES_EXPIRE_AFTER);
        let long_after = |strikes, is_certain| {
            let history = FailureHistory {
                build: "c".into(),
                strikes,
                last_strike: long_ago,
                is_certain,
                ..FailureHistory::default()
            };
            store.save(FILE, &history).unwrap();
            FailureHistory::load(&store, "c").check().is_err()
        };
        assert_eq!([long_after(3, true), long_after(3, false), long_after(2, false)], [true, false, false]);
        assert!(!lasts_after("c", HelperFailure::Failed.error("hung")));
    }

    #[test]
    fn the_first_format_is_read() {
        let first =
            r#"{"build":"a","strikes":2,"last_strike":{"secs_since_epoch":1,"nanos_since_epoch":0},"reason":"x"}"#;
        assert_eq!(serde_json::from_str::<FailureHistory>(first).unwrap().strikes, 2);
    }
}
