//! Azure resources, which fit both an [`arm::Template`](crate::arm::Template) and a Terraform stack.

mod identity;
mod provider;
mod resource;

pub use crate::generated::azure::Resource;
#[doc(hidden)]
pub use crate::tree::{AzureScope as Scope, AzureType as ResourceType};
pub use identity::{Identities, identities};
pub use provider::{Provider, ProviderBuilder};
pub(crate) use resource::{Fields, fields};
