//! The fields of a struct, as both the struct and its builder print them.

use proc_macro2::Ident;

use super::docs::Documentation;
use super::text::Spelling;
use crate::model::{Field, Presence};
use crate::passes::name::Member;

/// A field, with what every part of the file needs to know about it.
pub(super) struct NamedField<'a, 'm> {
    pub field: &'m Field,
    pub member: &'a Member<'m>,
    pub name: Ident,
    pub ty: Spelling,
    pub docs: Documentation,
    /// The lines of its documentation that state its rules.
    pub rules: Vec<String>,
}

impl NamedField<'_, '_> {
    pub fn has_setter(&self) -> bool {
        matches!(self.field.presence, Presence::Required | Presence::Optional)
    }
}

/// The field for the keys that have none of their own.
pub(super) struct OtherKeys {
    pub name: Ident,
    /// The type of their values, if the schema invites them. Otherwise the field is private.
    pub item: Option<Spelling>,
}

pub(super) const ADDITIONAL_DOCS: &str =
    "Keys besides the listed ones, which are written beside them.";
