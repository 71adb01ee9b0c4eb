//! Putting a question to the person at the client, in both of the protocol's styles.

mod elicitation;
mod form;
mod parking;

pub(crate) use self::{elicitation::elicit, form::Form, parking::Parking};
