//! Everything that calls a language model: finding an element by its description, and pursuing a goal.
//!
//! Nothing leaves this computer until a [`Model`] has been set. What is sent has passed the gate, so the app scope and the
//! rules apply to it, and secrets are masked in it.
//!
//! ```no_run
//! # use android_ctl_assist::ResolveElement;
//! # use android_ctl_core::Device;
//! # async fn find() -> android_ctl_core::Result<()> {
//! let device = Device::connect().await?;
//! let found = device.call(ResolveElement::new("the button that logs me in")).await?;
//! device.tap(found.data.selector).await?;
//! # Ok(())
//! # }
//! ```

mod goal;
mod located;
mod model;
mod resolve;
mod vision;

use android_ctl_core::catalog::Catalog;

pub use self::{
    goal::{Goal, Turn},
    located::Located,
    model::{Model, ModelSummary, Provider},
    resolve::ResolveElement,
    vision::{ClickElement, FindElement},
};

/// Adds `resolve_element`, `find_element` and `click_element`.
pub fn register(catalog: &mut Catalog) {
    catalog.add::<ResolveElement>().add::<FindElement>().add::<ClickElement>();
}

/// Some servers read `<|im_start|>` and the like as the start of another speaker's turn, wherever it stands.
fn without_chat_markers(text: &str) -> String {
    text.replace("<|", "< |")
}

/// The start of a text that may be of any length.
fn shortened(text: &str, longest: usize) -> String {
    match text.split_at(text.floor_char_boundary(longest)) {
        (whole, "") => whole.to_owned(),
        (start, _) => format!("{start}…"),
    }
}
