//! A selector that is bound to a device, and is resolved afresh at each use.

use std::fmt;

use super::{
    Clear, Direction, DoubleTap, Drag, Fill, Focus, LongPress, Pinch, ReadElement, ReadScreen, Screenshot, Scroll,
    SetChecked, Swipe, Tap, TypeText, WaitFor,
};
use crate::{
    engine::{Call, Device, catalog::IntoArgument},
    screen::Query,
    types::Result,
};

/// The elements that a selector matches whenever it is used. Making one touches nothing.
///
/// An action waits for its element, and fails with [`Code::Ambiguous`](crate::Code::Ambiguous) if several match.
#[derive(Debug, Clone)]
#[must_use]
pub struct Locator {
    pub(super) device: Device,
    query: Query,
}

impl Device {
    /// A locator for a label such as `Sign in`, terms such as `role=switch text=Offers`, or a [`Query`].
    pub fn find(&self, selector: impl Into<Query>) -> Locator {
        Locator { device: self.clone(), query: selector.into() }
    }
}

impl fmt::Display for Locator {
    /// Its selector.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.query.fmt(f)
    }
}

impl From<&Locator> for Query {
    fn from(locator: &Locator) -> Self {
        locator.query.clone()
    }
}

impl IntoArgument<String> for &Locator {
    fn into_argument(self) -> String {
        self.to_string()
    }
}

impl Locator {
    /// See [`Query::child`].
    pub fn child(&self, inner: impl Into<Query>) -> Self {
        self.device.find(self.query.child(inner))
    }

    /// See [`Query::sibling`].
    pub fn sibling(&self, other: impl Into<Query>) -> Self {
        self.device.find(self.query.sibling(other))
    }

    /// One of the matches, from 0. From the end, it is -1.
    pub fn nth(&self, index: i64) -> Self {
        self.device.find(self.query.nth(index))
    }

    /// The first match.
    pub fn first(&self) -> Self {
        self.nth(0)
    }

    /// The last match.
    pub fn last(&self) -> Self {
        self.nth(-1)
    }

    /// How many match now. It does not wait: to assert a number, use [`expect`](super::expect).
    pub async fn count(&self) -> Result<usize> {
        Ok(self.device.find_all(self).await?.data.elements.len())
    }

    /// Whether any matches now. It does not wait.
    pub async fn exists(&self) -> Result<bool> {
        Ok(self.count().await? > 0)
    }

    /// Waits for the element, and gives its [text](crate::Element::text).
    pub async fn text(&self) -> Result<String> {
        Ok(self.read_element().await?.data.text)
    }

    /// See [`Device::read_element`].
    pub fn read_element(&self) -> Call<ReadElement> {
        self.device.read_element(self)
    }

    /// See [`Device::screen`].
    pub fn screen(&self) -> Call<ReadScreen> {
        self.device.screen().target(self)
    }

    /// See [`Device::screenshot`].
    pub fn screenshot(&self) -> Call<Screenshot> {
        self.device.screenshot().target(self)
    }

    /// See [`Device::wait_for`].
    pub fn wait_for(&self) -> Call<WaitFor> {
        self.device.wait_for(self)
    }

    /// See [`Device::tap`].
    pub fn tap(&self) -> Call<Tap> {
        self.device.tap(self)
    }

    /// See [`Device::double_tap`].
    pub fn double_tap(&self) -> Call<DoubleTap> {
        self.device.double_tap(self)
    }

    /// See [`Device::set_checked`].
    pub fn set_checked(&self, on: bool) -> Call<SetChecked> {
        self.device.set_checked(self, on)
    }

    /// See [`Device::long_press`].
    pub fn long_press(&self) -> Call<LongPress> {
        self.device.long_press(self)
    }

    /// See [`Device::swipe`].
    pub fn swipe(&self, direction: Direction) -> Call<Swipe> {
        self.device.swipe(direction).target(self)
    }

    /// See [`Device::pinch`].
    pub fn pinch(&self, scale: f64) -> Call<Pinch> {
        self.device.pinch(scale).target(self)
    }

    /// Scrolls this list. See [`Device::scroll`].
    pub fn scroll(&self) -> Call<Scroll> {
        self.device.scroll().target(self)
    }

    /// Scrolls the largest list until this shows.
    pub fn scroll_into_view(&self) -> Call<Scroll> {
        self.device.scroll().until(self)
    }

    /// See [`Device::drag`].
    pub fn drag(&self, to: impl IntoArgument<String>) -> Call<Drag> {
        self.device.drag(self, to)
    }

    /// See [`Device::fill`].
    pub fn fill(&self, text: impl IntoArgument<String>) -> Call<Fill> {
        self.device.fill(self, text)
    }

    /// See [`Device::type_text`].
    pub fn type_text(&self, text: impl IntoArgument<String>) -> Call<TypeText> {
        self.device.type_text(text).target(self)
    }

    /// See [`Device::clear`].
    pub fn clear(&self) -> Call<Clear> {
        self.device.clear().target(self)
    }

    /// See [`Device::focus`].
    pub fn focus(&self) -> Call<Focus> {
        self.device.focus(self)
    }
}
