//! Times as they are stored and shown.

use std::time::{Duration, UNIX_EPOCH};

/// The end of 9999, past which a date cannot be written.
const LATEST: u64 = 253_402_300_799;

/// As `2026-01-01T09:41:00Z`.
pub fn utc(seconds: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds.min(LATEST))).to_string()
}

/// This computer's time, as [`utc`] writes it.
pub fn now() -> String {
    utc(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())
}
