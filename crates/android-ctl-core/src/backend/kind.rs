//! The backends that can be chosen by name.

use std::str::FromStr;

use android_ctl_support::text::excerpt;

use crate::types::{Error, choice};

choice! {
    /// A way to reach a phone.
    BackendKind {
        /// Shizuku on a phone that has `rish`, and otherwise adb. It never gains root.
        Auto,
        /// An adb server.
        Adb,
        /// Shizuku's `rish`, on the phone itself.
        Shizuku,
        /// `su`, on the phone itself or through adb.
        Root,
    }
}

impl BackendKind {
    /// The backends of a list such as `adb,root`.
    pub(crate) fn list(names: &str) -> Result<Vec<Self>, Error> {
        names.split(',').map(str::parse).collect()
    }

    /// Shizuku's server runs as whoever started it.
    pub(crate) fn can_gain_root(self) -> bool {
        matches!(self, Self::Shizuku | Self::Root)
    }
}

impl FromStr for BackendKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let kinds = [Self::Auto, Self::Adb, Self::Shizuku, Self::Root];
        kinds.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Error::invalid(format!("{} is not a backend: use auto, adb, shizuku or root", excerpt(name)))
        })
    }
}
