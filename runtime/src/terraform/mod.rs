//! Terraform and OpenTofu configurations.
//!
//! A [`Stack`] holds resources, with the [`Variable`]s, [`Output`]s and [`Module`]s
//! around them. [`count`], [`for_each`] and [`declare`] wrap a resource to give it meta-arguments,
//! and [`functions`] has the built-in functions. For what has no typed form there are [`Block`],
//! [`raw`](fn@raw) and [`untyped_resource`].

// Lowest first. Each uses only those before it.
mod document;

mod wrapped;

mod print;

mod language;

pub(crate) mod stack;

pub(crate) mod serialize;

#[doc(no_inline)]
pub use crate::Stack;
pub use crate::generated::terraform::Provider;
#[doc(hidden)]
pub use crate::generated::terraform::provider_function;
#[doc(hidden)]
pub use crate::tree::{Mode, Requirement, TerraformType as ResourceType};
#[doc(hidden)]
pub use language::raw_with;
pub use language::{
    Address, Block, Check, Connection, Declaration, For, Import, IntoDeclaration, IntoOutput,
    Keyed, Module, ModuleHandle, Output, OutputRef, ProviderRef, Provisioner, RemoteState, Removal,
    TerraformData, TerraformDataBuilder, TerraformDataHandle, Variable, count, declare, for_each,
    functions, raw, untyped_data, untyped_ephemeral, untyped_resource,
};
pub use stack::Visited;
