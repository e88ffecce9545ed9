//! Azure resources, which fit both an [`arm::Template`](crate::arm::Template) and a Terraform stack.

pub(crate) mod azapi;
mod identity;
mod provider;
mod resource;

pub use identity::{Identities, identities};
pub use provider::{Provider, ProviderBuilder};
pub use resource::Resource;
pub(crate) use resource::fields;
#[doc(hidden)]
pub use resource::{ResourceType, Scope};
