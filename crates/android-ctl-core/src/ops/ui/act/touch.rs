//! Touching one spot: tap, long press, double tap, and a tap that sets a switch.
//!
//! Each one resolves its target, sends the input once, and verifies the effect. The `driver` module has those steps.

use std::time::Duration;

use super::gesture_time;
use crate::{
    android::keys::Key,
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ResolvedTarget, ScreenState, SentAction, Ui, mention},
        route::{Awaited, Input},
    },
    screen::{Element, Match, Role, Selector, Target},
    types::{Category, Code, Error, Info, Outcome, Point, Rect, Result, Risk, Verification},
};

/// How a tap on a PIN pad is described, since naming the key would give the PIN away.
const PIN_KEY: &str = "tap a key of a PIN pad";

operation! {
    /// Tap an element or a point.
    ///
    /// It waits until the element is present, enabled and uncovered, hiding the keyboard if that is in the way. On a
    /// TV it moves the focus there and presses the centre key.
    ///
    /// Keywords: click, touch, tap on, press button, hit, select, choose, push button, input tap, touch coordinates,
    /// tap coordinates, click element, click button, x y.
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

impl Operation for Tap {
    type Output = Effect;
    const INFO: Info = Info::new("tap", Category::Input, Risk::Interact).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let target = match (self.target.trim().is_empty(), self.x, self.y) {
            (false, None, None) => Target::parse(&self.target)?,
            (true, Some(x), Some(y)) if x.is_finite() && y.is_finite() => Target::point(x, y)?,
            _ => return Err(Error::invalid("tap needs either `target`, or both `x` and `y`")),
        };
        press(cx, Gesture::Tap, &target, self.expect.as_deref(), self.dpad).await
    }
}

operation! {
    /// Tap one spot of an element, such as a link within a text.
    ///
    /// Keywords: offset, link text, span.
    TapAt as tap_at {
        /// A ref, label or selector.
        target: String,
        /// Pixels from the left edge of the view that it matches.
        offset_x: u32,
        /// Pixels from the top edge.
        offset_y: u32,
    }
    optional {
        /// What should appear as a result.
        expect: String,
    }
}

impl Operation for TapAt {
    type Output = Effect;
    const INFO: Info = Info::new("tap_at", Category::Input, Risk::Interact).positional(3).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let selector = Selector::parse(&self.target)?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let ui = Ui::acting(cx).await?;
        let resolved = ui.resolve_target(&Target::Element(selector.clone()), "tap").await?;
        let at = resolved.point_within(&selector, Point::nearest(self.offset_x.into(), self.offset_y.into()))?;
        // As a point, so that it is judged by whatever part of the element is there.
        let spot = ResolvedTarget { area: Rect::pixel(at), element: None, ..resolved };
        let sent = send_touch(&ui, Gesture::Tap, spot).await?;
        ui.verify(sent, &expected).await
    }
}

operation! {
    /// Press and hold an element or a point.
    ///
    /// Keywords: longpress, long click, long tap, hold, press hold, tap hold, keep finger, context menu.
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
        let target = Target::parse(&self.target)?;
        press(cx, Gesture::LongPress(duration), &target, self.expect.as_deref(), None).await
    }
}

operation! {
    /// Tap an element or a point twice in quick succession.
    ///
    /// On the shell route the taps are two commands, which a slow device may deliver as two single taps.
    ///
    /// Keywords: double click, tap twice.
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
        let target = Target::parse(&self.target)?;
        let expected = Expectation::parse(self.expect.as_deref())?;
        let ui = Ui::acting(cx).await?;
        let resolved = ui.resolve_target(&target, "double-tap").await?;
        let action = format!("double-tap {}", resolved.name());
        ui.send(&action, &resolved.receiver(), &[Input::DoubleTap(resolved.point())]).await?;
        ui.verify(SentAction::at(resolved, action), &expected).await
    }
}

operation! {
    /// Turn a switch, a checkbox or a radio button on or off. It taps only if the state is the other one.
    ///
    /// Keywords: toggle, tick, untick, checkbox, uncheck, check box, flip switch.
    SetChecked as set_checked {
        /// A ref, label or selector.
        target: String,
        /// The state that it should have.
        on: bool,
    }
}

