//! Reads YAML the way kubectl does, and writes YAML that means the same to every reader.
//!
//! The generator compiles this folder too, so it may use nothing of the runtime but `tree`.

mod list;
mod node;
mod parse;
mod print;
mod scalar;

pub(super) use list::{TYPE_FIELDS, malformed_list, unlist};
pub(super) use node::{Node, Position};
pub(super) use parse::{MAX_TEXT_MIB, Repeats, SyntaxError, parse};
pub(super) use print::print;
