//! Two fingers, moving apart or together.

use super::{Direction, gesture_time};
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ResolvedTarget, SentAction, Ui},
        route::Input,
    },
    screen::Target,
    types::{Category, Code, Error, Info, Outcome, Point, Result, Risk},
};

const LARGEST_SCALE: f64 = 10.0;
/// Closer than this, a screen would take two fingers for one.
const NARROWEST: i32 = 40;

operation! {
    /// Pinch with two fingers, to zoom in or out.
    ///
    /// It needs the helper route. Android ignores the start of a pinch, so an app zooms by less than the scale. A map
    /// or a picture may not show its zoom in the outline, and the result is then not verified.
    ///
    /// Keywords: zoom, spread, two fingers, magnify.
    Pinch as pinch {
        /// How the gap between the fingers changes: 2 zooms in, and 0.5 out.
        scale: f64,
    }
    optional {
        /// An element, or the x,y between the fingers. Default: the window.
        target: String,
        /// What should appear as a result.
        expect: String,
        /// Default 400.
        duration_ms: u32,
    }
}

impl Operation for Pinch {
    type Output = Effect;
    const INFO: Info = Info::new("pinch", Category::Input, Risk::Interact).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        if !(1.0 / LARGEST_SCALE..=LARGEST_SCALE).contains(&self.scale) || self.scale == 1.0 {
            return Err(Error::invalid("`scale` must be above 1 to zoom in or below 1 to zoom out, from 0.1 to 10"));
        }
        let target = self.target.as_deref().map(Target::parse).transpose()?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let duration = gesture_time(self.duration_ms, 400)?;
        let ui = Ui::acting(cx).await?;
        let resolved = match &target {
            Some(target) => ui.resolve_target(target, "pinch").await?,
            None => ResolvedTarget::whole(ui.read_screen().await?)?,
        };
        let middle = resolved.point();
        let area = if resolved.element.is_some() { resolved.area } else { resolved.state.open_area()? };
        let room = |way: Direction| {
            if way.is_vertical() {
                (middle.y - area.top).min(area.bottom - middle.y)
            } else {
                (middle.x - area.left).min(area.right - middle.x)
            }
        };
        let way = if room(Direction::Down) > room(Direction::Right) { Direction::Down } else { Direction::Right };
        // Distances are from the middle. The outer fifth is left alone, since Android has its own gestures at the
        // edges.
        let far = room(way) * 4 / 5;
        let near = (f64::from(far) / self.scale.max(1.0 / self.scale)) as i32;
        if near * 2 < NARROWEST {
            return Err(Error::new(
                Code::OffScreen,
                format!("there is no room to pinch by {} at {middle}", self.scale),
            )
            .with_hint("pinch a larger element, or by less"));
        }
        let (start, end) = if self.scale > 1.0 { (near, far) } else { (far, near) };
        let ends: [Point; 4] = [-start, -end, start, end].map(|distance| way.step(middle, distance));
        let receiver = resolved.state.touch_receiver(ends[0]).and(resolved.state.touch_receiver(ends[2]));
        let action = format!("pinch {} by {}", resolved.name(), self.scale);
        ui.send(&action, &receiver, &[Input::Pinch(ends, duration)]).await?;
        ui.verify(SentAction::at(resolved, action), &expected).await
    }
}