impl Operation for SetChecked {
    type Output = Effect;
    const INFO: Info = Info::new("set_checked", Category::Input, Risk::Interact).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let target = Target::Element(Selector::parse(&self.target)?);
        let ui = Ui::acting(cx).await?;
        let ready = prepare(&ui, Gesture::Tap, &target, &Expectation::NONE, None).await?;
        let state = if self.on { "on" } else { "off" };
        let element = ready.element()?;
        let name = mention(&element);
        if !element.role.is_toggle() {
            return Err(Error::invalid(format!("{name} cannot be checked"))
                .with_hint("select its switch or box, such as with role=switch"));
        } else if element.checked == Some(self.on) {
            let action = format!("sent nothing, since {name} is already {state}");
            let unsent = SentAction { element: Some(element), ..SentAction::on(ready.state().clone(), action) };
            return Ok(unsent.outcome(ready.state(), Verification::StateReadBack));
        } else if element.role == Role::Radio && !self.on {
            return Err(Error::invalid(format!("{name} goes off only when another is chosen")));
        }
        let sent = send(&ui, Gesture::Tap, ready).await?;
        let outcome = ui.verify(sent, &Expectation::NONE).await?;
        if matches!(outcome.verification, Verification::UiUnchanged | Verification::IncidentalChange) {
            return Err(Error::new(Code::NotApplied, format!("{name} was tapped, and is not {state}"))
                .with_detail("effect", outcome.data));
        }
        Ok(outcome)
    }
}

/// A gesture that a finger and a remote control can both make.
#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Tap,
    LongPress(Duration),
}

impl Gesture {
    fn verb(self) -> &'static str {
        match self {
            Self::Tap => "tap",
            Self::LongPress(_) => "long-press",
        }
    }

    fn as_touch(self, at: Point) -> Input {
        match self {
            Self::Tap => Input::Tap(at),
            Self::LongPress(duration) => Input::Stroke(at, at, duration),
        }
    }

    fn as_key(self) -> Input {
        match self {
            Self::Tap => Input::Keys(vec![Key::CENTER]),
            Self::LongPress(_) => Input::LongKey(Key::CENTER),
        }
    }
}

/// Makes the gesture on the target, and verifies it. Unless `dpad` says otherwise, the D-pad is used on a TV.
async fn press(
    cx: &Context,
    gesture: Gesture,
    target: &Target,
    expect: Option<&str>,
    dpad: Option<bool>,
) -> Result<Outcome<Effect>> {
    let expected = Expectation::parse(expect)?;
    if dpad == Some(true) && !matches!(target, Target::Element(_)) {
        return Err(Error::invalid("the D-pad can reach an element, but not a point"));
    }
    let ui = Ui::acting(cx).await?;
    let ready = prepare(&ui, gesture, target, &expected, dpad).await?;
    let sent = send(&ui, gesture, ready).await?;
    ui.verify(sent, &expected).await
}

async fn prepare(
    ui: &Ui<'_>,
    gesture: Gesture,
    target: &Target,
    expected: &Expectation,
    dpad: Option<bool>,
) -> Result<Ready> {
    let read = || wait_until_ready(ui, gesture, target, dpad);
    ui.prepare(Awaited::State, read, |ready| Ok((ready.state(), ready.awaited(gesture, expected)?))).await
}

async fn send(ui: &Ui<'_>, gesture: Gesture, ready: Ready) -> Result<SentAction> {
    match ready {
        Ready::ForTouch(resolved) => send_touch(ui, gesture, resolved).await,
        Ready::ForDpad { state, found, purpose } => send_by_dpad(ui, gesture, state, found, &purpose).await,
    }
}

/// A target that can be pressed now.
#[expect(clippy::large_enum_variant, reason = "there is one for each tap, and it is taken apart at once")]
enum Ready {
    ForTouch(ResolvedTarget),
    ForDpad { state: ScreenState, found: Match, purpose: String },
}

impl Ready {
    fn state(&self) -> &ScreenState {
        match self {
            Self::ForTouch(resolved) => &resolved.state,
            Self::ForDpad { state, .. } => state,
        }
    }

