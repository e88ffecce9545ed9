//! Kubernetes manifests.

mod object;

pub use object::Object;
#[doc(hidden)]
pub use object::{ObjectType, Scope};
