//! Putting text into a field.

use std::time::Duration;

use android_ctl_support::{
    Wait,
    text::{excerpt, quoted, word},
};

use super::read_back::{Edit, holds_the_text, read_back, same_field};
use crate::{
    android::{activity::check_package, input, keys::Key},
    engine::{Context, Operation, operation},
    ops::ui::{
        Effect,
        driver::{Expectation, ScreenState, SentAction, Ui, mention},
        route::{Awaited, Input},
    },
    screen::{Element, Role, Screen, Secret, Selector, Target},
    types::{Category, Code, Error, Info, Outcome, Point, Reason, Result, Risk},
};

/// Longer text may wrap, and the End key goes only to the end of a line.
const SURELY_ONE_LINE: usize = 12;
const MAX_DELETED: usize = 10_000;
/// How long a field may take to get the focus after a touch.
const FOCUS_DELAY: Duration = Duration::from_secs(1);

operation! {
    /// Type at the cursor, or at the end of a field, and read it back.
    ///
    /// The shell route can type only printable ASCII, and refuses other text before anything is sent. With no target
    /// and no field on the screen, as in a game, the keys go to the window.
    ///
    /// Keywords: type, input text, send keys, append text, keyboard input, write text.
    TypeText as type_text {
        /// Any text.
        text: String,
    }
    optional {
        /// The field, if not the focused one.
        target: String,
        /// Hide the text, as a password is.
        secret: bool,
    }
}

impl Operation for TypeText {
    type Output = Effect;
    const INFO: Info = Info::new("type_text", Category::Input, Risk::Interact).positional(2).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        if self.text.is_empty() {
            return Err(Error::invalid("there is no text to type").with_hint("use clear to empty a field"));
        }
        edit(cx, self.target.as_deref(), Edit { text: &self.text, replaces: false }, self.secret).await
    }
}

operation! {
    /// Replace a field's text, and read it back.
    ///
    /// Separators and capitals that the app adds are accepted; any other difference is an error that shows both texts.
    /// The shell route can type only printable ASCII. A password field is verified by its length.
    ///
    /// Keywords: enter, enter text, set text, overwrite, replace text, form, EditText, text box, text field, input
    /// field, search box, username, email, password.
    Fill as fill {
        /// A ref, label or selector.
        target: String,
        /// Any text.
        text: String,
    }
    optional {
        /// Hide the text, as a password is.
        secret: bool,
    }
}

impl Operation for Fill {
    type Output = Effect;
    const INFO: Info = Info::new("fill", Category::Input, Risk::Interact).positional(2).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        edit(cx, Some(&self.target), Edit { text: &self.text, replaces: true }, self.secret).await
    }
}

operation! {
    /// Delete all the text in a field, and read it back.
    ///
    /// Keywords: erase, erase text, empty field, clear text, clear input, clear field, delete text.
    Clear as clear {}
    optional {
        /// The field, if not the focused one: a ref, label or selector.
        target: String,
    }
}

impl Operation for Clear {
    type Output = Effect;
    const INFO: Info = Info::new("clear", Category::Input, Risk::Interact).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let is_a_package = self.target.as_deref().is_some_and(|it| it.contains('.') && check_package(it).is_ok());
        edit(cx, self.target.as_deref(), Edit { text: "", replaces: true }, None).await.map_err(|error| {
            match error.code() {
                Code::NotFound if is_a_package => error.with_hint("to delete an app's data, use clear_data"),
                _ => error,
            }
        })
    }
}

/// Where the text will go.
struct FieldTarget {
    before: ScreenState,
    /// `None` if the keys go to the window, as in a game.
    field: Option<Element>,
    /// Where to touch the field, if it does not have the focus yet.
    touch: Option<Point>,
}

