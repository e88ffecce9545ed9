//! Azure resources.

pub(crate) mod azapi;
mod resource;

pub use resource::Resource;
#[doc(hidden)]
pub use resource::{ResourceType, Scope};
