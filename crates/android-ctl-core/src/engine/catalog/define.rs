//! The macros that define an operation and its types once, and what its Rust methods accept.

use std::path::{Path, PathBuf};

use crate::types::Point;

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

/// Accepts each given type as one value, and alone or in an array as a list.
macro_rules! accept {
    ($parameter:ty: $($given:ty),+) => {$(
        impl IntoArgument<$parameter> for $given {
            fn into_argument(self) -> $parameter {
                self.into()
            }
        }

        impl IntoArgument<Vec<$parameter>> for $given {
            fn into_argument(self) -> Vec<$parameter> {
                vec![self.into()]
            }
        }

        impl<const N: usize> IntoArgument<Vec<$parameter>> for [$given; N] {
            fn into_argument(self) -> Vec<$parameter> {
                self.map(Into::into).into()
            }
        }
    )+};
}
accept!(String: &str, &String);
accept!(PathBuf: &str, String, &Path, &PathBuf);

impl IntoArgument<Vec<PathBuf>> for PathBuf {
    fn into_argument(self) -> Vec<PathBuf> {
        vec![self]
    }
}

impl IntoArgument<String> for Point {
    fn into_argument(self) -> String {
        self.to_string()
    }
}

/// Defines an operation's type: its parameters, `new` for the required ones, and a setter for each optional one.
///
/// The doc comments become the help in every adapter, and the first paragraph is the summary. A last paragraph
/// such as `Keywords: buzz, haptic feedback.` only serves the search. A parameter is a string,
/// a path, a list of either, a number, a boolean or a [`choice!`](crate::choice). The crate that uses this depends on
/// `serde` (with `derive`) and `schemars`, and implements [`Operation`](crate::catalog::Operation) for the type.
///
/// ```
/// android_ctl_core::operation! {
///     /// Vibrate the device.
///     Vibrate {
///         /// For how long.
///         duration_ms: u32,
///     }
///     optional {
///         /// Also in Do Not Disturb.
///         force: bool,
///     }
/// }
///
/// let arguments = serde_json::to_string(&Vibrate::new(200).force(true)).unwrap();
/// assert_eq!(arguments, r#"{"duration_ms":200,"force":true}"#);
/// ```
///
/// Inside this crate, `Tap as tap { .. }` also gives [`Device`](crate::Device) a method, and
/// `Halt as Session::halt { .. }` gives one to [`Session`](crate::Session). Rust lets no other crate do that, so other
/// crates' operations are passed to [`Device::call`](crate::Device::call).
#[macro_export]
macro_rules! operation {
    (
        $(#[doc = $doc:literal])+
        $name:ident { $($(#[$required_attribute:meta])+ $required:ident: $required_type:ty,)* }
        $(optional { $($(#[doc = $optional_doc:literal])+ $optional:ident: $optional_type:ty,)* })?
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$required_attribute])+ $required: $required_type,)*
            $($($(#[doc = $optional_doc])+ $optional: Option<$optional_type>,)*)?
        }

        #[allow(clippy::new_without_default, clippy::wrong_self_convention, dead_code)]
        impl $name {
            /// With its required parameters.
            pub fn new($($required: impl $crate::catalog::IntoArgument<$required_type>),*) -> Self {
                Self { $($required: $required.into_argument(),)* $($($optional: None,)*)? }
            }

            $($(
                $(#[doc = $optional_doc])+
                #[must_use]
                pub fn $optional(mut self, $optional: impl $crate::catalog::IntoArgument<$optional_type>) -> Self {
                    self.$optional = Some($optional.into_argument());
                    self
                }
            )*)?
        }

        // A parameter may be a password.
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
    ($(#[doc = $doc:literal])+ $name:ident as $method:ident { $($required:tt)* } $($rest:tt)*) => {
        $crate::operation! { $(#[doc = $doc])+ $name as Device::$method { $($required)* } $($rest)* }
    };
    (
        $(#[doc = $doc:literal])+
        $name:ident as $owner:ident::$method:ident {
            $($(#[$required_attribute:meta])+ $required:ident: $required_type:ty,)*
        }
        $(optional { $($(#[doc = $optional_doc:literal])+ $optional:ident: $optional_type:ty,)+ })?
    ) => {
        $crate::operation! {
            $(#[doc = $doc])+
            $name { $($(#[$required_attribute])+ $required: $required_type,)* }
            $(optional { $($(#[doc = $optional_doc])+ $optional: $optional_type,)+ })?
        }

        impl $crate::$owner {
            $(#[doc = $doc])+
            pub fn $method(&self, $($required: impl $crate::catalog::IntoArgument<$required_type>),*) -> $crate::Call<$name> {
                self.call($name::new($($required),*))
            }
        }

        $(impl $crate::Call<$name> {$(
            $(#[doc = $optional_doc])+
            pub fn $optional(mut self, $optional: impl $crate::catalog::IntoArgument<$optional_type>) -> Self {
                self.operation = self.operation.$optional($optional);
                self
            }
        )+})?
    };
}
pub(crate) use operation;
