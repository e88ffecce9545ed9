//! The terms directly inside each operation.

use super::terraform::{Loop, TerraformOp, Yields};
use super::{Op, Term};

/// Defines the method once for shared references and once for mutable ones.
macro_rules! operands {
    ($name:ident $(, $mutable:tt)?) => {
        pub(crate) fn $name(&$($mutable)? self) -> Vec<&$($mutable)? Term> {
            match self {
                Op::Symbol(_)
                | Op::Missing
                | Op::Terraform(TerraformOp::Bound(..) | TerraformOp::Builtin(_)) => Vec::new(),
                Op::Marked(_, term)
                | Op::Attribute(term, _)
                | Op::Only(term)
                | Op::Not(term)
                | Op::Negate(term)
                | Op::Terraform(
                    TerraformOp::Expand(term)
                    | TerraformOp::Provided(_, term)
                    | TerraformOp::Wrapped { resource: term, .. }
                    | TerraformOp::Remote { state: term, .. },
                ) => vec![term],
                Op::Index(left, right) | Op::Binary(left, _, right) => vec![left, right],
                Op::Template(terms)
                | Op::Call { arguments: terms, .. }
                | Op::Terraform(
                    TerraformOp::Raw { holes: terms, .. } | TerraformOp::Blocks(terms),
                ) => terms.into_iter().collect(),
                Op::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
                Op::Terraform(TerraformOp::Entries(entries)) => {
                    entries.into_iter().flat_map(|(key, value)| [key, value]).collect()
                }
                Op::Terraform(TerraformOp::For(Loop { collection, yields, value, condition, .. })) => {
                    let key = match yields {
                        Yields::Map(key) | Yields::Groups(key) => Some(key),
                        Yields::List | Yields::Splat => None,
                    };
                    [collection].into_iter().chain(key).chain([value]).chain(condition).collect()
                }
            }
        }
    };
}

impl Op {
    operands!(operands);
    operands!(operands_mut, mut);
}