    fn element(&self) -> Result<Element> {
        match self {
            Self::ForTouch(resolved) => resolved.element.clone().ok_or_else(|| Error::invalid("that is no element")),
            Self::ForDpad { state, found, .. } => Ok(state.screen()?.describe(*found)),
        }
    }

    fn awaited(&self, gesture: Gesture, expected: &Expectation) -> Result<Awaited> {
        // Each step of the focus is judged by whatever changes.
        let Self::ForTouch(resolved) = self else { return Ok(Awaited::AnyChange) };
        let is_a_toggle = resolved.element.as_ref().is_some_and(|element| element.role.is_toggle());
        // What is expected may be the toggle's state, which the app can take back.
        if is_a_toggle && gesture == Gesture::Tap { Ok(Awaited::State) } else { expected.awaited_after(self.state()) }
    }
}

async fn wait_until_ready(ui: &Ui<'_>, gesture: Gesture, target: &Target, dpad: Option<bool>) -> Result<Ready> {
    let Target::Element(selector) = target else {
        return Ok(Ready::ForTouch(ui.resolve_target(target, gesture.verb()).await?));
    };
    // Only a read tells whether this is a TV. The D-pad needs an enabled element, and a finger also an uncovered one.
    let check = |state: &ScreenState| {
        if dpad.unwrap_or(state.windows.television) {
            state.locate_enabled(selector).map(Some)
        } else {
            ui.is_ready_or_under_keyboard(state, target).map(|()| None)
        }
    };
    let purpose = format!("{} {selector}", gesture.verb());
    let (state, dpad_match) = ui.wait_for_target(selector, &purpose, check).await?;
    Ok(match dpad_match {
        Some(found) => Ready::ForDpad { state, found, purpose },
        None => Ready::ForTouch(ui.resolve_uncovered(state, target, &purpose).await?),
    })
}

async fn send_touch(ui: &Ui<'_>, gesture: Gesture, resolved: ResolvedTarget) -> Result<SentAction> {
    let point = resolved.point();
    let is_tap = gesture == Gesture::Tap;
    if is_tap && resolved.state.is_a_pin_key(resolved.element.as_ref(), point) {
        ui.cx.note_key_of_a_pin_pad();
        ui.send(PIN_KEY, &resolved.receiver(), &[Input::SecretTap(point)]).await?;
        return Ok(SentAction { is_secret: true, ..SentAction::at(resolved, PIN_KEY.to_owned()) });
    }
    let action = format!("{} {}", gesture.verb(), resolved.name());
    ui.send(&action, &resolved.receiver(), &[gesture.as_touch(point)]).await?;
    Ok(SentAction { is_tap, ..SentAction::at(resolved, action) })
}

/// Moves the focus to the element, and presses the centre key.
async fn send_by_dpad(
    ui: &Ui<'_>,
    gesture: Gesture,
    state: ScreenState,
    found: Match,
    purpose: &str,
) -> Result<SentAction> {
    let key = gesture.as_key();
    // If this route cannot send the key, fail before the focus has been moved.
    ui.commands(&key).await?;
    let element = state.screen()?.describe(found);
    let is_secret = state.is_a_pin_key(Some(&element), element.bounds.center());
    if is_secret {
        ui.cx.note_key_of_a_pin_pad();
    }
    let purpose = if is_secret { PIN_KEY } else { purpose };
    let (state, element) = ui.move_focus(state, found, purpose).await?;
    let action =
        if is_secret { PIN_KEY.to_owned() } else { format!("{} {} by D-pad", gesture.verb(), mention(&element)) };
    ui.send(&action, &state.key_receiver(), &[key]).await?;
    Ok(SentAction {
        element: Some(element),
        is_tap: gesture == Gesture::Tap,
        is_secret,
        ..SentAction::on(state, action)
    })
}

impl ScreenState {
    /// Whether `target`, or else the element at the point, is a digit of a PIN pad.
    pub(super) fn is_a_pin_key(&self, target: Option<&Element>, at: Point) -> bool {
        let Ok(screen) = &self.screen else { return false };
        target.or_else(|| screen.nameable_at(at)).is_some_and(|key| key.digit().is_some()) && screen.has_pin_pad()
    }
}