async fn edit(cx: &Context, target: Option<&str>, edit: Edit<'_>, secret: Option<bool>) -> Result<Outcome<Effect>> {
    let selector = target.map(Selector::parse).transpose()?;
    let mut ui = Ui::acting(cx).await?;
    // Without a field, the keys are judged by whatever changes.
    ui.assume(if selector.is_some() || edit.replaces { Awaited::State } else { Awaited::AnyChange });
    input::check_length(edit.text)?;
    if input::check_text(edit.text).is_err() {
        ui.router.with_fallback(|route| route.check_text(cx, edit.text)).await?;
    }
    let FieldTarget { before, field, touch } = match selector {
        Some(selector) => ui.resolve_field(selector, edit, secret == Some(true)).await?,
        None => {
            // A focus that has moved is not waited for.
            let focus = |state: &ScreenState| match state.check_focus(cx) {
                Ok(()) => focused_field_if_any(state, edit.replaces).map(Ok),
                Err(moved) => Ok(Err(moved)),
            };
            let (before, field) = ui.read_until(focus).await?;
            let field = field?;
            FieldTarget { before, field, touch: None }
        }
    };
    // On a screen that cannot be read, the keys may be going to a password field.
    let secret = secret == Some(true)
        || before.screen.as_ref().ok().is_none_or(Screen::has_pin_pad)
        || field.as_ref().is_some_and(Element::is_for_a_secret);
    if !edit.text.is_empty() {
        cx.note_typing(edit.text, secret);
    }
    ui.secret = secret.then(|| Secret::new(edit.text, before.screen.as_ref().ok(), field.as_ref()));
    let place = field.as_ref().map_or("the window".to_owned(), mention);
    let action = describe(edit, &place, if secret { hidden } else { typed });
    // In a split screen, the field can be another app's.
    let receiver = match touch {
        Some(at) => before.key_receiver().and(before.touch_receiver(at)),
        None => before.key_receiver(),
    };

    let mut inputs = Vec::from_iter(touch.map(Input::Tap));
    let text = edit.text.to_owned();
    match &field {
        Some(field) if edit.replaces => {
            inputs.push(Input::Replacement { text, secret, deleting: keys_that_empty(field) })
        }
        Some(field) if target.is_some() => {
            inputs.extend([Input::Keys(vec![key_to_the_end(field)]), Input::Text { text, secret }])
        }
        _ => inputs.push(Input::Text { text, secret }),
    }
    let mut authorized = ui.authorize(&action, &receiver, &inputs).await?;
    let sent = SentAction { point: touch, element: field.clone(), ..SentAction::on(before, action) };
    if let Some(field) = &field
        && touch.is_some()
    {
        ui.send_some(&mut authorized, 1).await?;
        ui.await_focus(&sent, field).await?;
    }
    ui.await_only(if field.is_some() { Awaited::State } else { Awaited::AnyChange });
    ui.send_some(&mut authorized, usize::MAX).await.map_err(|error| match error.code() {
        // Keys can go to a window, and any other text only to a field.
        Code::Unsupported if field.is_none() && input::check_text(edit.text).is_err() => no_focused_field(),
        _ => error,
    })?;
    let Some(field) = field else { return ui.verify(sent, &Expectation::NONE).await };
    let has_arrived = |after: &ScreenState| holds_the_text(&sent, after, &field, edit, ui.secret.as_ref());
    let after = ui.observe_until(&sent, &Expectation::NONE, has_arrived).await?;
    let outcome = read_back(sent, &after, &field, edit, ui.secret.as_ref());
    // Text that the app has altered still holds most of the secret, so it must be redacted too.
    if secret
        && outcome.is_err()
        && let Ok(screen) = &after.screen
        && let Some(now) = screen.focused_field().filter(|now| !now.password)
        && let Some(held) = &now.value
    {
        cx.note_secret(held);
    }
    outcome
}

/// An excerpt has no spaces at its ends, and a space may be all that is typed.
fn typed(text: &str) -> String {
    if text.trim().is_empty() { quoted(text) } else { excerpt(text) }
}

fn hidden(_: &str) -> String {
    "a secret".to_owned()
}

fn describe(edit: Edit, field: &str, show: fn(&str) -> String) -> String {
    let text = show(edit.text);
    match edit {
        Edit { replaces: false, .. } => format!("type {text} into {field}"),
        Edit { text: "", .. } => format!("clear {field}"),
        Edit { .. } => format!("fill {field} with {text}"),
    }
}

/// End goes to the right edge of a line, which is where a Hebrew or Arabic one starts.
fn key_to_the_end(field: &Element) -> Key {
    let first_letter = field.value.iter().flat_map(|text| text.chars()).find(|c| c.is_alphabetic());
    match first_letter {
        Some('\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}') => Key::START,
        _ => Key::END,
    }
}

fn keys_that_empty(field: &Element) -> Result<Vec<Key>> {
    let held = field.value.as_deref().unwrap_or_default();
    let length = held.chars().count();
    if length > MAX_DELETED {
        return Err(Error::new(
            Code::Unsupported,
            format!("the field holds more than the limit of {MAX_DELETED} characters"),
        ));
    }
    // A masked field may not report its length.
    let length = if field.password && length == 0 && !field.shows_hint { 64 } else { length };
    let ahead = if length > SURELY_ONE_LINE && !field.password || held.contains('\n') { length } else { 0 };
    let end = usize::from(length > 0);
    Ok([vec![key_to_the_end(field); end], vec![Key::BACKSPACE; length], vec![Key::DELETE; ahead]].concat())
}

fn no_focused_field() -> Error {
    Error::new(Code::NotFound, "no field has the focus").with_hint("name one as `target`")
}

/// Keys without a field are allowed only where the screen shows none that could have been meant.
fn focused_field_if_any(state: &ScreenState, needs_one: bool) -> Result<Option<Element>> {
    state.check_awake()?;
    if !needs_one && state.screen.as_ref().is_err_and(|error| error.is(Reason::NeverIdle)) {
        return Ok(None);
    }
    let screen = state.screen()?;
    let has_fields = screen.elements().iter().any(|element| element.role == Role::Field);
    match screen.focused_field() {
        None if let Some(obstacle) = state.obstacle() => Err(obstacle),
        None if needs_one || has_fields => Err(no_focused_field()),
        Some(field) if field.covered => Err(Error::new(
            Code::Covered,
            format!("{} has the focus, and lies under a sheet or a scrim", mention(field)),
        )
        .with_hint("close what is in front, or name another field as `target`")),
        field => Ok(field.cloned()),
    }
}

