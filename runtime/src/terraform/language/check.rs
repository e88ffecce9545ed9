//! `check` blocks.

use super::IntoDeclaration;
use crate::terraform::document::{Binding, Body, Item, NAME_RULE, Section, is_identifier};
use crate::tree::terraform::Binder;
use crate::tree::{Cause, Mode, Requirement};
use crate::typed::{Expr, IntoValue, Ref, Type};

/// Conditions that give a warning when they fail, for [`Stack::check`](crate::Stack::check).
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::Check;
///
/// let mut stack = Stack::new();
/// let nodes = stack.variable("nodes", Variable::<Number>::new());
/// stack.check("quorum", Check::new(nodes.at_least(3), "One failure stops the cluster."));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a stack"]
pub struct Check {
    pub(crate) body: Body,
    pub(crate) requirement: Option<Requirement>,
}

impl Check {
    /// Warns with `message` unless the condition holds.
    pub fn new(condition: impl IntoValue<bool>, message: impl IntoValue<String>) -> Self {
        let empty = Self {
            body: Body::default(),
            requirement: None,
        };
        empty.assert(condition, message)
    }

    /// Adds another condition.
    pub fn assert(
        mut self,
        condition: impl IntoValue<bool>,
        message: impl IntoValue<String>,
    ) -> Self {
        self.body
            .block(Section::condition("assert", condition, message));
        self
    }

    /// A check with a data source of its own, whose failure is only a warning too.
    pub fn with_data<R: Type>(
        name: &str,
        data_source: impl IntoDeclaration<Resource = R, Handle = R>,
        check: impl FnOnce(Ref<R>) -> Self,
    ) -> Self {
        let parts = data_source.into_declaration().parts;
        let binder = Binder::default();
        let mut check = check(Expr::new(binder.value()));
        let body = &mut check.body;
        match parts.mode_and_type() {
            _ if !is_identifier(name) => body.mistake("data", Cause::InvalidName, NAME_RULE),
            Some((Mode::Data, ty)) if body.binding.is_none() => {
                let data = Section::new("data", &[ty, name], parts.body(parts.arguments()));
                body.items.insert(0, Item::Block(data));
            }
            _ => body.mistake(
                "data",
                Cause::NotAllowed,
                "a check can hold one data source, and nothing else",
            ),
        }
        let ty = parts.mode_and_type().map_or("", |(_, ty)| ty);
        body.binding = Some(Binding::value(&binder, Mode::Data.address(ty, name)));
        check.requirement = parts.requirement().copied();
        check
    }
}
