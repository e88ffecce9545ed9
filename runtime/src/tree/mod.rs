//! The untyped data that every other layer works on: terms, field tables and problems.
//!
//! Nothing here knows a Rust type of the user's, or an output format. The generator compiles this
//! folder too, so it may use nothing else of the runtime.

mod base64;
mod cause;
mod complete;
mod debug;
mod depth;
mod node;
mod number;
mod operands;
mod path;
mod place;
mod problem;
#[doc(hidden)]
pub(crate) mod read;
mod replaced;
mod resource;
#[doc(hidden)]
mod rules;
mod scope;
mod slot;
mod structs;
#[doc(hidden)]
mod table;
#[doc(hidden)]
mod term;
pub(crate) mod terraform;
mod unbuilt;
mod wire;

pub(crate) use base64::decode_base64;
pub(crate) use cause::Cause;
pub use cause::Severity;
pub(crate) use complete::{complete, complete_argument};
pub(crate) use debug::{REDACTED, holds_stand_in, show_stand_in};
pub(crate) use depth::with_room;
pub(crate) use node::{Node, NodeId};
pub use number::Number;
pub(crate) use path::{FieldPath, Step};
pub(crate) use place::{Caller, Place};
pub use problem::{Error, Problem, Result};
pub(crate) use replaced::replacement_warning;
pub use resource::{
    AzureScope, AzureType, Family, Mode, ModuleSource, ModuleType, Requirement, TerraformType,
    Wrapper,
};
pub use rules::Rules;
pub(crate) use scope::{Prefix, scope_methods};
pub use slot::Slot;
pub(crate) use slot::{CANNOT_APPEND, Literal, ReadLiteral, State};
pub(crate) use structs::{debug_slots, struct_term};
pub use table::{Choice, Field, Kind};
pub(crate) use table::{Presence, Syntax};
pub use term::Term;
pub(crate) use term::{Key, Language, Mark, Mistake, Op, Operator, Origin, Symbol};
pub(crate) use unbuilt::{StructType, Unbuilt};
