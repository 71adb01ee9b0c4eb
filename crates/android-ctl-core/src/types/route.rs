//! The choice between the helper and stock commands.

use std::str::FromStr;

use android_ctl_support::text::excerpt;

use super::{Error, Result, choice};

choice! {
    /// How the screen is read and input is sent.
    #[derive(Default)]
    RouteChoice {
        /// Through the helper, or with stock commands when that fails.
        #[default]
        Auto,
        /// Only through the helper, a small program that is kept running on the device.
        Helper,
        /// Only with Android's stock commands, which are slower and can do less.
        Shell,
    }
}

impl FromStr for RouteChoice {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self> {
        let named = [Self::Auto, Self::Helper, Self::Shell]
            .into_iter()
            .find(|route| route.to_string().eq_ignore_ascii_case(given));
        named.ok_or_else(|| {
            Error::invalid(format!("{} is not a route", excerpt(given))).with_hint("use auto, helper or shell")
        })
    }
}
