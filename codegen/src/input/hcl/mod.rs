//! Reads Terraform's language, in its native syntax and as JSON, into one tree.
//!
//! ```text
//! resource "random_pet" "name" {     Block { kind: "resource", labels: ["random_pet", "name"] }
//!   length = var.words                 Attribute { name: "length" }
//! }                                      Kind::Attribute(Kind::Name("var"), "words")
//! ```

mod comments;
pub(crate) mod expect;
mod expression;
mod files;
mod functions;
mod json;
mod native;
mod reader;
pub(crate) mod requirements;
mod template;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use expression::{in_string as parse_expression, without_replaced};
pub(crate) use files::{
    is_configuration, is_override, parse, parse_body, place, placed, stem_and_extension, unshadowed,
};
pub(crate) use functions::for_each_function;
pub(crate) use json::data as json_data;
pub(crate) use template::in_string as parse_template;
pub(crate) use tree::{
    At, Attribute, Block, Body, Comment, Fault, Item, Kind, Loop, Node, Outcome, SPLAT_ITEM,
};
