//! The macros that define an operation and its types once, and what its Rust methods accept.

use std::path::{Path, PathBuf};

use crate::Point;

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

/// Defines an operation's parameters, its method on `Device` or `Session`, and a setter on `Call` for each optional one.
macro_rules! operation {
    ($(#[doc = $doc:literal])+ $name:ident as $method:ident { $($required:tt)* } $($rest:tt)*) => {
        operation! { $(#[doc = $doc])+ $name as Device::$method { $($required)* } $($rest)* }
    };
    (
        $(#[doc = $doc:literal])+
        $name:ident as $owner:ident::$method:ident {
            $($(#[$required_attribute:meta])+ $required:ident: $required_type:ty,)*
        }
        $(optional {
            $($(#[doc = $optional_doc:literal])+ $optional:ident: $optional_type:ty,)+
        })?
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$required_attribute])+ $required: $required_type,)*
            $($($(#[doc = $optional_doc])+ $optional: Option<$optional_type>,)+)?
        }

        impl $crate::$owner {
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

/// Defines a public struct of a result, to which later versions may add fields.
#[doc(hidden)]
#[macro_export]
macro_rules! record {
    ($($(#[$attribute:meta])+ $name:ident { $($(#[$field_attribute:meta])+ $field:ident: $kind:ty,)+ })+) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, schemars::JsonSchema)]
        $(#[$attribute])+
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_attribute])+ pub $field: $kind,)+
        }
    )+};
}
pub(crate) use record;

/// Defines a public enum that is a word in JSON and in text.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    ($($(#[$attribute:meta])+ $name:ident { $($(#[$variant_attribute:meta])+ $variant:ident,)+ })+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])+
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_attribute])+ $variant,)+
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&$crate::internal::wire_name(self))
            }
        }
    )+};
}
pub(crate) use choice;
