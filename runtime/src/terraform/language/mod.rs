//! What a program builds before it adds it to a stack: variables, outputs, loops, modules and more.

mod address;
pub(super) mod block;
mod check;
pub(super) mod data;
mod declaration;
pub mod functions;
mod lifecycle;
mod local_module;
mod loops;
pub(super) mod module;
pub(super) mod output;
pub(super) mod parts;
pub(super) mod provider;
mod provisioner;
mod raw_code;
pub(super) mod refactoring;
mod shown;
mod typed_module;
mod variable;

pub use address::Address;
pub use block::Block;
pub use check::Check;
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
pub use raw_code::{raw, raw_with};
pub use refactoring::{Import, Removal};
pub use variable::Variable;
