//! What a finger does to the views under it.

use crate::{
    Fault,
    phone::{Phone, record},
    view::{Gesture, Kind, View},
    windows::Layer,
};

type Point = (i32, i32);

/// Android's own figures, at this display's density.
const DENSITY: f64 = 2.625;
const TOUCH_SLOP: i32 = 21;
const LONG_PRESS_MS: u64 = 400;
const DOUBLE_TAP_MS: u64 = 300;

impl Phone {
    /// The topmost view at `point` that is `wanted`, in the window that the touch goes to.
    fn view_at(&self, point: Point, wanted: impl Fn(&View) -> bool) -> Option<View> {
        let mut windows = self.windows().into_iter().filter(|window| window.layer != Layer::Toast);
        // A dialog is modal: it takes the touches around it too.
        let window = windows.find(|window| window.root.area.contains(point) || window.layer == Layer::Dialog)?;
        let hit = window.views().into_iter().rev().find(|(view, shown)| shown.contains(point) && wanted(view));
        hit.map(|(view, _)| view.clone()).filter(|_| !self.asleep && !self.has(&Fault::AppIgnoresInput))
    }

    fn record_input(&mut self, gesture: &str, view: Option<&View>) {
        record(&mut self.inputs, format!("{gesture} {}", view.map_or("nothing", |view| &view.key)));
    }

    pub(crate) fn react(&mut self, view: &View, gesture: Gesture) {
        if let Some(reaction) = view.reaction(gesture).filter(|_| !view.disabled) {
            reaction(self);
        }
    }

    pub(crate) fn tap(&mut self, point: Point) {
        let view = self.view_at(point, View::is_clickable);
        self.record_input("tap", view.as_ref());
        let Some(view) = view else { return };
        let earlier = self.last_tap.replace((view.key.clone(), self.uptime_ms));
        let is_second = earlier.is_some_and(|(key, time)| key == view.key && self.uptime_ms - time <= DOUBLE_TAP_MS);
        if view.is_field() && !view.disabled {
            self.focus = Some(view.key.clone());
            self.keyboard = !self.has(&Fault::NoKeyboard);
            self.fields.entry(view.key.clone()).or_default().put_cursor_at_pixel(point.0 - view.area.left);
        }
        let is_double = is_second && view.reaction(Gesture::DoubleTap).is_some();
        self.react(&view, if is_double { Gesture::DoubleTap } else { Gesture::Tap });
    }

    pub(crate) fn swipe(&mut self, from: Point, to: Point, duration_ms: u64) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        if across.abs().max(down.abs()) <= TOUCH_SLOP {
            let held = self
                .view_at(from, |view| view.reaction(Gesture::LongPress).is_some())
                .filter(|_| duration_ms >= LONG_PRESS_MS);
            return match held {
                Some(view) => self.perform("long-press", Some(view), Gesture::LongPress),
                None => self.tap(from),
            };
        }
        if self.locked && !self.asleep && down < -300 {
            self.dismiss_keyguard();
        } else if across.abs() > down.abs() {
            let view = self.view_at(from, |view| view.reaction(Gesture::SwipeLeft).is_some() && across < -200);
            self.perform("swipe", view, Gesture::SwipeLeft);
        } else {
            self.scroll(from, -down, duration_ms);
        }
    }

    /// The finger moves only for what is left of `duration_ms` after the long press.
    pub(crate) fn drag(&mut self, from: Point, to: Point, duration_ms: u64) {
        let has_moved = self.api() < 33 || duration_ms > LONG_PRESS_MS;
        let carried = self.view_at(from, |view| view.reaction(Gesture::LongPress).is_some()).filter(|_| has_moved);
        let target = carried.and_then(|_| self.view_at(to, |view| view.reaction(Gesture::Drop).is_some()));
        self.perform("drop", target, Gesture::Drop);
    }

    pub(crate) fn pinch(&mut self, first_finger: Point, spreads: bool) {
        let gesture = if spreads { Gesture::Spread } else { Gesture::Pinch };
        self.perform("pinch", self.view_at(first_finger, |view| view.reaction(gesture).is_some()), gesture);
    }

    fn perform(&mut self, name: &str, view: Option<View>, gesture: Gesture) {
        self.record_input(name, view.as_ref());
        if let Some(view) = view {
            self.react(&view, gesture);
        }
    }

    fn scroll(&mut self, from: Point, distance: i32, duration_ms: u64) {
        let list = self.view_at(from, |view| matches!(view.kind, Kind::List(_)));
        self.record_input("scroll", list.as_ref());
        if let Some(View { kind: Kind::List(furthest), key, .. }) = list {
            let speed = f64::from(distance.abs()) * 1000.0 / duration_ms.max(1) as f64;
            let travel = distance.signum() * (distance.abs() - TOUCH_SLOP + fling(speed));
            self.set(&key, (self.number(&key) + i64::from(travel)).clamp(0, furthest.into()));
        }
    }
}

/// How far a list glides after a release at this many pixels a second, by the model of Android's scroller.
fn fling(speed: f64) -> i32 {
    let inflexion = 0.35;
    let deceleration = 0.78f64.ln() / 0.9f64.ln();
    let friction = 0.015 * 9.806_65 * 39.37 * DENSITY * 160.0 * 0.84;
    if speed < 50.0 * DENSITY {
        return 0;
    }
    (friction * (inflexion * speed.min(8000.0 * DENSITY) / friction).powf(deceleration / (deceleration - 1.0))) as i32
}
