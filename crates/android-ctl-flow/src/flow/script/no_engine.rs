//! Takes the engine's place in a build without the feature `javascript`.

use std::collections::HashSet;

use android_ctl_core::{Error, Result};

use super::{Host, ScriptFile, Variables};

pub(super) enum Engine {}

impl Engine {
    pub(super) fn new(_: Option<Host>) -> Result<Self> {
        Err(Error::invalid("this needs JavaScript, and android-ctl was built without the feature `javascript`"))
    }

    pub(super) fn keep_scopes(&mut self, _: usize) {
        match *self {}
    }

    pub(super) fn forget(&mut self, _: &str) {
        match *self {}
    }

    pub(super) fn take_log(&mut self) -> Vec<String> {
        match *self {}
    }

    pub(super) fn set_variables(&mut self, _: &Variables, _: &HashSet<String>) -> Result<()> {
        match *self {}
    }

    pub(super) fn check_expression(&mut self, _: &str) -> Result<()> {
        match *self {}
    }

    pub(super) fn evaluate(&mut self, _: &str, _: usize, _: bool) -> Result<Option<String>> {
        match *self {}
    }

    pub(super) fn check_file(&mut self, ScriptFile { name: _name, source: _source }: &ScriptFile) -> Result<()> {
        match *self {}
    }

    pub(super) fn run_file(&mut self, _: &ScriptFile) -> Result<()> {
        match *self {}
    }
}
