//! `dumpsys location`, and the test providers of `cmd location`.

use std::time::Duration;

use crate::backend::Command;

/// An emulator's GPS reports once a second.
pub(crate) const FIX_INTERVAL: Duration = Duration::from_millis(1500);
pub(crate) const TEST_PROVIDERS_SINCE: u32 = 31;
/// An app can ask any of them.
pub(crate) const PROVIDERS: [&str; 3] = ["gps", "network", "fused"];

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("location")
}

/// The latitude and longitude of the last GPS fix.
pub(crate) fn last_fix(dump: &str) -> Option<(f64, f64)> {
    let (latitude, longitude) = super::value_after(dump, "Location[gps ")?.split_once(',')?;
    Some((latitude.parse().ok()?, longitude.parse().ok()?))
}

/// The part of the dump about a provider, if a test provider has taken its place.
pub(crate) fn test_provider<'a>(dump: &'a str, provider: &str) -> Option<&'a str> {
    super::section(dump, &format!("{provider} provider [mock]:"))
}

/// Whether the dump has the providers' sections at all.
pub(crate) fn lists_providers(dump: &str) -> bool {
    dump.contains("Location Providers:")
}

/// Android checks this app-op of whoever runs `cmd location`.
pub(crate) fn allow_mocking(uid: u32, is_allowed: bool) -> Command {
    super::appops::set(&uid.to_string(), "android:mock_location", if is_allowed { "allow" } else { "deny" })
}

fn providers(verb: &str, provider: &str) -> Command {
    Command::new("cmd").args(["location", "providers", verb, provider])
}

pub(crate) fn add_test_provider(provider: &str) -> [Command; 2] {
    [providers("add-test-provider", provider), providers("set-test-provider-enabled", provider).arg("true")]
}

pub(crate) fn remove_test_provider(provider: &str) -> Command {
    providers("remove-test-provider", provider)
}

/// `position` is a latitude, a comma and a longitude. The default accuracy of 100 m is too poor for many apps.
pub(crate) fn set_test_location(provider: &str, position: &str) -> Command {
    providers("set-test-provider-location", provider).args(["--location", position, "--accuracy", "1"])
}
