//! YAML as kubectl reads it, and as every reader agrees on when it is written.

mod node;
mod parse;
mod print;
mod scalar;

pub(super) use node::{Node, Position};
pub(super) use parse::{MAX_TEXT_MIB, SyntaxError, parse};
pub(super) use print::print;
