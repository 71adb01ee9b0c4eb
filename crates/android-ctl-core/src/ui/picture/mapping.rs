//! From a point in the last screenshot back to the screen.

use serde::{Deserialize, Serialize};

use crate::{Code, Context, Error, Point, Rect, Result, Size};

const FILE: &str = "picture.json";

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Mapping {
    pub(super) image: Size,
    /// What the image shows, in screen pixels.
    pub(super) area: Rect,
    pub(super) display: Size,
}

impl Mapping {
    pub(super) fn remember(&self, cx: &Context) -> Result<()> {
        cx.store().save(FILE, self)
    }

    pub(crate) fn recall(cx: &Context) -> Result<Self> {
        cx.store()
            .load(FILE)?
            .ok_or_else(|| Error::invalid("there is no screenshot for that point to be in").with_hint("take one first"))
    }

    pub(crate) fn to_screen(self, x: f64, y: f64, display: Option<Size>) -> Result<Point> {
        let is_wide = |size: Size| size.width > size.height;
        if display.is_some_and(|now| is_wide(now) != is_wide(self.display)) {
            return Err(
                Error::new(Code::StaleRef, "the display has turned since the screenshot").with_hint("take another")
            );
        }
        let (width, height) = (f64::from(self.image.width), f64::from(self.image.height));
        if !(0.0..width).contains(&x) || !(0.0..height).contains(&y) {
            return Err(Error::new(
                Code::OffScreen,
                format!("{x},{y} is outside the screenshot, which is {}", self.image),
            ));
        }
        Ok(self.area.clamp(Point::nearest(
            f64::from(self.area.left) + x * f64::from(self.area.width()) / width,
            f64::from(self.area.top) + y * f64::from(self.area.height()) / height,
        )))
    }
}

/// Where `rect`, a part of `from`, lies when `from` is stretched to `to`.
pub(super) fn stretch(rect: Rect, from: Rect, to: Size) -> Rect {
    let place = |x: i32, y: i32| {
        Point::nearest(
            f64::from(x - from.left) * f64::from(to.width) / f64::from(from.width()),
            f64::from(y - from.top) * f64::from(to.height) / f64::from(from.height()),
        )
    };
    let (start, end) = (place(rect.left, rect.top), place(rect.right, rect.bottom));
    Rect { left: start.x, top: start.y, right: end.x, bottom: end.y }.intersection(to.rect())
}
