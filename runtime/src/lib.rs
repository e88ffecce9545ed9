//! Write typed infrastructure in Rust; get Terraform, Kubernetes YAML or ARM templates.
//!
//! This is the runtime of the crates that Ironform generates. They hold the types; everything
//! that the types do lives here.
//!
//! - Every field of a generated struct is a [`Value`]: unset, null, a literal or an expression.
//! - An [`Expr`] stands for something that only Terraform or Azure will know, such as an id.
//! - Setters take [`IntoValue`] or [`IntoOptional`]: literals, builders and expressions alike.

pub mod arm;
pub mod azure;
mod error;
mod expr;
mod files;
#[doc(hidden)]
pub mod generated;
pub mod kubernetes;
mod object;
#[doc(hidden)]
mod read;
mod resource;
#[doc(hidden)]
mod schema;
#[doc(hidden)]
mod term;
pub mod terraform;
mod types;
mod value;
#[doc(hidden)]
mod wire;

pub use error::{Error, Problem, Result};
pub use expr::{Assignable, Expr, IntoExpr, Ref, conditional};
pub use generated::builder::{Buildable, Builder};
pub use resource::Resource;
pub use terraform::serialize::{ToHcl, ToTerraform};
pub use terraform::stack::Stack;
pub use types::{Bytes, Dynamic, IntOrString, List, Map, Number, Quantity, Set, Time, Tuple, Type};
pub use value::{Empty, IntoLiteral, IntoOptional, IntoValue, Null, Value};

/// What most programs need: `use ironform::prelude::*;`.
pub mod prelude {
    pub use crate::kubernetes::Chart;
    pub use crate::terraform::{Output, Variable};
    pub use crate::{
        Dynamic, Empty, Expr, IntoExpr, IntoValue, List, Map, Null, Number, Ref, Set, Stack, ToHcl,
        ToTerraform, conditional, list, map, template,
    };
}
