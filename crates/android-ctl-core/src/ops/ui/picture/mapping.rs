//! From a point in the last screenshot back to the screen.

use serde::{Deserialize, Serialize};

use crate::{
    engine::Context,
    ops::ui::driver::ScreenState,
    screen::Screen,
    types::{Code, Error, Point, Rect, Result, Size},
};

const FILE: &str = "picture.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Mapping {
    pub(super) image: Size,
    /// What the image shows, in screen pixels.
    pub(super) area: Rect,
    pub(super) display: Size,
    /// `None` where that is not known, and no point of the picture can be trusted.
    #[serde(default)]
    pub(super) shown: Option<ScreenAtCapture>,
}

/// What the screen showed just before the picture was taken.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ScreenAtCapture {
    window: Option<String>,
    page: Option<u64>,
    /// Each with its ref.
    controls: Vec<(Rect, Option<String>)>,
}

impl ScreenAtCapture {
    pub(super) fn of(state: &ScreenState) -> Self {
        let screen = state.screen.as_ref().ok();
        let controls = screen.iter().flat_map(|screen| screen.elements()).filter(|e| e.role.is_control() && !e.covered);
        Self {
            window: state.windows.focus.as_ref().map(|window| window.id.clone()),
            page: screen.map(Screen::page),
            controls: controls.map(|control| (control.bounds, control.reference.clone())).collect(),
        }
    }

    fn control_at(&self, point: Point) -> Option<&String> {
        let under = self.controls.iter().filter(|(area, _)| area.contains(point));
        under.min_by_key(|(area, _)| area.area())?.1.as_ref()
    }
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

    pub(crate) fn to_screen(&self, x: f64, y: f64, display: Option<Size>) -> Result<Point> {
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

    /// Refuses a point that is now on something else than the picture shows.
    pub(crate) fn check_still_shown(&self, state: &ScreenState, at: Point) -> Result<()> {
        let now = ScreenAtCapture::of(state);
        let why = match &self.shown {
            Some(then) if then.window != now.window => "another window is in front",
            Some(then) if then.page.is_some() && now.page.is_some() && then.page != now.page => {
                "the screen shows another page or record"
            }
            Some(then) if then.page == now.page && (now.page.is_some() || now.window.is_some()) => {
                if then.control_at(at) == now.control_at(at) {
                    return Ok(());
                }
                "something else has come to be at that point"
            }
            _ => "the screen cannot be compared with it",
        };
        Err(Error::new(Code::StaleRef, format!("the screenshot is out of date: {why}")).with_hint("take another"))
    }
}

/// Where `rect`, a part of `from`, lies when `from` is stretched to `to`.
#[cfg(feature = "pictures")]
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
