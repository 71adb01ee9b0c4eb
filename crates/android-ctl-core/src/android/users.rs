//! Android's uids, and the names that they are printed under.

const UIDS_PER_USER: u32 = 100_000;
const FIRST_APP_ID: u32 = 10_000;

pub(crate) fn uid(user: u32, app_id: u32) -> Option<u32> {
    user.checked_mul(UIDS_PER_USER)?.checked_add(app_id)
}

/// As opposed to one of the system's, such as 1000.
pub(crate) fn is_app_uid(uid: u32) -> bool {
    uid % UIDS_PER_USER >= FIRST_APP_ID
}

/// From a number, or from an app's name such as `u0_a5`.
pub(crate) fn uid_of(name: &str) -> Option<u32> {
    name.parse().ok().or_else(|| {
        let (user, app) = name.strip_prefix('u')?.split_once("_a")?;
        uid(user.parse().ok()?, FIRST_APP_ID + u32::from(app.parse::<u16>().ok()?))
    })
}
