//! A selector that is bound to a device, and is resolved afresh at each use.

use std::{fmt, time::Duration};

use super::{
    Clear, Direction, DoubleTap, Drag, Fill, Focus, Gesture, LongPress, Pinch, ReadElement, ReadHierarchy, ReadScreen,
    ReadView, Screenshot, Scroll, SetChecked, SetValue, Swipe, Tap, TapAt, TypeText, WaitFor,
};
use crate::{
    engine::{Call, Device, catalog::IntoArgument},
    screen::Query,
    types::{Point, Rect, Result},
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

    /// See [`Query::parent`].
    pub fn parent(&self) -> Self {
        self.device.find(self.query.parent())
    }

    /// See [`Query::or`].
    pub fn or(&self, other: impl Into<Query>) -> Self {
        self.device.find(self.query.or(other))
    }

    /// Those of the matches of which a term holds, such as `has_text` and `"Tea"`. See [`Query::with`].
    pub fn filter(&self, key: &str, value: &str) -> Self {
        self.device.find(self.query.with(key, value))
    }

    /// Those of the matches that have a match of `inner` inside them.
    pub fn has(&self, inner: impl Into<Query>) -> Self {
        self.device.find(self.query.related("has", inner))
    }

    /// Those that have none.
    pub fn has_not(&self, inner: impl Into<Query>) -> Self {
        self.device.find(self.query.related("has_not", inner))
    }

    /// A locator for each match that there is now. It does not wait.
    pub async fn all(&self) -> Result<Vec<Self>> {
        Ok((0..).take(self.count().await?).map(|index| self.device.find(self.query.item(index))).collect())
    }

    /// The [text](crate::Element::text) of each match. It does not wait.
    pub async fn texts(&self) -> Result<Vec<String>> {
        Ok(self.device.find_all(self).await?.data.elements.into_iter().map(|element| element.text).collect())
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

    /// Whether any matches now, or comes to within `wait`.
    pub async fn exists_within(&self, wait: Duration) -> Result<bool> {
        let wait_ms = u32::try_from(wait.as_millis()).unwrap_or(u32::MAX);
        Ok(!self.device.find_all(self).wait_ms(wait_ms).await?.data.elements.is_empty())
    }

    /// Waits for the element, and gives the bounds of the view that matched.
    pub async fn bounds(&self) -> Result<Rect> {
        Ok(self.read_view().await?.data.bounds)
    }

    /// The middle of those.
    pub async fn center(&self) -> Result<Point> {
        Ok(self.bounds().await?.center())
    }

    /// See [`Device::read_view`].
    pub fn read_view(&self) -> Call<ReadView> {
        self.device.read_view(self)
    }

    /// See [`Device::hierarchy`].
    pub fn hierarchy(&self) -> Call<ReadHierarchy> {
        self.device.hierarchy().target(self)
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

    /// Turns it on.
    pub fn check(&self) -> Call<SetChecked> {
        self.set_checked(true)
    }

    /// Turns it off.
    pub fn uncheck(&self) -> Call<SetChecked> {
        self.set_checked(false)
    }

    /// See [`Device::set_value`].
    pub fn set_value(&self, value: impl fmt::Display) -> Call<SetValue> {
        self.device.set_value(self, value.to_string())
    }

    /// See [`Device::tap_at`].
    pub fn tap_at(&self, offset_x: u32, offset_y: u32) -> Call<TapAt> {
        self.device.tap_at(self, offset_x, offset_y)
    }

    /// See [`Device::gesture`].
    pub fn gesture(&self, fingers: impl IntoArgument<Vec<String>>) -> Call<Gesture> {
        self.device.gesture(fingers).target(self)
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

    /// Scrolls the largest list until this shows: to one end, and then to the other.
    pub fn scroll_into_view(&self) -> Call<Scroll> {
        self.device.scroll().until(self).both_ways(true)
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