impl ScreenState {
    /// Fails if the caller expects the focus in a field, and it is not seen to be there.
    pub(super) fn check_focus(&self, cx: &Context) -> Result<()> {
        let Some(expected) = cx.expected_focus() else { return Ok(()) };
        let focused = self.screen()?.focused_field();
        if focused.is_some_and(|field| field.reference.as_deref() == Some(expected)) {
            return Ok(());
        }
        let holder = focused.map_or("no field".to_owned(), mention);
        Err(Error::new(Code::StaleRef, format!("the focus has left {}, and {holder} has it", word(expected))))
    }

    fn sends_keys_to(&self, field: &Element) -> bool {
        let Ok(screen) = &self.screen else { return false };
        screen.focused_field().is_some_and(|focused| focused.node == field.node && !focused.covered)
    }
}

/// The screen after a field was touched. It fails unless that is still the page that the field was on.
fn same_page<'a>(sent: &SentAction, after: &'a ScreenState) -> Result<&'a Screen> {
    let old_window = sent.before.windows.focus.as_ref();
    let new_window = after.windows.focus.as_ref();
    if old_window.map(|window| &window.id) != new_window.map(|window| &window.id) {
        let owner = new_window.and_then(|window| window.package.as_deref());
        let owner = owner.map(|name| format!(" of {}", word(name))).unwrap_or_default();
        let message = format!("nothing was typed: touching the field opened another window{owner}");
        return Err(Error::new(Code::NotFound, message).with_hint("type into a field of that window"));
    }
    let unchecked = |error: &Error| error.clone().noting("nothing was typed, since the focus could not be checked");
    let screen = after.screen.as_ref().map_err(unchecked)?;
    if sent.before.screen.as_ref().is_ok_and(|before| screen.has_another_heading_than(before)) {
        let message = "nothing was typed: the page's heading changed when the field was touched";
        return Err(Error::new(Code::StaleRef, message).with_hint("call again if this is still the page that you mean"));
    }
    Ok(screen)
}

fn focus_is_elsewhere(touched: &Element, focused: Option<&Element>) -> Error {
    let holder = focused.map_or("no field".to_owned(), mention);
    let message = format!("nothing was typed: {} was touched, and {holder} has the focus", mention(touched));
    Error::new(Code::NotApplied, message)
        .with_hint("call again, or name the field that has the focus if that is the one you mean")
}

impl Ui<'_> {
    /// Makes sure that keys would go to the field that was touched. A field can be a button in disguise, a touch can
    /// miss, and an app can send the focus elsewhere.
    async fn await_focus(&self, sent: &SentAction, field: &Element) -> Result<()> {
        let mut wait = Wait::up_to(self.cx.patience().min(FOCUS_DELAY));
        loop {
            let after = self.observe(sent, &Expectation::NONE).await?;
            let screen = same_page(sent, &after).map_err(|error| sent.fail(&after, error))?;
            let focused = screen.focused_field().filter(|focused| !focused.covered);
            let meant = same_field(sent, field, &after);
            if focused.zip(meant).is_some_and(|(focused, meant)| focused.node == meant.node) {
                return Ok(());
            }
            if !self.await_change(&after, &mut wait).await {
                return Err(sent.fail(&after, focus_is_elsewhere(field, focused)));
            }
        }
    }

    /// Waits for the field. On a TV, it also moves the focus there.
    async fn resolve_field(&self, selector: Selector, edit: Edit<'_>, secret: bool) -> Result<FieldTarget> {
        let selector = &selector.preferring(Role::Field).with_typed_text();
        let target = Target::Element(selector.clone());
        let ready = |state: &ScreenState| {
            let found = state.locate_enabled(selector)?;
            let element = state.screen()?.describe(found);
            if element.role != Role::Field {
                return Err(Error::invalid(format!("{} is not a text field", mention(&element))).with_hint(format!(
                    "for the field under a caption, use role=field below={}",
                    quoted(element.labels.first().map_or("CAPTION", String::as_str))
                )));
            }
            if !state.sends_keys_to(&element) && !state.windows.television {
                self.is_ready_or_under_keyboard(state, &target)?;
            }
            state.check_awake()?;
            Ok((found, element))
        };
        // A field that has not been found may be one for a password.
        let purpose = describe(edit, &selector.to_string(), |_| "a text".to_owned());
        let (state, (found, field)) = self.wait_for_target(selector, &purpose, ready).await?;
        let purpose = describe(edit, &mention(&field), if secret || field.is_for_a_secret() { hidden } else { quoted });
        if state.sends_keys_to(&field) {
            Ok(FieldTarget { before: state, field: Some(field), touch: None })
        } else if state.windows.television {
            let (before, field) = self.move_focus(state, found, &purpose).await?;
            Ok(FieldTarget { before, field: Some(field), touch: None })
        } else {
            let resolved = self.resolve_uncovered(state, &target, &purpose).await?;
            let touch = Some(resolved.point());
            Ok(FieldTarget { before: resolved.state, field: resolved.element, touch })
        }
    }
}
