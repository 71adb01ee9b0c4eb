//! How an operation is defined: once, beside the code that does it.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Context, Outcome, Point, Result, Risk, Session, ui::Image};

/// The subject of an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Category {
    /// Which devices there are, and whether they work.
    Devices,
    /// Reading the screen.
    Screen,
    /// Touches, keys and text.
    Input,
    /// Starting apps.
    Apps,
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&crate::text::wire_name(self))
    }
}

/// The fixed facts about an operation.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Info {
    /// Its name in every adapter, in `snake_case`.
    pub name: &'static str,
    /// Its subject.
    pub category: Category,
    /// The least risk that a call is judged at. The arguments and the screen can raise it.
    pub risk: Risk,
    /// How many of the first parameters a command line takes without a flag.
    pub positional: usize,
    /// Whether agents see it without searching. Each such operation costs tokens in every conversation.
    pub featured: bool,
}

impl Info {
    /// An operation that is not featured and has no positional parameter.
    pub const fn new(name: &'static str, category: Category, risk: Risk) -> Self {
        Self { name, category, risk, positional: 0, featured: false }
    }

    /// Sets [`positional`](Self::positional).
    #[must_use]
    pub const fn positional(self, positional: usize) -> Self {
        Self { positional, ..self }
    }

    /// Sets [`featured`](Self::featured).
    #[must_use]
    pub const fn featured(self) -> Self {
        Self { featured: true, ..self }
    }
}

/// Something that can be done with a device.
///
/// The type's fields are the parameters: strings, numbers, booleans and plain enums. Its doc comment is the help,
/// and the first paragraph is the summary.
pub trait Operation: DeserializeOwned + JsonSchema + Clone + Send + Sync + 'static {
    /// The outcome's `data`.
    type Output: Report;

    /// Its name, category and risk.
    const INFO: Info;

    /// Does it. After a person approves, it is run again from the start.
    fn run(self, cx: &Context) -> impl Future<Output = Result<Outcome<Self::Output>>> + Send;
}

/// An operation that only reads, and works with no device.
pub(crate) trait SessionOperation: DeserializeOwned + JsonSchema + Send + 'static {
    type Output: Report;

    const INFO: Info;

    fn run(self, session: &Session) -> impl Future<Output = Result<Outcome<Self::Output>>> + Send;
}

/// An operation's result, as people and models read it.
pub trait Report: Serialize + JsonSchema + Send + 'static {
    /// Compact lines, in which text from the device is [`quoted`](crate::quoted).
    fn text(&self) -> String;

    /// A picture to show beside the text.
    fn image(&self) -> Option<&Image> {
        None
    }
}

/// What a parameter of type `T` accepts. Unlike `Into`, it lets an integer literal find its type.
pub trait IntoArgument<T> {
    /// Converts it.
    fn into_argument(self) -> T;
}

impl<T> IntoArgument<T> for T {
    fn into_argument(self) -> T {
        self
    }
}

macro_rules! accept {
    ($parameter:ty: $($given:ty),+ => $convert:expr) => {$(
        impl IntoArgument<$parameter> for $given {
            fn into_argument(self) -> $parameter {
                $convert(self)
            }
        }
    )+};
}
accept!(String: &str, &String => String::from);
accept!(String: Point => |point: Point| point.to_string());
accept!(PathBuf: &str, String, &Path, &PathBuf => PathBuf::from);

/// Defines an operation's parameters, its method on `Device`, and a setter on `Call` for each optional one.
macro_rules! operation {
    (
        $(#[doc = $doc:literal])+
        $name:ident as $method:ident {
            $($(#[$required_attribute:meta])+ $required:ident: $required_type:ty,)*
        }
        $(optional {
            $($(#[doc = $optional_doc:literal])+ $optional:ident: $optional_type:ty,)+
        })?
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$required_attribute])+ $required: $required_type,)*
            $($($(#[doc = $optional_doc])+ $optional: Option<$optional_type>,)+)?
        }

        impl $crate::Device {
            $(#[doc = $doc])+
            pub fn $method(&self, $($required: impl $crate::catalog::IntoArgument<$required_type>),*) -> $crate::Call<$name> {
                self.call($name { $($required: $required.into_argument(),)* $($($optional: None,)+)? })
            }
        }

        $(impl $crate::Call<$name> {$(
            $(#[doc = $optional_doc])+
            pub fn $optional(mut self, $optional: impl $crate::catalog::IntoArgument<$optional_type>) -> Self {
                self.operation.$optional = Some($optional.into_argument());
                self
            }
        )+})?
    };
}
pub(crate) use operation;
