//! Azure Resource Manager templates.
//!
//! A [`Template`] holds generated Azure resources, with the [`Parameter`]s, variables and outputs
//! around them. [`when`], [`copy`], [`for_each`] and [`after`] wrap a resource to say how it is
//! deployed, and [`functions`] has ARM's template functions.

mod check;
mod declaration;
mod dependencies;
mod document;
pub mod functions;
mod handles;
mod id;
mod known;
mod layout;
mod limits;
mod nested;
mod parameter;
mod parameter_file;
mod placement;
mod reads;
mod resolve;
mod resources;
mod scope;
mod syntax;
mod template;
mod value_type;
mod values;
mod visit;
mod write;

pub use declaration::{Declaration, IntoDeclaration, after, copy, for_each, when};
pub use parameter::Parameter;
pub use parameter_file::ParameterFile;
pub use template::Template;

pub(crate) use id::{RESOURCE_GROUPS, mismatch};
pub(crate) use placement::wrong_parent;
