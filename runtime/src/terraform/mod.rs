//! Terraform and OpenTofu configurations.

mod resource;

pub use resource::Provider;
#[doc(hidden)]
pub use resource::{Mode, Requirement, ResourceType, provider_function};
