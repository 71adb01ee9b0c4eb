//! Asserting something about an element, with time for it to come true.

use android_ctl_support::text::{self, excerpt};

use super::{
    Found,
    watch::{Finding, presence, watch, with_hint_of},
};
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::driver::{ScreenState, mention},
    screen::{Element, Match, Selector},
    types::{Category, Code, Error, Info, Outcome, Result, Risk, choice},
};

choice! {
    /// A state that an element can be in.
    ElementState {
        /// At least one match is on the screen.
        Visible,
        /// It accepts input.
        Enabled,
        /// It is on.
        Checked,
        /// Keys go to it.
        Focused,
        /// It is the chosen one, as a tab is.
        Selected,
    }
}

operation! {
    /// Assert an element's state, text or number, and wait for that to hold.
    ///
    /// Give one condition; the default is that it is visible. A state or a text needs exactly one match, also when it
    /// is negated. Nothing counts as absent behind the lock screen or one of Android's dialogs, or once the app has died.
    ExpectElement as expect_element {
        /// A ref, label or selector.
        target: String,
    }
    optional {
        /// It is in this state.
        state: ElementState,
        /// Its text, or a field's value, is exactly this.
        text: String,
        /// One of the texts in it contains this.
        contains: String,
        /// One of the texts in it matches this regex.
        matches: String,
        /// So many match.
        count: u32,
        /// The condition must not hold.
        negated: bool,
        /// Default 5000.
        timeout_ms: u32,
    }
}

enum Condition {
    State(ElementState),
    Text(String),
    Contains(String),
    Matches(regex::Regex),
    Count(u32),
}

impl Operation for ExpectElement {
    type Output = Found;
    const INFO: Info = Info::new("expect_element", Category::Screen, Risk::Read).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Found>> {
        let selector = Selector::parse(&self.target)?;
        let negated = self.negated == Some(true);
        let given = [
            self.state.map(Condition::State),
            self.text.map(Condition::Text),
            self.contains.map(Condition::Contains),
            self.matches.map(|source| text::regex(&source, false)).transpose()?.map(Condition::Matches),
            self.count.map(Condition::Count),
        ];
        let mut given = given.into_iter().flatten();
        let condition = given.next().unwrap_or(Condition::State(ElementState::Visible));
        if given.next().is_some() {
            return Err(Error::invalid("give only one of `state`, `text`, `contains`, `matches` and `count`"));
        }
        let check = |state: &ScreenState, matches: &[Match]| condition.check(state, &selector, matches, negated);
        let on_timeout = |limit, why: Error| {
            let not = if negated { "not " } else { "" };
            let wanted = condition.in_words();
            let message = format!("expected {selector} {not}to {wanted} within {limit:.1?}, but {why}");
            let error = Error::new(Code::ExpectationFailed, message).caused_by(why.code());
            with_hint_of(&why, error)
        };
        watch(cx, &selector, self.timeout_ms, check, on_timeout).await.map(Outcome::observed)
    }
}

impl Condition {
    fn in_words(&self) -> String {
        match self {
            Self::State(state) => format!("be {state}"),
            Self::Text(text) => format!("have the text {}", excerpt(text)),
            Self::Contains(part) => format!("contain {}", excerpt(part)),
            Self::Matches(regex) => format!("match {}", excerpt(regex.as_str())),
            Self::Count(count) => format!("have the count {count}"),
        }
    }

    fn check(&self, state: &ScreenState, selector: &Selector, matches: &[Match], negated: bool) -> Result<Finding> {
        let finding = |holds: bool, seen: String| {
            if holds == negated { Err(Error::new(Code::ExpectationFailed, seen)) } else { Ok(()) }
        };
        let found = match (self, state.locate(selector)) {
            (Self::State(ElementState::Visible), _) => return presence(state, selector, matches, negated),
            (Self::Count(count), _) => {
                return Ok(finding(matches.len() == *count as usize, format!("its count is {}", matches.len())));
            }
            (_, Ok(found)) => found,
            (_, Err(absent)) if matches.is_empty() => return Ok(Err(absent)),
            (_, Err(several)) => return Err(several),
        };
        let screen = state.screen()?;
        let element = screen.describe(found);
        let texts: Vec<_> = match &element.value {
            Some(value) => vec![value.as_str()],
            None => screen.texts_within(found.node).collect(),
        };
        let seen = match self {
            Self::Text(_) => format!("it is {element}, whose text is {}", excerpt(&element.text)),
            Self::Contains(_) | Self::Matches(_) => format!("it is {element}, with {}", excerpt(&texts.join(" | "))),
            _ => format!("it is {element}"),
        };
        let finding = finding(self.holds_for(&element, &texts)?, seen);
        if element.value_may_be_hint && !matches!(self, Self::State(_)) {
            return Ok(finding.map_err(|why| why.with_hint("this Android reports an empty field's hint as its text")));
        }
        Ok(finding)
    }

    fn holds_for(&self, element: &Element, texts: &[&str]) -> Result<bool> {
        Ok(match self {
            Self::State(ElementState::Visible) | Self::Count(_) => true,
            Self::State(ElementState::Enabled) => element.enabled,
            Self::State(ElementState::Focused) => element.focused,
            Self::State(ElementState::Selected) => element.selected,
            Self::State(ElementState::Checked) => element.checked.ok_or_else(|| {
                Error::invalid(format!("{} cannot be checked", mention(element)))
                    .with_hint("select its switch or box, such as with role=switch")
            })?,
            _ if element.password => {
                return Err(Error::new(Code::Unsupported, format!("{} hides its text", mention(element))));
            }
            Self::Text(_) if element.text.is_empty() && texts.iter().any(|text| !text.is_empty()) => {
                return Err(Error::invalid(format!("{} has no text of its own", mention(element)))
                    .with_hint("select what is in it, or assert that it contains the text"));
            }
            Self::Text(wanted) => element.text == *wanted,
            Self::Contains(part) => texts.iter().any(|text| text.contains(part)),
            Self::Matches(regex) => texts.iter().any(|text| regex.is_match(text)),
        })
    }
}
