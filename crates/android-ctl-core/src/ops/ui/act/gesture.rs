//! Fingers that follow paths of the caller's own.

use std::time::Duration;

use android_ctl_support::text::excerpt;

use super::{LONGEST_GESTURE_MS, gesture_time};
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, InputReceiver, ResolvedTarget, ScreenState, SentAction, Ui},
        route::Input,
    },
    screen::{Node, Selector, Target},
    types::{Category, Error, Info, Outcome, Point, Result, Risk},
};

const MOST_FINGERS: usize = 10;
const MOST_POINTS: usize = 500;

operation! {
    /// Move one or several fingers along paths, as for a pattern lock, a signature or a rotation.
    ///
    /// It needs the helper route. The fingers land together, and each leg takes the same time. A drawing may not show in
    /// the outline, and the result is then not verified.
    ///
    /// Keywords: multi-touch, pattern, draw, signature, path.
    Gesture as gesture {
        /// Each finger's points, such as "100,200 300,200 300,400". All have as many, or one to stay on.
        fingers: Vec<String>,
    }
    optional {
        /// An element. The points then count from the top left corner of the view that it matches.
        target: String,
        /// What should appear as a result.
        expect: String,
        /// How long the fingers rest before they move. Default 0.
        hold_ms: u32,
        /// How long they move. Default: 200 for each leg, and at most 5000.
        duration_ms: u32,
    }
}

/// With as many points for each finger, and at least two.
fn parse(fingers: &[String]) -> Result<Vec<Vec<Point>>> {
    let point =
        |word: &str| match Target::parse(word)? {
            Target::Point(at) => Ok(at),
            _ => Err(Error::invalid(format!("{} is not a point", excerpt(word)))
                .with_hint("write each as x,y, with no space")),
        };
    let paths = fingers.iter().map(|path| path.split_whitespace().take(MOST_POINTS + 1).map(point).collect());
    let paths: Vec<Vec<Point>> = paths.take(MOST_FINGERS + 1).collect::<Result<_>>()?;
    let longest = paths.iter().map(Vec::len).max().unwrap_or(0).max(2);
    if !(1..=MOST_FINGERS).contains(&paths.len()) || longest > MOST_POINTS {
        return Err(Error::invalid(format!(
            "a gesture has 1 to {MOST_FINGERS} fingers, of up to {MOST_POINTS} points"
        )));
    }
    let filled = |path: Vec<Point>| match path[..] {
        [only] => Ok(vec![only; longest]),
        _ if path.len() == longest => Ok(path),
        _ => Err(Error::invalid(format!("each finger must have {longest} points, or one to stay on"))),
    };
    paths.into_iter().map(filled).collect()
}

impl ScreenState {
    fn has_a_pattern_lock_at(&self, at: Point) -> bool {
        let is_named_so = |node: &Node| format!("{} {}", node.class, node.id).to_lowercase().contains("pattern");
        let mut nodes = self.screen.iter().flat_map(|screen| &screen.nodes);
        self.windows.locked == Some(true) || nodes.any(|node| node.bounds.contains(at) && is_named_so(node))
    }
}

impl Operation for Gesture {
    type Output = Effect;
    const INFO: Info = Info::new("gesture", Category::Input, Risk::Interact).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let mut fingers = parse(&self.fingers)?;
        let selector = self.target.as_deref().map(Selector::parse).transpose()?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let duration = gesture_time(self.duration_ms, (200 * (fingers[0].len() as u32 - 1)).min(5000))?;
        let hold = match self.hold_ms.unwrap_or(0) {
            ms @ ..=LONGEST_GESTURE_MS => Duration::from_millis(ms.into()),
            _ => return Err(Error::invalid(format!("`hold_ms` must be at most {LONGEST_GESTURE_MS}"))),
        };
        let ui = Ui::acting(cx).await?;
        let resolved = match &selector {
            Some(selector) => ui.resolve_target(&Target::Element(selector.clone()), "draw on").await?,
            None => ResolvedTarget::whole(ui.read_screen().await?)?,
        };
        for path in &mut fingers {
            let offset = path[0];
            let start = selector.as_ref().map_or(Ok(offset), |selector| resolved.point_within(selector, offset))?;
            for point in path {
                *point = Point {
                    x: point.x.saturating_add(start.x - offset.x),
                    y: point.y.saturating_add(start.y - offset.y),
                };
                resolved.state.check_point(*point)?;
            }
        }
        let start = fingers[0][0];
        let at = |point: Point| resolved.state.touch_receiver(point);
        let mut receiver = fingers.iter().map(|path| at(path[0])).fold(at(start), InputReceiver::and);
        receiver.is_withheld |= fingers.iter().flatten().any(|point| at(*point).is_withheld);
        let count = if fingers.len() == 1 { "a finger".to_owned() } else { format!("{} fingers", fingers.len()) };
        let secret = resolved.state.has_a_pattern_lock_at(start);
        if secret {
            cx.note_key_of_a_pin_pad();
        }
        let action = if secret { "draw a pattern".to_owned() } else { format!("move {count} from {start}") };
        ui.send(&action, &receiver, &[Input::Paths { fingers, hold, duration, secret }]).await?;
        ui.verify(SentAction { point: Some(start), is_secret: secret, ..SentAction::at(resolved, action) }, &expected)
            .await
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn every_finger_gets_as_many_points_or_the_gesture_is_refused(
            fingers in prop::collection::vec("([0-9]{1,3},-?[0-9]{1,3}[ x]){0,4}", 0..4),
        ) {
            if let Ok(paths) = parse(&fingers) {
                prop_assert_eq!(paths.len(), fingers.len());
                prop_assert!(paths.iter().all(|path| path.len() >= 2 && path.len() == paths[0].len()));
            }
        }
    }
}
