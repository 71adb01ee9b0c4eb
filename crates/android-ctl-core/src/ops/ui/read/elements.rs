//! Looking for particular elements.

use std::time::Duration;

use android_ctl_support::{Wait, text::word};
use schemars::JsonSchema;
use serde::Serialize;

use super::watch::{presence, watch, with_hint_of};
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::{
        Notice,
        driver::{ScreenState, USE_LABEL, Ui, with_notices},
    },
    screen::{Element, Match, Selector},
    types::{Category, Code, Error, Info, Outcome, Report, Result, Risk},
};

/// The elements that a selector matched.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Found {
    /// In the outline's order. `index=` counts in this list.
    pub elements: Vec<Element>,
    /// The keyboard, dialogs and whatever else the outline does not show.
    pub notices: Vec<Notice>,
}

impl Found {
    pub(super) fn of(state: &ScreenState, matches: &[Match]) -> Result<Self> {
        let screen = state.screen()?;
        let elements = matches.iter().map(|found| screen.describe_exactly(*found)).collect();
        Ok(Self { elements, notices: state.notices() })
    }
}

impl Report for Found {
    fn text(&self) -> String {
        let lines = self.elements.iter().map(Element::to_string).reduce(|text, line| text + "\n" + &line);
        with_notices(lines.as_deref().unwrap_or("nothing on the screen matches"), &self.notices)
    }
}

operation! {
    /// List the elements that match a selector. By default it does not wait.
    ///
    /// A selector is a label, or terms that must all hold: text, desc, hint, id, class, package or label, with =, *=
    /// (contains) or ~= (regex); role=; enabled, checked, focused, selected, clickable, scrollable or password, with
    /// =true or =false; below, above, left_of, right_of, inside, has, has_not, sibling_of, parent_of or or, with ="LABEL"
    /// or =(SELECTOR); has_text=; has_not_text=; index= (from 0); ref=; xpath=. To find nothing is not an error, unless the app has just died.
    ///
    /// Keywords: find elements, search elements, query elements, locate, count, how many, all buttons, resource-id,
    /// matching, xpath query.
    FindAll as find_all {
        /// A label, or terms such as role=switch checked=true.
        selector: String,
    }
    optional {
        /// Wait so long for a first match.
        wait_ms: u32,
    }
}

impl Operation for FindAll {
    type Output = Found;
    const INFO: Info = Info::new("find_all", Category::Screen, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Found>> {
        let selector = Selector::parse(&self.selector)?.with_typed_text();
        let mut wait =
            Wait::up_to(Duration::from_millis(self.wait_ms.filter(|_| !cx.is_dry_run()).unwrap_or(0).into()));
        let ui = Ui::reading(cx);
        loop {
            let state = ui.read_screen().await?;
            let matches = state.screen()?.visible(&selector)?;
            let mut found = Found::of(&state, &matches)?;
            if matches.is_empty() {
                if ui.dismiss_popup(&state).await? || !wait.is_over() && ui.await_change(&state, &mut wait).await {
                    continue;
                }
                // A crash is an error only once, so that code which is recovering from it can ask what is on the
                // screen.
                match ui.driven_app_death(&state).await? {
                    Some(death) if death.is_new => return Err(death.explains_absence_of(&selector)),
                    death => found.notices.extend(death.map(|death| death.notice)),
                }
            }
            let is_a_description = matches.is_empty() && state.screen()?.has_it_as_a_description(&selector);
            return Ok(Outcome { hint: is_a_description.then(|| USE_LABEL.to_owned()), ..Outcome::observed(found) });
        }
    }
}

operation! {
    /// Read one element's text, value, state, id, class and bounds.
    ///
    /// It waits for the element. Several matches are an error.
    ///
    /// Keywords: get text, get value, get attribute, read text, read label, field value, copy text from, element text,
    /// field contains.
    ReadElement as read_element {
        /// A ref, label or selector.
        target: String,
    }
}

impl Operation for ReadElement {
    type Output = Element;
    const INFO: Info = Info::new("read_element", Category::Screen, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Element>> {
        let selector = Selector::parse(&self.target)?;
        let (state, found) = Ui::reading(cx).read_until(|state| state.locate(&selector)).await?;
        Ok(Outcome::observed(state.screen()?.describe_exactly(found)))
    }
}

impl Report for Element {
    fn text(&self) -> String {
        let id = self.id.as_deref().map(|id| format!("id={} ", word(id))).unwrap_or_default();
        format!("{self}\n{id}class={} package={} bounds={}", word(&self.class), word(&self.package), self.bounds)
    }
}

operation! {
    /// Wait until an element is visible, or gone.
    ///
    /// Other calls can use the device meanwhile. A screen that cannot be read proves neither, and nor does an app that has died.
    ///
    /// Keywords: wait until, wait visible, appear, disappear, explicit wait, poll, spinner, loading, shows up,
    /// extendedWaitUntil, hold on, block until, goes away.
    WaitFor as wait_for {
        /// A ref, label or selector.
        selector: String,
    }
    optional {
        /// Wait until nothing matches.
        gone: bool,
        /// Default 5000.
        timeout_ms: u32,
    }
}

impl Operation for WaitFor {
    type Output = Found;
    const INFO: Info = Info::new("wait_for", Category::Screen, Risk::Read).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Found>> {
        let selector = Selector::parse(&self.selector)?;
        let gone = self.gone == Some(true);
        let check = |state: &ScreenState, matches: &[Match]| presence(state, &selector, matches, gone);
        let on_timeout = |limit, why: Error| {
            let event = if gone { "go" } else { "appear" };
            let error = Error::new(Code::Timeout, format!("{selector} did not {event} within {limit:.1?}"));
            let error = with_hint_of(&why, error);
            if why.code() == Code::NotFound { error } else { error.noting(why) }
        };
        watch(cx, &selector, self.timeout_ms, check, on_timeout).await.map(Outcome::observed)
    }
}
