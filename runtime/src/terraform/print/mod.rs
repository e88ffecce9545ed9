//! The two writers, and the expression syntax that they share.

mod expression;
mod hcl;
mod json;
mod layout;
mod text;

pub(crate) use expression::Printer;
pub(crate) use json::Json;
pub(crate) use text::has_template_sequence;
