//! The untyped data that every other layer works on: terms, field tables and problems.
//!
//! Nothing here knows a Rust type of the user's, or an output format.

mod cause;
mod complete;
mod number;
mod path;
mod place;
mod problem;
#[doc(hidden)]
pub(crate) mod read;
mod resource;
mod slot;
#[doc(hidden)]
mod table;
#[doc(hidden)]
mod term;
pub(crate) mod terraform;
mod wire;

pub(crate) use cause::Cause;
pub use cause::Severity;
pub(crate) use complete::complete;
pub use number::Number;
pub(crate) use path::{FieldPath, Step};
pub(crate) use place::{Caller, Place};
pub use problem::{Error, Problem, Result};
pub use resource::{AzureScope, AzureType, Family, Mode, Requirement, TerraformType, Wrapper};
pub use slot::Slot;
pub(crate) use slot::{Literal, ReadLiteral, State};
pub use table::{Choice, Field, Kind};
pub(crate) use table::{Presence, Syntax};
pub use term::Term;
pub(crate) use term::{Key, Language, Mark, Mistake, Op, Operator, Origin, REDACTED, Symbol};
