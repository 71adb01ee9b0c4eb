//! [`Device::expect_element`](crate::Device::expect_element), as it reads in a test.

use std::path::PathBuf;

use super::{ElementState, ExpectElement, ExpectScreenshot, Locator};
use crate::engine::{Call, catalog::IntoArgument};

/// Starts an assertion that is tried until it holds, and otherwise fails with
/// [`Code::ExpectationFailed`](crate::Code::ExpectationFailed).
///
/// ```no_run
/// # use android_ctl_core::expect;
/// # async fn check(device: android_ctl_core::Device) -> android_ctl_core::Result<()> {
/// expect(&device.find("role=switch text=Offers")).to_be_checked().await?;
/// expect(&device.find("id=error")).not().to_be_visible().await?;
/// # Ok(())
/// # }
/// ```
pub fn expect(locator: &Locator) -> Assertions {
    Assertions { locator: locator.clone(), negated: false }
}

/// What can be asserted of a [`Locator`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Assertions {
    locator: Locator,
    negated: bool,
}

impl Assertions {
    /// Asserts the opposite.
    pub fn not(&self) -> Self {
        Self { locator: self.locator.clone(), negated: !self.negated }
    }

    fn call(&self) -> Call<ExpectElement> {
        self.locator.device.expect_element(&self.locator).negated(self.negated)
    }

    /// At least one match is on the screen.
    pub fn to_be_visible(&self) -> Call<ExpectElement> {
        self.call().state(ElementState::Visible)
    }

    /// No match is on the screen.
    pub fn to_be_hidden(&self) -> Call<ExpectElement> {
        self.not().to_be_visible()
    }

    /// It accepts input.
    pub fn to_be_enabled(&self) -> Call<ExpectElement> {
        self.call().state(ElementState::Enabled)
    }

    /// It does not accept input.
    pub fn to_be_disabled(&self) -> Call<ExpectElement> {
        self.not().to_be_enabled()
    }

    /// It is on.
    pub fn to_be_checked(&self) -> Call<ExpectElement> {
        self.call().state(ElementState::Checked)
    }

    /// Keys go to it.
    pub fn to_be_focused(&self) -> Call<ExpectElement> {
        self.call().state(ElementState::Focused)
    }

    /// It is the chosen one, as a tab is.
    pub fn to_be_selected(&self) -> Call<ExpectElement> {
        self.call().state(ElementState::Selected)
    }

    /// Its text, or a field's value, is exactly this.
    pub fn to_have_text(&self, text: impl IntoArgument<String>) -> Call<ExpectElement> {
        self.call().text(text)
    }

    /// The matches have exactly these texts, in this order.
    pub fn to_have_texts(&self, texts: impl IntoArgument<Vec<String>>) -> Call<ExpectElement> {
        self.call().texts(texts)
    }

    /// It looks as in this picture.
    pub fn to_have_screenshot(&self, reference: impl IntoArgument<PathBuf>) -> Call<ExpectScreenshot> {
        self.locator.device.expect_screenshot(reference).target(&self.locator).negated(self.negated)
    }

    /// One of its texts contains this.
    pub fn to_contain_text(&self, part: impl IntoArgument<String>) -> Call<ExpectElement> {
        self.call().contains(part)
    }

    /// One of its texts matches this regex.
    pub fn to_match_text(&self, regex: impl IntoArgument<String>) -> Call<ExpectElement> {
        self.call().matches(regex)
    }

    /// So many match.
    pub fn to_have_count(&self, count: u32) -> Call<ExpectElement> {
        self.call().count(count)
    }
}
