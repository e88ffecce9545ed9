//! The rows of field tables, made from the Rust types of their fields.

use super::{Dynamic, Map, Slot, Type};
use crate::tree::{Field, Presence, Syntax};

impl Field {
    /// A Terraform attribute.
    pub const fn attribute<T: Type>(name: &'static str) -> Self {
        Self::new(name, T::KIND)
    }

    pub const fn block<T: Type>(name: &'static str) -> Self {
        Self::attribute::<T>(name).spelled(Syntax::Block)
    }

    pub const fn one_item_list<T: Type>(name: &'static str) -> Self {
        Self::attribute::<T>(name).spelled(Syntax::OneItemListBlock)
    }

    pub const fn one_item_set<T: Type>(name: &'static str) -> Self {
        Self::attribute::<T>(name).spelled(Syntax::OneItemSetBlock)
    }

    /// A field of a JSON object, which can be read as well as written.
    pub const fn property<T: Type>(name: &'static str) -> Self {
        let mut field = Self::attribute::<T>(name);
        field.read = Some(Slot::read_literal::<T>);
        field
    }

    pub const fn constant(name: &'static str, value: &'static str) -> Self {
        Self::property::<String>(name).present(Presence::Constant(value))
    }

    pub const fn additional<T: Type>() -> Self {
        Self::property::<Map<T>>("").present(Presence::Additional)
    }

    pub const fn unknown() -> Self {
        Self::property::<Map<Dynamic>>("").present(Presence::Unknown)
    }
}
