//! A Kubernetes object or an Azure resource as the Terraform resource that manages it.

pub(crate) mod azapi;
mod exports;
mod identity;
pub(crate) mod ignored;
pub(crate) mod manifest;
mod wrapper;

pub(crate) use exports::Exports;
pub(crate) use wrapper::{instance, iterate, see_through, wrap};
