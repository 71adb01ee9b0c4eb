//! The broadcast by which Google Play services hand a Firebase message to an app.

use super::toybox::Shell;
use crate::backend::Command;

const RECEIVE: &str = "com.google.android.c2dm.intent.RECEIVE";
const INCLUDE_STOPPED_PACKAGES: &str = "32";

pub(crate) struct Message<'a> {
    pub(crate) title: Option<&'a str>,
    pub(crate) body: Option<&'a str>,
    pub(crate) data: Vec<(&'a str, &'a str)>,
}

impl Message<'_> {
    /// The receiver demands a permission of Google's, which only root and the app's own user do not need.
    pub(crate) fn broadcast(&self, sender: &Shell, package: &str, user: u32) -> Command {
        let shown = [("gcm.n.title", self.title), ("gcm.n.body", self.body)];
        let mut extras: Vec<_> = shown.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        if !extras.is_empty() {
            extras.push(("gcm.n.e", "1"));
        }
        extras.extend(&self.data);
        sender
            .run("am")
            .args(["broadcast", "--user", &user.to_string(), "-a", RECEIVE, "-p", package])
            .args(["-f", INCLUDE_STOPPED_PACKAGES])
            .args(extras.into_iter().flat_map(|(key, value)| ["--es", key, value]))
    }
}

/// Whether Firebase's receiver has passed the message to the app's service, by starting it or by binding to it.
pub(crate) fn is_delivered(result_code: i32) -> bool {
    [-1, 403].contains(&result_code)
}
