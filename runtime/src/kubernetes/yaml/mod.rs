//! Reads YAML the way kubectl does, and writes YAML that means the same to every reader.

mod node;
mod parse;
mod print;
mod scalar;

pub(super) use node::{Node, Position};
pub(super) use parse::{MAX_TEXT_MIB, Repeats, SyntaxError, parse};
pub(super) use print::print;
