//! What generated files import, with one glob.
//!
//! Only generated code calls this. Users keep the crates that they generated, so what it calls
//! here must go on compiling in every later release.

pub(crate) mod builder;
mod enums;
mod handle;
pub(crate) mod structs;
mod unions;

pub use std::string::String;

pub use builder::{Builder, Draft, Provided};
pub(crate) use enums::{Enum, OpenEnum};
pub use handle::Path;

pub use crate::resource::Family;
pub use crate::schema::{Choice, Field};
pub use crate::terraform::provider_function;
pub use crate::{
    __azure_resource as azure_resource, __impl_builder as impl_builder, __impl_enum as impl_enum,
    __impl_serde as impl_serde, __impl_struct as impl_struct, __impl_union as impl_union,
    __impl_variant as impl_variant, __kubernetes_kind as kubernetes_kind,
    __kubernetes_kinds as kubernetes_kinds, __terraform_provider as terraform_provider,
    __terraform_resource as terraform_resource,
};
pub use crate::{
    Bytes, Dynamic, Expr, IntOrString, IntoOptional, IntoValue, List, Map, Number, Quantity, Set,
    Time, Tuple, Value,
};

/// A generated struct, enum or union.
pub trait Generated: crate::Type + crate::IntoLiteral<Literal = Self> {}

/// What this crate's macros expand to. It may change with them.
pub mod private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::builder::IsProvided;
    pub use super::enums::{Enum, OpenEnum, enum_term, read_enum};
    pub use super::structs::{Parts, SlotList, Slots, Struct, clone, debug, equal};
    pub use crate::expr::template::{TemplatePart, check_template, template};
    pub use crate::object::wire_name;
    pub use crate::read::{Mode, ReadError, Variant, read_union};
    pub use crate::schema::Kind;
    pub use crate::term::Term;
    pub use crate::terraform::raw::raw_with;
    pub use crate::value::{Accepts, FromItems, Mapping, Sequence};
    pub use crate::wire::{deserialize, serialize};
}
