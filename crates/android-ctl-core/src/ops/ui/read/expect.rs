//! Asserting something about an element, with time for it to come true.

use android_ctl_support::text::{self, excerpt};

use super::{
    Found,
    watch::{Finding, presence, watch, with_hint_of},
};
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::driver::{ScreenState, mention},
    screen::{Element, Match, Screen, Selector},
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
    ///
    /// Keywords: assert, verify, check that, confirm, ensure, make sure, assertVisible, assertNotVisible, assert text,
    /// is visible, is displayed, is enabled, is disabled, check toggle, check switch, check button, check text, exists.
    ExpectElement as expect_element {
        /// A ref, label or selector.
        target: String,
    }
    optional {
        /// It is in this state.
        state: ElementState,
        /// Its text, or a field's value, is exactly this.
        text: String,
        /// The matches have exactly these texts, in this order.
        texts: Vec<String>,
        /// One of the texts in it contains this.
        contains: String,
        /// One of the texts in it matches this regex.
        matches: String,
        /// So many match.
        count: u32,
        /// Compare texts without letter case.
        ignore_case: bool,
        /// The condition must not hold.
        negated: bool,
        /// Default 5000.
        timeout_ms: u32,
    }
}

enum Condition {
    State(ElementState),
    Text(Wanted),
    Texts(Vec<Wanted>),
    Contains(Wanted),
    Matches(regex::Regex),
    Count(u32),
}

struct Wanted {
    text: String,
    ignores_case: bool,
}

impl Wanted {
    /// Going through upper case makes "ß" equal "SS", as on a button in capitals.
    fn folded(&self, text: &str) -> String {
        if self.ignores_case { text.to_uppercase().to_lowercase() } else { text.to_owned() }
    }

    fn is(&self, shown: &str) -> bool {
        self.folded(shown) == self.folded(&self.text)
    }

    fn is_in(&self, shown: &str) -> bool {
        self.folded(shown).contains(&self.folded(&self.text))
    }
}

fn listed<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    format!("[{}]", texts.map(excerpt).collect::<Vec<_>>().join(", "))
}

fn check_has_text(element: &Element, is_blank_within: bool) -> Result<()> {
    if element.password {
        Err(Error::new(Code::Unsupported, format!("{} hides its text", mention(element))))
    } else if element.text.is_empty() && !is_blank_within {
        Err(Error::invalid(format!("{} has no text of its own", mention(element)))
            .with_hint("select what is in it, or assert that it contains the text"))
    } else {
        Ok(())
    }
}

fn texts_in<'a>(screen: &'a Screen, found: Match, element: &'a Element) -> Vec<&'a str> {
    match &element.value {
        Some(value) => vec![value.as_str()],
        None => screen.texts_within(found.view.unwrap_or(found.node)).collect(),
    }
}

impl Operation for ExpectElement {
    type Output = Found;
    const INFO: Info = Info::new("expect_element", Category::Screen, Risk::Read).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Found>> {
        let selector = Selector::parse(&self.target)?;
        let negated = self.negated == Some(true);
        let ignores_case = self.ignore_case == Some(true);
        let wanted = |text| Wanted { text, ignores_case };
        let given = [
            self.state.map(Condition::State),
            self.text.map(wanted).map(Condition::Text),
            self.texts.map(|texts| Condition::Texts(texts.into_iter().map(wanted).collect())),
            self.contains.map(wanted).map(Condition::Contains),
            self.matches.map(|source| text::regex(&source, ignores_case)).transpose()?.map(Condition::Matches),
            self.count.map(Condition::Count),
        ];
        let mut given = given.into_iter().flatten();
        let condition = given.next().unwrap_or(Condition::State(ElementState::Visible));
        if given.next().is_some() {
            return Err(Error::invalid("give only one of `state`, `text`, `texts`, `contains`, `matches` and `count`"));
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
            Self::Text(wanted) => format!("have the text {}", excerpt(&wanted.text)),
            Self::Texts(wanted) => format!("have the texts {}", listed(wanted.iter().map(|each| &*each.text))),
            Self::Contains(part) => format!("contain {}", excerpt(&part.text)),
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
            (Self::Texts(wanted), _) => {
                let screen = state.screen()?;
                let mut shown = Vec::new();
                for found in matches {
                    let element = screen.describe(*found);
                    check_has_text(&element, texts_in(screen, *found, &element).concat().is_empty())?;
                    shown.push(element.text);
                }
                let holds = shown.len() == wanted.len() && wanted.iter().zip(&shown).all(|(each, text)| each.is(text));
                return Ok(finding(holds, format!("its texts are {}", listed(shown.iter().map(String::as_str)))));
            }
            (_, Ok(found)) => found,
            (_, Err(absent)) if matches.is_empty() => return Ok(Err(absent)),
            (_, Err(several)) => return Err(several),
        };
        let screen = state.screen()?;
        let element = screen.describe(found);
        let texts = texts_in(screen, found, &element);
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
            Self::State(ElementState::Visible) | Self::Count(_) | Self::Texts(_) => true,
            Self::State(ElementState::Enabled) => element.enabled,
            Self::State(ElementState::Focused) => element.focused,
            Self::State(ElementState::Selected) => element.selected,
            Self::State(ElementState::Checked) => element.checked.ok_or_else(|| {
                Error::invalid(format!("{} cannot be checked", mention(element)))
                    .with_hint("select its switch or box, such as with role=switch")
            })?,
            Self::Text(wanted) => {
                check_has_text(element, texts.concat().is_empty()).map(|()| wanted.is(&element.text))?
            }
            Self::Contains(part) => {
                check_has_text(element, true).map(|()| texts.iter().any(|text| part.is_in(text)))?
            }
            Self::Matches(regex) => {
                check_has_text(element, true).map(|()| texts.iter().any(|text| regex.is_match(text)))?
            }
        })
    }
}
