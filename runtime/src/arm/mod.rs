//! Azure Resource Manager templates.
//!
//! A [`Template`] holds generated Azure resources, with the [`Parameter`]s, variables and outputs
//! around them. [`when`], [`copy`], [`for_each`] and [`after`] wrap a resource to say how it is
//! deployed, and [`functions`] has ARM's template functions.

mod check;
mod declaration;
mod document;
pub mod functions;
mod id;
mod nested;
mod parameter;
mod placement;
mod resolve;
mod syntax;
mod template;

pub use declaration::{Declaration, IntoDeclaration, after, copy, for_each, when};
pub use parameter::Parameter;
pub use template::Template;

pub(crate) use id::{RESOURCE_GROUPS, mismatch};
pub(crate) use placement::wrong_parent;
