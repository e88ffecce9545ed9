//! What every generated accessor does.

use std::marker::PhantomData;

use super::{Expr, Struct, Type};
use crate::tree::{Field, Kind, Op, Syntax, Term, complete};

/// The inside of a handle: the expression that leads to a `T`.
pub struct Path<T>(Term, PhantomData<fn() -> T>);

impl<T> Path<T> {
    pub fn new(term: &Term) -> Self {
        Self(term.clone(), PhantomData)
    }

    /// The accessors of another type, on the same expression.
    pub fn accessors_of<U: Type>(&self) -> U::Handle {
        U::handle(&self.0)
    }

    /// A union, taken to be one of its variants.
    pub fn variant<V: Type>(&self) -> Expr<V> {
        Expr::new(self.0.clone())
    }
}

impl<S: Struct> Path<S> {
    pub fn field<T: Type>(&self, name: &'static str) -> Expr<T> {
        Expr::new(field_term(&self.0, S::fields, name))
    }
}

fn field_term(owner: &Term, table: fn() -> &'static [Field], name: &'static str) -> Term {
    let term = complete(owner.clone(), Kind::Struct(table)).attribute(name);
    let Some(field) = Field::find(table(), name) else {
        return term;
    };
    let term = match field.syntax {
        Syntax::OneItemListBlock => term.index(0.to_term()),
        Syntax::OneItemSetBlock => Op::Only(term).into(),
        Syntax::Attribute | Syntax::Block => term,
    };
    if field.sensitive {
        term.sensitive()
    } else {
        term
    }
}
