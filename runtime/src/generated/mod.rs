//! What generated files import, with one glob.
//!
//! Only generated code calls this. Users keep the crates that they generated, so what it calls
//! here must go on compiling in every later release.

pub(crate) mod azure;
mod builder;
mod enums;
pub(crate) mod helm;
pub(crate) mod kubernetes;
mod module;
mod object;
pub(crate) mod resource;
mod serde;
mod structs;
pub(crate) mod terraform;
mod unions;

pub use std::string::String;

pub use builder::{Draft, Provided};
pub(crate) use resource::Resource;
pub(crate) use terraform::Provider;
pub use terraform::provider_function;

pub use crate::__helm_chart as helm_chart;
pub use crate::tree::{Choice, Family, Field, Number};
pub use crate::typed::{
    Builder, Bytes, Dynamic, Expr, Generated, IntOrString, IntoOptional, IntoValue, List, Map,
    Path, Quantity, Set, Time, Tuple, Value,
};
pub use crate::{
    __azure_resource as azure_resource, __impl_builder as impl_builder, __impl_enum as impl_enum,
    __impl_serde as impl_serde, __impl_struct as impl_struct, __impl_union as impl_union,
    __impl_variant as impl_variant, __kubernetes_kind as kubernetes_kind,
    __kubernetes_kinds as kubernetes_kinds, __module_handle as module_handle,
    __terraform_module as terraform_module, __terraform_provider as terraform_provider,
    __terraform_resource as terraform_resource,
};

/// What the macros above expand to. Generated files never name it, so it may change with them.
pub mod private {
    pub use ::serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::azure::Resource as AzureResource;
    pub use super::builder::IsProvided;
    pub use super::helm::{ChartValues, PinnedChart};
    pub use super::kubernetes::{Object, ObjectType, Scope};
    pub use super::object::wire_name;
    pub use super::terraform::Provider;
    pub use crate::tree::{
        AzureScope, AzureType, Kind, Mode as ResourceMode, ModuleSource, ModuleType, Requirement,
        Slot, Term, TerraformType,
    };
    pub use crate::typed::{
        Accepts, Enum, FromItems, Mapping, Mode, OpenEnum, Parts, ReadError, Sequence, SlotList,
        Slots, Struct, Variant, clone, debug, deserialize, enum_term, equal, read_enum, read_union,
        serialize,
    };
}
