//! Kubernetes manifests.
//!
//! A [`Chart`] collects objects, checks them and writes them as YAML. [`from_yaml`] reads
//! manifests into generated types.

mod autoscaling;
mod bundle;
mod chart;
mod check;
mod entry;
mod folder;
pub mod helm;
mod kinds;
mod neighbours;
mod overlay;
mod patch;
mod read;
mod slip;
mod stored;
mod target;
mod write;
mod yaml;

#[doc(hidden)]
pub use crate::generated::kubernetes::ObjectType;
pub use crate::generated::kubernetes::{Object, Scope};
pub(crate) use autoscaling::Autoscaling;
pub use bundle::Bundle;
pub use chart::Chart;
pub(crate) use check::check_object;
pub(crate) use entry::{Identity, at, entries_mut, schema_type};
pub(crate) use kinds::{built_in_scope, is_built_in, pod_spec};
pub(crate) use neighbours::{Links, Neighbours};
pub use patch::Patch;
pub use read::{from_yaml, from_yaml_file};
pub(crate) use stored::{Holds, canonical_quantity, extended_fields, omitted_value};
pub use target::Target;
pub use write::{YamlFile, to_yaml};
