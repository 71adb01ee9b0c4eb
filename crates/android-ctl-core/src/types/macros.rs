//! Macros that define the types of parameters and results.

/// Defines a public struct of a result, to which later versions may add fields.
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
                f.pad(&$crate::catalog::render::wire_name(self))
            }
        }
    )+};
}
pub(crate) use choice;
