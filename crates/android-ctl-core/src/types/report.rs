//! An operation's result, as people and models read it.

use schemars::JsonSchema;
use serde::Serialize;

use super::Image;

/// An operation's result, as people and models read it.
pub trait Report: Serialize + JsonSchema + Send + 'static {
    /// Compact lines, in which text from the device is [`quoted`](crate::quoted). By default, a line for each field
    /// that is known, and a table for each list.
    fn text(&self) -> String {
        super::render::lines(self)
    }

    /// For a result that repeats the call's [updates](crate::Update), what remains to be said after them.
    fn closing(&self) -> Option<String> {
        None
    }

    /// A picture to show beside the text.
    fn image(&self) -> Option<&Image> {
        None
    }
}
