//! ARM's part of the check stage: the operations that a template cannot hold.

use super::syntax;
use crate::check::{Format, Walk};
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Language, Op};

/// For terms as the program gave them: refuses what only Terraform has.
pub(super) struct ArmFunctions;

impl<'t> Format<'t> for ArmFunctions {
    fn operation(&mut self, op: &'t Op, walk: &mut Walk<'t, '_>) {
        match op {
            Op::Call {
                language: Language::Terraform,
                name,
                ..
            } => walk.report(
                Cause::InvalidReference,
                format!(
                    "`{name}` is a Terraform function, which an ARM template cannot call; see \
                     `ironform::arm::functions`"
                ),
            ),
            Op::Call { name, .. } if !syntax::is_identifier(name) => {
                walk.report(Cause::InvalidName, format!("`{name}` is not the name of a function"));
            }
            Op::Terraform(other) if !matches!(other, TerraformOp::Entries(_)) => walk.report(
                Cause::InvalidReference,
                "this comes from a Terraform stack or expression, which an ARM template cannot hold",
            ),
            _ => walk.operands(op, self),
        }
    }
}

/// For resolved terms in the fields that ARM works out before it deploys anything.
pub(super) struct BeforeDeployment;

impl<'t> Format<'t> for BeforeDeployment {
    fn operation(&mut self, op: &'t Op, walk: &mut Walk<'t, '_>) {
        if !syntax::reads_resource(op) {
            return walk.operands(op, self);
        }
        walk.report(
            Cause::NotAllowed,
            "ARM needs this before it deploys anything, so it cannot be read from a resource; \
             only `properties` and outputs can",
        );
    }
}
