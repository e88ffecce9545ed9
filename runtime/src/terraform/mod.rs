//! Terraform and OpenTofu configurations.
//!
//! A [`Stack`] holds resources, with the [`Variable`]s, [`Output`]s and [`Module`]s
//! around them. [`count`], [`for_each`] and [`declare`] wrap a resource to give it meta-arguments,
//! and [`functions`] has the built-in functions. For what has no typed form there are [`Block`],
//! [`raw`](fn@raw) and [`untyped_resource`].

mod address;
mod assertion;
mod block;
mod complete;
pub(crate) mod construct;
mod data;
mod declaration;
pub(crate) mod document;
pub mod functions;
mod lifecycle;
mod loops;
mod lower;
mod module;
mod output;
mod parts;
mod patch;
mod print;
mod provider;
mod provisioner;
pub(crate) mod raw;
mod refactoring;
mod resource;
pub(crate) mod serialize;
pub(crate) mod stack;
mod variable;
mod wrapper;

#[doc(no_inline)]
pub use crate::Stack;
pub use address::Address;
pub use assertion::Check;
pub use block::Block;
pub(crate) use complete::complete;
pub use data::{TerraformData, TerraformDataBuilder, TerraformDataHandle};
pub use declaration::{
    Declaration, IntoDeclaration, Keyed, count, declare, for_each, untyped_data, untyped_ephemeral,
    untyped_resource,
};
pub use loops::For;
pub use module::{Module, ModuleHandle};
pub use output::{IntoOutput, Output, OutputRef, RemoteState};
pub use provider::ProviderRef;
pub use provisioner::{Connection, Provisioner};
pub use raw::raw;
pub use refactoring::{Import, Removal};
pub use resource::Provider;
#[doc(hidden)]
pub use resource::{Mode, Requirement, ResourceType, provider_function};
pub use stack::Visited;
pub use variable::Variable;
