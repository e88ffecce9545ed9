//! Write typed infrastructure in Rust; get Terraform, Kubernetes YAML or ARM templates.
//!
//! This is the runtime of the crates that Ironform generates. They hold the types; everything
//! that the types do lives here.
//!
//! - Every field of a generated struct is a [`Value`]: unset, null, a literal or an expression.
//! - An [`Expr`] stands for something that only Terraform or Azure will know, such as an id.
//! - Setters take [`IntoValue`] or [`IntoOptional`]: literals, builders and expressions alike.

// The layers, lowest first. Each uses only those before it.
mod tree;

mod check;

mod typed;

#[doc(hidden)]
pub mod generated;

mod output;
pub mod policy;

pub mod azure;
pub mod kubernetes;

pub mod arm;

pub mod terraform;

pub mod app;

pub use app::App;
pub use generated::resource::Resource;
pub use policy::Policy;
pub use terraform::serialize::{ToHcl, ToTerraform};
pub use terraform::stack::Stack;
pub use tree::{Error, Number, Problem, Result, Severity};
/// What `template!` expands to.
#[doc(hidden)]
pub use typed::template as __template;
pub use typed::{
    Assignable, Buildable, Builder, Bytes, Dynamic, Empty, Expr, IntOrString, IntoExpr,
    IntoLiteral, IntoOptional, IntoValue, List, Map, Null, Quantity, Ref, Set, Time, Tuple, Type,
    Value, conditional,
};

/// What most programs need: `use ironform::prelude::*;`.
pub mod prelude {
    pub use crate::kubernetes::Chart;
    pub use crate::terraform::{Output, Variable};
    pub use crate::{
        Dynamic, Empty, Expr, IntoExpr, IntoValue, List, Map, Null, Number, Ref, Set, Stack, ToHcl,
        ToTerraform, conditional, list, map, template,
    };
}
