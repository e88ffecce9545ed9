//! Azure resources, which fit both an [`arm::Template`](crate::arm::Template) and a Terraform stack.

mod access;
mod identity;
mod marks;
mod provider;
mod resource;

pub use crate::generated::azure::Resource;
#[doc(hidden)]
pub use crate::tree::{AzureScope as Scope, AzureType as ResourceType};
pub(crate) use access::{Access, follow};
pub use identity::{Identities, identities};
pub(crate) use marks::{marks, unless_secret, with_marks_of};
pub use provider::{Provider, ProviderBuilder};
pub(crate) use resource::{Fields, fields};
