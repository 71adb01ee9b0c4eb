//! The selector by which a test should name an element.

use android_ctl_support::text::printable;

use crate::{
    engine::{Context, Operation, operation},
    ops::ui::driver::{Ui, mention},
    screen::{Element, Match, Target},
    types::{Category, Code, Error, Info, Outcome, Report, Result, Risk, record},
};

operation! {
    /// Give the selector for an element that is least likely to break when its screen changes.
    ///
    /// A point stays a point where it matters, as on a slider, a picture or a canvas.
    ///
    /// Keywords: locator, stable selector, robust selector, best selector, generate selector.
    SelectorFor as selector_for {
        /// A ref, label, selector or x,y.
        target: String,
    }
}

record! {
    /// A lasting name for a target.
    Naming {
        /// It matches nothing else on this screen.
        selector: String,
        /// What it matches, unless it is a point.
        element: Option<Element>,
    }
}

impl Report for Naming {
    fn text(&self) -> String {
        let selector = printable(&self.selector);
        match &self.element {
            Some(element) => format!("{selector}\n{element}"),
            None => selector.into_owned(),
        }
    }
}

impl Operation for SelectorFor {
    type Output = Naming;
    const INFO: Info = Info::new("selector_for", Category::Screen, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Naming>> {
        let ui = Ui::reading(cx);
        let target = Target::parse(&self.target)?;
        let (state, found) = match &target {
            Target::Element(selector) => ui.read_until(|state| state.locate(selector)).await?,
            _ => {
                let resolved = ui.resolve_now(ui.read_screen().await?, &target)?;
                let under = resolved.state.screen.as_ref().ok().and_then(|screen| screen.nameable_at(resolved.point()));
                let Some(found) = under.map(|element| Match::whole(element.node)) else {
                    return Ok(Outcome::observed(Naming { selector: resolved.point().to_string(), element: None }));
                };
                (resolved.state, found)
            }
        };
        let element = state.screen()?.describe(found);
        let nameless = || Error::new(Code::Ambiguous, format!("nothing tells {} from the rest", mention(&element)));
        let selector = state.screen()?.stable_selector(found.head).ok_or_else(nameless)?;
        Ok(Outcome::observed(Naming { selector, element: Some(element) }))
    }
}
