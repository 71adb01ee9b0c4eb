//! The views themselves, for a test that needs more than the outline says.

use crate::{
    engine::{Context, Operation, operation},
    ops::ui::driver::Ui,
    screen::{Selector, View},
    types::{Category, Info, Outcome, Report, Result, Risk, record},
};

operation! {
    /// Read the bounds and raw attributes of the one view that a selector matches, and not those of its row.
    ///
    /// It waits for the view. Several matches are an error.
    ///
    /// Keywords: attributes, raw view.
    ReadView as read_view {
        /// A ref, label or selector.
        target: String,
    }
}

impl Operation for ReadView {
    type Output = View;
    const INFO: Info = Info::new("read_view", Category::Screen, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<View>> {
        let selector = Selector::parse(&self.target)?;
        let (state, found) = Ui::reading(cx).read_until(|state| state.locate(&selector)).await?;
        Ok(Outcome::observed(state.screen()?.view(found)))
    }
}

operation! {
    /// Read the screen's views as XML, to write an XPath against.
    ///
    /// It is many times as long as the outline of `screen`. A path can name an element `node`, or by its class.
    ///
    /// Keywords: page source, uiautomator dump, view hierarchy, view tree, XML, layout inspector, raw dump, window
    /// dump.
    ReadHierarchy as hierarchy {}
    optional {
        /// Only this element and what is inside it.
        target: String,
    }
}

record! {
    /// A screen's views.
    Hierarchy {
        /// In the form of `uiautomator dump`. Passwords are masked.
        xml: String,
    }
}

impl Report for Hierarchy {
    fn text(&self) -> String {
        self.xml.clone()
    }
}

impl Operation for ReadHierarchy {
    type Output = Hierarchy;
    const INFO: Info = Info::new("hierarchy", Category::Screen, Risk::Read).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Hierarchy>> {
        let selector = self.target.as_deref().map(Selector::parse).transpose()?;
        let ui = Ui::reading(cx);
        let (state, within) = ui.read_until(|state| selector.as_ref().map(|s| state.locate(s)).transpose()).await?;
        Ok(Outcome::observed(Hierarchy { xml: state.screen()?.xml(within) }))
    }
}
