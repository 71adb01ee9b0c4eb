//! `getprop`.

use crate::{
    Result,
    backend::{Command, Output},
};

pub(crate) const API_LEVEL: &str = "ro.build.version.sdk";

pub(crate) fn get(name: &str) -> Command {
    Command::new("getprop").arg(name)
}

pub(crate) fn api_level(output: &Output) -> Result<u32> {
    output.text().trim().parse().map_err(|_| super::failure("getprop", output))
}
