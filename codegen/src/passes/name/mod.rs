//! Rust names for the schema's words.
//!
//! A name follows from the schema's path alone. Only where two neighbours would get the same one
//! does either look at the other. Names are kept without `r#`; [`spell`] adds it.

mod constants;
mod distinct;
mod layout;
mod members;
mod named;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use constants::constant_names;
pub(crate) use distinct::{Namespace, distinct, unused};
pub(crate) use layout::{Layout, Module, Placed};
pub(crate) use members::{Member, Members, Nested, is_typed_tuple, leaves, variant_names};
pub(crate) use named::{NamedModel, NamedType};
pub(crate) use words::{feature, ident, snake, spell};
