//! Terraform and OpenTofu configurations.

pub(crate) mod construct;
mod document;
mod print;
mod resource;
mod wrapper;

pub use resource::Provider;
#[doc(hidden)]
pub use resource::{Mode, Requirement, ResourceType, provider_function};
