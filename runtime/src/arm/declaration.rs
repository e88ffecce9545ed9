//! How a resource is deployed: under a condition, in a loop, or after another.

use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;

use super::syntax::call;
use crate::azure::{Resource, ResourceType};
use crate::tree::{Kind, Op, Origin, Symbol, Term};
use crate::typed::{Expr, IntoExpr, IntoLiteral, IntoValue, List, Type};

/// A resource with what [`when`], [`copy`], [`for_each`] and [`after`] say about it.
///
/// `T` is the type of its handle: the resource, or for a loop a list of them.
#[derive(Clone, Debug)]
#[must_use = "add it to a template"]
pub struct Declaration<T> {
    pub(super) parts: Parts,
    handle: PhantomData<fn() -> T>,
}

/// A [`Declaration`] without its Rust type.
#[derive(Clone)]
pub(super) struct Parts {
    pub ty: ResourceType,
    /// The resource's generated struct.
    pub kind: Kind,
    pub value: Term,
    pub conditions: Vec<Term>,
    pub after: Vec<Term>,
    pub repeat: Option<Loop>,
}

impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parts")
            .field("ty", &self.ty)
            .field("value", &self.value)
            .field("conditions", &self.conditions)
            .field("after", &self.after)
            .field("repeat", &self.repeat)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub index: Symbol,
    pub count: Term,
    pub batch_size: Option<u32>,
}

/// What a [`Template`](super::Template) takes: an Azure resource, its complete builder, or a
/// [`Declaration`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an Azure resource",
    note = "a builder counts as one once every required field is set"
)]
pub trait IntoDeclaration {
    /// The type of the handle that adding it gives.
    type Handle: Type;

    /// Converts it.
    fn into_declaration(self) -> Declaration<Self::Handle>;
}

impl<L: IntoLiteral<Literal: Resource>> IntoDeclaration for L {
    type Handle = L::Literal;

    fn into_declaration(self) -> Declaration<L::Literal> {
        Declaration::new(Parts {
            ty: L::Literal::TYPE,
            kind: L::Literal::KIND,
            value: self.into_literal().to_term(),
            conditions: Vec::new(),
            after: Vec::new(),
            repeat: None,
        })
    }
}

impl<T: Type> IntoDeclaration for Declaration<T> {
    type Handle = T;

    fn into_declaration(self) -> Self {
        self
    }
}

impl<T> Declaration<T> {
    fn new(parts: Parts) -> Self {
        Self {
            parts,
            handle: PhantomData,
        }
    }
}

impl<R> Declaration<List<R>> {
    /// Deploys this many copies at a time, instead of all at once.
    pub fn batch_size(mut self, size: u32) -> Self {
        if let Some(repeat) = &mut self.parts.repeat {
            repeat.batch_size = Some(size);
        }
        self
    }
}

/// Deploys `resource` only if `condition` holds.
pub fn when<D: IntoDeclaration>(
    condition: impl IntoValue<bool>,
    resource: D,
) -> Declaration<D::Handle> {
    let mut declaration = resource.into_declaration();
    let condition = condition.into_value().slot.to_term_or_null();
    declaration.parts.conditions.push(condition);
    declaration
}

/// Deploys `resource` after `other`, although it uses none of its values.
pub fn after<T: Type, D: IntoDeclaration>(other: &Expr<T>, resource: D) -> Declaration<D::Handle> {
    let mut declaration = resource.into_declaration();
    declaration.parts.after.push(other.term().clone());
    declaration
}

/// Deploys `count` resources. `each` gets the index, counted from 0.
///
/// The handle is a list: pick one of the resources with [`at`](Expr::at).
#[track_caller]
pub fn copy<D: IntoDeclaration<Handle: Resource>>(
    count: impl IntoValue<i64>,
    each: impl FnOnce(Expr<i64>) -> D,
) -> Declaration<List<D::Handle>> {
    let index = local("the index of a loop");
    let resource = each(Expr::new(Op::Symbol(index.clone()).into()));
    let mut parts = resource.into_declaration().parts;
    parts.repeat = Some(Loop {
        index,
        count: count.into_value().slot.to_term_or_null(),
        batch_size: None,
    });
    Declaration::new(parts)
}

/// Deploys a resource for each item of a list. `each` gets the index and the item.
#[track_caller]
pub fn for_each<T: Type, D: IntoDeclaration<Handle: Resource>>(
    list: impl IntoExpr<Type = List<T>>,
    each: impl FnOnce(Expr<i64>, Expr<T>) -> D,
) -> Declaration<List<D::Handle>> {
    let list = list.into_expr();
    let count = Expr::<i64>::new(call("length", [list.term().clone()]));
    copy(count, |index| each(index.clone(), list.at(index)))
}

/// A name that means something only inside the loop or the lambda that made it.
#[track_caller]
pub(super) fn local(description: &str) -> Symbol {
    Symbol {
        origin: Origin::default(),
        address: description.to_owned(),
        declared_at: Location::caller(),
    }
}
