//! Touching one spot.

use super::gesture_time;
use crate::{
    android::keys::Key,
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Done, Expectation, ScreenState, Ui, mention},
        route::Input,
    },
    screen::{Element, Target},
    types::{Category, Error, Info, Outcome, Point, Result, Risk},
};

operation! {
    /// Tap an element or a point.
    ///
    /// It waits until the element is present, enabled and uncovered, hiding the keyboard if that is in the way. On a
    /// TV it moves the focus there and presses the centre key.
    Tap as tap {
        /// A ref, label, selector or x,y.
        #[serde(default)]
        target: String,
    }
    optional {
        /// What should appear as a result.
        expect: String,
        /// With y, instead of target.
        x: f64,
        /// Screen pixels.
        y: f64,
        /// Use the D-pad. Default: on a TV.
        dpad: bool,
    }
}

impl Tap {
    pub(crate) fn on(target: String) -> Self {
        Self { target, expect: None, x: None, y: None, dpad: None }
    }
}

impl Operation for Tap {
    type Output = Effect;
    const INFO: Info = Info::new("tap", Category::Input, Risk::Interact).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let target = match (self.target.trim().is_empty(), self.x, self.y) {
            (false, None, None) => Target::parse(&self.target)?,
            (true, Some(x), Some(y)) if x.is_finite() && y.is_finite() => Target::point(x, y)?,
            _ => return Err(Error::invalid("tap needs either `target`, or both `x` and `y`")),
        };
        let press = Press {
            verb: "tap",
            touch: &Input::Tap,
            key: Input::Keys(vec![Key::CENTER]),
            dpad: self.dpad,
            is_tap: true,
        };
        press.on(cx, &target, self.expect.as_deref()).await
    }
}

operation! {
    /// Press and hold an element or a point.
    LongPress as long_press {
        /// A ref, label, selector or x,y.
        target: String,
    }
    optional {
        /// What should appear as a result.
        expect: String,
        /// Default 1000.
        duration_ms: u32,
    }
}

impl Operation for LongPress {
    type Output = Effect;
    const INFO: Info =
        Info::new("long_press", Category::Input, Risk::Interact).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let duration = gesture_time(self.duration_ms, 1000)?;
        let touch = move |at| Input::Stroke(at, at, duration);
        let press =
            Press { verb: "long-press", touch: &touch, key: Input::LongKey(Key::CENTER), dpad: None, is_tap: false };
        press.on(cx, &Target::parse(&self.target)?, self.expect.as_deref()).await
    }
}

const PIN_KEY: &str = "tap a key of a PIN pad";

impl ScreenState {
    pub(super) fn is_a_pin_key(&self, target: Option<&Element>, at: Point) -> bool {
        let Ok(screen) = &self.screen else { return false };
        target.or_else(|| screen.nameable_at(at)).is_some_and(|key| key.digit().is_some()) && screen.has_pin_pad()
    }
}

/// A gesture that a finger and a remote control can both make.
struct Press<'a> {
    verb: &'a str,
    touch: &'a (dyn Fn(Point) -> Input + Sync),
    key: Input,
    dpad: Option<bool>,
    is_tap: bool,
}

impl Press<'_> {
    async fn on(self, cx: &Context, target: &Target, expect: Option<&str>) -> Result<Outcome<Effect>> {
        let expected = Expectation::parse(expect)?;
        if self.dpad == Some(true) && !matches!(target, Target::Element(_)) {
            return Err(Error::invalid("the D-pad can reach an element, but not a point"));
        }
        let ui = Ui::acting(cx).await?;
        let reached = match target {
            Target::Element(selector) => {
                let purpose = format!("{} {selector}", self.verb);
                let by_keys = |sight: &ScreenState| self.dpad.unwrap_or(sight.windows.television);
                let ready = |sight: &_| match by_keys(sight) {
                    true => sight.locate_enabled(selector).map(Some),
                    false => ui.is_ready_or_under_keyboard(sight, target).map(|()| None),
                };
                match ui.look_for_target(selector, &purpose, ready).await? {
                    (sight, Some(found)) => {
                        // Before the focus is moved for nothing.
                        ui.commands(&self.key).await?;
                        let key = sight.screen()?.describe(found);
                        let is_secret = sight.is_a_pin_key(Some(&key), key.bounds.center());
                        is_secret.then(|| cx.note_key_of_a_pin_pad());
                        let (focused, element) =
                            ui.move_focus(sight, found, if is_secret { PIN_KEY } else { &purpose }).await?;
                        let action = if is_secret {
                            PIN_KEY.to_owned()
                        } else {
                            format!("{} {} by D-pad", self.verb, mention(&element))
                        };
                        ui.send(&action, &focused.key_receiver(), &[self.key]).await?;
                        let done = Done {
                            element: Some(element),
                            is_tap: self.is_tap,
                            is_secret,
                            ..Done::on(focused, action)
                        };
                        return ui.judge(done, &expected).await;
                    }
                    (sight, None) => ui.uncover(sight, target, &purpose).await?,
                }
            }
            _ => ui.reach(target, self.verb).await?,
        };
        if self.is_tap && reached.sight.is_a_pin_key(reached.element.as_ref(), reached.point()) {
            cx.note_key_of_a_pin_pad();
            ui.send(PIN_KEY, &reached.receiver(), &[Input::SecretTap(reached.point())]).await?;
            return ui.judge(Done { is_secret: true, ..Done::at(reached, PIN_KEY.to_owned()) }, &expected).await;
        }
        let action = format!("{} {}", self.verb, reached.name());
        ui.send(&action, &reached.receiver(), &[(self.touch)(reached.point())]).await?;
        ui.judge(Done { is_tap: self.is_tap, ..Done::at(reached, action) }, &expected).await
    }
}

operation! {
    /// Tap an element or a point twice in quick succession.
    ///
    /// On the shell route the taps are two commands, which a slow device may deliver as two single taps.
    DoubleTap as double_tap {
        /// A ref, label, selector or x,y.
        target: String,
    }
    optional {
        /// What should appear as a result.
        expect: String,
    }
}

impl Operation for DoubleTap {
    type Output = Effect;
    const INFO: Info = Info::new("double_tap", Category::Input, Risk::Interact).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let (target, expected) = (Target::parse(&self.target)?, Expectation::parse(self.expect.as_deref())?);
        let ui = Ui::acting(cx).await?;
        let reached = ui.reach(&target, "double-tap").await?;
        let action = format!("double-tap {}", reached.name());
        ui.send(&action, &reached.receiver(), &[Input::DoubleTap(reached.point())]).await?;
        ui.judge(Done::at(reached, action), &expected).await
    }
}
