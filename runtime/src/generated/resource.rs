//! What can stand by itself in a stack.

use super::kubernetes::{ObjectType, Scope};
use crate::tree::Family;
use crate::typed::Type;

/// A generated type that a stack can hold: a provider's resource, data source or ephemeral
/// resource, a Kubernetes object, an Azure resource, or a call of a module.
///
/// It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "only a whole resource, data source or Kubernetes object can be added, not one of its parts"
)]
pub trait Resource: Type {
    /// The configuration of its provider, or `Dynamic` if its crate does not know that type.
    #[doc(hidden)]
    type Provider;

    #[doc(hidden)]
    const FAMILY: Family;

    /// The Kubernetes kinds that this type can hold.
    #[doc(hidden)]
    const KINDS: &'static [ObjectType] = &[];

    #[doc(hidden)]
    fn kubernetes_scope(&self) -> Option<Scope> {
        None
    }
}
